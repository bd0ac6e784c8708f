import json

import pytest
import sqlalchemy as sa

from daydraft import DaydraftError
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.writes import rebase
from daydraft.services import Library, TaskFields
from daydraft.state.ids import thread_of
from daydraft.store import formats
from daydraft.store.checkpoints import TurnCheckpointer, forget
from daydraft.store.journal import Journal
from daydraft.store.tables import metadata
from tests.support.turns import SESSION, ok, open_day, planner_on, stored_tasks, turn

SEEN = Task(id="t1", title="Rent")


def edited(**fields):
    return SEEN.model_copy(update=fields)


def test_changes_to_different_fields_are_both_kept():
    assert rebase(SEEN, edited(minutes=5), edited(title="Flat")) == edited(minutes=5, title="Flat")


@pytest.mark.parametrize(
    ("seen", "wanted", "stored"),
    [
        (SEEN, edited(minutes=5), edited(minutes=6)),
        (SEEN, edited(minutes_done=5), edited(minutes_done=5)),
        (SEEN, edited(minutes=5), None),
        (SEEN, None, edited(minutes_done=5)),
        (None, SEEN, edited(minutes=5)),
    ],
)
def test_a_change_that_would_overwrite_another_is_a_conflict(seen, wanted, stored):
    with pytest.raises(DaydraftError, match="Rent") as raised:
        rebase(seen, wanted, stored)
    assert raised.value.code == "conflict"


def test_a_turn_keeps_an_edit_that_was_made_while_it_ran(database):
    open_day(database)
    with planner_on(database) as planner:
        tasks = Library(planner.store, "local", planner.now()).tasks
        edits = [TaskFields(minutes_done=7, notes="Ask Kim")]
        work = {"action": "done", "card_ids": ["t1"], "partly": True, "minutes_spent": 5}
        result = planner.turn(
            work, lambda node: node == "observe" and edits and tasks.edit("t1", edits.pop())
        )
        assert result.error is None or result.error.code == "conflict"
        assert (tasks.find("t1").minutes_done, tasks.find("t1").notes) == (
            7 if result.error else 12,
            "Ask Kim",
        )


def test_a_stale_form_conflicts_only_on_a_field_that_both_changed(database):
    open_day(database)
    with planner_on(database) as planner:
        tasks = Library(planner.store, "local", planner.now()).tasks
        tasks.edit("t1", TaskFields(minutes=45))
        task = tasks.edit("t1", TaskFields(minutes=20, notes="New"), expected=TaskFields(minutes=20))
        assert (task.minutes, task.notes) == (45, "New")
        with pytest.raises(DaydraftError, match="changed elsewhere"):
            tasks.edit("t1", TaskFields(minutes=30), expected=TaskFields(minutes=20))


def test_a_fault_after_the_checkpoint_is_written_takes_the_whole_turn_back(database, monkeypatch):
    open_day(database)
    with planner_on(database) as planner:
        with monkeypatch.context() as patch:
            patch.setattr("daydraft.store.changelog._INSERT", sa.text("SELECT * FROM nowhere"))
            assert turn(planner, "accept", "t1").error.code == "store_unavailable"
        assert (ok(planner, "show").revision, stored_tasks(planner)["t1"].planned_for) == (1, None)


def test_a_format_1_turn_that_has_no_checkpoint_yet_is_kept(database):
    open_day(database)
    with planner_on(database) as planner, planner.store.writing("local") as records:
        row = Journal(records).draft(thread := thread_of("local", SESSION))
        draft = TurnCheckpointer(records.connection, thread).values["memory"]["draft"]
        commit = {"serial": row.serial, "request_id": "r", "draft": draft, "summary": "", "reversal": None}
        forget(records.connection, thread)
        keep = {"tasks", "documents", "outcomes", "drafts", "requests", "turns", "tokens"}
        for table in metadata.tables.keys() - keep:
            records.connection.exec_driver_sql(f"DROP TABLE {table}")
        records.connection.exec_driver_sql("ALTER TABLE drafts ADD COLUMN pending TEXT")
        pending = json.dumps({"memory": commit | {"undoes": False}})
        records.connection.execute(sa.text("UPDATE drafts SET pending = :pending"), {"pending": pending})
        records.connection.execute(formats.VERSION.update().values(version_num="0001"))
    with planner_on(database) as planner:
        assert [ok(planner, "accept", card).revision for card in ("c1", "c2")] == [2, 3]
