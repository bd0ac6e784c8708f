"""Sync links before a turn and after a change, without letting a slow one hold either up.

The store is the last good copy: a source that cannot be read changes nothing. Each link is synced in a
thread of its own. If it answers in time, the turn waits for its merge; if not, the thread merges it
later, for the next turn. What is still unfinished when the process ends is handed to a process of its own.
"""

import datetime as dt
import json
import logging
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from daydraft.config import Config
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Language
from daydraft.domain.time.clock import date_of
from daydraft.sources.report import ImportReport
from daydraft.sources.sync import conflicts, feeds, link_model, links
from daydraft.sources.sync.connectors.base import SyncSession
from daydraft.sources.sync.exchange import Exchange
from daydraft.sources.sync.link_model import KIND, StoredLink
from daydraft.store import Store, outbox

FILE_WAIT_SECONDS = 10.0
"""For a folder's listing or a file's bytes; only a stalled network drive takes that long."""
ASK_AGAIN_SECONDS = 300
"""How often turns other than `plan` ask a server that is not quick."""
RETRY_SECONDS = (5, 15, 60, 300)
"""How long a process that stays open waits before it tries a failed write again."""
_CONFLICTS_SHOWN = 3

_log = logging.getLogger("daydraft")


class _Sync(threading.Thread):
    """One link being synced."""

    def __init__(self, session: SyncSession, link: StoredLink, then: Callable[["_Sync"], None]) -> None:
        super().__init__(name="daydraft-link", daemon=True)
        self.session, self.exchange, self._then = session, Exchange(session, link), then
        self.answered, self.merged = threading.Event(), threading.Event()
        self.exchange.on_answer, self.exchange.on_merge = self._on_answer, self.merged.set
        self.began, self.abandoned, self.finished = time.monotonic(), False, False
        self.more_queued = False
        """A change was queued while it ran."""

    def run(self) -> None:
        try:
            while not self.finished:
                self.exchange.run()
                self._then(self)
        except DaydraftError as error:
            _log.warning("A link could not be synced. %s", error)
        finally:
            self.finished = True
            self.answered.set()
            self.merged.set()

    def _on_answer(self) -> bool:
        self.answered.set()
        return not self.abandoned


class Refresher:
    """Keeps one store and its links in step. It may be shared between threads."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._config = store, config
        self._syncs: dict[tuple[str, str], _Sync] = {}
        self._retries: dict[tuple[str, str], tuple[int, threading.Timer]] = {}
        self._lock = threading.RLock()
        self._closed = False
        self._clocks: dict[str, tuple[dt.datetime, Language]] = {}

    def run(
        self, user: str, *, now: dt.datetime, language: Language = "en", ask_all: bool = True
    ) -> list[Notice]:
        """Read what has changed, and return a warning for each link that needs the user's eye."""
        stored, session = (
            links.load(self._store, user),
            SyncSession(self._store, user, now, self._config, language),
        )
        # A turn may bring its own clock, which must hold for the writes that follow from it.
        self._clocks.pop(user, None)
        if abs(now.timestamp() - time.time()) > ASK_AGAIN_SECONDS:
            self._clocks[user] = now, language
        wanted = [link for link in stored if ask_all or not _is_resting(link)]
        for link in wanted:
            _prepare(link)
        started, syncs = time.monotonic(), {link.key: self._start(session, link) for link in wanted}
        notices = []
        for link in stored:
            wait = (
                FILE_WAIT_SECONDS
                if not link.is_remote
                else 0
                if link.pace == "slow"
                else link_model.SLOW_SECONDS
            )
            sync = syncs.get(link.key)
            if sync and sync.answered.wait(started + wait - time.monotonic()):
                if link.is_remote:
                    sync.merged.wait()
                if not (link.is_remote and link.write):
                    sync.join()
                notices += [n for report in sync.exchange.reports[:1] for n in _doubts(report, language)]
                link = sync.exchange.link
            notices += _problems(session, link)
        return notices

    def send(self, user: str) -> None:
        """Start sending what is waiting, and return at once."""
        with suppress(DaydraftError):
            with self._store.reading(user) as records:
                waiting = outbox.waiting(records)
            real = self._config.fixed_clock() or dt.datetime.now(dt.UTC), None
            now, language = self._clocks.get(user, real)
            for link in links.load(self._store, user):
                if link.write and waiting[link.key]:
                    spoken = language or link.options.language or "en"
                    self._start(SyncSession(self._store, user, now, self._config, spoken), link, queued=True)

    def wait(self) -> None:
        """Until every link that was asked has been synced."""
        for sync in list(self._syncs.values()):
            sync.join()

    def close(self) -> None:
        """Files and local programs are waited for, so that a change is there when the command has ended."""
        with self._lock:
            self._closed, syncs, self._syncs = True, list(self._syncs.values()), {}
            for _, timer in self._retries.values():
                timer.cancel()
        started = time.monotonic()
        for sync in syncs:
            link = sync.exchange.link
            if link.write:
                wait = (
                    3 * FILE_WAIT_SECONDS
                    if not link.is_remote
                    else link_model.SLOW_SECONDS * (link.pace == "quick")
                )
                sync.join(started + wait - time.monotonic())
            elif sync.answered.is_set():
                sync.join()
            sync.abandoned = not sync.finished
            if sync.abandoned and (link.is_remote or link.write):
                with suppress(OSError, DaydraftError):
                    self._hand_over(sync)

    def _start(self, session: SyncSession, link: StoredLink, queued: bool = False) -> _Sync | None:
        with self._lock:
            sync = self._syncs.get((session.user, link.key))
            if sync and not sync.finished:
                sync.more_queued |= queued or (sync.answered.is_set() and not link.is_remote)
                # One that has already kept a turn waiting is not waited for again.
                return (
                    sync
                    if time.monotonic() - sync.began < link_model.SLOW_SECONDS or sync.answered.is_set()
                    else None
                )
            if self._closed:
                return None
            sync = self._syncs[session.user, link.key] = _Sync(session, link, self._after)
            sync.start()
            return sync

    def _after(self, sync: _Sync) -> None:
        """Go round again for what was queued meanwhile, or set a time to retry what has failed."""
        link, user = sync.exchange.link, sync.session.user
        with self._lock:
            sync.finished, sync.more_queued = sync.abandoned or not sync.more_queued, False
            if not sync.finished:
                return
            failures, timer = self._retries.pop((user, link.key), (0, None))
            if timer:
                timer.cancel()
            if link.write and (link.problem or link.send_problem) and not self._closed:
                timer = threading.Timer(
                    RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)], self.send, [user]
                )
                timer.daemon, self._retries[user, link.key] = True, (failures + 1, timer)
                timer.start()

    def _hand_over(self, sync: _Sync) -> None:
        """A command ends before a slow server answers, and it would otherwise never be synced."""
        session, key = sync.session, sync.exchange.link.key
        with session.writing() as records:
            if not sync.answered.is_set() and (stored := records.document(KIND, key)):
                records.put_documents(KIND, {key: stored | {"pace": "slow", "asked_at": time.time()}})
        # The database's address may hold a password, so it is not an argument.
        job = [self._config.db, session.user, key, session.now.isoformat(), session.language]
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=self._config.environ,
            start_new_session=True,
        )
        assert process.stdin
        with process.stdin as pipe:
            pipe.write(json.dumps(job).encode())
        threading.Thread(target=process.wait, daemon=True).start()


