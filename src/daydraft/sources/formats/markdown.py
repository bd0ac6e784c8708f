"""Markdown checklists, with the fields of Obsidian Tasks and Dataview."""

import datetime as dt
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from daydraft.domain.models.values import FIRST_YEAR
from daydraft.sources.parsing.dates import DateReader, clock_in
from daydraft.sources.parsing.durations import minutes_of
from daydraft.sources.parsing.parsed import ParsedSource, day_of
from daydraft.sources.parsing.repeats import clamp_to_month_end, rule_of, set_repeat
from daydraft.sources.parsing.vocabulary import fold, lookup

CHECKBOX = re.compile(
    r"^[ \t\xa0>]*+(?:[-*+]|\d{1,9}[.)])[ \t\xa0]+\[([^\d\n]?)\](?![(\[:])(.*)", re.MULTILINE
)
FIELD_EMOJI = {
    "📅": "due",
    "📆": "due",
    "🗓": "due",
    "⏳": "scheduled",
    "⌛": "scheduled",
    "🛫": "start",
    "➕": "created",
    "✅": "completion",
    "❌": "cancelled",
    "🔁": "repeat",
    "🆔": "id",
    "⛔": "dependson",
    "🏁": "oncompletion",
}
PRIORITIES = {"🔺": "high", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "low"}
EMOJI = "".join([*FIELD_EMOJI, *PRIORITIES])
_STATUS = {"x": "completed", "X": "completed", "/": "in_progress", "-": "abandoned"}
_DATES = {
    "due": "due",
    "scheduled": "planned_for",
    "start": "not_before",
    "created": "created_on",
    "completion": "completed_on",
}
_ESTIMATES = ("duration", "estimate", "minutes")
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T]\d\d?:\d\d)?"
_VALUES = {
    "repeat": r"[A-Za-z0-9, !]+|每[\w、]+",
    "id": r"[\w-]+",
    "dependson": r"[\w-]+(?: *, *[\w-]+)*",
    "oncompletion": r"[A-Za-z]+",
}
_EMOJI_FIELDS = [
    (name, re.compile(rf"(?<!\\){sign}\ufe0f? *(?:\[\[)?({_VALUES.get(name, _DATE)})(?:\]\])?"), sign)
    for sign, name in FIELD_EMOJI.items()
]
_PRIORITY = re.compile(rf"(?<!\\)([{''.join(PRIORITIES)}])\ufe0f?")
_INLINE = re.compile(r"(?<!\\)[\[(] *([A-Za-z]{2,20}):: *(?:\[\[)?([^\[\]()]{0,200})(?:\]\])?[\])](?: *,)?")
_TAG = re.compile(r"(?<!\S)#(?=[\w/-]*[^\W\d])([\w/-]+)")
_CLOCK = r"\d\d?:\d\d(?: ?[AaPp][Mm]\b)?"
_SPAN = re.compile(rf"({_CLOCK})(?: *[-–—~] *({_CLOCK}))? +(?=\S)")


def read(text: str, parsed: ParsedSource, *, in_vault: bool = False) -> None:
    note = PurePath(parsed.file or parsed.name)
    day = _date_in(note.stem)
    lines = list(_text_lines(text))
    dates = DateReader(
        parsed, re.findall(_DATE, "\n".join(line for _, line in lines if CHECKBOX.match(line)))
    )
    above: list[tuple[int, str]] = []
    quoted = 0
    for number, line in lines:
        box = CHECKBOX.match(line)
        indent = len(line) - len(line.lstrip(" >"))
        if line[:indent].count(">") != quoted:
            above, quoted = [], line[:indent].count(">")
        while above and above[-1][0] >= indent:
            above.pop()
        if not box:
            continue
        fields, keys = _fields(number, box[2], day, dates, parsed)
        fields["status"] = _STATUS.get(box[1], "todo")
        fields["parent"] = above[-1][1] if above else None
        fields["project"] = keys.get("project") or (note.stem if in_vault and not day else None)
        if day:
            # A template puts the same line into every day's note.
            fields["series"] = hashlib.sha256(fold(fields["title"]).encode()).hexdigest()[:12]
        undated = "repeat" in keys and _repeat(number, keys["repeat"], fields, parsed)
        ref = keys.get("id") or f"{len(parsed.items)}@"
        relative = keys["repeat"] if undated else ""
        parsed.add_task(
            number, fields, uid=keys.get("id", ""), ref=ref, scope=str(day or ""), relative=relative
        )
        above.append((indent, ref))


