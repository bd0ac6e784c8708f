"""Which occurrence of its task a card is for, and whether that one is still open."""

import datetime as dt

from daydraft.domain.models.draft import TaskSeen
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.domain.time import recurrence


def seen_on(task: Task, day: dt.date, settings: Settings, minutes_done: int | None = None) -> TaskSeen:
    return TaskSeen(
        occurrence=recurrence.occurrence(task, day, settings) if task.repeat else None,
        completed_on=task.completed_on,
        estimate=task.minutes,
        minutes_done=task.minutes_done if minutes_done is None else minutes_done,
    )


def is_open(task: Task, seen: TaskSeen | None, settings: Settings) -> bool:
    """False once the task is closed, or has moved on to a later occurrence."""
    if not (task.is_open and task.repeat and seen and seen.occurrence):
        return task.is_open
    return (recurrence.occurrence(task, seen.occurrence, settings) or dt.date.max) <= seen.occurrence


def is_done_for(task: Task, day: dt.date, settings: Settings) -> bool:
    """Whether a repeating task was finished on this day and has nothing more open."""
    if not task.repeat or task.completed_on != day:
        return False
    return (recurrence.occurrence(task, day, settings) or dt.date.max) > day


def following(task: Task, occurrence: dt.date, settings: Settings) -> dt.date | None:
    """The date that the task moves on to when this occurrence is finished on its day."""
    unfinished = task.model_copy(update={"completed_on": None})
    return recurrence.next_after_finishing(
        recurrence.moved_to(unfinished, occurrence, settings), occurrence, settings
    )
