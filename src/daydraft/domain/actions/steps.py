"""Keeping a task that was split in line with its steps."""

from collections.abc import Callable

from daydraft.domain.models.tasks import Task

WRAP_UP_MINUTES = 5
"""What a task keeps when its steps hold all of its work."""
Find = Callable[[str], Task | None]


def following(before: Task, after: Task, find: Find) -> list[Task]:
    """Return the other tasks that change with this one, as they should now be.

    Steps follow their task's deadline. The task is finished with its last step, and reopened with any.
    """
    changed = []
    if before.due != after.due:
        steps = (step for step in steps_of(after, find) if step.is_open and step.due == before.due)
        changed += [step.model_copy(update={"due": after.due}) for step in steps]
    parent = find(after.parent) if after.parent and before.is_open != after.is_open else None
    if parent is None or not is_only_its_steps(parent, find):
        return changed
    steps_done = not any(step.is_open for step in steps_of(parent, find))
    if parent.is_open and steps_done and after.status == "completed":
        changed.append(parent.model_copy(update={"status": "completed", "completed_on": after.completed_on}))
    elif parent.status == "completed" and after.is_open:
        changed.append(parent.model_copy(update={"status": "todo", "completed_on": None}))
    return changed


def steps_of(task: Task, find: Find) -> list[Task]:
    """A split task waits for its last step, and each step for the one before."""
    steps: dict[str, Task] = {}
    waiting = list(task.depends_on)
    while waiting:
        step = find(waiting.pop())
        if step and step.parent == task.id and step.id not in steps:
            steps[step.id] = step
            waiting += step.depends_on
    return list(steps.values())


def is_only_its_steps(task: Task, find: Find) -> bool:
    has_no_work = task.minutes == task.minutes_done + WRAP_UP_MINUTES and not task.repeat
    return has_no_work and bool(steps_of(task, find))
