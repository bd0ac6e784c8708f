"""What the time expressions of one clause say together, given the words around them."""

import datetime as dt
from dataclasses import dataclass
from typing import get_args

from daydraft.domain.models.cards import Locked
from daydraft.domain.models.reading import ReaderInput
from daydraft.domain.models.values import DAY_MINUTES, Language, Slot
from daydraft.domain.text import topics
from daydraft.domain.time import clock
from daydraft.domain.time.holidays import holiday_on
from daydraft.language.rules import patterns
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.expressions import ClockTime, TimeExpr

SLOTS: dict[str, Slot] = {slot: slot for slot in get_args(Slot)}
SLOTS |= {"dawn": "morning", "noon": "afternoon", "night": "evening"}
_REACH = 40


@dataclass
class When:
    date: dt.date | None = None
    slot: Slot | None = None
    start: dt.time | None = None
    due: dt.date | None = None
    minutes: int | None = None
    repeat: str | None = None
    until: dt.date | None = None
    total: bool = False
    """The minutes are the new length ("down to 30 min"), whatever else the clause says."""

    def is_not_on(self, day: dt.date) -> bool:
        return self.date not in (None, day)

    def __bool__(self) -> bool:
        return any((self.date, self.slot, self.start, self.due, self.minutes, self.repeat, self.until))


@dataclass
class _TimeGroup:
    """Expressions that name one moment, such as "Friday at 5", with their prepositions.

    `role` is a value of the tables `before_time` and `after_time`.
    """

    times: list[TimeExpr]
    start: int
    end: int
    role: str = "at"


def extract_when(phrase: Phrase, request: ReaderInput, *, of_task: bool = False) -> tuple[When, Phrase]:
    """The clause's times, and the clause without them. A time that is not used stays in the words."""
    when = When()
    # "Before the 14:00 meeting" is "by 14:00".
    meeting = phrase.find("before_clock_event")
    deadline = phrase.group(meeting, "at").times[0].hour if meeting else None
    phrase = phrase.cut([meeting.span()] if meeting else [])
    groups = [_with_role(group, phrase) for group in _groups(phrase)]
    if of_task and phrase.find("ends_at"):
        groups[-1].role = "until"
    for group in groups[:-1]:
        if group.role == "from" and bool(group.times[0].minutes) == bool(groups[-1].times[0].minutes):
            group.role = "aside"
    usable = [
        e for group in groups if group.role not in ("owned", "object", "aside", "not") for e in group.times
    ]
    hint = "evening" if phrase.find("evening_hint") else None
    part = next((expr.part for expr in usable if expr.part), hint)
    day = next((expr.date for expr in usable if expr.date), None)
    used = []
    for group in groups:
        if group.role == "owned":
            if group.times[0].minutes or not phrase[: group.start].without("article"):
                _apply(when, group, part, day, request)
            # "加一个小时的报告" lengthens the report.
            if group.times[0].minutes and not of_task and phrase[: group.start].find("longer"):
                used.append((group.start, group.end))
        elif of_task and group.role == "until":
            # In "study until 5" it is when the task ends, which only a repeat has a field for.
            if when.repeat and (last := group.times[0].date):
                when.repeat += f";UNTIL={last:%Y%m%d}"
                used.append((group.start, group.end))
        elif group.role == "aside" or (group.role != "object" and _apply(when, group, part, day, request)):
            used.append((group.start, group.end))
            spoken = Phrase.literal(phrase[group.start : group.end].plain)
            when.total |= bool(group.times[0].minutes and spoken.find("new_total"))
    if deadline:
        when.due = clock.at(when.date or request.date, time_of(deadline), request.settings)
    if not when.due and (found := phrase.find("before_event")):
        when.due = _start_of(phrase.group(found, "name"), request)
        used += [found.span()] if when.due else []
    if not when.due and (found := phrase.find("before_holiday")):
        when.due = _eve_of(phrase.group(found, "name"), request)
        used += [found.span()] if when.due else []
    when.slot = None if when.start else when.slot
    parts = {part, *(expr.hour.part for expr in usable if expr.hour)}
    if day and not when.repeat and not parts & {"evening", "night"}:
        _keep_calendar_day(when, day, request)
    return when, phrase.cut(used)


