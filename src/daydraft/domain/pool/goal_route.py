"""Long-term plans: which chain of steps reaches the goal.

A step waits for the steps, outcomes and outside tasks that it names, and for its own parts. As between
tasks, naming a step that was dropped is no obstacle; but a dropped step provides none of its outcomes.
"""

import datetime as dt
import heapq
from collections import defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from daydraft.domain.models.tasks import LongTermPlan, Task
from daydraft.domain.models.values import PRIORITY_RANK
from daydraft.lookahead.routes import Option, cheapest_route

STEP_MINUTES = 30
"""What a step without an estimate is taken to need."""
_STALLED_MINUTES = 100_000
"""Added to a step that cannot go on, so that a route which can is preferred."""

Needs = dict[str, frozenset[str]]
"""For each step that is open or has outcomes, the steps and outcomes that it still waits for."""


@dataclass(frozen=True)
class Route:
    """The best remaining way through a plan."""

    steps: tuple[Task, ...] = ()
    """Every unfinished step that is needed, in an order that works, those that can start now first."""
    chain: tuple[Task, ...] = ()
    """The step to offer and the steps it unlocks, one after another. Empty if none can start."""
    cycle: tuple[Task, ...] = ()
    """Steps that wait for each other."""
    missing: str | None = None
    """The step or outcome that nothing provides, when the goal cannot be reached."""
    complete: bool = True
    """Whether the steps reach the whole goal. If not, they reach the parts of it that can be reached."""


def best_route(
    plan: LongTermPlan, open_task_ids: frozenset[str] = frozenset(), today: dt.date | None = None
) -> Route:
    """The route with the least work left, and of those the fewest steps.

    `open_task_ids` are unfinished tasks outside the plan, on which a step may depend. With `today`, a step
    whose `not_before` is still ahead is not offered.
    """
    plan = without_waiting_for_habits(plan)
    steps = {step.id: step for step in plan.steps if step.is_open}
    achieved = {name for step in plan.steps if is_done(step) for name in _gives(step)}
    needs = _needs(plan, steps, achieved)
    own = {name for step in plan.steps for name in _gives(step)}
    held = {
        id_
        for id_, step in steps.items()
        if any(name in open_task_ids and name not in own for name in step.depends_on)
    }
    options = {
        id_: Option(needs[id_], _gives(step), _cost(step, len(steps), id_ in held or bool(step.blocked)))
        for id_, step in steps.items()
    }
    goal = [name for name in plan.goal or _whole_goal(steps, needs) if name not in achieved]
    chosen, within_reach = cheapest_route(options, goal)

    if today:
        held |= {id_ for id_, step in steps.items() if step.not_before and step.not_before > today}
    order, unlocks = _in_order({id_: step for id_, step in steps.items() if id_ in chosen}, needs, held)
    missing, cycle = _obstacles(options, [*goal, *steps], within_reach)
    complete = within_reach.issuperset(goal) and bool(plan.goal or order or not cycle)
    return Route(
        steps=tuple(steps[id_] for id_ in order),
        chain=tuple(steps[id_] for id_ in _chain(order, unlocks)) if order and order[0] not in held else (),
        cycle=tuple(steps[id_] for id_ in cycle),
        missing=None if complete else missing,
        complete=complete,
    )


def without_waiting_for_habits(plan: LongTermPlan) -> LongTermPlan:
    """A repeating step never ends, so what follows it waits only for what the habit itself waits for."""
    habits = {step.id: step.depends_on for step in plan.steps if step.repeat and step.is_open}

    def needs(step: Task) -> tuple[str, ...]:
        names = list(step.depends_on)
        for name in names:
            names += [first for first in habits.get(name, ()) if first not in names]
        return tuple(name for name in names if name not in habits)

    if not habits:
        return plan
    steps = [step.model_copy(update={"depends_on": needs(step)}) for step in plan.steps]
    return plan.model_copy(update={"steps": steps})


def is_done(step: Task) -> bool:
    return step.status == "completed" or (step.status == "archived" and step.completed_on is not None)


def minutes_left(step: Task) -> int:
    """A step that is still open after its estimate is used up counts as one without an estimate."""
    left = (step.minutes or 0) - step.minutes_done
    return left if left > 0 else min(step.minutes or STEP_MINUTES, STEP_MINUTES)


def _gives(step: Task) -> frozenset[str]:
    return frozenset((step.id, *step.provides))


