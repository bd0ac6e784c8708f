"""A TickTick or Dida365 backup."""

import datetime as dt
import re
from typing import Any

from daydraft.domain.models.values import FIRST_YEAR, LAST_YEAR
from daydraft.sources.events import zone_of
from daydraft.sources.parsing.dates import DateReader
from daydraft.sources.parsing.durations import number
from daydraft.sources.parsing.parsed import ParsedSource, day_of
from daydraft.sources.parsing.repeats import rule_of, set_repeat
from daydraft.sources.parsing.tables import Table
from daydraft.sources.parsing.vocabulary import fold, lookup

_DATES = ("startdate", "duedate", "createdtime", "completedtime")
_STATUS = {"": "todo", "0": "todo", "1": "completed", "2": "completed", "-1": "abandoned"}
_PRIORITY = {1: "low", 3: "medium", 5: "high"}


def is_header(cells: list[str]) -> bool:
    names = set(map(fold, cells))
    return {"listname", "title"} <= names and bool({"foldername", "ischecklist", "isallday"} & names)


def read_table(table: Table, parsed: ParsedSource) -> None:
    rows = table.records(parsed)
    dates = DateReader(parsed, (row[key] for _, row in rows for key in _DATES))
    for line, row in rows:
        if fold(row["kind"]) == "note":
            parsed.skip(line, "not_a_task", row["title"])
            continue
        status = _STATUS.get(_whole(row["status"]))
        if status is None:
            raise parsed.refusal(line, "ticktick_status", status=row["status"][:20])
        start, due, created, completed = (_moment(line, row, key, dates, parsed) for key in _DATES)
        fields: dict[str, Any] = {
            "title": row["title"],
            "status": status,
            "priority": _PRIORITY.get(int(number(row["priority"]) or 0)),
            "project": row["listname"],
            "tags": [tag.strip(" #") for tag in re.split("[,，]", row["tags"])],
            "notes": row["content"],
            "parent": _whole(row["parentid"]),
            "created_on": day_of(created),
            "completed_on": day_of(completed) if status == "completed" else None,
            **_timing(start, due),
        }
        undated = row["repeat"] and set_repeat(parsed, line, fields, rule_of(row["repeat"]), row["repeat"])
        # taskId is a row number that the next backup gives to another task.
        uid = created.astimezone(dt.UTC).isoformat() if isinstance(created, dt.datetime) else ""
        relative = row["repeat"] if undated else ""
        parsed.add_task(line, fields, uid=uid, ref=_whole(row["taskid"]), relative=relative)


def _moment(
    line: int, row: dict[str, str], key: str, dates: DateReader, parsed: ParsedSource
) -> dt.date | None:
    moment = dates.read(line, row[key], row["title"])
    if not isinstance(moment, dt.datetime) or not FIRST_YEAR < moment.year < LAST_YEAR:
        return moment and parsed.local(moment)
    moment = moment if moment.tzinfo else moment.replace(tzinfo=dt.UTC)
    there = moment.astimezone(zone_of(row["timezone"]) or parsed.zone)
    if key in ("startdate", "duedate"):
        if _is_true(row["isallday"]) or (not row["isallday"] and there.time() == dt.time()):
            return there.date()
        if _is_true(row["isfloating"]):
            return parsed.local(there.replace(tzinfo=None))
    return parsed.local(moment)


def _timing(start: dt.date | None, due: dt.date | None) -> dict[str, Any]:
    """A task with one date has it in both columns. A span within a day is an appointment."""
    if start and due and start < due and not isinstance(due, dt.datetime):
        # A span of whole days is stored as ending at the midnight after its last.
        due -= dt.timedelta(days=1)
    if start == due:
        return {"due": due}
    timed = isinstance(start, dt.datetime) and isinstance(due, dt.datetime)
    if timed and start and due and dt.timedelta() < due - start <= dt.timedelta(hours=12):
        minutes = (due - start) // dt.timedelta(minutes=1)
        return {"planned_for": day_of(start), "start": start, "end": due, "due": due, "minutes": minutes}
    return {"planned_for": day_of(start), "due": due}


def _is_true(text: str) -> bool:
    return lookup("status", text) == "completed"


def _whole(text: str) -> str:
    """A number as it was before a spreadsheet had it."""
    return re.sub(r"[.,]0+$", "", text).replace("\u2212", "-")
