"""Where one stored task stands on a day, before anything competes."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from daydraft.domain import repeats
from daydraft.domain.clock import date_of
from daydraft.domain.context import Settings, Task
from daydraft.domain.overdue import is_stale

ABANDONED_AFTER = 3
"""Times a task with no deadline is put off before it stops coming back."""
OBLIGATION_LEAD_DAYS = 3

Place = Literal[
    "fixed",
    "in_progress",
    "today",
    "routine",
    "deadline",
    "carry_over",
    "backlog",
    "not_yet",
    "stale_overdue",
    "abandoned",
    "outside_window",
]


@dataclass(slots=True)
class Standing:
    place: Place
    task: Task
    """For a repeating task, its open occurrence."""
    date: dt.date | None = None
    """The day it was last planned or worked on, or for `not_yet` the day it comes up."""


def is_undated(task: Task) -> bool:
    """Nothing ties it to any day."""
    dated = task.due or task.planned_for or task.start or task.not_before or task.worked_on or task.repeat
    return not dated and task.status == "todo"


def standing(task: Task, day: dt.date, settings: Settings) -> Standing:
    if task.repeat:
        return _repeating(task, day, settings)
    if is_undated(task):
        return Standing("abandoned" if task.postponed >= ABANDONED_AFTER else "backlog", task)
    fixed = task.start and date_of(task.start, settings)
    if fixed == day:
        return Standing("fixed", task)
    if task.not_before and task.not_before > day:
        return Standing("not_yet", task, task.not_before)
    if fixed and fixed > day:
        return Standing("not_yet", task, fixed)
    if task.status == "in_progress":
        return Standing("in_progress", task)
    planned = task.planned_for or fixed
    if planned == day:
        return Standing("today", task)
    if planned and planned > day:
        return Standing("deadline" if task.due else "not_yet", task, planned)
    last = max(planned, task.worked_on or planned, task.not_before or planned) if planned else task.worked_on
    if task.due:
        return Standing("stale_overdue" if is_stale(task, day, settings) else "deadline", task, last)
    if task.if_missed == "skip" and last:
        return Standing("outside_window", task, last)
    if task.postponed >= ABANDONED_AFTER:
        return Standing("abandoned", task, last)
    if last is None or (planned is None and (day - last).days > settings.carry_over_days):
        return Standing("backlog", task)
    return Standing(
        "carry_over" if (day - last).days <= settings.carry_over_days else "outside_window", task, last
    )


def lead_days(minutes: int) -> int:
    """How long before its deadline a repeating obligation comes up."""
    return OBLIGATION_LEAD_DAYS + minutes // 60


def _repeating(task: Task, day: dt.date, settings: Settings) -> Standing:
    when = repeats.occurrence(task, day, settings)
    if when is None:
        return Standing("outside_window", task)
    current = repeats.moved_to(task, when, settings)
    owed = repeats.is_obligation(task)
    if task.not_before and task.not_before > day:
        return Standing("not_yet", current, task.not_before)
    if current.start and when == day:
        return Standing("fixed", current)
    if task.status == "in_progress":
        return Standing("in_progress", current)
    if task.planned_for == day and task.completed_on != day:
        return Standing("today" if owed else "routine", current)
    if owed and task.due:
        lead = lead_days(task.minutes or 0)
        return (
            Standing("deadline", current) if (when - day).days <= lead else Standing("not_yet", current, when)
        )
    if (
        task.due
        and not repeats.is_frequent(task.repeat or "")
        and 0 < (when - day).days <= (task.minutes or 0) // 180
    ):
        return Standing("deadline", current)
    if when > day:
        return Standing("not_yet", current, when)
    return Standing("routine", current, when if when < day else None)
