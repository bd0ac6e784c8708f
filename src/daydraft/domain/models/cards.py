"""What a draft shows: cards, locked items, what was left out, and what to watch."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.living_plan import Progress
from daydraft.domain.models.timetable import Block
from daydraft.domain.models.values import Clock, Date, Instant, Moment, Priority, Slot

CardStatus = Literal["editable", "accepted", "dismissed"]
Source = Literal["brief", "today", "template", "long_term", "deadline", "carry_over", "backlog"]


class Card(BaseModel):
    id: str = Field(description="Never reused or renumbered within a draft. Users type its number.")
    task_id: str | None = Field(None, description="Null for something that is not a task yet.")
    plan_id: str | None = Field(None, description="The long-term plan whose step this is.")
    title: str
    status: CardStatus = "editable"
    source: Source
    reason: str
    minutes: int = Field(description="This day's share of the task.")
    minutes_left: int | None = Field(None, description="What the whole task has left, if this is a slice.")
    guessed: bool = Field(False, description="Nobody gave an estimate, so the minutes are a guess.")
    priority: Priority = "medium"
    slot: Slot = "anytime"
    date: Date
    start: Clock | None = Field(None, description="Only when the user or a template named a time.")
    due: Moment | None = None
    repeat: str | None = None
    tags: tuple[str, ...] = ()
    project: str | None = None
    progress: Progress = Field("todo", description="Where an accepted card stands in the living plan.")
    note: str = Field("", description="Why it is blocked, or how far it got.")
    spent: int = Field(0, description="Minutes worked on it today.")
    replanned: bool = Field(False, description="Proposed after something happened during the day.")


class Locked(BaseModel):
    """A meeting, a task with a fixed time, or a task under way. It never competes."""

    task_id: str | None = None
    title: str
    start: Instant | None = None
    end: Instant | None = None
    minutes: int = 0
    id: str = Field("", description="What a `meeting` operation calls one that has a time.")
    kind: Literal["meeting", "task", "away", "focus", "skipped"] = "meeting"

    def blocks_in(self, timeline: Iterable[Block]) -> list[Block]:
        """Those of a task under way, which has no time of its own."""
        return [
            b for b in timeline if not (b.card_id or b.meeting_id or self.start) and b.title == self.title
        ]


class LeftOut(BaseModel):
    task_id: str | None = None
    ref: str = Field("", description="Give it as `task_id` to an `add` or `why` turn.")
    title: str
    code: str = Field(
        description="no_room, not_yet, blocked, duplicate, preference, outside_window, stale_overdue, "
        "abandoned, dismissed or not_chosen."
    )
    reason: str


class Capacity(BaseModel):
    available_minutes: int = 0
    planned_minutes: int = 0


class DayLoad(BaseModel):
    """One coming workday: its free time, and the work that falls due by its end."""

    date: dt.date
    free_minutes: int
    due_minutes: int
    at_risk: bool = False


class Notice(BaseModel):
    """A warning."""

    code: str = Field(
        description="over_capacity, clash, does_not_fit, deadline_at_risk, overdue, "
        "stale_overdue, model_unavailable, ambiguous, "
        "not_understood, accepted_card_unchanged, after_hours, empty_store, source_unreadable and others."
    )
    message: str
    task_id: str | None = None
    task_ids: tuple[str, ...] = ()
    card_ids: tuple[str, ...] = ()
    repeated: bool = Field(
        False, description="An earlier turn gave it already, so it need not be shown in full."
    )


class Change(BaseModel):
    card_id: str | None = Field(description="Null for a change to the whole day, such as a new limit.")
    kind: Literal[
        "added",
        "updated",
        "removed",
        "accepted",
        "dismissed",
        "reopened",
        "started",
        "done",
        "blocked",
        "day",
        "saved",
    ]
    title: str = ""
    fields: dict[str, tuple[object, object]] = Field(
        default_factory=dict, description="Each changed field with its old and new value."
    )
    message: str = Field("", description="The change in the user's language.")


class Explanation(BaseModel):
    """Why a task is, or is not, on a card."""

    task_id: str | None = None
    title: str
    card_id: str | None = None
    code: str = Field(description="on_card, locked, closed, or a left-out code.")
    reason: str
    facts: list[str] = Field(default_factory=list)
    signals: dict[str, float] = Field(default_factory=dict, description="Each ranking signal's points.")
    would_change: list[str] = Field(default_factory=list, description="What would change the outcome.")


class Usage(BaseModel):
    """Model tokens spent on one turn."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
        )
