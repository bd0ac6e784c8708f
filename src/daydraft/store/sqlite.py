"""What is particular to a SQLite file."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from daydraft.store.faults import WAIT_SECONDS, unavailable

# Closing any descriptor of a file drops the whole process's locks on it, SQLite's included, so no
# thread may connect while another is creating the file.
_creating = threading.Lock()


class Sqlite:
    errors = sqlite3.Error

    def __init__(self, location: str) -> None:
        try:
            # Resolved, so that two names for one file share their locks.
            self.path = Path(location).expanduser().resolve()
            with _creating, suppress(FileExistsError):
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600, exist_ok=False)
        except (OSError, RuntimeError, ValueError) as error:
            raise unavailable(location, error) from error
        self.name = str(self.path)
        self.engine = sa.create_engine(
            "sqlite://", creator=self._connect, poolclass=sa.QueuePool, max_overflow=-1
        )

    def begin(self, lock: str | None) -> list[str]:
        return ["PRAGMA synchronous=FULL", "BEGIN IMMEDIATE"] if lock else ["BEGIN"]

    def prepare(self) -> None:
        """Switch to write-ahead logging, in which readers and a writer do not wait for each other."""
        deadline = time.monotonic() + WAIT_SECONDS
        with closing(self.engine.raw_connection()) as connection:
            while True:
                try:
                    connection.cursor().execute("PRAGMA journal_mode=WAL")
                    return
                except sqlite3.OperationalError as error:
                    # This statement fails at once on a busy file, whatever the timeout.
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def recover(self) -> None:
        # A connection goes on treating a file as read-only or damaged after it has been put right.
        self.engine.dispose()

    def try_lock(self, name: str) -> Callable[[], None] | None:
        """Take a lock and return its release, or None if another process has it."""
        # Commands that run no turn start faster without it.
        from filelock import FileLock, Timeout

        folder = self.path.with_name(f"{self.path.name}-locks")
        path = folder / hashlib.sha256(name.encode()).hexdigest()[:32]
        lock = FileLock(path, fallback_to_soft=False)
        try:
            folder.mkdir(mode=0o700, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            return None
        except OSError as error:
            raise unavailable(self.name, error) from error
        return partial(_unlock, path, lock.release)

    def close(self) -> None:
        self.engine.dispose()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )


def _unlock(path: Path, release: Callable[[], None]) -> None:
    # The file goes while it is still locked: whoever locks it next sees that it is gone, and makes
    # another. Windows refuses, and there `filelock` removes it on release.
    with suppress(OSError):
        path.unlink()
    with suppress(OSError):
        release()
