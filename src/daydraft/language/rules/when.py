"""What the time expressions of one clause say together, given the words around them."""

import datetime as dt
import re
from dataclasses import dataclass

from daydraft.domain.models.cards import Locked
from daydraft.domain.models.reading import ReaderInput
from daydraft.domain.models.values import DAY_MINUTES, Slot
from daydraft.domain.text import topics
from daydraft.domain.time import clock
from daydraft.language.rules import grammar
from daydraft.language.rules.marks import Hour, Mark
from daydraft.language.rules.phrase import Phrase

SLOTS: dict[str, Slot] = {
    "dawn": "morning",
    "morning": "morning",
    "noon": "afternoon",
    "afternoon": "afternoon",
    "evening": "evening",
    "night": "evening",
    "anytime": "anytime",
}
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
    not_slot: Slot | None = None
    total: bool = False
    """The minutes are the new length ("down to 30 min"), whatever else the clause says."""

    def is_not_on(self, day: dt.date) -> bool:
        return self.date not in (None, day)

    def __bool__(self) -> bool:
        return any(
            (self.date, self.slot, self.start, self.due, self.minutes, self.repeat, self.until, self.not_slot)
        )


@dataclass
class _Run:
    """Marks that name one moment, such as "Friday at 5", with the words that govern them."""

    marks: list[Mark]
    start: int
    end: int
    role: str = "at"


def take_when(phrase: Phrase, situation: ReaderInput, *, of_task: bool = False) -> tuple[When, Phrase]:
    """The clause's times, and the clause without them. A time that is not used stays in the words."""
    when = When()
    runs = [_governed(run, phrase) for run in _runs(phrase)]
    if len(runs) > 1:
        for run in runs[:-1]:
            if run.role == "from" and bool(run.marks[0].minutes) == bool(runs[-1].marks[0].minutes):
                run.role = "aside"
    usable = [
        mark for run in runs if run.role not in ("owned", "object", "aside", "not") for mark in run.marks
    ]
    part = next(
        (mark.part for mark in usable if mark.part), "evening" if phrase.find("evening_hint") else None
    )
    day = next((mark.date for mark in usable if mark.date), None)
    used = []
    for run in runs:
        if run.role == "object":
            continue
        if run.role == "owned":
            if run.marks[0].minutes or not phrase[: run.start].without("article"):
                _apply(when, run, part, day, situation)
        elif of_task and run.role == "until":
            # In "study until 5" it is when the task ends, which only a repeat has a field for.
            if when.repeat and (last := run.marks[0].date):
                when.repeat += f";UNTIL={last:%Y%m%d}"
                used.append((run.start, run.end))
        elif run.role == "aside" or _apply(when, run, part, day, situation):
            used.append((run.start, run.end))
            if run.marks[0].minutes and Phrase.literal(phrase[run.start : run.end].plain).find("towards"):
                when.total = True
    if not when.due and (found := phrase.find("before_event")):
        when.due = _start_of(phrase.group(found, "name"), situation)
        used += [found.span()] if when.due else []
    if when.start:
        when.slot = None
    return when, phrase.cut(used)


def _start_of(name: Phrase, situation: ReaderInput) -> dt.datetime | None:
    """When the one meeting still ahead that has this name begins."""
    meant = situation.locked if name.equals("any_meeting") else meetings_named(name, situation)
    ahead = [item.start for item in meant if item.start and item.start > situation.now]
    return ahead[0] if len(ahead) == 1 else None


def meetings_named(name: Phrase, situation: ReaderInput) -> list[Locked]:
    said = topics.words(name.text)
    return [item for item in situation.locked if item.start and said and said <= topics.words(item.title)]


def time_of(hour: Hour, part: str | None = None, after: dt.time = dt.time(7)) -> dt.time:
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


def span_of(mark: Mark, part: str | None = None) -> tuple[dt.time, dt.time]:
    assert mark.hour and mark.end
    start = time_of(mark.hour, part)
    if mark.end.exact and not mark.hour.part:
        late = time_of(mark.hour, "afternoon")
        start = late if late < mark.end.time else time_of(mark.hour, "morning")
    return start, time_of(mark.end, after=start)


def _runs(phrase: Phrase) -> list[_Run]:
    runs: list[_Run] = []
    for at, cell in enumerate(phrase.cells):
        if not isinstance(cell, Mark):
            continue
        kinds = {mark.kind for mark in runs[-1].marks} if runs else {"LENGTH"}
        gap = phrase.plain[runs[-1].end : at] if runs else ""
        if (
            not {"LENGTH", cell.kind} & kinds
            and not cell.minutes
            and any(glue.fullmatch(gap) for glue in grammar.patterns("time_glue", gap))
        ):
            runs[-1].marks.append(cell)
            runs[-1].end = at + 1
        else:
            runs.append(_Run([cell], at, at + 1))
    return runs


