"""Situations in which other planners let people down."""

import datetime as dt

from tests.support.day import MONDAY

STRETCH = {"id": "m", "title": "Morning", "auto_apply": True, "items": [{"title": "Stretch", "minutes": 15}]}


def test_a_leftover_that_a_template_adds_again_is_one_card(day):
    day.has({"id": "t1", "title": "stretch", "planned_for": "2026-03-22"}, templates=[STRETCH]).plan()
    assert [(card.task_id, card.source) for card in day.result.cards] == [("t1", "template")]


def test_a_template_item_left_undone_for_days_leaves_no_pile(day):
    day.has(templates=[STRETCH])
    for date in range(23, 29):
        day.now = f"2026-03-{date}T08:30"
        day.plan()
        assert day.titles == ["Stretch"]
        day.do("accept", "1")
    assert len(day.context().tasks) == 1


def test_a_habit_missed_eight_days_running_is_one_card(day):
    day.has({"id": "Stretch", "repeat": "FREQ=DAILY", "due": "2026-03-15T09:00"}).plan()
    assert day.titles == ["Stretch"]
    assert day.card("Stretch").due is None
    assert not day.result.warnings


def test_instances_of_one_series_are_one_card(day):
    days = [
        {"id": f"s{n}", "title": "Stretch", "series": "s", "planned_for": f"2026-03-{n}"}
        for n in range(18, 24)
    ]
    day.has(*days).plan()
    assert [card.task_id for card in day.result.cards] == ["s23"]


def test_missed_rent_is_offered_until_it_is_paid(day):
    day.has({"id": "Rent", "repeat": "FREQ=MONTHLY", "due": "2026-03-01", "minutes": 5}).plan()
    assert day.card("Rent").reason.startswith("Was due 1 Mar")
    day.do("done", "Rent")
    assert day.task("Rent").due == dt.date(2026, 4, 1)
    day.now = "2026-03-24T08:30"
    assert not day.plan().cards


def test_yesterdays_work_without_a_deadline_is_carried_over_not_overdue(day):
    day.has({"id": "Essay", "planned_for": "2026-03-22", "minutes": 120, "minutes_done": 60}).plan()
    card = day.card("Essay")
    assert (card.source, card.minutes, card.reason) == ("carry_over", 60, "Left over from yesterday")
    assert not day.result.warnings


def test_a_repeat_from_completion_counts_from_the_day_it_was_done(day):
    plants = {"id": "Water", "repeat": "FREQ=DAILY;INTERVAL=3", "repeat_from": "completion"}
    day.has({**plants, "planned_for": "2026-03-19"}).plan()
    day.do("done", "Water")
    offered = []
    for date in (24, 25, 26):
        day.now = f"2026-03-{date}T08:30"
        offered.append(len(day.plan().cards))
    assert offered == [0, 0, 1]


def test_five_years_away_back_fills_nothing(day):
    day.has({"id": "Read", "repeat": "FREQ=DAILY", "planned_for": "2021-03-01"}, templates=[STRETCH]).plan()
    assert sorted(day.titles) == ["Read", "Stretch"]
    assert len(day.context().tasks) == 1


def test_before_the_rollover_it_is_still_the_previous_day(day):
    mondays = {**STRETCH, "repeat": "FREQ=WEEKLY;BYDAY=MO"}
    day.now = "2026-03-24T01:30"
    day.has(templates=[mondays], settings={"day_start": "20:00", "day_end": "03:00"}).plan()
    assert (str(day.result.date), day.titles) == (MONDAY, ["Stretch"])
    assert day.result.capacity.available_minutes == 90


def test_working_hours_may_cross_midnight(day):
    day.has({"id": "Code"}, settings={"day_start": "20:00", "day_end": "03:00", "daily_minutes": 600}).plan()
    assert day.result.capacity.available_minutes == 7 * 60
    assert day.card("Code").slot == "evening"


def test_daylight_saving_moves_neither_a_routine_nor_a_date(day):
    day.now = "2026-03-30T08:00"
    standup = {"id": "Standup", "repeat": "FREQ=DAILY", "start": "2026-03-23T09:00:00+01:00", "minutes": 15}
    day.has(standup, {"id": "Form", "due": "2026-03-30"}).plan()
    assert day.result.locked[0].start.isoformat() == "2026-03-30T09:00:00+02:00"
    assert day.card("Form").due == dt.date(2026, 3, 30)


def test_dates_and_times_are_the_users_not_the_servers(day):
    day.now = "2026-03-22T23:30:00Z"
    call = {"title": "Call", "start": "2026-03-23T02:00:00Z", "end": "2026-03-23T03:00:00Z"}
    day.has(
        {"id": "Form", "due": "2026-03-23T09:00:00Z"}, events=[call], settings={"timezone": "Asia/Shanghai"}
    )
    answer = day.plan().model_dump(mode="json")
    assert answer["date"] == MONDAY
    assert answer["locked"][0]["start"] == "2026-03-23T10:00:00+08:00"
    assert answer["cards"][0]["due"] == "2026-03-23T17:00:00+08:00"


def test_a_deadline_beats_a_low_priority_task_for_the_same_time(day):
    tidy = {"id": "Tidy", "priority": "low", "planned_for": MONDAY, "minutes": 240}
    day.has(tidy, {"id": "Bid", "due": "2026-03-24", "minutes": 720}).plan()
    assert [(card.title, card.minutes) for card in day.result.cards] == [("Bid", 360)]
    assert not day.warnings("deadline_at_risk")


def test_fifteen_hours_due_in_four_days_get_a_slice_with_progress(day):
    day.has({"id": "Thesis", "due": "2026-03-26", "minutes": 960, "minutes_done": 60}).plan()
    card = day.card("Thesis")
    assert (card.minutes, card.minutes_left) == (240, 900)
    assert "4 h of the 15 h left" in card.reason


def test_finished_tasks_with_past_dates_never_come_back(day):
    closed = ("completed", "archived", "abandoned")
    day.has(*({"id": status, "status": status, "due": "2026-03-20"} for status in closed)).plan()
    assert (day.result.cards, day.result.left_out, day.warnings("stale_overdue")) == ([], [], [])
