"""What a turn does to the user's data. Every write states a final value, so applying it twice is safe."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field

from daydraft.domain.models.context import Context
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Manual, Settings
from daydraft.domain.models.tasks import CardOutcome, LongTermPlan, Task
from daydraft.domain.models.values import Date, Json, compact

M = TypeVar("M", bound=BaseModel)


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


class DocumentWrite(BaseModel):
    """A change to the settings, the manual or a goal's own fields. A missing side means no goal."""

    kind: Literal["settings", "manual", "goal"]
    id: str = Field("", description="The goal's.")
    before: Json | None = Field(None, description="The old values of the fields that change.")
    after: Json | None = None

    def inverse(self) -> "DocumentWrite":
        return self.model_copy(update={"before": self.after, "after": self.before})

    def applied_to(self, stored: M | None, model: type[M]) -> M | None:
        """The document afterwards. It fails with `conflict` if one of the fields has changed since."""
        if self.after is None or (stored is None and self.before is not None):
            return None
        current = stored.model_dump(mode="json") if stored else {"id": self.id}
        if any(
            current.get(name, old) not in (old, self.after[name]) for name, old in (self.before or {}).items()
        ):
            raise DaydraftError.of("conflict", "document_changed", kind=self.kind)
        return model.model_validate(current | self.after)


class Writes(BaseModel):
    documents: list[DocumentWrite] = Field(default_factory=list)
    tasks: list[TaskWrite] = Field(default_factory=list)
    outcomes: list[OutcomeWrite] = Field(default_factory=list)

    def apply(self, context: Context) -> None:
        """Carry the writes out on a context held in memory."""
        plans = {plan.id: plan for plan in context.long_term_plans}
        for document in self.documents:
            if document.kind == "settings":
                context.settings = document.applied_to(context.settings, Settings) or Settings()
            elif document.kind == "manual":
                context.private_manual = document.applied_to(context.private_manual, Manual) or Manual()
            elif plan := document.applied_to(plans.get(document.id), LongTermPlan):
                plans[plan.id] = plan
            else:
                plans.pop(document.id, None)
        context.long_term_plans = list(plans.values())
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
    raise DaydraftError.of("conflict", "task_changed", title=title)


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
