"""What the user's past decisions suggest. It is recomputed from outcomes, so undoing one unlearns it."""

import datetime as dt
import math
import statistics
from collections import defaultdict
from collections.abc import Container, Iterable

from pydantic import BaseModel, Field

from daydraft.domain.models.tasks import CardOutcome
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import say
from daydraft.domain.text.topics import identity

OUTCOMES_READ = 1_000
HALF_LIFE_DAYS = 60
HABIT_WEEKS = 3
PACE_BOUNDS = (2 / 3, 1.5)
_WORTH = {"done": 1.0, "accepted": 0.75, "put_off": 0.25, "dismissed": 0.0}
_PRIOR_WEIGHT = 3.0
FEWEST_TIMINGS = 3
_FEWEST_DECISIONS = 2
_WORTH_A_NUDGE = 0.1
_EVERYTHING = "all"


class Learned(BaseModel):
    lean: dict[str, float] = Field(default_factory=dict, description="Per trait, from -1 (shunned) to 1.")
    pace: dict[str, float] = Field(default_factory=dict, description="Per trait, time spent over estimate.")

    def lean_for(self, traits: Iterable[str]) -> float:
        known = [self.lean[trait] for trait in traits if trait in self.lean]
        return sum(known) / len(known) if known else 0.0

    def pace_for(self, traits: Iterable[str]) -> float:
        known = [self.pace[trait] for trait in traits if trait in self.pace]
        pace = sum(known) / len(known) if known else self.pace.get(_EVERYTHING, 1.0)
        return pace if abs(pace - 1) >= _WORTH_A_NUDGE else 1.0

    def about(self, traits: set[str]) -> "Learned":
        return Learned(
            lean={trait: value for trait, value in self.lean.items() if trait in traits},
            pace={t: value for t, value in self.pace.items() if t in traits or t == _EVERYTHING},
        )


class Habit(BaseModel):
    """Something that the user dismisses on one day of the week."""

    title: str
    weeks: int


def weekday_habits(history: Iterable[CardOutcome], today: dt.date) -> list[Habit]:
    """Find what was dismissed on this weekday in each of the last weeks. Today may add one more."""
    dismissed: dict[str, dict[int, str]] = defaultdict(dict)
    for outcome in history:
        back, rest = divmod((today - outcome.date).days, 7)
        if outcome.decision == "dismissed" and not rest and 0 < back <= HABIT_WEEKS:
            dismissed[identity(outcome.title)][back] = outcome.title
    enough = set(range(1, HABIT_WEEKS))
    return [Habit(title=seen[1], weeks=len(seen)) for seen in dismissed.values() if enough <= seen.keys()][:5]


def traits_of(title: str, tags: Iterable[str], project: str | None) -> tuple[str, ...]:
    named = [f"tag:{tag.casefold()}" for tag in tags][:8]
    if project:
        named.append(f"project:{project.casefold()}")
    return tuple(trait[:80] for trait in (*named, f"title:{identity(title)}"))


def learn(history: Iterable[CardOutcome], today: dt.date, still_open: Container[str] = ()) -> Learned:
    """Use earlier days only. A card accepted then whose key is `still_open` was put off."""
    worth: dict[str, list[tuple[float, float]]] = defaultdict(list)
    timings: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for outcome in history:
        if outcome.date >= today:
            continue
        weight = 0.5 ** ((today - outcome.date).days / HALF_LIFE_DAYS)
        left_undone = outcome.decision == "accepted" and outcome.key in still_open
        for trait in (_EVERYTHING, *outcome.traits):
            worth[trait].append((_WORTH["put_off" if left_undone else outcome.decision], weight))
            if outcome.estimate and outcome.spent:
                timings[trait].append((math.log(outcome.spent / outcome.estimate), weight))
    usual = _shrunk(worth.pop(_EVERYTHING, []), 0.5)
    low, high = PACE_BOUNDS
    return Learned(
        lean={
            trait: round(_shrunk(seen, usual) - usual, 3)
            for trait, seen in worth.items()
            if len(seen) >= _FEWEST_DECISIONS
        },
        pace={
            trait: round(min(high, max(low, math.exp(_typical(seen)))), 2)
            for trait, seen in timings.items()
            if len(seen) >= FEWEST_TIMINGS
        },
    )


def describe(history: list[CardOutcome], today: dt.date, language: Language) -> list[str]:
    """What was learnt, strongest first; nothing until there is enough to go on."""
    learned = learn(history[-OUTCOMES_READ:], today)
    titles = {trait: o.title for o in history for trait in o.traits if trait.startswith("title:")}

    def name(trait: str) -> str:
        kind, _, value = trait.partition(":")
        value = titles.get(trait) or value
        return say(
            language, f"learned.{kind}" if kind in ("tag", "project", "all") else "learned.title", name=value
        )

    leans = sorted(learned.lean.items(), key=lambda item: -abs(item[1]))[:8]
    paces = sorted(learned.pace.items(), key=lambda item: -abs(item[1] - 1))[:8]
    return [
        say(language, "learned.favoured" if lean > 0 else "learned.shunned", what=name(trait))
        for trait, lean in leans
        if abs(lean) >= 0.15
    ] + [
        say(
            language,
            f"learned.{'slower' if pace > 1 else 'faster'}",
            what=name(trait),
            percent=round(abs(pace - 1) * 100),
        )
        for trait, pace in paces
        if abs(pace - 1) >= _WORTH_A_NUDGE
    ]


def _typical(timings: list[tuple[float, float]]) -> float:
    """The median, since one task that ran away says little about the next."""
    middle = statistics.median(value for value, _ in timings)
    return _shrunk([(middle, weight) for _, weight in timings], 0.0)


def _shrunk(seen: list[tuple[float, float]], prior: float) -> float:
    """A weighted mean that stays near the prior until there is evidence."""
    total = sum(value * weight for value, weight in seen) + prior * _PRIOR_WEIGHT
    return total / (sum(weight for _, weight in seen) + _PRIOR_WEIGHT)