def _keep_calendar_day(when: When, day: dt.date, request: ReaderInput) -> None:
    """Reads "Friday at 2am" as early on Friday, still the user's Thursday. Midnight ends its day."""

    def early_on(time: dt.time) -> dt.datetime | None:
        moment = clock.at(day - dt.timedelta(days=1), time, request.settings)
        return moment if time != dt.time() and moment.date() == day and moment > request.now else None

    if when.start and when.date == day and early_on(when.start):
        when.date = day - dt.timedelta(days=1)
    if isinstance(when.due, dt.datetime) and clock.date_of(when.due, request.settings) == day:
        when.due = early_on(when.due.time()) or when.due


def _start_of(name: Phrase, request: ReaderInput) -> dt.datetime | None:
    """When the one meeting still ahead that has this name begins."""
    meant = request.locked if name.equals("any_meeting") else meetings_named(name, request)
    ahead = [meeting.start for meeting in meant if meeting.start and meeting.start > request.now]
    return ahead[0] if len(ahead) == 1 else None


def _eve_of(name: Phrase, request: ReaderInput) -> dt.date | None:
    """The day before the next public holiday of this name, in the user's region."""
    language: Language = "en" if name.plain.isascii() else "zh"
    for ahead in range(1, 367):
        day = request.today + dt.timedelta(days=ahead)
        if name.plain in (holiday_on(day, request.settings.holidays, language) or "").casefold():
            return day - dt.timedelta(days=1)
    return None


def meetings_named(name: Phrase, request: ReaderInput) -> list[Locked]:
    said, timed = topics.words(name.text), [meeting for meeting in request.locked if meeting.start]
    if not said:
        # "1:1" has no word to go by.
        bare = name.without("filler").text
        return [meeting for meeting in timed if ":" in bare and bare in meeting.title]
    return [meeting for meeting in timed if said <= topics.words(meeting.title)]


def time_of(hour: ClockTime, part: str | None = None, after: dt.time = dt.time(7)) -> dt.time:
    """Morning or afternoon: by the part of the day if one is named, else the first not before `after`."""
    time, part = hour.time, hour.part or part
    if hour.exact:
        return time
    early, late = time.replace(hour=time.hour % 12), time.replace(hour=time.hour % 12 + 12)
    if part == "night":
        return early if early.hour < 5 else late
    if part == "noon":
        return early if early.hour > 9 else late
    if part in ("morning", "dawn"):
        return late if part == "morning" and time.hour == 12 else early
    return late if part in ("afternoon", "evening") or early < after else early


def span_of(expr: TimeExpr, part: str | None = None) -> tuple[dt.time, dt.time]:
    assert expr.hour and expr.end
    start = time_of(expr.hour, part)
    if expr.end.exact and not expr.hour.part:
        late = time_of(expr.hour, "afternoon")
        start = late if late < expr.end.time else time_of(expr.hour, "morning")
    return start, time_of(expr.end, after=start)


def _groups(phrase: Phrase) -> list[_TimeGroup]:
    groups: list[_TimeGroup] = []
    for at, cell in enumerate(phrase.cells):
        if not isinstance(cell, TimeExpr):
            continue
        kinds = {expr.kind for expr in groups[-1].times} if groups else {"LENGTH"}
        gap = phrase.plain[groups[-1].end : at] if groups else ""
        if not {"LENGTH", cell.kind} & kinds and not cell.minutes and patterns.matches("time_glue", gap):
            groups[-1].times.append(cell)
            groups[-1].end = at + 1
        else:
            groups.append(_TimeGroup([cell], at, at + 1))
    return groups


