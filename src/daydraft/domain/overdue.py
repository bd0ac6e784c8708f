"""Tasks overdue for longer than the carry-over window."""

import datetime as dt
from typing import Literal

from daydraft.domain.clock import date_of
from daydraft.domain.context import Settings, Task
from daydraft.domain.errors import DaydraftError

Choice = Literal["keep", "drop", "reschedule"]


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


def settled(task: Task, choice: Choice, date: dt.date | None = None) -> Task:
    """Keep it without the deadline, give it up, or give it a new deadline."""
    if choice == "drop":
        return task.model_copy(update={"status": "abandoned"})
    if choice == "reschedule" and date is None:
        raise DaydraftError("invalid_input", "Rescheduling needs a date.")
    due = date if choice == "reschedule" else None
    cleared = dict.fromkeys(("planned_for", "start", "end"))
    return task.model_copy(update={**cleared, "due": due, "postponed": 0})
