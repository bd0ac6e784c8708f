"""Skills, and the facts they act on."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

NOT = "NOT "
_COSTS = {"low": 1, "medium": 2, "high": 3}


def _condition(text: str) -> str:
    text = text.strip()
    if text in ("", "NOT"):
        raise ValueError("a fact needs a name")
    return NOT + _fact(text.removeprefix(NOT)) if text.startswith(NOT) else text


def _fact(text: str) -> str:
    if _condition(text).startswith(NOT):
        raise ValueError(f"{text!r}: only preconditions and goals take NOT; to end a fact, use `removes`")
    return text.strip()


def _listed(value: object) -> object:
    return () if value is None else (value,) if isinstance(value, str) else value


def _cost(value: object) -> object:
    if value is None or isinstance(value, str):
        value = _COSTS.get("medium" if value is None else value.strip().lower())
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1e15:
        raise ValueError("expected low, medium, high or a number that is not negative")
    return value


# A constraint also makes pydantic refuse lone surrogates, which could not be stored.
_Name = Annotated[str, Field(min_length=1)]
Fact = Annotated[_Name, AfterValidator(_fact)]
Facts = Annotated[tuple[Fact, ...], BeforeValidator(_listed)]
Conditions = Annotated[tuple[Annotated[_Name, AfterValidator(_condition)], ...], BeforeValidator(_listed)]
"""Facts that must hold, or with `NOT ` must not."""


def holds(conditions: Iterable[str], facts: frozenset[str]) -> bool:
    return all((c.removeprefix(NOT) in facts) != c.startswith(NOT) for c in conditions)


class Skill(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str = Field(pattern=r"\S")
    preconditions: Conditions = ()
    postconditions: Facts = ()
    removes: Facts = ()
    cost: Annotated[float, BeforeValidator(_cost)] = _COSTS["medium"]
    idempotent: bool = Field(False, description="Whether it may be used more than once.")
    retries: int = Field(1, ge=0, description="Further tries after a failure that leaves the same facts.")

    def applied_to(self, facts: frozenset[str]) -> frozenset[str]:
        return facts.difference(self.removes).union(self.postconditions)

    @property
    def effects(self) -> frozenset[str]:
        """The conditions that it makes true."""
        ended = set(self.removes).difference(self.postconditions)
        return frozenset((*self.postconditions, *(NOT + fact for fact in ended)))


class Relation(BaseModel):
    """An edge between two facts. It only guides the greedy choice, in either direction."""

    source: Fact
    target: Fact
    type: Annotated[
        Literal["REQUIRES", "LEADS_TO", "EVIDENCE", "IMPLIES", "SIMILAR"],
        BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value),
    ] = "LEADS_TO"


class State(BaseModel):
    """What is true, what is wanted, and which non-idempotent skills are spent."""

    model_config = ConfigDict(frozen=True)

    facts: frozenset[Fact] = frozenset()
    goal: Conditions
    used: frozenset[str] = frozenset()

    @property
    def at_goal(self) -> bool:
        return holds(self.goal, self.facts)

    def allows(self, skill: Skill) -> bool:
        return skill.name not in self.used and holds(skill.preconditions, self.facts)


class Problem(BaseModel):
    states: Facts = ()
    goal: Conditions
    skills: tuple[Skill, ...]
    relations: tuple[Relation, ...] = ()

    @model_validator(mode="after")
    def _names_are_unique(self) -> Self:
        for name, count in Counter(skill.name for skill in self.skills).most_common(1):
            if count > 1:
                raise ValueError(f"two skills are named {name!r}")
        return self

    @property
    def start(self) -> State:
        return State(facts=frozenset(self.states), goal=self.goal)
