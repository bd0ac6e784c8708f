"""The user's own tools, as the sync benchmark uses them. None of this goes through Daydraft's readers.

`items()` lists what a tool holds. A repeat is weekly, and its `due` is that of its open occurrence.
"""

import datetime as dt
import re
import uuid
from pathlib import Path
from typing import NamedTuple

from tests.support.loopback import reply_lost, unavailable
from tests.support.radicale import Radicale, vtodo
from tests.support.sources import calendar
from tests.support.taskwarrior import Taskwarrior
from tests.support.todoist import Todoist

WEEK = dt.timedelta(days=7)


class Item(NamedTuple):
    title: str
    done: bool
    due: str | None
    planned_for: str | None


def _found(pattern, text):
    return (re.findall(pattern, text) or [None])[0]


def _next_week(day):
    return str(dt.date.fromisoformat(day) + WEEK)


class Tool:
    fields = ("done", "due", "planned_for")
    environ = None
    server = None

    def set_down(self, is_down):
        self.server.fault = unavailable if is_down else None

    def lose_a_reply(self):
        if self.server and not self.server.fault:
            self.server.fail_once(
                lambda method, body: (
                    method in ("PUT", "DELETE") or (b"sync_token" not in body and method == "POST")
                ),
                reply_lost,
            )

    def finished_occurrences(self, title):
        """None where the tool keeps no record of them."""

    def stop(self):
        if self.server:
            self.server.stop()


class TodoTxt(Tool):
    fields = ("done", "due")
    _KEPT = "A line that nobody edits +other"

    def __init__(self, folder):
        self.target = self.path = Path(folder) / "todo.txt"
        self.path.write_text(self._KEPT + "\n")

    def set_down(self, is_down):
        away = self.target.with_name("away")
        if is_down != (self.path == away):
            self.path = self.path.rename(away if is_down else self.target)

    def items(self):
        lines = self.path.read_text().splitlines()
        assert lines.count(self._KEPT) == 1
        own = [line for line in lines if "Task" in line and not (line.startswith("x ") and "rec:" in line)]
        return [Item(_found(r"Task \d+", x), x.startswith("x "), _found(r"due:(\S+)", x), None) for x in own]

    def finished_occurrences(self, title):
        return len(re.findall(rf"(?m)^x .*{title} .*rec:", self.path.read_text()))

    def add(self, title, weekly_from=None):
        line = f"{title} due:{weekly_from} rec:+1w" if weekly_from else title
        self.path.write_text(f"{line}\n{self.path.read_text()}")

    def edit(self, title, field, value, today):
        def edited(line):
            if field == "due":
                return re.sub(r" due:\S+", "", line) + f" due:{value}"
            if "rec:" in line:
                due = _found(r"due:(\S+)", line)
                return f"x {today} {line}\n{line.replace(f'due:{due}', f'due:{_next_week(due)}')}"
            return f"x {today} {line}" if value else line[13:]

        pattern = rf"(?m)^(?!x .*rec:).*{title}\b.*"
        self.path.write_text(re.sub(pattern, lambda line: edited(line[0]), self.path.read_text()))


class Vault(Tool):
    def __init__(self, folder):
        self.target = self.path = Path(folder) / "vault"
        self.path.mkdir()
        for number in range(3):
            (self.path / f"Note {number}.md").write_text("# Heading\n\nProse.\n")

    set_down = TodoTxt.set_down

    def items(self):
        text = "\n".join(note.read_text() for note in self.path.glob("*.md"))
        assert text.count("# Heading\n\nProse.\n") == 3
        own = [line for line in text.splitlines() if "Task" in line and not ("[x]" in line and "🔁" in line)]
        return [
            Item(_found(r"Task \d+", x), "[x]" in x, _found(r"📅 (\S+)", x), _found(r"⏳ (\S+)", x))
            for x in own
        ]

    def finished_occurrences(self, title):
        return sum(note.read_text().count(f"[x] {title} 🔁") for note in self.path.glob("*.md"))

    def add(self, title, weekly_from=None):
        note = self.path / f"Note {int(title.split()[1]) % 3}.md"
        line = f"- [ ] {title}" + (f" 🔁 every week 📅 {weekly_from}" if weekly_from else "")
        note.write_text(f"{line}\n{note.read_text()}")

    def edit(self, title, field, value, today):
        def edited(line):
            if sign := {"due": "📅", "planned_for": "⏳"}.get(field):
                return re.sub(rf" {sign} \S+", "", line) + f" {sign} {value}"
            ticked = f"{line.replace('[ ]', '[x]')} ✅ {today}"
            if "🔁" in line:
                due = _found(r"📅 (\S+)", line)
                return f"{line.replace(due, _next_week(due))}\n{ticked}"
            return ticked if value else re.sub(r" ✅ \S+", "", line.replace("[x]", "[ ]"))

        for note in self.path.glob("*.md"):
            pattern, text = rf"(?m)^(?!.*\[x\].*🔁).*{title}\b.*", note.read_text()
            if re.search(pattern, text):
                note.write_text(re.sub(pattern, lambda line: edited(line[0]), text))


