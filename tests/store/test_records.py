import pytest

from daydraft.domain.context import Settings, Task
from daydraft.store import Store


def test_tasks_are_kept_per_user_and_in_order(database):
    store = Store()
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
    store = Store()
    with pytest.raises(RuntimeError), store.writing("a") as records:
        records.put_tasks([Task(id="t1", title="Lost")])
        raise RuntimeError
    with store.reading("a") as records:
        assert records.tasks() == []


def test_new_ids_skip_those_in_use(database):
    with Store().writing("a") as records:
        records.put_tasks([Task(id="t2", title="Imported")])
        assert records.new_task_ids(3) == ["t1", "t3", "t4"]


def test_a_reader_sees_one_moment_while_others_write(database):
    store = Store()
    with store.reading("a") as reader:
        assert reader.tasks() == []
        with store.writing("a") as records:
            records.put_tasks([Task(id="t1", title="Late")])
        assert reader.tasks() == []
