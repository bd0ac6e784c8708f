"""A Todoist project's CSV."""

import datetime as dt
import re
from typing import Any

from daydraft.sources.parsing.dates import Dates, clock_in
from daydraft.sources.parsing.durations import minutes_of, number
from daydraft.sources.parsing.parsed import Found, day_of
from daydraft.sources.parsing.repeats import kept_in_short_months, rule_of, set_repeat
from daydraft.sources.parsing.tables import Table
from daydraft.sources.parsing.vocabulary import folded, is_blank, meaning
from daydraft.sources.zones import zone_of

_COLUMNS = ("type", "content", "description", "priority", "indent", "date", "timezone", "duration")
_COLUMNS_SINCE = ("durationunit", "deadline", "duedate", "labels")
_LABEL = re.compile(r"(?<!\S)@(\w[^\s,]*)")
# Priority 4 is what a task has when nobody chose one.
_PRIORITY = {1: "high", 2: "medium", 3: "low", 4: "medium"}


def is_header(cells: list[str]) -> bool:
    names = set(map(folded, cells))
    return {"type", "content"} <= names and (len(names - {""}) == 2 or bool({"priority", "indent"} & names))


def read(table: Table, found: Found) -> None:
    names = [folded(cell) for cell in table.header[1]]
    wanted = (*_COLUMNS, *_COLUMNS_SINCE)
    rows = table.records(found, {name: names.index(name) for name in wanted if name in names})
    rows = [(line, dict.fromkeys(wanted, "") | row) for line, row in rows]
    dates = Dates(found, (row[key] for _, row in rows for key in ("date", "duedate", "deadline")))
    tasks: list[tuple[int, dict[str, Any], str]] = []
    above: list[tuple[float, int]] = []
    section, comments = "", None
    for line, row in rows:
        kind = folded(row["type"])
        if kind == "section":
            section, above, comments = row["content"], [], None
        elif kind == "note" and comments is not None:
            comments.append(row["content"].partition("[[file {")[0].strip())
        elif kind == "task":
            indent = number(row["indent"]) or 1
            while above and above[-1][0] >= indent:
                above.pop()
            fields, relative = _fields(line, row, dates, found)
            comments = [row["description"]]
            fields |= {"project": section, "parent": str(above[-1][1]) if above else None, "notes": comments}
            tasks.append((line, fields, relative))
            above.append((indent, line))
        elif kind != "meta":
            found.skip(line, "not_a_task", row["content"] or row["type"])
    for line, fields, relative in tasks:
        fields["notes"] = "\n".join(filter(None, fields["notes"]))
        if fields["title"].startswith("* "):
            found.skip(line, "heading", fields["title"])
        else:
            found.add_task(line, fields, ref=str(line), relative=relative)


def _fields(line: int, row: dict[str, str], dates: Dates, found: Found) -> tuple[dict[str, Any], str]:
    title = _LABEL.sub("", row["content"]).strip() or row["content"]
    tags = _LABEL.findall(row["content"]) + [tag.strip(" @") for tag in re.split("[,;]", row["labels"])]
    unit = meaning("units", row["durationunit"]) or "minutes"
    labelled = (minutes_of(re.sub(r"^duration-", "", tag), found.settings, "") for tag in tags)
    minutes = minutes_of(row["duration"], found.settings, unit) or next(filter(None, labelled), None)
    dates.leaned_on_today = False
    due = dates.read(line, row["deadline"], title)
    fields: dict[str, Any] = {
        "title": title,
        "tags": tags,
        "priority": _PRIORITY.get(int(number(row["priority"].lstrip("pP")) or 4)),
        "minutes": minutes,
        "due": due and found.deadline(due),
    }
    when = row["date"] or row["duedate"]
    undated = not is_blank(when) and _plan(line, when, zone_of(row["timezone"]), fields, dates, found)
    return fields, f"{when}|{row['deadline']}" if undated or dates.leaned_on_today else ""


def _plan(
    line: int, when: str, zone: dt.tzinfo | None, fields: dict[str, Any], dates: Dates, found: Found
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
        repeating = {"title": fields["title"], "not_before": limits.get(True)}
        undated = set_repeat(found, line, repeating, kept_in_short_months(rule, limits.get(True)), when)
        fields |= {"repeat": repeating.get("repeat"), "planned_for": repeating.get("planned_for")}
        if undated and re.match(r"ev(ery)?!|after", phrase):
            fields["repeat_from"] = "completion"
        moment = fields["planned_for"]
        moment = dt.datetime.combine(moment, clock) if moment and clock else moment
    else:
        moment = dates.read(line, when, fields["title"])
    if isinstance(moment, dt.datetime) and moment.time() != dt.time():
        moment = fields["start"] = found.local(moment, zone)
    fields["planned_for"] = day_of(moment)
    return undated
