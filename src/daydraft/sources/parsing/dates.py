"""Dates and times as people and spreadsheets spell them."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from dateutil.relativedelta import relativedelta

from daydraft.domain.models.values import WEEKDAYS
from daydraft.sources.events import zone_of
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.parsing.vocabulary import is_blank, lookup
from daydraft.sources.report import DateOrder

_CLOCK = re.compile(
    r"(?:(?<![\d:+])(?:\bat |@ ?|(?<=\d)t)?(?P<before>上午|下午|晚上)? ?(?<![\d:+])(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]\.?m\.?)?"
    r"| ?(?P<bare>[ap]m)\b|点(?P<thirty>半)?)"
    r" ?(?P<offset>(?:utc|gmt)? ?[+-]\d\d:?(?:\d\d)?$|z$|utc$|gmt$)?)|\bat (?P<plain>\d\d?)\b"
)
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d\d?)(?: ?[-/.] ?(\d{1,4}))?\.?")
_CHINESE = re.compile(r"(?:(\d{4}|\d\d) ?年)? ?(\d\d?) ?月 ?(\d\d?) ?[日号]?")
_ZONE = re.compile(
    r" ?\(([A-Z]{2,4}|(?:GMT|UTC) ?[-+−]\d\d?(?::?\d\d)?|\w+/[\w/+-]+)\)$| (?!AM|PM)([A-Z]{2,3}T)$", re.I
)
_EXCEL_EPOCH = dt.datetime(1899, 12, 30)


class DateReader:
    """Reads one file's dates. Any of them may be the clue to whether the day or the month comes first."""

    def __init__(self, parsed: ParsedSource, texts: Iterable[str] = ()) -> None:
        self.parsed = parsed
        self.used_today = False
        shapes = [
            shape for text in set(texts) if (shape := _NUMERIC.fullmatch(_split(_ZONE.sub("", text))[0]))
        ]
        unclear = [shape for shape in shapes if len(shape[1]) <= 2]
        orders: list[DateOrder] = ["dmy", "mdy"]
        if parsed.options.date_order:
            orders = [parsed.options.date_order]
        for shape in sorted(unclear, key=lambda shape: shape[0]):
            orders = [order for order in orders if self._possible(shape, order)] or orders
        if len(orders) > 1 and all(shape[2] == "." and shape[4] for shape in unclear):
            orders = ["dmy"]
        self._orders = orders

    def prefer(self, order: DateOrder) -> None:
        """Take this order if the file's dates allow it."""
        self._orders = [order] if order in self._orders else self._orders

    def read(self, line: int, text: str, title: str = "") -> dt.date | None:
        """Words that name no date get a warning; a date that cannot be, or could be two, is a fault."""
        if not text or (not text[0].isdecimal() and is_blank(text)):
            return None
        try:
            moment = self.parse(line, text)
        except (ValueError, OverflowError):
            raise self.parsed.refusal(line, "impossible_date", text=text[:40]) from None
        if moment is None:
            self.parsed.warn(line, "date", title, value=text)
        return moment

    def parse(self, line: int, text: str) -> dt.date | None:
        """Raises ValueError for 30 February."""
        if (named := _ZONE.search(text[:200])) and (moment := self._in_zone(line, text, named)):
            return moment
        if re.match(r"\d{4}-?\d\d-?\d\d($|[T ]\d\d:?\d\d)", text):
            with suppress(ValueError):
                return dt.date.fromisoformat(text) if len(text) <= 10 else dt.datetime.fromisoformat(text)
        rest, clock = _split(text)
        day = self._day(line, rest) if rest or not clock else self._today()
        return dt.datetime.combine(day, _time(clock)) if day and clock else day

    def _in_zone(self, line: int, text: str, named: re.Match[str]) -> dt.date | None:
        """A time followed by its zone: (GMT+1), (EDT), (Europe/Berlin)."""
        name, home = (named[1] or named[2]), self.parsed.zone
        offset = re.fullmatch(r"(?:GMT|UTC) ?([-+−])(\d\d?):?(\d\d)?", name.upper())
        spelled = (
            f"{offset[1]}{offset[2]:0>2}:{offset[3] or '00'}".replace("−", "-")
            if offset
            else lookup("zones", name)
        )
        zone = (
            dt.time.fromisoformat(f"00:00{spelled}").tzinfo
            if spelled
            else zone_of(name)
            if "/" in name
            else None
        )
        moment = None if lookup("weekdays", name) else self.parse(line, text[: named.start()])
        if not isinstance(moment, dt.datetime) or moment.tzinfo:
            return moment if zone else None
        zone = home if home.tzname(moment) == name.upper() else zone
        return moment.replace(tzinfo=zone) if zone else None

    def _today(self) -> dt.date:
        self.used_today = True
        return self.parsed.today

    def _day(self, line: int, text: str) -> dt.date | None:
        if re.fullmatch(r"\d{5}", text):
            return _EXCEL_EPOCH.date() + dt.timedelta(days=int(text))
        if re.fullmatch(r"\d{5}[.,]\d+", text):
            return _EXCEL_EPOCH + dt.timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        if re.fullmatch(r"\d{10}(\d{3})?", text):
            return dt.datetime.fromtimestamp(int(text[:10]), dt.UTC)
        if re.fullmatch(r"\d{8}", text):
            return dt.date(int(text[:4]), int(text[4:6]), int(text[6:]))
        if ahead := self._relative(text):
            return ahead
        text = re.sub(r"\(?[^\W\d]{2,}\.?\)?,?", _unless_a_weekday, text).strip(" ,")
        if shape := _NUMERIC.fullmatch(text):
            return self._numeric(line, shape)
        if shape := _CHINESE.fullmatch(text):
            return self._date(shape[1], int(shape[2]), int(shape[3]))
        return self._named(text)

    def _numeric(self, line: int, shape: re.Match[str]) -> dt.date | None:
        if len(shape[1]) > 2:
            return dt.date(int(shape[1]), int(shape[3]), int(shape[4])) if shape[4] else None
        days = {self._ordered(shape, order) for order in self._orders if self._possible(shape, order)}
        if len(days) > 1:
            first, second = (f"{day.day} {day:%B}" for day in (self._ordered(shape, o) for o in self._orders))
            raise self.parsed.question(
                line, "date_order", shape[0], text=shape[0], first=first, second=second
            )
        if not days and any(self._possible(shape, order) for order in ("dmy", "mdy")):
            raise self.parsed.refusal(line, f"not_{self._orders[0]}", text=shape[0])
        return days.pop() if days else self._ordered(shape, self._orders[0])

    def _possible(self, shape: re.Match[str], order: DateOrder) -> bool:
        try:
            return bool(self._ordered(shape, order))
        except ValueError:
            return False

    def _ordered(self, shape: re.Match[str], order: DateOrder) -> dt.date:
        if order == "ymd" and shape[4]:
            return self._date(shape[1], int(shape[3]), int(shape[4]))
        month, day = (shape[3], shape[1]) if order == "dmy" else (shape[1], shape[3])
        return self._date(shape[4], int(month), int(day))

    def _named(self, text: str) -> dt.date | None:
        parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(of|on|the)\b", " ", text))
        numbers = [part for part in parts if part.isdecimal()]
        months = [lookup("months", part) for part in parts if not part.isdecimal()]
        if len(months) != 1 or not months[0] or not 1 <= len(numbers) <= 2:
            return None
        if len(numbers[0]) == 4:
            numbers.reverse()
        if len(numbers[0]) > 2:
            return None
        return self._date(numbers[1] if numbers[1:] else None, int(months[0]), int(numbers[0]))

    def _date(self, year: str | None, month: int, day: int) -> dt.date:
        if year:
            return dt.date(int(year) + 2000 * (len(year) <= 2), month, day)
        # Programs leave out the current year, and people the nearest.
        today, near = self._today(), []
        for candidate in range(today.year - 1, today.year + 4):
            with suppress(ValueError):
                near.append(dt.date(candidate, month, day))
        return min(near, key=lambda date: (date - today).days if date >= today else 3 * (today - date).days)

    def _relative(self, text: str) -> dt.date | None:
        if days := lookup("days_ahead", text):
            return self._today() + dt.timedelta(days=int(days))
        if name := lookup("weekdays", re.sub(r"^(next |this |on |下|本|这)", "", text)):
            today, weekday = self._today(), [day[:2].upper() for day in WEEKDAYS].index(name)
            if text.startswith(("next", "下")):
                return today + dt.timedelta(days=7 - today.weekday() + weekday)
            return today + dt.timedelta(days=(weekday - today.weekday()) % 7)
        if text == "next week":
            return self._relative("next monday")
        span = re.fullmatch(r"(?:in |\+|(?=next )|(?=.*后$))(\d{1,4}|an?|next) ?(\D+?)后?", text)
        unit = lookup("units", span[2]) if span else None
        if not span or unit not in ("days", "weeks", "months", "years"):
            return None
        count = int(span[1]) if span[1].isdecimal() else 1
        days_ahead, months = {"days": (1, 0), "weeks": (7, 0), "months": (0, 1), "years": (0, 12)}[unit]
        return self._today() + relativedelta(days=days_ahead * count, months=months * count)


