"""Opening the database, and its transactions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
import sqlalchemy as sa

from daydraft.domain.errors import DaydraftError
from daydraft.store.records import Records

SCHEMA_REVISION = "0001"


def default_location() -> str:
    return os.environ.get("DAYDRAFT_DB") or str(platformdirs.user_data_path("daydraft") / "daydraft.db")


class Store:
    """A SQLite file or a PostgreSQL database, migrated to the current format on opening."""

    def __init__(self, location: str | Path | None = None) -> None:
        self.location = str(location or default_location())
        self.is_postgres = self.location.startswith(("postgresql://", "postgres://"))
        with self.reporting_faults():
            self.engine = _postgres_engine(self.location) if self.is_postgres else _sqlite_engine(self.path)
        self._migrate()

    @property
    def path(self) -> Path:
        return Path(self.location).expanduser().absolute()

    @contextmanager
    def reading(self, user: str) -> Iterator[Records]:
        with self.transaction() as connection:
            yield Records(connection, user)

    @contextmanager
    def writing(self, user: str) -> Iterator[Records]:
        """All or nothing, and alone among this user's writers."""
        with self.transaction(lock=f"user:{user}") as connection:
            yield Records(connection, user)

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[sa.Connection]:
        """A transaction; one that writes names a lock, which it holds from the start."""
        with self.reporting_faults(), self.engine.begin() as connection:
            if not self.is_postgres:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if lock else "BEGIN")
            elif lock:
                connection.execute(
                    sa.text("SELECT pg_advisory_xact_lock(hashtextextended(:k, 0))"), {"k": lock}
                )
            yield connection

    @contextmanager
    def reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise DaydraftError("store_unavailable", f"The database cannot be used: {cause}") from error

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with self.transaction() as connection:
            found = _revision(connection)
        if found == SCHEMA_REVISION:
            return
        if found and found > SCHEMA_REVISION:
            raise DaydraftError(
                "store_unavailable",
                f"This database has format {found}, newer than this Daydraft reads ({SCHEMA_REVISION}). "
                "It was left untouched; upgrade Daydraft.",
            )
        # Alembic takes longer to import than a turn takes to run.
        from alembic import command, config

        with self.transaction(lock="migrate") as connection:
            settings = config.Config(attributes={"connection": connection})
            scripts = str(Path(__file__).parent / "migrations")
            settings.set_main_option("script_location", scripts.replace("%", "%%"))
            command.upgrade(settings, "head")


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _sqlite_engine(path: Path) -> sa.Engine:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DaydraftError("store_unavailable", f"Cannot create {path.parent}: {error.strerror}") from error
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": 30})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=NORMAL")

    return engine


def _postgres_engine(url: str) -> sa.Engine:
    try:
        return sa.create_engine(sa.make_url(url).set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    except ImportError as error:
        raise DaydraftError("invalid_input", "PostgreSQL needs Daydraft's `postgres` extra.") from error
