"""Taskwarrior 2 and 3, through the `task` command. Only ids and dates are ever its arguments."""

import datetime as dt
import json
import subprocess
import uuid
from functools import partial
from pathlib import Path

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json
from daydraft.domain.time import recurrence
from daydraft.domain.time.clock import date_of, local
from daydraft.sources import places
from daydraft.sources.formats import taskwarrior
from daydraft.sources.importing import Source
from daydraft.sources.sync.connectors.base import Connector, RefusedError, StaleError, TaskChange, Write
from daydraft.sources.sync.link_model import stamp_prefix

# Garbage collection would renumber the tasks that the user has just listed.
_SETTINGS = ("gc=off", "confirmation=off", "recurrence.confirmation=no", "dependency.confirmation=off")
_PLAIN = ("bulk=0", "verbose=nothing", "context=", "json.array=on", "color=off")
_FILES = ("pending.data", "completed.data", "taskchampion.sqlite3", "taskchampion.sqlite3-wal")
_KEYS = {"due": "due", "planned_for": "scheduled"}
_OPEN = ("pending", "waiting")
_UNITS = {"DAILY": "days", "WEEKLY": "weeks", "MONTHLY": "months", "YEARLY": "years"}
_STAMP = "%Y%m%dT%H%M%SZ"
_TIMEOUT_SECONDS = 30


