"""The record of a turn: all that is needed to show it and to run it again."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from daydraft.domain.models.draft import Draft
from daydraft.domain.models.errors import DaydraftError, from_validation
from daydraft.domain.models.snapshot import Snapshot
from daydraft.domain.models.values import MAX_BYTES, Json
from daydraft.language.model import Answer, LookupRecord
from daydraft.state.ids import thread_of
from daydraft.state.memory import FORMAT
from daydraft.state.result import Result
from daydraft.state.work import Request
from daydraft.store import Store
from daydraft.store.journal import Journal


class NodeRecord(BaseModel):
    node: str
    ms: float
    offered: dict[str, int] = Field(default_factory=dict, description="Candidates by source.")
    held: dict[str, int] = Field(default_factory=dict, description="Those that do not compete, by cause.")
    problems: list[str] = Field(default_factory=list, description="Why a model's answer was sent back.")
    trace_id: str | None = None


class Record(BaseModel):
    request: Request
    memory: Json = Field(default_factory=dict, description="The draft before the turn.")
    snapshot: Snapshot
    model: str | None = None
    answers: list[Answer] = Field(default_factory=list)
    lookups: list[LookupRecord] = Field(default_factory=list)
    steps: list[NodeRecord] = Field(default_factory=list)
    result: Result

    @field_validator("memory")
    @classmethod
    def _holds_a_draft(cls, memory: Json) -> Json:
        if memory:
            Draft.model_validate(memory.get("draft"))
        return memory

    @property
    def trace_id(self) -> str | None:
        """In LangSmith, if the turn was traced."""
        return self.steps[0].trace_id if self.steps else None


def parse(stored: Iterable[Any], origin: str) -> list[Record]:
    records = []
    for number, data in enumerate(stored, 1):
        written = data.get("format", FORMAT) if isinstance(data, dict) else FORMAT
        if isinstance(written, int) and written > FORMAT:
            raise DaydraftError("invalid_input", f"{origin} was recorded by a newer Daydraft; upgrade it.")
        try:
            records.append(Record.model_validate(data))
        except ValidationError as error:
            cause = from_validation(error)
            raise DaydraftError("invalid_input", f"{origin}, turn {number}, is damaged: {cause}") from None
    return records


def dump(record: Record) -> Json:
    """The result is written in full, so that a later change of a default shows as a difference."""
    lean = record.model_dump(mode="json", exclude_defaults=True, exclude={"result"})
    return {"format": FORMAT, **lean, "result": record.result.model_dump(mode="json")}


def drafts(store: Store, user: str) -> list[Json]:
    """List the user's drafts that have recorded turns, most recently changed first."""
    with store.reading(user) as records:
        found = Journal(records).recorded_drafts()
    return [{"id": session, "date": date, "turns": count} for session, date, count in found]


def from_store(store: Store, user: str, name: str) -> list[Record]:
    """One of the user's own drafts by its id, or one turn by its request's. Empty if there is neither."""
    with store.reading(user) as records:
        journal = Journal(records)
        if whole := journal.records(thread_of(user, name)):
            return parse(whole, name)
        thread = journal.thread_of_request(name)
        turns = journal.records(thread) if thread else []
    return parse((turn for turn in turns if turn["request"]["request_id"] == name), name)


def from_file(path: Path) -> list[Record]:
    """An export or an eval case."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise DaydraftError("too_large", f"{path} is larger than {MAX_BYTES // 2**20} MB.")
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise DaydraftError("invalid_input", f"Cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise DaydraftError("invalid_input", f"{path} is not JSON: {error}") from None
    turns = data.get("turns") if isinstance(data, dict) else None
    if not turns or not isinstance(turns, list):
        raise DaydraftError("invalid_input", f"{path} holds no turns. `daydraft trace --export` writes them.")
    return parse(turns, str(path))
