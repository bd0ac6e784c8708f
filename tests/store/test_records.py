import pytest

from daydraft.config import Config
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.store import Store


def test_tasks_are_kept_per_user_and_in_order(database):
    store = Store(Config.from_env().db)
    with store.writing("a") as records:
        records.put_tasks([Task(id="z", title="First"), Task(id="b", title="Second", due="2026-03-23")])
        records.put_tasks([Task(id="z", title="Renamed")])
        records.put_profile(Settings(day_start="08:30"))
    with store.reading("a") as records:
        assert [task.title for task in records.tasks()] == ["Renamed", "Second"]
        assert records.context().settings.day_start.hour == 8
    with store.reading("b") as records:
        assert records.tasks() == []


def test_a_failed_transaction_writes_nothing(database):
    store = Store(Config.from_env().db)
    with pytest.raises(RuntimeError), store.writing("a") as records:
        records.put_tasks([Task(id="t1", title="Lost")])
        raise RuntimeError
    with store.reading("a") as records:
        assert records.tasks() == []


def test_new_ids_skip_those_in_use(database):
    with Store(Config.from_env().db).writing("a") as records:
        records.put_tasks([Task(id="t2", title="Imported")])
        assert records.new_task_ids(3) == ["t1", "t3", "t4"]


def test_a_reader_sees_one_moment_while_others_write(database):
    store = Store(Config.from_env().db)
    with store.reading("a") as reader:
        assert reader.tasks() == []
        with store.writing("a") as records:
            records.put_tasks([Task(id="t1", title="Late")])
        assert reader.tasks() == []


def test_a_long_list_read_again_shows_every_change_and_only_its_own_user(database):
    store = Store(Config.from_env().db)
    for user in "ab":
        with store.writing(user) as records:
            records.put_tasks(Task(id=f"t{n}", title=f"{user} {n}") for n in range(1_200))
            records.context(open_only=True)
    with store.writing("b") as records:
        records.put_tasks([Task(id="t0", title="Renamed"), Task(id="t1", title="b 1", status="completed")])
        records.delete_tasks(["t2"])
    for user, first in (("b", ["Renamed", "b 3"]), ("a", ["a 0", "a 1"])):
        with store.reading(user) as records:
            tasks = records.context(open_only=True).tasks
            assert tasks == records.tasks(open_only=True)
            assert [task.title for task in tasks[:2]] == first
