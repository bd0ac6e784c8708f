import datetime as dt
import subprocess
import sys

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.services import Library
from daydraft.tracing.records import from_store
from daydraft.tracing.replay import replay
from tests.support.day import MONDAY, Day, meeting

TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = (dt.date(2026, 3, day) for day in range(24, 28))


def library(day):
    return Library(day.planner.store, "local", dt.datetime.fromisoformat(day.now))


def week(day):
    return library(day).calendar.week()


def minutes_of(shown, task_id):
    return [sum(work.minutes for work in day.work if work.task_id == task_id) for day in shown.days]


def test_a_day_away_moves_work_forward_and_is_undone(day):
    day.has(
        {"id": "Report", "minutes": 600, "due": "2026-03-25"},
        {"id": "Filing", "minutes": 200, "planned_for": MONDAY},
    )
    assert not day.plan().warnings
    result = day.do("apply", operations=[{"op": "away", "date": TUESDAY, "until": WEDNESDAY}])
    assert result.changes[-1].message == "Away tomorrow to Wednesday"
    assert day.warnings("deadline_at_risk")[0].task_id == "Report"
    assert [load.date for load in result.outlook][:2] == [THURSDAY, FRIDAY]
    day.refresh()
    assert day.card("Report").minutes >= 150 and "you are away tomorrow" in day.card("Report").reason
    day.do("undo")
    day.do("undo")
    assert library(day).calendar.away() == [] and not day.warnings("deadline_at_risk")


def test_a_day_away_has_no_cards_even_in_a_draft_made_before(day):
    day.has({"id": "Filing"}, {"id": "Gym", "slot": "evening"}).plan()
    library(day).calendar.set_away(dt.date.fromisoformat(MONDAY))
    assert day.do("show").capacity.available_minutes == 0 and day.titles == []
    assert day.plan().cards == [] and "no deadline at risk" in day.warnings("day_off")[0].message


@pytest.mark.parametrize(("part", "hour"), [("morning", 12), ("afternoon", 9)])
def test_a_half_day_has_half_the_time_in_the_other_half(part, hour):
    day = Day().has({"id": "Report", "minutes": 600, "due": "2026-03-24"})
    library(day).calendar.set_away(dt.date.fromisoformat(MONDAY), TUESDAY, part)
    result = day.plan()
    assert result.capacity.available_minutes == result.outlook[0].free_minutes == 180
    assert [(block.start.hour, block.end.hour) for block in result.timeline] == [(hour, hour + 3)]


def test_days_away_are_joined_and_can_be_cut_from_the_middle():
    calendar = library(Day().has()).calendar
    calendar.set_away(TUESDAY, WEDNESDAY)
    calendar.set_away(THURSDAY, part="morning")
    assert [(a.first, a.last) for a in calendar.set_away(THURSDAY, part="afternoon")] == [(TUESDAY, THURSDAY)]
    left = calendar.set_away(WEDNESDAY, part="morning", back=True)
    assert [(a.first, a.part) for a in left] == [
        (TUESDAY, "all"),
        (WEDNESDAY, "afternoon"),
        (THURSDAY, "all"),
    ]
    with pytest.raises(DaydraftError, match="before the first"):
        calendar.set_away(FRIDAY, TUESDAY)


def test_an_all_day_event_is_a_day_away():
    trip = {"title": "Trip", "start": "2026-03-24T00:00", "end": "2026-03-26T00:00", "kind": "away"}
    shown = week(Day().has({"id": "Gym", "slot": "evening", "repeat": "FREQ=DAILY"}, events=[trip]))
    assert [(d.kind, d.label, d.available_minutes) for d in shown.days[1:4]] == [
        *[("away", "Trip", 0)] * 2,
        ("workday", "", 360),
    ]


def test_holidays_and_make_up_days_count():
    day = Day(now="2026-10-05T08:30").has(
        {"id": "报告", "minutes": 1_080, "due": "2026-10-11"}, settings={"holidays": "cn"}
    )
    shown = week(day)
    assert [d.kind for d in shown.days] == [*["holiday"] * 3, "workday", "workday", "make_up", "free"]
    assert "国庆节" in shown.days[0].label and shown.days[0].available_minutes == 180
    assert minutes_of(shown, "报告") == [0, 0, 0, 360, 360, 360, 0] and not shown.will_not_fit
    with pytest.raises(DaydraftError, match="such as CN or DE-BY"):
        library(day).change_settings({"holidays": "DE-ZZ"})


def test_holidays_are_not_imported_unless_set():
    code = (
        "import sys, daydraft.domain.time.hours as h, datetime as d; h.is_workday(d.date.max, h.Settings())"
    )
    subprocess.run([sys.executable, "-c", f"{code}; assert 'holidays' not in sys.modules"], check=True)


