"""Reads limits on the day: its hours, its size, its topics and the user's energy."""

import datetime as dt
import re
from typing import Any

from daydraft.domain.models.reading import Busy
from daydraft.domain.models.values import DAY_MINUTES, Slot
from daydraft.domain.text.topics import topic_named
from daydraft.language.rules import grammar
from daydraft.language.rules.marks import Mark
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless
from daydraft.language.rules.targets import topic_of
from daydraft.language.rules.tasks import as_title
from daydraft.language.rules.when import SLOTS, span_of, time_of

_HOURS = {
    "morning": (dt.time(0), dt.time(12)),
    "noon": (dt.time(12), dt.time(13)),
    "afternoon": (dt.time(12), dt.time(18)),
    "evening": (dt.time(18), dt.time(23, 59)),
}
_MAX_CARDS = 50
_SHORTEST_DAY = 90
_MAX_TOPIC_WORDS, _MAX_TOPIC_HAN = 3, 6


def read_wish(clause: Phrase, scene: Scene) -> bool:
    if lifted := [name for name in ("stop_at", "max_minutes", "energy") if clause.find(f"lift_{name}")]:
        scene.reading.lifted += lifted if scene.revising else []
        scene.understood = True
        return True
    if clause.find("more"):
        scene.reading.fill = scene.understood = True
        return True
    if any(mark.date not in (None, scene.situation.date, scene.situation.today) for mark in clause.marks):
        return False
    # After a task, "only 20 minutes" is that task's length.
    if scene.focus and clause.equals("only_a_length"):
        return False
    fields = limits(
        clause, scene.situation.settings.day_start, about=bool(scene.focus) and not clause.find("in_all")
    )
    length = clause.marks[0].minutes if clause.equals("any_time") else None
    if length and length >= _SHORTEST_DAY and not (scene.revising or scene.focus or scene.spoken_of):
        # "Short day, 3h": before any task, so long a time is the day's.
        fields = {"max_minutes": min(length, DAY_MINUTES)}
    words = clause if clause.find("lighter") else clause.without("today_only")
    if (
        not fields
        and (found := words.find("lighter"))
        and not _names_something(words.cut([found.span()]), scene)
    ):
        fields = {"energy": "low"}
    if fields:
        scene.wish(**fields)
    return bool(fields)


def read_only(clause: Phrase, scene: Scene) -> bool:
    """Reads "only the report and the gym" in a brief, and "only Northwind" of a project."""
    words = clause.without("today_only")
    found = None if words.marks else words.find("only")
    if not found:
        return False
    named = words.group(found, "topic")
    if (wanted := topics_in(named)) and all(map(scene.knows, wanted)):
        scene.wish(only=wanted)
        return True
    kept = scene.find(named, loose=True)
    if scene.revising or is_nameless(named) or not kept.sure:
        return False
    scene.change(kept.items)
    scene.wish(only=tuple(item.title for item in kept.items))
    return True


def read_emphasis(clause: Phrase, scene: Scene) -> bool:
    """Reads "focus on writing" and "only admin today"."""
    if any(mark.kind != "DATE" for mark in clause.marks):
        return False
    for name, wanted in emphasis(clause.without("any_time")).items():
        named = [scene.find(Phrase.literal(topic), loose=True) for topic in wanted if not topic_named(topic)]
        if (
            name == "focus"
            and len(named) == len(wanted)
            and all(found.sure and len(found.items) == 1 for found in named)
        ):
            items = [found.items[0] for found in named]
            scene.change(items)
            scene.do("first", items[::-1])
            return True
        known = [t for t in wanted if topic_named(t) or any(item.is_about(t) for item in scene.items)]
        if len(known) == len(wanted):
            scene.wish(**{name: wanted})
            return True
    return False


def emphasis(words: Phrase) -> dict[str, tuple[str, ...]]:
    for name in ("only", "focus"):
        if (found := words.find(name)) and (wanted := topics_in(words.group(found, "topic"))):
            return {name: wanted}
    return {}


