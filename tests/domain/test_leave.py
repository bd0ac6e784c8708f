"""What leave and holidays do to repeats, goals and the week."""

import datetime as dt

import pytest

from daydraft.services import Library
from tests.support.day import Day

STATUS = {"id": "Status", "minutes": 20, "due": "2026-03-27", "repeat": "FREQ=WEEKLY;BYDAY=FR"}
LEAVE = {"away": [{"first": "2026-03-26", "last": "2026-03-27"}]}
WORKDAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"


def library(day):
    return Library(day.planner.store, "local", dt.datetime.fromisoformat(day.now))


def days_with(shown, title):
    return [f"{day.date:%d}" for day in shown.days if any(work.title == title for work in day.work)]


@pytest.mark.parametrize(("planned", "done_on"), [(None, "25"), ("2026-03-25", "25"), ("2026-03-24", "24")])
def test_weekly_work_due_in_leave_is_done_once_before_it(planned, done_on):
    shown = library(Day().has(STATUS | {"planned_for": planned}, settings=LEAVE)).calendar.week()
    assert days_with(shown, "Status") == [done_on]
    assert not shown.will_not_fit and not any(due.at_risk for day in shown.days for due in day.due)


def test_work_brought_forward_moves_on_one_week_and_is_not_offered_again():
    away = {"away": [{"first": "2026-03-26", "last": "2026-04-03"}]}
    day = Day(now="2026-03-25T08:30").has(STATUS, settings=away)
    day.plan()
    day.do("done", "Status")
    assert day.task("Status").due == dt.date(2026, 4, 3)
    assert [card.progress for card in day.refresh().cards] == ["done"]


def test_a_weekend_habit_is_not_brought_forward_by_leave_before_it():
    call = {"id": "Call", "due": "2026-03-29", "repeat": "FREQ=WEEKLY"}
    assert days_with(library(Day().has(call, settings=LEAVE)).calendar.week(), "Call") == ["29"]


def test_every_workday_skips_holidays_and_takes_in_make_up_days():
    day = Day(now="2026-10-05T08:30").has(
        {"id": "Words", "minutes": 15, "repeat": WORKDAYS, "planned_for": "2026-10-05"},
        templates=[{"id": "t", "title": "Office", "repeat": WORKDAYS, "items": [{"title": "Inbox"}]}],
        settings={"holidays": "CN"},
    )
    shown = library(day).calendar.week()
    assert days_with(shown, "Words") == days_with(shown, "Inbox") == ["08", "09", "10"]
    for today, following in (("09", 10), ("10", 12)):
        day.now = f"2026-10-{today}T08:30"
        day.plan()
        day.do("done", "Words")
        assert day.task("Words").planned_for == dt.date(2026, 10, following)


def test_a_goal_gets_an_hour_a_workday_around_leave_and_holidays():
    steps = [{"id": f"s{n}", "title": f"Part {n}", "minutes": 180} for n in range(3)]
    day = Day(now="2026-09-29T08:30").has(
        long_term_plans=[{"id": "p", "title": "Exam", "steps": steps}],
        settings={"holidays": "CN", "away": [{"first": "2026-09-30", "last": "2026-09-30"}]},
    )
    (progress,) = library(day).goals.progress(day.context().long_term_plans)
    assert progress.projected_finish == dt.date(2026, 10, 16)
