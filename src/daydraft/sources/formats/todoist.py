"""A Todoist project's CSV, and a task as its API gives it."""

import datetime as dt
import re
from typing import Any

from daydraft.sources.events import zone_of
from daydraft.sources.parsing.dates import DateReader, clock_in
from daydraft.sources.parsing.durations import minutes_of, number
from daydraft.sources.parsing.parsed import ParsedSource, day_of
from daydraft.sources.parsing.repeats import clamp_to_month_end, rule_of, set_repeat
from daydraft.sources.parsing.tables import Table
from daydraft.sources.parsing.titles import without_links
from daydraft.sources.parsing.vocabulary import fold, is_blank, lookup

_LABEL = re.compile(r"(?<!\S)@(\w[^\s,]*)")
# Priority 4 is what a task has when nobody chose one.
_PRIORITY = {1: "high", 2: "medium", 3: "low", 4: "medium"}


def is_header(cells: list[str]) -> bool:
    names = set(map(fold, cells))
    return {"type", "content"} <= names and (len(names - {""}) == 2 or bool({"priority", "indent"} & names))


def read_table(table: Table, parsed: ParsedSource) -> None:
    rows = table.records(parsed)
    dates = DateReader(parsed, (row[key] for _, row in rows for key in ("date", "duedate", "deadline")))
    tasks: list[tuple[int, dict[str, Any], str]] = []
    above: list[tuple[float, int]] = []
    section, comments = "", None
    for line, row in rows:
        kind = fold(row["type"])
        if kind == "section":
            section, above, comments = row["content"], [], None
        elif kind == "note" and comments is not None:
            comments.append(row["content"].partition("[[file {")[0].strip())
        elif kind == "task":
            indent = number(row["indent"]) or 1
            while above and above[-1][0] >= indent:
                above.pop()
            fields, relative = _fields(line, row, dates, parsed)
            comments = [row["description"]]
            fields |= {"project": section, "parent": str(above[-1][1]) if above else None, "notes": comments}
            tasks.append((line, fields, relative))
            above.append((indent, line))
        elif kind != "meta":
            parsed.skip(line, "not_a_task", row["content"] or row["type"])
    for line, fields, relative in tasks:
        fields["notes"] = "\n".join(filter(None, fields["notes"]))
        if fields["title"].startswith("* "):
            parsed.skip(line, "heading", fields["title"])
        else:
            parsed.add_task(line, fields, ref=str(line), relative=relative)


def read_item(line: int, item: dict[str, Any], project: str, parsed: ParsedSource) -> None:
    """The API counts priorities from 4, the highest, down."""
    due, length = item.get("due") or {}, item.get("duration") or {}
    when, deadline, added, done = (
        parsed.local(dt.datetime.fromisoformat(text)) if text else None
        for text in (
            due.get("date"),
            (item.get("deadline") or {}).get("date"),
            item.get("added_at"),
            item.get("completed_at"),
        )
    )
    fields: dict[str, Any] = {
        "title": without_links(item.get("content", "")),
        "status": "completed" if item.get("checked") else "todo",
        "priority": _PRIORITY.get(5 - item.get("priority", 1)),
        "minutes": minutes_of(
            str(length.get("amount", "")), parsed.settings, f"{length.get('unit', 'minute')}s"
        ),
        "planned_for": day_of(when),
        "start": when if "T" in due.get("date", "") else None,
        "due": day_of(deadline),
        "project": project,
        "tags": item.get("labels", ()),
        "notes": item.get("description"),
        "parent": item.get("parent_id"),
        "created_on": day_of(added),
        "completed_on": day_of(done) if item.get("checked") else None,
    }
    if due.get("is_recurring"):
        phrase = re.split(r" (?:starting|from|until|ending) ", clock_in(due["string"].lower())[0])[0]
        fields["repeat_from"] = "completion" if re.match(r"ev(ery)?!|after", phrase) else None
        set_repeat(parsed, line, fields, clamp_to_month_end(rule_of(phrase), day_of(when)), due["string"])
    if fields["title"].startswith("* "):
        parsed.skip(line, "heading", fields["title"])
    else:
        parsed.add_task(line, fields, uid=item["id"], ref=item["id"])


def _fields(
    line: int, row: dict[str, str], dates: DateReader, parsed: ParsedSource
) -> tuple[dict[str, Any], str]:
    title = _LABEL.sub("", row["content"]).strip() or row["content"]
    tags = _LABEL.findall(row["content"]) + [tag.strip(" @") for tag in re.split("[,;]", row["labels"])]
    unit = lookup("units", row["durationunit"]) or "minutes"
    labelled = (minutes_of(re.sub(r"^duration-", "", tag), parsed.settings, "") for tag in tags)
    minutes = minutes_of(row["duration"], parsed.settings, unit) or next(filter(None, labelled), None)
    dates.used_today = False
    due = dates.read(line, row["deadline"], title)
    fields: dict[str, Any] = {
        "title": title,
        "tags": tags,
        "priority": _PRIORITY.get(int(number(row["priority"].lstrip("pP")) or 4)),
        "minutes": minutes,
        "due": due and parsed.deadline(due),
    }
    when = row["date"] or row["duedate"]
    undated = not is_blank(when) and _plan(line, when, zone_of(row["timezone"]), fields, dates, parsed)
    return fields, f"{when}|{row['deadline']}" if undated or dates.used_today else ""


def _plan(
    line: int,
    when: str,
    zone: dt.tzinfo | None,
    fields: dict[str, Any],
    dates: DateReader,
    parsed: ParsedSource,
) -> bool:
    """DATE is an intention. True if it is a repeat that names no first day."""
    rest, clock = clock_in(when)
    phrase, *bounds = re.split(r" (starting|from|until|ending)(?: on| from)? ", rest)
    rule, undated = rule_of(phrase), False
    if rule or re.match(r"ev(ery)?\b|每", phrase):
        limits = {
            word in ("starting", "from"): day_of(dates.read(line, text, fields["title"]))
            for word, text in zip(bounds[::2], bounds[1::2], strict=True)
        }
        if rule and (until := limits.get(False)):
            rule = rule.changed(UNTIL=f"{until:%Y%m%d}")
        fields["repeat_from"] = "completion" if re.match(r"ev(ery)?!|after", phrase) else None
        repeating = {
            "title": fields["title"],
            "not_before": limits.get(True),
            "repeat_from": fields["repeat_from"],
        }
        undated = set_repeat(parsed, line, repeating, clamp_to_month_end(rule, limits.get(True)), when)
        fields |= {"repeat": repeating.get("repeat"), "planned_for": repeating.get("planned_for")}
        moment = fields["planned_for"]
        moment = dt.datetime.combine(moment, clock) if moment and clock else moment
    else:
        moment = dates.read(line, when, fields["title"])
    if isinstance(moment, dt.datetime) and moment.time() != dt.time():
        moment = fields["start"] = parsed.local(moment, zone)
    fields["planned_for"] = day_of(moment)
    return undated
