"""What holds for every connector: the queue, merging by field, and sending without being asked."""

import shutil
import threading
import time

import psutil
import pytest

from daydraft.planner import Planner
from daydraft.services import Library
from daydraft.sources.sync import links, refresh
from daydraft.store import Cause
from evals import sync as benchmark
from tests.support.cli import daydraft, ok
from tests.support.loopback import unavailable
from tests.support.sources import has
from tests.support.todoist import Todoist

NOW = ("--now", "2026-03-23T08:30")


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("name", benchmark.TOOLS)
def test_a_short_random_walk_ends_in_step(name):
    if name == "taskwarrior" and not shutil.which("task"):
        pytest.skip("Taskwarrior is not installed")
    done = benchmark.walk(name, steps=25, seed=1)
    assert done.faults == [] and done.counts["checks"]


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("moment", range(10))
def test_a_kill_at_any_moment_loses_and_doubles_nothing(user, moment):
    path = user.linked("todo.txt", "Run due:2026-03-23 rec:+1d\n", new_tasks=True)
    user.done("t1")
    user.add("New")
    assert benchmark.sync_until_killed(user, moment)
    user.in_step()
    ticked = "x 2026-03-23 Run due:2026-03-23 rec:+1d"
    assert path.read_text().splitlines() == [ticked, "Run due:2026-03-24 rec:+1d", "2026-03-23 New"]
    assert user.titles(open_only=False) == ["New", "Run"]


def test_a_change_that_is_rolled_back_queues_nothing(user):
    user.linked("todo.txt", "Pay rent\n")
    with pytest.raises(KeyError), user.store.writing(user.user, Cause("edit")) as records:
        records.put_tasks([records.task("t1").model_copy(update={"status": "completed"})])
        raise KeyError
    assert user.in_step().sent == []


def test_edits_of_different_fields_are_no_conflict(user):
    path = user.linked("list.md", "- [ ] Pay 📅 2026-03-25\n")
    user.change("t1", due="2026-03-27")
    path.write_text("- [/] Pay ⏫ 📅 2026-03-25 ⏳ 2026-03-24\n")
    user.in_step()
    assert path.read_text() == "- [/] Pay ⏫ 📅 2026-03-27 ⏳ 2026-03-24\n"
    has(user.task("Pay"), due="2026-03-27", planned_for="2026-03-24", priority="high", status="in_progress")


@pytest.mark.parametrize(("side", "due"), [("mine", "2026-03-27"), ("theirs", "2026-03-30")])
def test_where_the_same_field_differs_the_user_is_shown_both(user, side, due):
    path = user.linked("todo.txt", "Pay due:2026-03-25\n")
    user.change("t1", due="2026-03-27")
    path.write_text("Pay due:2026-03-30\n")
    [conflict] = user.sync().conflicts
    assert (conflict.field, conflict.mine, conflict.theirs) == ("due", "2026-03-27", "2026-03-30")
    [notice] = user.refresh()
    assert "2026-03-27" in notice.message and "2026-03-30" in notice.message
    assert path.read_text() == "Pay due:2026-03-30\n"
    user.keep(side)
    user.in_step()
    assert (path.read_text(), user.task("Pay")["due"]) == (f"Pay due:{due}\n", due)


def test_a_conflict_outlasts_further_changes_until_the_user_decides(user):
    path = user.linked("todo.txt", "Pay due:2026-03-25\n")
    user.change("t1", due="2026-03-27")
    for day in ("2026-03-30", "2026-03-31"):
        path.write_text(f"Pay due:{day}\n")
        assert [(one.mine, one.theirs) for one in user.sync().conflicts] == [("2026-03-27", day)]
    user.done("t1")
    assert user.sync().state == "conflict"
    user.change("t1", due="2026-04-02")
    user.in_step()


def test_undo_reaches_a_source_that_had_made_the_same_change(user):
    path = user.linked("todo.txt", "Pay\n")
    user.done("t1")
    path.write_text("x 2026-03-23 Pay\n")
    assert benchmark.sync_until_killed(user, 1)
    user.undo()
    user.in_step()
    assert path.read_text() == "Pay\n"


