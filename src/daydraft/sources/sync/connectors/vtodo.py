"""Changing some properties of a to-do. All its other lines stay as the server gave them."""

import datetime as dt
import re
from itertools import takewhile

from daydraft.domain.time.recurrence import Rule, parse_stamp
from daydraft.sources.events import zone_of
from daydraft.sources.sync.connectors.base import RefusedError

_UTC = "%Y%m%dT%H%M%SZ"


class Todo:
    """The to-do in a calendar object. Of a repeat, that is the series and not a finished instance."""

    def __init__(self, text: str, zone: dt.tzinfo) -> None:
        self._zone = zone
        self._lines: list[str | None] = list(re.split(r"\r?\n(?![ \t])", text.strip()))
        self.before: list[str] = []
        self.after: list[str] = []
        todos: list[dict[str, int]] = []
        inside: list[str] = []
        for number in range(len(self._lines)):
            name, value = self._split(number)[::2]
            if name == "BEGIN":
                inside.append(value.upper())
                todos += [{"BEGIN": number}] * (inside[-1] == "VTODO")
            elif name == "END":
                del inside[-1:]
            elif inside[-1:] == ["VTODO"]:
                todos[-1].setdefault(name, number)
        if not todos:
            raise RefusedError("changed")
        self._places = min(
            todos, key=lambda one: ("RECURRENCE-ID" in one, "RRULE" not in one, "COMPLETED" in one)
        )
        self._added: dict[str, str] = {}

    def value(self, name: str) -> str:
        return self._split(self._places[name])[2] if name in self._places else ""

    def moment(self, name: str) -> dt.date | None:
        if not (value := self.value(name)):
            return None
        moment = parse_stamp(value)
        if isinstance(moment, dt.datetime):
            return moment.replace(tzinfo=moment.tzinfo or self._zone_of(name) or self._zone).astimezone(
                self._zone
            )
        return moment

    def set(self, name: str, value: str | None, parameters: str = "") -> None:
        line, place = value and f"{name}{parameters}:{value}", self._places.get(name)
        old = None if place is None else self._lines[place]
        if line == old:
            return
        if place is not None:
            self._lines[place] = line
        elif line:
            self._added[name] = line
        if name not in ("DTSTAMP", "LAST-MODIFIED", "SEQUENCE"):
            self.before += filter(None, [old])
            self.after += filter(None, [line])

    def set_moment(self, name: str, moment: dt.date | None) -> None:
        """A time stays on the clock that the to-do has, which its repeat follows."""
        if not isinstance(moment, dt.datetime):
            self.set(name, f"{moment:%Y%m%d}" if moment else None, ";VALUE=DATE")
        elif name in ("DUE", "DTSTART") and (
            like := next(filter(self._zone_of, (name, "DUE", "DTSTART")), None)
        ):
            wall = moment.astimezone(self._zone_of(like))
            self.set(name, f"{wall:%Y%m%dT%H%M%S}", self._split(self._places[like])[1])
        else:
            self.set(name, moment.astimezone(dt.UTC).strftime(_UTC))

    def move_to(self, day: dt.date) -> None:
        """Move a repeat to another occurrence. Its dates keep their distance, and COUNT what is left."""
        dates = {name: moment for name in ("DUE", "DTSTART") if (moment := self.moment(name))}
        dates = dates or {"DTSTART": day}
        own = dt.date.fromordinal(next(iter(dates.values())).toordinal())
        for name, moment in dates.items():
            self.set_moment(name, moment + (day - own))
        if count := re.search(r"(?<=COUNT=)\d+", rule := self.value("RRULE")):
            first, last = sorted((own, day))
            days = Rule.parse(rule).changed(COUNT=None).days(first, first, self._zone)
            passed = sum(1 for _ in takewhile(lambda one: one < last, days))
            left = max(1, int(count[0]) + (passed if day < own else -passed))
            self.set("RRULE", f"{rule[: count.start()]}{left}{rule[count.end() :]}")

    def text(self, now: dt.datetime) -> str:
        for name in ("DTSTAMP", "LAST-MODIFIED"):
            self.set_moment(name, now)
        if self.value("SEQUENCE").isdecimal():
            self.set("SEQUENCE", str(int(self.value("SEQUENCE")) + 1))
        first = self._places["BEGIN"] + 1
        lines = filter(None, [*self._lines[:first], *self._added.values(), *self._lines[first:]])
        return re.sub(r"\r?\n", "\r\n", "\n".join(lines) + "\n")

    def _zone_of(self, name: str) -> dt.tzinfo | None:
        named = (
            re.search(r'TZID="?([^;"]+)', self._split(self._places[name])[1])
            if name in self._places
            else None
        )
        return zone_of("/".join(named[1].split("/")[-2:])) if named else None

    def _split(self, number: int) -> tuple[str, str, str]:
        """A line's name, parameters and value."""
        line = re.sub(r"\r?\n[ \t]", "", self._lines[number] or "")
        parts = re.match(r'([^;:]*)((?:"[^"]*"|[^:"])*+):?(.*)', line, re.DOTALL)
        assert parts  # every part of it is optional
        return parts[1].upper(), parts[2], parts[3].strip()
