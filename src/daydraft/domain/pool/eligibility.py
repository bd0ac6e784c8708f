"""Classifies one stored task for a day, before ranking."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import WEEKDAYS
from daydraft.domain.text.topics import is_about, is_appointment
from daydraft.domain.time import hours, recurrence
from daydraft.domain.time.clock import date_of, local

ABANDONED_AFTER = 3
"""Times a task with no deadline is put off before it stops coming back."""
OBLIGATION_LEAD_DAYS = 3

Category = Literal[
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

OverdueChoice = Literal["keep", "drop", "reschedule"]


@dataclass(slots=True)
class TaskEligibility:
    category: Category
    task: Task
    """For a repeating task, its open occurrence."""
    date: dt.date | None = None
    """The day it was last planned or worked on, or for `not_yet` the day it comes up."""


def is_undated(task: Task) -> bool:
    """Nothing ties it to any day."""
    dated = task.due or task.planned_for or task.start or task.not_before or task.worked_on or task.repeat
    return not dated and task.status == "todo"


def eligibility_of(task: Task, day: dt.date, settings: Settings) -> TaskEligibility:
    if task.repeat:
        return _repeating(task, day, settings)
    if is_undated(task):
        return TaskEligibility("abandoned" if task.postponed >= ABANDONED_AFTER else "backlog", task)
    fixed = task.start and date_of(task.start, settings)
    if fixed == day:
        return TaskEligibility("fixed", task)
    if task.not_before and task.not_before > day:
        return TaskEligibility("not_yet", task, task.not_before)
    if fixed and fixed > day:
        return TaskEligibility("not_yet", task, fixed)
    if task.status == "in_progress":
        return TaskEligibility("in_progress", task)
    planned = task.planned_for or fixed
    if planned == day:
        return TaskEligibility("today", task)
    if planned and planned > day:
        return TaskEligibility("deadline" if task.due else "not_yet", task, planned)
    last = max(planned, task.worked_on or planned, task.not_before or planned) if planned else task.worked_on
    if task.due:
        return TaskEligibility("stale_overdue" if is_stale(task, day, settings) else "deadline", task, last)
    if last and lapses(task, settings):
        return TaskEligibility("outside_window", task, last)
    if task.postponed >= ABANDONED_AFTER:
        return TaskEligibility("abandoned", task, last)
    if last is None or (planned is None and (day - last).days > settings.carry_over_days):
        return TaskEligibility("backlog", task)
    return TaskEligibility(
        "carry_over" if (day - last).days <= settings.carry_over_days else "outside_window", task, last
    )


def lapses(task: Task, settings: Settings) -> bool:
    """Whether a task without a repeat or a deadline is over with its day, as an appointment is."""
    if task.if_missed or task.start is None:
        return task.if_missed == "skip"
    return task.planned_for in (None, date_of(task.start, settings)) and is_appointment(task.title)


def comes_up_on(repeat: str, minutes: int, due: dt.date, settings: Settings) -> dt.date:
    """The first day that a repeating obligation is offered. With a lead, a frequent one would never leave."""
    if recurrence.is_frequent(repeat):
        return due - dt.timedelta(days=minutes // 180)
    return hours.before_leave(due, settings) - dt.timedelta(days=OBLIGATION_LEAD_DAYS + minutes // 60)


def _repeating(task: Task, day: dt.date, settings: Settings) -> TaskEligibility:
    when = recurrence.occurrence(task, day, settings)
    if when is None:
        return TaskEligibility("outside_window", task)
    current = recurrence.moved_to(task, when, settings)
    owed = recurrence.is_obligation(task)
    if task.not_before and task.not_before > day:
        return TaskEligibility("not_yet", current, task.not_before)
    if current.start and when == day:
        return TaskEligibility("fixed", current)
    if task.status == "in_progress":
        return TaskEligibility("in_progress", current)
    if task.planned_for == day != task.completed_on and not recurrence.rests_on(
        task.repeat or "", day, settings
    ):
        return TaskEligibility("today" if owed else "routine", current)
    if owed and task.due:
        return (
            TaskEligibility("deadline", current)
            if comes_up_on(task.repeat or "", task.minutes or 0, when, settings) <= day
            else TaskEligibility("not_yet", current, when)
        )
    if (
        task.due
        and not recurrence.is_frequent(task.repeat or "")
        and when > day
        and (_last_chance(current, when, settings) - day).days <= (task.minutes or 0) // 180
    ):
        return TaskEligibility("deadline", current)
    if is_brought_forward(task, day, settings):
        return TaskEligibility("routine", current, when)
    if when > day:
        return TaskEligibility("not_yet", current, when)
    return TaskEligibility("routine", current, when if when < day else None)


def is_brought_forward(task: Task, day: dt.date, settings: Settings) -> bool:
    """Whether a weekly routine of work, with no deadline, comes up on this day for leave or a holiday.

    One of private life, such as the piano, keeps its day.
    """
    if not task.repeat or task.due or task.start or not (settings.away or settings.holidays):
        return False
    when = recurrence.occurrence(task, day, settings)
    if when is None or when <= day or recurrence.is_frequent(task.repeat) or recurrence.is_obligation(task):
        return False
    return _last_chance(task, when, settings) == day and is_about("work", task.title, task.tags, task.project)


def is_due_in_working_hours(task: Task, settings: Settings) -> bool:
    """A deadline with no clock time counts as within them."""
    if not isinstance(task.due, dt.datetime):
        return True
    first, last = hours.working_hours(date_of(task.due, settings), settings)
    return first < local(task.due, settings) < last


def _last_chance(task: Task, when: dt.date, settings: Settings) -> dt.date:
    """Weekly work that falls due on leave or a holiday is done on the workday before, once."""
    is_work = task.repeat_from == "schedule" and is_due_in_working_hours(task, settings)
    is_usual_workday = WEEKDAYS[when.weekday()] in settings.workdays
    if not (is_work and (is_usual_workday or hours.away_part(when, settings))):
        return when
    earlier = hours.before_leave(when, settings)
    return when if task.completed_on and task.completed_on >= earlier else earlier


def is_stale(task: Task, today: dt.date, settings: Settings) -> bool:
    """Long overdue, with no sign that it still matters: it is named in a warning and takes no card."""
    if task.due is None or task.status != "todo" or task.repeat or task.priority == "high":
        return False
    if task.due.toordinal() > today.toordinal() + 1:
        return False
    dates = (task.due, task.start, task.planned_for, task.worked_on, task.not_before)
    return all(
        (today - date_of(moment, settings)).days > settings.carry_over_days for moment in dates if moment
    )


def settle_overdue(task: Task, choice: OverdueChoice, date: dt.date | None = None) -> Task:
    """Keep it without the deadline, give it up, or give it a new deadline."""
    if choice == "drop":
        return task.model_copy(update={"status": "abandoned"})
    if choice == "reschedule" and date is None:
        raise DaydraftError.of("invalid_input", "needs_new_date")
    due = date if choice == "reschedule" else None
    cleared = dict.fromkeys(("planned_for", "start", "end"))
    return task.model_copy(update={**cleared, "due": due, "postponed": 0})
