"""The working time of one day, and what is left of it."""

import datetime as dt
from collections.abc import Iterable

from daydraft.domain.models.settings import DayPart, Settings
from daydraft.domain.models.values import WEEKDAYS, Slot
from daydraft.domain.time.clock import at, local, minutes_between
from daydraft.domain.time.holidays import holiday_on, is_make_up_day

Span = tuple[dt.datetime, dt.datetime]
SLOTS: tuple[Slot, ...] = ("morning", "afternoon", "evening")
_NOON, _EVENING = dt.time(12), dt.time(18)


def is_workday(day: dt.date, settings: Settings) -> bool:
    if away_part(day, settings) == "all":
        return False
    if day in settings.day_limits or is_make_up_day(day, settings.holidays):
        return True
    return WEEKDAYS[day.weekday()] in settings.workdays and not holiday_on(day, settings.holidays)


def daily_limit(day: dt.date, settings: Settings) -> int:
    part = away_part(day, settings)
    if part == "all":
        return 0
    usual = settings.daily_minutes if is_workday(day, settings) else settings.off_day_minutes
    return settings.day_limits.get(day, usual // 2 if part else usual)


def away_part(day: dt.date, settings: Settings) -> DayPart | None:
    parts = {away.part for away in settings.away if away.first <= day <= away.last}
    return None if not parts else parts.pop() if len(parts) == 1 else "all"


def away_spans(day: dt.date, settings: Settings) -> list[Span]:
    part = away_part(day, settings)
    if part is None:
        return []
    morning, afternoon = halves(day, settings)
    start, end = {"morning": morning, "afternoon": afternoon}.get(part, (morning[0], afternoon[1]))
    return [(start, end)] if start < end else []


def halves(day: dt.date, settings: Settings) -> tuple[Span, Span]:
    """The working hours before and after noon. Hours that do not span noon divide in the middle."""
    first, last = working_hours(day, settings)
    noon = dt.datetime.combine(day, _NOON, first.tzinfo)
    middle = noon if first < noon < last else first + dt.timedelta(minutes=minutes_between(first, last) // 2)
    return (first, middle), (middle, last)


def before_leave(day: dt.date, settings: Settings) -> dt.date:
    """The day itself or, if it falls in a run of free days with leave or a holiday, the workday before."""
    earlier, has_leave = day, False
    while (settings.away or settings.holidays) and (day - earlier).days < 60:
        if is_workday(earlier, settings):
            return earlier if has_leave else day
        has_leave = has_leave or WEEKDAYS[earlier.weekday()] in settings.workdays
        earlier -= dt.timedelta(days=1)
    return day


def working_hours(day: dt.date, settings: Settings) -> Span:
    """Hours that end at or before their start run past midnight."""
    last = day + dt.timedelta(days=settings.day_end <= settings.day_start)
    zone = settings.zone
    return dt.datetime.combine(day, settings.day_start, zone), dt.datetime.combine(
        last, settings.day_end, zone
    )


def slot_span(day: dt.date, slot: Slot, settings: Settings) -> Span:
    """The small hours that still belong to a day count as its evening."""
    zone = settings.zone
    midnight = dt.datetime.combine(day, dt.time(), zone)
    noon, evening = dt.datetime.combine(day, _NOON, zone), dt.datetime.combine(day, _EVENING, zone)
    end = max(midnight + dt.timedelta(days=1), working_hours(day, settings)[1])
    spans = {"morning": (midnight, noon), "afternoon": (noon, evening), "evening": (evening, end)}
    return spans.get(slot, (midnight, end))


def slot_at(moment: dt.datetime, day: dt.date, settings: Settings) -> Slot:
    wall = local(moment, settings)
    if wall.date() > day or wall.time() >= _EVENING:
        return "evening"
    return "morning" if wall.date() < day or wall.time() < _NOON else "afternoon"


def is_outside(day: dt.date, slot: Slot | None, start: dt.time | None, settings: Settings) -> bool:
    """Whether something placed there lies outside working hours, and so uses none of the capacity."""
    if start is not None:
        first, last = working_hours(day, settings)
        return not first <= at(day, start, settings) < last
    if slot is None or slot == "anytime":
        return False
    return free_minutes([working_hours(day, settings)], slot_span(day, slot, settings)) == 0


def without(span: Span, busy: Iterable[Span]) -> list[Span]:
    """What is free of a span; overlapping meetings count once."""
    cursor, end = span
    free = []
    for start, stop in sorted(busy):
        if stop > start and cursor < start and cursor < end:
            free.append((cursor, min(start, end)))
        if stop > start:
            cursor = max(cursor, stop)
    return [*free, (cursor, end)] if cursor < end else free


def free_minutes(free: Iterable[Span], within: Span | None = None) -> int:
    if within:
        free = [(max(start, within[0]), min(end, within[1])) for start, end in free]
    return sum(max(0, minutes_between(start, end)) for start, end in free)
