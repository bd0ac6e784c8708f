"""Finds the time expressions in a text and works out their values."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dateutil.relativedelta import relativedelta

from daydraft.domain.models.values import FIRST_YEAR, LAST_YEAR
from daydraft.language.rules import patterns
from daydraft.language.rules.patterns import value
from daydraft.language.rules.time.numbers import as_digits

Located = tuple[int, int, "TimeExpr"]
Groups = dict[str, str]
_RRULE_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_FRIDAY, _SATURDAY = 4, 5


@dataclass(frozen=True)
class ClockTime:
    """A clock time as it was said. Unless `exact`, it may yet prove to be twelve hours later."""

    time: dt.time
    exact: bool = False
    part: str | None = None


@dataclass(frozen=True)
class TimeExpr:
    """One time expression. `kind` is a key of `characters.SYMBOLS`."""

    kind: str
    text: str = ""
    date: dt.date | None = None
    limit: bool = False
    """The date ends a period, as in "this week", so it is a deadline."""
    part: str | None = None
    hour: ClockTime | None = None
    end: ClockTime | None = None
    minutes: int | None = None
    rule: str | None = None
    weekdays: tuple[int, ...] = ()


def find_times(plain: str, today: dt.date) -> list[Located]:
    """Every time expression with its span, in order. Of two that overlap, the earlier pattern wins."""
    digits, origins = as_digits(plain)
    taken = [False] * len(digits)
    times = []
    for name, build in _BUILDERS.items():
        for (start, end), groups in _matches(name, digits):
            if start == end or any(taken[start:end]):
                continue
            try:
                expr = build(groups, today)
            except (ValueError, OverflowError):  # 31 February and the like stay words.
                continue
            taken[start:end] = [True] * (end - start)
            times.append((origins[start][0], origins[end - 1][1], expr))
    return _with_spans(sorted(times, key=lambda entry: entry[0]), plain)


def _matches(name: str, digits: str) -> Iterator[tuple[tuple[int, int], Groups]]:
    """The span and the groups of each match. A list of days gives one for each day."""
    for found in (one for pattern in patterns.get(name, digits) for one in pattern.finditer(digits)):
        groups = patterns.groups(found)
        if name != "listed_days":
            yield found.span("mark" if "mark" in found.re.groupindex else 0), groups
            continue
        for pattern in patterns.get("listed_day", digits):
            for day in pattern.finditer(digits, *found.span("days")):
                yield day.span(), groups | patterns.groups(day)


def _with_spans(times: list[Located], plain: str) -> list[Located]:
    """Join two clock times such as "2 to 4" into one span."""
    joined: list[Located] = []
    for start, end, expr in times:
        if joined and expr.kind == joined[-1][2].kind == "CLOCK":
            before, gap_start, first = joined[-1]
            gap = plain[gap_start:start]
            if patterns.matches("span_glue", gap) or (gap == " and " and plain[:before].endswith("between ")):
                joined[-1] = (before, end, replace(first, kind="SPAN", end=expr.hour))
                continue
        joined.append((start, end, expr))
    return joined


def _amount(text: str) -> float:
    return float(value("amount", text) or text.replace(",", ".") or 1)


def _length(found: Groups, today: dt.date) -> TimeExpr:
    hours = sum(_amount(found[key]) for key in ("hours", "fraction") if key in found)
    minutes = round(hours * 60 + _amount(found.get("minutes", "0")))
    if not 0 < minutes <= 100_000:
        raise ValueError(minutes)
    return TimeExpr("LENGTH", minutes=minutes)


def _slot(found: Groups, today: dt.date) -> TimeExpr:
    day = today if "today" in found else _offset(found, today)
    return TimeExpr("SLOT", part=value("part", found["part"]), date=day)


def _offset(found: Groups, today: dt.date) -> dt.date | None:
    return today + dt.timedelta(days=value("offset", found["offset"])) if "offset" in found else None


def _clock(found: Groups, today: dt.date) -> TimeExpr:
    if "named" in found:
        return TimeExpr("CLOCK", hour=ClockTime(dt.time(value("named_clock", found["named"])), exact=True))
    hour, minute = int(found["h"]), int(found.get("m", 0))
    exact = "ampm" in found or hour > 12 or found["h"].startswith("0")
    if "ampm" in found and hour <= 12:
        hour = hour % 12 + 12 * found["ampm"].startswith("p")
    if "part_hour" in found:
        minute = value("part_hour", found["part_hour"]) or int(found["part_hour"])
    if "to" in found:
        hour, minute = (hour - 1) % 24 or (0 if exact else 12), 60 - minute
    time = dt.time(0 if hour == 24 else hour, minute)
    part = value("part", found.get("part", ""))
    return TimeExpr("CLOCK", hour=ClockTime(time, exact, part), date=_offset(found, today))


def _date(found: Groups, today: dt.date) -> TimeExpr:
    if "day" in found:
        return TimeExpr("DATE", date=_calendar_day(found, today))
    if "monthly" in found:
        months = max(value("week", found.get("months", "")) or 0, 0)
        ends = value("edge", found.get("edge", "")) == -1
        day = today + relativedelta(months=months, day=31 if ends else 1)
        return TimeExpr("DATE", date=day if day >= today else day + relativedelta(months=1), limit=ends)
    week = value("week", found.get("week", ""))
    if "weeks" in found:
        week = int(found["weeks"])
    day, weekdays, limit = _offset(found, today) or today, [], False
    if "weekday" in found:
        weekdays = [value("weekday", found["weekday"])]
        day = _weekday(weekdays[0], week, today)
    elif "weekend" in found:
        weekdays = [_SATURDAY, _SATURDAY + 1]
        day = today if today.weekday() >= _SATURDAY and not week else _weekday(_SATURDAY, week, today)
    elif "edge" in found or week == 0:
        day, limit = _weekday(_FRIDAY if week or today.weekday() <= _FRIDAY else 6, week, today), True
    elif week:
        day = _weekday(0, abs(week), today)
    if "count" in found:
        frequency, size = value("unit", found["unit"])
        count = _amount(found["count"]) * size
        months = {"MONTHLY": count, "YEARLY": count * 12}.get(frequency, 0)
        days = {"DAILY": count, "WEEKLY": count * 7}.get(frequency, months % 1 * 30)
        day += relativedelta(months=int(months), days=int(days))
    return TimeExpr("DATE", date=day, weekdays=tuple(weekdays), limit=limit)


def _weekday(weekday: int, week: int | None, today: dt.date) -> dt.date:
    """In a named week (1 is next week); else the nearest, which for "coming" (-1) is never today."""
    ahead = weekday - today.weekday()
    if week and week > 0:
        return today + dt.timedelta(days=ahead + 7 * week)
    return today + dt.timedelta(days=ahead % 7 or (7 if week else 0))


def _calendar_day(found: Groups, today: dt.date) -> dt.date:
    day = int(found["day"])
    if "month" not in found:
        skip = max(value("week", found.get("months", "")) or 0, 0)
        choices = [today + relativedelta(months=skip + more, day=day) for more in range(3)]
    else:
        month = value("month", found["month"]) or int(found["month"])
        if month > 12 and not found.get("iso"):
            month, day = day, month
        if day > int(found.get("second_day", day)):
            # In "30 and 1 May" the month is the second day's.
            month = month - 1 or 12
        if "year" in found:
            year = int(found["year"]) + 2000 * (len(found["year"]) == 2)
            return dt.date(year if FIRST_YEAR <= year <= LAST_YEAR else 0, month, day)
        choices = [dt.date(today.year + more, month, 1) + relativedelta(day=day) for more in range(5)]
    # A date just gone is a missed one, not next year's.
    earliest = today - dt.timedelta(days=14 * ("month" in found))
    return min(choice for choice in choices if choice.day == day and choice >= earliest)


def _repeat(found: Groups, today: dt.date) -> TimeExpr:
    weekdays = value("day_set", found.get("set", "")) or _weekdays(found.get("days", ""))
    frequency, size = value("unit", found.get("unit", "")) or ("WEEKLY" if weekdays else "DAILY", 1)
    interval = size * (2 if "other" in found else int(found.get("count", 1)))
    day = int(found.get("day", 0)) or value("edge", found.get("edge", ""))
    if not interval or (day or 0) > 31:
        raise ValueError(found)
    nth = str(value("edge", found["nth"]) or found["nth"]) if "nth" in found else ""
    fields = {
        "FREQ": frequency,
        "INTERVAL": interval > 1 and interval,
        "BYDAY": ",".join(nth + _RRULE_DAYS[weekday] for weekday in weekdays),
        "BYMONTHDAY": day,
        "COUNT": "once" in found and len(weekdays),
    }
    if frequency == "MONTHLY" and (day or 0) > 28:
        # "On the 31st" does not mean to skip April.
        fields |= {"BYMONTHDAY": ",".join(map(str, range(28, day + 1))), "BYSETPOS": -1}
    rule = ";".join(f"{key}={setting}" for key, setting in fields.items() if setting)
    return TimeExpr("REPEAT", rule=rule, weekdays=tuple(weekdays), part=value("part", found.get("part", "")))


def _weekdays(text: str) -> list[int]:
    named = sorted(
        (found.start(), weekday)
        for pattern, weekday in patterns.table("weekday", text, "s?")
        for found in pattern.finditer(text.replace("-", " "))
    )
    days = [weekday for _, weekday in named]
    spaced = text.replace("-", " - ")
    if len(days) == 2 and any(glue.search(spaced) for glue in patterns.get("span_glue", text)):
        days = [(days[0] + step) % 7 for step in range((days[1] - days[0]) % 7 + 1)]
    return sorted(set(days))


_BUILDERS = {
    "repeat": _repeat,
    "listed_days": _date,
    "date": _date,
    "clock": _clock,
    "length": _length,
    "slot": _slot,
}
