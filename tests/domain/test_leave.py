"""What leave and holidays do to repeats, goals and the week."""

import datetime as dt

import pytest

from daydraft.domain.text.messages import day_name
from daydraft.services import Library
from tests.support.day import MONDAY, Day, meeting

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


def test_the_week_names_what_is_overdue_and_what_becomes_of_it():
    day = Day().has(
        {"id": "Form", "minutes": 15, "due": "2026-03-20"},
        {"id": "Report", "minutes": 360, "due": "2026-03-20", "priority": "high", "not_before": "2026-04-20"},
        {"id": "Bid", "due": "2026-03-24"},
    )
    late = library(day).calendar.week().overdue
    assert [(one.title, one.planned_minutes, one.done_on) for one in late] == [
        ("Report", 0, None),
        ("Form", 15, dt.date(2026, 3, 23)),
    ]


def test_the_week_names_appointments_and_evening_plans():
    day = Day().has(
        {"id": "Call Mum", "slot": "evening", "planned_for": "2026-03-29"},
        {"id": "Gym", "start": "2026-03-23T19:00", "repeat": "FREQ=WEEKLY;BYDAY=MO,SU"},
        events=[meeting("10:00", "11:30", "Swimming", "2026-03-29")],
    )
    sunday = library(day).calendar.week().days[-1]
    assert [(one.title, one.slot or one.start.hour) for one in sunday.engagements] == [
        ("Swimming", 10),
        ("Call Mum", "evening"),
        ("Gym", 19),
    ]


@pytest.mark.parametrize(
    ("date", "label"),
    [("10-01", "National Day"), ("10-08", "Away"), ("10-09", ""), ("10-10", "Make-up workday")],
)
def test_a_day_names_its_holiday_or_leave(date, label):
    away = [{"first": "2026-10-08", "last": "2026-10-08"}]
    day = Day(now=f"2026-{date}T08:30").has(settings={"holidays": "CN", "away": away})
    assert day.plan().day_label == library(day).calendar.label(day.result.date) == label


@pytest.mark.parametrize(("part", "named"), [("all", ["Standup", "Retro"]), ("afternoon", ["Retro"])])
def test_announcing_leave_names_the_meetings_in_it(part, named):
    times = {"Standup": ("09:30", "09:45"), "Retro": ("14:00", "15:00"), "Dinner": ("19:00", "21:00")}
    day = Day().has(events=[meeting(*span, title, "2026-04-01") for title, span in times.items()])
    day.plan()
    day.do("apply", operations=[{"op": "away", "date": "2026-04-01", "part": part}])
    (notice,) = day.warnings("meetings_while_away")
    assert [title for title in times if title in notice.message] == named
    missed = library(day).calendar.meetings_during(dt.date(2026, 4, 1), part=part)
    assert [one.title for one in missed] == named


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("en", ["Sunday", "next Monday", "next Tuesday", "1 Apr"]),
        ("zh", ["周日", "下周一", "下周二", "4月1日"]),
    ],
)
def test_a_day_of_next_week_is_not_named_like_a_past_one(language, names):
    wednesday = dt.date(2026, 3, 25)
    assert [day_name(language, wednesday + dt.timedelta(days=n), wednesday) for n in range(4, 8)] == names


def test_a_fixed_routine_that_the_manual_rules_out_is_pointed_out():
    gym = {"id": "健身", "start": f"{MONDAY}T19:00", "repeat": "FREQ=WEEKLY;BYDAY=MO,WE,FR"}
    day = Day().has(gym, private_manual={"model_text": "周五不健身"})
    day.plan()
    assert not day.warnings("clash")
    day.now = "2026-03-27T08:30"
    day.plan()
    assert "周五不健身" in day.warnings("clash")[0].message
    day.do("apply", operations=[{"op": "meeting", "meeting": "健身", "skip": True}])
    assert not day.warnings("clash")


def test_a_card_says_when_its_wished_slot_is_full():
    day = Day().has(
        {"id": "Write memo", "minutes": 60},
        events=[meeting("09:00", "12:00")],
        private_manual={"model_text": "Keep writing in the mornings."},
    )
    assert "no room" in day.plan().cards[0].reason


def test_the_list_begins_with_what_is_overdue_whatever_was_once_planned():
    day = Day().has(
        {"id": "Budget", "planned_for": "2026-03-10", "due": "2026-04-09"},
        {"id": "Dinner", "planned_for": "2026-03-14"},
        {"id": "Bid", "due": "2026-03-25"},
        {"id": "Report", "due": "2026-03-22"},
    )
    assert [task.id for task in library(day).tasks.all()] == ["Report", "Dinner", "Bid", "Budget"]


def test_the_outlook_draws_what_is_due_on_a_day_off_before_it():
    day = Day().has(
        {"id": "Bid", "minutes": 60, "due": "2026-03-27", "not_before": "2026-03-25"}, settings=LEAVE
    )
    assert [load.date.day for load in day.plan().outlook if load.due_minutes] == [25]


FRIDAYS = {"minutes": 30, "repeat": "FREQ=WEEKLY;BYDAY=FR", "planned_for": "2026-04-03"}


def test_a_weekly_routine_of_work_comes_before_a_holiday_and_a_private_one_stays():
    tasks = [
        {"id": "Weekly report"},
        {"id": "写周报"},
        {"id": "Timesheet", "tags": ["work"]},
        {"id": "Piano"},
    ]
    day = Day(now="2026-03-30T08:30").has(*(FRIDAYS | task for task in tasks), settings={"holidays": "DE"})
    shown = library(day).calendar.week(14)
    assert [days_with(shown, task["id"]) for task in tasks] == [*[["02", "10"]] * 3, ["03", "10"]]


@pytest.mark.parametrize("dated", ["2026-04-03", "2026-03-20"])
@pytest.mark.parametrize(
    "off", [{"holidays": "DE"}, {"away": [{"first": "2026-04-03", "last": "2026-04-03"}]}]
)
def test_a_routine_brought_forward_is_done_once_and_keeps_its_weekday(off, dated):
    day = Day(now="2026-04-02T08:30").has(FRIDAYS | {"id": "Report", "planned_for": dated}, settings=off)
    assert "brought forward" in day.plan().cards[0].reason
    day.do("accept", "all")
    assert [card.status for card in day.refresh().cards] == ["accepted"]
    day.do("done", "Report")
    assert day.task("Report").planned_for == dt.date(2026, 4, 10)
    day.now = "2026-04-03T08:30"
    assert day.plan().cards == []
