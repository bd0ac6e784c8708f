"""An ordinary table of tasks, with a header in English or Chinese."""

import datetime as dt
import re
from typing import Any

from daydraft.sources.parsing import columns
from daydraft.sources.parsing.dates import DateReader, clock_in
from daydraft.sources.parsing.durations import minutes_of, number
from daydraft.sources.parsing.parsed import ParsedSource, day_of
from daydraft.sources.parsing.repeats import clamp_to_month_end, rule_of, set_repeat
from daydraft.sources.parsing.tables import Table
from daydraft.sources.parsing.vocabulary import fold, is_blank, lookup

Record = dict[str, str]

_DAYS = ("planned_for", "not_before", "created_on", "completed_on")
_DATES = ("due", *_DAYS, "start", "end", "done")
_TICKS = {**dict.fromkeys("✓✔☑✅√", "completed"), **dict.fromkeys("☐⬜□✗✘×❌", "todo")}


def read_table(table: Table, parsed: ParsedSource) -> None:
    line, names = table.header
    places = columns.match(names, parsed.options.columns)
    for field, name in parsed.options.columns.items():
        if field not in columns.FIELDS:
            raise parsed.error(None, f"--column: {field!r} is none of {', '.join(columns.FIELDS)}")
        if fold(name) not in map(fold, names):
            raise parsed.error(line, f"--column: the header has no {name!r}")
    if unread := [name for place, name in enumerate(names) if name and place not in places.values()]:
        parsed.warn(line, "columns", names=", ".join(unread))
    rows = []
    for line, row in table.records(parsed, places):
        if lookup("marks", row["title"]) == "total":
            parsed.skip(line, "not_a_task", row["title"])
        else:
            kept = {key: text for key, text in row.items() if key == "title" or not is_blank(text)}
            rows.append((line, dict.fromkeys(columns.FIELDS, "") | kept))
    dates = DateReader(parsed, (row[key] for _, row in rows for key in _DATES))
    unit = _unit(names[places["minutes"]], rows, parsed) if "minutes" in places else "minutes"
    if any(number(row["priority"]) is not None for _, row in rows):
        parsed.warn(table.header[0], "numbered_priority")
    refs = {
        fold(row[key]): f"{parsed.file}:{line}" for key in ("title", "id") for line, row in rows if row[key]
    }
    for line, row in rows:
        if not row["title"]:
            parsed.skip(line, "no_title")
            continue
        dates.used_today = False
        fields = _described(line, row, unit, parsed) | _dated(line, row, dates, parsed)
        fields["status"] = _status(line, row, fields, dates, parsed)
        fields["depends_on"] = _linked(line, row, "depends_on", refs, parsed)
        fields["parent"] = next(iter(_linked(line, row, "parent", refs, parsed)), None)
        undated = False
        if row["repeat"] and lookup("status", row["repeat"]) != "todo":
            rule = clamp_to_month_end(rule_of(row["repeat"]), fields["due"] or fields["planned_for"])
            undated = set_repeat(parsed, line, fields, rule, row["repeat"])
        relative = "|".join(row[key] for key in (*_DATES, "repeat")) if undated or dates.used_today else ""
        # A plain number is as likely to count the rows as to name the task.
        uid = row["id"] if number(row["id"]) is None else ""
        parsed.add_task(line, fields, uid=uid, ref=f"{parsed.file}:{line}", relative=relative)


def _unit(header: str, rows: list[tuple[int, Record]], parsed: ParsedSource) -> str:
    bare = [(value, line) for line, row in rows if (value := number(row["minutes"]))]
    if unit := parsed.options.estimate_unit or columns.unit_in(header):
        return unit
    whole = all(value.is_integer() for value, _ in bare)
    if whole and all(value >= 5 for value, _ in bare) and (not bare or max(bare)[0] >= 10):
        return "minutes"
    if whole and max(bare)[0] > 40:
        return "minutes"
    value, line = min(bare)
    cause = f"{header} {value:g} could be minutes, hours or days; say which with --estimate-unit"
    raise parsed.error(line, cause)