def test_a_bill_due_during_leave_comes_up_before_it():
    day = Day().has({"id": "Rent", "minutes": 10, "due": "2026-04-01", "repeat": "FREQ=MONTHLY"})
    assert day.plan().cards == []
    library(day).calendar.set_away(WEDNESDAY, dt.date(2026, 4, 7))
    day.plan()
    assert day.titles == ["Rent"]


def test_the_week_places_every_minute_once_in_order_and_in_time():
    day = Day().has(
        {"id": "Draft", "minutes": 500},
        {"id": "Send", "minutes": 60, "due": "2026-03-26", "depends_on": ["Draft"]},
        {"id": "Stretch", "minutes": 15, "repeat": "FREQ=DAILY"},
        events=[meeting("09:00", "17:00", date="2026-03-24")],
    )
    today = day.plan()
    shown = week(day)
    draft, send = minutes_of(shown, "Draft"), minutes_of(shown, "Send")
    assert (sum(draft), sum(send[:4])) == (500, 60) and not any(draft[send.index(60) + 1 :])
    assert minutes_of(shown, "Stretch") == [15] * 7
    assert shown.days[0].planned_minutes == today.capacity.planned_minutes
    assert [d.available_minutes for d in shown.days[:3]] == [360, 60, 360]
    assert all(d.planned_minutes <= d.available_minutes for d in shown.days) and not shown.will_not_fit


@pytest.mark.parametrize("kind", ["work_longer", "move_deadline", "come_back"])
def test_each_way_out_saves_the_deadline_in_one_step(kind):
    day = Day().has({"id": "Report", "minutes": 800, "due": "2026-03-25"})
    library(day).calendar.set_away(TUESDAY)
    (short,) = week(day).will_not_fit
    assert short.short_minutes == 80
    assert [way.kind for way in short.ways_out] == ["work_longer", "move_deadline", "come_back"]
    way = next(way for way in short.ways_out if way.kind == kind)
    day.plan()
    day.do("apply", operations=library(day).calendar.way_out(way.id).operations)
    assert not week(day).will_not_fit and not day.result.warnings
    day.do("undo")
    assert week(day).will_not_fit[0].short_minutes == 80


def test_the_cheapest_way_out_is_to_swap_a_card_that_can_wait():
    day = Day().has({"id": "Report", "minutes": 600, "due": "2026-03-24"})
    day.plan("tidy the shed for 3 hours")
    way = week(day).will_not_fit[0].ways_out[0]
    assert way.kind == "swap" and "shed" in way.label
    day.do("apply", operations=way.operations)
    assert day.titles == ["Report"] and not week(day).will_not_fit


def test_a_later_draft_assumes_that_the_days_before_go_as_planned(day):
    day.has(
        {"id": "Report", "minutes": 400, "due": "2026-03-27"},
        {"id": "Form", "minutes": 30, "due": "2026-03-24"},
        {"id": "Post", "minutes": 20, "depends_on": ["Form"]},
    )
    day.plan()
    today = day.card("Report").minutes
    later = day.plan(date=WEDNESDAY)
    assert day.card("Report").minutes == 400 - today and day.titles == ["Report", "Post"]
    assert day.left_out == {"Form": "not_yet"} and not later.warnings
    assert minutes_of(week(day), "Report")[:3] == [today, 0, 400 - today]
    records = from_store(day.planner.store, "local", later.planner_session_id)
    assert [turn.differences for turn in replay(records)] == [[]]


def test_what_today_has_no_time_left_for_is_not_assumed():
    day = Day().has({"id": "Filing", "minutes": 60})
    day.plan()
    day.do("accept", "all")
    day.now = f"{MONDAY}T19:00"
    day.plan(date=TUESDAY)
    assert day.titles == ["Filing"]


def test_the_review_counts_what_was_planned_done_and_put_off(day):
    steps = [
        {"id": "s1", "title": "Chapter 1", "minutes": 30},
        {"id": "s2", "title": "Chapter 2", "depends_on": ["s1"]},
    ]
    day.has(
        {"id": "Memo", "minutes": 60, "project": "Q1"},
        {"id": "Taxes", "minutes": 60},
        {"id": "Call", "not_before": "2026-04-01"},
        long_term_plans=[{"id": "p", "title": "Spanish", "steps": steps}],
    ).plan()
    day.do("accept", "all")
    day.do("done", "Memo", minutes_spent=90)
    day.do("done", "Chapter 1")
    day.now = f"{TUESDAY}T08:30"
    day.plan()
    day.do("accept", "Taxes")
    library(day).tasks.finish(["Call"], spent=10)
    day.now = f"{WEDNESDAY}T08:30"
    review = library(day).calendar.review()
    assert [(d.planned, d.done, d.unplanned, d.spent_minutes) for d in review.days[-3:]] == [
        (3, 2, 0, 120),
        (1, 0, 1, 10),
        (0, 0, 0, 0),
    ]
    assert review.pace is None and [entry.title for entry in review.estimates] == ["Memo"]
    assert [(p.project, p.minutes) for p in review.projects] == [("Q1", 90), ("Spanish", 30), (None, 10)]
    assert [(g.steps_done, g.steps_total, g.steps_done_in_period) for g in review.goals] == [(1, 2, 1)]
    assert [(s.title, s.times) for s in review.slipping] == [("Taxes", 2)]


