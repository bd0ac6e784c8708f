"""Reduces a user's data to a bounded snapshot, in time linear in the number of tasks."""

import datetime as dt
import heapq
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

from daydraft.domain.models.context import Context
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.snapshot import GoalSnapshot, Snapshot
from daydraft.domain.models.tasks import CardOutcome, Event, LongTermPlan, Task
from daydraft.domain.pool.goal_route import best_route, without_waiting_for_habits
from daydraft.domain.pool.task_index import index_of
from daydraft.domain.ranking.learning import OUTCOMES_READ, learn, traits_of, weekday_habits
from daydraft.domain.schedule.durations import minutes_left
from daydraft.domain.text.topics import words
from daydraft.domain.time import recurrence
from daydraft.domain.time.busy_time import add_calendar

T = TypeVar("T")

_NAMED, _PREREQUISITES, _GOALS, _STEPS, _TEMPLATES = 30, 100, 20, 12, 30


def build_snapshot(
    context: Context, day: dt.date, events: list[Event], text: str, wanted: set[str]
) -> Snapshot:
    """`events` are plain occurrences. Tasks that `text` may name, or with a `wanted` key, are always kept."""
    settings = context.settings
    index = index_of(context.tasks, day, settings)
    open_tasks, waits, named = index.open, index.waits, _mention_scorer(text)
    chosen = set(index.best)
    if whole := text.casefold().strip():
        chosen |= {task.id for task in _most(_NAMED, index.mentioning(_beginnings(text), whole), named)}
    ids = {key.removeprefix("task:") for key in wanted}
    hashed = any(id_.startswith("#") for id_ in ids)
    chosen |= {id_ for id_ in index.position if task_key(id_) in wanted} if hashed else set()
    chosen |= {id_ for id_ in ids if id_ in index.position}
    chosen |= _prerequisites([task.id for task in index.in_order(chosen) if task.id in open_tasks], waits)
    snapshot = Snapshot(
        date=day,
        settings=settings,
        preferences=context.user_preferences,
        manual=context.private_manual.model_text,
        declined=context.private_manual.declined,
        open_count=len(open_tasks),
        tasks=[_without_notes(task, task_key(task.id) in wanted) for task in index.in_order(chosen)],
        waits={task_key(id_): [task_key(w) for w in ids[:20]] for id_, ids in waits.items() if id_ in chosen},
        templates=sorted(
            (template for template in context.templates if template.owner == "user"),
            key=lambda template: (
                not recurrence.applies_on(template, day, settings),
                not words(template.title) & words(text),
            ),
        )[:_TEMPLATES],
        outcomes=_outcomes(context, index.closed, day),
        is_empty=not (open_tasks or context.templates or context.long_term_plans),
        stale_count=index.stale_count,
        due_unseen=len(index.due_that_day - chosen),
    )
    if context.long_term_plans:
        _add_goals(snapshot, context.long_term_plans, frozenset(open_tasks) - index.ended, named, wanted)
    add_calendar(snapshot, events, index.with_start)
    history = context.history[-OUTCOMES_READ:]
    if history:
        traits = {
            t for _, task, _ in snapshot.stored() for t in traits_of(task.title, task.tags, task.project)
        }
        traits |= {t for m in snapshot.templates for i in m.items for t in traits_of(i.title, i.tags, None)}
        left_open = {outcome.key for outcome in history if outcome.key.removeprefix("task:") in open_tasks}
        snapshot.learned = learn(history, day, left_open).about(traits)
        snapshot.habits = weekday_habits(history, day)
    return snapshot


def _beginnings(text: str) -> list[str]:
    """Of each of the text's words, the letters that all its forms begin with."""
    return [word[: max(3, len(word) - 1)] for word in sorted(words(text))]


def _mention_scorer(text: str) -> Callable[[Task], float]:
    """Return a function that scores how strongly the text mentions a task, from 0."""
    said, whole = words(text), text.casefold().strip()
    letters = re.compile("|".join(map(re.escape, _beginnings(text))) or "(?!)")

    @cache
    def labelled(tags: tuple[str, ...], project: str | None) -> bool:
        return bool(words(" ".join((*tags, project or ""))) & said)

    def named(task: Task) -> float:
        title = task.title.casefold()
        if whole in (title, task.id.casefold()):
            return 9.0
        # Splitting every title into words costs more than the rest of a turn, so look for letters first.
        if letters.search(title) and (shared := (own := words(title)) & said):
            return (title in whole) + len(shared) / len(own)
        return (title in whole) + 0.1 * labelled(task.tags, task.project)

    return named if whole else lambda task: 0.0


