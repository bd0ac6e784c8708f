"""A problem cut down to what can matter, and written as bit sets.

Each condition has a bit, `NOT x` apart from `x`, and so has "this skill is not spent yet". From there on
preconditions and goals are only ever bits that must be set.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from daydraft.lookahead.bits import union
from daydraft.lookahead.skills import NOT, Skill, State, holds


@dataclass(frozen=True)
class Move:
    skill: Skill
    needs: int
    adds: int
    drops: int


@dataclass(frozen=True)
class Space:
    start: int
    goal: int
    width: int
    moves: list[Move]


def relaxed_reachable(state: State, skills: Iterable[Skill]) -> tuple[set[str], list[Skill]]:
    """The conditions and the skills that could come about if no skill undid anything."""
    unspent = [skill for skill in skills if skill.name not in state.used]
    users = defaultdict(list)
    for index, skill in enumerate(unspent):
        for condition in set(skill.preconditions):
            users[condition].append(index)
    reached = {condition for condition in (*users, *state.goal) if holds([condition], state.facts)}
    waiting = [len(set(skill.preconditions) - reached) for skill in unspent]
    usable = [skill for skill, count in zip(unspent, waiting, strict=True) if not count]
    for skill in usable:
        for condition in skill.effects - reached:
            reached.add(condition)
            for index in users.get(condition, ()):
                waiting[index] -= 1
                if not waiting[index]:
                    usable.append(unspent[index])
    return reached, usable


def compile_space(state: State, skills: Sequence[Skill]) -> Space:
    """Names are sorted, so the order of the input decides nothing."""
    effects = {skill.name: skill.effects for skill in skills}
    undone = {_opposite(effect) for made in effects.values() for effect in made}
    givers = defaultdict(list)
    for skill in skills:
        for effect in effects[skill.name].difference(skill.preconditions):
            givers[effect].append(skill)

    matters: set[str] = set()
    useful: dict[str, Skill] = {}
    queue = list(state.goal)
    for condition in queue:
        if condition not in matters and (condition in undone or not holds([condition], state.facts)):
            matters.add(condition)
            for skill in givers[condition]:
                if skill.name not in useful:
                    useful[skill.name] = skill
                    queue += skill.preconditions

    bit = {condition: 1 << place for place, condition in enumerate(sorted(matters))}

    def bits(conditions: Iterable[str]) -> int:
        return union(bit.get(condition, 0) for condition in conditions)

    start, width, moves = bits(c for c in matters if holds([c], state.facts)), len(bit), []
    for name, skill in sorted(useful.items()):
        unspent = 0
        # If nothing can undo a skill's work, no best plan uses it twice, and that need not be tracked.
        if not skill.idempotent and not undone.isdisjoint(effects[name] & matters):
            unspent, width = 1 << width, width + 1
        start |= unspent
        drops = bits(map(_opposite, effects[name]))
        moves.append(Move(skill, bits(skill.preconditions) | unspent, bits(effects[name]), drops | unspent))
    return Space(start, bits(state.goal), width, moves)


def _opposite(condition: str) -> str:
    return condition.removeprefix(NOT) if condition.startswith(NOT) else NOT + condition