def test_a_large_store_loses_none_of_the_weeks_deadlines():
    filler = [{"id": f"f{n}", "minutes": 5, "due": "2027-01-04"} for n in range(600)]
    later = {"id": "Bid", "minutes": 450, "not_before": "2026-03-27", "due": "2026-03-27"}
    shown = library(Day().has(*filler, later)).calendar.week(with_ways_out=False)
    assert [(entry.title, entry.short_minutes) for entry in shown.will_not_fit] == [("Bid", 90)]


def test_work_under_way_does_not_raise_the_limit_of_a_day(day):
    day.has({"id": "Book", "status": "in_progress", "minutes": 900})
    assert [d.available_minutes for d in week(day).days[:2]] == [360, 360]


def test_a_way_out_on_a_holiday_names_it(day):
    day.now = "2026-12-31T16:00"
    day.has({"id": "Budget", "minutes": 480, "due": "2027-01-01"}, settings={"holidays": "DE"})
    (short,) = week(day).will_not_fit
    (label,) = [way.label for way in short.ways_out if way.kind == "work_longer"]
    assert "tomorrow (New Year's Day)" in label


@pytest.mark.parametrize("date_field", ["due", "planned_for"])
@pytest.mark.parametrize(
    ("repeat", "minutes"),
    [
        ("FREQ=DAILY", [0, 20, 20, 20, 20, 20, 20]),
        ("FREQ=DAILY;INTERVAL=3", [0, 20, 0, 0, 20, 0, 0]),
        ("FREQ=WEEKLY", [0, 20, 0, 0, 0, 0, 0]),
    ],
)
def test_a_repeat_that_counts_from_completion_returns_only_after_its_interval(date_field, repeat, minutes):
    task = {"id": "Plants", "minutes": 20, "repeat": repeat, "repeat_from": "completion", date_field: TUESDAY}
    day = Day().has(task)
    assert minutes_of(week(day), "Plants") == minutes
    day.plan(date=WEDNESDAY)
    assert day.titles == (["Plants"] if minutes[2] else [])


@pytest.mark.parametrize("date", ["due", "planned_for"])
def test_a_frequent_obligation_is_on_its_own_days(day, date):
    backup = {"id": "Backup", "minutes": 20, "repeat": "FREQ=DAILY;INTERVAL=2", "if_missed": "keep"}
    day.has(backup | {date: TUESDAY}).plan()
    assert day.left_out == {"Backup": "not_yet"} and not day.result.warnings
    shown = week(day)
    assert (minutes_of(shown, "Backup"), shown.will_not_fit) == ([0, 20, 0, 20, 0, 20, 0], [])
    day.now = f"{WEDNESDAY}T08:30"
    assert minutes_of(week(day), "Backup") == [20, 20, 0, 20, 0, 20, 0]


def test_the_last_occurrence_of_a_frequent_obligation_is_counted_once(day):
    day.has(
        {
            "id": "Dose",
            "minutes": 5,
            "repeat": "DTSTART:20260323\nRRULE:FREQ=DAILY;COUNT=2",
            "if_missed": "keep",
            "due": MONDAY,
        }
    )
    assert minutes_of(week(day), "Dose") == [5, 5, 0, 0, 0, 0, 0]


def test_a_day_over_its_limit_says_so(day):
    day.has(
        {"id": "Migration", "minutes": 120, "status": "in_progress"},
        {"id": "Report", "minutes": 660, "due": TUESDAY},
    )
    monday, *rest = week(day).days
    assert monday.planned_minutes - monday.available_minutes == 60
    assert monday.warning == "1 h over, with “Migration” under way beside the rest"
    assert not any(other.warning for other in rest)


def test_a_monthly_bill_and_a_counted_repeat_are_forecast_as_often_as_they_fall(day):
    day.has(
        {"id": "Rent", "minutes": 10, "repeat": "FREQ=MONTHLY", "planned_for": TUESDAY},
        {"id": "Drops", "minutes": 5, "repeat": "FREQ=DAILY;COUNT=3"},
    )
    shown = library(day).calendar.week(14)
    assert minutes_of(shown, "Rent") == [0, 10] + [0] * 12
    assert minutes_of(shown, "Drops") == [5] * 3 + [0] * 11
