"""Plan, take the first step, observe the result, and plan again."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel

from daydraft.lookahead.greedy import greedy_choice
from daydraft.lookahead.search import Search, find_plan
from daydraft.lookahead.skills import Relation, Skill, State

End = Literal["goal_reached", "no_candidates", "iteration_limit", "execution_failure", "aborted"]
LOOP_BUDGET = 250_000


@dataclass(frozen=True)
class Outcome:
    """What really happened. A success has the skill's own effects, and then these."""

    ok: bool = True
    adds: tuple[str, ...] = ()
    removes: tuple[str, ...] = ()
    abort: bool = False


class Experience(BaseModel, frozen=True):
    """The current state, with the loop's history of attempts."""

    state: State
    successes: tuple[tuple[str, frozenset[str]], ...] = ()
    """Each skill that worked, and the facts that it started from."""
    failures: tuple[tuple[str, frozenset[str]], ...] = ()
    """Each skill that failed, and the facts that it left."""
    barred: frozenset[str] = frozenset()

    def after(self, skill: Skill, outcome: Outcome) -> Self:
        before = self.state
        facts = skill.applied_to(before.facts) if outcome.ok else before.facts
        facts = facts.difference(outcome.removes).union(outcome.adds)
        if outcome.ok:
            used = before.used if skill.idempotent else before.used | {skill.name}
            change = {"successes": (*self.successes, (skill.name, before.facts))}
        else:
            used = before.used
            change = {"failures": (*self.failures, (skill.name, facts))}
        return self.model_copy(update={"state": State(facts=facts, goal=before.goal, used=used), **change})

    def given_up(self, skills: Sequence[Skill]) -> set[str]:
        """A failure that produces new facts does not use up a retry.

        A skill that reports success again and again on the same facts is getting nowhere either.
        """
        retries = {skill.name: skill.retries for skill in skills}
        failed = {name for (name, _), n in Counter(self.failures).items() if n > retries[name]}
        idle = {name for (name, _), n in Counter(self.successes).items() if n > retries[name] + 1}
        return failed | idle | self.barred


@dataclass(frozen=True)
class Choice:
    """The next skill, or else the end."""

    skill: Skill | None = None
    search: Search | None = None
    """The search behind it; without a plan in it, the choice was greedy."""
    end: End | None = None


@dataclass(frozen=True)
class Loop:
    end: End
    state: State
    steps: tuple[tuple[Choice, Outcome], ...]


def choose(
    experience: Experience,
    skills: Sequence[Skill],
    lookahead: int | None = None,
    *,
    relations: Sequence[Relation] = (),
    weighted: bool = False,
    budget: int = LOOP_BUDGET,
) -> Choice:
    """A route without the skills that have failed comes first, then a retry, then the greedy choice."""
    state = experience.state
    if state.at_goal:
        return Choice(end="goal_reached")
    given_up = experience.given_up(skills)
    failed = {name for name, _ in experience.failures} - given_up
    left = [skill for skill in skills if skill.name not in given_up]
    pools = [[skill for skill in left if skill.name not in failed], left] if failed else [left]
    search = None
    for pool in pools if lookahead != 0 else ():
        search = find_plan(state, pool, lookahead, weighted=weighted, budget=budget)
        if search.plan:
            return Choice(search.plan[0], search)
    if not (given_up and search and search.status == "unreachable"):
        for pool in pools:
            if skill := greedy_choice(state, pool, relations, set(experience.successes)):
                return Choice(skill, search)
    return Choice(search=search, end="execution_failure" if given_up else "no_candidates")


def run_loop(
    state: State,
    skills: Sequence[Skill],
    execute: Callable[[Skill], Outcome] = lambda _: Outcome(),
    *,
    lookahead: int | None = None,
    relations: Sequence[Relation] = (),
    weighted: bool = False,
    max_iterations: int = 50,
    budget: int = LOOP_BUDGET,
) -> Loop:
    """`lookahead` is the longest chain to look for: 0 is greedy, None has no limit.

    By default every skill does what it says.
    """
    experience = Experience(state=state)
    steps: list[tuple[Choice, Outcome]] = []
    while True:
        choice = choose(experience, skills, lookahead, relations=relations, weighted=weighted, budget=budget)
        if choice.skill is None or len(steps) >= max_iterations:
            return Loop(choice.end or "iteration_limit", experience.state, tuple(steps))
        outcome = execute(choice.skill)
        steps.append((choice, outcome))
        if outcome.abort:
            return Loop("aborted", experience.state, tuple(steps))
        experience = experience.after(choice.skill, outcome)
