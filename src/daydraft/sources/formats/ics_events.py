"""A calendar's events: one repeating event for a series, and a plain one for each instance that differs."""

import datetime as dt

from daydraft.domain.models.tasks import Event
from daydraft.domain.models.values import LAST_YEAR, MAX_TEXT
from daydraft.sources.formats.ics_parts import Part, Times
from daydraft.sources.parsing.parsed import Found, Item
from daydraft.sources.recurrence import HORIZON, MAX_A_DAY, Rule
from daydraft.sources.zones import zone_of

_MAX_SPELLED_OUT = 1_000
_Span = tuple[dt.datetime, dt.datetime]


def read_series(parts: list[Part], times: Times, *, withdrawn: bool) -> None:
    """Read the components that share a UID."""
    masters = [part for part in parts if "RECURRENCE-ID" not in part.lines]
    zone = times.zone(masters[0], "DTSTART") if masters else None
    changed = [(was, part) for part in parts for was, _ in times.listed(part, "RECURRENCE-ID", zone)]
    withdrawn = withdrawn or (bool(masters) and all(_is_cancelled(part) for part in masters))
    for part in masters:
        _Series(part, times, changed, withdrawn).add()
    for was, part in changed:
        if not (masters and "RRULE" in masters[0].lines and _holds_onwards(part)):
            uid = f"{part.text('UID')}/{_key(was)}"
            title = masters[0].text("SUMMARY") if masters else ""
            if span := _taken(part, times, uid, withdrawn):
                _add(part, times.found, uid, span, title=title)


def rule_in(part: Part, found: Found) -> Rule | None:
    for line, _, text in part.values("RRULE"):
        try:
            return Rule.parse(text) if text else None
        except ValueError as error:
            raise found.fault(line, f"this repeat cannot be read: {error}") from None
    return None


