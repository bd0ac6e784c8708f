"""Listing, adding, changing and removing goals and their steps."""

from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from daydraft.domain.models.tasks import LongTermPlan, Task
from daydraft.domain.models.values import Date, Id, Json, Title
from daydraft.domain.pool.goal_progress import GoalProgress, progress
from daydraft.services import editing
from daydraft.services.documents import added_before, build, changed, fresh_id, new_document_id
from daydraft.services.editing import TaskFields
from daydraft.services.scope import Service
from daydraft.sources.sync import deletions
from daydraft.store import changelog


class GoalFields(BaseModel):
    """What a user may set on a goal. A field left out stays as it is; null clears it."""

    model_config = ConfigDict(extra="forbid")

    title: Title | None = None
    status: Literal["active", "paused", "done"] | None = None
    due: Date | None = None
    goal: tuple[Id, ...] | None = Field(None, description="The steps or outcomes that complete it.")
    steps: list[Task] | None = None


class Goals(Service):
    def all(self) -> list[LongTermPlan]:
        with self._scope.reading() as records:
            return records.models("plan", LongTermPlan)

    def find(self, ref: str) -> LongTermPlan:
        return self._scope.pick("goal", ref, self.all())

    def progress(self, plans: Sequence[LongTermPlan]) -> list[GoalProgress]:
        """For each plan, the best remaining chain and a projected finish."""
        scope = self._scope
        with scope.reading() as records:
            needed = records.tasks_by_id({id_ for p in plans for step in p.steps for id_ in step.depends_on})
        still_open = frozenset(task.id for task in needed.values() if task.is_open)
        return [progress(plan, scope.today, scope.settings(), still_open) for plan in plans]

    def add(
        self, fields: GoalFields, chain: Sequence[str] = (), request_id: str | None = None
    ) -> LongTermPlan:
        """`chain` holds steps in plain words; each waits for the one before it."""
        scope = self._scope
        steps = [editing.read(scope, text) for text in chain]
        with scope.writing("add", request_id=request_id) as records:
            if earlier := added_before(records, request_id, "plan", LongTermPlan):
                return earlier
            own = {"id": new_document_id(records, "plan", "p"), "created_on": scope.today}
            plan = build(LongTermPlan, {**fields.model_dump(exclude_none=True), **own})
            for given in steps:
                plan.steps.append(self._new_step(plan, {**given, "depends_on": _last(plan)}))
            records.put_documents("plan", {plan.id: plan})
        return plan

    def edit(self, ref: str, fields: GoalFields) -> LongTermPlan:
        def edited(plan: LongTermPlan) -> Json:
            given = fields.model_dump(exclude_unset=True)
            if fields.goal and fields.steps is None:
                given["goal"] = self._needs(plan, fields.goal)
            return given

        return self._change(ref, edited)

    def remove(self, ref: str) -> LongTermPlan:
        with self._scope.writing("remove") as records:
            plan = self._scope.pick("goal", ref, records.models("plan", LongTermPlan))
            records.delete_documents("plan", [plan.id])
            deletions.remember(records, "plan", [plan])
        return plan

    def add_step(
        self,
        ref: str,
        text: str = "",
        fields: TaskFields | None = None,
        *,
        instead_of: str | None = None,
        request_id: str | None = None,
    ) -> LongTermPlan:
        """`depends_on` names steps or outcomes.

        With `instead_of`, either of the two steps will do, and by default they wait for the same.
        """
        scope = self._scope
        given = editing.read_with_fields(scope, text, fields)

        def with_step(plan: LongTermPlan) -> Json:
            step = self._new_step(plan, given)
            if not instead_of:
                return {"steps": [*plan.steps, step]}
            other = scope.pick("step", instead_of, plan.steps)
            if "depends_on" not in given:
                step = changed(step, {"depends_on": other.depends_on})
            return _as_alternative(plan, step, other)

        return self._change(ref, with_step, request_id)

    def edit_step(self, ref: str, step_ref: str, fields: TaskFields) -> LongTermPlan:
        return self._change_step(ref, step_ref, lambda plan, step: self._edited(plan, step, fields.given()))

    def finish_step(self, ref: str, step_ref: str, *, spent: int | None = None) -> LongTermPlan:
        return self._change_step(
            ref, step_ref, lambda _, step: editing.finished(self._scope, step, spent, False)
        )

    def remove_step(self, ref: str, step_ref: str) -> LongTermPlan:
        """What waited for the step now waits for what the step waited for."""

        def without(plan: LongTermPlan) -> Json:
            gone = self._scope.pick("step", step_ref, plan.steps)
            rest = [step for step in plan.steps if step is not gone]
            lost = {gone.id, *gone.provides} - {outcome for step in rest for outcome in step.provides}
            return _rewired(plan, rest, dict.fromkeys(lost, gone.depends_on))

        return self._change(ref, without)

    def _new_step(self, plan: LongTermPlan, given: Json) -> Task:
        if not given.get("title"):
            raise self._scope.error("invalid_input", "needs_title")
        blank = {"id": fresh_id("s", (step.id for step in plan.steps)), "title": given["title"]}
        return self._edited(plan, build(Task, blank), given)

    def _edited(self, plan: LongTermPlan, step: Task, given: Json) -> Task:
        step = editing.edited(self._scope, step, given)
        if given.get("depends_on"):
            step = changed(step, {"depends_on": self._needs(plan, step.depends_on)})
            editing.refuse_cycle(self._scope, step, plan.steps)
        return step

    def _needs(self, plan: LongTermPlan, refs: Sequence[str]) -> list[str]:
        """Outcomes stay as they are. A step that has an alternative stands for the outcome they share."""
        outcomes = [outcome for step in plan.steps for outcome in step.provides]
        needs = []
        for ref in refs:
            if ref not in outcomes:
                step = self._scope.pick("step", ref, plan.steps)
                ref = next((outcome for outcome in step.provides if outcomes.count(outcome) > 1), step.id)
            needs.append(ref)
        return list(dict.fromkeys(needs))

    def _change_step(
        self, ref: str, step_ref: str, change: Callable[[LongTermPlan, Task], Task]
    ) -> LongTermPlan:
        def replaced(plan: LongTermPlan) -> Json:
            old = self._scope.pick(
                "step", step_ref, [step for step in plan.steps if step.is_open], plan.steps
            )
            return {"steps": [change(plan, step) if step is old else step for step in plan.steps]}

        return self._change(ref, replaced)

    def _change(
        self, ref: str, fields_for: Callable[[LongTermPlan], Json], request_id: str | None = None
    ) -> LongTermPlan:
        with self._scope.writing("edit", request_id=request_id) as records:
            plan = self._scope.pick("goal", ref, records.models("plan", LongTermPlan))
            if request_id and changelog.of_request(records, request_id):
                return plan
            steps, plan = plan.steps, changed(plan, fields_for(plan))
            kept = {step.id for step in plan.steps}
            deletions.remember(records, deletions.step_of(plan.id), (s for s in steps if s.id not in kept))
            records.put_documents("plan", {plan.id: plan})
        return plan


def _last(plan: LongTermPlan) -> list[str]:
    return [step.id for step in plan.steps[-1:]]


def _as_alternative(plan: LongTermPlan, step: Task, other: Task) -> Json:
    """Both provide one outcome, and whatever needed the other step needs that outcome."""
    outcomes = other.provides or (f"{other.id}-or-alternative",)
    step = changed(step, {"provides": list(dict.fromkeys((*step.provides, *outcomes)))})
    steps = [changed(old, {"provides": outcomes}) if old is other else old for old in plan.steps]
    steps.insert(plan.steps.index(other) + 1, step)
    return _rewired(plan, steps, {other.id: outcomes})


def _rewired(plan: LongTermPlan, steps: list[Task], replacements: dict[str, tuple[str, ...]]) -> Json:
    def rewire(needs: tuple[str, ...]) -> list[str]:
        return list(dict.fromkeys(new for need in needs for new in replacements.get(need, (need,))))

    return {
        "steps": [changed(step, {"depends_on": rewire(step.depends_on)}) for step in steps],
        "goal": rewire(plan.goal),
    }