class Taskwarrior(Connector):
    format = "taskwarrior"

    @classmethod
    def normalised(cls, target: str) -> str:
        folder = target.partition(":")[2]
        return f"taskwarrior:{Path(folder).expanduser().resolve() if folder else ''}"

    def read(self) -> Source | None:
        if not self.link.state:
            self.link.state = self._locate()
        folder = Path(self.link.state["TASKDATA"])
        if not folder.is_dir():
            raise DaydraftError("invalid_input", f"Taskwarrior's data folder {folder} is missing.")
        # Repeats get their instances, and waiting tasks wake, as time passes.
        marks = [places.stamps(folder / name) for name in _FILES if (folder / name).is_file()]
        stamp = stamp_prefix(self.settings) + places.digest(f"{marks} {self.now:%F %H}")
        if marks and stamp == self.link.stamp:
            return None
        self.link.stamp = stamp
        return self.source(partial(taskwarrior.read_objects, list(enumerate(self._export(), 1))))

    def writable_fields(self, task: Task) -> Json:
        return {"due": self.to_the_second(task.due), "planned_for": task.planned_for}

    def update(self, change: TaskChange) -> Write | None:
        task, status = self._task_for(change), change.fields.get("status")
        edits = {
            key: self._stamp(change.fields[name], task.get(key) if name == "planned_for" else None)
            for name, key in _KEYS.items()
            if name in change.fields
        }
        verb = "modify"
        if status == "completed" or change.repeat == "finish":
            verb, edits["end"] = "done", self._stamp(self.moment_on(change.day))
        elif status == "todo" or change.repeat == "unfinish":
            edits |= {"status": "pending", "end": ""}
        if verb == "done" and task["status"] not in _OPEN:
            raise StaleError
        arguments = [task["uuid"], verb, *(f"{key}:{value}" for key, value in edits.items())]
        after = edits | ({"status": "completed"} if verb == "done" else {})
        before = [f"{key}:{task[key]}" for key in after if key in task]
        shown = [f"{key}:{value}" for key, value in after.items() if value]
        return Write(partial(self._write, arguments), f"task {task['uuid'][:8]}", before, shown)

    def add(self, task: Task, token: str) -> Write:
        """As JSON on standard input, where nothing in a title has a meaning."""
        values = {
            "uuid": token,
            "description": task.title,
            "status": "pending",
            "entry": self._stamp(self.now),
            "priority": {"high": "H", "low": "L"}.get(task.priority),
            "project": task.project,
            "tags": [
                "-".join(tag.replace(",", " ").split()) for tag in self.tags_of(task) if tag.strip(" ,")
            ],
            **{key: self._stamp(getattr(task, name)) for name, key in _KEYS.items()},
        }
        if task.repeat and task.due and task.repeat_from == "schedule" and "BY" not in task.repeat.upper():
            frequency, interval = recurrence.frequency(task.repeat)
            # Taskwarrior counts "1months" as 30 days, and P1M by the calendar.
            period = {"MONTHLY": f"P{interval}M", "YEARLY": f"P{12 * interval}M"}.get(frequency)
            values |= {"status": "recurring", "recur": period or f"{interval}{_UNITS[frequency]}"}
        values = {key: value for key, value in values.items() if value}
        shown = [f"{key}:{value}" for key, value in values.items() if key not in ("uuid", "entry", "status")]
        send = partial(self._write, ["import", "-"], json.dumps([values], ensure_ascii=False))
        return Write(send, f"task {token[:8]}", after=shown, uid=token)

    def remove(self, change: TaskChange) -> Write:
        def delete() -> None:
            own = sorted(self._family(change.origin.uid), key=lambda task: "parent" in task)
            for task in own:
                if task["status"] != "deleted":
                    self._write([task["uuid"], "delete"])
            # Or it would be read back, as a task that was given up.
            if own:
                self._write(["rc.gc=on", *(task["uuid"] for task in own), "purge"])

        return Write(delete, f"task {change.origin.uid[:8]}", before=[f"description:{change.task.title}"])

    def _task_for(self, change: TaskChange) -> Json:
        """The task itself, or the instance of a repeat that the change is about."""
        family = self._family(change.origin.uid)
        days = self._instance_days(family)
        instances = sorted((task for task in family if "parent" in task), key=lambda task: days[task["uuid"]])
        if not family:
            raise StaleError
        if not instances and family[0]["status"] != "recurring":
            return family[0]
        found = [task for task in instances if task["status"] in _OPEN]
        is_habit = not recurrence.is_obligation(change.task)
        if change.repeat == "unfinish" or change.fields.get("status") == "todo":
            found = [t for t in instances if t["status"] == "completed" and self._day(t["end"]) == change.day]
            found.reverse()
        elif change.repeat == "finish":
            following = recurrence.own_date(change.task, self.settings) or dt.date.max
            found = [task for task in found if days[task["uuid"]] < following]
            if is_habit:
                # Doing it today does not make up for the days that were missed.
                found = [task for task in reversed(found) if days[task["uuid"]] <= change.day] or found
        elif is_habit and len(found) > 1 and (wanted := self.local_day(change.fields.get("due"))):
            earliest, second = (days[task["uuid"]] for task in found[:2])
            if earliest < self.today and second <= wanted:
                # The user sees the coming instance, and it is the missed one that is read back.
                raise RefusedError("missed")
        if not found:
            raise RefusedError("instance")
        return found[0]

    def _instance_days(self, family: list[Json]) -> dict[str, dt.date]:
        """By uuid, the day that each is for."""
        dues = {t["uuid"]: self.to_the_second(self._moment(t["due"])) for t in family if "due" in t}
        days = {}
        for task in family:
            own, first = dues.get(task["uuid"]), dues.get(task.get("parent"))
            due = taskwarrior.instance_due(own, first, self.settings.zone)
            days[task["uuid"]] = date_of(due, self.settings) if due else dt.date.min
        return days

    def _family(self, uid: str) -> list[Json]:
        try:
            checked = uuid.UUID(uid)
        except ValueError:
            raise RefusedError("gone") from None
        return self._export("(", f"uuid:{checked}", "or", f"parent:{checked}", ")")

    def _export(self, *wanted: str) -> list[Json]:
        # Hooks still run for what is written.
        output = self._run(["rc.hooks=off", *wanted, "export"])
        try:
            return [dict(task) for task in json.loads(output, strict=False)]
        except (TypeError, ValueError):
            raise DaydraftError(
                "invalid_input", "`task export` did not print a whole list of tasks."
            ) from None

    def _locate(self) -> dict[str, str]:
        """Fixed when it is linked: a server or a scheduled job may have another environment."""
        environ = self.session.config.environ
        folder = self.link.target.partition(":")[2] or environ.get("TASKDATA")
        folder = folder or self._run(["rc.hooks=off", "_get", "rc.data.location"]).strip()
        named = {"TASKDATA": folder, "TASKRC": environ.get("TASKRC")}
        return {name: str(Path(path).expanduser().resolve()) for name, path in named.items() if path}

    def _write(self, arguments: list[str], given: str = "") -> None:
        self._run(arguments, given)

    def _run(self, arguments: list[str], given: str = "") -> str:
        command = ["task", *(f"rc.{setting}" for setting in (*_SETTINGS, *_PLAIN)), *arguments]
        try:
            ran = subprocess.run(
                command,
                input=given,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env={**self.session.config.environ, **self.link.state},
                timeout=_TIMEOUT_SECONDS,
            )
        except OSError:
            raise DaydraftError.of("invalid_input", "no_taskwarrior") from None
        except subprocess.TimeoutExpired:
            raise DaydraftError.of("invalid_input", "timed_out", name="`task`") from None
        if ran.returncode:
            cause = " ".join((ran.stderr or ran.stdout).split())[-300:] or f"exit status {ran.returncode}"
            raise DaydraftError("invalid_input", f"`task` failed: {cause}")
        return ran.stdout

    def _stamp(self, moment: dt.date | None, old: str | None = None) -> str:
        """A date is the user's midnight, or keeps the time of day that it had."""
        if moment is None:
            return ""
        if not isinstance(moment, dt.datetime):
            moment = dt.datetime.combine(moment, self._moment(old).time() if old else dt.time())
        return local(moment, self.settings).astimezone(dt.UTC).strftime(_STAMP)

    def _moment(self, stamp: str) -> dt.datetime:
        return local(dt.datetime.fromisoformat(stamp), self.settings)

    def _day(self, stamp: str) -> dt.date:
        return self._moment(stamp).date()