def follow(store: Store, config: Config) -> Refresher:
    """A refresher that sends the store's changes as they are made. Close it before the store."""
    refresher = Refresher(store, config)
    store.on_queued = refresher.send
    return refresher


def _prepare(link: StoredLink) -> None:
    if link.service:
        link.service.prepare()
    elif link.is_address:
        feeds.prepare()


def _is_resting(link: StoredLink) -> bool:
    rest = link.service.rest_seconds if link.service and link.pace == "quick" else ASK_AGAIN_SECONDS
    return 0 <= time.time() - link.asked_at < rest


def _problems(session: SyncSession, link: StoredLink) -> list[Notice]:
    name, notices = link.short_name(session.language), []
    if link.problem:
        cause = re.sub(rf"^{re.escape(link.target)}(: |：)", "", link.problem)
        message = session.say("link.unreadable", name=name, date=link.read_on, cause=cause)
        notices.append(Notice(code="source_unreadable", message=message))
    elif link.send_problem:
        message = session.say("link.unwritable", name=name, cause=link.send_problem)
        notices.append(Notice(code="source_unwritable", message=message))
    if link.write:
        with session.reading() as records:
            found = conflicts.conflicts_of(records, link, session.language)
        # After a few days only `link` and `sync` still list one.
        recent = [one for one in found if (date_of(session.now, session.settings) - one.on).days < 3]
        for one in recent[-_CONFLICTS_SHOWN:]:
            notices.append(Notice(code=f"sync_{one.kind}", message=one.message, task_id=one.task_id))
    return notices


def _doubts(report: ImportReport, language: Language) -> list[Notice]:
    """Nobody sees this import's report, so the turn says what is wrong with a changed line or file."""
    changed = {touched.title for touched in report.changes}
    notes = [note for note in report.skips if note.code == "conflict_copy"] + [
        note
        for note in report.warnings
        if note.code in ("event", "note_date")
        or (note.title and any(title in note.title or note.title in title for title in changed))
    ]
    texts = (": ".join(filter(None, (note.place(language), note.title, note.message))) for note in notes[:3])
    return [Notice(code="source_doubtful", message=text) for text in texts]


def _finish() -> None:
    db, user, key, now, language = json.load(sys.stdin)
    config = Config.from_env()
    with closing(Store(db, config.connect_timeout)) as store:
        session = SyncSession(store, user, dt.datetime.fromisoformat(now), config, language)
        for link in links.load(store, user):
            if link.key == key:
                Exchange(session, link).run()


if __name__ == "__main__":
    _finish()