class _Series:
    def __init__(
        self, part: Part, times: Times, changed: list[tuple[dt.date, Part]], withdrawn: bool
    ) -> None:
        self.part, self.times, self.found = part, times, times.found
        self.changed, self.withdrawn = changed, withdrawn
        self.uid = part.text("UID")
        self.zone = times.zone(part, "DTSTART")
        self.clock = (zone_of(self.zone) if self.zone else None) or self.found.zone
        excepted = [moment for moment, _ in times.listed(part, "EXDATE", self.zone)]
        self.left_out = {self._wall(moment) for moment in (*excepted, *(was for was, _ in changed))}

    def add(self) -> None:
        span = _taken(self.part, self.times, self.uid, self.withdrawn)
        if not span:
            return
        start, length = self._wall_time(span[0]), span[1] - span[0]
        rule = rule_in(self.part, self.found)
        singles = {
            self._wall_time(moment, start): end - moment if end and type(end) is type(moment) else length
            for moment, end in self.times.listed(self.part, "RDATE", self.zone)
        }
        if "EXRULE" in self.part.lines or len(self.part.lines.get("RRULE", ())) > 1:
            self.found.warn(self.part.line, "second_rule", self.part.text("SUMMARY"))
        if rule and rule.within_a_day:
            singles |= dict.fromkeys(self._spelled_out(rule, start), length)
        elif rule:
            rule = self._add_repeating(rule, start, length)
            singles = {at: size for at, size in singles.items() if not self._gives(rule, start, at)}
        if not (rule and self._gives(rule, start, start)):
            singles.setdefault(start, length)
        for at, size in singles.items():
            if at not in self.left_out and at.date() not in self.left_out:
                begins = at.replace(tzinfo=self.clock) if self.zone else at
                uid = self.uid if at == start and not rule else self.uid and f"{self.uid}/{_key(begins)}"
                _add(self.part, self.found, uid, (begins, begins + size))

    def _add_repeating(self, rule: Rule, start: dt.datetime, length: dt.timedelta) -> Rule:
        """A change to "this and future" instances ends the series, and starts another."""
        if rule.times_a_day > MAX_A_DAY:
            raise self.found.fault(
                self._rule_line(), f"a repeat can fall {MAX_A_DAY} times a day at most", "too_large"
            )
        if not rule.ever_falls(start):
            raise self.found.fault(self._rule_line(), "this repeat never falls on any day")
        if "COUNT" in rule.parts and not self._gives(rule, start, start):
            # The first instance counts even where it does not fit the rule.
            rule = rule.changed(COUNT=str(max(1, int(rule.parts["COUNT"]) - 1)))
        onwards = sorted(
            ((self._wall_time(was, start), part) for was, part in self.changed if _holds_onwards(part)),
            key=lambda pair: pair[0],
        )
        if onwards and "COUNT" in rule.parts:
            *_, last = start, *rule.starts(start, start, start + HORIZON)
            rule = rule.changed(COUNT=None, UNTIL=f"{last:%Y%m%dT%H%M%S}")
        pieces = [(start, self.part), *onwards]
        for (was, part), (ends, _) in zip(pieces, [*onwards, (dt.datetime.max, self.part)], strict=True):
            uid = self.uid if part is self.part else f"{self.uid}/{_key(was)}"
            span = (start, start + length) if part is self.part else _taken(part, self.times, uid, False)
            if span:
                self._add_piece(part, uid, rule, (was, ends), span)
        return rule

    def _add_piece(self, part: Part, uid: str, rule: Rule, reach: _Span, span: _Span) -> None:
        begins = self._wall_time(span[0])
        shift = begins - reach[0]
        if reach[1] != dt.datetime.max or (shift and "UNTIL" in rule.parts):
            last = min(
                reach[1] - dt.timedelta(seconds=1), rule.until(self.clock), dt.datetime(LAST_YEAR, 1, 1)
            )
            rule = rule.changed(UNTIL=f"{last + shift:%Y%m%dT%H%M%S}")
        if days := (begins.date() - reach[0].date()).days:
            rule = _moved(rule, days)
        left_out = self.left_out - ({reach[0]} if part is not self.part else set())
        repeat: dict[str, object] = {
            "repeat": str(rule),
            "timezone": self.zone,
            "except_at": sorted((moment + shift for moment in left_out), key=str),
        }
        _add(part, self.found, uid, (begins, begins + (span[1] - span[0])), self.part.text("SUMMARY"), repeat)

    def _spelled_out(self, rule: Rule, start: dt.datetime) -> list[dt.datetime]:
        """A stored repeat is daily at most, so a finer one must end soon enough to list."""
        seconds = {"HOURLY": 3_600, "MINUTELY": 60, "SECONDLY": 1}[rule.parts["FREQ"]]
        step, last = (
            dt.timedelta(seconds=seconds * int(rule.parts.get("INTERVAL", 1))),
            rule.until(self.clock),
        )
        count = min(int(rule.parts.get("COUNT", _MAX_SPELLED_OUT + 1)), _MAX_SPELLED_OUT + 1)
        count = min(count, (last - start) // step + 1)
        if count > _MAX_SPELLED_OUT or any(key.startswith("BY") for key in rule.parts):
            cause = f"a repeat of less than a day must be even, and end within {_MAX_SPELLED_OUT:,} times"
            raise self.found.fault(self._rule_line(), cause, "too_large")
        return [start + n * step for n in range(count)]

    def _rule_line(self) -> int:
        return self.part.lines["RRULE"][0][0]

    def _gives(self, rule: Rule, start: dt.datetime, at: dt.datetime) -> bool:
        return not rule.within_a_day and any(rule.starts(start, at, min(at, rule.until(self.clock))))

    def _wall(self, moment: dt.date) -> dt.date:
        if isinstance(moment, dt.datetime) and moment.tzinfo:
            return moment.astimezone(self.clock).replace(tzinfo=None)
        return moment

    def _wall_time(self, moment: dt.date, like: dt.datetime = dt.datetime.min) -> dt.datetime:
        wall = self._wall(moment)
        return wall if isinstance(wall, dt.datetime) else dt.datetime.combine(wall, like.time())


def _taken(part: Part, times: Times, uid: str, withdrawn: bool) -> _Span | None:
    """The time that a component blocks. If none, the reason is reported, and an earlier copy cancelled."""
    found, start = times.found, times.first(part, "DTSTART")
    shown = part.text("X-MICROSOFT-CDO-BUSYSTATUS").upper()
    if withdrawn or _is_cancelled(part):
        reason = "cancelled"
    elif start is None:
        reason = "no_start"
    elif not isinstance(start, dt.datetime) or part.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE":
        reason = "all_day"
    elif part.text("TRANSP").upper() == "TRANSPARENT" or shown == "FREE":
        reason = "free"
    elif "@" in times.owner and _is_declined(part, times.owner):
        reason = "declined"
    else:
        end = times.first(part, "DTEND")
        if not isinstance(end, dt.datetime):
            return start, start + (times.duration(part) or dt.timedelta())
        if (start.tzinfo is None) != (end.tzinfo is None):
            end = (
                end.replace(tzinfo=start.tzinfo)
                if start.tzinfo
                else end.astimezone(found.zone).replace(tzinfo=None)
            )
        if end < start:
            found.warn(part.line, "backwards", part.text("SUMMARY"))
        return min(start, end), min(max(start, end), min(start, end) + HORIZON)
    found.skip(part.line, reason, part.text("SUMMARY"))
    if uid:
        never = dt.datetime(2000, 1, 1)
        event = Event(title=part.text("SUMMARY")[:MAX_TEXT], start=never, end=never)
        found.items.append(Item(event, uid=uid, cancelled=True))
    return None


def _add(
    part: Part, found: Found, uid: str, span: _Span, title: str = "", repeat: dict[str, object] | None = None
) -> None:
    start, end = (moment.astimezone(dt.UTC) if moment.tzinfo else moment for moment in span)
    title = " ".join((part.text("SUMMARY") or title).split())[:MAX_TEXT]
    if start.tzinfo and end.tzinfo:
        start, end = start.astimezone(found.zone), end.astimezone(found.zone)
        # Two times of one zone compare by the clock, which runs backwards once a year.
        start, end = (
            moment.replace(tzinfo=dt.timezone(moment.utcoffset() or dt.timedelta()))
            for moment in (start, end)
        )
    event = found.validated(part.line, Event, {"title": title, "start": start, "end": end, **(repeat or {})})
    found.add(part.line, Item(event, uid=uid, scope=_key(start)))


def _moved(rule: Rule, days: int) -> Rule:
    """The rule for instances that all move by some days."""
    names = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
    listed = filter(None, rule.parts.get("BYDAY", "").split(","))
    weekdays = [day[:-2] + names[(names.index(day[-2:]) + days) % 7] for day in listed]
    return rule.changed(BYDAY=",".join(weekdays), BYMONTHDAY=None)


def _key(moment: dt.date) -> str:
    return str(moment.astimezone(dt.UTC) if isinstance(moment, dt.datetime) and moment.tzinfo else moment)


def _is_cancelled(part: Part) -> bool:
    return part.text("STATUS").upper() == "CANCELLED"


def _is_declined(part: Part, owner: str) -> bool:
    answers = (text.lower() for _, text in part.lines.get("ATTENDEE", ()))
    return any("partstat=declined" in text and text.endswith(f":mailto:{owner}") for text in answers)


def _holds_onwards(part: Part) -> bool:
    return any(str(p.get("RANGE", "")).upper() == "THISANDFUTURE" for _, p, _ in part.values("RECURRENCE-ID"))
