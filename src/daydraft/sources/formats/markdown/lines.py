"""One note's checklist, with the fields of Obsidian Tasks, Dataview, Kanban and Day Planner."""

import datetime as dt
import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from daydraft.domain.models.tasks import Event
from daydraft.domain.models.values import FIRST_YEAR, MAX_TEXT
from daydraft.sources.parsing.dates import DateReader
from daydraft.sources.parsing.durations import minutes_of
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource, day_of, lines_of
from daydraft.sources.parsing.repeats import clamp_to_month_end, rule_of, set_repeat
from daydraft.sources.parsing.titles import HALF_BEFORE, begins_with_limit, leading_times, without_links
from daydraft.sources.parsing.vocabulary import fold, lookup

CHECKBOX = re.compile(
    r"^[ \t\xa0>]*+(?:[-*+]|\d{1,9}[.)])[ \t\xa0]+\[([^\d\n]?)\](?![(\[:])(.*)", re.MULTILINE
)
PLAN_START, PLAN_END = "<!-- daydraft:plan -->", "<!-- /daydraft:plan -->"
"""Around the day's plan that Daydraft keeps in a daily note, and does not read back."""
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
MARKS = {
    **dict.fromkeys("xX✓✔", "completed"),
    "/": "in_progress",
    **dict.fromkeys("-~", "abandoned"),
    **dict.fromkeys("><", "moved"),
    # Themes draw these as icons: a quote, information, a bookmark, a place, pros and cons, and so on.
    **dict.fromkeys('"“*iIbBlpPcCSnNkwudf', "not_a_task"),
}
"""What stands in a box, and its status. Any other mark is open."""
_DATES = {
    "due": "due",
    "scheduled": "planned_for",
    "start": "not_before",
    "created": "created_on",
    "completion": "completed_on",
}
_ESTIMATES = ("duration", "estimate", "minutes")
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T]\d\d?:\d\d)?"
_VALUES = {
    "repeat": r"[A-Za-z0-9, !]+|每[\w、]+",
    "id": r"[\w-]+",
    "dependson": r"[\w-]+(?: *, *[\w-]+)*",
    "oncompletion": r"[A-Za-z]+",
}
_EMOJI_FIELDS = [
    (name, re.compile(rf"(?<!\\){sign}\ufe0f? *(?:\[\[)?({_VALUES.get(name, DATE)})(?:\]\])?"), sign)
    for sign, name in FIELD_EMOJI.items()
]
_PRIORITY = re.compile(rf"(?<!\\)([{''.join(PRIORITIES)}])\ufe0f?")
_INLINE = re.compile(r"(?<!\\)[\[(] *([A-Za-z]{2,20}):: *(?:\[\[)?([^\[\]()]{0,200})(?:\]\])?[\])](?: *,)?")
_TAG = re.compile(r"(?<!\S)#(?=[\w/-]*[^\W\d])([\w/-]+)")
_CARD_DATE = re.compile(
    r"(?<![\\@])@(?:\{([^{}]{1,40})\}|\[\[(?=[^\]]*\d)([^\[\]]{1,40})\]\]"
    rf"|\[({DATE})\]\([^()]{{1,300}}\))"
)
_CARD_TIME = re.compile(r"@@\{([^{}]{1,20})\}")
_PLACEHOLDER = re.compile(r"<%.*%>|\{\{ *(?:date|time|title|VALUE)\b", re.IGNORECASE)
_TIMED_ITEM = re.compile(
    rf"[ >]*+(?:[-*+]|\d{{1,9}}[.)]) +([*_`]{{0,2}}(?:{HALF_BEFORE})?\d\d?(?:[:：.]\d| ?[ap]m| ?[-–]).*)",
    re.I,
)
_DOTTED_SPAN = re.compile(r"[*_`]{0,2}[012]?\d\.[0-5]\d *[-–—~] *[012]?\d\.[0-5]\d(?![\d.])")
_WHEN_DONE = re.compile(r"when done$", re.IGNORECASE)
_MOVED_TO = re.compile(r"(?:\bto|→|->|>)? *(?:\[\[[^\]]*\d[^\]]*\]\]|\d{4}-\d\d-\d\d) *$")
_MAX_LINES = 1_000_000
_UNTIMED_END = dt.timedelta(minutes=30)
_EVENTS_KEPT = dt.timedelta(days=31)


