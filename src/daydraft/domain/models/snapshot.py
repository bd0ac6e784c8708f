"""The bounded part of a user's data that one turn sees. A turn is replayed from it."""

import datetime as dt
from collections.abc import Iterator

from pydantic import BaseModel, Field

from daydraft.domain.models.keys import task_key
from daydraft.domain.models.reading import Wishes
from daydraft.domain.models.settings import Preferences, Settings
from daydraft.domain.models.tasks import CardOutcome, Event, Task, Template
from daydraft.domain.models.values import Moment
from daydraft.domain.models.week import Shortfall
from daydraft.domain.ranking.learning import Habit, Learned
from daydraft.domain.time.clock import date_of

HORIZON_DAYS = 60
"""How far ahead meetings are taken into account."""


class GoalSnapshot(BaseModel):
    """A long-term plan, cut down to the steps that matter today."""

    id: str
    title: str
    due: dt.date | None = None
    active: bool = True
    done: bool = False
    idle_days: int | None = Field(None, description="Since it last moved; null if that is not known.")
    route: list[str] = Field(default_factory=list, description="The first steps of the best route.")
    needed: list[str] = Field(default_factory=list, description="Those of `steps` that are on the route.")
    chain: list[str] = Field(default_factory=list, description="Titles: the first step and what it unlocks.")
    minutes_left: int = 0
    cycle: list[str] = Field(default_factory=list, description="Titles of steps that wait for each other.")
    missing: str | None = None
    steps: list[Task] = Field(default_factory=list)

    @property
    def status(self) -> str:
        return "active" if self.active else "done" if self.done else "paused"


class Workday(BaseModel):
    date: dt.date
    free_minutes: int
    busy: list[tuple[dt.datetime, dt.datetime]] = Field(
        default_factory=list, description="Kept only where a deadline with a clock time falls."
    )


class OtherDayWork(BaseModel):
    """What other days are planned to do of a task."""

    minutes: int
    date: dt.date = Field(description="The last of them.")
    due: Moment | None = Field(None, description="Tells which occurrence of a repeat it is.")
    finishes: bool = False


class LastAnswer(BaseModel):
    """A model's reply to a question that was asked before the day had a draft."""

    date: dt.date
    session_id: str
    said: str
    reply: str


class Snapshot(BaseModel):
    date: dt.date
    settings: Settings
    today: dt.date | None = Field(None, description="Set when `date` is a later day.")
    version: int | None = Field(None, description="The store's; null for a host's context.")
    whole: bool = Field(True, description="False when only the tasks of some cards were read.")
    preferences: Preferences = Field(default_factory=Preferences)
    manual: str = ""
    declined: tuple[str, ...] = Field((), description="Hashes of manual lines that the user said no to.")
    habits: list[Habit] = Field(default_factory=list)
    standing_wishes: Wishes = Field(default_factory=Wishes, description="From the manual and preferences.")
    tasks: list[Task] = Field(default_factory=list)
    goals: list[GoalSnapshot] = Field(default_factory=list)
    waits: dict[str, list[str]] = Field(default_factory=dict, description="Key to open prerequisites' keys.")
    templates: list[Template] = Field(default_factory=list)
    events: list[Event] = Field(default_factory=list, description="Those of the day.")
    later_events: list[Event] = Field(default_factory=list, description="The first few of the days after.")
    workdays: list[Workday] = Field(default_factory=list, description="Those after the day.")
    meeting_minutes: dict[dt.date, tuple[int, int]] = Field(
        default_factory=dict, description="Working time that later days lose, before and after noon."
    )
    events_away: list[dt.date] = Field(
        default_factory=list, description="Later days that an all-day event takes."
    )
    elsewhere: dict[str, OtherDayWork] = Field(default_factory=dict, description="By key; empty for today.")
    doubles: dict[str, str] = Field(default_factory=dict, description="A likely double's key to its twin's.")
    outcomes: list[CardOutcome] = Field(default_factory=list, description="Those of the day.")
    learned: Learned = Field(default_factory=Learned)
    unaccepted: list[Task] = Field(default_factory=list, description="Typed in other drafts, and undecided.")
    ticked_there: list[str] = Field(default_factory=list, description="Ticked in a read-only link too.")
    accepted_elsewhere: dict[str, list[dt.date]] = Field(
        default_factory=dict, description="Key to the days for which other drafts have accepted it."
    )
    worked_elsewhere: dict[str, int] | None = Field(
        None,
        description="By key, the working time that the day's other drafts have logged; null if not read.",
    )
    awaited: list[str] = Field(
        default_factory=list, description="Keys of the draft's new tasks that others need."
    )
    host_ids: dict[str, str] = Field(
        default_factory=dict, description="Our ids, and the host's that replace them."
    )
    last_answer: LastAnswer | None = None
    will_not_fit: list[Shortfall] = Field(default_factory=list, description="The week's; only for `ask`.")
    is_empty: bool = False
    open_count: int = 0
    stale_count: int = 0
    due_unseen: int = Field(0, description="Tasks due on the day beyond those that the snapshot holds.")

    def stored(self) -> Iterator[tuple[str, Task, GoalSnapshot | None]]:
        for task in self.tasks:
            yield task_key(task.id), task, None
        for goal in self.goals:
            for step in goal.steps:
                yield task_key(step.id, goal.id), step, goal

    def events_on(self, date: dt.date) -> list[Event]:
        events = self.events if date == self.date else self.later_events
        return [event for event in events if date_of(event.start, self.settings) == date]

    def list_of(self, plan_id: str | None) -> list[Task]:
        """The list that holds a task, or a step of this plan."""
        if plan_id is None:
            return self.tasks
        return next((goal.steps for goal in self.goals if goal.id == plan_id), [])

    def task(self, task_id: str | None, plan_id: str | None = None) -> Task | None:
        return next((task for task in self.list_of(plan_id) if task.id == task_id), None)