def split_range(text: str) -> tuple[str, str]:
    """The two ends of `March 23 → March 27`; the second is empty if it is no range.

    An end that is only a time takes the start's day, and a zone written once holds for both.
    """
    first, *rest = re.split(
        r" ?(?:→|->|[~～至]) ?| [–—] |(?<=\d{4}) - (?=\D*\d+\D+\d+\D+\d)", text, maxsplit=1
    )
    if not first or not rest or not rest[0]:
        return text, ""
    zones = [named[0] if (named := _ZONE.search(end)) else "" for end in (first, rest[0])]
    first, last = (end.removesuffix(zone) for end, zone in zip((first, rest[0]), zones, strict=True))
    if not _split(last)[0]:
        last = f"{_split(first)[0]} {last}"
    return first + (zones[0] or zones[1]), last + (zones[1] or zones[0])


def clock_in(text: str) -> tuple[str, dt.time | None]:
    """The text without its clock time, and that time."""
    rest, clock = _split(text)
    try:
        return rest, _time(clock) if clock else None
    except ValueError:
        return text, None


def _split(text: str) -> tuple[str, re.Match[str] | None]:
    text = " ".join(unicodedata.normalize("NFKC", text[:200]).lower().split()).lstrip("'")
    clock = _CLOCK.search(text)
    return (f"{text[: clock.start()]} {text[clock.end() :]}".strip(" ,") if clock else text), clock


def _time(clock: re.Match[str]) -> dt.time:
    hour, minute = int(clock["hour"] or clock["plain"]), int(clock["minute"] or 30 * bool(clock["thirty"]))
    half = clock["half"] or clock["bare"] or clock["before"]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half[0] not in "a上")
    offset = clock["offset"] and (re.sub(r"[a-z ]", "", clock["offset"]) or "Z")
    if (hour, minute) == (24, 0):
        hour, minute = 23, 59
    return dt.time.fromisoformat(f"{hour:02}:{minute:02}:{clock['second'] or '00'}{offset or ''}")


def _unless_a_weekday(word: re.Match[str]) -> str:
    name = word[0].removeprefix("日").removeprefix("号")
    return "" if lookup("weekdays", name) else word[0]
