"""Tasks, events, templates, long-term plans, and what became of past cards."""

import datetime as dt
import re
from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationInfo, field_validator, model_validator

from daydraft.domain.models.errors import InvalidValueError
from daydraft.domain.models.values import (
    Clock,
    Date,
    Id,
    Instant,
    Minutes,
    Moment,
    Priority,
    Repeat,
    Slot,
    Text,
    Title,
)

TaskStatus = Literal["todo", "in_progress", "completed", "archived", "abandoned"]
OPEN: tuple[TaskStatus, ...] = ("todo", "in_progress")
Notes = Annotated[str, Field(max_length=1_000_000)]


class Task(BaseModel):
    """Something to do. A repeating task is one record that moves on to its next date when done."""

    id: Id
    title: Title
    status: TaskStatus = "todo"
    priority: Priority = "medium"
    minutes: Minutes | None = Field(None, description="The whole estimate; null or 0 when unknown.")
    minutes_done: Minutes = 0
    planned_for: Date | None = Field(None, description="An intention, never a deadline.")
    due: Moment | None = Field(None, description="A deadline: a date (its end) or an instant.")
    not_before: Date | None = None
    start: Instant | None = Field(None, description="A fixed time; it locks the task on that day.")
    end: Instant | None = None
    slot: Slot | None = None
    postponed: int = Field(0, ge=0, le=1_000_000)
    depends_on: tuple[Id, ...] = Field((), description="Task ids; in a long-term plan also outcomes.")
    provides: tuple[Id, ...] = Field(
        (), description="Outcomes of a plan's step. Steps that provide the same one are alternatives."
    )
    parent: Id | None = Field(None, description="The task this is part of; a parent waits for its parts.")
    tags: tuple[Text, ...] = ()
    project: Text | None = None
    notes: Notes = ""
    repeat: Repeat | None = None
    repeat_from: Literal["schedule", "completion"] = "schedule"
    if_missed: Literal["skip", "keep"] | None = Field(None, description="Default: keep if monthly or rarer.")
    series: Id | None = Field(None, description="Tasks that share it are instances of one routine.")
    distinct_from: tuple[Id, ...] = Field((), description="Tasks that look the same, and are not.")
    blocked: Text | None = Field(None, description="Why it could not go on when last tried.")
    created_on: Date | None = None
    worked_on: Date | None = None
    completed_on: Date | None = Field(None, description="For a repeating task, its latest completion.")

    @field_validator("start", "end", mode="before")
    @classmethod
    def _clock_time_on_the_planned_day(cls, value: object, info: ValidationInfo) -> object:
        day = info.data.get("planned_for")
        if day and isinstance(value, str) and re.fullmatch(r"\d\d?:\d\d", value):
            return f"{day}T{value:0>5}"
        return value

    @property
    def is_open(self) -> bool:
        return self.status in OPEN


class SeriesChange(BaseModel):
    """A change to one instance of a series and all later ones. Without times, they are cancelled."""

    was: Instant
    title: Text = ""
    start: Instant | None = None
    end: Instant | None = None


class Event(BaseModel):
    """Time that is taken."""

    id: Id | None = None
    title: Text = ""
    start: Instant
    end: Instant
    repeat: Repeat | None = None
    timezone: Annotated[str, Field(max_length=100_000)] | None = Field(
        None, description="Whose clock a repeat follows: an IANA name or a VTIMEZONE. Default: the user's."
    )
    except_at: tuple[Moment, ...] = Field((), description="Starts, or whole dates, that a repeat leaves out.")
    changes: tuple[SeriesChange, ...] = Field((), max_length=1_000)
    kind: Literal["busy", "focus", "away"] = Field("busy", description="An all-day absence is `away`.")

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        # Two times of one zone compare by the clock, which runs backwards once a year.
        start, end = (one.astimezone(dt.UTC) if one.tzinfo else one for one in (self.start, self.end))
        if (start.tzinfo is None) == (end.tzinfo is None) and end < start:
            raise InvalidValueError("event_backwards", title=self.title)
        return self


class TemplateItem(BaseModel):
    title: Title
    minutes: Minutes | None = None
    slot: Slot | None = None
    start: Clock | None = None
    priority: Priority = "medium"
    tags: tuple[Text, ...] = ()


class Template(BaseModel):
    """Items that belong together on some days."""

    id: Id
    title: Title
    owner: Literal["user", "official"] = "user"
    auto_apply: bool = False
    repeat: Repeat | None = None
    created_on: Date | None = None
    items: list[TemplateItem] = Field(default_factory=list, max_length=200)


class LongTermPlan(BaseModel):
    """A goal and its steps. A step's id needs to be unique only within its plan."""

    id: Id
    title: Title
    status: Literal["active", "paused", "done"] = "active"
    due: Date | None = None
    goal: tuple[Id, ...] = Field((), description="Steps or outcomes that complete it. Default: all of them.")
    created_on: Date | None = None
    steps: list[Task] = Field(default_factory=list, max_length=5_000)

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        refuse_duplicate_ids("step", [step.id for step in self.steps])
        return self


class CardOutcome(BaseModel):
    """What became of one card on one day: the memory of dismissals, and what the learner reads."""

    date: Date
    key: Id
    title: Text = ""
    decision: Literal["accepted", "dismissed", "done", "put_off"]
    traits: tuple[Text, ...] = ()
    estimate: Minutes | None = None
    spent: Minutes | None = None


def refuse_duplicate_ids(kind: str, ids: list[str]) -> None:
    if len(set(ids)) < len(ids):
        raise InvalidValueError("same_id", kind=kind, id=Counter(ids).most_common(1)[0][0])
