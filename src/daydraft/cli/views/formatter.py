"""Dates, lengths and repeats in the user's words."""

import datetime as dt
import re
from dataclasses import dataclass

from rich.text import Text

from daydraft.cli.common import plain, say
from daydraft.cli.views.layout import Row
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import WEEKDAYS, Language
from daydraft.domain.text import messages
from daydraft.domain.time import clock

_RRULE_DAYS = [day[:2].upper() for day in WEEKDAYS]


def join_parts(*parts: object) -> str:
    """The parts that are text, in one line. A part is usually `condition and text`."""
    return " · ".join(part for part in parts if isinstance(part, str) and part)


@dataclass(frozen=True)
class Formatter:
    """Formats text in one language. `fmt("table.key", name=...)` returns a message."""

    language: Language
    today: dt.date
    settings: Settings

    def __call__(self, key: str, /, **values: object) -> str:
        return say(self.language, key, **values)

    def text(self, key: str, style: str = "", /, **values: object) -> Text:
        return plain(self(key, **values), style)

    def line(self, key: str, style: str = "", /, **values: object) -> Row:
        return Row("", self.text(key, style, **values))

    def length(self, minutes: int) -> str:
        return messages.duration(self.language, minutes)

    def day(self, day: dt.date) -> str:
        return messages.day_name(self.language, day, self.today)

    def time(self, instant: dt.datetime) -> str:
        return f"{clock.local(instant, self.settings):%H:%M}"

    def moment(self, moment: dt.date) -> str:
        day = self.day(clock.date_of(moment, self.settings))
        return f"{day} {self.time(moment)}" if isinstance(moment, dt.datetime) else day

    def full_day(self, day: dt.date) -> str:
        """Such as "Tomorrow, Tuesday 3 Mar"."""
        names = messages.say.entry(self.language, "day")
        date = names["date" if day.year == self.today.year else "date_with_year"].format(
            day=day.day, month=names["months"][day.month - 1], year=day.year
        )
        full = self("day.full", weekday=names["weekdays"][day.weekday()], date=date)
        near = abs((day - self.today).days) <= 1
        return self("day.near", near=self.day(day).capitalize(), full=full) if near else full

    def listed(self, items: list[str]) -> str:
        return self("comma").join(items)

    def repeat(self, rule: str) -> str:
        """The common rules in words; any other as it is written."""
        parts = dict(re.findall(r"([A-Z]+)=([^;\s]+)", rule.upper().rpartition("RRULE:")[2]))
        unit, every = parts.pop("FREQ", "").lower(), parts.pop("INTERVAL", "1")
        days, date = parts.pop("BYDAY", ""), parts.pop("BYMONTHDAY", "")
        codes = days.split(",") if days else []
        if parts or not set(codes) <= set(_RRULE_DAYS) or (date and not date.isdigit()):
            return rule
        if every == "1" and unit in ("daily", "weekly") and set(codes) == set(_RRULE_DAYS[:5]):
            return self("repeat.weekdays")
        how_often = self(f"repeat.{unit}") if every == "1" else self(f"repeat.n_{unit}", n=every)
        names = [say.entry(self.language, "day.short")[_RRULE_DAYS.index(code)] for code in codes]
        on = self.listed(names) or (date and self("repeat.month_day", day=date))
        return self("repeat.on", how_often=how_often, on=on) if on else how_often
