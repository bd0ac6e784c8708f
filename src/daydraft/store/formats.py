"""The version of the stored format, and the way from an older one to it."""

import threading
from pathlib import Path

import sqlalchemy as sa

from daydraft.store.faults import unavailable
from daydraft.store.tables import metadata

SCRIPTS = Path(__file__).parent / "migrations"
REVISION = "0002"
"""That of the newest script."""

# Not Alembic's usual name, which an application in the same database may be using.
VERSION = sa.Table(
    "daydraft_format", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)

# Alembic keeps the running migration in module globals.
_migrating = threading.Lock()


def is_current(connection: sa.Connection, name: str) -> bool:
    """False if the database is empty or older; an error if it is newer, or another program's."""
    tables = set(sa.inspect(connection).get_table_names())
    if VERSION.name not in tables:
        # A server's database may be shared; a file is one program's.
        foreign = tables if connection.dialect.name == "sqlite" else tables & set(metadata.tables)
        if foreign:
            raise unavailable(
                name, f"it holds another program's table, {min(foreign)}, and was left untouched"
            )
        return False
    found = str(connection.scalar(sa.select(VERSION)))
    if not found.isdecimal() or int(found) > int(REVISION):
        raise unavailable(
            name,
            f"its format is {found}, newer than this Daydraft reads ({REVISION}). "
            "It was left untouched; upgrade Daydraft",
        )
    return found == REVISION


def make_current(connection: sa.Connection) -> None:
    if VERSION.name in sa.inspect(connection).get_table_names():
        migrate(connection)
        return
    # A new database does without Alembic, whose import would slow a first command noticeably.
    metadata.create_all(connection, checkfirst=False)
    VERSION.create(connection)
    connection.execute(VERSION.insert(), {"version_num": REVISION})


def migrate(connection: sa.Connection) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection, "version_table": VERSION.name})
    settings.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    with _migrating:
        command.upgrade(settings, "head")
