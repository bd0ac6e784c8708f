"""Reads the plain rules of the private manual, and says which sentences those are."""

import datetime as dt
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from daydraft.domain.models.reading import Wishes
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Language, Slot
from daydraft.domain.text import messages
from daydraft.domain.text.topics import is_activity, topic_named
from daydraft.language.rules.intents.limits import emphasis, energy_of, limits, other_slot, topics_in
from daydraft.language.rules.intents.tasks import as_title, is_mood
from daydraft.language.rules.text import say
from daydraft.language.rules.text.clauses import split_clauses
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.expressions import TimeExpr
from daydraft.language.rules.time.when import SLOTS, span_of, time_of

_WEEK = frozenset(range(7))
_DAY_START: dt.time = Settings.model_fields["day_start"].default
# Only weekdays matter in a manual, so any day will do to read it on.
_ANY_DAY = dt.date(2024, 1, 1)
_MAX_SENTENCE = 300


class Sentence(BaseModel):
    text: str
    understood: bool
    meaning: str = ""


class ManualReading(BaseModel):
    wishes: Wishes
    sentences: list[Sentence]


@dataclass(frozen=True)
class _ManualRule:
    days: frozenset[int]
    fields: dict[str, Any]


def read_manual(text: str, date: dt.date) -> ManualReading:
    """The wishes that hold on `date`, and each sentence with what was made of it."""
    held: dict[str, Any] = {"quotes": {}}
    sentences = []
    for sentence, rules in _parse(text):
        language = messages.language_of(sentence) or "en"
        meaning = as_title(say(language, "semicolon").join(_meaning(rule, language) for rule in rules))
        sentences.append(Sentence(text=sentence, understood=bool(rules), meaning=meaning))
        # A rule for some days overrides one for every day, wherever it stands.
        for rule in (rule for rule in rules if date.weekday() in rule.days):
            for name, value in rule.fields.items():
                if isinstance(value, tuple):
                    held[name] = (*(old for old in held.get(name, ()) if old not in value), *value)
                elif isinstance(value, dict):
                    earlier = held.get(name, {})
                    held[name] = value | earlier if rule.days == _WEEK else earlier | value
                elif name not in held or rule.days != _WEEK:
                    held[name] = value
                if name in ("avoid", "focus", "only", "slots"):
                    held["quotes"] |= dict.fromkeys(value, sentence)
    return ManualReading(wishes=Wishes(**held), sentences=sentences)


@lru_cache(maxsize=32)
def _parse(text: str) -> list[tuple[str, list[_ManualRule]]]:
    sentences = []
    for part in split_clauses(Phrase.literal(text), ("stop",)):
        words = part.words.strip_all("bullet")
        if words and not words.plain.startswith("#"):
            rules = _rules(Phrase.read(words.text, _ANY_DAY)[:]) if len(words.plain) <= _MAX_SENTENCE else []
            sentences.append((words.text, rules or _banned_title(words)))
    return sentences


def _banned_title(sentence: Phrase) -> list[_ManualRule]:
    """Reads "No <title> on Mondays", as the planner proposes it, for a title too long to be a topic."""
    found = sentence.equals("banned_title") if len(sentence.plain) <= _MAX_SENTENCE else None
    title = sentence.group(found, "title") if found else Phrase()
    if not found or not title or title.find("exception"):
        return []
    days = Phrase.read(sentence.group(found, "day").text, _ANY_DAY).times
    return [_ManualRule(frozenset(days[0].weekdays), {"avoid": (title.plain,)})] if days else []


def _rules(sentence: Phrase) -> list[_ManualRule]:
    """All of a sentence or none of it: half a rule may mean the opposite of the whole."""
    if sentence.find("exception"):
        return []
    for separators in (
        ("separator_then", "separator_and", "separator_comma"),
        ("separator_then", "separator_comma"),
        ("stop",),
    ):
        rules: list[_ManualRule] = []
        days = _WEEK
        for part in split_clauses(sentence, separators):
            days = frozenset(day for expr in part.words.times for day in expr.weekdays) or days
            words = part.words.strip_all("opener")
            if not words.without("any_day"):
                continue
            rule = _rule(words, days)
            # After a rule about a topic, "two hours at most" limits that topic, which only a model can do.
            if not rule or (rules and "max_minutes" in rule.fields and not words.find("all_day")):
                break
            rules.append(rule)
        else:
            return rules
    return []


