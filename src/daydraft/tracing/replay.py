"""Running a recorded turn again, from its draft, snapshot, clock and model answers. No store is in reach."""

import uuid
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Literal

from langchain_core.runnables import RunnableConfig
from langgraph.types import Overwrite
from pydantic import BaseModel

from daydraft.config import TracingConfig
from daydraft.domain.models.values import Json, compact
from daydraft.graph.planner import wire
from daydraft.language.model import Answer, ModelClient, Prompt
from daydraft.nodes.services import Services
from daydraft.state.channels import RawTurn
from daydraft.state.result import Result
from daydraft.tracing.diff import Difference, between
from daydraft.tracing.records import Record
from daydraft.tracing.uploader import traced

Reader = ModelClient | Literal["recorded", "rules"]


class Replayed(BaseModel):
    request_id: str
    action: str
    differences: list[Difference]
    result: Result | None
    """Null if the run raised; the exception is then the one difference."""


class _RecordedModel:
    name = "recorded"

    def __init__(self, answers: list[Answer]) -> None:
        self._answers = iter(answers)

    def ask(self, prompt: Prompt) -> Answer:
        return next(self._answers, Answer(failure="the record holds no further answer"))


def replay(
    records: Iterable[Record], reader: Reader = "recorded", tracing: TracingConfig | None = None
) -> Iterator[Replayed]:
    """Each turn starts from its own recorded draft, so one difference does not spill into the next turns."""
    # A thread of its own, or the replays would pass for turns of the original's.
    thread = str(uuid.uuid4())
    for record in records:
        result = None
        try:
            with traced(tracing or TracingConfig()):
                result = Result.model_validate(_run(record, reader, thread))
        except Exception as error:
            found = [Difference(path="exception", recorded=None, replayed=f"{type(error).__name__}: {error}")]
        else:
            ignored = set() if reader == "recorded" else {"usage"}
            was, now = (either.model_dump(mode="json", exclude=ignored) for either in (record.result, result))
            found = list(between(was, now))
        request = record.request
        yield Replayed(
            request_id=request.request_id, action=request.turn.action, differences=found, result=result
        )


def _run(record: Record, reader: Reader, thread: str) -> Any:
    request = record.request
    playback = _RecordedModel(record.answers) if record.answers and reader == "recorded" else None
    model = playback if isinstance(reader, str) else reader
    given: Json = compact(request.turn) | {
        "request_id": request.request_id,
        "planner_session_id": request.session_id,
        "user_id": request.user_id,
        "now": request.now.isoformat(),
        "memory": Overwrite(record.memory),
    }
    config: RunnableConfig = {
        "metadata": {"thread_id": thread, "replay_of": record.trace_id or request.request_id},
        "tags": ["replay"],
    }
    return _graph().invoke(given, config, context=Services(model=model, snapshot=compact(record.snapshot)))


@cache
def _graph() -> Any:
    """It takes every channel as input, the draft among them."""
    return wire(input_schema=RawTurn).compile(name="planner")
