"""Read links again before a turn, without letting a slow one hold it up.

The store is the last good copy: a source that cannot be read changes nothing. Each link is looked at in
a thread of its own. If it answers in time, the turn waits for its merge; if not, the thread merges it
later, for the next turn. What is still unanswered when the process ends is handed to a process of its own.
"""

import datetime as dt
import json
import logging
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress

from daydraft.config import Config
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import OPEN
from daydraft.domain.models.values import Language
from daydraft.domain.time.clock import local
from daydraft.sources import importing
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.parsing.text import decode
from daydraft.sources.report import ImportReport, say
from daydraft.sources.sync import feeds, folder_index, links, origins
from daydraft.sources.sync.links import StoredLink
from daydraft.store import Records, Store

FILE_WAIT_SECONDS = 3.0
"""For a folder's listing or a file's bytes; only a stalled network drive takes that long."""
ASK_AGAIN_SECONDS = 300
"""How often turns other than `plan` ask a feed that is not quick."""

_log = logging.getLogger("daydraft")


class _Reading(threading.Thread):
    """One link being read again."""

    def __init__(
        self, store: Store, user: str, link: StoredLink, now: dt.datetime, language: Language
    ) -> None:
        super().__init__(name="daydraft-link", daemon=True)
        self.store, self.user, self.link, self.now, self.language = store, user, link, now, language
        self.answered, self.abandoned = threading.Event(), False
        self.began = time.monotonic()
        self.notices: list[Notice] = []

    def run(self) -> None:
        try:
            self._read()
        except DaydraftError as error:
            _log.warning("A link could not be read again. %s", error)
        finally:
            self.answered.set()

    def _read(self) -> None:
        link, before, source = self.link, self.link.model_copy(), None
        with self.store.reading(self.user) as records:
            settings = records.profile(Settings)
        if link.problem:
            link.stamp = link.etag = ""
        try:
            source = links.look(link, settings, self.now)
            link.problem = ""
        except DaydraftError as error:
            link.problem = error.message
        self.answered.set()
        if self.abandoned:
            return
        if not link.problem:
            link.read_on = local(self.now, settings).date()
        if source:
            try:
                with self.store.writing(self.user) as records:
                    self._merge(records, source, settings)
                return
            except DaydraftError as error:
                if error.code not in ("invalid_input", "too_large"):
                    raise
                link.problem, link.read_on = error.message, before.read_on
        if link.problem:
            link.stamp = link.etag = ""
        if link != before:
            with self.store.writing(self.user) as records:
                _save(records, link)

    def _merge(self, records: Records, source: importing.Source, settings: Settings) -> None:
        link, stored = self.link, records.document(links.KIND, self.link.key)
        if stored is None or stored.get("stamp") == link.stamp:
            # It was unlinked meanwhile, or another process has just read the same.
            return
        if _is_blank(source) and _holds_open_tasks(records, source.place):
            raise DaydraftError("invalid_input", say(self.language, "link.empty"))
        source.index = folder_index.load(records, source.place)
        options = link.options.model_copy(update={"language": self.language, "replace": False})
        parsed = importing.parse(source, ParsedSource(source.name, settings, self.now, options))
        parsed.extras.drafts = []
        importing.merge(records, source, parsed, report := ImportReport())
        link.format, link.stamp = parsed.format, "" if parsed.incomplete else link.stamp
        _save(records, link)
        self.notices = _warnings_for_turn(report, self.language)


class Refresher:
    """Keeps one store's links up to date. It may be shared between threads."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._config = store, config
        self._readings: dict[tuple[str, str], _Reading] = {}
        self._lock = threading.Lock()

    def run(
        self, user: str, *, now: dt.datetime, language: Language = "en", ask_all: bool = True
    ) -> list[Notice]:
        """Read what has changed, and return a warning for each link that cannot be read."""
        stored = links.load(self._store, user)
        if any(link.is_address for link in stored):
            feeds.prepare()
        started, readings = (
            time.monotonic(),
            [self._start(user, link, now, language, ask_all) for link in stored],
        )
        notices = []
        for link, reading in zip(stored, readings, strict=True):
            wait = (
                FILE_WAIT_SECONDS if not link.is_address else 0 if link.pace == "slow" else links.SLOW_SECONDS
            )
            if reading and reading.answered.wait(started + wait - time.monotonic()):
                reading.join()
                notices += reading.notices
                link = reading.link
            if link.problem:
                cause = link.problem.removeprefix(f"{link.target}: ")
                message = say(
                    language, "link.unreadable", name=link.name(language), date=link.read_on, cause=cause
                )
                notices.append(Notice(code="source_unreadable", message=message))
        return notices

    def wait(self) -> None:
        """Until every link that was asked has been read."""
        for reading in list(self._readings.values()):
            reading.join()

    def close(self) -> None:
        with self._lock:
            readings, self._readings = list(self._readings.values()), {}
        for reading in readings:
            reading.abandoned = not reading.answered.is_set()
            if not reading.abandoned:
                reading.join()
            elif reading.link.is_address:
                with suppress(OSError, DaydraftError):
                    self._hand_over(reading)

    def _start(
        self, user: str, link: StoredLink, now: dt.datetime, language: Language, ask_all: bool
    ) -> _Reading | None:
        with self._lock:
            reading = self._readings.get((user, link.key))
            if reading and reading.is_alive():
                # One that has already kept a turn waiting is not waited for again.
                return (
                    reading
                    if time.monotonic() - reading.began < links.SLOW_SECONDS or reading.answered.is_set()
                    else None
                )
            if not ask_all and 0 <= time.time() - link.asked_at < ASK_AGAIN_SECONDS:
                return None
            reading = self._readings[user, link.key] = _Reading(
                self._store, user, link.model_copy(), now, language
            )
            reading.start()
            return reading

    def _hand_over(self, reading: _Reading) -> None:
        """A command ends before a slow feed answers, and the feed would otherwise never be read again."""
        with self._store.writing(reading.user) as records:
            if stored := records.document(links.KIND, reading.link.key):
                link = StoredLink.model_validate(stored)
                _save(records, link.model_copy(update={"pace": "slow", "asked_at": time.time()}))
        # The database's address may hold a password, so it is not an argument.
        job = [self._config.db, reading.user, reading.link.key, reading.now.isoformat(), reading.language]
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


def _save(records: Records, link: StoredLink) -> None:
    if records.document(links.KIND, link.key):
        records.put_documents(links.KIND, {link.key: link})


def _is_blank(source: importing.Source) -> bool:
    content = source.content
    return (
        isinstance(content, bytes)
        and len(content) < 1_000
        and not (decode(content) or "").strip("\x00 \t\r\n")
    )


def _holds_open_tasks(records: Records, place: str) -> bool:
    held = (origin for origin in origins.load(records) if place in origin.places and not origin.gone)
    return any(origin.seen.get("status", "todo") in OPEN for origin in held)


def _warnings_for_turn(report: ImportReport, language: Language) -> list[Notice]:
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


def _finish_reading() -> None:
    db, user, key, now, language = json.load(sys.stdin)
    with closing(Store(db)) as store:
        for link in links.load(store, user):
            if link.key == key:
                _Reading(store, user, link, dt.datetime.fromisoformat(now), language).run()


if __name__ == "__main__":
    _finish_reading()
