"""The past days in figures, from their drafts, the record of outcomes and the tasks."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from daydraft.domain.actions.steps import is_only_its_steps
from daydraft.domain.models.context import Context
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.review import Estimate, GoalReview, ProjectTime, Review, ReviewDay, Slipping
from daydraft.domain.models.tasks import LongTermPlan, Task
from daydraft.domain.pool import goal_progress
from daydraft.domain.ranking.learning import FEWEST_TIMINGS
from daydraft.domain.time.hours import away_part

_MOST_LISTED = 10
_SLIPS_FROM = 2
_Tasks = dict[str, tuple[Task, LongTermPlan | None]]


@dataclass
class _Entry:
    """One task on one day."""

    project: str | None = None
    is_planned: bool = False
    is_done: bool = False
    minutes: int = 0
    spent: int = 0
    ticked_elsewhere: bool = False


def review_of(
    context: Context, drafts: Sequence[Draft], first: dt.date, last: dt.date, today: dt.date
) -> Review:
    tasks: _Tasks = {task_key(task.id): (task, None) for task in context.tasks}
    tasks |= {
        task_key(step.id, plan.id): (step, plan) for plan in context.long_term_plans for step in plan.steps
    }
    entries = _entries(context, drafts, tasks, first, last)
    days = {
        first + dt.timedelta(days=n): ReviewDay(date=first + dt.timedelta(days=n))
        for n in range((last - first).days + 1)
    }
    projects: Counter[str | None] = Counter()
    spellings: dict[str, str] = {}
    for (date, _), entry in entries.items():
        day = days[date]
        day.planned += entry.is_planned
        day.done += entry.is_planned and entry.is_done
        day.unplanned += entry.is_done and not entry.is_planned
        day.planned_minutes += entry.minutes
        day.spent_minutes += entry.spent
        projects[entry.project and spellings.setdefault(entry.project.casefold(), entry.project)] += (
            entry.spent
        )
    timed = [
        Estimate(title=o.title, estimate_minutes=o.estimate, spent_minutes=o.spent)
        for o in context.history
        if first <= o.date <= last and o.estimate and o.spent
    ]
    estimated = sum(entry.estimate_minutes for entry in timed) if len(timed) >= FEWEST_TIMINGS else 0
    return Review(
        first=first,
        last=last,
        days=list(days.values()),
        planned=sum(day.planned for day in days.values()),
        done=sum(day.done for day in days.values()),
        planned_minutes=sum(day.planned_minutes for day in days.values()),
        spent_minutes=sum(day.spent_minutes for day in days.values()),
        estimates=sorted(timed, key=lambda e: -abs(e.spent_minutes - e.estimate_minutes))[:_MOST_LISTED],
        pace=round(sum(entry.spent_minutes for entry in timed) / estimated, 2) if estimated else None,
        projects=[
            ProjectTime(project=name, minutes=minutes) for name, minutes in projects.most_common() if minutes
        ],
        goals=_goals(context, first, last, today),
        slipping=_slipping(context, entries, tasks, first, last, today),
    )


def _entries(
    context: Context, drafts: Sequence[Draft], tasks: _Tasks, first: dt.date, last: dt.date
) -> dict[tuple[dt.date, str], _Entry]:
    """Drafts know the minutes. Outcomes and tasks add what was done elsewhere, or whose draft has expired."""
    entries: dict[tuple[dt.date, str], _Entry] = {}
    for card in (card for draft in drafts for card in draft.cards if first <= card.date <= last):
        if card.status == "accepted" or card.spent:
            entry = entries.setdefault((card.date, card.key), _Entry(card.project))
            entry.is_planned, entry.is_done = True, entry.is_done or card.progress == "done"
            entry.minutes, entry.spent = max(entry.minutes, card.minutes), entry.spent + card.spent
            entry.ticked_elsewhere |= card.is_ticked_elsewhere
    for work in (work for draft in drafts for work in draft.logged if first <= work.date <= last):
        entries.setdefault((work.date, work.key), _Entry()).spent += work.minutes
    for outcome in (outcome for outcome in context.history if first <= outcome.date <= last):
        if outcome.decision in ("accepted", "done"):
            estimate = outcome.estimate or 0
            new = _Entry(is_planned=True, minutes=estimate, spent=outcome.spent or 0)
            entries.setdefault((outcome.date, outcome.key), new).is_done |= outcome.decision == "done"
    logged: Counter[str] = Counter()
    for (_, key), entry in entries.items():
        logged[key] += entry.spent
    # What was logged for a day outside the review is not moved into it.
    logged.update(work.key for draft in drafts for work in draft.logged)
    by_id = {task.id: task for task in context.tasks}
    for key, (task, _) in tasks.items():
        if (
            task.completed_on
            and first <= task.completed_on <= last
            and not is_only_its_steps(task, by_id.get)
        ):
            entry = entries.setdefault((task.completed_on, key), _Entry())
            entry.ticked_elsewhere |= not entry.is_done
            entry.is_done = True
            entry.spent += 0 if logged[key] else task.minutes_done
    days_off = {draft.date for draft in drafts if draft.is_day_off}
    for (date, key), entry in list(entries.items()):
        if entry.ticked_elsewhere and not entry.spent:
            entry.spent = entry.minutes
        is_off = date in days_off or away_part(date, context.settings) == "all"
        if is_off and not (entry.is_done or entry.spent):
            del entries[date, key]
        if key in tasks:
            task, plan = tasks[key]
            entry.project = task.project or (plan.title if plan else None)
    return entries


def _goals(context: Context, first: dt.date, last: dt.date, today: dt.date) -> list[GoalReview]:
    open_ids = frozenset(task.id for task in context.tasks if task.is_open)
    goals = []
    for plan in context.long_term_plans:
        ticks = (step.completed_on for step in plan.steps if not step.repeat)
        recent = sum(first <= day <= last for day in ticks if day)
        if plan.status == "active" or recent:
            progress = goal_progress.progress(plan, today, context.settings, open_ids)
            fields = progress.model_dump(include=set(GoalReview.model_fields))
            goals.append(GoalReview(steps_done_in_period=recent, **fields))
    return goals


def _slipping(
    context: Context,
    entries: dict[tuple[dt.date, str], _Entry],
    tasks: _Tasks,
    first: dt.date,
    last: dt.date,
    today: dt.date,
) -> list[Slipping]:
    missed = {
        place for place, entry in entries.items() if place[0] < today and not (entry.is_done or entry.spent)
    }
    missed |= {
        (o.date, o.key)
        for o in context.history
        if first <= o.date <= last and o.decision in ("put_off", "dismissed")
    }
    counts = Counter(key for _, key in missed)
    found = [
        Slipping(task_id=task.id, title=task.title, times=times)
        for key, (task, _) in tasks.items()
        if task.is_open and (times := max(counts[key], task.postponed)) >= _SLIPS_FROM
    ]
    return sorted(found, key=lambda entry: -entry.times)[:_MOST_LISTED]