def _rule(clause: Phrase, days: frozenset[int]) -> _ManualRule | None:
    if not all(_is_weekly(expr) for expr in clause.times if expr.kind in ("DATE", "REPEAT")):
        return None
    words = clause.without("any_day")
    if fields := limits(words, _DAY_START):
        return _ManualRule(days, fields)
    if words.find("lighter") or (days != _WEEK and energy_of(words) == "low" and not words.times):
        return _ManualRule(days, {"energy": "low"})
    slot = _slot(clause)
    never = bool(words.find("never"))
    if any(expr.minutes or not (slot or expr.kind in ("DATE", "REPEAT")) for expr in clause.times):
        return None
    if not slot and not never and days != _WEEK and clause.find("only_then") and not clause.find("only_this"):
        topics = topics_in(words.without("habit"))
        return _ManualRule(_WEEK - days, {"avoid": topics}) if topics else None
    if not slot and not never:
        fields = emphasis(words)
        return _ManualRule(days, fields) if fields else None
    rest = words.without("never", "any_time", "habit")
    topics = topics_in(rest)
    if slot and rest.find("peak") and not topic_named(rest.plain) and not never:
        usual = say(messages.language_of(clause.text) or "en", "topic.deep_work")
        topics = topics_in(rest.without("peak")) if rest.without("peak") else (usual,)
        topics = topics if all(map(topic_named, topics)) else ()
    # One character is what is left of a word that was cut in the wrong place.
    if (
        not topics
        or clause.find("double_negative")
        or not all(topic[1:] or topic_named(topic) or is_activity(topic) for topic in topics)
    ):
        return None
    if not all(map(topic_named, topics)):
        is_rule = not never or words.find("bans") or all(map(is_activity, topics))
        if not is_rule or rest.find("statement") or is_mood(rest):
            return None
    if slot:
        return _ManualRule(days, {"slots": dict.fromkeys(topics, other_slot(slot) if never else slot)})
    return _ManualRule(days, {"avoid": topics})


def _is_weekly(expr: TimeExpr) -> bool:
    rule = expr.rule or ""
    return rule == "FREQ=DAILY" or (bool(expr.weekdays) and "INTERVAL" not in rule and "MONTH" not in rule)


def _slot(clause: Phrase) -> Slot | None:
    """The one slot that a clause speaks of. "Before 11" is the morning and "after 6" the evening."""
    slots = {SLOTS[expr.part] for expr in clause.times if expr.part}
    bounded = clause.find("before_clock") or clause.find("after_clock")
    for expr in clause.times:
        if expr.hour and not slots and (expr.end or bounded):
            time = span_of(expr)[0] if expr.end else time_of(expr.hour)
            hour = time.hour - bool(clause.find("before_clock") and not time.minute)
            slots.add("morning" if hour < 12 else "afternoon" if hour < 18 else "evening")
    return slots.pop() if len(slots) == 1 and "anytime" not in slots else None


def _meaning(rule: _ManualRule, language: Language) -> str:
    def meaning(key: str, **values: object) -> str:
        return say(language, f"meaning.{key}", **values)

    separator = say(language, "separator")
    parts = []
    for name, value in rule.fields.items():
        if name == "slots":
            parts += [meaning("slot", topic=t, slot=say(language, f"slot.{s}")) for t, s in value.items()]
        elif name == "busy":
            parts += [meaning("busy", start=f"{b.start:%H:%M}", end=f"{b.end:%H:%M}") for b in value]
        elif isinstance(value, tuple):
            parts.append(meaning(name, topic=separator.join(value)))
        else:
            shown = f"{value:%H:%M}" if isinstance(value, dt.time) else value
            shown = messages.duration(language, value) if name == "max_minutes" else shown
            parts.append(meaning(name, value=shown))
    if rule.days == _WEEK:
        return separator.join(parts)
    days = separator.join(messages.say.entry(language, "day.weekdays")[day] for day in sorted(rule.days))
    return meaning("on_days", days=days, meaning=separator.join(parts))
