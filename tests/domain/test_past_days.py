"""A day off, a closed day and a past day say only what is true of them."""

import pytest

from tests.support.day import MONDAY, Day

TUESDAY = "2026-03-24"
INK = {"id": "Ink", "minutes": 60, "planned_for": MONDAY}


def test_what_is_typed_on_a_cleared_day_is_no_overrun_and_is_not_left_over():
    day = Day().has()
    day.plan("今天不干活")
    result = day.do("add", card={"title": "陪家人"})
    assert [warning.code for warning in result.warnings] == ["day_off"]
    day.now = f"{TUESDAY}T08:30"
    day.plan(language="zh")
    assert day.card("陪家人").reason == "你昨天提到过"


def test_a_past_day_has_no_finish_and_nothing_that_does_not_fit():
    day = Day().has(INK)
    day.plan()
    day.do("accept", "all")
    day.now = "2026-03-30T10:00"
    result = day.do("show", date=MONDAY)
    assert result.checklist.likely_finish is None
    assert result.warnings == []


def test_closing_drops_open_questions_and_does_not_carry_a_meeting():
    day = Day().has(
        {"id": "Fix login", "status": "in_progress"}, {"id": "Deploy login", "planned_for": MONDAY}
    )
    day.plan()
    day.do("add", card={"title": "Meet Ann", "start": "15:00"})
    day.do("accept", "Meet Ann")
    (question,) = day.do("replan", latest_user_instruction="finished login").questions
    result = day.do("close")
    assert result.questions == [] and f"Left unanswered: {question.text}" in result.checklist.review
    assert "Not ticked, and past its time: Meet Ann." in result.checklist.review


def test_a_fixed_time_that_is_over_is_not_offered_for_putting_off():
    day = Day().has(INK)
    day.plan()
    day.do("add", card={"title": "School run", "start": "16:00", "minutes": 30})
    day.do("accept", "all")
    day.now = f"{MONDAY}T17:30"
    day.do("show")
    (warning,) = day.warnings("over_capacity")
    assert warning.card_ids == (day.card("Ink").id,) and "30 min over" in warning.message


def test_undoing_a_tick_says_that_the_card_is_not_done():
    day = Day().has(INK)
    day.plan()
    day.do("accept", "all")
    day.do("done", "1")
    assert [change.message for change in day.do("undo").changes] == ["Not done after all: 1 “Ink”"]


def test_a_reason_names_its_deadline_once():
    day = Day().has({"id": "Review", "minutes": 60, "due": f"{MONDAY}T12:00"})
    day.plan()
    day.do("apply", operations=[{"op": "change", "ref": "c1", "minutes": 70, "reason": "Due today at noon"}])
    assert day.card("Review").reason == "Due today at noon (12:00)"


def test_a_day_that_is_over_only_by_a_missed_appointment_says_so():
    day = Day().has(INK)
    day.plan()
    day.do("add", card={"title": "Meet Ann", "start": "10:00", "minutes": 60})
    day.do("accept", "all")
    day.now = f"{MONDAY}T16:30"
    day.do("show")
    (warning,) = day.warnings("over_capacity")
    assert "“Meet Ann”, whose time has passed" in warning.message


def test_a_refused_turn_shows_the_draft_at_its_own_clock():
    day = Day().has(INK)
    planned = day.plan()
    turn = {"action": "nonsense", "planner_session_id": planned.planner_session_id, "now": day.now}
    refused = day.planner.turn(turn)
    assert (refused.error.code, refused.capacity) == ("invalid_input", planned.capacity)


APPOINTMENTS = ["Dinner with Anna", "Cinema", "Dentist", "Meeting with Bob", "和小王吃饭", "钢琴课"]
ERRANDS = ["Call the dentist", "Book dinner", "Take out the bins", "Prepare the interview", "买电影票"]


@pytest.mark.parametrize("title", APPOINTMENTS + ERRANDS)
@pytest.mark.parametrize("made", ["stored", "typed", "accepted"])
def test_a_missed_appointment_is_not_carried_over_but_a_timed_errand_is(title, made):
    day = Day().has(*[{"id": title, "start": "2026-03-23T19:00"}] * (made == "stored"))
    day.plan()
    if made != "stored":
        day.do("apply", operations=[{"op": "add", "title": title, "start": "19:00"}])
    if made == "accepted":
        day.do("accept", "all")
        assert ("past its time" in " ".join(day.do("close", language="en").checklist.review)) == (
            title in APPOINTMENTS
        )
    day.now = "2026-03-24T08:30"
    day.plan()
    assert day.titles == [title] * (title in ERRANDS)


@pytest.mark.parametrize("fields", [{"if_missed": "keep"}, {"planned_for": "2026-03-22"}])
def test_an_appointment_that_is_kept_or_planned_anew_is_carried_over(fields):
    day = Day().has({"id": "Dentist", "start": "2026-03-20T10:00", **fields})
    day.plan()
    assert day.titles == ["Dentist"]


def test_a_habit_ticked_late_stays_done_in_that_days_other_draft_when_today_is_reopened():
    day = Day().has({"id": "Stretch", "repeat": "FREQ=DAILY", "planned_for": "2026-03-23"})
    first, second = ({"planner_session_id": day.plan().planner_session_id} for _ in range(2))
    day.now = "2026-03-24T08:30"
    today = {"planner_session_id": day.plan().planner_session_id}
    day.do("accept", "c1", **today)
    day.do("done", "c1", **first)
    day.do("reopen", "c1", **today)
    assert day.card("Stretch").progress == "todo"
    assert day.do("show", **second).cards[0].progress == "done"


def test_an_errand_that_another_draft_finished_is_not_offered_after_an_undo():
    day = Day().has()
    monday = {"planner_session_id": day.plan("buy stamps").planner_session_id}
    day.now = "2026-03-24T08:30"
    tuesday = {"planner_session_id": day.plan().planner_session_id}
    assert day.titles == ["Buy stamps"]
    day.do("done", "c1", **monday)
    day.plan("call the bank", **tuesday)
    day.do("undo", **tuesday)
    day.now = "2026-03-25T08:30"
    day.plan()
    assert day.titles == []
