"""Long-term plans and their steps."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from daydraft.domain.models.tasks import LongTermPlan
from daydraft.domain.models.values import Id, Text
from daydraft.domain.pool.goal_progress import GoalProgress
from daydraft.services import GoalFields, Library, TaskFields
from daydraft.web.dependencies import LibraryDep, get_by_id
from daydraft.web.routes.tasks import NewTask

router = APIRouter()


class Goal(LongTermPlan):
    progress: GoalProgress


class NewGoal(GoalFields):
    chain: list[Text] = Field(
        default_factory=list, max_length=200, description="Steps in plain words; each waits for the last."
    )
    request_id: Id | None = Field(
        None, exclude=True, description="A repeat of this request adds nothing more."
    )


class NewStep(NewTask):
    instead_of: Id | None = Field(None, description="A step to which this one is an alternative.")


def _plan(library: LibraryDep, goal_id: Id) -> LongTermPlan:
    return get_by_id(library.goals.all(), goal_id)


OwnPlan = Annotated[LongTermPlan, Depends(_plan)]


def _goals(library: Library, *plans: LongTermPlan) -> list[Goal]:
    pairs = zip(plans, library.goals.progress(plans), strict=True)
    return [Goal(**dict(plan), progress=progress) for plan, progress in pairs]


@router.get("/goals")
def list_goals(library: LibraryDep) -> list[Goal]:
    """Each with its best remaining chain and a projected finish."""
    return _goals(library, *library.goals.all())


@router.post("/goals", status_code=201)
def add_goal(library: LibraryDep, goal: NewGoal) -> Goal:
    fields = GoalFields.model_validate(goal.model_dump(exclude={"chain"}))
    return _goals(library, library.goals.add(fields, goal.chain, goal.request_id))[0]


@router.post("/goals/{goal_id:path}/steps", status_code=201)
def add_step(library: LibraryDep, plan: OwnPlan, step: NewStep) -> Goal:
    changed = library.goals.add_step(
        plan.id, step.text, step.stated(), instead_of=step.instead_of, request_id=step.request_id
    )
    return _goals(library, changed)[0]


@router.post("/goals/{goal_id:path}/steps/{step_id:path}/done")
def finish_step(library: LibraryDep, plan: OwnPlan, step_id: Id) -> Goal:
    return _goals(library, library.goals.finish_step(plan.id, get_by_id(plan.steps, step_id).id))[0]


@router.patch("/goals/{goal_id:path}/steps/{step_id:path}")
def edit_step(library: LibraryDep, plan: OwnPlan, step_id: Id, fields: TaskFields) -> Goal:
    return _goals(library, library.goals.edit_step(plan.id, get_by_id(plan.steps, step_id).id, fields))[0]


@router.delete("/goals/{goal_id:path}/steps/{step_id:path}", status_code=204)
def remove_step(library: LibraryDep, plan: OwnPlan, step_id: Id) -> None:
    """What waited for the step now waits for what the step waited for."""
    library.goals.remove_step(plan.id, get_by_id(plan.steps, step_id).id)


@router.patch("/goals/{goal_id:path}")
def edit_goal(library: LibraryDep, plan: OwnPlan, fields: GoalFields) -> Goal:
    return _goals(library, library.goals.edit(plan.id, fields))[0]


@router.delete("/goals/{goal_id:path}", status_code=204)
def remove_goal(library: LibraryDep, plan: OwnPlan) -> None:
    library.goals.remove(plan.id)