def _text_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines outside code fences and comments."""
    fence = comment = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.replace("\xa0", " ").expandtabs(4)
        bare = line.strip(" >")
        if fence:
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif comment:
            comment = "" if comment in line else comment
        elif opening := re.match(r"(?:[-*+] )?(`{3,}+(?!.*`)|~{3,})", bare):
            fence = opening[1]
        elif bare.startswith("<!--") and "-->" not in bare:
            comment = "-->"
        elif bare.startswith("%%") and bare.count("%%") == 1:
            comment = "%%"
        elif bare:
            yield number, line


def _fields(
    number: int, text: str, day: dt.date | None, dates: DateReader, parsed: ParsedSource
) -> tuple[dict[str, Any], dict[str, str]]:
    title, keys = _take_keys(text)
    tags = [tag for tag in _TAG.findall(title) if tag != "task"]
    title = " ".join((_TAG.sub("", title).strip() or title).split())
    fields: dict[str, Any] = {"planned_for": day, "tags": tags}
    for key, name in _DATES.items():
        if keys.get(key):
            # One typing slip must not shut a whole vault out.
            moment = None
            with suppress(ValueError, OverflowError):
                moment = dates.parse(number, keys[key])
            if moment and moment.year >= FIRST_YEAR:
                fields[name] = parsed.deadline(moment) if name == "due" else day_of(parsed.local(moment))
            else:
                parsed.warn(number, "date", title, value=keys[key])
    if stray := re.search(r"(?<!\\)[📅⏳🛫]\ufe0f? *[^\s\ufe0f].{0,20}", title[1:]):
        parsed.warn(number, "date", title, value=stray[0])
    fields["priority"] = lookup("priority", keys.get("priority", ""))
    fields["minutes"] = minutes_of(next((keys[k] for k in _ESTIMATES if k in keys), ""), parsed.settings)
    fields["depends_on"] = re.findall(r"[\w-]+", keys.get("dependson", ""))
    title = _fix_time(title, fields, parsed)
    fields["title"] = re.sub(rf"\\([!-/:-@\[-`{{-~{EMOJI}])", r"\1", title)
    return fields, keys


def _take_keys(text: str) -> tuple[str, dict[str, str]]:
    keys: dict[str, str] = {}
    known = {*FIELD_EMOJI.values(), *_ESTIMATES, "priority", "project"}

    def take(pair: re.Match[str]) -> str:
        if pair[1].lower() not in known:
            return pair[0]
        keys[pair[1].lower()] = pair[2].strip()
        return " "

    text = _INLINE.sub(take, re.sub(r" \^[A-Za-z0-9-]+$", "", text.rstrip()))
    for name, pattern, sign in _EMOJI_FIELDS:
        if sign in text and (pair := pattern.search(text)):
            keys[name] = pair[1].strip()
            text = pattern.sub(" ", text)
    if priority := _PRIORITY.search(text):
        keys["priority"] = PRIORITIES[priority[1]]
    return _PRIORITY.sub(" ", text), keys


def _fix_time(title: str, fields: dict[str, Any], parsed: ParsedSource) -> str:
    """A leading time fixes the task on its day. With no day to put it on, it stays text."""
    span, day = _SPAN.match(title), fields["planned_for"] or day_of(fields.get("due"))
    start, end = (clock_in(span[n] or "")[1] if span else None for n in (1, 2))
    if not span or not day or not start:
        return title
    fields["start"] = dt.datetime.combine(day, start, parsed.zone)
    if end:
        fields["end"] = dt.datetime.combine(day + dt.timedelta(days=end < start), end, parsed.zone)
        fields["minutes"] = (fields["end"] - fields["start"]) // dt.timedelta(minutes=1)
    return title[span.end() :]


def _repeat(number: int, text: str, fields: dict[str, Any], parsed: ParsedSource) -> bool:
    phrase, when_done = re.subn(r"when done$", "", text, flags=re.IGNORECASE)
    rule = rule_of(phrase)
    if not when_done:
        rule = clamp_to_month_end(rule, fields.get("due") or fields["planned_for"])
    undated = set_repeat(parsed, number, fields, rule, text)
    if when_done and "repeat" in fields:
        fields["repeat_from"] = "completion"
    return undated


def _date_in(name: str) -> dt.date | None:
    spelled = re.search(r"(?<!\d)((?:19|20)\d\d)[-_.年]?(\d\d)[-_.月]?(\d\d)(?!\d)", name)
    with suppress(ValueError):
        return dt.date(*map(int, spelled.groups())) if spelled else None
    return None
