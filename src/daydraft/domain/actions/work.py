"""Logging work on a task and finishing it, with or without a card."""

import datetime as dt

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import MAX_MINUTES
from daydraft.domain.time import recurrence


def log_work(task: Task, minutes: int, day: dt.date) -> Task:
    total = min(MAX_MINUTES, task.minutes_done + minutes)
    return task.model_copy(
        update={"minutes_done": total, "worked_on": max(day, task.worked_on or day), "postponed": 0}
    )


def finish(task: Task, day: dt.date, settings: Settings) -> Task:
    """Return the task completed, or moved on to its next date if it repeats."""
    done = {"completed_on": day, "worked_on": day, "blocked": None}
    following = recurrence.next_after_finishing(task, day, settings)
    if following is None:
        return task.model_copy(update={**done, "status": "completed"})
    fresh = {
        "status": "todo",
        "minutes_done": 0,
        "postponed": 0,
        "repeat": recurrence.anchored(task, day, settings),
    }
    return recurrence.moved_to(task, following, settings).model_copy(update=done | fresh)


def give_up(task: Task, day: dt.date, settings: Settings) -> Task:
    """Return the task given up. A repeating one only skips its open occurrence."""
    after = finish(task, day, settings)
    unfinished = {"completed_on": task.completed_on, "worked_on": task.worked_on}
    return (
        after.model_copy(update=unfinished)
        if after.is_open
        else task.model_copy(update={"status": "abandoned"})
    )
