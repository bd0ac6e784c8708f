"""Reading, editing and finishing one task or goal step."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from daydraft.domain.actions import occurrences, work
from daydraft.domain.models.reading import ReaderInput
from daydraft.domain.models.tasks import Notes, Task, TaskStatus
from daydraft.domain.models.values import (
    MAX_TEXT,
    Clock,
    Date,
    Id,
    Instant,
    Json,
    Minutes,
    Moment,
    Priority,
    Repeat,
    Slot,
    Text,
    Title,
)
from daydraft.domain.time import clock, recurrence
from daydraft.services.documents import changed
from daydraft.services.scope import Scope


class TaskFields(BaseModel):
    """What a user may set on a task. A field left out stays as it is; null clears it."""

    model_config = ConfigDict(extra="forbid")

    title: Title | None = None
    status: TaskStatus | None = None
    priority: Priority | None = None
    minutes: Minutes | None = None
    minutes_done: Minutes | None = None
    planned_for: Date | None = None
    due: Moment | None = None
    not_before: Date | None = None
    start: Instant | None = None
    end: Instant | None = None
    at: Clock | None = Field(None, description="Sets `start` to this time on the task's own day.")
    slot: Slot | None = None
    depends_on: tuple[Id, ...] | None = Field(None, description="Ids or titles.")
    provides: tuple[Id, ...] | None = None
    tags: tuple[Text, ...] | None = None
    project: Text | None = None
    notes: Notes | None = None
    blocked: Text | None = None
    repeat: Repeat | None = None
    repeat_from: Literal["schedule", "completion"] | None = None
    if_missed: Literal["skip", "keep"] | None = None

    def given(self) -> Json:
        return self.model_dump(exclude_unset=True)


def read_with_fields(scope: Scope, text: str, fields: TaskFields | None) -> Json:
    """What the words and the fields state together; the fields win."""
    return (read(scope, text) if text.strip() else {}) | (fields.given() if fields else {})


def read(scope: Scope, text: str) -> Json:
    """The task fields that plain words state. A guessed length is no estimate of the user's."""
    from daydraft.language.rules import read_task

    if len(text) > MAX_TEXT:
        raise scope.error("too_large", "too_long", limit=MAX_TEXT)
    today = scope.today
    reader_input = ReaderInput(
        now=scope.now, today=today, date=today, language=scope.language(text), settings=scope.settings()
    )
    edit = read_task(text, reader_input)
    fields = {
        "title": edit.title or text,
        "minutes": None if edit.guessed else edit.minutes,
        # "This afternoon" is about today; "every afternoon" is not.
        "planned_for": edit.date or (today if edit.slot and not edit.repeat and not edit.due else None),
        "at": edit.start,
        **edit.model_dump(include={"slot", "due", "priority", "repeat", "tags"}),
    }
    return {name: value for name, value in fields.items() if value is not None and value != ()}


def edited(scope: Scope, task: Task, given: Json) -> Task:
    """The task with these fields set, and the fields that follow from them."""
    settings, today = scope.settings(), scope.today
    after = changed(task, {name: value for name, value in given.items() if name != "at"})
    if given.get("repeat") and not (after.due or after.start or after.planned_for):
        after = changed(after, {"planned_for": _first_day(scope, after)})

    old_start = task.start and clock.local(task.start, settings)
    if "start" not in given and ("at" in given or (old_start and given.get("planned_for"))):
        at = given.get("at", old_start and old_start.time())
        own_day = clock.date_of(old_start, settings) if old_start else after.planned_for
        day = given.get("planned_for") or own_day or today
        start = at and clock.at(day, at, settings)
        length = task.end and old_start and clock.local(task.end, settings) - old_start
        after = changed(after, {"start": start, "end": given.get("end", start and length and start + length)})

    if after.status != task.status:
        after = changed(after, {"completed_on": today if after.status == "completed" else None})
    return after


def finished(scope: Scope, task: Task, spent: int | None, partly: bool) -> Task:
    if not task.is_open:
        raise scope.error("invalid_input", "already_closed", title=task.title)
    if not partly and occurrences.is_done_for(task, scope.today, scope.settings()):
        if spent:
            raise scope.error("invalid_input", "done_today", title=task.title)
        return task
    task = work.log_work(task, spent or 0, scope.today)
    return task if partly else work.finish(task, scope.today, scope.settings())


def refuse_cycle(scope: Scope, task: Task, others: Iterable[Task]) -> None:
    needs = {other.id: other.depends_on for other in others}
    seen, waiting = set(), list(task.depends_on)
    while waiting:
        id_ = waiting.pop()
        if id_ == task.id:
            raise scope.error("invalid_input", "cycle", title=task.title)
        if id_ not in seen:
            seen.add(id_)
            waiting += needs.get(id_, ())


def _first_day(scope: Scope, task: Task) -> dt.date:
    """A repeat that starts now has missed nothing."""
    fresh = task.model_copy(update={"created_on": scope.today, "completed_on": None, "if_missed": "skip"})
    first = recurrence.occurrence(fresh, scope.today, scope.settings())
    if first is None:
        raise scope.error("invalid_input", "never_repeats")
    return first
