"""The coming days as the planner expects them to go."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.operations import AnyOperation
from daydraft.domain.models.values import Instant, Language, Moment, Slot


class Work(BaseModel):
    task_id: str | None = Field(description="Null for a template's item, or something not yet accepted.")
    plan_id: str | None = None
    title: str
    minutes: int
    due: Moment | None = None
    routine: bool = False


class Due(BaseModel):
    task_id: str | None
    title: str
    due: Moment
    at_risk: bool = False


class Engagement(BaseModel):
    """A meeting, a task with a fixed time, or something outside working hours."""

    title: str
    start: Instant | None = None
    slot: Slot | None = Field(None, description="Given when it has no clock time.")


class Overdue(BaseModel):
    task_id: str | None
    title: str
    due: Moment
    minutes: int = Field(description="What it has left.")
    planned_minutes: int = Field(description="What the days shown give it.")
    done_on: dt.date | None = Field(None, description="Null unless the days shown finish it.")


class WeekDay(BaseModel):
    date: dt.date
    kind: Literal["workday", "free", "holiday", "away", "half_day", "make_up"] = "workday"
    label: str = Field("", description="What is special about the day, such as the holiday's name.")
    drafted: bool = Field(False, description="The work is that of the day's draft, not a forecast.")
    available_minutes: int
    planned_minutes: int
    warning: str = Field("", description="Says so if more is planned than is available.")
    meeting_minutes: int = 0
    work: list[Work] = Field(default_factory=list, description="What uses the day's working time.")
    due: list[Due] = Field(default_factory=list)
    engagements: list[Engagement] = Field(default_factory=list, description="In time order.")


class WayOut(BaseModel):
    id: str = Field(description="The same for as long as the way out is the same.")
    number: int = Field(0, description="Its place among all of the week's, from 1.")
    kind: Literal["swap", "work_longer", "move_deadline", "come_back"]
    label: str
    operations: list[AnyOperation] = Field(description="An `apply` turn with these carries it out.")


class Shortfall(BaseModel):
    task_id: str | None
    title: str
    due: Moment
    short_minutes: int
    ways_out: list[WayOut] = Field(default_factory=list, description="Cheapest first. Each has been tried.")


class Week(BaseModel):
    language: Language = "en"
    days: list[WeekDay]
    will_not_fit: list[Shortfall] = Field(default_factory=list, description="Soonest first.")
    overdue: list[Overdue] = Field(default_factory=list, description="At most 50, the weightiest first.")
