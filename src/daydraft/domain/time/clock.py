"""The user's dates and clock times."""

import datetime as dt

from pydantic import TypeAdapter, ValidationError

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Instant

_DAY = dt.timedelta(days=1)


def local(moment: dt.datetime, settings: Settings) -> dt.datetime:
    """An instant in the user's zone; one without an offset is taken to be there already."""
    zone = settings.zone
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def date_of(moment: dt.date, settings: Settings) -> dt.date:
    """The user's day that a moment belongs to: before the rollover it is still the day before."""
    if not isinstance(moment, dt.datetime):
        return moment
    wall = local(moment, settings)
    return wall.date() - _DAY if wall.time() < _rollover(settings) else wall.date()


def is_after_midnight(moment: dt.date, settings: Settings) -> bool:
    """Whether it lies in the small hours at the end of the user's day. Midnight itself does not."""
    return isinstance(moment, dt.datetime) and dt.time() < local(moment, settings).time() < _rollover(
        settings
    )


def at(day: dt.date, clock: dt.time, settings: Settings) -> dt.datetime:
    """A clock time of the user's day; those before the rollover fall after midnight."""
    return dt.datetime.combine(day + dt.timedelta(days=clock < _rollover(settings)), clock, settings.zone)


def minutes_between(start: dt.datetime, end: dt.datetime) -> int:
    # Subtracting two times of one zone would ignore a daylight-saving change between them.
    return int((end.timestamp() - start.timestamp()) // 60)


def _rollover(settings: Settings) -> dt.time:
    """The day never rolls over inside working hours."""
    if settings.day_end <= settings.day_start:
        return min(max(settings.day_rollover, settings.day_end), settings.day_start)
    return min(settings.day_rollover, settings.day_start)


def parse_instant(given: dt.datetime | str) -> dt.datetime:
    try:
        return TypeAdapter(Instant).validate_python(given)
    except ValidationError:
        raise DaydraftError.of("invalid_input", "bad_clock", text=given) from None