def _described(line: int, row: Record, unit: str, parsed: ParsedSource) -> dict[str, Any]:
    minutes = minutes_of(row["minutes"], parsed.settings, unit)
    if row["minutes"] and minutes is None:
        parsed.warn(line, "estimate", row["title"], value=row["minutes"])
    priority = lookup("priority", row["priority"]) or lookup("priority", re.sub(r"\d", "", row["priority"]))
    if (rank := number(row["priority"])) is not None:
        priority = "high" if rank <= 1 else "medium" if rank == 2 else "low"
    if row["priority"] and not priority:
        parsed.warn(line, "priority", row["title"], value=row["priority"])
    return {
        "title": row["title"],
        "minutes": minutes,
        "priority": priority,
        "project": row["project"],
        "notes": row["notes"],
        "tags": [tag.strip(" #@") for tag in re.split(r"[,;|，；、]| (?=[#@])", row["tags"])],
    }


def _dated(line: int, row: Record, dates: DateReader, parsed: ParsedSource) -> dict[str, Any]:
    def moment(key: str, day: dt.date | None = None) -> dt.date | None:
        if not row[key]:
            return None
        rest, clock = clock_in(row[key]) if day else ("", None)
        if day and clock and not rest:
            return parsed.deadline(dt.datetime.combine(day, clock))
        value = dates.read(line, row[key], row["title"])
        return value and parsed.deadline(value)

    moments = {key: moment(key) for key in ("due", *_DAYS)}
    due = moment("due_time", day_of(moments["due"])) or moments["due"]
    if span := re.fullmatch(r"(.{1,8}?:\d\d\D{0,3}?) ?[-–—~] ?(\d\d?:\d\d\D{0,3})", row["start"]):
        row = row | {"start": span[1], "end": span[2]}
    planned = moments["planned_for"]
    start = moment("start", day_of(planned or due)) or planned
    end = moment("end", day_of(start))
    fields: dict[str, Any] = {key: day_of(moments[key]) for key in _DAYS}
    fields |= {"due": due, "planned_for": day_of(planned or start)}
    if isinstance(start, dt.datetime) and (not end or day_of(end) == start.date()):
        return fields | {"start": start, "end": end if isinstance(end, dt.datetime) and end > start else None}
    return fields | {"due": due or end}


def _status(line: int, row: Record, fields: dict[str, Any], dates: DateReader, parsed: ParsedSource) -> str:
    status, done = (_status_word(row[key]) for key in ("status", "done"))
    if row["status"] and not status:
        parsed.warn(line, "status", row["title"], value=row["status"])
    if row["done"] and not done:
        fields["completed_on"] = day_of(dates.read(line, row["done"], row["title"]))
    if done == "completed" or (
        not status and not done and (fields["completed_on"] or dt.date.max) <= parsed.today
    ):
        return "completed"
    status = status or done or "todo"
    if status != "completed" and fields["completed_on"]:
        # 完成时间 and its like head the day that an open task should be finished by.
        fields["due"], fields["completed_on"] = fields["due"] or fields["completed_on"], None
    return status


def _status_word(text: str) -> str | None:
    share = number(text.removesuffix("%"))
    if share is not None and share <= 100:
        finished = share == 100 or (share == 1 and "%" not in text)
        return "completed" if finished else "in_progress" if share else "todo"
    return lookup("status", text) or _TICKS.get(text[:1])


def _linked(line: int, row: Record, key: str, refs: dict[str, str], parsed: ParsedSource) -> list[str]:
    names = [row[key]] if fold(row[key]) in refs else re.split("[,;，；、]", row[key])
    for name in names:
        if name.strip() and fold(name) not in refs:
            parsed.warn(line, "link", row["title"], value=name.strip())
    return [refs[fold(name)] for name in names if name.strip() and fold(name) in refs]
