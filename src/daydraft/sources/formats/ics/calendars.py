"""iCalendar files and their to-dos."""

import datetime as dt
from collections import defaultdict
from typing import Any

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources.formats.ics.components import Component, TimeReader, parse
from daydraft.sources.formats.ics.events import read_series, rule_in
from daydraft.sources.parsing.durations import minutes_of, number
from daydraft.sources.parsing.parsed import ParsedSource, cause_of, day_of
from daydraft.sources.parsing.repeats import set_repeat

_STATUS = {"COMPLETED": "completed", "IN-PROCESS": "in_progress", "CANCELLED": "abandoned"}


def read_calendars(text: str, parsed: ParsedSource) -> None:
    """An event that cannot be followed is left out with a warning, unless the file holds nothing else.

    So is a broken one in a link, since a subscriber cannot mend the feed.
    """
    refusal = None
    for calendar in parse(text, parsed):
        times = TimeReader(calendar, parsed)
        groups: dict[tuple[str, str], list[Component]] = defaultdict(list)
        for part in calendar.parts:
            if part.name in ("VEVENT", "VTODO"):
                groups[part.name, part.text("UID") or f"\n{part.line}"].append(part)
            elif part.name in ("VJOURNAL", "VFREEBUSY"):
                parsed.skip(part.line, "not_a_task", part.text("SUMMARY"))
        withdrawn = calendar.text("METHOD").upper() == "CANCEL"
        for (kind, uid), parts in groups.items():
            if parsed.linked and uid.endswith("@daydraft"):
                # Our own blocks would otherwise take the time that they stand for.
                continue
            if kind == "VTODO":
                _read_todos(_latest(parts), times, parsed)
                continue
            try:
                read_series(_latest(parts), times, withdrawn=withdrawn)
            except DaydraftError as error:
                parsed.check_size(parts[0].line, parsed.counts["event"])
                if error.code != "too_large" and not parsed.linked:
                    raise
                refusal, title = error, parts[0].text("SUMMARY")
                parsed.warn(parts[0].line, "event", title, name=title, cause=cause_of(error))
    if refusal and not (parsed.items or parsed.linked or parsed.file):
        raise refusal


def _latest(parts: list[Component]) -> list[Component]:
    """A higher SEQUENCE replaces a lower one. Careless programs give different events one UID."""
    if len(parts) == 1:
        return parts
    newest: dict[str, float] = defaultdict(float)
    for part in parts:
        key = part.text("RECURRENCE-ID")
        newest[key] = max(newest[key], number(part.text("SEQUENCE")) or 0)
    return list(
        {
            (key, "" if key else part.text("DTSTART") + part.text("SUMMARY")): part
            for part in parts
            if (number(part.text("SEQUENCE")) or 0) == newest[key := part.text("RECURRENCE-ID")]
        }.values()
    )


def _read_todos(parts: list[Component], times: TimeReader, parsed: ParsedSource) -> None:
    masters = [part for part in parts if "RECURRENCE-ID" not in part.lines] or parts[-1:]
    instances = [_fields(part, times, parsed) for part in parts if "RECURRENCE-ID" in part.lines]
    for part in masters:
        fields = _fields(part, times, parsed)
        rule = rule_in(part, parsed)
        own = day_of(fields["due"] or fields["planned_for"])
        if rule and own and own.day > 28 and rule.parts["FREQ"] == "MONTHLY" and not rule.names_days:
            # By RFC 5545 it skips the months that lack this day, where a task's plain rule would not.
            rule = rule.changed(BYMONTHDAY=own.day)
        undated = bool(rule) and set_repeat(parsed, part.line, fields, rule, part.text("RRULE"))
        if "repeat" in fields:
            if skipped := [f"{parsed.local(day):%Y%m%d}" for day, _ in times.listed(part, "EXDATE")]:
                rule_line = fields["repeat"] if ":" in fields["repeat"] else f"RRULE:{fields['repeat']}"
                fields["repeat"] = f"{rule_line}\nEXDATE:{','.join(sorted(skipped)[-150:])}"
            if unread := [name for name in ("RDATE", "EXRULE") if name in part.lines]:
                parsed.warn(
                    part.line, "rule_part", fields["title"], name=fields["title"], parts=", ".join(unread)
                )
            _move_past(instances, fields, part, parsed)
        uid = part.text("UID")
        parsed.add_task(part.line, fields, uid=uid, ref=uid, relative=part.text("RRULE") if undated else "")


def _move_past(
    instances: list[dict[str, Any]], fields: dict[str, Any], part: Component, parsed: ParsedSource
) -> None:
    """Some programs leave a repeating to-do's date alone, and list each finished instance beside it."""
    key = "due" if fields["due"] else "planned_for"
    finished = [one for one in instances if one["status"] in ("completed", "abandoned") and one[key]]
    rule, own = rule_in(part, parsed), fields[key]
    if not finished or not rule or not own:
        return
    fields["completed_on"] = max(filter(None, (one["completed_on"] for one in finished)), default=None)
    latest = dt.date.fromordinal(max(one[key].toordinal() for one in finished))
    if following := rule.first_day(own, latest + dt.timedelta(days=1), parsed.zone):
        shift = dt.timedelta(days=following.toordinal() - own.toordinal())
        for name in ("due", "planned_for", "not_before", "start"):
            fields[name] = fields.get(name) and fields[name] + shift
    else:
        fields["status"] = "completed"


def _fields(part: Component, times: TimeReader, parsed: ParsedSource) -> dict[str, Any]:
    start, due, created, completed = (
        (moment := times.first(part, name)) and parsed.deadline(moment)
        for name in ("DTSTART", "DUE", "CREATED", "COMPLETED")
    )
    done = completed or part.text("PERCENT-COMPLETE") == "100"
    stated = part.text("STATUS").upper()
    status = _STATUS.get(stated, "completed" if done and not stated else "todo")
    rank = number(part.text("PRIORITY")) or 5
    related = [
        (str(p.get("RELTYPE", "PARENT")).upper(), uid) for _, p, uid in part.values("RELATED-TO") if uid
    ]
    fields: dict[str, Any] = {
        "title": part.text("SUMMARY"),
        "status": status,
        "priority": "high" if rank < 5 else "low" if rank > 5 else "medium",
        "minutes": minutes_of(part.text("ESTIMATED-DURATION"), parsed.settings),
        "due": due,
        "planned_for": None if due else day_of(start),
        "not_before": day_of(start) if due and day_of(start) != day_of(due) else None,
        "tags": [tag.strip() for _, _, tags in part.values("CATEGORIES") for tag in tags.split(",")],
        "notes": part.text("DESCRIPTION"),
        "parent": next((uid[:255] for kind, uid in related if kind == "PARENT"), None),
        "depends_on": [uid[:255] for kind, uid in related if kind == "DEPENDS-ON"],
        "created_on": day_of(created),
        "completed_on": day_of(completed),
    }
    if start and not due and (length := times.duration(part)):
        fields["due"] = start + length
        if day_of(start) != day_of(start + length):
            fields |= {"planned_for": None, "not_before": day_of(start)}
        if length < dt.timedelta(days=1):
            fields["minutes"] = length // dt.timedelta(minutes=1)
    return fields