def _most(count: int, things: Iterable[T], strength: Callable[[T], float]) -> list[T]:
    return [thing for thing in heapq.nlargest(count, things, key=strength) if strength(thing) > 0]


def _prerequisites(ids: list[str], waits: dict[str, list[str]]) -> set[str]:
    seen, found = set(ids), set[str]()
    for id_ in ids:
        for other in waits.get(id_, ()):
            if other not in seen and len(found) < _PREREQUISITES:
                seen.add(other)
                found.add(other)
                ids.append(other)
    return found


def _without_notes(task: Task, whole: bool) -> Task:
    return task.model_copy(update={"notes": ""}) if task.notes and not whole else task


def _outcomes(context: Context, closed: Iterable[Task], day: dt.date) -> list[CardOutcome]:
    """The day's decisions. A task finished that day counts as one, so that no template adds it again."""
    recorded = {outcome.key: outcome for outcome in context.history if outcome.date == day}
    finished = {
        task_key(task.id): CardOutcome(date=day, key=task_key(task.id), title=task.title, decision="done")
        for task in closed
        if task.status == "completed" and (task.completed_on or task.planned_for) == day
    }
    done = {key: outcome for key, outcome in recorded.items() if outcome.decision == "done"}
    return list((recorded | finished | done).values())[-300:]


def _add_goals(
    snapshot: Snapshot,
    plans: list[LongTermPlan],
    open_ids: frozenset[str],
    named: Callable[[Task], float],
    wanted: set[str],
) -> None:
    day = snapshot.date

    def asked_for(plan: LongTermPlan) -> list[Task]:
        keyed = [step for step in plan.steps if task_key(step.id, plan.id) in wanted]
        return keyed + _most(3, (step for step in plan.steps if step.is_open), named)

    listed = [(plan, asked_for(plan)) for plan in plans]
    listed.sort(key=lambda pair: (not pair[1], pair[0].status != "active", pair[0].due or dt.date.max))
    for plan, asked in listed[:_GOALS]:
        route = best_route(plan, open_ids, day)
        unfinished = [step for step in plan.steps if step.is_open]
        pressing = [
            s for s in unfinished if s.due or s.repeat or s.planned_for == day or s.status == "in_progress"
        ]
        first = [*route.chain[:3], *route.steps[:3]]
        steps = {s.id: s for s in (*asked, *first, *pressing[:_STEPS], *unfinished[:_STEPS])}
        moved = [date for step in plan.steps for date in (step.worked_on, step.completed_on) if date]
        since = max(moved, default=plan.created_on)
        snapshot.goals.append(
            GoalSnapshot(
                id=plan.id,
                title=plan.title,
                due=plan.due,
                active=plan.status == "active",
                done=plan.status == "done",
                idle_days=(day - since).days if since and (moved or since < day) else None,
                route=[step.id for step in first],
                needed=[step.id for step in route.steps if step.id in steps],
                chain=[step.title for step in route.chain[:6]],
                minutes_left=sum(minutes_left(step)[0] for step in route.steps),
                cycle=[step.title for step in route.cycle[:6]],
                missing=route.missing,
                steps=[_without_notes(step, task_key(step.id, plan.id) in wanted) for step in steps.values()],
            )
        )
        own = {step.id for step in plan.steps}
        providers = {name: s.id for s in (*unfinished, *route.steps) for name in (s.id, *s.provides)}
        provided = {name for step in plan.steps if step.status == "completed" for name in step.provides}
        for step in (step for step in without_waiting_for_habits(plan).steps if step.id in steps):
            waiting = [
                task_key(providers[name], plan.id) if name in providers else task_key(name)
                for name in step.depends_on
                if name not in provided and (name in providers or (name in open_ids and name not in own))
            ]
            if waiting:
                snapshot.waits[task_key(step.id, plan.id)] = waiting[:20]