def _cost(step: Task, count: int, stalled: bool) -> int:
    return ((minutes_left(step) + stalled * _STALLED_MINUTES) << count.bit_length()) + 1


def _needs(plan: LongTermPlan, steps: dict[str, Task], achieved: set[str]) -> Needs:
    pending = ({name for step in plan.steps for name in step.provides} | steps.keys()) - achieved
    parts = defaultdict(list)
    for step in steps.values():
        parts[step.parent].append(step.id)
    return {
        step.id: frozenset(name for name in (*step.depends_on, *parts.get(step.id, ())) if name in pending)
        for step in plan.steps
        if step.is_open or step.provides
    }


def _whole_goal(steps: dict[str, Task], needs: Needs) -> list[str]:
    """Every step and outcome, but for those that only serve one way to an outcome."""
    users: dict[str, int] = defaultdict(int)
    for names in needs.values():
        for name in names:
            users[name] += 1
    means = [id_ for id_ in needs if id_ not in steps or steps[id_].provides]
    optional = set(means)
    for id_ in means:
        for name in needs[id_]:
            users[name] -= 1
            if not users[name] and name not in optional:
                optional.add(name)
                if name in steps:
                    means.append(name)
    names_in_order = (name for id_, step in steps.items() for name in (id_, *step.provides))
    return [name for name in dict.fromkeys(names_in_order) if name not in optional]


def _in_order(steps: dict[str, Task], needs: Needs, held: set[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The order to work in, and what each step unlocks. A step is as pressing as what waits for it."""
    users = defaultdict(list)
    for id_ in steps:
        for name in needs[id_]:
            users[name].append(id_)
    places = {id_: place for place, id_ in enumerate(steps)}
    press = {id_: (_deadline(step), PRIORITY_RANK[step.priority]) for id_, step in steps.items()}

    def entry(id_: str) -> tuple[bool, bool, bool, tuple[dt.date, int], int, str]:
        step = steps[id_]
        return (
            id_ in held,
            bool(step.blocked or step.repeat),
            step.status != "in_progress",
            press[id_],
            places[id_],
            id_,
        )

    def schedule() -> tuple[list[str], dict[str, list[str]]]:
        waiting = {id_: len(needs[id_]) for id_ in steps}
        ready = sorted(entry(id_) for id_ in steps if not waiting[id_])
        unlocks: dict[str, list[str]] = {}
        given: set[str] = set()
        while ready:
            id_ = heapq.heappop(ready)[-1]
            fresh = _gives(steps[id_]) - given
            given |= fresh
            unlocks[id_] = [user for name in sorted(fresh) for user in users.get(name, ())]
            for user in unlocks[id_]:
                waiting[user] -= 1
                if not waiting[user]:
                    heapq.heappush(ready, entry(user))
        return list(unlocks), unlocks

    order, unlocks = schedule()
    for id_ in reversed(order):
        both = [press[id_], *(press[user] for user in unlocks[id_])]
        press[id_] = (min(due for due, _ in both), min(rank for _, rank in both))
    return schedule()


def _deadline(step: Task) -> dt.date:
    return step.due.date() if isinstance(step.due, dt.datetime) else step.due or dt.date.max


def _chain(order: list[str], unlocks: dict[str, list[str]]) -> list[str]:
    """The longest line of steps from the first."""
    length: dict[str, int] = {}
    for id_ in reversed(order):
        length[id_] = 1 + max((length[user] for user in unlocks[id_]), default=0)
    chain = order[:1]
    while following := unlocks[chain[-1]]:
        chain.append(max(following, key=length.__getitem__))
    return chain


def _obstacles(
    options: dict[str, Option], suspects: list[str], within_reach: set[str]
) -> tuple[str | None, list[str]]:
    """Behind the suspects that cannot be reached: something nothing provides, and a cycle."""
    givers = defaultdict(list)
    for id_, option in options.items():
        for name in option.gives:
            givers[name].append(id_)
    waits: dict[str, list[str]] = {}
    absent = []
    queue = [name for name in suspects if name not in within_reach]
    for name in queue:
        if name not in givers:
            absent.append(name)
        for id_ in givers.get(name, ()):
            if id_ not in waits:
                stuck = sorted(options[id_].needs - within_reach)
                waits[id_] = [giver for need in stuck for giver in givers.get(need, ())]
                queue += stuck
    missing = absent[0] if absent else None
    try:
        TopologicalSorter(waits).prepare()
    except CycleError as error:
        return missing, list(error.args[1][:-1])
    return missing, []
