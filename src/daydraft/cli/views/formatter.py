"""Dates, lengths and repeats in the user's words."""

import datetime as dt
from dataclasses import dataclass

from rich.text import Text

from daydraft.cli.terminal import plain, say
from daydraft.cli.views.layout import Row
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.timetable import Block
from daydraft.domain.models.values import Language
from daydraft.domain.text import messages
from daydraft.domain.text.messages import repeat_name
from daydraft.domain.time import clock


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

    def span(self, block: Block) -> str:
        return f"{self.time(block.start)}–{self.time(block.end)}"

    def weekday(self, day: dt.date) -> str:
        return str(say.entry(self.language, "day.short")[day.weekday()])

    def short_day(self, day: dt.date) -> str:
        """Such as "Tue 3 Mar"."""
        return self._with_weekday(day, self.weekday(day))

    def moment(self, moment: dt.date) -> str:
        name = messages.night_name if clock.is_after_midnight(moment, self.settings) else messages.day_name
        day = name(self.language, clock.date_of(moment, self.settings), self.today)
        return f"{day} {self.time(moment)}" if isinstance(moment, dt.datetime) else day

    def full_day(self, day: dt.date) -> str:
        """Such as "Tomorrow, Tuesday 3 Mar"."""
        full = self._with_weekday(day, messages.say.entry(self.language, "day.weekdays")[day.weekday()])
        near = abs((day - self.today).days) <= 1
        return self("day.near", near=self.day(day).capitalize(), full=full) if near else full

    def listed(self, items: list[str]) -> str:
        return self("comma").join(items)

    def repeat(self, rule: str) -> str:
        return repeat_name(self.language, rule, say.entry(self.language, "day.short"))

    def _with_weekday(self, day: dt.date, weekday: str) -> str:
        date = messages.date_name(self.language, day, with_year=day.year != self.today.year)
        return self("day.full", weekday=weekday, date=date)
