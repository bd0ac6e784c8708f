"""Gather what every source offers into one list."""

from daydraft.domain.models.snapshot import Snapshot
from daydraft.domain.models.values import Json, compact
from daydraft.domain.pool.build_pool import build_pool
from daydraft.nodes.common import errors_as_data
from daydraft.state.channels import TurnState


@errors_as_data
def pool_candidates(state: TurnState) -> Json:
    return {
        "pool": [compact(candidate) for candidate in build_pool(Snapshot.model_validate(state["snapshot"]))]
    }
