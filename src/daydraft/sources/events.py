"""Expand stored events to the occurrences of some days, each series in its own time zone."""

import datetime as dt
import io
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from zoneinfo import ZoneInfo

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Event
from daydraft.domain.time.clock import at
from daydraft.domain.time.recurrence import HORIZON, MAX_A_DAY, Rule, listed_dates

_MARGIN = dt.timedelta(days=2)
_LONGEST_REPEATED = dt.timedelta(days=366)
_Occurrence = tuple[str, dt.datetime, dt.datetime]


def expand(events: list[Event], first: dt.date, last: dt.date, settings: Settings) -> list[Event]:
    """Every occurrence that touches the user's days from `first` to `last`, in order, in the user's zone."""
    zone = settings.zone
    opens = dt.datetime.combine(first, dt.time(), zone)
    # The user's last day goes on after midnight, until it rolls over.
    midnight = dt.datetime.combine(last + dt.timedelta(days=1), dt.time(), zone)
    ends = (dt.datetime.combine(last, end) for end in (settings.day_rollover, settings.day_end))
    closes = max(midnight, *(at(last, (end - dt.timedelta.resolution).time(), settings) for end in ends))
    earliest, latest = first - _MARGIN, last + _MARGIN
    found = []
    for event in events:
        if not event.repeat and (event.end.date() < earliest or event.start.date() > latest):
            continue
        for title, start, end in _occurrences(event, earliest, latest, zone):
            if (
                event.kind == "away"
                and start.astimezone(zone).time() == end.astimezone(zone).time() == dt.time()
            ):
                # Whole days are the user's days, which turn over after midnight.
                start, end = (
                    dt.datetime.combine(one.astimezone(zone), settings.day_rollover, zone)
                    for one in (start, end)
                )
            if start < closes and (end > opens or start >= opens):
                start, end = start.astimezone(zone), end.astimezone(zone)
                if end < start:
                    # The clocks went back in between, and times of one zone compare by the clock.
                    end = start + dt.timedelta(seconds=end.timestamp() - start.timestamp())
                found.append(
                    Event.model_construct(id=event.id, title=title, start=start, end=end, kind=event.kind)
                )
    # A meeting in a calendar may stand in a daily note too.
    distinct = {(event.title, event.start, event.end, event.kind): event for event in found}
    return sorted(distinct.values(), key=lambda event: event.start.timestamp())


def check(event: Event) -> None:
    """Refuse an event that `expand` cannot handle, or whose repeat never happens."""
    list(_occurrences(event, event.start.date(), event.start.date(), dt.UTC))
    if event.repeat and not Rule.parse(event.repeat).ever_falls(event.start.replace(tzinfo=None)):
        raise DaydraftError.of("invalid_input", "event_never", title=event.title)


def _occurrences(event: Event, first: dt.date, last: dt.date, home: dt.tzinfo) -> Iterator[_Occurrence]:
    zone = zone_of(event.timezone) if event.timezone else home
    if zone is None:
        raise DaydraftError.of("invalid_input", "event_zone", title=event.title)
    if not event.repeat:
        start, end = (one if one.tzinfo else one.replace(tzinfo=zone) for one in (event.start, event.end))
        yield event.title, start, max(start, end)
        return
    window = dt.datetime.combine(first, dt.time()), dt.datetime.combine(last, dt.time.max)
    try:
        for title, start, end in _series(event, event.repeat, zone, *window):
            begins = start.replace(tzinfo=zone).astimezone(dt.UTC)
            yield title, begins, end.replace(tzinfo=zone) if event.kind == "away" else begins + (end - start)
    except ValueError as error:
        raise DaydraftError.of("invalid_input", "event_repeat", title=event.title, cause=error) from None


