"""RRULEs: tidying those that files hold, and expanding one to clock times in bounded time.

A stored task's repeat goes by whole days and by what was done; that is `domain.repeats`.
"""

import calendar
import datetime as dt
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile
from typing import Self

from dateutil.rrule import rrulestr

from daydraft.domain.models.values import FIRST_YEAR, LAST_YEAR

MAX_A_DAY = 48
HORIZON = dt.timedelta(days=40 * 366)
"""The calendar has shown every combination of date and weekday within this time."""

_RANGES = {
    "INTERVAL": (1, 10_000),
    "COUNT": (1, 10**9),
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYMONTH": (1, 12),
    "BYSETPOS": (-366, 366),
}
_WEEKDAY = "(MO|TU|WE|TH|FR|SA|SU)"
_NTH_WEEKDAY = rf"([+-]?([1-9]|[1-4]\d|5[0-3]))?{_WEEKDAY}"
_SHAPES = {
    "FREQ": "SECONDLY|MINUTELY|HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY",
    "UNTIL": r"\d{8}(T\d{6})?Z?",
    "BYDAY": f"{_NTH_WEEKDAY}(,{_NTH_WEEKDAY})*",
    "WKST": _WEEKDAY,
}
_PERIOD_DAYS = {"DAILY": 1, "WEEKLY": 7}


@dataclass(frozen=True)
class Rule:
    parts: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Vendors' own keys are dropped. Raises ValueError for what is no rule."""
        pairs = (part.partition("=") for part in re.sub(r"^RRULE:|\s", "", text.upper()).split(";"))
        parts = {key: value for key, _, value in pairs if value and (key in _RANGES or key in _SHAPES)}
        if parts.get("COUNT") in ("0", "-1"):
            del parts["COUNT"]
        if "FREQ" not in parts:
            raise ValueError("it has no FREQ")
        for key, value in parts.items():
            if not _allowed(key, value):
                raise ValueError(f"{key} cannot be {value[:20]}")
        if "UNTIL" in parts:
            stamp(parts["UNTIL"])
        return cls(parts)

    def __str__(self) -> str:
        order = sorted(self.parts.items(), key=lambda part: part[0] != "FREQ")
        return ";".join(f"{key}={value}" for key, value in order if (key, value) != ("INTERVAL", "1"))

    def changed(self, **parts: str | None) -> "Rule":
        return Rule({key: value for key, value in {**self.parts, **parts}.items() if value})

    @property
    def within_a_day(self) -> bool:
        return self.parts["FREQ"] in ("SECONDLY", "MINUTELY", "HOURLY")

    @property
    def times_a_day(self) -> int:
        return math.prod(self.parts.get(key, "").count(",") + 1 for key in ("BYHOUR", "BYMINUTE", "BYSECOND"))

    @property
    def is_yearly_change(self) -> bool:
        start = dt.datetime(2000, 1, 1)
        return (
            self.parts["FREQ"] == "YEARLY"
            and self.times_a_day == 1
            and 0
            < len(list(islice(self.changed(COUNT=None).starts(start, start, start.replace(2003)), 9)))
            < 9
        )

    def ever_falls(self, anchor: dt.datetime) -> bool:
        return any(self.starts(anchor, anchor, anchor + HORIZON))

    def until(self, zone: dt.tzinfo) -> dt.datetime:
        """The last possible start on the zone's clock. A date counts in whole, whatever the start's type."""
        if "UNTIL" not in self.parts or self.parts["UNTIL"] > str(LAST_YEAR):
            return dt.datetime.max
        end = stamp(max(self.parts["UNTIL"], f"{FIRST_YEAR}0101"))
        if not isinstance(end, dt.datetime):
            return dt.datetime.combine(end, dt.time.max)
        return end.astimezone(zone).replace(tzinfo=None) if end.tzinfo else end

    def starts(self, anchor: dt.datetime, first: dt.datetime, last: dt.datetime) -> Iterator[dt.datetime]:
        """Clock times from `first` to `last`. UNTIL needs a zone, so the caller folds it into `last`."""
        if last < max(first, anchor):
            return
        days = _PERIOD_DAYS.get(self.parts["FREQ"], 0) * int(self.parts.get("INTERVAL", 1))
        count = self.parts.get("COUNT")
        if count and int(count) >= ((last - anchor).days + 2) * self.times_a_day:
            count = None
        if days and not count:
            anchor += dt.timedelta(days=max(0, (first - anchor).days // days - 1) * days)
        # dateutil looks for the next match until the year 9999, which takes a rule for 30 February
        # many seconds. Years with the same calendar just before 9999 give the same answer at once.
        shift = _latest_twin(anchor.year - 1, last.year + 1)
        rule = rrulestr(
            str(self.changed(UNTIL=None, COUNT=count)), dtstart=anchor.replace(year=anchor.year + shift)
        )
        found = (start.replace(year=start.year - shift) for start in _up_to(rule, last, shift))
        try:
            yield from (start for start in found if start >= first)
        except (IndexError, ValueError):  # dateutil's answer to a month's ninth Monday, or the year 10000
            return


def stamp(text: str) -> dt.date:
    """A date or time as iCalendar and Taskwarrior write it: 20260323, 20260323T170000Z."""
    text = text.strip().upper()
    if "T" in text or ":" in text:
        return dt.datetime.fromisoformat(text)
    return dt.date.fromisoformat(text.removesuffix("Z"))


def _up_to(starts: Iterable[dt.datetime], last: dt.datetime, shift: int) -> Iterator[dt.datetime]:
    end = last.replace(year=last.year + shift)
    return takewhile(lambda start: start <= end, starts)


def _allowed(key: str, value: str) -> bool:
    if key in _SHAPES:
        return bool(re.fullmatch(_SHAPES[key], value, re.ASCII))
    low, high = _RANGES[key]
    numbers = value.split(",") if key.startswith("BY") else [value]
    return all(
        re.fullmatch(r"[+-]?[0-9]{1,10}", n) and low <= int(n) <= high and (int(n) or not low)
        for n in numbers
    )


@lru_cache(maxsize=1024)
def _latest_twin(first: int, last: int) -> int:
    """The largest shift after which these years have the same weekdays and leap days."""

    def shape(year: int) -> tuple[int, bool]:
        return calendar.weekday(year, 1, 1), calendar.isleap(year)

    shifts = range(dt.MAXYEAR - last, 0, -1)
    return next((s for s in shifts if all(shape(y) == shape(y + s) for y in range(first, last + 1))), 0)
