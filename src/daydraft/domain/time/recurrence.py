"""Repeats. A repeating task is one record, and its own date is its earliest open occurrence."""

import datetime as dt
import re
from collections.abc import Iterator
from functools import lru_cache

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task, Template
from daydraft.domain.time.clock import date_of, local

_DAY = dt.timedelta(days=1)
_A_MONDAY = dt.date(2001, 1, 1)
# dateutil searches a rule that never matches (30 February) up to the year 9999. The calendar repeats
# every 400 years, so running it this many years on gives the same days and a short search.
_YEARS_ON = 7600


def frequency(repeat: str) -> tuple[str, int]:
    """The rule's FREQ and INTERVAL."""
    freq, interval = re.search(r"FREQ=(\w+)", repeat.upper()), re.search(r"INTERVAL=(\d+)", repeat.upper())
    return freq[1] if freq else "DAILY", int(interval[1]) if interval else 1


def weekdays(repeat: str) -> set[str]:
    """The days of the week that it keeps to. "The last workday of the month" keeps to none."""
    named = re.search(r"BYDAY=([A-Z,]+)(?![^;\s])", repeat.upper())
    return set(named[1].split(",")) if named and "BYSETPOS" not in repeat.upper() else set()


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
    anchor = own or task.created_on or _A_MONDAY
    floor = done + _DAY if done else dt.date.min
    if not is_obligation(task):
        return _around(task.repeat, anchor, max(day, floor, own or day))[1]
    if own:
        return own if own >= floor else _around(task.repeat, anchor, floor)[1]
    missed, coming = _around(task.repeat, anchor, max(day, floor))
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


def anchored(task: Task, settings: Settings) -> str | None:
    """The task's rule with its anchor written in, so that moving the task does not move its schedule."""
    if not task.repeat or task.repeat_from == "completion" or "DTSTART" in task.repeat.upper():
        return task.repeat
    anchor = own_date(task, settings) or task.created_on or _A_MONDAY
    rule = task.repeat if ":" in task.repeat else f"RRULE:{task.repeat}"
    return f"DTSTART:{anchor:%Y%m%d}\n{rule}"


def own_date(task: Task, settings: Settings) -> dt.date | None:
    moment = task.due or task.start or task.planned_for
    return moment and date_of(moment, settings)


def applies_on(template: Template, day: dt.date) -> bool:
    """Whether a template takes part unasked."""
    if template.owner == "official":
        return False
    if not template.repeat:
        return template.auto_apply
    return _around(template.repeat, template.created_on or _A_MONDAY, day)[1] == day


def next_after_finishing(task: Task, on: dt.date, settings: Settings) -> dt.date | None:
    if not task.repeat:
        return None
    if task.repeat_from == "completion":
        return _after_completion(task.repeat, on)
    own = own_date(task, settings)
    # A habit done off schedule makes up for one that was missed, if any, and leaves the next standing.
    made_up = own is not None and own <= on and not is_obligation(task)
    current = on if made_up else occurrence(task, on, settings) or on
    return _around(task.repeat, own or task.created_on or _A_MONDAY, max(current, on) + _DAY)[1]


def _after_completion(repeat: str, done: dt.date) -> dt.date | None:
    freq, interval = frequency(repeat)
    if "BY" not in repeat.upper() and freq in ("MONTHLY", "YEARLY"):
        # An RRULE would skip the months that have no 31st.
        return done + relativedelta(months=min(interval * (12 if freq == "YEARLY" else 1), 1200))
    return _around(re.sub(r"(?i)DTSTART\S*\s*", "", repeat), done, done + _DAY)[1]


@lru_cache(maxsize=4096)
def _around(repeat: str, anchor: dt.date, day: dt.date) -> tuple[dt.date | None, dt.date | None]:
    """The last occurrence before `day`, and the first from it on."""
    before = None
    for date in _dates(repeat.upper(), anchor):
        if date >= day:
            return before, date
        before = date
    return before, None


def _dates(repeat: str, anchor: dt.date) -> Iterator[dt.date]:
    def named(pattern: str) -> list[dt.date]:
        found = " ".join(re.findall(pattern, repeat))
        return [dt.date.fromisoformat(digits) for digits in re.findall(r"(\d{8})(?:T\d+)?", found)]

    line = next(part for part in repeat.split() if "FREQ=" in part).removeprefix("RRULE:")
    parts = [
        p for p in line.split(";") if p and not p.startswith(("UNTIL", "BYHOUR", "BYMINUTE", "BYSECOND"))
    ]
    try:
        first = [*named(r"DTSTART\S*:(\S+)"), anchor][0]
        last, skipped = [*named(r"UNTIL=(\w+)"), dt.date.max][0], set(named(r"EXDATE\S*:(\S+)"))
        start = dt.datetime(first.year + _YEARS_ON, first.month, first.day)
        for moment in rrulestr(";".join(parts), dtstart=start):
            date = dt.date(moment.year - _YEARS_ON, moment.month, moment.day)
            if date > last:
                return
            if date not in skipped:
                yield date
    except (ValueError, IndexError):
        # A rule that dateutil parses but cannot run (the 60th Monday) has no further dates.
        return
