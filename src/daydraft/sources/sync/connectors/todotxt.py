"""Writing to a todo.txt file, as topydo and Simpletask do."""

import datetime as dt
import re

from dateutil.relativedelta import relativedelta

from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json
from daydraft.domain.time import recurrence
from daydraft.sources.formats import todotxt
from daydraft.sources.sync.connectors.base import RefusedError, TaskChange, Write
from daydraft.sources.sync.connectors.text_file import LineConnector, TextFile, as_read

_KEYS = {"due": "due", "not_before": "t"}
_DAY = r"\d{4}-\d\d-\d\d"
_TICK = re.compile(rf"^(\s*)[xX] +(\([A-Za-z]\) +)?(?:(?:{todotxt.DATE})(?: +|$))?")
_PRIORITY = re.compile(r"^(\s*)(?:\(([A-Za-z])\) +)?")
_CREATED = re.compile(rf"^(\s*(?:\([A-Za-z]\) +)?){_DAY}(?= )")
_UNITS = {"DAILY": "d", "WEEKLY": "w", "MONTHLY": "m", "YEARLY": "y"}


class TodoTxt(LineConnector):
    format = "todotxt"

    def writable_fields(self, task: Task) -> Json:
        """The format has no planned day. A later one is written as the threshold, `t:`."""
        later = task.planned_for if task.planned_for and task.planned_for > self.today else None
        first = max(filter(None, (task.not_before, later)), default=None)
        return {"due": self.local_day(task.due), "not_before": first}

    def edited(self, file: TextFile, line: str, change: TaskChange) -> str:
        status = change.fields.get("status")
        if status == "completed" and " rec:" in line and "repeat" not in change.origin.seen:
            raise RefusedError("repeat")
        line = _unticked(line) if status == "todo" else line
        for name in _KEYS.keys() & change.fields.keys():
            line = _with_key(line, _KEYS[name], change.fields[name])
        return _ticked(line, change.day) if status == "completed" else line

    def finish_occurrence(self, file: TextFile, number: int, change: TaskChange) -> None:
        line = file.lines[number]
        file.replace(number, _ticked(line, change.day))
        file.append(self._following(line, change.day, change))

    def restore_occurrence(self, file: TextFile, number: int, change: TaskChange) -> None:
        for place, line in reversed(list(enumerate(file.lines))):
            is_ticked_then = line.lstrip().startswith(f"x {change.day} ")
            if is_ticked_then and as_read(self._following(_unticked(line), change.day, change)) == as_read(
                file.lines[number]
            ):
                file.replace(place, _unticked(line))
                file.delete(number)
                return
        raise RefusedError("occurrence")

    def add(self, task: Task, token: str) -> Write:
        fields = self.writable_fields(task)
        words = [
            {"high": "(A)", "low": "(C)"}.get(task.priority),
            # The date in front keeps a title that starts with "x " or "(A) " a title.
            str(task.created_on or self.today),
            todotxt.KEY.sub(r"\1: \2", " ".join(task.title.split())),
            task.project and "+" + "-".join(task.project.split()),
            *("@" + "-".join(name.split()) for name in self.tags_of(task) if name.strip()),
            *(f"{key}:{fields[name]}" for name, key in _KEYS.items() if fields[name]),
            _rec(task),
            f"min:{task.minutes}" if task.minutes else None,
        ]
        return self.appended(self.open(self.link.target), " ".join(filter(None, words)), todotxt.read)

    def _following(self, line: str, done: dt.date, change: TaskChange) -> str:
        """`rec:+1w` counts from the deadline and `rec:1w` from the day it is done. `t:` moves along."""
        keys = {key.lower(): value for key, value in todotxt.KEY.findall(line)}
        due, start = (_date(keys.get(key, "")) for key in ("due", "t"))
        own = due or start
        if period := re.fullmatch(r"(\+?)(\d{0,4})([dbwmy])", keys.get("rec", "").lower()):
            following = _later(own if period[1] and own else done, int(period[2] or 1), period[3])
        else:
            following = recurrence.own_date(change.task, self.settings) or done
        line = _CREATED.sub(rf"\g<1>{done}", line)
        if start:
            line = _with_key(line, "t", following - ((due or start) - start))
        return _with_key(line, "due", following) if due or not start else line


def _ticked(line: str, day: dt.date) -> str:
    """A finished task has no priority, so it is kept as `pri:`."""
    opening = _PRIORITY.match(line)
    assert opening  # every part of it is optional
    rest = line[opening.end() :]
    return f"{opening[1]}x {day} {_with_key(rest, 'pri', opening[2]) if opening[2] else rest}"


def _unticked(line: str) -> str:
    kept = re.search(r" pri:([A-Za-z])(?!\S)", line)
    line = line[: kept.start()] + line[kept.end() :] if kept else line
    return _TICK.sub(lambda tick: tick[1] + (tick[2] or (f"({kept[1]}) " if kept else "")), line)


def _with_key(line: str, key: str, value: object) -> str:
    pair = re.compile(rf"(\s?)(?<!\S)({key}):(?!//)\S+", re.IGNORECASE)
    if pair.search(line):
        return pair.sub(rf"\1\2:{value}" if value else "", line)
    text = line.rstrip()
    return f"{text} {key}:{value}{line[len(text) :]}" if value else line


def _date(text: str) -> dt.date | None:
    try:
        return dt.date(*map(int, re.split("[-/.]", text))) if re.match(r"\d{4}\D", text) else None
    except (TypeError, ValueError):
        return None


def _later(day: dt.date, count: int, unit: str) -> dt.date:
    if unit != "b":
        size = {"d": (0, 1), "w": (0, 7), "m": (1, 0), "y": (12, 0)}[unit]
        return day + relativedelta(months=count * size[0], days=count * size[1])
    for _ in range(count):
        day += dt.timedelta(days={4: 3, 5: 2}.get(day.weekday(), 1))
    return day


def _rec(task: Task) -> str | None:
    """A rule that names days has no spelling here, and repeats in Daydraft only."""
    if not task.repeat or "BY" in task.repeat.upper():
        return None
    frequency, interval = recurrence.frequency(task.repeat)
    return f"rec:{'+' * (task.repeat_from == 'schedule')}{interval}{_UNITS[frequency]}"