def _with_role(group: _TimeGroup, phrase: Phrase) -> _TimeGroup:
    """Widen a group over its prepositions, and take its role from them."""
    plain = phrase.plain
    before = after = None
    for pattern, role in patterns.table("after_time", plain):
        if found := pattern.match(plain[group.end : group.end + _REACH]):
            after, group.end = role, group.end + found.end() * (role != "owned")
            break
    following = Phrase.literal(plain[group.end : group.end + _REACH])[:]
    for pattern, role in patterns.table("before_time", plain, " ?$"):
        if found := pattern.search(plain, max(group.start - _REACH, 0), group.start):
            if role == "object":
                # In "plan next week", the week is what is planned.
                before = role if group.times[0].kind == "DATE" and not following.without("any_time") else None
            elif role == "moved":
                # "改周五交" moves the task, whatever follows the day.
                after = "at"
            elif role != "owned":
                before, group.start = role, found.start()
            elif plain[group.end : group.end + 2].strip().isalnum() and not following.starts("not_a_noun"):
                before = role
            break
    group.role = after if after and after != "at" else before or "at"
    arranged = phrase[: group.start].find("arranges") and not phrase.starts("reschedules")
    if group.role == "for" and not group.times[0].minutes and arranged:
        group.role = "owned"
    for _ in range(4 * (group.role != "owned")):
        reach = max(group.start - _REACH, 0)
        padding = (pattern.search(plain, reach, group.start) for pattern in patterns.get("padded", plain))
        group.start = next((found.start() for found in padding if found), group.start)
    return group


def _apply(
    when: When, group: _TimeGroup, part: str | None, day: dt.date | None, request: ReaderInput
) -> bool:
    first = group.times[0]
    if first.minutes:
        return _length(when, first.minutes, group.role, request)
    date = next((expr.date for expr in group.times if expr.date and expr.kind == "DATE"), None)
    date = date or next((expr.date for expr in group.times if expr.date), None)
    slot = next((SLOTS[expr.part] for expr in group.times if expr.part), None)
    start, minutes = _clock_time(group, part, day, request)
    if group.role == "not":
        when.until = when.until if date != request.date or slot else date
        return True
    if group.role == "until":
        when.until = when.until or date
        when.start, when.slot = (when.start, when.slot) if date else (start, slot)
        return True
    if group.role == "due" or any(expr.limit for expr in group.times):
        if when.due:
            return False
        due_day = date or day or request.date
        when.due = clock.at(due_day, start, request.settings) if start else due_day
        when.slot = when.slot or (slot if due_day == request.date and not start else None)
        when.repeat = when.repeat or next((expr.rule for expr in group.times if expr.rule), None)
        return True
    if date and group.role == "after" and not (start or slot):
        date += dt.timedelta(days=1)
    if (date and when.is_not_on(date)) or (start and when.start):
        return False
    rules = [rule for rule in (when.repeat, *(expr.rule for expr in group.times)) if rule]
    when.repeat = max(rules, key=len, default=None)
    when.date, when.slot, when.start = when.date or date, when.slot or slot, when.start or start
    when.minutes = when.minutes or minutes
    return True


def _length(when: When, minutes: int, role: str, request: ReaderInput) -> bool:
    if role in ("in", "after") and not when.start:
        then = request.now.astimezone(dt.UTC) + dt.timedelta(minutes=minutes)
        moment = then.astimezone(request.now.tzinfo)
        when.date, when.start = clock.date_of(moment, request.settings), dt.time(moment.hour, moment.minute)
        return True
    if role == "not" or when.minutes:
        return role == "not"
    when.minutes = minutes
    return True


def _clock_time(
    group: _TimeGroup, part: str | None, day: dt.date | None, request: ReaderInput
) -> tuple[dt.time | None, int | None]:
    for expr in group.times:
        if expr.end:
            start, end = span_of(expr, part)
            return start, ((end.hour - start.hour) * 60 + end.minute - start.minute) % DAY_MINUTES or None
        if expr.hour:
            is_today = (day or request.date) == request.now.date() and not any(m.rule for m in group.times)
            earliest = max(dt.time(7), request.now.time() if is_today else dt.time())
            return time_of(expr.hour, part, earliest), None
    return None, None