@dataclass
class Note:
    """What a note's name and its vault say about it."""

    day: dt.date | None = None
    project: str | None = None
    marks: Mapping[str, str] = field(default_factory=dict)
    task_filter: str = ""
    """Text that a checkbox needs in order to be a task: the Tasks plugin's global filter."""


def read_note(text: str, note: Note, parsed: ParsedSource) -> None:
    """A line that was moved to another day is added as cancelled, since it ends its earlier copies."""
    if text.count("\n") > _MAX_LINES:
        raise parsed.error(None, f"a note can have {_MAX_LINES:,} lines at most", "too_large")
    parsed.check_matches(CHECKBOX, text)
    if not note.day and (heading := re.match(r"\s*# +(\d{4}-\d\d-\d\d) *\n", text)):
        with suppress(ValueError):
            note = Note(dt.date.fromisoformat(heading[1]), None, note.marks, note.task_filter)
    dates = DateReader(parsed, (date for box in CHECKBOX.finditer(text) for date in re.findall(DATE, box[2])))
    is_board = bool(re.match(r"\s*---\s[^#]*?^kanban-plugin:", text[:2_000], re.MULTILINE))
    if is_board and (spelling := re.search(r'"date-format": *"([DM])', text[-5_000:])):
        dates.prefer("dmy" if spelling[1] == "D" else "mdy")
    above: list[tuple[int, str, bool]] = []
    quoted, lane, previous = 0, None, ""
    for number, exact, line in _text_lines(text):
        indent = len(line) - len(line.lstrip(" >"))
        if line[:indent].count(">") != quoted:
            above, quoted = [], line[:indent].count(">")
        while above and above[-1][0] >= indent:
            above.pop()
        if box := CHECKBOX.match(line):
            status = note.marks.get(box[1]) or MARKS.get(box[1], "todo")
            status = "moved" if above and above[-1][2] else lane if lane and status == "todo" else status
            item = _add_task(number, box, status, above[-1][1] if above else None, note, dates, parsed)
            if item:
                item.text = exact
                above.append((indent, item.ref, item.cancelled))
        elif timed := _TIMED_ITEM.match(line):
            _add_event(number, timed[1], note.day, parsed)
        elif is_board and line.startswith("## "):
            # The archive, whatever its name, is the lane after a rule.
            lane = "archived" if previous == "***" else None
        elif is_board and re.fullmatch(r"\*\*\w+\*\*", line.strip()) and previous.startswith("## "):
            lane = "completed"
        previous = line.strip()


def _add_task(
    number: int,
    box: re.Match[str],
    status: str,
    parent: str | None,
    note: Note,
    dates: DateReader,
    parsed: ParsedSource,
) -> ParsedItem | None:
    text = box[2]
    if status == "not_a_task" or _PLACEHOLDER.search(text[:1_000]):
        parsed.skip(number, "not_a_task" if status == "not_a_task" else "template", text.strip())
        return None
    if note.task_filter:
        if note.task_filter not in text:
            parsed.skip(number, "no_tag", text.strip(), tag=note.task_filter)
            return None
        text = re.sub(rf"(?<!\S){re.escape(note.task_filter)}(?!\S)", "", text)
    if status == "moved" and not any(emoji in text for emoji in FIELD_EMOJI):
        text = _MOVED_TO.sub("", text[:MAX_TEXT])
    fields, keys = _fields(number, text, note.day, dates, parsed)
    fields |= {"status": "archived" if status == "moved" else status, "parent": parent}
    fields["priority"] = fields["priority"] or ("high" if box[1] == "!" else None)
    fields["project"] = keys.get("project") or (None if note.day else note.project)
    if note.day:
        fields["series"] = hashlib.sha256(fold(fields["title"]).encode()).hexdigest()[:12]
    relative = keys["repeat"] if "repeat" in keys and _repeat(number, keys["repeat"], fields, parsed) else ""
    uid, scope = keys.get("id", ""), str(note.day or "")
    ref = uid or f"{len(parsed.items)}@"
    item = parsed.add_task(number, fields, uid=uid, ref=ref, scope=scope, relative=relative)
    if item and status == "moved":
        parsed.cancel(item, number, "moved")
    return item


