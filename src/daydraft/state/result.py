"""One result: the output of every surface."""

import datetime as dt
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from daydraft.domain.explain.checklist import Checklist
from daydraft.domain.models.cards import (
    Capacity,
    Card,
    Change,
    DayLoad,
    Explanation,
    LeftOut,
    Locked,
    Notice,
    Usage,
)
from daydraft.domain.models.errors import DaydraftError, ErrorCode, from_validation
from daydraft.domain.models.questions import Question
from daydraft.domain.models.timetable import Block
from daydraft.domain.models.values import Json, Language
from daydraft.domain.models.writes import DocumentWrite, TaskWrite


class TurnError(BaseModel):
    code: ErrorCode
    message: str

    @classmethod
    def of(cls, error: DaydraftError | ValidationError, language: object = None) -> Self:
        error = from_validation(error) if isinstance(error, ValidationError) else error
        return cls(code=error.code, message=error.in_language(language))


class Result(BaseModel):
    """The draft after a turn. A failed turn carries `error` and the draft as it was."""

    planner_session_id: str | None = None
    request_id: str | None = None
    revision: int = Field(0, description="Rises by one with each turn that changes the draft.")
    date: dt.date | None = None
    day_label: str = Field("", description="The day's holiday or leave; empty on an ordinary day.")
    engine: Literal["rules", "model"] = Field("rules", description="What last read the user's words.")
    language: Language = "en"
    brief: str = ""
    cards: list[Card] = Field(default_factory=list, description="Most pressing first, of every status.")
    locked: list[Locked] = Field(default_factory=list)
    timeline: list[Block] = Field(default_factory=list, description="Locked items and blocks, in time order.")
    background: list[Block] = Field(
        default_factory=list, description="Focus time, skipped meetings, hours away and time kept free."
    )
    left_out: list[LeftOut] = Field(default_factory=list, description="The 50 most relevant.")
    capacity: Capacity = Field(default_factory=Capacity)
    outlook: list[DayLoad] = Field(default_factory=list, description="The load of the coming workdays.")
    wishes: list[str] = Field(default_factory=list, description="Standing wishes, in the user's language.")
    checklist: Checklist | None = Field(None, description="The living plan: locked items, accepted cards.")
    explanation: Explanation | None = Field(None, description="The answer to a `why` turn.")
    reply: str | None = Field(None, description="What the planner says in words: an answer, or a question.")
    questions: list[Question] = Field(default_factory=list, description="Open ones, for an `answer` turn.")
    found: Json | None = Field(None, description="The answer to a `look_up` turn.")
    changes: list[Change] = Field(default_factory=list, description="What this turn changed.")
    task_writes: list[TaskWrite] = Field(
        default_factory=list, description="What this turn did to tasks; a host with its own data applies it."
    )
    document_writes: list[DocumentWrite] = Field(
        default_factory=list, description="The same for its settings, manual and goals. Apply them first."
    )
    can_undo: bool = False
    repeated: bool = Field(False, description="The request_id was seen before; nothing was applied again.")
    usage: Usage = Field(default_factory=Usage)
    warnings: list[Notice] = Field(default_factory=list)
    error: TurnError | None = None
