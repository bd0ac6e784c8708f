import pytest

from tests.support.sources import has


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("(A) 2026-03-01 Pay rent +home", "x 2026-03-23 2026-03-01 Pay rent +home pri:A"),
        (
            "Rent due:2026-03-20 rec:+1m",
            "x 2026-03-23 Rent due:2026-03-20 rec:+1m|Rent due:2026-04-20 rec:+1m",
        ),
        (
            "(B) 2026-03-01 Water t:2026-03-19 due:2026-03-21 rec:1w",
            "x 2026-03-23 2026-03-01 Water t:2026-03-19 due:2026-03-21 rec:1w pri:B"
            "|(B) 2026-03-23 Water t:2026-03-28 due:2026-03-30 rec:1w",
        ),
        ("Floss rec:1d", "x 2026-03-23 Floss rec:1d|Floss rec:1d due:2026-03-24"),
        ("Log due:2026-03-20 rec:+1b", "x 2026-03-23 Log due:2026-03-20 rec:+1b|Log due:2026-03-23 rec:+1b"),
    ],
)
def test_finishing_and_undoing_it(user, line, after):
    path = user.linked("todo.txt", line + "\n")
    user.done("t1")
    user.in_step()
    assert path.read_text().splitlines() == after.split("|")
    assert (user.in_step().sent, len(user.titles(open_only=False))) == ([], 1)
    user.undo()
    user.in_step()
    assert path.read_text() == line + "\n"
    has(user.export()["tasks"][0], status="todo", completed_on=None)


def test_dates_are_written_and_a_time_stays_here(user):
    path = user.linked("todo.txt", "Report due:2026-03-25 +work\n")
    user.change("t1", due="2026-03-27T17:00+01:00", planned_for="2026-03-26")
    user.in_step()
    assert path.read_text() == "Report due:2026-03-27 +work t:2026-03-26\n"
    has(user.task("Report"), due="2026-03-27T17:00:00+01:00", planned_for="2026-03-26", not_before=None)
    user.change("t1", due=None, planned_for="2026-03-23")
    user.in_step()
    assert path.read_text() == "Report +work\n"


@pytest.mark.parametrize("title", ["Buy milk", "x marks the spot", "(A) is due:2026-01-01 +soon"])
def test_a_new_task_is_added_once_and_undo_takes_it_back(user, title):
    path = user.linked("todo.txt", "Buy milk", new_tasks=True)
    user.add(title, due="2026-03-25")
    user.in_step()
    assert path.read_text().count("\n") == 1 and path.read_text().endswith(" due:2026-03-25")
    assert user.titles() == sorted(["Buy milk", title])
    user.undo()
    user.in_step()
    assert (path.read_text(), user.titles()) == ("Buy milk", ["Buy milk"])


def test_a_repeat_that_cannot_be_followed_is_left_for_its_own_tool(user):
    path = user.linked("todo.txt", "Water rec:often\n")
    user.done("t1")
    assert (user.sync().conflicts[0].kind, path.read_text()) == ("unsent", "Water rec:often\n")
