"""`task export`."""

import datetime as dt
import re
from collections import defaultdict
from itertools import islice
from typing import Any

from daydraft.domain.time.recurrence import Rule
from daydraft.sources.parsing.dates import DateReader
from daydraft.sources.parsing.durations import minutes_of
from daydraft.sources.parsing.jsontext import objects
from daydraft.sources.parsing.parsed import ParsedSource, day_of
from daydraft.sources.parsing.repeats import clamp_to_month_end, every, rule_of, set_repeat
from daydraft.sources.parsing.vocabulary import is_blank, lookup

Entry = tuple[int, dict[str, Any]]

_STATUS = {
    "pending": "todo",
    "waiting": "todo",
    "recurring": "todo",
    "completed": "completed",
    "deleted": "abandoned",
}
_DATES = ("due", "scheduled", "wait", "start", "entry", "end", "until")
_ESTIMATES = ("estimate", "estimated", "est", "duration", "effort")
_DAY = dt.timedelta(days=1)
_MOST_INSTANCES = 10_000


def is_task(value: dict[str, Any]) -> bool:
    keys = {key.lower() for key in value}
    return not keys & {"title", "tasks"} and bool({"uuid", "description"} & keys)


def read(text: str, parsed: ParsedSource) -> None:
    read_objects(objects(text, parsed), parsed)


def read_objects(values: list[Entry], parsed: ParsedSource) -> None:
    entries = [
        (line, {k.lower(): v for k, v in task.items() if v not in (None, "")}) for line, task in values
    ]
    dates = DateReader(parsed, (str(task[key]) for _, task in entries for key in _DATES if key in task))
    routines: dict[str, list[Entry]] = defaultdict(list)
    single: dict[str, Entry] = {}
    for line, task in entries:
        task["status"] = str(task.get("status", "pending")).strip().lower()
        if task["status"] not in _STATUS:
            raise parsed.refusal(line, "taskwarrior_status", status=task["status"][:40])
        for key in _DATES:
            if key in task:
                moment = dates.read(line, str(task[key]), str(task.get("description", "")))
                task[key] = moment and parsed.deadline(moment)
        uuid = _uuid(task.get("uuid", ""))
        if "recur" in task and (uuid or "parent" in task):
            routines[_uuid(task.get("parent", uuid))].append((line, task))
        else:
            single[uuid or f"line {line}"] = (line, task)
    routine_of = {_uuid(task.get("uuid", "")): key for key, group in routines.items() for _, task in group}
    for line, task in single.values():
        uuid = _uuid(task.get("uuid", ""))
        parsed.add_task(line, _fields(line, task, routine_of, parsed), uid=uuid, ref=uuid)
    for uuid, group in routines.items():
        line, fields = _routine(uuid, group, routine_of, parsed)
        parsed.add_task(line, fields, uid=uuid, ref=uuid)


def instance_due(due: dt.date | None, first: dt.date | None, zone: dt.tzinfo) -> dt.date | None:
    """The deadline of an instance whose parent's is `first`.

    Taskwarrior adds days of 24 hours, so after the clocks change its midnight is 01:00 or 23:00.
    """
    if not isinstance(due, dt.datetime) or first is None or isinstance(first, dt.datetime):
        return due
    midnight = dt.datetime.combine(first, dt.time(), zone)
    days, rest = divmod(due.astimezone(dt.UTC) - midnight, _DAY)
    return due if rest else first + days * _DAY


def _fields(
    line: int, task: dict[str, Any], routine_of: dict[str, str], parsed: ParsedSource
) -> dict[str, Any]:
    title, status = str(task.get("description", "")), _STATUS[task["status"]]
    if status == "todo" and "recur" not in task and (day_of(task.get("until")) or dt.date.max) < parsed.today:
        status = "abandoned"
    estimate = next((str(task[key]) for key in _ESTIMATES if key in task), "")
    minutes = minutes_of(estimate, parsed.settings)
    if minutes is None and not is_blank(estimate):
        parsed.warn(line, "estimate", title, value=estimate)
    notes = task.get("annotations")
    return {
        "title": title,
        "status": "in_progress" if status == "todo" and task.get("start") else status,
        "priority": lookup("priority", str(task.get("priority", ""))),
        "minutes": minutes,
        "due": task.get("due"),
        "planned_for": day_of(task.get("scheduled")),
        "not_before": day_of(task.get("wait")),
        "depends_on": [routine_of.get(_uuid(uuid), _uuid(uuid)) for uuid in _listed(task.get("depends"))],
        "tags": _listed(task.get("tags")),
        "project": str(task.get("project", "")).strip(),
        "notes": "\n".join(
            str(note.get("description", "") if isinstance(note, dict) else note)
            for note in (notes if isinstance(notes, list) else ())
        ),
        "created_on": day_of(task.get("entry")),
        "worked_on": day_of(task.get("start")),
        "completed_on": day_of(task.get("end")) if status == "completed" else None,
    }


