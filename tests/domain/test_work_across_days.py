"""Naming, starting and ticking work that has no card, or that began on another day."""

import datetime as dt

import pytest

from daydraft.services import Library
from tests.support.day import MONDAY, Day, meeting

TUESDAY = "2026-03-24"
FIX = {"id": "fix", "title": "Fix login bug", "minutes": 120, "status": "in_progress"}
DEPLOY = {"id": "deploy", "title": "Deploy login fix", "minutes": 30, "planned_for": MONDAY}
REPORT = {"id": "report", "title": "Write board report", "minutes": 360}


def tasks_of(day):
    return Library(day.planner.store, "local", dt.datetime.fromisoformat(day.now)).tasks


def statuses(day):
    return [day.task(name).status for name in ("fix", "deploy")]


def test_a_card_does_not_hide_the_task_that_a_name_fits_better():
    day = Day().has(FIX, DEPLOY)
    day.plan()
    day.do("done", "fix login")
    assert statuses(day) == ["completed", "todo"]


@pytest.mark.parametrize("action", ["done", "start", "snooze"])
def test_a_name_that_fits_a_card_and_a_task_picks_neither(action):
    day = Day().has(FIX, DEPLOY)
    day.plan()
    message = day.attempt(action, "login").error.message
    assert "1 Deploy login fix" in message and "fix Fix login bug" in message
    assert statuses(day) == ["in_progress", "todo"]


def test_a_report_in_words_asks_where_a_task_fits_as_well_as_a_card():
    day = Day().has(FIX, DEPLOY)
    day.plan()
    (question,) = day.do("replan", latest_user_instruction="finished fix login").questions
    assert statuses(day) == ["in_progress", "todo"]
    (option,) = [option for option in question.options if FIX["title"] in option.label]
    day.do("answer", option=option.number)
    assert statuses(day) == ["completed", "todo"]


def test_a_bare_done_does_not_tick_a_waiting_card_while_a_task_is_under_way():
    day = Day().has(FIX, DEPLOY)
    day.plan()
    day.do("accept", "all")
    assert day.attempt("done").error.code == "invalid_input"


@pytest.mark.parametrize("name", ["the 1:1", "1:1", "my 1:1"])
def test_a_one_to_one_is_a_meeting_and_not_card_1(name):
    day = Day().has(DEPLOY, events=[meeting("14:00", "14:30", "1:1 with Marta"), meeting("14:40", "14:45")])
    day.plan()
    day.do("done", "1")
    day.now = f"{MONDAY}T14:50"
    result = day.do("replan", latest_user_instruction=f"{name} ran 20 minutes over")
    assert (f"{result.locked[0].end:%H:%M}", result.cards[0].spent) == ("14:50", 30)


@pytest.mark.parametrize("status", ["todo", "in_progress"])
def test_starting_a_big_task_without_a_card_begins_a_slice(status):
    day = Day(now=f"{MONDAY}T09:00").has(REPORT | {"status": status, "not_before": TUESDAY})
    assert day.plan().cards == []
    day.do("start", "board")
    assert day.card(REPORT["title"]).minutes == 120
    day.now = f"{MONDAY}T11:50"
    day.do("done")
    assert (day.task("report").status, day.task("report").minutes_done) == ("todo", 170)


@pytest.mark.parametrize(("said", "spent"), [(None, 0), (40, 40)])
def test_ticking_work_left_under_way_takes_only_the_time_that_is_given(said, spent):
    day = Day().has(FIX)
    day.plan()
    assert day.do("done", "fix", minutes_spent=said).checklist.minutes_spent == spent
    assert day.task("fix").status == "completed"


def test_the_card_under_way_can_be_given_another_hour():
    day = Day(now=f"{MONDAY}T09:00").has(REPORT | {"minutes": 90})
    day.plan()
    day.do("start", "1")
    result = day.do("replan", latest_user_instruction="the report needs another hour")
    assert (result.checklist.minutes_to_do, day.warnings("accepted_card_unchanged")) == (150, [])


