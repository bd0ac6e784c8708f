"""A user whose changes wait in the queue until `sync` is called."""

import datetime as dt
from contextlib import closing

import pytest

from daydraft.config import Config
from daydraft.services import Library
from daydraft.services.tasks import TaskFields
from daydraft.sources.sync import conflicts, links
from daydraft.sources.sync.connectors.base import SyncSession
from daydraft.sources.sync.link_model import WriteOptions
from daydraft.store import Store, changelog
from tests.support.sources import Workspace


class Syncing(Workspace):
    environ = None

    @property
    def library(self):
        return Library(self.store, self.user, self.now)

    @property
    def config(self):
        return Config.from_env(self.environ)

    def link(self, target, **writing):
        writing = WriteOptions(**{"write": True} | writing)
        return links.add(
            self.store, self.user, [str(target)], now=self.now, writing=writing, config=self.config
        )

    def linked(self, name, content, **writing):
        self.link(path := self.write(name, content), **writing)
        return path

    def sync(self, *, dry_run=False, allow_removals=False):
        """The first link's outcome."""
        session = SyncSession(self.store, self.user, self.now, self.config, allow_removals=allow_removals)
        return links.sync(session, dry_run=dry_run).links[0]

    def in_step(self):
        link = self.sync()
        assert (link.state, link.error, link.conflicts) == ("in_step", None, [])
        return link

    def done(self, ref):
        return self.library.tasks.finish([ref])[0]

    def change(self, ref, **fields):
        return self.library.tasks.edit(ref, TaskFields(**fields))

    def add(self, title, **fields):
        return self.library.tasks.add(fields=TaskFields(title=title, **fields))

    def undo(self):
        with self.store.reading(self.user) as records:
            entry = changelog.latest(records)
        self.library.history.undo(entry, None, f"undo {entry.number}", None)

    def keep(self, side):
        conflicts.settle(self.store, self.user, side, [])

    def next_day(self, days=1):
        self.now += dt.timedelta(days=days)


@pytest.fixture
def user(tmp_path):
    with closing(Store(tmp_path / "daydraft.db")) as store:
        yield Syncing(store, tmp_path)
