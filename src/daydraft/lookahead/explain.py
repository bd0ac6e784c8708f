"""Why each step is in a plan, and why there is no plan."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from daydraft.lookahead.skills import Skill, State, holds


@dataclass
class Purpose:
    skill: str
    provides: list[str] = field(default_factory=list)
    """The conditions it brings about that a later step or the goal needs."""
    unlocks: list[str] = field(default_factory=list)
    """The later steps that need them."""
    reaches_goal: bool = False


def explain(state: State, plan: Sequence[Skill]) -> list[Purpose]:
    purposes = [Purpose(skill.name) for skill in plan]
    makers: dict[str, Purpose] = {}

    def credit(conditions: Sequence[str], user: str | None) -> None:
        for condition in conditions:
            if maker := makers.get(condition):
                if condition not in maker.provides:
                    maker.provides.append(condition)
                if user is None:
                    maker.reaches_goal = True
                elif user not in maker.unlocks:
                    maker.unlocks.append(user)

    facts = state.facts
    for skill, purpose in zip(plan, purposes, strict=True):
        credit(skill.preconditions, skill.name)
        makers |= {effect: purpose for effect in skill.effects if not holds([effect], facts)}
        facts = skill.applied_to(facts)
    credit(state.goal, None)
    return purposes


def missing_facts(state: State, skills: Sequence[Skill], reached: set[str]) -> tuple[str, ...]:
    """The conditions behind the goal that no skill provides, or else those that only wait for each other."""
    givers = defaultdict(list)
    for skill in skills:
        if skill.name not in state.used:
            for effect in skill.effects:
                givers[effect].append(skill)
    stuck: set[str] = set()
    queue = list(state.goal)
    for condition in queue:
        if condition not in reached and condition not in stuck:
            stuck.add(condition)
            queue += [need for skill in givers[condition] for need in skill.preconditions]
    return tuple(sorted([condition for condition in stuck if not givers[condition]] or stuck))
