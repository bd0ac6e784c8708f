"""One sync of one link: read it, merge, send what is waiting, and read again."""

import datetime as dt
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.time.clock import local
from daydraft.sources.importing import DryRunError, Source
from daydraft.sources.report import ImportReport
from daydraft.sources.sync import conflicts, link_model, pending, receiving, sending
from daydraft.sources.sync.connectors.base import MIRROR, Connector, SyncSession
from daydraft.sources.sync.link_model import KIND, StoredLink, WriteOptions
from daydraft.store import Records

_MOST_ROUNDS = 40
"""A round sends one step of each task, and a repeat may have been finished on many days of an outage."""
_USERS_OWN = {*WriteOptions.model_fields, "options", "secret_name"}


class Exchange:
    def __init__(self, session: SyncSession, link: StoredLink) -> None:
        self.session, self.link = session, link.model_copy(deep=True)
        self.reports: list[ImportReport] = []
        """Of each read that found a change."""
        self.sent: list[sending.Sent] = []
        self.conflicts: list[conflicts.Conflict] = []
        """Of a dry run."""
        self.on_answer: Callable[[], bool] = lambda: True
        """Called when the source has answered. If it returns False, that is all."""
        self.on_merge: Callable[[], None] = lambda: None

    def run(self, *, dry_run: bool = False) -> None:
        """A source that cannot be reached changes nothing but the link's `problem`."""
        store, user = self.session.store, self.session.user
        with ExitStack() as stack:
            connector = None
            if kind := self.link.connector:
                # What was read before a write must not be merged after it.
                stack.enter_context(store.locked(link_model.lock_name(user, self.link)))
                with store.reading(user) as records:
                    stored = records.document(KIND, self.link.key)
                if stored is None:
                    return
                self.link = StoredLink.model_validate(stored)
                connector = stack.enter_context(closing(kind(self.link, self.session)))
            sender = sending.Sender(connector, self.sent) if connector and self.link.write else None
            if dry_run:
                self._read(connector, lambda records: self._preview(records, sender))
                return
            for _ in range(_MOST_ROUNDS):
                is_read = self._read(connector)
                self.on_merge()
                if not (is_read and sender and self._send(sender)):
                    break

    def _send(self, sender: sending.Sender) -> bool:
        again = sender.send()
        if sender.problem or self.link.send_problem:
            self.link.send_problem = sender.problem
            with self.session.writing() as records:
                self._save(records)
        if again:
            # A stamp may be too coarse to show a write that has only just been made.
            self.link.stamp = ""
        return again

    def _preview(self, records: Records, sender: sending.Sender | None) -> None:
        if sender:
            sender.preview(records)
        self.conflicts = conflicts.conflicts_of(records, self.link, self.session.language)
        raise DryRunError

    def _read(self, connector: Connector | None, then: Callable[[Records], None] | None = None) -> bool:
        link, session = self.link, self.session
        before = link.model_copy(deep=True)
        if link.problem:
            link.stamp = link.etag = ""
        try:
            try:
                source = (
                    connector.read()
                    if connector
                    else link_model.read_if_changed(link, session.settings, session.now)
                )
            finally:
                goes_on = self.on_answer()
            if not goes_on:
                return False
            link.problem, link.read_on = "", self._today()
            with session.reading() as records:
                waits = connector is not None and bool(pending.load(records, link.key))
            if source or waits or then or link != before:
                with suppress(DryRunError), session.writing() as records:
                    self._merge(records, connector, source)
                    if then:
                        then(records)
            return True
        except DaydraftError as error:
            if error.code not in ("invalid_input", "too_large"):
                raise
            link.problem, link.stamp, link.etag = error.in_language(session.language), "", ""
            link.read_on, link.state = before.read_on, before.state
        if link != before and not then and goes_on:
            with session.writing() as records:
                self._save(records)
        return False

    def _merge(self, records: Records, connector: Connector | None, source: Source | None) -> None:
        stored = records.document(KIND, self.link.key)
        if stored is None or (source and not connector and stored.get("stamp") == self.link.stamp):
            # It was unlinked meanwhile, or another process has just read the same.
            return
        report = receiving.receive(records, self.session, self.link, connector, source)
        if source:
            self.reports.append(report)
            if connector:
                save_mirror(records, connector)
        self._save(records)

    def _save(self, records: Records) -> None:
        if stored := records.document(KIND, self.link.key):
            chosen = {name: value for name, value in StoredLink.model_validate(stored) if name in _USERS_OWN}
            records.put_documents(KIND, {self.link.key: self.link.model_copy(update=chosen)})

    def _today(self) -> dt.date:
        return local(self.session.now, self.session.settings).date()


def save_mirror(records: Records, connector: Connector) -> None:
    if not connector.is_local:
        records.put_documents(MIRROR, {connector.link.key: connector.mirror})
