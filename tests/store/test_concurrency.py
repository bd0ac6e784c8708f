import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest

from daydraft.domain.models.cards import Usage
from daydraft.language.model import Answer
from daydraft.state.ids import thread_of
from daydraft.store import Store, locks
from tests.support.turns import SESSION, child, forking, ok, open_day, planner_on, rows, stored_tasks, turn


def together(count, work, *arguments):
    """What each of `count` processes sends. They pass `work` a barrier, to start at the same moment."""
    barrier = forking.Barrier(count, timeout=60)
    with ExitStack() as stack:
        children = [stack.enter_context(child(work, barrier, n, *arguments)) for n in range(count)]
        return [list(messages) for _, messages in children]


def test_four_processes_of_25_turns_on_one_draft_keep_all_100_and_apply_a_retry_once(database):
    open_day(database)

    def work(send, barrier, worker):
        with planner_on(database) as planner:
            barrier.wait()
            for number in range(25):
                minute = {"partly": True, "minutes_spent": 1, "request_id": f"{worker}-{number}"}
                first, retry = (ok(planner, "done", "c1", **minute) for _ in range(2))
                send((first.revision, first.repeated, retry.repeated))

    sent = [message for messages in together(4, work) for message in messages]
    assert sorted(sent) == [(revision, False, True) for revision in range(2, 102)]
    with planner_on(database) as planner:
        assert sum(task.minutes_done for task in stored_tasks(planner).values()) == 100
        assert ok(planner, "show").revision == len(rows(database)["turns"]) == 101


def test_one_request_sent_to_four_processes_at_once_applies_once(database):
    open_day(database)

    def work(send, barrier, _):
        with planner_on(database) as planner:
            barrier.wait()
            send(ok(planner, "done", "c1", partly=True, minutes_spent=5, request_id="same").repeated)

    assert sorted(together(4, work)) == [[False], [True], [True], [True]]
    with planner_on(database) as planner:
        assert sum(task.minutes_done for task in stored_tasks(planner).values()) == 5


def test_processes_that_start_at_once_on_an_empty_database_all_work(database):
    def work(send, barrier, worker):
        barrier.wait()
        with planner_on(database) as planner:
            send(planner.turn({"user_id": f"user {worker}"}).error)

    assert together(6, work) == [[None]] * 6


def test_threads_that_open_a_new_file_at_once_all_find_it_in_wal_mode(tmp_path):
    barrier = threading.Barrier(6, timeout=60)

    def journal_mode(path):
        barrier.wait()
        with closing(Store(path)) as store, store.connection() as connection:
            return connection.exec_driver_sql("PRAGMA journal_mode").scalar()

    with ThreadPoolExecutor(6) as pool:
        for attempt in range(10):
            assert set(pool.map(journal_mode, [tmp_path / f"{attempt}.db"] * 6)) == {"wal"}


class Thinking:
    """A model that answers nothing, and only when told to."""

    name = "thinking"

    def __init__(self):
        self.asked, self.go_on = threading.Semaphore(0), threading.Event()

    def ask(self, prompt):
        self.asked.release()
        self.go_on.wait(60)
        return Answer(data=None, failure="no idea", usage=Usage())


@pytest.fixture
def thinking():
    return Thinking()


def test_fifty_turns_waiting_on_a_model_hold_no_one_up_and_few_connections(database, thinking):
    open_day(database)
    brief = {"planning_brief": {"raw_text": "water the ferns"}}
    with planner_on(database, thinking) as planner, ThreadPoolExecutor(50) as pool:
        waiting = [pool.submit(planner.turn, {"user_id": f"user {n}", **brief}) for n in range(50)]
        try:
            assert all(thinking.asked.acquire(timeout=60) for _ in waiting)
            assert ok(planner, "accept", "c1").revision == 2
            if planner.store.is_postgres:
                with planner.store.connection() as connection:
                    mine = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                    assert connection.exec_driver_sql(mine).scalar() <= 16
            assert not any(future.done() for future in waiting)
        finally:
            thinking.go_on.set()
        assert [future.result().error for future in waiting] == [None] * 50


def test_a_busy_draft_can_be_read_and_a_change_gives_up_with_conflict(database, monkeypatch):
    open_day(database)
    monkeypatch.setattr(locks, "PATIENCE_SECONDS", 0.05)
    with planner_on(database) as holder, planner_on(database) as other:
        with holder.store.locked(thread_of("local", SESSION)):
            for planner in (holder, other):
                assert ok(planner, "show").revision == 1
                refused = turn(planner, "accept", "c1")
                assert (refused.error.code, refused.revision) == ("conflict", 1)
        assert ok(other, "accept", "c1").revision == 2


def test_a_turn_that_lost_its_lock_cannot_overwrite_the_one_that_took_it(postgres, thinking):
    open_day(postgres)
    with planner_on(postgres, thinking) as slow, planner_on(postgres) as quick, ThreadPoolExecutor() as pool:
        late = pool.submit(turn, slow, "revise", latest_user_instruction="drop 1")
        assert thinking.asked.acquire(timeout=60)
        with psycopg.connect(postgres) as server:
            server.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' "
                "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            )
        ok(quick, "accept", "c2")
        thinking.go_on.set()
        assert late.result().error.code == "conflict"
        result = ok(slow, "dismiss", "c3")
    assert {card.id: card.status for card in result.cards} == {
        "c1": "editable",
        "c2": "accepted",
        "c3": "dismissed",
    }


def test_lock_files_do_not_pile_up(tmp_path):
    with planner_on(tmp_path / "day.db") as planner:
        for _ in range(3):
            assert planner.turn({}).error is None
    assert list(Path(tmp_path / "day.db-locks").iterdir()) == []
