"""Gather what every source offers into one list."""

from daydraft.domain.pooling import pool
from daydraft.domain.snapshot import Snapshot
from daydraft.domain.values import Json, compact
from daydraft.nodes.common import errors_as_data
from daydraft.state.channels import State


@errors_as_data
def pool_candidates(state: State) -> Json:
    return {"pool": [compact(candidate) for candidate in pool(Snapshot.model_validate(state["snapshot"]))]}
