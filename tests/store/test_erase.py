import json
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from daydraft.store import Store
from tests.support.cli import daydraft, ok


def live_a_day(user, word, folder):
    (folder / f"{user}.txt").write_text(f"(A) Feed the {word} due:2026-03-23\n")
    problem = {"goal": [word], "skills": [{"name": word, "postconditions": [word], "command": "true"}]}
    (folder / f"{user}.json").write_text(json.dumps(problem))
    own = ("--user", user, "--now", "2026-03-23T08:30")
    ok("link", folder / f"{user}.txt", *own)
    ok("manual", "add", f"I like my {word}.", *own)
    ok("plan", f"buy {word} food", *own)
    ok("accept", "all", *own)
    ok("token", "create", "--label", word, *own)
    assert daydraft("run", folder / f"{user}.json", "--json", *own).json["exit"] == "needs_approval"


def all_rows(database):
    with closing(Store(database)) as store, store.transaction() as connection:
        tables = sa.inspect(connection).get_table_names()
        rows = [row for name in tables for row in connection.exec_driver_sql(f"SELECT * FROM {name}")]
    return [str([bytes(value) if isinstance(value, memoryview) else value for value in row]) for row in rows]


def test_erasing_leaves_no_row_or_byte_of_the_user_and_every_row_of_another(database, tmp_path):
    live_a_day("staying", "wombat", tmp_path)
    before = all_rows(database)
    live_a_day("leaving", "quokka", tmp_path)
    assert daydraft("erase", "--user", "leaving").code == 2
    assert "quokka" in str(all_rows(database))
    ok("erase", "--user", "leaving", "--yes")
    assert sorted(all_rows(database)) == sorted(before)
    assert not any(b"quokka" in path.read_bytes() for path in tmp_path.glob("daydraft.db*") if path.is_file())
    assert len(list(tmp_path.rglob("*runs/*"))) == 1
    assert "quokka" in Path(tmp_path, "leaving.txt").read_text()
