"""Gather what every source offers into one list."""

from daydraft.domain.models.snapshot import Snapshot
from daydraft.domain.models.values import Json, compact
from daydraft.domain.pool.build_pool import build_pool
from daydraft.nodes.common import errors_as_data
from daydraft.state.channels import TurnState


@errors_as_data
def pool_candidates(state: TurnState) -> Json:
    return {"pool": pool_of(Snapshot.model_validate(state["snapshot"]))}


def pool_of(snapshot: Snapshot) -> list[Json]:
    return [compact(candidate) for candidate in build_pool(snapshot)]