def _add_event(number: int, text: str, day: dt.date | None, parsed: ParsedSource) -> None:
    """A list item with a time and no box is an appointment."""
    title, start, end = leading_times(text)
    if start and day and day >= parsed.today - _EVENTS_KEPT:
        begins = dt.datetime.combine(day, start)
        ends = (
            dt.datetime.combine(day + dt.timedelta(days=end < start), end) if end else begins + _UNTIMED_END
        )
        values = {
            "title": _plain(_TAG.sub("", title).strip() or title)[:MAX_TEXT],
            "start": begins,
            "end": ends,
        }
        parsed.add(number, ParsedItem(parsed.validated(number, Event, values), scope=str(begins)))
    elif start:
        parsed.skip(number, "long_past" if day else "no_day", text)
    elif day and day >= parsed.today and _DOTTED_SPAN.match(text):
        # It could as well be two dates or two prices.
        parsed.skip(number, "dotted_time", text)
    elif day and day >= parsed.today and begins_with_limit(text):
        parsed.skip(number, "time_limit", text)


def _text_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The lines outside code fences and comments, each as written and with plain spaces."""
    fence = comment = ""
    for number, raw in lines_of(text):
        line = raw.replace("\xa0", " ").expandtabs(4)
        bare = line.strip(" >")
        if fence:
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif comment:
            comment = "" if comment in line else comment
        elif opening := re.match(r"(?:[-*+] )?(`{3,}+(?!.*`)|~{3,})", bare):
            fence = opening[1]
        elif bare == PLAN_START and PLAN_END in text.partition(PLAN_START)[2]:
            comment = PLAN_END
        elif bare.startswith("<!--") and "-->" not in bare:
            comment = "-->"
        elif bare.startswith("%%") and bare.count("%%") == 1:
            comment = "%%"
        elif bare:
            yield number, raw, line


def _fields(
    number: int, text: str, day: dt.date | None, dates: DateReader, parsed: ParsedSource
) -> tuple[dict[str, Any], dict[str, str]]:
    title, keys = _take_keys(text)
    title = without_links(title)
    tags = [tag for tag in _TAG.findall(title) if tag != "task" or parsed.options.tag]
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
    fields["title"] = _plain(_fix_time(title, fields, parsed))
    return fields, keys


def _plain(title: str) -> str:
    return re.sub(rf"\\([!-/:-@\[-`{{-~{EMOJI}])", r"\1", without_links(title))


def _take_keys(text: str) -> tuple[str, dict[str, str]]:
    keys: dict[str, str] = {}
    known = {*FIELD_EMOJI.values(), *_ESTIMATES, "priority", "project"}

    def take(pair: re.Match[str]) -> str:
        if pair[1].lower() not in known:
            return pair[0]
        keys[pair[1].lower()] = pair[2].strip()
        return " "

    text = _INLINE.sub(take, re.sub(r" \^[A-Za-z0-9-]+$", "", text.rstrip()))
    if "@" in text and (card_date := _CARD_DATE.search(text)):
        clock = _CARD_TIME.search(text)
        keys["due"] = f"{card_date[1] or card_date[2] or card_date[3]} {clock[1] if clock else ''}".strip()
        text = _CARD_TIME.sub(" ", _CARD_DATE.sub(" ", text, count=1))
    for name, pattern, sign in _EMOJI_FIELDS:
        if sign in text and (pair := pattern.search(text)):
            keys[name] = pair[1].strip()
            # A repeat runs on to the next emoji, so one that cannot be read may hold words of the title.
            if name != "repeat" or rule_of(_WHEN_DONE.sub("", keys[name])):
                text = pattern.sub(" ", text)
    if priority := _PRIORITY.search(text):
        keys["priority"] = PRIORITIES[priority[1]]
    return _PRIORITY.sub(" ", text), keys


def _fix_time(title: str, fields: dict[str, Any], parsed: ParsedSource) -> str:
    """A leading time fixes the task on its day. With no day to put it on, it stays text."""
    day = fields["planned_for"] or day_of(fields.get("due"))
    rest, start, end = leading_times(title)
    if not day or not start:
        return title
    fields["start"] = dt.datetime.combine(day, start, parsed.zone)
    if end:
        fields["end"] = dt.datetime.combine(day + dt.timedelta(days=end < start), end, parsed.zone)
        fields["minutes"] = (fields["end"] - fields["start"]) // dt.timedelta(minutes=1)
    return rest


def _repeat(number: int, text: str, fields: dict[str, Any], parsed: ParsedSource) -> bool:
    phrase, when_done = _WHEN_DONE.subn("", text)
    rule = rule_of(phrase)
    if not when_done:
        rule = clamp_to_month_end(rule, fields.get("due") or fields["planned_for"])
    fields["repeat_from"] = "completion" if when_done else None
    return set_repeat(parsed, number, fields, rule, text)
