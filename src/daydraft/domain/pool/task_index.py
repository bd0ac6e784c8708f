"""All of a user's tasks, sorted out for one day. It does not depend on what the user says."""

import datetime as dt
import heapq
import operator
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.snapshot import HORIZON_DAYS
from daydraft.domain.models.tasks import OPEN, Task
from daydraft.domain.models.values import PRIORITY_RANK
from daydraft.domain.pool.eligibility import (
    ABANDONED_AFTER,
    Category,
    TaskEligibility,
    eligibility_of,
    is_undated,
)
from daydraft.domain.time.clock import date_of
from daydraft.domain.time.recurrence import has_ended

QUOTAS: dict[Category, int] = {
    "fixed": 50,
    "in_progress": 20,
    "today": 80,
    "routine": 50,
    "deadline": 150,
    "carry_over": 70,
    "backlog": 70,
    "not_yet": 30,
    "stale_overdue": 20,
    "abandoned": 10,
    "outside_window": 10,
}
_WORTH_KEEPING = 1_000


class TaskIndex:
    def __init__(self, tasks: list[Task], day: dt.date, settings: Settings) -> None:
        self.tasks, self.key = list(tasks), (day, settings.model_copy(), settings.zone)
        self.open = {task.id: task for task in tasks if task.status in OPEN}
        self.closed = [task for task in tasks if task.status not in OPEN]
        self.position = {task.id: place for place, task in enumerate(tasks)}
        self.ended = {t.id for t in self.open.values() if t.repeat and has_ended(t, day, settings)}
        """Repeats that have run out. Nothing waits for them."""
        self.waits = _waits(self.open, self.ended)
        entries = [
            eligibility_of(t, day, settings) for t in _drop_low_undated(self.open.values(), self.waits)
        ]
        self.best = frozenset(_best_of_each_category(entries, self.waits, day, settings))
        """The ids that make their category's quota."""
        self.with_start = [entry for entry in entries if entry.task.start]
        self.stale_count = sum(entry.category == "stale_overdue" for entry in entries)
        self.due_that_day = {
            entry.task.id
            for entry in entries
            if entry.task.due
            and entry.category != "routine"
            and _days_until(entry.task.due, day, settings) == 0
        }

    def in_order(self, ids: Iterable[str]) -> list[Task]:
        return [
            self.tasks[place] for place in sorted(self.position[id_] for id_ in ids if id_ in self.position)
        ]

    def mentioning(self, beginnings: Iterable[str], text: str) -> list[Task]:
        """The open tasks that the text may name: by these word beginnings, by a whole title, or by an id."""
        joined, ends, titles = self._texts
        places = {place for place, title in enumerate(titles) if title in text}
        for letters in (*beginnings, text):
            at = joined.find(letters)
            while at >= 0:
                places.add(place := bisect_right(ends, at))
                at = joined.find(letters, ends[place])
        tasks = list(self.open.values())
        return [tasks[place] for place in sorted(places)]

    @cached_property
    def _texts(self) -> tuple[str, list[int], list[str]]:
        """The open tasks' words in one string, which is quick to search; where each ends; and the titles."""
        tasks = self.open.values()
        lines = [" ".join((t.title, t.id, *t.tags, t.project or "", "\n")).casefold() for t in tasks]
        return "".join(lines), list(accumulate(map(len, lines))), [task.title.casefold() for task in tasks]


_last: list[TaskIndex] = []


def index_of(tasks: list[Task], day: dt.date, settings: Settings) -> TaskIndex:
    """The last large index serves again while the store hands out the very same task objects."""
    for index in _last[:]:
        is_same = len(tasks) == len(index.tasks) and all(map(operator.is_, tasks, index.tasks))
        if is_same and index.key == (day, settings, settings.zone):
            return index
    index = TaskIndex(tasks, day, settings)
    if len(tasks) >= _WORTH_KEEPING:
        _last[:] = [index]
    return index


def _waits(open_tasks: dict[str, Task], ended: set[str]) -> dict[str, list[str]]:
    waits: dict[str, list[str]] = defaultdict(list)
    for task in open_tasks.values():
        for other in task.depends_on:
            is_open = other in open_tasks and other not in ended
            if is_open and other != task.id and not _has_had_its_turn(open_tasks[other], task):
                waits[task.id].append(other)
        if task.parent in open_tasks and task.parent != task.id and not task.repeat:
            waits[task.parent].append(task.id)
    return dict(waits)


def _has_had_its_turn(first: Task, waiting: Task) -> bool:
    """A repeat never closes, so a one-off task waits only for its next occurrence."""
    if not (first.repeat and first.completed_on) or waiting.repeat:
        return False
    return first.completed_on >= (waiting.created_on or dt.date.min)


def _drop_low_undated(tasks: Iterable[Task], waits: dict[str, list[str]]) -> Iterator[Task]:
    """Drop the undated tasks that rank below their quota, which in a large store are most."""
    alike: Counter[tuple[str, bool, bool]] = Counter()
    most = QUOTAS["backlog"]
    for task in tasks:
        if is_undated(task):
            kind = (task.priority, task.id in waits, task.postponed >= ABANDONED_AFTER)
            if alike[kind] >= most:
                continue
            alike[kind] += 1
        yield task


def _best_of_each_category(
    eligibilities: list[TaskEligibility],
    waits: dict[str, list[str]],
    day: dt.date,
    settings: Settings,
) -> set[str]:
    def order(entry: TaskEligibility) -> tuple[object, ...]:
        task = entry.task
        urgency, rank = HORIZON_DAYS, PRIORITY_RANK[task.priority]
        if task.due and (ahead := _days_until(task.due, day, settings)) < HORIZON_DAYS:
            # What is overdue must not push what can still be met out of the snapshot.
            urgency = ahead if ahead >= 0 else 1 + rank * 2
        return urgency, task.id in waits, rank, abs((entry.date - day).days) if entry.date else 0

    by_category: dict[Category, list[TaskEligibility]] = defaultdict(list)
    for entry in eligibilities:
        by_category[entry.category].append(entry)
    best = (heapq.nsmallest(QUOTAS[place], entries, key=order) for place, entries in by_category.items())
    return {entry.task.id for entries in best for entry in entries}


def _days_until(due: dt.date, day: dt.date, settings: Settings) -> int:
    """Count the days to a deadline. Zones are converted only near the day, since that is slow."""
    rough = due.toordinal() - day.toordinal()
    return rough if abs(rough) > 2 else (date_of(due, settings) - day).days
