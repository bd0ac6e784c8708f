"""A sheet's rows as tasks."""

import datetime as dt
import re
from typing import Any

from daydraft.sources.formats.sheet.layout import CLOSING, App, unit_in
from daydraft.sources.parsing.dates import DateReader, clock_in, split_range
from daydraft.sources.parsing.durations import minutes_of, number
from daydraft.sources.parsing.parsed import ParsedSource, day_of
from daydraft.sources.parsing.repeats import clamp_to_month_end, rule_of, set_repeat
from daydraft.sources.parsing.vocabulary import fold, lookup

Record = dict[str, str]

CLOSED = ("completed", "abandoned", "archived")
_DAYS = ("planned_for", "not_before", "created_on", "completed_on")
_DATES = ("due", *_DAYS, "start", "end", "done")
_TICKS = {**dict.fromkeys("✓✔☑✅√", "completed"), **dict.fromkeys("☐⬜□✗✘×❌", "todo")}
_MEANS = {"done": "completed", "archived": "archived", "cancelled": "abandoned"}
"""The status that a yes or a date in such a column stands for."""
_COLUMNS_OF = {
    **{field: (field,) for field in ("project", "notes", "tags", "depends_on", "repeat", "not_before")},
    **dict.fromkeys(
        ("due", "planned_for", "start", "end"), ("due", "planned_for", "start", "start_day", "end")
    ),
    **dict.fromkeys(("status", "completed_on"), (*CLOSING, "completed_on")),
    "minutes": ("minutes", "remaining"),
    "minutes_done": ("spent",),
    "priority": ("priority", "flagged"),
    "parent": ("parent",),
}
"""For each field of a task, the columns that can set it."""
_PAGE_LINK = re.compile(r" \((?:https?://[^()]*|[^()]*\.(?:md|csv|html))\)")
"""Notion writes a relation as the page's title and its address."""


def read_rows(rows: list[tuple[int, Record]], headers: Record, app: App, parsed: ParsedSource) -> None:
    present = {key.partition("#")[0] for key in headers}
    parsed.no_column = {field for field, columns in _COLUMNS_OF.items() if present.isdisjoint(columns)}
    for line, row in rows:
        if lookup("marks", row["title"]) == "total":
            parsed.skip(line, "not_a_task", row["title"])
    rows = [(line, row) for line, row in rows if lookup("marks", row["title"]) != "total"]
    dated = [key for key in headers if key.partition("#")[0] in (*_DATES, *_MEANS, "start_day")]
    dates = DateReader(parsed, (text for _, row in rows for key in dated for text in split_range(row[key])))
    unit = _unit(headers["minutes"], rows, app, parsed) if "minutes" in headers else app.unit or "minutes"
    if ranked := next((line for line, row in rows if number(row["priority"]) is not None), None):
        parsed.warn(ranked, "numbered_priority")
    refs = {
        fold(row[key]): f"{parsed.file}:{line}" for key in ("title", "id") for line, row in rows if row[key]
    }
    refs |= {f"#{_ref(row['ref'], app)}": f"{parsed.file}:{line}" for line, row in rows if row["ref"]}
    for line, row in rows:
        if not row["title"]:
            parsed.skip(line, "no_title")
            continue
        dates.used_today = False
        fields = _described(line, row, unit, parsed) | _dated(line, row, dates, parsed)
        fields["status"] = _status(line, row, fields, headers, app, dates)
        fields["depends_on"] = _linked(line, row, "depends_on", refs, app, parsed)
        fields["parent"] = next(iter(_linked(line, row, "parent", refs, app, parsed)), None)
        if app.outline:
            fields["parent"] = refs.get(f"#{row['ref'].rpartition('.')[0]}")
        undated = False
        if row["repeat"] and lookup("status", row["repeat"]) != "todo":
            rule = clamp_to_month_end(rule_of(row["repeat"]), fields["due"] or fields["planned_for"])
            undated = set_repeat(parsed, line, fields, rule, row["repeat"])
        relative = "|".join(row[key] for key in (*_DATES, "repeat")) if undated or dates.used_today else ""
        # A plain number is as likely to count the rows as to name the task.
        uid = row["id"] if number(row["id"]) is None else ""
        item = parsed.add_task(line, fields, uid=uid, ref=f"{parsed.file}:{line}", relative=relative)
        if item and fold(row["kind"]) in ("project", "folder"):
            # Its actions still take its status and dates.
            parsed.cancel(item, line, "project")


def _cells(row: Record, field: str) -> list[str]:
    """The field's cells that are not empty. Some fields may have several columns."""
    return [text for key, text in row.items() if text and key.partition("#")[0] == field]


def _unit(header: str, rows: list[tuple[int, Record]], app: App, parsed: ParsedSource) -> str:
    bare = [(value, line) for line, row in rows if (value := number(row["minutes"]))]
    if unit := parsed.options.estimate_unit or unit_in(header) or app.unit:
        return unit
    whole = all(value.is_integer() for value, _ in bare)
    if whole and all(value >= 5 for value, _ in bare) and (not bare or max(bare)[0] >= 10):
        return "minutes"
    if whole and max(bare)[0] > 40:
        return "minutes"
    value, line = min(bare)
    raise parsed.question(line, "estimate_unit", f"{header} {value:g}", header=header, value=value)


