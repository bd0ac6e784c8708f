"""Time lands on the day it was worked, and the review and the reasons say what happened."""

import datetime as dt

import pytest

from daydraft.domain.models.tasks import CardOutcome
from daydraft.domain.ranking.learning import describe, learn, traits_of
from daydraft.services import Library
from tests.support.day import MONDAY, Day, meeting

TUESDAY = "2026-03-24"
REPORT = {"id": "report", "title": "Board report", "minutes": 360, "due": "2026-03-27"}
STEPS = [{"title": "Gather", "minutes": 60}, {"title": "Write", "minutes": 50}]


def library(day):
    return Library(day.planner.store, "local", now=dt.datetime.fromisoformat(f"{day.now}+01:00"))


def accepted(*tasks, **rest):
    day = Day(now=f"{MONDAY}T09:00").has(*tasks, **rest)
    day.plan()
    day.do("accept", "all")
    return day


def apply(day, **operation):
    return day.do("apply", operations=[operation])


def test_a_timer_leaves_out_meetings_and_says_what_it_logged():
    day = accepted(REPORT, events=[meeting("09:30", "09:45"), meeting("11:00", "11:30")])
    day.do("start", "1")
    day.now = f"{MONDAY}T12:05"
    said = [change.message for change in day.do("done").changes]
    assert day.task("report").minutes_done == 140
    assert "Logged 2 h 20 min on “Board report”, not counting 45 min of meetings" in said


def test_work_that_begins_during_a_meeting_counts():
    day = accepted(REPORT, events=[meeting("08:30", "10:00")])
    day.do("start", "1")
    day.now = f"{MONDAY}T09:40"
    assert day.do("done").cards[0].spent == 40


@pytest.mark.parametrize("has_card", [False, True])
def test_time_logged_for_yesterday_is_yesterdays(has_card):
    day = accepted(REPORT)
    if not has_card:
        day.do("start", "1")
    day.now = f"{TUESDAY}T09:00"
    day.plan()
    if has_card:
        day.do("done", "1", partly=True, minutes_spent=10)
    apply(day, op="log", ref="report", minutes=120, date=MONDAY)
    day.refresh()
    share = day.card("Board report").minutes
    day.do("done", "report")
    assert [one.spent_minutes for one in library(day).calendar.review(2).days] == [120, share]
    assert day.task("report").minutes_done == 120 + share
    assert library(day).calendar.review(1, dt.date.fromisoformat(MONDAY)).spent_minutes == 120


def test_undo_takes_logged_time_out_of_the_review():
    day = accepted(REPORT)
    apply(day, op="log", ref="report", minutes=120, date="2026-03-22")
    day.do("undo")
    assert library(day).calendar.review(2).spent_minutes == 0


def split_report():
    day = Day().has(REPORT | {"minutes": 120})
    day.plan()
    apply(day, op="split", ref="report", steps=STEPS)
    return day


def test_a_split_task_is_finished_and_reopened_with_its_last_step():
    day = split_report()
    day.do("done", "Gather")
    assert day.task("report").is_open
    day.do("done", "Write")
    assert day.task("report").status == "completed" and "Board report" not in day.titles
    assert library(day).calendar.review(1).days[0].unplanned == 0
    day.do("undo")
    assert day.task("report").is_open
    day.do("done", "Write")
    day.do("reopen", "Write")
    assert day.task("report").is_open


@pytest.mark.parametrize("from_source", [False, True])
def test_a_split_task_is_finished_when_its_steps_are_ticked_elsewhere(from_source):
    day = split_report()
    for title, status in (("Write", "todo"), ("Gather", "completed")):
        step = day.task(title).model_copy(update={"status": "completed"})
        with day.planner.store.writing("local") as records:
            records.from_source = from_source
            records.put_tasks([step])
        assert day.task("report").status == status


def test_steps_have_their_tasks_deadline_also_when_it_moves():
    day = split_report()
    assert {task.due for task in day.context().tasks} == {dt.date(2026, 3, 27)}
    apply(day, op="update", ref="report", due="2026-04-02")
    assert {task.due for task in day.context().tasks} == {dt.date(2026, 4, 2)}


