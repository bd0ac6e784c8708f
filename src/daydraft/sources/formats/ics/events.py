"""A calendar's events: one repeating event for a series, and a plain one for each instance that differs."""

import datetime as dt
from itertools import islice

from daydraft.domain.models.tasks import Event
from daydraft.domain.models.values import MAX_TEXT, Json
from daydraft.domain.time.recurrence import HORIZON, MAX_A_DAY, Rule
from daydraft.sources.events import on_clock, wall_time, zone_of
from daydraft.sources.formats.ics.components import Component, TimeReader
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource
from daydraft.sources.parsing.vocabulary import mentions

_MAX_LISTED = 1_000
_Span = tuple[dt.datetime, dt.datetime]


def read_series(parts: list[Component], times: TimeReader, *, withdrawn: bool) -> None:
    """Read the components that share a UID."""
    masters = [part for part in parts if "RECURRENCE-ID" not in part.lines]
    zone = times.zone(masters[0], "DTSTART") if masters else None
    changed = [(was, part) for part in parts for was, _ in times.listed(part, "RECURRENCE-ID", zone)]
    withdrawn = withdrawn or (bool(masters) and all(_is_cancelled(part) for part in masters))
    for part in masters:
        if span := _busy_span(part, times, part.text("UID"), withdrawn):
            _add_series(part, span, times, changed)
    for was, part in changed:
        if not (masters and "RRULE" in masters[0].lines and _changes_future(part)):
            uid = f"{part.text('UID')}/{_key(was)}"
            title = masters[0].text("SUMMARY") if masters else ""
            if span := _busy_span(part, times, uid, withdrawn):
                _add(part, times.parsed, uid, span, title=title)


def rule_in(part: Component, parsed: ParsedSource) -> Rule | None:
    for line, _, text in part.values("RRULE"):
        try:
            return Rule.parse(text) if text else None
        except ValueError as error:
            raise parsed.refusal(line, "bad_repeat", cause=error) from None
    return None


def _add_series(
    part: Component, span: _Span, times: TimeReader, changed: list[tuple[dt.date, Component]]
) -> None:
    """Store the rule for `events.expand`. Extra dates become plain events, which the rule leaves out."""
    parsed, uid = times.parsed, part.text("UID")
    zone = None if _is_all_day(part) else times.zone(part, "DTSTART")
    clock = (zone_of(zone) if zone else None) or parsed.zone
    start, length = on_clock(span[0], clock), span[1] - span[0]
    rule = rule_in(part, parsed)
    future = [(was, other) for was, other in changed if rule and _changes_future(other)]
    left_out = {wall_time(moment, clock) for moment, _ in times.listed(part, "EXDATE", zone)}
    left_out |= {wall_time(was, clock) for was, other in changed if (was, other) not in future}
    singles = {
        on_clock(moment, clock, start): end - moment if end and type(end) is type(moment) else length
        for moment, end in times.listed(part, "RDATE", zone)
    }
    if "EXRULE" in part.lines or len(part.lines.get("RRULE", ())) > 1:
        parsed.warn(part.line, "second_rule", part.text("SUMMARY"))
    if rule and rule.ignored:
        other_calendar = any(key.startswith("RSCALE") for key in rule.ignored)
        title, parts = part.text("SUMMARY"), ";".join(rule.ignored)
        parsed.warn(
            part.line, "other_calendar" if other_calendar else "rule_part", title, name=title, parts=parts
        )
        rule = None if other_calendar else rule
    starts = _check_rule(part, rule, start, clock, parsed) if rule else []
    if not rule or rule.within_a_day:
        singles = dict.fromkeys([start, *starts], length) | singles
    else:
        if starts != [start]:
            # The first instance counts even where it does not fit the rule.
            singles.setdefault(start, length)
            rule = rule.changed(COUNT=rule.count and max(1, rule.count - 1))
        changes: list[Json] = []
        for was, other in future:
            change: Json = {"was": on_clock(was, clock, start), "title": other.text("SUMMARY")[:MAX_TEXT]}
            if moved := _busy_span(other, times, "", False):
                change |= {"start": on_clock(moved[0], clock), "end": on_clock(moved[1], clock)}
            changes.append(change)
        excepted = sorted(left_out | (singles.keys() - {start}), key=str)
        if starts == [start]:
            singles.pop(start, None)
        repeat = {"repeat": str(rule), "timezone": zone, "except_at": excepted, "changes": changes}
        _add(part, parsed, uid, (start, start + length), more=repeat)
    for at, size in singles.items():
        if at not in left_out and at.date() not in left_out:
            begins = at.replace(tzinfo=clock) if zone else at
            own = uid if at == start and not rule else uid and f"{uid}/{_key(begins)}"
            _add(part, parsed, own, (begins, begins + size))


