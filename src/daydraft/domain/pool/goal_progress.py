"""How far a long-term plan has come, and when it is likely to end."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import LongTermPlan, Task
from daydraft.domain.pool.goal_route import STEP_MINUTES, best_route, is_done, minutes_left
from daydraft.domain.time import hours

_PACE_DAYS = 28
_MINUTES_A_DAY = 60
"""What a goal can count on beside the day's other work, until its own pace is known."""
_LONGEST_DAYS = 36_500


class GoalStep(BaseModel):
    id: str
    title: str


class GoalProgress(BaseModel):
    id: str
    title: str
    status: Literal["active", "paused", "done"]
    due: dt.date | None
    steps_done: int
    steps_total: int = Field(description="Done steps and those on the route; not the alternatives.")
    minutes_left: int
    route: list[GoalStep] = Field(description="The steps that are left, in an order that works.")
    chain: list[GoalStep] = Field(description="The next step and what it unlocks.")
    projected_finish: dt.date | None = Field(description="Null unless it is active and can be finished.")
    late: bool
    cycle: list[GoalStep] = Field(description="Steps that wait for each other.")
    missing: str | None = Field(description="The step or outcome that nothing provides.")


def progress(
    plan: LongTermPlan, today: dt.date, settings: Settings, open_task_ids: frozenset[str] = frozenset()
) -> GoalProgress:
    route = best_route(plan, open_task_ids, today)
    # A habit goes on beside the steps and never ends, so it is no part of the way.
    done = [step for step in plan.steps if is_done(step) and not step.repeat]
    left = [
        step for step in (route.steps if route.complete else plan.steps) if step.is_open and not step.repeat
    ]
    finish = None
    if plan.status == "active" and left and route.complete:
        finish = _finish(left, done, today, settings)
    return GoalProgress(
        id=plan.id,
        title=plan.title,
        status=plan.status,
        due=plan.due,
        steps_done=len(done),
        steps_total=len(done) + len(left),
        minutes_left=sum(map(minutes_left, left)),
        route=_named(route.steps),
        chain=_named(route.chain),
        projected_finish=finish,
        late=bool(finish and plan.due and finish > plan.due),
        cycle=_named(route.cycle),
        missing=route.missing,
    )


def _named(steps: tuple[Task, ...]) -> list[GoalStep]:
    return [GoalStep(id=step.id, title=step.title) for step in steps]


def _finish(steps: list[Task], done: list[Task], today: dt.date, settings: Settings) -> dt.date | None:
    """At the pace of recent weeks; until there is one, an hour a workday and at most one step."""
    day_minutes = min(
        _MINUTES_A_DAY, settings.daily_minutes if settings.workdays else settings.off_day_minutes
    )
    if not day_minutes:
        return None
    pace = _pace(done, today, settings)
    day = today + dt.timedelta(days=not pace and any(step.completed_on == today for step in done))
    free = 1.0
    for step in steps:
        if step.not_before and step.not_before > day:
            day, free = step.not_before, 1.0
        days = minutes_left(step) / pace if pace else -(-minutes_left(step) // day_minutes)
        while (room := free if _is_worked(day, settings) else 0.0) < days - 1e-9:
            days -= room
            day, free = day + dt.timedelta(days=1), 1.0
            if (day - today).days > _LONGEST_DAYS:
                return None
        free -= days
    return day


def _is_worked(day: dt.date, settings: Settings) -> bool:
    """Someone with no workdays has every day that is not leave."""
    return hours.is_workday(day, settings) if settings.workdays else hours.away_part(day, settings) != "all"


def _pace(done: list[Task], today: dt.date, settings: Settings) -> float | None:
    """Estimated minutes finished a workday. It takes three steps over a week or more to tell."""
    recent = [
        (age, step.minutes or STEP_MINUTES)
        for step in done
        if step.completed_on and 0 <= (age := (today - step.completed_on).days) < _PACE_DAYS
    ]
    span = max((age for age, _ in recent), default=0) + 1
    if len(recent) < 3 or span < 7:
        return None
    worked = sum(_is_worked(today - dt.timedelta(days=age), settings) for age in range(span))
    return sum(minutes for _, minutes in recent) / worked if worked else None