class TaskwarriorTool(Tool):
    def __init__(self, folder):
        self.task = Taskwarrior(folder, "UTC")
        self.target, self.environ = self.task.target, self.task.environ
        self.task.settings.write_text(self.task.settings.read_text().replace("limit=3", "limit=30"))
        self._path = self.environ["PATH"]
        self.environ = dict(self.environ)

    def set_down(self, is_down):
        self.environ["PATH"] = "/nonexistent" if is_down else self._path

    def items(self):
        def day(stamp):
            return stamp and str(dt.datetime.fromisoformat(stamp).date())

        tasks = sorted(self.task.export(), key=lambda task: task.get("due", ""), reverse=True)
        instances = {
            task["parent"]: task for task in tasks if "parent" in task and task["status"] == "pending"
        }
        self._tasks = [task for task in tasks if "recur" not in task] + list(instances.values())
        return [
            Item(t["description"], t["status"] == "completed", day(t.get("due")), day(t.get("scheduled")))
            for t in self._tasks
        ]

    def finished_occurrences(self, title):
        return sum(task["description"] == title for task in self.task.export("status:completed"))

    def add(self, title, weekly_from=None):
        self.task("add", title, *([f"due:{weekly_from}", "recur:weekly"] if weekly_from else []))

    def edit(self, title, field, value, today):
        self.items()
        [id_] = [task["uuid"] for task in self._tasks if task["description"] == title]
        if field == "done":
            self.task(
                id_, *(["done", f"end:{today}T12:00"] if value else ["modify", "status:pending", "end:"])
            )
        else:
            self.task(id_, "modify", f"{'due' if field == 'due' else 'scheduled'}:{value}")


class CalDavTool(Tool):
    """The planned day is left to the tests: here it shares DTSTART with a deadline's start."""

    fields = ("done", "due")

    def __init__(self, folder, server=None):
        self.server = server or Radicale(folder)
        self.calendar = self.server.new_calendar()
        self.target, self.environ = self.calendar.target, self.calendar.environ

    def items(self):
        def day(text):
            return text and str(dt.date.fromisoformat(text))

        return [
            Item(_found("SUMMARY:(.*)", x), "STATUS:COMPLETED" in x, day(_found(r"DUE.*:(\d+)", x)), None)
            for x in self.calendar.texts().values()
        ]

    def add(self, title, weekly_from=None):
        day = weekly_from and f";VALUE=DATE:{weekly_from:%Y%m%d}"
        more = f"RRULE:FREQ=WEEKLY|DTSTART{day}|DUE{day}" if day else ""
        self.calendar.put(name := str(uuid.uuid4()), vtodo(title, more, name))

    def add_many(self, count):
        for number in range(count):
            text = calendar(vtodo(f"Task {number}", uid=(name := str(uuid.uuid4()))))
            (self.calendar.folder / f"{name}.ics").write_text(text)
        self.calendar.index()

    def edit(self, title, field, value, today):
        [(name, text)] = [pair for pair in self.calendar.texts().items() if f"SUMMARY:{title}\n" in pair[1]]
        if "RRULE" in text:
            due = _found(r"DUE.*:(\d+)", text)
            text = text.replace(f"DATE:{due}", f"DATE:{_next_week(due).replace('-', '')}")
        else:
            line = (
                f"DUE;VALUE=DATE:{value.replace('-', '')}\n"
                if field == "due"
                else "STATUS:COMPLETED\n" * value
            )
            names = "DUE" if field == "due" else "STATUS|COMPLETED|PERCENT-COMPLETE"
            text = re.sub(rf"(?m)^({names})\b.*\n", "", text).replace("END:VTODO", f"{line}END:VTODO")
        self.calendar.put_text(name, text)


class TodoistTool(Tool):
    def __init__(self, folder):
        self.server = Todoist()
        self.target, self.environ = self.server.target, self.server.environ

    def items(self):
        found = []
        for item in (item for item in self.server.items.values() if not item["is_deleted"]):
            planned, due = (item[key] and item[key]["date"] for key in ("due", "deadline"))
            dates = (planned, None) if planned and item["due"]["is_recurring"] else (due, planned)
            found.append(Item(item["content"], item["checked"], *dates))
        return found

    def add(self, title, weekly_from=None):
        self.server.add(title, due=weekly_from and {"date": str(weekly_from), "string": "every week"})

    def add_many(self, count):
        for number in range(count):
            self.add(f"Task {number}")

    def edit(self, title, field, value, today):
        [id_] = [id_ for id_, item in self.server.items.items() if item["content"] == title]
        if field == "done":
            (self.server.close if value else self.server.reopen)(id_)
        else:
            self.server.update(id_, **{"deadline" if field == "due" else "due": {"date": value}})


TOOLS = {
    "todotxt": TodoTxt,
    "markdown": Vault,
    "taskwarrior": TaskwarriorTool,
    "caldav": CalDavTool,
    "todoist": TodoistTool,
}
