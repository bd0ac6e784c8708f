"""Carrying a change over to a split task or its steps, whoever made it."""

from daydraft.domain.actions import steps
from daydraft.domain.models.tasks import Task
from daydraft.store.records import Records

Changes = list[tuple[Task, Task]]


def changes_in(records: Records) -> Changes:
    """The transaction's changes to tasks that may be split or steps. Few are, so the rest are not parsed."""
    return [
        (Task.model_validate_json(row.before), Task.model_validate_json(row.after))
        for (kind, _), row in records.changed.items()
        if kind == "task" and row.before and row.after
        if '"parent"' in row.after or '"depends_on"' in row.after
    ]


def following(records: Records, changes: Changes) -> list[Task]:
    return [task for before, after in changes for task in steps.following(before, after, records.task)]


def follow(records: Records, changes: Changes) -> None:
    while tasks := following(records, changes):
        changes = [(records.task(task.id) or task, task) for task in tasks]
        records.put_tasks(tasks)
