"""A user's settings, preferences and manual."""

import datetime as dt
from typing import Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from pydantic_core import from_json, to_json

from daydraft.domain.models.errors import InvalidValueError
from daydraft.domain.models.values import (
    DAY_MINUTES,
    MAX_MANUAL,
    MAX_TASKS,
    WEEKDAYS,
    Clock,
    Date,
    DayMinutes,
    Instant,
    Minutes,
    Slot,
    Text,
    Weekday,
)
from daydraft.domain.time.holidays import check_region

DayPart = Literal["all", "morning", "afternoon"]


class TimeAway(BaseModel):
    """Days with no working time, or with none in one half. The halves divide at noon."""

    model_config = ConfigDict(frozen=True)

    first: Date
    last: Date
    part: DayPart = "all"

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.last < self.first:
            raise InvalidValueError("away_backwards", first=self.first, last=self.last)
        return self


class MovedEvent(BaseModel):
    """A coming meeting that the user moved or skipped in words. Its calendar is left alone."""

    title: Text
    was: Instant | None = Field(
        None, description="Its start in the calendar; null if it is on another day there."
    )
    start: Instant | None = Field(None, description="Null if it is skipped.")
    minutes: Minutes = 0


class Settings(BaseModel):
    timezone: str | None = Field(None, description="An IANA name. Default: the system's.")
    language: Literal["auto", "en", "zh"] = Field("auto", description="auto follows what the user writes.")
    day_start: Clock = dt.time(9)
    day_end: Clock = dt.time(18)
    day_rollover: Clock = dt.time(4)
    workdays: tuple[Weekday, ...] = WEEKDAYS[:5]
    daily_minutes: int = Field(360, ge=0, le=DAY_MINUTES)
    off_day_minutes: int = Field(180, ge=0, le=DAY_MINUTES)
    max_cards: int = Field(7, ge=1, le=MAX_TASKS)
    carry_over_days: int = Field(7, ge=0, le=3_650)
    share_notes: bool = Field(
        False, description="Whether a model may read a task's notes when it looks it up."
    )
    break_minutes: int = Field(
        10, ge=0, le=120, description="After a block of over 30 minutes, if there is time."
    )
    lunch_minutes: int = Field(45, ge=0, le=180, description="Kept free around noon, if there is time.")
    focus_events: tuple[Text, ...] = Field(
        ("Focus time", "专注时间"), max_length=50, description="Work may go inside events with these titles."
    )
    holidays: str | None = Field(None, max_length=20, description="A country or region, such as CN or DE-BY.")
    away: tuple[TimeAway, ...] = Field((), max_length=1_000)
    moved_events: tuple[MovedEvent, ...] = Field((), max_length=1_000)
    day_limits: dict[Date, DayMinutes] = Field(
        default_factory=dict, max_length=1_000, description="Days that are worked, each with its own limit."
    )

    @field_validator("holidays")
    @classmethod
    def _known_region(cls, region: str | None) -> str | None:
        return check_region(region) if region else None

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InvalidValueError("not_a_zone", name=name) from None

    @property
    def zone(self) -> ZoneInfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        try:
            return tzlocal.get_localzone()
        except (ZoneInfoNotFoundError, ValueError):
            return ZoneInfo("UTC")


class Preferences(BaseModel):
    """Keys that the rules do not know are kept, and shown to a model."""

    model_config = ConfigDict(extra="allow")

    avoid_tags: tuple[Text, ...] = ()
    preferred_slots: dict[Text, Slot] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_plain_json(self) -> Self:
        # A failure to serialise is a ValueError too, so both come back as invalid input.
        if len(self.model_dump_json()) > MAX_MANUAL:
            raise InvalidValueError("long_preferences", limit=MAX_MANUAL)
        return self

    @model_validator(mode="after")
    def _can_be_stored(self) -> Self:
        try:
            from_json(to_json(self.model_extra))
        except ValueError as error:
            raise ValueError(f"a preference is not plain JSON: {str(error)[:120]}") from None
        return self


class Manual(BaseModel):
    model_text: str = Field("", max_length=MAX_MANUAL)
    declined: tuple[Text, ...] = Field(
        (),
        max_length=1_000,
        exclude_if=lambda lines: not lines,
        description="Hashes of lines that the user said no to.",
    )
