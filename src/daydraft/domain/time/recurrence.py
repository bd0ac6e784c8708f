"""The RRULE engine, and repeating tasks: each is one record, dated at its first open occurrence."""

import calendar
import datetime as dt
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task, Template
from daydraft.domain.models.values import FIRST_YEAR, LAST_YEAR
from daydraft.domain.time.clock import date_of, local
from daydraft.domain.time.holidays import holiday_on, is_make_up_day

_DAY = dt.timedelta(days=1)
_A_MONDAY = dt.date(2001, 1, 1)
MAX_A_DAY = 48
HORIZON = dt.timedelta(days=40 * 366)
"""The calendar has shown every combination of date and weekday within this time."""

_RANGES = {
    "INTERVAL": (1, 99_999),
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
    ignored: tuple[str, ...] = ()
    """The parts that `parse` does not know, such as TT_SKIP=HOLIDAY."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """The first rule in the text. Raises ValueError if it is no rule."""
        line = re.sub(r"(DTSTART|EXDATE|RDATE)\S*|\s", "", text.upper()).removeprefix("RRULE:")
        pairs = [part.partition("=") for part in line.partition("RRULE:")[0].split(";")]
        parts = {key: value for key, _, value in pairs if value and (key in _RANGES or key in _SHAPES)}
        if parts.get("COUNT") in ("0", "-1"):
            del parts["COUNT"]
        if "FREQ" not in parts:
            raise ValueError("it has no FREQ")
        for key, value in parts.items():
            if not _allowed(key, value):
                raise ValueError(f"{key} cannot be {value[:20]}")
        if "UNTIL" in parts:
            parse_stamp(parts["UNTIL"])
        unknown = (f"{key}={value}" for key, _, value in pairs if value and key not in _RANGES | _SHAPES)
        return cls(parts, tuple(part for part in unknown if part not in ("RSCALE=GREGORIAN", "SKIP=OMIT")))

    def __str__(self) -> str:
        order = sorted(self.parts.items(), key=lambda part: part[0] != "FREQ")
        return ";".join(f"{key}={value}" for key, value in order if (key, value) != ("INTERVAL", "1"))

    def changed(self, **parts: object) -> "Rule":
        return Rule(
            {key: str(value) for key, value in {**self.parts, **parts}.items() if value}, self.ignored
        )

    @property
    def count(self) -> int:
        return int(self.parts.get("COUNT", 0))

    @property
    def names_days(self) -> bool:
        """Whether its days follow from the rule itself, and not from where it starts."""
        return bool(self.parts.keys() & {"BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"})

    @property
    def within_a_day(self) -> bool:
        return self.parts["FREQ"] in ("SECONDLY", "MINUTELY", "HOURLY")

    @property
    def times_a_day(self) -> int:
        return math.prod(self.parts.get(key, "").count(",") + 1 for key in ("BYHOUR", "BYMINUTE", "BYSECOND"))

    def ever_falls(self, anchor: dt.datetime) -> bool:
        return any(self.starts(anchor, anchor, anchor + HORIZON))

    def until(self, zone: dt.tzinfo) -> dt.datetime:
        """The last possible start on the zone's clock. A date counts in whole, whatever the start's type."""
        if "UNTIL" not in self.parts or self.parts["UNTIL"] > str(LAST_YEAR):
            return dt.datetime.max
        end = parse_stamp(max(self.parts["UNTIL"], f"{FIRST_YEAR}0101"))
        if not isinstance(end, dt.datetime):
            return dt.datetime.combine(end, dt.time.max)
        return end.astimezone(zone).replace(tzinfo=None) if end.tzinfo else end

    def skip_ahead(self, anchor: dt.datetime, first: dt.datetime) -> dt.datetime:
        """A later anchor that gives the same starts from `first` on, so that an old series is not walked."""
        days = _PERIOD_DAYS.get(self.parts["FREQ"], 0) * int(self.parts.get("INTERVAL", 1))
        periods = max(0, (first - anchor).days // days - 1) if days and not self.count else 0
        return anchor + dt.timedelta(days=periods * days)

    def starts(self, anchor: dt.datetime, first: dt.datetime, last: dt.datetime) -> Iterator[dt.datetime]:
        """Clock times from `first` to `last`. UNTIL needs a zone, so the caller folds it into `last`."""
        if last < max(first, anchor):
            return
        anchor = self.skip_ahead(anchor, first)
        # dateutil looks for the next match until the year 9999, which takes a rule for 30 February
        # many seconds. Years with the same calendar just before 9999 give the same answer at once.
        shift = _years_to_same_calendar(anchor.year - 1, last.year + 1)
        with suppress(IndexError, ValueError):  # dateutil's answer to a month's ninth Monday, or year 10000
            for shifted in rrulestr(
                str(self.changed(UNTIL=None)), dtstart=anchor.replace(anchor.year + shift)
            ):
                if (start := shifted.replace(shifted.year - shift)) > last:
                    return
                if start >= first:
                    yield start

    def days(self, anchor: dt.date, first: dt.date, zone: dt.tzinfo = dt.UTC) -> Iterator[dt.date]:
        """The rule's dates from `first` on, whatever its times of day."""
        begin, opens = (dt.datetime.fromordinal(day.toordinal()) for day in (anchor, first))
        # T235959Z is how many programs write "to the end of that date", in any zone.
        rule = self.changed(BYHOUR=None, BYMINUTE=None, BYSECOND=None)
        rule = rule.changed(UNTIL=self.parts.get("UNTIL", "").removesuffix("T235959Z"))
        last = min(rule.until(zone), max(begin, opens, dt.datetime(2060, 1, 1)) + HORIZON)
        return (start.date() for start in rule.starts(begin, opens, last))

    def first_day(self, anchor: dt.date, first: dt.date, zone: dt.tzinfo = dt.UTC) -> dt.date | None:
        return next(self.days(anchor, first, zone), None) if FIRST_YEAR <= first.year <= LAST_YEAR else None


def listed_dates(repeat: str, name: str) -> list[dt.date]:
    """The values of a repeat's DTSTART, EXDATE or RDATE lines."""
    lines = re.findall(rf"{name}\S*:(\S+)", repeat.upper())
    moments = [parse_stamp(value) for line in lines for value in line.split(",")]
    if not all(FIRST_YEAR <= moment.year <= LAST_YEAR for moment in moments):
        raise ValueError("a year is out of range")
    return moments


def parse_stamp(text: str) -> dt.date:
    """A date or time as iCalendar and Taskwarrior write it: 20260323, 20260323T170000Z."""
    text = text.strip().upper()
    if "T" in text or ":" in text:
        return dt.datetime.fromisoformat(text)
    return dt.date.fromisoformat(text.removesuffix("Z"))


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
def _years_to_same_calendar(first: int, last: int) -> int:
    """The largest shift after which these years have the same weekdays and leap days."""

    def shape(year: int) -> tuple[int, bool]:
        return calendar.weekday(year, 1, 1), calendar.isleap(year)

    shifts = range(dt.MAXYEAR - last, 0, -1)
    return next((s for s in shifts if all(shape(y) == shape(y + s) for y in range(first, last + 1))), 0)


def frequency(repeat: str) -> tuple[str, int]:
    """The rule's FREQ and INTERVAL."""
    freq, interval = re.search(r"FREQ=(\w+)", repeat.upper()), re.search(r"INTERVAL=(\d+)", repeat.upper())
    return freq[1] if freq else "DAILY", int(interval[1]) if interval else 1


def weekdays(repeat: str) -> set[str]:
    """The days of the week that it keeps to. "The last workday of the month" keeps to none."""
    named = re.search(r"BYDAY=([A-Z,]+)(?![^;\s])", repeat.upper())
    return set(named[1].split(",")) if named and "BYSETPOS" not in repeat.upper() else set()


def is_every_workday(repeat: str) -> bool:
    """Monday to Friday, which is how "every workday" is stored."""
    return weekdays(repeat) == {"MO", "TU", "WE", "TH", "FR"} and frequency(repeat)[1] == 1


def is_obligation(task: Task) -> bool:
    """Whether a missed occurrence is still owed. A habit's is not."""
    if task.if_missed or not task.repeat:
        return task.if_missed == "keep"
    freq, interval = frequency(task.repeat)
    return {"DAILY": 1, "WEEKLY": 7}.get(freq, 28) * interval >= 28


def is_frequent(repeat: str) -> bool:
    """Whether it comes round more than once a week."""
    freq, interval = frequency(repeat)
    if days := weekdays(repeat):
        return len(days) > 1
    return freq == "DAILY" and interval < 7


def occurrence(task: Task, day: dt.date, settings: Settings) -> dt.date | None:
    """The open occurrence as seen from `day`: a missed obligation, today's, or the next. None if it ended."""
    own = own_date(task, settings)
    if not task.repeat:
        return own
    done = task.completed_on
    if task.repeat_from == "completion":
        if done and (own is None or own <= done):
            return _after_completion(task.repeat, done)
        return own or day
    anchor = _anchor(task, day, settings)
    floor = done + _DAY if done else dt.date.min
    if not is_obligation(task):
        # One occurrence may have been moved off the schedule.
        moved = own and max(own, task.planned_for or own)
        if moved and moved >= max(day, floor) and not rests_on(task.repeat, moved, settings):
            return moved
        return _next(task.repeat, anchor, max(day, floor, own or day), settings)
    if own:
        return own if own >= floor else _next(task.repeat, anchor, floor, settings)
    missed, coming = _around(task.repeat, anchor, max(day, floor), settings.zone)
    has_begun = task.created_on or "DTSTART" in task.repeat.upper()
    return missed if missed and missed >= floor and has_begun and coming != day else coming


def moved_to(task: Task, day: dt.date, settings: Settings) -> Task:
    """The task with its own date on `day` and its clock times as they were."""
    shift = day - (own_date(task, settings) or day)

    def moved(moment: dt.date | None) -> dt.date | None:
        wall = local(moment, settings) if isinstance(moment, dt.datetime) else moment
        return wall and wall + shift

    dates = {name: moved(getattr(task, name)) for name in ("due", "start", "end")}
    return task.model_copy(update={**dates, "planned_for": None if task.due or task.start else day})


def anchored(task: Task, day: dt.date, settings: Settings) -> str | None:
    """The task's rule with its anchor written in, so that moving the task does not move its schedule."""
    if not task.repeat or task.repeat_from == "completion" or "DTSTART" in task.repeat.upper():
        return task.repeat
    anchor = _anchor(task, day, settings)
    rule = task.repeat if ":" in task.repeat else f"RRULE:{task.repeat}"
    return f"DTSTART:{anchor:%Y%m%d}\n{rule}"


def _anchor(task: Task, day: dt.date, settings: Settings) -> dt.date:
    """Where the schedule starts. So many times, with no date to count from, start when first taken up."""
    if dated := own_date(task, settings) or task.created_on:
        return dated
    return task.completed_on or day if "COUNT=" in (task.repeat or "").upper() else _A_MONDAY


def begun_on(task: Task, day: dt.date, settings: Settings) -> Task:
    """The task as it is once taken up on this day, if its count has nothing else to start from."""
    is_waiting = task.repeat and not task.created_on and _anchor(task, dt.date.max, settings) == dt.date.max
    return task.model_copy(update={"created_on": day}) if is_waiting else task


def has_ended(task: Task, day: dt.date, settings: Settings) -> bool:
    """Whether a repeat has run out with nothing owed. Only a tick on its last day would have closed it."""
    return bool(task.repeat) and occurrence(task, day, settings) is None


def own_date(task: Task, settings: Settings) -> dt.date | None:
    moment = task.due or task.start or task.planned_for
    return moment and date_of(moment, settings)


def applies_on(template: Template, day: dt.date, settings: Settings) -> bool:
    """Whether a template takes part unasked."""
    if template.owner == "official":
        return False
    if not template.repeat:
        return template.auto_apply
    return _next(template.repeat, template.created_on or _A_MONDAY, day, settings) == day


def next_after_finishing(task: Task, on: dt.date, settings: Settings) -> dt.date | None:
    if not task.repeat:
        return None
    if task.repeat_from == "completion":
        return _after_completion(task.repeat, on)
    own = own_date(task, settings)
    # A habit done off schedule makes up for one that was missed, if any, and leaves the next standing.
    made_up = own is not None and own <= on and not is_obligation(task)
    current = on if made_up else occurrence(task, on, settings) or on
    anchor = _anchor(task, on, settings)
    return _next(task.repeat, anchor, max(current, on) + _DAY, settings)


def rests_on(repeat: str, day: dt.date, settings: Settings) -> bool:
    return bool(settings.holidays and is_every_workday(repeat) and holiday_on(day, settings.holidays))


def _next(repeat: str, anchor: dt.date, day: dt.date, settings: Settings) -> dt.date | None:
    """The first occurrence from `day` on. Every workday leaves out holidays and takes in make-up days."""
    before, coming = _around(repeat, anchor, day, settings.zone)
    if not (settings.holidays and is_every_workday(repeat)):
        return coming
    has_begun = before is not None or anchor <= day
    while coming and rests_on(repeat, coming, settings):
        coming = _around(repeat, anchor, coming + _DAY, settings.zone)[1]
    between = (day + n * _DAY for n in range((coming - day).days if coming and has_begun else 0))
    return next((date for date in between if is_make_up_day(date, settings.holidays)), coming)


def _within_each_month(rule: Rule, anchor: dt.date) -> Rule:
    """A plain monthly repeat from the 31st falls on a shorter month's last day. An RRULE would skip it."""
    is_plain = not any(key.startswith("BY") for key in rule.parts)
    if anchor.day <= 28 or not is_plain or rule.parts["FREQ"] not in ("MONTHLY", "YEARLY"):
        return rule
    days = ",".join(map(str, range(28, anchor.day + 1)))
    return rule.changed(BYMONTHDAY=days, BYSETPOS=-1, BYMONTH=rule.parts["FREQ"] == "YEARLY" and anchor.month)


def _after_completion(repeat: str, done: dt.date) -> dt.date | None:
    freq, interval = frequency(repeat)
    if "BY" not in repeat.upper() and freq in ("MONTHLY", "YEARLY"):
        # An RRULE would skip the months that have no 31st.
        return done + relativedelta(months=min(interval * (12 if freq == "YEARLY" else 1), 1200))
    return _around(re.sub(r"(?i)DTSTART\S*\s*", "", repeat), done, done + _DAY)[1]


@lru_cache(maxsize=4096)
def _around(
    repeat: str, anchor: dt.date, day: dt.date, zone: dt.tzinfo = dt.UTC
) -> tuple[dt.date | None, dt.date | None]:
    """The last occurrence before `day`, and the first from it on. A rule that cannot run has none."""
    before = None
    with suppress(ValueError):
        anchor = [*listed_dates(repeat, "DTSTART"), anchor][0]
        skipped = {moment.toordinal() for moment in listed_dates(repeat, "EXDATE")}
        for date in _within_each_month(Rule.parse(repeat), anchor).days(anchor, anchor, zone):
            if date.toordinal() not in skipped:
                if date >= day:
                    return before, date
                before = date
    return before, None
