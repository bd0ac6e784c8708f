"""Opening the database, and its transactions."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from daydraft.domain.models.errors import DaydraftError
from daydraft.store import changelog, formats, outbox, split_tasks
from daydraft.store.faults import unavailable
from daydraft.store.locks import Locks
from daydraft.store.records import Records
from daydraft.store.sqlite import Sqlite

if TYPE_CHECKING:
    from daydraft.store.postgres import Postgres


class Store:
    """A SQLite file or a PostgreSQL database, brought to the current format on opening."""

    def __init__(self, location: str | Path, connect_timeout: str | None = None) -> None:
        self._backend = _backend_for(str(location), connect_timeout)
        self._locks = Locks(self._try_lock)
        self.name = self._backend.name
        """Where it is, without credentials."""
        self.is_postgres = not isinstance(self._backend, Sqlite)
        self.on_queued: Callable[[str], None] | None = None
        """Called with the user after a commit that has left something to send to a link."""
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    @property
    def path(self) -> Path:
        """Of a SQLite file."""
        return Path(self.name)

    @contextmanager
    def reading(self, user: str) -> Iterator[Records]:
        """One consistent view, which no writer holds up."""
        with self.transaction() as connection:
            yield Records(connection, user)

    @contextmanager
    def writing(self, user: str, cause: changelog.Cause | None = None) -> Iterator[Records]:
        """The one write path: all or nothing, one writer a user at a time, and logged with its `cause`."""
        with self.transaction(lock=f"user:{user}") as connection:
            records = Records(connection, user)
            yield records
            changes = split_tasks.changes_in(records)
            if not records.from_source:
                split_tasks.follow(records, changes)
            changelog.append(records, cause or changelog.Cause())
            is_behind = records.from_source and bool(split_tasks.following(records, changes))
        if is_behind:
            # What is written while a source is read is sent to no source, and this must be.
            with self.writing(user) as again:
                split_tasks.follow(again, changes)
        if self.on_queued and outbox.has_queued(records):
            self.on_queued(user)

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[sa.Connection]:
        """A transaction; one that writes names a lock, which it holds from the start."""
        with self.connection() as connection, connection.begin():
            cursor = connection.connection.cursor()
            for statement in self._backend.begin(lock):
                cursor.execute(statement)
            yield connection

    @contextmanager
    def connection(self) -> Iterator[sa.Connection]:
        """A connection on which each statement stands alone."""
        with self._reporting_faults(), self._backend.engine.connect() as connection:
            yield connection

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        """A lock across threads and processes, outside any transaction. It ends if its holder dies."""
        with self._locks.held(name):
            yield

    def ping(self) -> None:
        """Raise `store_unavailable` unless the database answers."""
        with self.transaction() as connection:
            connection.exec_driver_sql("SELECT 1")

    def close(self) -> None:
        self._backend.close()

    def _open(self) -> None:
        with self.transaction() as connection:
            current = formats.is_current(connection, self.name)
        with self._reporting_faults():
            self._backend.prepare()
        if not current:
            with self.transaction(lock="format") as connection:
                if not formats.is_current(connection, self.name):
                    formats.make_current(connection)

    def _try_lock(self, name: str) -> Callable[[], None] | None:
        with self._reporting_faults():
            return self._backend.try_lock(name)

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, self._backend.errors) as error:
            self._backend.recover()
            raise unavailable(self.name, error) from error


def _backend_for(location: str, connect_timeout: str | None) -> "Sqlite | Postgres":
    if re.match(r"postgres(ql)?(\+\w+)?://", location, re.IGNORECASE):
        try:
            from daydraft.store.postgres import Postgres
        except ImportError as error:
            raise DaydraftError.of("store_unavailable", "needs_extra", extra="postgres") from error
        return Postgres(location, connect_timeout)
    # Taken for a path, these would become a file's name, password and all.
    if re.search(r"://|\bpassword\s*=|^:memory:$", location):
        raise DaydraftError("invalid_input", "The database must be a file's path or a postgresql:// URL.")
    return Sqlite(location)
