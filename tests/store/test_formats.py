import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from daydraft.domain.models.errors import DaydraftError
from daydraft.services import Library
from daydraft.store import Store, formats, tokens
from daydraft.store.tables import metadata
from tests.support.cli import daydraft
from tests.support.turns import NOW, ok, open_day, planner_on, rows, stored_tasks

FIXTURES = Path(__file__).parent.parent / "fixtures"
RELEASED = sorted(int(path.stem[-4:]) for path in FIXTURES.glob("format-????.sqlite"))
NEXT = f"{int(formats.REVISION) + 1:04}"


def test_the_migrations_arrive_at_the_tables_of_a_new_database(database):
    with closing(Store(database)) as store, store.transaction(lock="format") as connection:
        metadata.drop_all(connection)
        formats.VERSION.drop(connection)
        formats.migrate(connection)
        context = MigrationContext.configure(connection, opts={"version_table": formats.VERSION.name})
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == formats.REVISION
        for table in metadata.tables.values():
            key = sa.inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


@pytest.mark.parametrize("fails", [False, True])
def test_an_older_format_is_upgraded_on_opening_or_not_at_all(database, tmp_path, monkeypatch, fails):
    open_day(database)
    before = rows(database)
    scripts = shutil.copytree(formats.SCRIPTS, tmp_path / "migrations")
    (scripts / "versions" / "next.py").write_text(
        f"from alembic import op\nrevision, down_revision = {NEXT!r}, {formats.REVISION!r}\n"
        "def upgrade():\n    op.execute('CREATE TABLE later AS SELECT id FROM tasks')\n"
        + "    op.execute('SELECT * FROM nowhere')\n"
        * fails
    )
    monkeypatch.setattr(formats, "SCRIPTS", scripts)
    with monkeypatch.context() as upgraded:
        upgraded.setattr(formats, "REVISION", NEXT)
        if not fails:
            assert rows(database) == before | {
                "later": [("t1",), ("t2",), ("t3",)],
                "daydraft_format": [(NEXT,)],
            }
            return
        with pytest.raises(DaydraftError, match="nowhere"):
            Store(database)
    assert rows(database) == before


def test_a_newer_format_is_refused(database):
    with closing(Store(database)) as store, store.writing("local") as records:
        records.connection.execute(formats.VERSION.update().values(version_num=NEXT))
    ran = daydraft("add", "Feed the cat")
    assert (ran.code, f"its format is {NEXT}" in ran.err, "upgrade Daydraft" in ran.err) == (1, True, True)


@pytest.mark.parametrize("journal_mode", ["WAL", "DELETE"])
def test_a_newer_file_is_left_untouched(tmp_path, journal_mode):
    path = tmp_path / "newer" / "day.db"
    Store(path).close()
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE daydraft_format SET version_num = ?", [NEXT])
        connection.execute(f"PRAGMA journal_mode={journal_mode}")
    before = path.read_bytes()
    with pytest.raises(DaydraftError, match="newer"):
        planner_on(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.parametrize("revision", RELEASED)
def test_a_stored_database_of_every_format_opens_and_its_day_goes_on(revision, tmp_path):
    path = shutil.copy(FIXTURES / f"format-{revision:04}.sqlite", tmp_path / "day.db")
    with planner_on(path) as planner:
        assert {card.title: card.status for card in ok(planner, "show").cards} == {
            "Renew the lease": "accepted",
            "给花浇水": "accepted",
            "Oil the hinges": "dismissed",
            "Sort the receipts": "editable",
        }
        assert ok(planner, "accept", "all", request_id="first accept").repeated
        assert len(planner.checklist_versions(planner.current_session())) == 2
        assert stored_tasks(planner)["t1"].status == "completed"
        assert [ok(planner, "undo").revision for _ in range(2)] == [6, 7]
        assert stored_tasks(planner)["t1"].is_open
        assert ok(planner, "accept", "all", planner_session_id="hosted").task_writes[0].task_id == "h1"
        assert [token.label for token in tokens.listed(planner.store)] == ["phone"]
        assert Library(planner.store, "sample").has_sample()
        assert planner.turn({"user_id": "sample"}).cards


def test_moving_to_postgres_is_an_export_and_an_import(postgres, tmp_path):
    old = shutil.copy(FIXTURES / f"format-{RELEASED[-1]:04}.sqlite", tmp_path / "old.db")
    for user in ("local", "sample"):
        shared = ("--user", user, "--now", NOW, "--json")
        exported = daydraft("export", "--db", old, *shared)
        (tmp_path / "all.json").write_text(exported.out, encoding="utf-8")
        assert daydraft("import", tmp_path / "all.json", "--db", postgres, *shared).code == 0
        assert daydraft("export", "--db", postgres, *shared).json == exported.json
        before, after = (daydraft("plan", "--new", "--db", db, *shared).json for db in (old, postgres))
        assert after["cards"] == before["cards"] != []