def _routine(uuid: str, group: list[Entry], routine_of: dict[str, str], parsed: ParsedSource) -> Entry:
    """A recurring parent and its instances as one task, dated at the earliest open instance."""
    parent = next((task for _, task in group if _uuid(task.get("uuid", "")) == uuid), None)
    first_due = parent.get("due") if parent else None
    for _, task in group:
        task["due"] = instance_due(task.get("due"), first_due, parsed.zone)
    group.sort(key=lambda entry: day_of(entry[1].get("due")) or dt.date.max)
    instances = [entry for entry in group if entry[1] is not parent]
    waiting = [entry for entry in instances if _STATUS[entry[1]["status"]] == "todo"]
    line, task = waiting[0] if waiting else (instances or group)[-1]
    fields = _fields(line, task, routine_of, parsed)
    origin = parent or group[0][1]
    fields["completed_on"] = _done_up_to([task for _, task in instances])
    fields["created_on"] = day_of(origin.get("entry"))
    if parent and parent["status"] in ("completed", "deleted"):
        return line, fields if waiting else {**fields, "status": _STATUS[parent["status"]]}
    rule = clamp_to_month_end(_rule(str(origin["recur"])), day_of(origin.get("due")))
    if rule and parent and (until := day_of(parent.get("until"))):
        rule = rule.changed(UNTIL=f"{until:%Y%m%d}")
    due, day = fields["due"], day_of(fields["due"])
    first = day_of(first_due)
    anchor = first if rule and first and _is_put_off(task, rule, first, parsed.zone) else None
    following = rule and day and rule.first_day(anchor or day, day + _DAY, parsed.zone)
    if parent and instances and not waiting and day and following:
        # Taskwarrior makes the next instance only when it next runs.
        fields |= {"status": "todo", "due": due + (following - day), "planned_for": None, "not_before": None}
    set_repeat(parsed, line, fields, rule, str(origin["recur"]))
    if anchor and waiting and fields.get("repeat"):
        # Putting one instance off does not move the later ones.
        fields["repeat"] = f"DTSTART:{anchor:%Y%m%d}\nRRULE:{rule}"
    return line, fields


def _done_up_to(instances: list[dict[str, Any]]) -> dt.date | None:
    """The latest tick. They come in order of deadline, and a late tick does not count for an open one."""
    days, limit = [], dt.date.max
    for task in reversed(instances):
        if _STATUS[task["status"]] == "todo" and (due := day_of(task.get("due"))):
            limit = due - _DAY
        elif task["status"] == "completed" and (end := day_of(task.get("end"))):
            days.append(min(end, limit))
    return max(days, default=None)


def _is_put_off(instance: dict[str, Any], rule: Rule, first: dt.date, zone: dt.tzinfo) -> bool:
    """Whether it is due later than its number in the series says."""
    number, due = instance.get("imask"), day_of(instance.get("due"))
    if not (due and isinstance(number, int | float) and 0 <= number < _MOST_INSTANCES):
        return False
    return next(islice(rule.days(first, first, zone), int(number), None), due) < due


def _rule(recur: str) -> Rule | None:
    recur = recur.strip().lower()
    period = re.fullmatch(r"(p?)(\d{0,4}) ?([a-z]+)", recur)
    if rule := rule_of(recur):
        return rule
    if hours := re.fullmatch(r"(?:pt)?(\d{1,5}) ?h\w*", recur):
        return None if int(hours[1]) % 24 else every(int(hours[1]) // 24, "days")
    if not period:
        return None
    return every(int(period[2] or 1), "months" if period[3] == "m" else lookup("units", period[3]))


def _uuid(value: object) -> str:
    return str(value).strip().lower()


def _listed(value: object) -> list[str]:
    parts = value if isinstance(value, list) else str(value or "").split(",")
    return [text for part in parts if (text := str(part).strip())]
