"""User-facing text: one TOML file a language, in a folder beside the code that speaks."""

import datetime as dt
import re
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from daydraft.domain.models.values import WEEKDAYS, Language


@cache
def load_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


class Catalog:
    """`Catalog(folder)(language, "table.key", name=...)` fills in a line of `folder/<language>.toml`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(self, language: Language, key: str, /, **values: object) -> str:
        text: str = self.entry(language, key)
        return text.format(**values)

    def entry(self, language: Language, key: str) -> Any:
        found: Any = self._table(language)
        for part in key.split("."):
            found = found[part]
        return found

    @cache  # noqa: B019 (catalogs live as long as the process)
    def _table(self, language: Language) -> dict[str, Any]:
        return load_toml(self._folder / f"{language}.toml")


say = Catalog(Path(__file__).parent)


def language_of(text: str) -> Language | None:
    """The language to answer this text in; None if it holds no words to tell by."""
    if re.search(r"[\u3040-\u30ff\uac00-\ud7af]", text):
        # Japanese and Korean use Chinese characters too.
        return None
    han = len(re.findall(r"[\u3400-\u9fff]", text))
    latin = len(re.findall(r"[A-Za-z]{2,}", text))
    if not han and not latin:
        return None
    return "zh" if han >= latin else "en"


def duration(language: Language, minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    key = "both" if hours and rest else "hours" if hours else "minutes"
    return say(language, f"duration.{key}", h=hours, m=rest)


def day_name(language: Language, day: dt.date, today: dt.date) -> str:
    """Today, tomorrow, a weekday within the coming week, or else the date."""
    ahead = (day - today).days
    if -1 <= ahead <= 1:
        return say(language, f"day.{('yesterday', 'today', 'tomorrow')[ahead + 1]}")
    if 0 < ahead < 7:
        name = str(say.entry(language, "day.weekdays")[day.weekday()])
        # The bare name of a day that this week has had already would be read as the past one.
        return say(language, "day.next_week", day=name) if day.weekday() < today.weekday() else name
    return date_name(language, day, with_year=abs(ahead) >= 300)


def night_name(language: Language, day: dt.date, today: dt.date) -> str:
    """What to call the small hours that end this day: tonight, or else the date on the calendar."""
    return (
        say(language, "day.tonight")
        if day == today
        else day_name(language, day + dt.timedelta(days=1), today)
    )


def date_name(language: Language, day: dt.date, *, with_year: bool) -> str:
    month = say.entry(language, "day.months")[day.month - 1]
    key = "day.date_with_year" if with_year else "day.date"
    return say(language, key, day=day.day, month=month, year=day.year)


def repeat_name(language: Language, rule: str, weekdays: list[str]) -> str:
    """The common rules in words, with these names for the days; any other as it is written."""
    known = [day[:2].upper() for day in WEEKDAYS]
    parts = dict(re.findall(r"([A-Z]+)=([^;\s]+)", rule.upper().rpartition("RRULE:")[2]))
    unit, every = parts.pop("FREQ", "").lower(), parts.pop("INTERVAL", "1")
    days, date = parts.pop("BYDAY", ""), parts.pop("BYMONTHDAY", "")
    codes = days.split(",") if days else []
    once_each = (unit, every, parts) == ("weekly", "1", {"COUNT": str(len(codes))})
    if date.startswith("28,") and parts == {"BYSETPOS": "-1"}:
        # That day of the month, or the last of a shorter one.
        date, parts = date.rpartition(",")[2], {}
    end = "" if once_each else _end_of_repeat(language, parts)
    if (
        (parts and not (once_each or end))
        or not set(codes) <= set(known)
        or (date not in ("", "-1") and not date.isdigit())
    ):
        return rule
    if every == "1" and not once_each and unit in ("daily", "weekly") and set(codes) == set(known[:5]):
        return say(language, "repeat.weekdays") + end
    how_often = say(language, f"repeat.{unit}" if every == "1" else f"repeat.n_{unit}", n=every)
    names = say(language, "warn.comma").join(weekdays[known.index(code)] for code in codes)
    if once_each:
        return names
    on = names or (
        date and say(language, "repeat.last_day" if date == "-1" else "repeat.month_day", day=date)
    )
    return (say(language, "repeat.on", how_often=how_often, on=on) if on else how_often) + end


def _end_of_repeat(language: Language, parts: dict[str, str]) -> str:
    """Empty unless a count or a last day is all that is left of the rule."""
    if parts.keys() == {"COUNT"} and parts["COUNT"].isdigit() and int(parts["COUNT"]) > 1:
        return say(language, "repeat.count", n=parts["COUNT"])
    if parts.keys() == {"UNTIL"}:
        # Any other instant's date depends on the zone, and does not parse.
        with suppress(ValueError):
            last = dt.date.fromisoformat(parts["UNTIL"].removesuffix("Z").removesuffix("T235959"))
            return say(language, "repeat.until", date=date_name(language, last, with_year=True))
    return ""