def _series(
    event: Event, repeat: str, zone: dt.tzinfo, opens: dt.datetime, closes: dt.datetime
) -> Iterator[_Occurrence]:
    """A series on its zone's clock. The library has no limits, so it gets only rules that end quickly."""
    import icalendar
    import recurring_ical_events

    rule, start = Rule.parse(repeat), on_clock(event.start, zone)
    if rule.times_a_day > MAX_A_DAY:
        raise DaydraftError.of("too_large", "event_too_often", title=event.title, limit=MAX_A_DAY)
    length = min(max(on_clock(event.end, zone) - start, dt.timedelta()), _LONGEST_REPEATED)
    extra = [on_clock(moment, zone, start) for moment in listed_dates(repeat, "RDATE")]
    for anchor in listed_dates(repeat, "DTSTART")[:1]:
        start = dt.datetime.combine(on_clock(anchor, zone), start.time())
    until = min(rule.until(zone), closes + HORIZON)
    if until < opens - length and not (event.changes or extra):
        return
    # The library counts the start as an occurrence, and walks every period from there.
    starts = [*islice(rule.starts(start, start, min(until, start + HORIZON)), 1)]
    series = [icalendar.Event(uid="1", summary=event.title) for _ in range(1 + len(event.changes))]
    if starts:
        start = starts[0] if event.changes else rule.skip_ahead(starts[0], opens - length)
        series[0].add("rrule", str(rule.changed(UNTIL=None if rule.count else f"{until:%Y%m%dT%H%M%S}")))
    elif not extra:
        return
    series[0].start, series[0].duration = start if starts else extra[0], length
    for moment in extra:
        series[0].add("rdate", moment)
    for skipped in (*event.except_at, *listed_dates(repeat, "EXDATE")):
        series[0].add("exdate", wall_time(skipped, zone))
    for part, change in zip(series[1:], event.changes, strict=True):
        was = on_clock(change.was, zone)
        part.add("recurrence-id", was, {"RANGE": "THISANDFUTURE"})
        part.start, part.end = on_clock(change.start or was, zone), on_clock(change.end or was, zone)
        part.update(summary=change.title or event.title, status="CONFIRMED" if change.end else "CANCELLED")
    calendar = icalendar.Calendar()
    calendar.subcomponents += series
    with suppress(IndexError):  # dateutil's answer to a month's ninth Monday
        for one in recurring_ical_events.of(calendar).between(opens, closes):
            if one.get("STATUS") != "CANCELLED" and (not rule.count or one.start <= until):
                yield str(one["SUMMARY"]), one.start, one.end


def wall_time(moment: dt.date, zone: dt.tzinfo) -> dt.date:
    """An instant as the zone's clock shows it. A date stays a date."""
    if isinstance(moment, dt.datetime) and moment.tzinfo:
        return moment.astimezone(zone).replace(tzinfo=None)
    return moment


def on_clock(moment: dt.date, zone: dt.tzinfo, like: dt.datetime = dt.datetime.min) -> dt.datetime:
    """`wall_time`, where a date takes the time of day of `like`."""
    wall = wall_time(moment, zone)
    return wall if isinstance(wall, dt.datetime) else dt.datetime.combine(wall, like.time())


@lru_cache(maxsize=256)
def zone_of(name: str) -> dt.tzinfo | None:
    """The zone that an IANA name or the text of a VTIMEZONE stands for."""
    try:
        return _defined(name) if name.startswith("BEGIN:VTIMEZONE") else ZoneInfo(name)
    except (KeyError, ValueError, OSError, IndexError, TypeError):
        return None


def _defined(text: str) -> dt.tzinfo | None:
    from dateutil.tz import tzical

    # Every lookup walks a zone's rules from their start, so only a real zone's kind of rule may pass.
    rules = [Rule.parse(line) for line in text.splitlines() if line.upper().startswith(("RRULE", "EXRULE"))]
    start = dt.datetime(2000, 1, 1)
    for rule in rules:
        if rule.parts["FREQ"] != "YEARLY" or rule.times_a_day > 1:
            return None
        if (
            not 0
            < len(list(islice(rule.changed(COUNT=None).starts(start, start, start.replace(2003)), 9)))
            < 9
        ):
            return None
    zone: dt.tzinfo | None = tzical(io.StringIO(text.replace("DTSTART:1601", "DTSTART:1970"))).get()
    return zone
