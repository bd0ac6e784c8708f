import socket
import sqlite3
import stat
import sys
import traceback
from contextlib import closing

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.store import Store
from tests.support.turns import ok, planner_on


def refusal(location):
    with pytest.raises(DaydraftError) as raised:
        Store(location)
    return raised.value


def test_a_new_database_and_all_beside_it_are_private(tmp_path):
    folder = tmp_path / "new"
    with planner_on(folder / "day.db") as planner:
        ok(planner, "plan")
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    files = dict.fromkeys(("day.db", "day.db-wal", "day.db-shm"), 0o600)
    assert modes == files | {"new": 0o700, "day.db-locks": 0o700}


def test_a_mode_that_the_user_chose_stays(tmp_path):
    Store(tmp_path / "day.db").close()
    (tmp_path / "day.db").chmod(0o660)
    Store(tmp_path / "day.db").close()
    assert stat.S_IMODE((tmp_path / "day.db").stat().st_mode) == 0o660


def test_a_file_name_is_taken_literally(tmp_path):
    name = "日程 100%25?mode=ro#.db"
    Store(tmp_path / name).close()
    assert (tmp_path / name).stat().st_size > 0


def test_another_programs_file_is_left_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    before = (tmp_path / "other.db").read_bytes()
    assert "recipes" in refusal(tmp_path / "other.db").message
    assert (tmp_path / "other.db").read_bytes() == before


def test_a_schema_of_its_own_lets_it_share_a_servers_database(postgres):
    import psycopg

    with psycopg.connect(postgres) as connection:
        connection.execute("CREATE TABLE tasks (name text); CREATE SCHEMA daydraft")
    assert "another program's table, tasks" in refusal(postgres).message
    url = f"{postgres}{'&' if '?' in postgres else '?'}options=-csearch_path%3Ddaydraft"
    for revision in (1, 2):
        with planner_on(url) as planner:
            assert (
                ok(planner, "plan", planning_brief={"raw_text": f"wash car {revision}"}).revision == revision
            )


@pytest.mark.parametrize(
    ("location", "code"),
    [
        ("postgresql://me:sesame@{server}/day", "store_unavailable"),
        ("postgres://me:open%40sesame@{server}/day", "store_unavailable"),
        ("postgresql+psycopg://me@{server}/day?password=sesame", "store_unavailable"),
        ("postgresql://me:open@sesame@{server}/day", "invalid_input"),
        ("postgresql://me:sesame/open@{server}/day", "invalid_input"),
        ("postgresql://me:sesame%zz@{server}/day", "invalid_input"),
        ("postgresql://me:sesame@{server}/day?nonsense=1", "invalid_input"),
        ("mysql://me:sesame@{server}/day", "invalid_input"),
        ("dbname=day password=sesame", "invalid_input"),
    ],
)
def test_a_password_reaches_no_message_and_no_file_name(location, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        error = refusal(location.format(server=f"127.0.0.1:{deaf.getsockname()[1]}"))
    assert error.code == code
    assert "sesame" not in "".join(traceback.format_exception(error))
    assert list(tmp_path.iterdir()) == []


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "daydraft.store.postgres", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "daydraft[postgres]" in refusal("postgresql://127.0.0.1/day").message
