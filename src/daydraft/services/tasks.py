"""Listing, adding, changing, finishing and removing tasks."""

import datetime as dt
from collections.abc import Sequence

from daydraft.domain.models.keys import task_key
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import (
    PRIORITY_RANK,
    Json,
)
from daydraft.domain.pool.eligibility import OverdueChoice, is_stale, settle_overdue
from daydraft.domain.time import clock, recurrence
from daydraft.services import editing
from daydraft.services.documents import added_before, build, changed
from daydraft.services.editing import TaskFields
from daydraft.services.scope import Service
from daydraft.sources.sync import deletions
from daydraft.store import Records


class Tasks(Service):
    def all(
        self, search: str = "", *, closed: bool = False, tag: str | None = None, project: str | None = None
    ) -> list[Task]:
        """Open tasks, and with `closed` the others after them; overdue ones first, then the soonest date.

        A repeat that has run out is listed with the closed ones.
        """
        with self._scope.reading() as records:
            tasks = records.tasks(open_only=not closed)
        wanted = search.casefold().split()

        def matches(task: Task) -> bool:
            tags = (f"#{name}" for name in task.tags)
            text = " ".join((task.title, task.notes, task.project or "", *tags)).casefold()
            return (
                all(word in text or (word == task.id.casefold() and not word.isdigit()) for word in wanted)
                and (closed or not self._has_ended(task))
                and (not tag or tag.casefold() in map(str.casefold, task.tags))
                and (not project or project.casefold() == (task.project or "").casefold())
            )

        return sorted(map(self._as_of_today, filter(matches, tasks)), key=self._order)

    def find(self, ref: str) -> Task:
        with self._scope.reading() as records:
            return self._find(records, ref)

    def add(self, text: str = "", fields: TaskFields | None = None, request_id: str | None = None) -> Task:
        """Read a task from plain words, from fields, or from both; the fields win."""
        scope = self._scope
        given = editing.read_with_fields(scope, text, fields)
        if not given.get("title"):
            raise scope.error("invalid_input", "needs_title")
        with scope.writing("add", request_id=request_id) as records:
            if earlier := added_before(records, request_id, "task", Task):
                return earlier
            blank = {"id": records.new_task_ids(1)[0], "title": given["title"], "created_on": scope.today}
            task = self._edited(records, build(Task, blank), given)
            records.change_task(None, task)
        return task

    def edit(self, ref: str, fields: TaskFields, expected: TaskFields | None = None) -> Task:
        """`expected` holds the values that the user saw. Changing one that has moved on is a `conflict`."""
        with self._scope.writing("edit") as records:
            seen = changed(self._find(records, ref), expected.given() if expected else {})
            task = records.change_task(seen, self._edited(records, seen, fields.given())) or seen
            if task.is_open and not seen.is_open:
                records.delete_outcomes([(self._scope.today, task_key(task.id))])
        return task

    def finish(self, refs: Sequence[str], *, spent: int | None = None, partly: bool = False) -> list[Task]:
        """Complete tasks, or with `partly` only record the time. A repeating one moves on."""
        with self._scope.writing("log" if partly else "finish") as records:
            tasks = [editing.finished(self._scope, task, spent, partly) for task in self._each(records, refs)]
            records.put_tasks(tasks)
        return tasks

    def remove(self, refs: Sequence[str]) -> list[Task]:
        with self._scope.writing("remove") as records:
            tasks = self._each(records, refs)
            records.delete_tasks(task.id for task in tasks)
            deletions.remember(records, "task", tasks)
        return tasks

    def overdue(self) -> list[Task]:
        """Tasks overdue for so long that they no longer get a card."""
        with self._scope.reading() as records:
            return self._stale(records)

    def settle(
        self, choice: OverdueChoice, refs: Sequence[str] = (), date: dt.date | None = None
    ) -> list[Task]:
        """Keep, drop or reschedule long-overdue tasks: those named, or else all of them."""
        scope = self._scope
        if choice == "reschedule" and (date is None or date < scope.today):
            raise scope.error("invalid_input", "needs_coming_date")
        with scope.writing("overdue") as records:
            stale = self._stale(records)
            named = {task.id: task for task in (scope.pick("overdue", ref, stale) for ref in refs)}
            tasks = [
                build(Task, dict(settle_overdue(task, choice, date))) for task in named.values() or stale
            ]
            records.put_tasks(tasks)
        return tasks

    def _stale(self, records: Records) -> list[Task]:
        today, settings = self._scope.today, self._scope.settings()
        stale = (task for task in records.tasks(open_only=True) if is_stale(task, today, settings))
        return sorted(stale, key=self._order)

    def _each(self, records: Records, refs: Sequence[str]) -> list[Task]:
        return list({task.id: task for task in (self._find(records, ref) for ref in refs)}.values())

    def _find(self, records: Records, ref: str) -> Task:
        if task := records.task(ref):
            return task
        tasks = records.tasks()
        return self._scope.pick("task", ref, [task for task in tasks if task.is_open], tasks)

    def _edited(self, records: Records, task: Task, given: Json) -> Task:
        task = editing.edited(self._scope, task, given)
        if given.get("depends_on"):
            needed = self._each(records, task.depends_on)
            task = changed(task, {"depends_on": [other.id for other in needed]})
            editing.refuse_cycle(self._scope, task, records.tasks(open_only=True))
        return task

    def _has_ended(self, task: Task) -> bool:
        return bool(task.repeat) and recurrence.has_ended(task, self._scope.today, self._scope.settings())

    def _as_of_today(self, task: Task) -> Task:
        """A habit's missed days are not owed, so it is listed under its next one."""
        settings = self._scope.settings()
        day = task.repeat and task.is_open and recurrence.occurrence(task, self._scope.today, settings)
        if not day or day == recurrence.own_date(task, settings):
            return task
        return recurrence.moved_to(task, day, settings).model_copy(
            update={"repeat": recurrence.anchored(task, self._scope.today, settings)}
        )

    def _order(self, task: Task) -> tuple[bool, bool, dt.date, int]:
        today, settings = self._scope.today, self._scope.settings()
        due = task.due and clock.date_of(task.due, settings)
        days = [clock.date_of(moment, settings) for moment in (task.start, task.planned_for) if moment]
        if due:
            # A day that it was once planned for says nothing of how pressing it is.
            days = [due, *(day for day in days if day >= today or not task.is_open)]
        return (
            not task.is_open or self._has_ended(task),
            not (task.is_open and due and due < today),
            min(days, default=dt.date.max),
            PRIORITY_RANK[task.priority],
        )
