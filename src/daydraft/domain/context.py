"""What a user has: tasks, events, templates, long-term plans and preferences.

`Context` is the contract's JSON, and the native import and export file.
"""

import datetime as dt
import re
from collections import Counter
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator
from pydantic_core import from_json, to_json

from daydraft.domain.values import (
    DAY_MINUTES,
    MAX_MANUAL,
    MAX_TASKS,
    WEEKDAYS,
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
    Weekday,
)

FORMAT_VERSION = 1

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

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if (self.start.tzinfo is None) == (self.end.tzinfo is None) and self.end < self.start:
            raise ValueError(f"the event {self.title!r} ends before it starts")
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
        _refuse_repeats("step", [step.id for step in self.steps])
        return self


class Settings(BaseModel):
    timezone: str | None = Field(None, description="An IANA name. Default: the system's.")
    language: Literal["auto", "en", "zh"] = Field("auto", description="auto follows what the user writes.")
    day_start: Clock = dt.time(9)
    day_end: Clock = dt.time(18)
    day_rollover: Clock = dt.time(4)
    workdays: tuple[Weekday, ...] = WEEKDAYS[:5]
    daily_minutes: int = Field(360, ge=0, le=DAY_MINUTES)
    off_day_minutes: int = Field(180, ge=0, le=DAY_MINUTES)
    max_cards: int = Field(7, ge=1, le=MAX_TASKS)
    carry_over_days: int = Field(7, ge=0, le=3_650)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone such as Europe/Berlin") from None

    @property
    def zone(self) -> ZoneInfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        try:
            return tzlocal.get_localzone()
        except (ZoneInfoNotFoundError, ValueError):
            return ZoneInfo("UTC")


class Preferences(BaseModel):
    """Keys that the rules do not know are kept, and shown to a model."""

    model_config = ConfigDict(extra="allow")

    avoid_tags: tuple[Text, ...] = ()
    preferred_slots: dict[Text, Slot] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_plain_json(self) -> Self:
        # A failure to serialise is a ValueError too, so both come back as invalid input.
        if len(self.model_dump_json()) > MAX_MANUAL:
            raise ValueError(f"preferences may take {MAX_MANUAL:,} characters at most")
        return self

    @model_validator(mode="after")
    def _can_be_stored(self) -> Self:
        try:
            from_json(to_json(self.model_extra))
        except ValueError as error:
            raise ValueError(f"a preference is not plain JSON: {str(error)[:120]}") from None
        return self


class Manual(BaseModel):
    model_text: str = Field("", max_length=MAX_MANUAL)


class Outcome(BaseModel):
    """What became of one card on one day: the memory of dismissals, and what the learner reads."""

    date: Date
    key: Id
    title: Text = ""
    decision: Literal["accepted", "dismissed", "done", "put_off"]
    traits: tuple[Text, ...] = ()
    estimate: Minutes | None = None
    spent: Minutes | None = None


class Context(BaseModel):
    version: int = FORMAT_VERSION
    settings: Settings = Field(default_factory=Settings)
    user_preferences: Preferences = Field(default_factory=Preferences)
    private_manual: Manual = Field(default_factory=Manual)
    tasks: list[Task] = Field(default_factory=list, max_length=MAX_TASKS)
    events: list[Event] = Field(default_factory=list, max_length=MAX_TASKS)
    templates: list[Template] = Field(default_factory=list, max_length=1_000)
    long_term_plans: list[LongTermPlan] = Field(default_factory=list, max_length=1_000)
    history: list[Outcome] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: object) -> object:
        """Hosts serialise rows, with null for whatever is unset."""
        return _without_nulls(data, depth=5)

    @field_validator("version")
    @classmethod
    def _not_newer(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"format {version} is newer than this Daydraft reads ({FORMAT_VERSION})")
        return version

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        _refuse_repeats("task", [task.id for task in self.tasks])
        _refuse_repeats("template", [template.id for template in self.templates])
        _refuse_repeats("plan", [plan.id for plan in self.long_term_plans])
        return self


def _without_nulls(data: object, depth: int) -> object:
    if depth and isinstance(data, dict):
        return {key: _without_nulls(value, depth - 1) for key, value in data.items() if value is not None}
    if depth and isinstance(data, list):
        return [_without_nulls(item, depth - 1) for item in data]
    return data


def _refuse_repeats(kind: str, ids: list[str]) -> None:
    if len(set(ids)) < len(ids):
        raise ValueError(f"two {kind}s have the id {Counter(ids).most_common(1)[0][0]!r}")