def test_the_review_does_not_count_cards_against_a_day_away():
    day = accepted(REPORT)
    apply(day, op="away", date=MONDAY)
    assert library(day).calendar.review(1).planned == 0


@pytest.mark.parametrize("seen", [False, True])
def test_a_card_ticked_elsewhere_counts_its_minutes_under_one_spelling_of_its_project(seen):
    day = accepted(
        {"id": "a", "minutes": 20, "project": "home"}, {"id": "b", "minutes": 30, "project": "Home"}
    )
    library(day).tasks.finish(["a"])
    day.do("done", "b", minutes_spent=40) if seen else library(day).tasks.finish(["b"], spent=40)
    review = library(day).calendar.review(1)
    assert [(one.project.lower(), one.minutes) for one in review.projects] == [("home", 60)]
    assert review.pace is None


def test_a_share_that_was_ticked_is_not_called_left_over():
    day = accepted(REPORT, {"id": "Ink", "planned_for": MONDAY})
    day.do("done", "report")
    day.now = f"{TUESDAY}T09:00"
    day.plan()
    assert "left over" in day.card("Ink").reason.lower()
    facts = day.do("why", task_id="report").explanation.facts
    assert "last worked on yesterday" in " ".join(facts).lower()


def test_one_drop_teaches_nothing_and_a_title_keeps_its_spelling():
    today, traits = dt.date(2026, 3, 23), traits_of("看合同", (), None)
    others = [CardOutcome(date="2026-03-02", key=f"k{n}", decision="done") for n in range(9)]
    drops = [
        CardOutcome(date=f"2026-03-1{n}", key="k", title="看合同", decision="dismissed", traits=traits)
        for n in range(3)
    ]
    assert learn([*others, drops[0]], today).lean == {}
    assert describe([*others, *drops], today, "zh")[0].endswith("“看合同”")


def test_the_review_gives_a_pace_from_three_timed_tasks():
    day = accepted(*({"id": name, "minutes": 20} for name in ("Ink", "Memo", "Bins")))
    day.do("done", "all", minutes_spent=30)
    assert library(day).calendar.review(1).pace == 1.5


def four_tasks():
    return accepted(*({"id": name, "minutes": 120} for name in ("Memo", "Slides", "Budget", "Audit")))


def test_work_done_in_one_draft_counts_against_the_limit_in_the_next():
    day = four_tasks()
    first = day.result.planner_session_id
    day.do("done", "Memo", minutes_spent=100)
    assert day.plan().capacity.available_minutes == 260
    assert day.do("done", "Slides", minutes_spent=60).capacity.available_minutes == 200
    assert library(day).calendar.week().days[0].available_minutes == 200
    assert day.do("show", planner_session_id=first).capacity.available_minutes == 200
    assert day.do("undo").capacity.available_minutes == 260
    day.now = f"{TUESDAY}T09:00"
    assert day.plan().capacity.available_minutes == 360


@pytest.mark.parametrize(("date", "available"), [(MONDAY, 270), ("2026-03-22", 360)])
def test_time_logged_in_words_counts_against_the_limit_of_its_day(date, available):
    day = accepted(REPORT)
    assert apply(day, op="log", ref="report", minutes=90, date=date).capacity.available_minutes == available
    assert day.plan().capacity.available_minutes == available


def test_an_accepted_card_ticked_at_its_source_counts_against_the_limit():
    day = four_tasks()
    library(day).tasks.finish([day.titles[0]])
    capacity = day.refresh().capacity
    assert (capacity.available_minutes, capacity.planned_minutes) == (240, 240)


@pytest.mark.parametrize(("due", "planned"), [(None, 240), (MONDAY, 360)])
def test_only_what_cannot_wait_goes_beyond_the_limit_beside_a_task_under_way(due, planned):
    others = [{"id": name, "minutes": 120, "due": due} for name in ("Memo", "Slides", "Budget")]
    day = Day().has({"id": "Book", "minutes": 900, "status": "in_progress"}, *others)
    result = day.plan()
    assert (result.capacity.available_minutes, result.capacity.planned_minutes) == (360, planned)
    assert set(day.left_out.values()) <= {"no_room"}