def _described(line: int, row: Record, unit: str, parsed: ParsedSource) -> dict[str, Any]:
    minutes = minutes_of(row["minutes"], parsed.settings, unit)
    if row["minutes"] and minutes is None:
        parsed.warn(line, "estimate", row["title"], value=row["minutes"])
    spent, remaining = (minutes_of(row[key], parsed.settings, unit) for key in ("spent", "remaining"))
    priority = lookup("priority", row["priority"]) or lookup("priority", re.sub(r"\d", "", row["priority"]))
    if (rank := number(row["priority"])) is not None:
        priority = "high" if rank <= 1 else "medium" if rank == 2 else "low"
    if row["priority"] and not priority:
        parsed.warn(line, "priority", row["title"], value=row["priority"])
    return {
        "title": row["title"],
        "minutes": max(minutes or 0, (spent or 0) + remaining) if remaining else minutes,
        "minutes_done": spent,
        "priority": "high" if _status_word(row["flagged"]) == "completed" else priority,
        "project": _PAGE_LINK.sub("", row["project"]),
        "notes": row["notes"],
        "tags": [
            tag.strip(" #@") for tag in re.split(r"[,;|，；、]| (?=[#@])", ",".join(_cells(row, "tags")))
        ],
    }


def _dated(line: int, row: Record, dates: DateReader, parsed: ParsedSource) -> dict[str, Any]:
    is_deadline = False

    def moment(key: str, day: dt.date | None = None) -> dt.date | None:
        if not row[key]:
            return None
        rest, clock = clock_in(row[key]) if day else ("", None)
        if day and clock and not rest:
            return parsed.deadline(dt.datetime.combine(day, clock))
        value = dates.read(line, row[key], row["title"])
        return value and parsed.deadline(value)

    for key in ("due", "planned_for"):
        first, last = split_range(row[key])
        if last:
            row = row | {"start": first, "end": last, key: ""}
            is_deadline |= key == "due"
    moments = {key: moment(key) for key in ("due", *_DAYS)}
    due = moment("due_time", day_of(moments["due"])) or moments["due"]
    if span := re.fullmatch(r"(.{1,8}?:\d\d\D{0,3}?) ?[-–—~] ?(\d\d?:\d\d\D{0,3})", row["start"]):
        row = row | {"start": span[1], "end": span[2]}
    planned = moments["planned_for"]
    start = moment("start", day_of(planned or due)) or planned
    end = moment("end", day_of(start))
    fields: dict[str, Any] = {key: day_of(moments[key]) for key in _DAYS}
    fields |= {"due": due, "planned_for": day_of(planned or moment("start_day") or start)}
    if isinstance(start, dt.datetime) and (not end or day_of(end) == start.date()):
        fields |= {"start": start, "end": end if isinstance(end, dt.datetime) and end > start else None}
        return fields | {"due": end} if is_deadline else fields
    return fields | {"due": due or end}


def _status(
    line: int, row: Record, fields: dict[str, Any], headers: Record, app: App, dates: DateReader
) -> str:
    """Closed if any column says so."""
    parsed, said = dates.parsed, []
    for key, text in list(row.items()):
        field, status = key.partition("#")[0], _status_word(text)
        if not text or field not in CLOSING:
            continue
        if field == "resolution":
            # Any resolution closes an issue, "Incomplete" too.
            status = "abandoned" if status == "todo" and lookup("marks", text) == "given_up" else status
            status = status or "completed"
        elif field in _MEANS and status == "completed":
            status = _MEANS[field]
        elif field in _MEANS and not status and (day := day_of(dates.read(line, text, row["title"]))):
            fields["completed_on"] = day if field == "done" else fields["completed_on"]
            status = _MEANS[field] if day <= parsed.today else None
        if status and (field in ("status", "done") or status in CLOSED):
            said.append(status)
    if (
        row["status"]
        and not _status_word(row["status"])
        and not app.any_status
        and len(_cells(row, "status")) == 1
    ):
        parsed.warn(line, "status", row["title"], value=row["status"])
    # 完成时间 and its like also head the day that an open task should be finished by.
    may_be_deadline = lookup("maybe_deadline", headers.get("completed_on", ""))
    if (fields["completed_on"] or dt.date.max) <= parsed.today and not (said and may_be_deadline):
        said.append("completed")
    status = next(
        (one for one in ("abandoned", "completed", "archived", "in_progress") if one in said), "todo"
    )
    if status != "completed" and fields["completed_on"]:
        fields["due"] = fields["due"] or (None if status in CLOSED else fields["completed_on"])
        fields["completed_on"] = None
    return status


def _status_word(text: str) -> str | None:
    share = number(text.removesuffix("%"))
    if share is not None and share <= 100:
        finished = share == 100 or (share == 1 and "%" not in text)
        return "completed" if finished else "in_progress" if share else "todo"
    return (
        lookup("status", text)
        or {"yes": "completed", "no": "todo"}.get(lookup("answers", text) or "")
        or _TICKS.get(text[:1])
    )


def _ref(text: str, app: App) -> str:
    """A numeric id as it was before a spreadsheet gave it separators or decimals."""
    value = None if app.outline else number(text)
    return text if value is None else f"{value:.0f}"


def _linked(
    line: int, row: Record, field: str, refs: dict[str, str], app: App, parsed: ParsedSource
) -> list[str]:
    linked = []
    for cell in _cells(row, field):
        text = _PAGE_LINK.sub("", cell)
        for name in (
            [text]
            if fold(text) in refs or f"#{_ref(text, app)}" in refs
            else filter(None, map(str.strip, re.split("[,;，；、]", text)))
        ):
            if ref := refs.get(f"#{_ref(name, app)}") or refs.get(fold(name)):
                linked.append(ref)
            else:
                parsed.warn(line, "link", row["title"], value=name)
    return linked