def _governed(run: _Run, phrase: Phrase) -> _Run:
    """Widen a run over its prepositions, and take its role from them."""
    plain = phrase.plain
    before = after = None
    for pattern, role in grammar.table("after_time", plain):
        if found := pattern.match(plain[run.end : run.end + _REACH]):
            after, run.end = role, run.end + found.end() * (role != "owned")
            break
    following = Phrase.literal(plain[run.end : run.end + _REACH])[:]
    for pattern, role in grammar.table("before_time", plain, " ?$"):
        if found := pattern.search(plain, max(run.start - _REACH, 0), run.start):
            if role == "object":
                # In "plan next week", the week is what is planned.
                before = role if run.marks[0].kind == "DATE" and not following.without("any_time") else None
            elif role == "moved":
                # "改周五交" moves the task, whatever follows the day.
                after = "at"
            elif role != "owned":
                before, run.start = role, found.start()
            elif plain[run.end : run.end + 2].strip().isalnum() and not following.starts("unowned"):
                before = role
            break
    run.role = after if after and after != "at" else before or "at"
    if (
        run.role == "for"
        and not run.marks[0].minutes
        and phrase[: run.start].find("arranges")
        and not phrase.starts("reschedules")
    ):
        run.role = "owned"
    for _ in range(4 * (run.role != "owned")):
        if found := _padding(plain, run.start):
            run.start = found.start()
    return run


def _padding(plain: str, end: int) -> re.Match[str] | None:
    found = (p.search(plain, max(end - _REACH, 0), end) for p in grammar.patterns("padded", plain))
    return next(filter(None, found), None)


def _apply(when: When, run: _Run, part: str | None, day: dt.date | None, situation: ReaderInput) -> bool:
    first = run.marks[0]
    if first.minutes:
        return _length(when, first.minutes, run.role, situation)
    date = next((mark.date for mark in run.marks if mark.date and mark.kind == "DATE"), None)
    date = date or next((mark.date for mark in run.marks if mark.date), None)
    slot = next((SLOTS[mark.part] for mark in run.marks if mark.part), None)
    start, minutes = _clock_time(run, part, day, situation)
    if run.role == "not":
        when.not_slot = slot
        when.until = when.until if date != situation.date or slot else date
        return True
    if run.role == "until":
        when.until = when.until or date
        when.start, when.slot = (when.start, when.slot) if date else (start, slot)
        return True
    if run.role == "due" or any(mark.limit for mark in run.marks):
        if when.due:
            return False
        due_day = date or day or situation.date
        when.due = clock.at(due_day, start, situation.settings) if start else due_day
        when.slot = when.slot or (slot if due_day == situation.date and not start else None)
        when.repeat = when.repeat or next((mark.rule for mark in run.marks if mark.rule), None)
        return True
    if date and run.role == "after" and not (start or slot):
        date += dt.timedelta(days=1)
    if (date and when.is_not_on(date)) or (start and when.start):
        return False
    rules = [rule for rule in (when.repeat, *(mark.rule for mark in run.marks)) if rule]
    when.repeat = max(rules, key=len, default=None)
    when.date, when.slot, when.start = when.date or date, when.slot or slot, when.start or start
    when.minutes = when.minutes or minutes
    return True


def _length(when: When, minutes: int, role: str, situation: ReaderInput) -> bool:
    if role in ("in", "after") and not when.start:
        moment = (situation.now.astimezone(dt.UTC) + dt.timedelta(minutes=minutes)).astimezone(
            situation.now.tzinfo
        )
        when.date, when.start = clock.date_of(moment, situation.settings), dt.time(moment.hour, moment.minute)
        return True
    if role == "not" or when.minutes:
        return role == "not"
    when.minutes = minutes
    return True


def _clock_time(
    run: _Run, part: str | None, day: dt.date | None, situation: ReaderInput
) -> tuple[dt.time | None, int | None]:
    for mark in run.marks:
        if mark.end:
            start, end = span_of(mark, part)
            return start, ((end.hour - start.hour) * 60 + end.minute - start.minute) % DAY_MINUTES or None
        if mark.hour:
            is_today = (day or situation.date) == situation.now.date() and not any(m.rule for m in run.marks)
            return time_of(
                mark.hour, part, max(dt.time(7), situation.now.time() if is_today else dt.time())
            ), None
    return None, None
