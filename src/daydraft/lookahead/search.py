"""The search for a chain of skills: A* over bit sets."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf, lcm
from typing import Literal

from daydraft.lookahead.bits import members
from daydraft.lookahead.explain import missing_facts
from daydraft.lookahead.landmarks import Landmark, landmarks
from daydraft.lookahead.skills import Skill, State
from daydraft.lookahead.space import Space, compile_space, relaxed_reachable
from daydraft.lookahead.successors import Memo, StubbornSets, slices
from daydraft.lookahead.symmetry import canonical_form

BUDGET = 1_000_000
_QUICK_STATES = 50

Status = Literal["found", "goal_holds", "unreachable", "depth_limit", "budget_exhausted"]


@dataclass(frozen=True)
class Search:
    status: Status
    """`unreachable` is a proof; after `depth_limit` or `budget_exhausted` a chain may still exist."""
    plan: tuple[Skill, ...] | None = None
    missing: tuple[str, ...] = ()
    """For an unreachable goal, the conditions that nothing provides."""
    states: int = 0
    """How many states the search held."""


def find_plan(
    state: State,
    skills: Sequence[Skill],
    max_depth: int | None = None,
    *,
    weighted: bool = False,
    budget: int = BUDGET,
) -> Search:
    """A shortest chain, the cheapest among equals; or if `weighted` a cheapest, the shortest among equals.

    `budget` is the number of states that the search may hold.
    """
    if state.at_goal:
        return Search("goal_holds", ())
    reached, usable = relaxed_reachable(state, skills)
    if not reached.issuperset(state.goal):
        return Search("unreachable", missing=missing_facts(state, skills, reached))
    space = compile_space(state, usable)
    costs = _whole_numbers([move.skill.cost for move in space.moves])
    if len(set(costs)) == 1:
        costs, weighted = [0] * len(costs), False
    # Both orders fit in one number, as no chain that is found can be longer than the budget.
    if not weighted:
        step = (budget + 2) * max(costs) + 1
        ceiling = inf if max_depth is None else (max_depth + 1) * step
        return _search(space, [step + cost for cost in costs], budget, ceiling=ceiling)
    weights = [cost * (budget + 2) + 1 for cost in costs]
    free = _search(space, weights, budget)
    if max_depth is None or free.status == "unreachable" or (free.plan and len(free.plan) <= max_depth):
        return free
    bounded = _search(space, weights, budget, max_depth=max_depth)
    return replace(bounded, status="depth_limit") if bounded.status == "unreachable" else bounded


def _whole_numbers(costs: list[float]) -> list[int]:
    """In the same proportions, so that 0.1 + 0.2 ties with 0.3."""
    exact = {cost: Fraction(str(cost)) for cost in set(costs)}
    scale = lcm(*(cost.denominator for cost in exact.values()))
    whole = {cost: int(fraction * scale) for cost, fraction in exact.items()}
    return [whole[cost] for cost in costs]


def _search(
    space: Space, weights: list[int], budget: int, *, ceiling: float = inf, max_depth: int | None = None
) -> Search:
    """Most problems are over before analysing them would have paid."""
    quick = _a_star(space, weights, min(budget, _QUICK_STATES + len(weights)), ceiling, max_depth)
    if quick.status != "budget_exhausted":
        return quick
    cuts, canonical = landmarks(space, weights), canonical_form(space, weights)
    return _a_star(space, weights, budget, ceiling, max_depth, cuts, canonical)


def _a_star(
    space: Space,
    weights: list[int],
    budget: int,
    ceiling: float,
    max_depth: int | None,
    cuts: Sequence[Landmark] = (),
    canonical: Callable[[int], int] | None = None,
) -> Search:
    """The lightest chain below `ceiling`. With `max_depth`, a state's depth is kept above its bits."""
    tick = 0 if max_depth is None else 1 << space.width
    # Python's `&` is much slower on a negative number.
    whole = (1 << space.width + (max_depth or 0).bit_length()) - 1
    edges = [(whole ^ move.drops, move.adds, w) for move, w in zip(space.moves, weights, strict=True)]
    edges_of = Memo(lambda moves: [edges[index] for index in members(moves)])
    estimate = Memo(lambda pending: sum(cuts[index].weight for index in members(pending)))
    (first_mask, first_slice), *others = slices(space, [cut.beyond for cut in cuts])
    stubborn = StubbornSets(space)
    goal, cut_count, cut_bits = space.goal, len(cuts), (1 << len(cuts)) - 1

    reading = first_slice[space.start & first_mask]
    for mask, other in others:
        reading &= other[space.start & mask]
    spent = {space.start: 0}
    parents: dict[int, int] = {}
    known = spent.get
    # A state's rank is its weight so far plus the estimate. Few ranks occur, so each has a bucket.
    ranks = [estimate[reading & cut_bits]]
    buckets = {ranks[0]: [(space.start, 0, reading)]}
    while ranks:
        rank = heapq.heappop(ranks)
        if rank >= ceiling:
            return Search("depth_limit", states=len(spent))
        bucket = buckets[rank]
        while bucket:
            state, so_far, reading = bucket.pop()
            if so_far > spent[state]:
                continue
            if state & goal == goal:
                chain = _chain(space, weights, _path(parents, state), tick, canonical)
                return Search("found", chain, states=len(spent))
            if len(spent) > budget:
                return Search("budget_exhausted", states=len(spent))
            if tick and state >> space.width == max_depth:
                continue
            moves = reading >> cut_count
            if stubborn.worthwhile:
                moves = stubborn.pruned(state, moves)
            deeper = state + tick
            for keeps, adds, weight in edges_of[moves]:
                after = deeper & keeps | adds
                if canonical:
                    after = canonical(after)
                before = known(after)
                if before is None or so_far + weight < before:
                    spent[after] = total = so_far + weight
                    parents[after] = state
                    reading = first_slice[after & first_mask]
                    for mask, other in others:
                        reading &= other[after & mask]
                    ahead = total + estimate[reading & cut_bits]
                    if ahead not in buckets:
                        buckets[ahead] = []
                        heapq.heappush(ranks, ahead)
                    buckets[ahead].append((after, total, reading))
        del buckets[rank]
    return Search("unreachable", states=len(spent))


def _chain(
    space: Space, weights: list[int], path: list[int], tick: int, canonical: Callable[[int], int] | None
) -> tuple[Skill, ...]:
    """The skills that lead from the start through these states, or through ones that they stand for."""
    chain, state = [], space.start
    for target in path:
        steps = (
            (weights[index], index, (state + tick) & ~move.drops | move.adds)
            for index, move in enumerate(space.moves)
            if state & move.needs == move.needs
        )
        _, index, state = min(
            step for step in steps if (canonical(step[2]) if canonical else step[2]) == target
        )
        chain.append(space.moves[index].skill)
    return tuple(chain)


def _path(parents: dict[int, int], state: int) -> list[int]:
    path = []
    while state in parents:
        path.append(state)
        state = parents[state]
    return path[::-1]
