"""User-facing text for searches and runs."""

from pathlib import Path

from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import Catalog
from daydraft.lookahead.explain import Purpose
from daydraft.lookahead.search import Search

say = Catalog(Path(__file__).parent / "text")


def listed(language: Language, names: list[str] | tuple[str, ...]) -> str:
    shown = say(language, "chain.separator").join(names[:4])
    return shown if len(names) <= 4 else say(language, "chain.more", shown=shown, more=len(names) - 4)


def plan_line(language: Language, names: list[str]) -> str:
    key = "chain.one_step" if len(names) == 1 else "chain.steps"
    return say(language, key, count=len(names), chain=" → ".join(names))


def purpose_line(language: Language, purpose: Purpose) -> str:
    key = "unlocks" if not purpose.reaches_goal else "both" if purpose.unlocks else "reaches"
    facts, skills = listed(language, purpose.provides), listed(language, purpose.unlocks)
    return say(language, f"chain.{key}", skill=purpose.skill, facts=facts, skills=skills)


def why_no_plan(language: Language, search: Search) -> str:
    key = "missing" if search.missing else search.status
    return say(language, f"chain.{key}", facts=listed(language, search.missing), states=search.states)
