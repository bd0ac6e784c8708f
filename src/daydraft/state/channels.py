"""The graph's channels. All hold plain JSON; the pydantic classes only describe and check it."""

from typing import Annotated, Any, TypedDict

from langgraph.channels import EphemeralValue

from daydraft.domain.models.values import Json
from daydraft.state.memory import fold
from daydraft.state.result import Result
from daydraft.state.turn import Turn


class TurnState(TypedDict, total=False):
    # Kept from turn to turn.
    memory: Annotated[Json, fold]
    inline_context: Json | None
    host_writes: Json | None
    """The last request's id and its task writes, for a host that lost the answer and asks again."""
    host_documents: list[Json] | None
    """That request's document writes."""
    # One turn's work, cleared at its start and end.
    request: Json | None
    given_context: Json | None
    snapshot: Json | None
    pool: list[Json] | None
    answers: list[Json] | None
    calls: list[Json] | None
    lookups: list[Json] | None
    rejected: Json | None
    proposal: Json | None
    steps: list[Json] | None


_KEPT = {"memory", "inline_context", "host_writes", "host_documents"}
CLEARED: Json = dict.fromkeys(TurnState.__annotations__.keys() - _KEPT)

# A turn's and a result's fields last for one step. Otherwise a run that leaves one out would see the
# last run's value, and repeat its edit or be taken for its retry.
_PASSING = dict.fromkeys((*Turn.model_fields, *Result.model_fields), Annotated[Any, EphemeralValue])

RawTurn: Any = TypedDict("RawTurn", {**_PASSING, **TurnState.__annotations__}, total=False)  # type: ignore[misc]
"""Every channel: what the first node sees."""