@pytest.mark.parametrize("name", ["board report", "report"])
def test_a_task_finished_on_an_earlier_day_can_be_reopened(name):
    day = Day().has(REPORT | {"minutes": 60})
    day.plan()
    day.do("done", "report", minutes_spent=20)
    day.now = f"{TUESDAY}T08:30"
    day.plan()
    day.do("reopen", name)
    assert (day.task("report").status, day.task("report").minutes_done) == ("todo", 20)
    day.do("undo")
    assert day.task("report").status == "completed"


def test_a_card_moved_to_the_free_day_that_it_is_due_is_not_short():
    day = Day(now="2026-03-27T09:00").has({"id": "Call Grandma", "minutes": 15, "due": "2026-03-28"})
    day.plan()
    day.do("edit", "1", card={"date": "2026-03-28"})
    assert day.warnings("deadline_at_risk") == []


def test_on_a_sunday_the_monday_before_is_last_monday():
    day = Day(now="2026-03-29T10:00").has(DEPLOY)
    assert "left over from last monday" in day.plan().cards[0].reason.lower()


def test_the_close_counts_neither_a_dropped_card_nor_a_task_without_one():
    day = Day().has(FIX, DEPLOY, {"id": "Toner", "minutes": 10, "planned_for": MONDAY})
    day.plan()
    day.do("accept", "all")
    day.do("done", "deploy")
    assert day.do("close", leftovers={"Toner": "drop"}).checklist.review[0].startswith("1 of 1 done")


@pytest.mark.parametrize("fate", ["done", "tomorrow", "drop"])
def test_each_answer_to_the_close_ends_its_question(fate):
    day = Day(now=f"{MONDAY}T17:00").has(FIX)
    day.plan()
    assert day.do("close") and day.warnings("still_under_way")
    day.do("close", leftovers={"fix login": fate})
    assert day.task("fix").status == {"done": "completed", "tomorrow": "todo", "drop": "abandoned"}[fate]
    assert day.warnings("still_under_way") == []


@pytest.mark.parametrize("reopens", [False, True])
def test_undo_leaves_a_task_planned_for_the_last_day_that_accepted_it(reopens):
    day = Day().has(REPORT)
    day.plan(planner_session_id="second")
    day.plan(planner_session_id="first")
    day.do("accept", "all", planner_session_id="first")
    tuesday = day.plan(date=TUESDAY).planner_session_id
    day.do("accept", "all", planner_session_id=tuesday)
    session = tuesday if reopens else "second"
    day.do("reopen" if reopens else "accept", "all", planner_session_id=session)
    assert str(day.task("report").planned_for) == MONDAY
    day.do("undo", planner_session_id=session)
    assert str(day.task("report").planned_for) == TUESDAY


@pytest.mark.parametrize("on_a_card", [True, False])
def test_a_counted_repeat_with_no_date_starts_when_first_done(on_a_card):
    day = Day().has({"id": "Drops", "repeat": "FREQ=DAILY;COUNT=3"})
    for date in (23, 24, 25):
        day.now = f"2026-03-{date}T08:30"
        day.plan()
        assert day.titles == ["Drops"]
        day.do("done", "Drops") if on_a_card else tasks_of(day).finish(["Drops"])
    assert day.task("Drops").status == "completed"


def test_a_repeat_that_has_run_out_blocks_nothing_and_is_listed_as_closed():
    day = Day().has(
        {"id": "Drops", "repeat": "FREQ=DAILY;COUNT=3", "planned_for": "2026-03-10"},
        {"id": "Check-up", "due": TUESDAY, "depends_on": ["Drops"]},
    )
    day.plan()
    assert (day.titles, day.left_out) == (["Check-up"], {"Drops": "outside_window"})
    assert [task.id for task in tasks_of(day).all()] == ["Check-up"]
    assert [task.id for task in tasks_of(day).all(closed=True)] == ["Check-up", "Drops"]