def test_a_repeat_finished_on_each_day_of_an_outage_gets_each_line(user):
    path = user.linked("todo.txt", "Run due:2026-03-23 rec:+1d\n")
    for _ in range(2):
        user.done("t1")
        user.next_day()
    user.in_step()
    assert [line[:12] for line in path.read_text().splitlines()] == [
        "x 2026-03-23",
        "x 2026-03-24",
        "Run due:2026",
    ]
    assert path.read_text().endswith("Run due:2026-03-25 rec:+1d\n")


def test_nothing_is_deleted_at_the_source_by_removing_dropping_or_undoing_the_link(user):
    path = user.linked("todo.txt", "One\nTwo\n", new_tasks=True)
    user.add("Ours")
    user.in_step()
    text = path.read_text()
    user.library.tasks.remove(["One", "Ours"])
    user.change("Two", status="abandoned")
    user.in_step()
    for _ in range(2):
        user.undo()
        user.in_step()
    assert (path.read_text(), user.titles()) == (text, ["One", "Ours", "Two"])


def test_only_typed_tasks_go_to_the_one_link_named_for_them(user):
    first, second = (user.linked(name, f"{name} task\n", new_tasks=True) for name in ("a.txt", "b.txt"))
    user.read("other.md", "- [ ] Imported\n")
    user.add("Typed")
    user.sync()
    assert (first.read_text(), second.read_text()) == ("a.txt task\n", "b.txt task\n2026-03-23 Typed\n")


def test_a_dry_run_shows_the_diff_and_changes_nothing(user):
    path = user.linked("todo.txt", "Pay rent\n")
    user.done("t1")
    path.write_text("Pay rent\nCall Bo\n")
    out = ok("sync", "--dry-run", *NOW).out
    assert "- Pay rent" in out and "+ x 2026-03-23 Pay rent" in out and "Call Bo" in out
    assert (path.read_text(), user.titles()) == ("Pay rent\nCall Bo\n", [])
    assert ok("link", "--json").json[0]["state"] == "waiting"


def test_a_command_has_written_the_file_when_it_ends(tmp_path, database):
    (path := tmp_path / "todo.txt").write_text("Pay rent\n")
    ok("link", "--write", "--new-tasks", path, *NOW)
    ok("plan", "buy stamps", *NOW)
    ok("accept", "1", "2", *NOW)
    ok("done", "Pay rent", *NOW)
    assert path.read_text().lower() == "x 2026-03-23 pay rent\n2026-03-23 buy stamps\n"
    ok("undo", *NOW)
    ok("undo", *NOW)
    assert path.read_text() == "Pay rent\n"
    path.write_text("Pay rent\nCall Bo\n")
    ok("edit", "Call Bo", "--due", "2026-03-25", *NOW)
    assert path.read_text() == "Pay rent\nCall Bo due:2026-03-25\n"


def test_a_format_that_cannot_be_written_is_not_linked(tmp_path):
    (path := tmp_path / "tasks.csv").write_text("Task,Due\nPay,2026-03-25\n")
    ran = daydraft("link", "--write", path)
    assert (ran.code, ok("link", "--json").json) == (2, []) and "cannot be written" in ran.err


@pytest.fixture
def todoist(user):
    server = Todoist()
    server.add("One")
    user.environ = server.environ
    user.link(server.target)
    yield server
    server.stop()


def is_closed_soon(todoist):
    deadline = time.monotonic() + 60
    while not (is_closed := todoist.items["6X000000"]["checked"]) and time.monotonic() < deadline:
        time.sleep(0.02)
    return is_closed


def test_a_process_that_stays_open_retries_after_an_outage(user, todoist, monkeypatch):
    monkeypatch.setattr(refresh, "RETRY_SECONDS", (0.01,))
    todoist.fail_once(lambda *_: True, unavailable)
    with Planner(user.store.path, config=user.config) as planner:
        Library(planner.store, user.user).tasks.finish(["t1"])
        assert is_closed_soon(todoist)
        planner._links.wait()


def test_a_slow_server_holds_up_no_command_and_still_gets_the_change(user, todoist):
    released, others = threading.Event(), set(psutil.Process().children())
    todoist.fault = lambda method, body, answer: released.wait() and answer()
    with Planner(user.store.path, config=user.config) as planner:
        Library(planner.store, user.user).tasks.finish(["t1"])
    handed_over = set(psutil.Process().children()) - others
    released.set()
    assert is_closed_soon(todoist) and len(handed_over) == 1
    assert psutil.wait_procs(handed_over, 60)[1] == []
    assert links.listed(user.store, user.user)[0].state == "in_step"
