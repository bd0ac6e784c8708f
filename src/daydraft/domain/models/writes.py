"""What a turn does to the user's data. Every write states a final value, so applying it twice is safe."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.context import Context
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import CardOutcome, Task
from daydraft.domain.models.values import Date, Json, compact


class TaskWrite(BaseModel):
    op: Literal["create", "update", "delete"]
    task_id: str
    plan_id: str | None = Field(None, description="Set when the task is a step of a long-term plan.")
    fields: Json = Field(default_factory=dict, description="The task's new values, as in a context.")

    def applied_to(self, task: Task | None) -> Task | None:
        """The task afterwards; None if there is none."""
        if self.op == "delete" or (task is None and self.op == "update"):
            return None
        return Task.model_validate({**(compact(task) if task else {}), **self.fields, "id": self.task_id})


class OutcomeWrite(BaseModel):
    date: Date
    key: str
    outcome: CardOutcome | None = Field(None, description="Null forgets it.")


class Writes(BaseModel):
    tasks: list[TaskWrite] = Field(default_factory=list)
    outcomes: list[OutcomeWrite] = Field(default_factory=list)

    def apply(self, context: Context) -> None:
        """Carry the writes out on a context held in memory."""
        plans = {plan.id: plan for plan in context.long_term_plans}
        for write in self.tasks:
            if write.plan_id is None:
                write_into(context.tasks, write)
            elif write.plan_id in plans:
                write_into(plans[write.plan_id].steps, write)
        for change in self.outcomes:
            context.history = [o for o in context.history if (o.date, o.key) != (change.date, change.key)]
            if change.outcome:
                context.history.append(change.outcome)


def write_into(tasks: list[Task], write: TaskWrite) -> None:
    place = next((i for i, task in enumerate(tasks) if task.id == write.task_id), len(tasks))
    after = write.applied_to(tasks[place] if place < len(tasks) else None)
    tasks[place : place + 1] = [after] if after else []


def rebase(seen: Task | None, wanted: Task | None, stored: Task | None) -> Task | None:
    """Make the change from `seen` to `wanted` on the task as it is `stored` now.

    This is the version check. It goes by field, so that an unrelated edit is no conflict.
    """
    if stored == seen or (stored == wanted and not (seen and wanted)):
        return wanted
    if seen and stored:
        theirs = {name for name, value in stored if value != getattr(seen, name)}
        ours = {name: value for name, value in wanted or () if value != getattr(seen, name)}
        # A snapshot leaves out some notes. Two equal totals of minutes are two pieces of work.
        clashes = (n for n in theirs & ours.keys() if ours[n] != getattr(stored, n) or n == "minutes_done")
        if not any(clashes) and (wanted or theirs == {"notes"}):
            return wanted and stored.model_copy(update=ours)
    title = next(task.title for task in (stored, seen, wanted) if task)
    raise DaydraftError("conflict", f"“{title}” was changed elsewhere in the meantime. Try again.")


def revert(before: Any, after: Any, now: Any) -> Any:
    """Take the change from `before` to `after` out of a JSON value, and keep what has changed since."""
    if now == after:
        return before
    sides = (before, after, now)
    if all(isinstance(side, dict) for side in sides):
        values = {key: revert(*(side.get(key) for side in sides)) for key in before | now}
        return {key: value for key, value in values.items() if value is not None}
    if all(isinstance(side, list) and all(isinstance(i, dict) and "id" in i for i in side) for side in sides):
        return list(revert(*({item["id"]: item for item in side} for side in sides)).values())
    return now