def topics_in(words: Phrase) -> tuple[str, ...]:
    """The topics of a list such as "calls or meetings"; none if a part is too long to be one."""
    found = [topic for part in words.split("and") if (topic := topic_of(part))]
    short = (
        len(t.split()) <= _MAX_TOPIC_WORDS and len(grammar.HAN.findall(t)) <= _MAX_TOPIC_HAN for t in found
    )
    return tuple(found) if all(short) else ()


def limits(clause: Phrase, day_start: dt.time, *, about: bool = False) -> dict[str, Any]:
    """The fields of `Wishes` that a clause about the day's hours or size sets.

    When the talk is `about` a task, a length is the day's only if the clause says so.
    """
    if found := clause.find("max_cards"):
        return {"max_cards": _count(found)}
    if clause.find("day_off"):
        return {"max_minutes": 0}
    if clause.find("half_day"):
        return {"stop_at": _HOURS["noon"][1]}
    capped = clause.find("limiting") or clause.find("lessens") or clause.find("today_only")
    if capped and (found := clause.find("a_count")) and _is_bare(clause.cut([found.span()])):
        return {"max_cards": _count(found)}
    if not clause.marks:
        return {}
    lengths = [mark.kind for mark in clause.marks if mark.kind != "DATE"] == ["LENGTH"]
    if clause.find("max_minutes") or (lengths and clause.find("limiting") and _is_bare(clause) and not about):
        return {"max_minutes": min(max(mark.minutes or 0 for mark in clause.marks), DAY_MINUTES)}
    part = next((mark.part for mark in clause.marks if mark.part), None)
    if found := clause.find("busy"):
        mark = _at(clause, found)
        start, end = span_of(mark, part) if mark.end else _hours(mark)
        if not mark.end and SLOTS.get(part or "") in ("morning", "evening"):
            return {"start_at": end} if start.hour < 12 else {"stop_at": start}
        return {"busy": (Busy(title=as_title(clause.group(found, "title")), start=start, end=end),)}
    for name in ("stop_at", "start_at"):
        if found := clause.find(name):
            mark = _at(clause, found)
            if not mark.hour:
                return {name: _hours(mark)[0] if mark.part != "morning" else dt.time(12)}
            # Nobody ends a day at the hour it begins: "leave at 9" is in the evening.
            after = max(day_start.replace(minute=59), dt.time(7)) if name == "stop_at" else dt.time(6)
            return {name: time_of(mark.hour, part, after)}
    return {}


def energy_of(clause: Phrase) -> str | None:
    for level in ("low", "high"):
        for found in clause.find_all(f"{level}_energy"):
            before = clause.plain[max(found.start() - 30, 0) : found.start()]
            if not any(pattern.search(before) for pattern in grammar.patterns("denied", clause.plain)):
                return level
            if level == "high":
                return "low"
    return None


def other_slot(slot: Slot) -> Slot:
    """Where something goes that must not be in this slot."""
    return "morning" if slot == "afternoon" else "afternoon"


def _count(found: re.Match[str]) -> int:
    return min(int(grammar.value("small_number", found["count"]) or found["count"]), _MAX_CARDS)


def _is_bare(words: Phrase) -> bool:
    """Whether the words name nothing but times and the day, and neither add nor take away."""
    if words.find("longer") or words.find("negative") or words.find("also"):
        return False
    if not words.find("lessens") and (words.find("edit_like") or words.find("pronoun")):
        return False
    return not words.without("any_time", "limiting", "lessens", "day_talk", "filler")


def _at(clause: Phrase, found: re.Match[str]) -> Mark:
    return clause.group(found, "at").marks[0]


def _hours(mark: Mark) -> tuple[dt.time, dt.time]:
    part = mark.part or ""
    return _HOURS.get(part) or _HOURS.get(SLOTS[part], _HOURS["evening"])


def _names_something(words: Phrase, scene: Scene) -> bool:
    words = words.without("any_time")
    return bool(words.without("filler") and scene.find(words).items)
