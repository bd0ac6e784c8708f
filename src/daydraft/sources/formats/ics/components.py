"""A calendar's components, each with its line, and the times in them.

icalendar splits the lines. Its whole-file parser names no line in errors, and keeps custom zones in
one table for the process, where two calendars' "Customized Time Zone" would overwrite each other.
"""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from icalendar.parser import Contentline
from icalendar.prop import vDuration
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from daydraft.domain.models.values import FIRST_YEAR, LAST_YEAR
from daydraft.domain.time.recurrence import HORIZON, parse_stamp
from daydraft.sources.events import zone_of
from daydraft.sources.parsing.parsed import ParsedSource, lines_of

_NAME = re.compile(r"([A-Za-z0-9-]+) *[;:]")
_OF_A_ZONE = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE")


@dataclass(slots=True)
class Component:
    name: str
    line: int
    lines: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    parts: list["Component"] = field(default_factory=list)

    def values(self, name: str) -> Iterator[tuple[int, Mapping[str, str], str]]:
        for line, text in self.lines.get(name, ()):
            if text[len(name)] == ":" and "\\" not in text:
                yield line, {}, text[len(name) + 1 :].strip()
                continue
            try:
                _, parameters, value = Contentline(text).parts()  # type: ignore[no-untyped-call]
            except ValueError:
                parameters, value = {}, text.partition(":")[2]  # type: ignore[assignment]
            yield line, parameters, value.strip()

    def text(self, name: str) -> str:
        return next((value for _, _, value in self.values(name)), "")


def parse(text: str, parsed: ParsedSource) -> list[Component]:
    """The calendars in a file; components outside any count as one more."""
    top = Component("VCALENDAR", 1)
    stack = [top]
    for line, content in _unfolded(text):
        named = _NAME.match(content)
        name = named[1].upper() if named else ""
        if name in ("BEGIN", "END"):
            kind = content.partition(":")[2].strip().upper()
            if name == "BEGIN":
                stack[-1].parts.append(Component(kind, line))
                stack.append(stack[-1].parts[-1])
                parsed.check_size(line, len(stack[-2].parts) // 2)
            elif stack[-1] is top or stack.pop().name != kind:
                raise parsed.refusal(line, "wrong_end", kind=kind[:40])
        elif name:
            stack[-1].lines.setdefault(name, []).append((line, content))
            parsed.check_size(line, len(stack[-1].lines[name]))
        elif stack[-1].name in ("VEVENT", "VTODO"):
            parsed.warn(line, "stray_line", value=content[:60])
    if stack[-1] is not top:
        raise parsed.refusal(stack[-1].line, "no_end", kind=stack[-1].name[:40])
    return [top, *(part for part in top.parts if part.name == "VCALENDAR")]


def _unfolded(text: str) -> Iterator[tuple[int, str]]:
    indented = not re.search(r"^END:", text, re.MULTILINE | re.IGNORECASE)
    start, pieces = 1, [""]
    for number, raw in lines_of(text.strip(" \t")):
        line = raw.lstrip() if indented else raw
        if line[:1] in (" ", "\t"):
            pieces.append(line[1:])
        elif line:
            yield start, "".join(pieces)
            start, pieces = number, [line]
    yield start, "".join(pieces)


class TimeReader:
    """Reads times by one calendar's zones."""

    def __init__(self, calendar: Component, parsed: ParsedSource) -> None:
        self.parsed = parsed
        self._defined = {part.text("TZID"): part for part in calendar.parts if part.name == "VTIMEZONE"}
        self._zones: dict[str, str | None] = {}
        # Google names a person's calendar by their address.
        self.owner = calendar.text("X-WR-CALNAME").lower()
        named = calendar.text("X-WR-TIMEZONE")
        self._home = self._zone(calendar.line, named) if named else None

    def zone(self, part: Component, name: str) -> str | None:
        """Whose clock a repeat follows. Google writes UTC times and names the calendar's zone apart."""
        for line, parameters, value in part.values(name):
            if value.upper().endswith("Z"):
                return self._home or "UTC"
            return self._zone(line, str(parameters["TZID"])) if "TZID" in parameters else self._home
        return None

    def first(self, part: Component, name: str) -> dt.date | None:
        return next((moment for moment, _ in self.listed(part, name)), None)

    def listed(
        self, part: Component, name: str, zone: str | None = None
    ) -> Iterator[tuple[dt.date, dt.date | None]]:
        """Each time, and its end if it is a period. A time with no zone at all stays on the user's clock."""
        for line, parameters, value in part.values(name):
            own = self._zone(line, str(parameters["TZID"])) if "TZID" in parameters else zone or self._home
            for text in filter(None, value.split(",")):
                begins, _, ends = text.partition("/")
                start = self._moment(line, begins, own)
                if "P" in ends.upper():
                    yield start, start + self._length(line, ends)
                else:
                    yield start, self._moment(line, ends, own) if ends else None

    def duration(self, part: Component) -> dt.timedelta | None:
        return next((self._length(line, value) for line, _, value in part.values("DURATION") if value), None)

    def _moment(self, line: int, text: str, zone: str | None) -> dt.date:
        try:
            moment = parse_stamp(text)
        except ValueError:
            raise self.parsed.refusal(line, "not_a_time", text=text[:40]) from None
        moment = moment.replace(year=min(max(moment.year, FIRST_YEAR), LAST_YEAR))
        if isinstance(moment, dt.datetime) and not moment.tzinfo and zone:
            return moment.replace(tzinfo=zone_of(zone))
        return moment

    def _length(self, line: int, text: str) -> dt.timedelta:
        try:
            length: dt.timedelta = vDuration.from_ical(text.upper())  # type: ignore[no-untyped-call]
        except (ValueError, OverflowError):
            raise self.parsed.refusal(line, "not_a_duration", text=text[:40]) from None
        return max(dt.timedelta(), min(length, HORIZON))

    def _zone(self, line: int, name: str) -> str | None:
        if name not in self._zones:
            pieces = name.strip('" ').split("/")
            # Some programs put a path of their own before the name: /mozilla.org/20070129_1/Europe/Berlin.
            candidates = [WINDOWS_TO_OLSON.get(name, ""), *("/".join(pieces[-n:]) for n in (3, 2))]
            if offset := re.fullmatch(r"(?:GMT|UTC) ?([+-]\d\d?)(?::?00)?", name):
                candidates.append(f"Etc/GMT{-int(offset[1]):+}")
            candidates += [_definition(self._defined[name])] if name in self._defined else []
            self._zones[name] = next((zone for zone in candidates if zone and zone_of(zone)), None)
            if not self._zones[name]:
                self.parsed.warn(line, "zone", value=name)
        return self._zones[name]


def _definition(zone: Component) -> str:
    lines = ["BEGIN:VTIMEZONE", "TZID:custom"]
    for part in zone.parts:
        values = [f"{name}:{value}" for name in _OF_A_ZONE for _, _, value in part.values(name)]
        lines += [f"BEGIN:{part.name}", *values, f"END:{part.name}"]
    return "\n".join([*lines, "END:VTIMEZONE"])