def _check_rule(
    part: Component, rule: Rule, start: dt.datetime, clock: dt.tzinfo, parsed: ParsedSource
) -> list[dt.datetime]:
    """The rule's first start. A stored repeat is daily at most, so for a finer rule, all its starts."""
    line, last = part.lines["RRULE"][0][0], min(rule.until(clock), start + HORIZON)
    if rule.times_a_day > MAX_A_DAY:
        raise parsed.refusal(line, "repeat_too_often", "too_large", limit=MAX_A_DAY)
    if not rule.within_a_day:
        if not rule.ever_falls(start):
            raise parsed.refusal(line, "repeat_never")
        return list(islice(rule.starts(start, start, last), 1))
    is_even = not any(key.startswith("BY") for key in rule.parts)
    starts = list(islice(rule.starts(start, start, last), _MAX_LISTED + 1)) if is_even else []
    if len(starts) > _MAX_LISTED or not is_even:
        raise parsed.refusal(line, "uneven_repeat", "too_large", limit=_MAX_LISTED)
    return starts


def _busy_span(part: Component, times: TimeReader, uid: str, withdrawn: bool) -> _Span | None:
    """The time that a component blocks. If none, the reason is reported, and an earlier copy cancelled."""
    parsed, start = times.parsed, times.first(part, "DTSTART")
    shown = part.text("X-MICROSOFT-CDO-BUSYSTATUS").upper()
    if withdrawn or _is_cancelled(part):
        reason = "cancelled"
    elif start is None:
        reason = "no_start"
    elif _is_all_day(part) and not _is_absence(part, shown):
        reason = "all_day"
    elif shown in ("FREE", "WORKINGELSEWHERE") or (
        part.text("TRANSP").upper() == "TRANSPARENT" and shown != "OOF"
    ):
        reason = "free"
    elif "@" in times.owner and _is_declined(part, times.owner):
        reason = "declined"
    elif _is_all_day(part) or not isinstance(start, dt.datetime):
        # Its dates hold on the user's clock, wherever they were written.
        first = dt.datetime.fromordinal(start.toordinal())
        last = times.first(part, "DTEND") or first + (times.duration(part) or dt.timedelta())
        return first, first + dt.timedelta(
            days=min(max(1, last.toordinal() - first.toordinal()), HORIZON.days)
        )
    else:
        end = times.first(part, "DTEND")
        if not isinstance(end, dt.datetime):
            return start, start + (times.duration(part) or dt.timedelta())
        if (start.tzinfo is None) != (end.tzinfo is None):
            end = (
                end.replace(tzinfo=start.tzinfo)
                if start.tzinfo
                else end.astimezone(parsed.zone).replace(tzinfo=None)
            )
        if end < start:
            parsed.warn(part.line, "backwards", part.text("SUMMARY"))
        return min(start, end), min(max(start, end), min(start, end) + HORIZON)
    parsed.skip(part.line, reason, part.text("SUMMARY"))
    if uid:
        never = dt.datetime(2000, 1, 1)
        event = Event(title=part.text("SUMMARY")[:MAX_TEXT], start=never, end=never)
        parsed.items.append(ParsedItem(event, uid=uid, cancelled=True))
    return None


def _add(
    part: Component, parsed: ParsedSource, uid: str, span: _Span, title: str = "", more: Json | None = None
) -> None:
    start, end = (moment.astimezone(dt.UTC) if moment.tzinfo else moment for moment in span)
    title = " ".join((part.text("SUMMARY") or title).split())[:MAX_TEXT]
    if start.tzinfo and end.tzinfo:
        start, end = start.astimezone(parsed.zone), end.astimezone(parsed.zone)
        # Two times of one zone compare by the clock, which runs backwards once a year.
        start, end = (
            moment.replace(tzinfo=dt.timezone(moment.utcoffset() or dt.timedelta()))
            for moment in (start, end)
        )
    kind = "away" if _is_all_day(part) else "busy"
    event = parsed.validated(
        part.line, Event, {"title": title, "start": start, "end": end, "kind": kind, **(more or {})}
    )
    parsed.add(part.line, ParsedItem(event, uid=uid, scope=_key(start)))


def _key(moment: dt.date) -> str:
    return str(moment.astimezone(dt.UTC) if isinstance(moment, dt.datetime) and moment.tzinfo else moment)


def _is_all_day(part: Component) -> bool:
    is_date = bool(start := part.text("DTSTART").upper()) and "T" not in start
    return is_date or part.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"


def _is_absence(part: Component, shown: str) -> bool:
    """Only if it says so: busy is the default of the format, but not what an all-day entry usually means."""
    is_busy = shown == "BUSY" if shown else part.text("TRANSP").upper() == "OPAQUE"
    is_yearly = "FREQ=YEARLY" in part.text("RRULE").upper()
    is_occasion = mentions("occasions", f"{part.text('SUMMARY')} {part.text('CATEGORIES')}")
    return shown == "OOF" or (is_busy and not is_yearly and not is_occasion)


def _is_cancelled(part: Component) -> bool:
    return part.text("STATUS").upper() == "CANCELLED"


def _is_declined(part: Component, owner: str) -> bool:
    answers = (text.lower() for _, text in part.lines.get("ATTENDEE", ()))
    return any("partstat=declined" in text and text.endswith(f":mailto:{owner}") for text in answers)


def _changes_future(part: Component) -> bool:
    return any(str(p.get("RANGE", "")).upper() == "THISANDFUTURE" for _, p, _ in part.values("RECURRENCE-ID"))
