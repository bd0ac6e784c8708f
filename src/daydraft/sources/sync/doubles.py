"""Tasks from different sources that are likely the same task."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import get_args

from daydraft.domain.models.keys import task_key
from daydraft.domain.models.tasks import OPEN, Task
from daydraft.sources.report import Format
from daydraft.sources.sync import origins
from daydraft.store import Records

_MOST_ALIKE, _MOST_TASKS = 6, 1_000


def find_doubles(records: Records, tasks: Iterable[Task]) -> dict[str, str]:
    """For the key of each likely double, the key of the task that stands for both.

    They have the same title and no clashing project, and no source holds both: "Chapter 4" of two projects,
    or twice in one file, is two tasks.
    """
    by_name: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        by_name[task.title.casefold()].append(task)
    groups = [group for group in by_name.values() if 1 < len(group) <= _MOST_ALIKE]
    ids = [task.id for group in groups for task in group][:_MOST_TASKS]
    places: dict[str, set[str]] = defaultdict(set)
    for data, _ in records.rows(
        origins.KIND, [f"{f}:task:{id_}" for id_ in ids for f in get_args(Format)]
    ).values():
        origin = origins.Origin.model_validate_json(data)
        places[origin.id] |= set(origin.places)
    doubles: dict[str, str] = {}
    for group in groups:
        for kept, other in combinations(sorted(group, key=_detail, reverse=True), 2):
            keys, (own, theirs) = (task_key(kept.id), task_key(other.id)), (places[kept.id], places[other.id])
            is_taken = keys[0] in doubles or keys[1] in doubles
            if (own or theirs) and not own & theirs and not is_taken and _may_be_same(kept, other):
                doubles[keys[1]] = keys[0]
                places[kept.id] = own | theirs
    return doubles


def _detail(task: Task) -> tuple[bool, ...]:
    """Which task stands for both. A deadline must not be hidden, so it counts before other details."""
    details = map(bool, (task.due, task.minutes_done, task.planned_for, task.minutes))
    return task.status != "archived", not task.is_open, *details


def _may_be_same(one: Task, other: Task) -> bool:
    projects = {task.project.casefold() for task in (one, other) if task.project}
    dues = [task.due.toordinal() for task in (one, other) if task.due and not (task.repeat or task.series)]
    told_apart = one.id in other.distinct_from or other.id in one.distinct_from
    # An archived one is in a snapshot when its merge may be undone.
    return (
        other.status in (*OPEN, "archived")
        and one.status != "archived"
        and len(projects) < 2
        and max(dues, default=0) - min(dues, default=0) <= 1
        and not told_apart
    )
