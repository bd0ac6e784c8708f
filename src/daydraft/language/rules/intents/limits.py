"""Reads limits on the day: its hours, its size, its topics and the user's energy."""

import datetime as dt
from typing import Any

from daydraft.domain.models.reading import Busy
from daydraft.domain.models.values import DAY_MINUTES, Slot
from daydraft.domain.text.topics import is_about, topic_named
from daydraft.language.rules.intents.tasks import as_title
from daydraft.language.rules.match.mentions import likely_targets
from daydraft.language.rules.match.resolve import number_of, topic_of
from daydraft.language.rules.state import ParseState, is_nameless
from daydraft.language.rules.text.characters import HAN
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.expressions import TimeExpr
from daydraft.language.rules.time.when import SLOTS, span_of, time_of

_NOON, _EVENING = dt.time(12), dt.time(18)
_HOURS = {"morning": (dt.time(0), _NOON), "noon": (_NOON, dt.time(13)), "afternoon": (_NOON, _EVENING)}
_MAX_CARDS = 50
_SHORTEST_DAY, _LEAST_LEFT = 90, 30
_MAX_TOPIC_WORDS, _MAX_TOPIC_HAN = 3, 6


def read_wish(clause: Phrase, state: ParseState) -> bool:
    if lifted := [name for name in ("stop_at", "max_minutes", "energy") if clause.find(f"lift_{name}")]:
        state.reading.lifted += lifted if state.revising else []
        state.understood = True
        return True
    if any(expr.date not in (None, state.request.date, state.request.today) for expr in clause.times):
        return False
    # After a task, "only 20 minutes" is that task's length.
    if state.focus and clause.equals("only_a_length"):
        return False
    about_a_task = bool(state.focus) and not clause.find("in_all")
    fields = limits(clause, state.request.settings.day_start, about=about_a_task)
    length = clause.times[0].minutes if clause.equals("any_time") else None
    if (
        length
        and length >= _SHORTEST_DAY
        and not (
            state.revising
            or state.focus
            or state.mentioned
            or any(u.words.without("any_time", "day_talk", "filler", "feeling") for u in state.unread)
        )
    ):
        # "Short day, 3h": before any task, so long a time is the day's.
        fields = {"max_minutes": min(length, DAY_MINUTES)}
    if fields.get("max_minutes") and _may_be_a_cards(fields["max_minutes"], state):
        return False
    if "max_cards" in fields and likely_targets([clause.without("task_count", "filler")], state.targets):
        return False
    words = clause if clause.find("lighter") else clause.without("today_only")
    if not fields and (found := words.find("lighter")):
        rest = words.cut([found.span()]).without("any_time")
        fields = {} if rest.without("filler") and state.find(rest).targets else {"energy": "low"}
    if fields:
        state.wish(**fields)
    return bool(fields)


def _may_be_a_cards(minutes: int, state: ParseState) -> bool:
    """Whether a length, said after a remark about a known task, may be that task's and not the day's."""
    remarks = [unread.words for unread in state.unread]
    by_number = state.revising and any(words.starts("number") for words in remarks)
    return (
        minutes < _SHORTEST_DAY
        and bool(remarks)
        and bool(likely_targets(remarks, state.targets) or by_number or minutes < _LEAST_LEFT)
    )


def read_only(clause: Phrase, state: ParseState) -> bool:
    """Reads "only the report and the gym" in a brief, and "only Northwind" of a project."""
    words = clause.without("today_only")
    found = None if words.times else words.find("only")
    if not found:
        return False
    named = words.group(found, "topic")
    if (topics := topics_in(named)) and all(map(state.is_topic, topics)):
        state.wish(only=topics)
        return True
    kept = state.find(named, loose=True)
    if state.revising or is_nameless(named) or not kept.sure:
        return False
    state.change(kept.targets)
    state.wish(only=tuple(target.title for target in kept.targets))
    return True


def read_emphasis(clause: Phrase, state: ParseState) -> bool:
    """Reads "focus on writing" and "only admin today"."""
    if any(expr.kind != "DATE" for expr in clause.times):
        return False
    for name, said in emphasis(clause.without("any_time")).items():
        # "主要写论文" is about the goal "硕士毕业论文", whose title has no verb.
        bare = [Phrase.literal(topic).without("leading_verb").plain or topic for topic in said]
        topics = (
            said if all(map(state.has_topic, said)) or not all(map(state.has_topic, bare)) else tuple(bare)
        )
        named = [state.find(Phrase.literal(topic), loose=True) for topic in topics if not topic_named(topic)]
        projects = any(t.project and is_about(topic, t.project) for t in state.targets for topic in topics)
        if (
            name == "focus"
            and not projects
            and len(named) == len(topics)
            and all(m.sure and not m.targets[1:] for m in named)
        ):
            targets = [found.targets[0] for found in named]
            state.change(targets)
            state.add_edit("first", targets[::-1])
            return True
        if all(map(state.has_topic, topics)):
            state.wish(**{name: topics})
            return True
    return False


