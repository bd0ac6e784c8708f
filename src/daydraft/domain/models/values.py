"""The small value types and size limits that every other model is built from."""

import datetime as dt
import json
import re
from typing import Annotated, Any, Literal

from dateutil.rrule import rrulestr
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, PlainSerializer, StringConstraints

from daydraft.domain.models.errors import InvalidValueError

MAX_TEXT = 4_000
MAX_MANUAL = 20_000
MAX_TASKS = 100_000
MAX_BYTES = 50 * 1024 * 1024
MAX_MINUTES = 1_000_000
DAY_MINUTES = 24 * 60
FIRST_YEAR, LAST_YEAR = 1_600, 8_800
"""Other programs write 9999-12-31 for "never". Arithmetic needs some room beyond a date."""

Language = Literal["en", "zh"]
Priority = Literal["high", "medium", "low"]
PRIORITY_RANK: dict[Priority, int] = {"high": 0, "medium": 1, "low": 2}
Slot = Literal["morning", "afternoon", "evening", "anytime"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def _moment(value: object) -> dt.date:
    # Pydantic alone would read a number as a Unix time, and a midnight instant as a date.
    if isinstance(value, str):
        text = value
        try:
            value = dt.date.fromisoformat(text) if len(text) <= 10 else dt.datetime.fromisoformat(text)
        except ValueError:
            raise InvalidValueError("not_a_date", text=text[:40]) from None
    if not isinstance(value, dt.date):
        raise InvalidValueError("needs_date")
    if value.year < FIRST_YEAR:
        raise InvalidValueError("year", year=value.year)
    return value if value.year <= LAST_YEAR else value.replace(year=LAST_YEAR)


def _date(value: object) -> dt.date:
    moment = _moment(value)
    return moment.date() if isinstance(moment, dt.datetime) else moment


def _instant(value: object) -> dt.datetime:
    moment = _moment(value)
    return moment if isinstance(moment, dt.datetime) else dt.datetime.combine(moment, dt.time())


def _clock(value: object) -> dt.time:
    if isinstance(value, dt.time):
        return value.replace(second=0, microsecond=0, tzinfo=None)
    match = re.fullmatch(r"(\d\d?):([0-5]\d)(:\d\d)?", value) if isinstance(value, str) else None
    if not match or (int(match[1]), int(match[2])) > (24, 0):
        raise InvalidValueError("needs_clock")
    return dt.time(int(match[1]) % 24, int(match[2]))


def _rrule(value: str) -> str:
    if re.search(r"FREQ=(SECONDLY|MINUTELY|HOURLY)", value, re.IGNORECASE):
        raise InvalidValueError("too_often")
    if re.search(r"INTERVAL=(?!0*[1-9][0-9]{0,4}(;|\s|$))", value, re.IGNORECASE):
        raise InvalidValueError("interval")
    if re.search(r"DTSTART\S*:(0|1[0-5])", value, re.IGNORECASE):
        raise InvalidValueError("anchor")
    try:
        if "FREQ=" not in value.upper():
            raise ValueError("it has no FREQ")
        rrulestr(re.sub(r";TZID=[^:]*", "", value), ignoretz=True)
    except (ValueError, TypeError, KeyError, IndexError, OverflowError) as error:
        raise InvalidValueError("not_a_rule", text=value[:60], cause=error) from None
    return value


def _id(value: object) -> object:
    return str(value) if type(value) is int else value


Date = Annotated[dt.date, BeforeValidator(_date)]
Instant = Annotated[dt.datetime, BeforeValidator(_instant)]
"""Without an offset it is in the user's zone."""
Moment = Annotated[dt.datetime | dt.date, BeforeValidator(_moment)]
"""A date stands for the end of that day."""
Clock = Annotated[
    dt.time, BeforeValidator(_clock), PlainSerializer(lambda t: t.strftime("%H:%M"), str, when_used="json")
]
Repeat = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000), AfterValidator(_rrule)
]
Id = Annotated[
    str, StringConstraints(min_length=1, max_length=255, pattern=r"^[^\x00-\x1f\x7f]+$"), BeforeValidator(_id)
]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Minutes = Annotated[int, Field(ge=0, le=MAX_MINUTES)]
DayMinutes = Annotated[int, Field(ge=1, le=DAY_MINUTES)]

Json = dict[str, Any]


def compact(model: BaseModel) -> Json:
    """A model as plain JSON without its defaults: the form that is stored and checkpointed."""
    return model.model_dump(mode="json", exclude_defaults=True)


def compact_json(value: object) -> str:
    """JSON without spaces or escapes, to store or to send to a model."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
