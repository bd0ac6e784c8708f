"""A store and a folder of files to import into it."""

import datetime as dt
import json
from contextlib import closing

import pytest

from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Event, Task
from daydraft.sources.events import expand
from daydraft.sources.export.context import export_context
from daydraft.sources.importing import import_bytes, import_files
from daydraft.sources.report import ImportOptions
from daydraft.sources.sync import links
from daydraft.sources.sync.refresh import Refresher
from daydraft.store import Store

NOW = dt.datetime.fromisoformat("2026-03-23T08:30+01:00")


class Workspace:
    def __init__(self, store, folder, user="local", timezone="Europe/Berlin"):
        self.store, self.folder, self.user, self.now = store, folder, user, NOW
        self.settings = Settings(timezone=timezone)
        with store.writing(user) as records:
            records.put_profile(self.settings)

    def other(self, user="other", **settings):
        return Workspace(self.store, self.folder, user, **settings)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def vault(self, notes, **options):
        """Write these notes, where a dict is a file of settings, and import the folder."""
        for name, content in notes.items():
            self.write(f"vault/{name}", json.dumps(content) if isinstance(content, dict) else content)
        return self.read("vault", **options)

    def read(self, name, content=None, *, dry_run=False, **options):
        path = self.folder / name if content is None else self.write(name, content)
        return import_files(self.store, self.user, [path], now=self.now, dry_run=dry_run, options=options)

    def upload(self, name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        return import_bytes(self.store, self.user, name, data, now=self.now, options=options)

    def link(self, *targets, **options):
        return links.add(
            self.store, self.user, list(map(str, targets)), now=self.now, options=ImportOptions(**options)
        )

    def refresh(self):
        return Refresher(self.store, Config.from_env()).run(self.user, now=self.now)

    def refusal(self, name, content=None, **options):
        before = self.export()
        with pytest.raises(DaydraftError) as caught:
            self.read(name, content, **options)
        assert self.export() == before
        return caught.value

    def export(self):
        return export_context(self.store, self.user)

    def task(self, title):
        [task] = [task for task in self.export()["tasks"] if task["title"] == title]
        return task

    def titles(self, *, open_only=True):
        with self.store.reading(self.user) as records:
            return sorted(task.title for task in records.tasks(open_only=open_only))

    def model(self, title):
        return Task.model_validate(self.task(title))

    def put(self, task):
        with self.store.writing(self.user) as records:
            records.put_tasks([task])

    def edit(self, title, **fields):
        self.put(Task.model_validate(self.task(title) | fields))

    def agenda(self, first, last=None):
        with self.store.reading(self.user) as records:
            events = records.models("event", Event)
        days = dt.date.fromisoformat(first), dt.date.fromisoformat(last or first)
        return [
            f"{e.start:%m-%d %H:%M}-{e.end:%H:%M} {e.title}" for e in expand(events, *days, self.settings)
        ]


@pytest.fixture
def workspace(tmp_path):
    with closing(Store(tmp_path / "daydraft.db")) as store:
        yield Workspace(store, tmp_path)


def has(task, **fields):
    """Assert some of a task's fields; None is absent."""
    assert {key: task.get(key) for key in fields} == fields


def calendar(*components, head=""):
    """A component is its lines joined by |, and an event unless it begins something else."""
    parts = [c if c.startswith("BEGIN:") else f"BEGIN:VEVENT|{c}|END:VEVENT" for c in components]
    lines = "|".join(filter(None, ["BEGIN:VCALENDAR|VERSION:2.0", head, *parts, "END:VCALENDAR"]))
    return lines.replace("|", "\r\n") + "\r\n"


def meeting(title, start, end, more="", uid=None, zone="Europe/Berlin"):
    times = f"DTSTART;TZID={zone}:{start}00|DTEND;TZID={zone}:{end}00"
    return "|".join(filter(None, [f"UID:{uid or title}|SUMMARY:{title}", times, more]))
