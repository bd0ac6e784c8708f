"""Stored events as the plain occurrences of some days."""

import datetime as dt
from collections.abc import Iterator

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Event
from daydraft.domain.models.values import FIRST_YEAR, LAST_YEAR
from daydraft.domain.time.clock import at
from daydraft.sources.recurrence import MAX_A_DAY, Rule, stamp
from daydraft.sources.zones import zone_of

_MARGIN = dt.timedelta(days=2)
_LONGEST_REPEATED = dt.timedelta(days=366)


def expand(events: list[Event], first: dt.date, last: dt.date, settings: Settings) -> list[Event]:
    """Every occurrence that touches the user's days from `first` to `last`, in order, in the user's zone."""
    zone = settings.zone
    opens = dt.datetime.combine(first, dt.time(), zone)
    # The user's last day goes on after midnight, until it rolls over.
    midnight = dt.datetime.combine(last + dt.timedelta(days=1), dt.time(), zone)
    closes = max(midnight, *(at(last, clock, settings) for clock in _last_minutes(settings)))
    earliest, latest = first - _MARGIN, last + _MARGIN
    found = []
    for event in events:
        if not event.repeat and (event.end.date() < earliest or event.start.date() > latest):
            continue
        for start, end in _spans(event, earliest, latest, zone):
            if start < closes and (end > opens or start >= opens):
                begins, ends = start.astimezone(zone), end.astimezone(zone)
                found.append(Event.model_construct(id=event.id, title=event.title, start=begins, end=ends))
    return sorted(found, key=lambda event: event.start.timestamp())


def check(event: Event) -> None:
    """Refuse what `expand` could not carry out."""
    list(_spans(event, event.start.date(), event.start.date(), dt.UTC))
    if event.repeat:
        rule, anchor, _ = _read(event, event.start.replace(tzinfo=None), dt.UTC)
        if not rule.ever_falls(anchor):
            raise DaydraftError("invalid_input", f"The repeat of {event.title!r} never falls on any day.")


def _last_minutes(settings: Settings) -> list[dt.time]:
    ends = (settings.day_rollover, settings.day_end)
    return [(dt.datetime.combine(dt.date(2000, 1, 2), end) - dt.timedelta.resolution).time() for end in ends]


def _spans(
    event: Event, first: dt.date, last: dt.date, home: dt.tzinfo
) -> Iterator[tuple[dt.datetime, dt.datetime]]:
    zone = zone_of(event.timezone) if event.timezone else home
    if zone is None:
        raise DaydraftError("invalid_input", f"The event {event.title!r} has an unknown time zone.")
    start, end = _aware(event.start, zone), _aware(event.end, zone)
    if not event.repeat:
        yield start, max(start, end)
        return
    wall = start.astimezone(zone).replace(tzinfo=None)
    length = dt.timedelta(seconds=max(0, end.timestamp() - start.timestamp()))
    length = min(length, _LONGEST_REPEATED)
    rule, anchor, listed = _read(event, wall, zone)
    left_out = {_wall(moment, zone) for moment in (*event.except_at, *listed["EXDATE"])}
    opens, closes = dt.datetime.combine(first, dt.time()) - length, dt.datetime.combine(last, dt.time.max)
    starts = set(rule.starts(anchor, opens, min(closes, rule.until(zone))))
    starts.update(_on_clock(_wall(moment, zone), wall) for moment in listed["RDATE"])
    for clock in starts - left_out:
        if clock.date() not in left_out:
            begins = clock.replace(tzinfo=zone).astimezone(dt.UTC)
            yield begins, begins + length


def _read(
    event: Event, wall: dt.datetime, zone: dt.tzinfo
) -> tuple[Rule, dt.datetime, dict[str, list[dt.date]]]:
    """The repeat's rule, its anchor, and the dates that its other lines list."""
    listed: dict[str, list[dt.date]] = {"DTSTART": [], "EXDATE": [], "RDATE": []}
    text = ""
    try:
        for line in (event.repeat or "").upper().split():
            name = line.replace(";", ":").partition(":")[0]
            if name in listed:
                listed[name] += [stamp(value) for value in line.rpartition(":")[2].split(",")]
            else:
                text = text or line
        if not all(
            FIRST_YEAR <= moment.year <= LAST_YEAR for moments in listed.values() for moment in moments
        ):
            raise ValueError("a year is out of range")
        rule = Rule.parse(text)
    except ValueError as error:
        message = f"The event {event.title!r} has a repeat that cannot be read: {error}."
        raise DaydraftError("invalid_input", message) from None
    if rule.times_a_day > MAX_A_DAY:
        raise DaydraftError("too_large", f"The event {event.title!r} repeats over {MAX_A_DAY} times a day.")
    anchor = _on_clock(_wall(listed["DTSTART"][0], zone), wall) if listed["DTSTART"] else wall
    return rule, dt.datetime.combine(anchor.date(), wall.time()), listed


def _aware(moment: dt.datetime, zone: dt.tzinfo) -> dt.datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _wall(moment: dt.date, zone: dt.tzinfo) -> dt.date:
    if isinstance(moment, dt.datetime) and moment.tzinfo:
        return moment.astimezone(zone).replace(tzinfo=None)
    return moment


def _on_clock(moment: dt.date, wall: dt.datetime) -> dt.datetime:
    return moment if isinstance(moment, dt.datetime) else dt.datetime.combine(moment, wall.time())
