"""Against the real `task`."""

import datetime as dt
import shutil

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources.sync.sending import Sender
from tests.support.sources import has
from tests.support.taskwarrior import Taskwarrior

pytestmark = pytest.mark.skipif(not shutil.which("task"), reason="Taskwarrior is not installed")


@pytest.fixture
def task(user):
    task = Taskwarrior(user.folder)
    user.environ = task.environ
    return task


def test_finishing_reopening_and_dates_go_back_and_all_else_stays(user, task):
    task("add", "Report", "project:work", "+deep", "scheduled:2026-03-24T14:30")
    task("1", "annotate", "see mail")
    user.link("taskwarrior:")
    user.change("t1", due="2026-03-27T17:00", planned_for="2026-03-30")
    user.done("t1")
    user.in_step()
    [there] = task.export()
    has(
        there,
        status="completed",
        due="20260327T160000Z",
        scheduled="20260330T123000Z",
        end="20260323T073000Z",
    )
    assert (there["project"], there["tags"], len(there["annotations"])) == ("work", ["deep"], 1)
    user.undo()
    user.in_step()
    has(task.export()[0], status="pending", end=None)


@pytest.mark.parametrize(
    "title", ["rc.data.location=x +tag due:tomorrow -- /a/b/", '1 delete "x" \\n $(ls) 办卡 😀']
)
def test_a_title_stays_text_and_undo_takes_the_task_back(user, task, title):
    task("add", "Theirs")
    user.link("taskwarrior:", new_tasks=True)
    user.add(title, due="2026-03-25")
    user.in_step()
    has(task.export()[1], description=title, status="pending", tags=None, due="20260324T230000Z")
    assert user.titles() == sorted([title, "Theirs"])
    user.undo()
    user.in_step()
    assert [one["description"] for one in task.export()] == user.titles(open_only=False) == ["Theirs"]


def test_a_habit_finishes_todays_instance_and_leaves_the_missed_ones(user, task):
    user.now = dt.datetime.now(user.settings.zone).replace(hour=12)
    task("add", "Stretch", "recur:daily", f"due:{user.now.date() - dt.timedelta(days=2)}")
    user.link("taskwarrior:")
    user.done("t1")
    user.in_step()
    assert [one["imask"] for one in task.export("status:completed")] == [2]
    has(user.task("Stretch"), status="todo", due=str(user.now.date() + dt.timedelta(days=1)))
    user.undo()
    user.in_step()
    assert task.export("status:completed") == []


def began(user, task, title, recur, days_ago):
    """Link a repeat and return today. Taskwarrior makes its instances by the real clock."""
    user.now = dt.datetime.now(user.settings.zone).replace(hour=12)
    task("add", title, f"recur:{recur}", f"due:{user.now.date() - dt.timedelta(days=days_ago)}")
    user.link("taskwarrior:")
    return user.now.date()


def test_an_instance_that_was_put_off_is_the_one_that_is_finished(user, task):
    today = began(user, task, "Report", "weekly", 0)
    user.change("t1", due=str(today + dt.timedelta(days=2)))
    user.in_step()
    user.next_day(2)
    user.done("t1")
    user.in_step()
    assert [one["imask"] for one in task.export("status:completed")] == [0]
    has(user.task("Report"), due=str(today + dt.timedelta(days=7)))


def test_a_new_deadline_is_not_given_to_a_missed_instance(user, task):
    today = began(user, task, "Report", "weekly", 9)
    before, wanted = task.export(), str(today + dt.timedelta(days=6))
    user.change("t1", due=wanted)
    [conflict] = user.sync().conflicts
    assert "missed instances" in conflict.cause
    assert (task.export(), user.task("Report")["due"]) == (before, wanted)


def test_one_tick_finishes_one_overdue_instance_though_its_reply_is_lost(user, task, monkeypatch):
    began(user, task, "Rent", "monthly", 40)
    user.done("t1")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Sender, "_acknowledge", lambda *_: 1 / 0)
        user.sync()
    user.in_step()
    assert [one["imask"] for one in task.export("status:completed")] == [0]


def test_the_users_numbers_stay_as_they_were_listed(user, task):
    for title in ("One", "Two"):
        task("add", title)
    user.link("taskwarrior:")
    user.done("One")
    user.in_step()
    assert task("_get", "2.description") == "Two\n"


def test_the_data_folder_is_the_one_that_was_linked_and_an_empty_one_closes_nothing(user, task):
    for title in ("One", "Two"):
        task("add", title)
    user.link("taskwarrior:")
    user.environ = task.environ | {"TASKDATA": str(user.folder), "TASKRC": "missing"}
    user.done("One")
    user.in_step()
    assert len(task.export("status:completed")) == 1
    user.undo()
    user.in_step()
    for file in task.data.glob("*.*"):
        file.unlink()
    assert (user.sync().state, user.titles()) == ("failing", ["One", "Two"])


def test_without_the_program_linking_says_so(user):
    user.environ = {"PATH": str(user.folder)}
    with pytest.raises(DaydraftError, match="`task` command was not found"):
        user.link("taskwarrior:")


def test_a_second_overdue_instance_is_owed_from_the_next_day(user, task):
    today = began(user, task, "Rent", "monthly", 40)
    user.done("t1")
    user.in_step()
    assert user.model("Rent").due > today
    user.next_day()
    assert user.in_step().sent == []
    assert today - dt.timedelta(days=13) < user.model("Rent").due < today
    user.done("t1")
    user.in_step()
    user.next_day()
    user.in_step()
    assert sorted(one["imask"] for one in task.export("status:completed")) == [0, 1]
    assert user.model("Rent").due > today
