"""Turns on a small day, and processes to run them in."""

import multiprocessing
from contextlib import closing, contextmanager

import sqlalchemy as sa

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.planner import Planner
from daydraft.store import Store

NOW = "2026-05-11T08:00:00+00:00"
SESSION = "monday"

# A fork starts with LangGraph already imported. The parent must have the database closed at the time.
forking = multiprocessing.get_context("fork")


def planner_on(database, model=""):
    return Planner(database, user="local", model=model, now=NOW)


def open_day(database):
    """Three tasks, and a draft at revision 1 with a card for each."""
    with planner_on(database) as planner:
        with planner.store.writing("local") as records:
            records.put_profile(Settings(timezone="UTC"))
            titles = ("Renew the lease", "Oil the hinges", "Sort the receipts")
            records.put_tasks(Task(id=f"t{n}", title=title, minutes=20) for n, title in enumerate(titles, 1))
        assert len(ok(planner, "plan").cards) == 3


def turn(planner, action, *cards, **fields):
    return planner.turn({"action": action, "planner_session_id": SESSION, "card_ids": cards, **fields})


def ok(planner, action, *cards, **fields):
    result = turn(planner, action, *cards, **fields)
    assert result.error is None, result.error
    return result


def stored_tasks(planner):
    with planner.store.reading("local") as records:
        return {task.id: task for task in records.tasks()}


def rows(database):
    """Every row of every table."""
    with closing(Store(database)) as store, store.transaction() as connection:
        names = sa.inspect(connection).get_table_names()
        return {name: connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names}


@contextmanager
def child(work, *arguments):
    """Run `work(send, *arguments)` in a process, which is killed at the end. Yields it and what it sends."""
    inbox, outbox = forking.Pipe(duplex=False)
    process = forking.Process(target=work, args=(outbox.send, *arguments))
    process.start()
    outbox.close()

    def messages():
        while True:
            assert inbox.poll(120), "the process hangs"
            try:
                yield inbox.recv()
            except EOFError:
                return

    try:
        yield process, messages()
    finally:
        process.kill()
        process.join()
        inbox.close()