def emphasis(words: Phrase) -> dict[str, tuple[str, ...]]:
    for name in ("only", "focus"):
        if (found := words.find(name)) and (topics := topics_in(words.group(found, "topic"))):
            return {name: topics}
    return {}


def topics_in(words: Phrase) -> tuple[str, ...]:
    """The topics of a list such as "calls or meetings"; none if a part is too long to be one."""
    found = [topic for part in words.split("and") if (topic := topic_of(part))]
    short = (len(t.split()) <= _MAX_TOPIC_WORDS and len(HAN.findall(t)) <= _MAX_TOPIC_HAN for t in found)
    return tuple(found) if all(short) else ()


def limits(clause: Phrase, day_start: dt.time, *, about: bool = False) -> dict[str, Any]:
    """The fields of `Wishes` that a clause about the day's hours or size sets.

    When the talk is `about` a task, a length is the day's only if the clause says so.
    """
    if found := clause.find("max_cards"):
        return {"max_cards": min(number_of(found["count"]), _MAX_CARDS)}
    if clause.find("day_off"):
        return {"max_minutes": 0}
    if clause.find("half_day"):
        return {"stop_at": _HOURS["noon"][1]}
    capped = clause.find("limiting") or clause.find("lessens") or clause.find("today_only")
    if capped and (found := clause.find("task_count")) and _is_bare(clause.cut([found.span()])):
        return {"max_cards": min(number_of(found["count"]), _MAX_CARDS)}
    if not clause.times:
        return {}
    lengths = [expr.kind for expr in clause.times if expr.kind != "DATE"] == ["LENGTH"]
    if clause.find("max_minutes") or (lengths and clause.find("limiting") and _is_bare(clause) and not about):
        return {"max_minutes": min(max(expr.minutes or 0 for expr in clause.times), DAY_MINUTES)}
    part = next((expr.part for expr in clause.times if expr.part), None)
    if found := clause.find("busy"):
        expr = clause.group(found, "at").times[0]
        start, end = span_of(expr, part) if expr.end else _hours(expr)
        if not expr.end and SLOTS.get(part or "") in ("morning", "evening"):
            return {"start_at": end} if start.hour < 12 else {"stop_at": start}
        return {"busy": (Busy(title=as_title(clause.group(found, "title")), start=start, end=end),)}
    for name in ("stop_at", "start_at"):
        if found := clause.find(name):
            expr = clause.group(found, "at").times[0]
            if not expr.hour:
                return {name: _hours(expr)[0] if expr.part != "morning" else dt.time(12)}
            # Nobody ends a day at the hour it begins: "leave at 9" is in the evening.
            after = max(day_start.replace(minute=59), dt.time(7)) if name == "stop_at" else dt.time(6)
            return {name: time_of(expr.hour, part, after)}
    return {}


def energy_of(clause: Phrase) -> str | None:
    for level in ("low", "high"):
        for found in clause.find_all(f"{level}_energy"):
            denied = Phrase.literal(clause.plain[max(found.start() - 30, 0) : found.start()]).find("denied")
            if not denied or level == "high":
                return "low" if denied else level
    return None


def own_energy(clause: Phrase) -> str | None:
    """The energy that a clause tells, unless it is somebody or something else's: "Marcus is off sick"."""
    return None if clause.find("other_subject") else energy_of(clause)


def is_only_energy(clause: Phrase) -> bool:
    """Whether the clause says little besides how the user feels."""
    rest = clause.without("low_energy", "high_energy", "any_time", "earlier_on", "feeling", "filler").plain
    return len(rest.split()) <= 2 if rest.isascii() else len(rest) <= 2


def other_slot(slot: Slot) -> Slot:
    """Where something goes that must not be in this slot."""
    return "morning" if slot == "afternoon" else "afternoon"


def _is_bare(words: Phrase) -> bool:
    """Whether the words name nothing but times and the day, and neither add nor take away."""
    if words.find("longer") or words.find("negative") or words.find("also"):
        return False
    is_edit = not words.find("lessens") and (words.find("edit_like") or words.find("pronoun"))
    return not is_edit and not words.without("any_time", "limiting", "lessens", "day_talk", "filler")


def _hours(expr: TimeExpr) -> tuple[dt.time, dt.time]:
    return _HOURS.get(expr.part or "") or _HOURS.get(SLOTS[expr.part or ""], (_EVENING, dt.time(23, 59)))
