import os
import resource
import shutil
import signal
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import Task
from daydraft.store import Store
from tests.support.cli import daydraft
from tests.support.postgres import PASSWORD, Cluster, binaries
from tests.support.turns import child, ok, open_day, planner_on, stored_tasks, turn

UNLIMITED = resource.RLIM_INFINITY


def limit_files(size):
    """No file may be written past this size, which is how a full disk looks to the writer."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, UNLIMITED))


def work_a_minute(planner, **fields):
    return turn(planner, "done", "c1", partly=True, minutes_spent=1, **fields)


def minutes_worked(planner):
    return sum(task.minutes_done for task in stored_tasks(planner).values())


@pytest.fixture
def day(tmp_path):
    open_day(tmp_path / "day.db")
    return tmp_path / "day.db"


@pytest.fixture
def own_cluster():
    if not os.environ.get("DAYDRAFT_TEST_POSTGRES") or not binaries():
        pytest.skip("this starts a PostgreSQL server of its own; run the tests under .ci/postgres")
    with Cluster(fsync="off") as cluster:
        open_day(cluster.url)
        yield cluster


def test_wherever_the_disk_fills_a_turn_fails_whole_or_succeeds_whole_and_the_planner_recovers(day):
    def work(send):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        with planner_on(day) as planner:
            for room in range(0, 200_000, 8_000):
                with planner.store.connection() as connection:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                limit_files(room)
                result = work_a_minute(planner)
                limit_files(UNLIMITED)
                retried = work_a_minute(planner, request_id=result.request_id)
                send((result.error, retried.error, retried.repeated, minutes_worked(planner)))

    with child(work) as (_, messages):
        attempts = list(messages)
    for number, (error, retry_error, repeated, minutes) in enumerate(attempts, 1):
        assert error is None or (error.code == "store_unavailable" and "disk" in error.message)
        assert (retry_error, repeated, minutes) == (None, error is None, number)
    assert (len(attempts), {error is None for error, *_ in attempts}) == (25, {False, True})


def test_a_read_only_database_is_shown_refuses_changes_and_recovers():
    def work(send, folder):
        path = folder / "day.db"
        open_day(folder / "warm.db")
        if os.geteuid() == 0:
            with planner_on(folder / "warm.db") as planner:
                work_a_minute(planner)
            folder.chmod(0o777)
            os.setuid(65534)
        open_day(path)
        path.chmod(0o400)
        with planner_on(path) as planner:
            send((turn(planner, "show").revision, work_a_minute(planner).error))
            for file in folder.glob("day.db*"):
                file.chmod(0o700)
            send(work_a_minute(planner).revision)

    with tempfile.TemporaryDirectory() as folder, child(work, Path(folder)) as (_, messages):
        (revision, error), revision_after = messages
    assert (revision, error.code, revision_after) == (1, "store_unavailable", 2)
    assert "readonly" in error.message


def test_a_damaged_file_is_reported_and_left_alone_and_a_backup_brings_it_back(day):
    backup = day.read_bytes()
    damaged = backup[:8192] + b"\xa5" * (len(backup) - 8192)
    day.write_bytes(damaged)
    ran = daydraft("show", "--db", day)
    assert (ran.code, "malformed" in ran.err, day.read_bytes()) == (1, True, damaged)
    day.write_bytes(backup)
    with planner_on(day) as planner:
        assert ok(planner, "accept", "c1").revision == 2


@pytest.mark.parametrize("name", ["notes.txt", "folder", "notes.txt/day.db"])
def test_a_path_that_cannot_be_a_database_is_named(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "notes.txt").write_text("Not a database, and precious. " * 20)
    with pytest.raises(DaydraftError, match=name) as raised:
        Store(tmp_path / name)
    assert raised.value.code == "store_unavailable"
    assert (tmp_path / "notes.txt").read_text() == "Not a database, and precious. " * 20


def spoil(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE checkpoints SET checkpoint = substr(checkpoint, 1, 50)",
        "DELETE FROM checkpoints",
        "UPDATE drafts SET serial = 7",
    ],
)
def test_a_damaged_draft_spoils_no_other(day, statement):
    spoil(day, statement)
    with planner_on(day) as planner:
        error = turn(planner, "accept", "c1").error
        assert (error.code, "damaged: this draft" in error.message) == ("store_unavailable", True)
        assert len(planner.turn({}).cards) == 3


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE tasks SET data = substr(data, 2)",
        "UPDATE tasks SET data = CAST(data || x'ff' AS TEXT)",
        "UPDATE documents SET data = 'nonsense'",
        "UPDATE documents SET data = json_object('max_cards', 'many')",
    ],
)
def test_a_damaged_value_is_a_fault_of_the_store_and_is_not_quoted(day, statement):
    spoil(day, statement)
    with planner_on(day) as planner:
        error = planner.turn({}).error
    assert (error.code, "lease" in error.message) == ("store_unavailable", False)


def test_a_lock_that_cannot_be_taken_is_reported_and_then_recovers(day):
    folder = day.with_name("day.db-locks")
    shutil.rmtree(folder)
    folder.touch()
    with planner_on(day) as planner:
        error = turn(planner, "accept", "c1").error
        assert (error.code, folder.name in error.message) == ("store_unavailable", True)
        folder.unlink()
        assert ok(planner, "accept", "c1").revision == 2


def test_a_commit_whose_answer_is_lost_is_recognised_on_retry(postgres):
    open_day(postgres)

    def commit_and_hang_up(connection):
        driver = connection.connection.driver_connection
        if driver.execute("SELECT 1 FROM drafts WHERE serial = 2").fetchone():
            driver.commit()
            driver.close()

    with planner_on(postgres) as planner:
        sa.event.listen(sa.Engine, "commit", commit_and_hang_up)
        try:
            failed = work_a_minute(planner)
        finally:
            sa.event.remove(sa.Engine, "commit", commit_and_hang_up)
        assert failed.error.code == "store_unavailable"
        retried = work_a_minute(planner, request_id=failed.request_id)
        assert (retried.repeated, retried.revision, minutes_worked(planner)) == (True, 2, 1)


def test_a_server_restart_gives_a_clear_error_and_the_same_planner_recovers(own_cluster):
    with planner_on(own_cluster.url) as planner:
        for number, node in enumerate(("collect_context", "observe", "emit_cards"), 1):
            fields = {"action": "done", "card_ids": ["c1"], "partly": True, "minutes_spent": 1}
            cut = planner.turn(fields, lambda done, node=node: done == node and own_cluster.stop())
            assert (cut.error is None) is (node == "emit_cards")
            for error in filter(None, (cut.error, turn(planner, "show").error, planner.turn({}).error)):
                assert (error.code, PASSWORD in error.message) == ("store_unavailable", False)
                assert "127.0.0.1" in error.message
            own_cluster.start()
            retried = work_a_minute(planner, request_id=cut.request_id)
            assert (retried.error, retried.repeated) == (None, cut.error is None)
            assert minutes_worked(planner) == number
        own_cluster.stop()
        own_cluster.start()
        assert work_a_minute(planner).error is None


def test_a_server_whose_disk_is_full_gives_a_clear_error_and_recovers(own_cluster):
    # The write-ahead log's files, of 16 MB, still fit; a table that grows past them does not.
    own_cluster.stop()
    own_cluster.start(preexec_fn=lambda: limit_files(16 * 2**20))
    with planner_on(own_cluster.url) as planner:
        fill = (
            "INSERT INTO turns (user_id, thread_id, request_id, data) "
            "SELECT '', '', '', string_agg(md5(random()::text), '') FROM generate_series(1, {})"
        )
        for pieces in (32_000, 1_000, 100):
            with (
                pytest.raises(DaydraftError, match="could not extend"),
                planner.store.connection() as connection,
            ):
                for _ in range(100):
                    connection.exec_driver_sql(fill.format(pieces))
        results = [work_a_minute(planner, request_id=str(number)) for number in range(5)]
        error = results[-1].error
        assert (error.code, "could not extend" in error.message) == ("store_unavailable", True)
        assert minutes_worked(planner) == sum(result.error is None for result in results)
        own_cluster.stop()
        own_cluster.start()
        assert all(work_a_minute(planner, request_id=str(number)).error is None for number in range(5))
        assert minutes_worked(planner) == 5


def test_a_message_holds_none_of_the_users_words(database):
    with closing(Store(database)) as store:
        with store.connection() as connection:
            connection.exec_driver_sql("DROP TABLE tasks")
        with pytest.raises(DaydraftError) as raised, store.writing("a") as records:
            records.put_tasks([Task(id="t1", title="See the oncologist")])
    assert (raised.value.code, "oncologist" in raised.value.message) == ("store_unavailable", False)


@pytest.mark.parametrize(("table", "command"), [("tasks", "learned"), ("turns", "trace")])
def test_a_command_that_meets_a_damaged_value_names_the_store(day, table, command):
    spoil(day, f"UPDATE {table} SET data = substr(data, 2)")
    ran = daydraft(command, "--db", day, "--json")
    assert (ran.code, ran.json["error"]["code"]) == (1, "store_unavailable")
