"""What is particular to a PostgreSQL server."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict

from daydraft.domain.models.errors import DaydraftError
from daydraft.store.faults import WAIT_SECONDS

POOL_SIZE = 10
POOL_OVERFLOW = 5

# With these a peer that vanishes is noticed within a minute, by the client and by the server.
_CLIENT_DEFAULTS = {
    "fallback_application_name": "daydraft",
    "keepalives_idle": "20",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "50000",
}
_SESSION = (
    "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; "
    f"SET lock_timeout = '{WAIT_SECONDS}s'"
)


class Postgres:
    errors = psycopg.Error

    def __init__(self, url: str, connect_timeout: str | None) -> None:
        given = _parameters(url)
        server = ":".join(given[part] for part in ("host", "port") if part in given)
        self.name = f"postgresql://{server}/{given.get('dbname', '')}"
        timeout = {"connect_timeout": connect_timeout or "10"}
        self._parameters: dict[str, Any] = _CLIENT_DEFAULTS | timeout | given | {"client_encoding": "utf8"}
        self.engine = sa.create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            pool_size=POOL_SIZE,
            max_overflow=POOL_OVERFLOW,
            pool_timeout=WAIT_SECONDS,
            pool_pre_ping=True,
            use_native_hstore=False,
        )
        # A turn may hold its lock for as long as a model thinks. So that it takes nothing from the
        # pool meanwhile, one connection apart holds all the locks of this process.
        self._for_locks: psycopg.Connection[Any] | None = None
        self._connecting = threading.Lock()

    def begin(self, lock: str | None) -> list[str]:
        if lock is None:
            return ["BEGIN ISOLATION LEVEL REPEATABLE READ"]
        # A writer must see what was committed while it waited for the lock.
        return [f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_key(lock)})"]

    def prepare(self) -> None:
        """A server needs nothing."""

    def recover(self) -> None:
        """The pool tries each connection before it lends it."""

    def try_lock(self, name: str) -> Callable[[], None] | None:
        key, connection = _key(name), self._lock_connection()
        try:
            taken = _try_lock(connection, key)
        except psycopg.OperationalError:
            # The server may have restarted since the last turn.
            connection = self._lock_connection()
            taken = _try_lock(connection, key)
        return partial(_unlock, connection, key) if taken else None

    def close(self) -> None:
        self.engine.dispose()
        if self._for_locks:
            self._for_locks.close()

    def _lock_connection(self) -> psycopg.Connection[Any]:
        # While the server is silent, each thread in line would add a whole timeout to the next one's wait.
        if not self._connecting.acquire(timeout=WAIT_SECONDS):
            raise psycopg.OperationalError("the server does not answer")
        try:
            if self._for_locks is None or self._for_locks.closed:
                self._for_locks = self._connect()
            return self._for_locks
        finally:
            self._connecting.release()

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(autocommit=True, **self._parameters)
        connection.execute(_SESSION)
        return connection


def _try_lock(connection: psycopg.Connection[Any], key: int) -> bool:
    return connection.execute("SELECT pg_try_advisory_lock(%s::bigint)", [key]).fetchone() == (True,)


def _unlock(connection: psycopg.Connection[Any], key: int) -> None:
    try:
        connection.execute("SELECT pg_advisory_unlock(%s::bigint)", [key])
    except psycopg.Error:
        connection.close()


def _key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"daydraft:{name}".encode()).digest()[:8]) >> 1


def _parameters(url: str) -> dict[str, Any]:
    """libpq's complaints quote the URL, and it takes part of a badly escaped password for the host."""
    rest = url.partition("://")[2]
    if not set(rest.rpartition("@")[0]) & set("@/?"):
        with suppress(psycopg.Error, UnicodeError):
            return conninfo_to_dict(f"postgresql://{rest}")
    raise DaydraftError(
        "invalid_input",
        "The database URL is not valid. Its form is postgresql://user:password@host:port/database, "
        "with any @ / ? % or space in a value percent-encoded.",
    )
