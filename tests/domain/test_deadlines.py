import pytest

from evals import months
from evals.month_model import generate
from tests.support.day import MONDAY, meeting


def test_a_full_day_ahead_brings_work_forward_and_the_reason_says_so(day):
    full = meeting("09:00", "18:00", date="2026-03-24")
    day.has({"id": "Report", "due": "2026-03-25", "minutes": 600}, events=[full]).plan()
    assert day.card("Report").reason == "Due Wednesday; 4 h of the 10 h left; tomorrow is full"
    assert [(load.free_minutes, load.due_minutes) for load in day.result.outlook[:2]] == [(0, 0), (360, 360)]


def test_a_prerequisite_inherits_deadline_and_weight(day):
    rivals = [{"id": f"r{n}", "planned_for": MONDAY, "minutes": 120} for n in range(3)]
    visa = {"id": "Visa", "priority": "high", "due": "2026-03-24", "minutes": 360, "depends_on": ["Photos"]}
    day.has(*rivals, visa, {"id": "Photos", "priority": "low", "planned_for": "2026-01-01"}).plan()
    assert day.titles[0] == "Photos"
    assert day.card("Photos").reason.startswith("Unlocks “Visa”, due tomorrow")


def test_overload_keeps_the_most_valuable_set_and_says_what_would_save_the_rest(day):
    due = {"due": MONDAY}
    day.has({"id": "Huge", "minutes": 300, **due}, *({"id": n, "minutes": 120, **due} for n in "abc")).plan()
    assert day.titles == ["a", "b", "c"]
    (risk,) = day.warnings("deadline_at_risk")
    assert risk.task_id == "Huge"
    assert "5 h short" in risk.message
    assert "move the deadline to tomorrow" in risk.message


def test_everything_due_today_is_on_a_card_or_named(day):
    day.has(*({"id": f"Job {n}.", "due": MONDAY, "minutes": 45} for n in range(25))).plan()
    said = " ".join(warning.message for warning in day.warnings("deadline_at_risk"))
    assert all(f"Job {n}." in day.titles or f"Job {n}." in said for n in range(25))


def test_dismissing_or_shortening_what_a_deadline_needs_warns(day):
    day.has({"id": "Bid", "due": MONDAY, "minutes": 120}).plan()
    day.do("edit", "1", card={"minutes": 90})
    assert "30 min short" in day.warnings("deadline_at_risk")[0].message
    day.do("dismiss", "1")
    assert "2 h short" in day.warnings("deadline_at_risk")[0].message


def test_a_distant_deadline_does_not_crowd_out_the_users_own_day(day):
    book = {"id": "Book", "priority": "high", "due": "2026-04-17", "minutes": 20 * 360 - 30}
    own = {"id": "Errand", "priority": "low", "planned_for": MONDAY, "minutes": 60}
    day.has(book, own, {"id": "Stretch", "repeat": "FREQ=DAILY", "minutes": 15}).plan()
    assert set(day.titles) == {"Book", "Errand", "Stretch"}


def test_work_planned_for_later_waits_unless_its_deadline_cannot(day):
    later = {"planned_for": "2026-03-24", "due": "2026-03-24"}
    day.has({"id": "Essay", "minutes": 300, **later}).plan()
    assert day.left_out == {"Essay": "not_yet"}
    day.has({"id": "Essay", "minutes": 480, **later}).plan()
    assert day.titles == ["Essay"]


def test_why_gives_the_facts_and_what_would_change_the_outcome(day):
    day.has(
        {"id": "Top", "priority": "high"}, {"id": "Low", "priority": "low"}, settings={"max_cards": 1}
    ).plan()
    answer = day.do("why", task_id="Low").explanation
    assert (answer.code, answer.facts[-1]) == ("no_room", "Ranks 2 of 2 candidates")
    assert "Dropping card 1, “Top”, would make room." in answer.would_change
    assert day.do("why", task_id="1").explanation.signals["priority"] > 0
    assert day.attempt("why", task_id="nothing like it").error.code == "card_not_found"


@pytest.mark.parametrize("estimates", ["exact", "missing"])
def test_an_overloaded_month_goes_better_than_under_any_sort_order(day, estimates):
    month = [generate(1.4, seed=0)]
    score, missed = months.measure(month, months.daydraft(day.planner), estimates)
    for baseline in months.BASELINES.values():
        their_score, their_missed = months.measure(month, baseline, estimates)
        assert score > their_score
        assert missed < their_missed


def test_cards_that_fit_the_day_but_not_the_hours_before_their_deadline_warn(day):
    day.has(*({"id": name, "minutes": 120, "due": f"{MONDAY}T12:00"} for name in "ab")).plan()
    (risk,) = day.warnings("deadline_at_risk")
    assert (risk.task_id, "1 h short" in risk.message) == ("b", True)


def test_what_is_newly_overdue_and_finds_no_room_is_named(day):
    day.has({"id": "Bid", "due": MONDAY, "minutes": 360}, {"id": "Expenses", "due": "2026-03-20"}).plan()
    assert day.warnings("overdue")[0].task_ids == ("Expenses",)


def test_weekly_work_keeps_its_deadline_but_an_evening_habit_has_none(day):
    weekly = {"repeat": "FREQ=WEEKLY"}
    report = {"id": "Report", "due": "2026-03-24", "minutes": 500, **weekly}
    gym = {"id": "Gym", "due": f"{MONDAY}T18:00", **weekly}
    day.has(report, gym, {"id": "Timesheet", "due": f"{MONDAY}T11:00", **weekly}).plan()
    assert day.card("Timesheet").reason == "Due today at 11:00; repeats weekly"
    assert (day.card("Gym").due, day.card("Gym").slot) == (None, "evening")
    assert day.card("Report").minutes >= 140


def test_a_slice_ends_at_its_clock_deadline_and_the_shortfall_is_true(day):
    day.has({"id": "Bid", "minutes": 600, "due": f"{MONDAY}T11:00"}).plan()
    assert day.card("Bid").minutes == 120
    assert "8 h short" in day.warnings("deadline_at_risk")[0].message


def test_a_long_term_plan_that_cannot_make_its_date_says_so(day):
    steps = [{"id": f"s{n}", "title": f"Part {n}", "minutes": 300} for n in range(4)]
    day.has(long_term_plans=[{"id": "p", "title": "Course", "due": "2026-03-24", "steps": steps}]).plan()
    assert "“Course” (due tomorrow) has 8 h more work" in day.warnings("deadline_at_risk")[0].message


def test_an_overfull_day_is_never_told_to_put_off_what_is_due_on_it(day):
    day.has({"id": "Report", "due": MONDAY, "minutes": 300}).plan()
    day.do("add", card={"title": "Shop", "minutes": 90})
    assert day.warnings("over_capacity")[0].card_ids == (day.card("Shop").id,)
    day.now = f"{MONDAY}T14:00"
    day.do("show")
    (warning,) = day.warnings("over_capacity")
    assert warning.card_ids == ()
    assert warning.message.endswith("needs more time than is left: 1 “Report”.")


@pytest.mark.parametrize(("minutes", "daily"), [(180, 30), (60, 45)])
def test_why_offers_to_drop_only_a_card_that_would_free_enough(day, minutes, daily):
    mail = {"id": "Mail", "planned_for": MONDAY, "minutes": 15}
    day.has(mail, {"id": "Audit", "minutes": minutes}, settings={"daily_minutes": daily}).plan()
    answer = day.do("why", task_id="Audit").explanation
    assert (day.titles, answer.code) == (["Mail"], "no_room")
    assert not any("Mail" in way for way in answer.would_change)


def test_a_quick_overdue_task_comes_before_a_plan_that_stands_still(day):
    steps = [{"id": "s1", "title": "Pick a school", "minutes": 30}]
    plan = {"id": "p1", "title": "Licence", "due": "2026-06-30", "created_on": "2026-03-01", "steps": steps}
    claim = {"id": "Claim", "due": "2026-03-20", "minutes": 20}
    day.has(claim, long_term_plans=[plan], settings={"daily_minutes": 30}).plan()
    assert day.titles == ["Claim"]


def test_a_missed_obligation_that_finds_no_room_is_named(day):
    rent = {"id": "Rent", "repeat": "FREQ=MONTHLY", "planned_for": "2026-03-20", "minutes": 30}
    day.has({"id": "Bid", "due": MONDAY, "minutes": 360}, rent).plan()
    assert day.warnings("overdue")[0].task_ids == ("Rent",)


def test_work_that_would_take_all_of_its_last_day_is_begun_the_day_before(day):
    own = [{"id": name, "planned_for": MONDAY, "minutes": 120} for name in ("Tidy", "Read", "Sort")]
    day.has({"id": "Summary", "due": "2026-03-24", "minutes": 350}, *own).plan()
    assert day.card("Summary").minutes >= 44


def test_a_past_meeting_is_not_carried_over_but_a_missed_call_is(day):
    day.has().plan("budget meeting at 3pm, call the bank at 4pm")
    day.do("accept", "all")
    day.now = "2026-03-24T08:30"
    day.plan()
    assert day.titles == ["Call the bank"]


def test_small_arrears_leave_a_card_for_a_near_deadline(day):
    late = [{"id": f"Late {n}", "due": "2026-03-20", "minutes": 15} for n in range(8)]
    for due, minutes in (("2026-03-24", 300), ("2026-03-25", 500)):
        day.has({"id": "Budget", "due": due, "minutes": minutes}, *late).plan()
        assert "Budget" in day.titles


def test_a_bill_due_on_a_saturday_is_not_at_risk(day):
    day.has({"id": "Card", "due": "2026-04-25", "repeat": "FREQ=MONTHLY", "minutes": 10}).plan()
    assert day.warnings("deadline_at_risk") == []


def test_a_missed_weekly_deadline_is_named_on_the_next_workday_only(day):
    day.has({"id": "Timesheet", "due": "2026-03-20", "repeat": "FREQ=WEEKLY"}).plan()
    assert day.warnings("repeat_skipped")[0].task_ids == ("Timesheet",)
    day.now = "2026-03-24T08:30"
    day.plan()
    assert day.warnings("repeat_skipped") == []


def test_moving_a_card_past_its_deadline_is_warned_of(day):
    day.has({"id": "Trial", "due": "2026-03-24", "minutes": 5}).plan()
    day.revise("move trial to tomorrow")
    assert day.warnings("deadline_at_risk") == []
    day.revise("move trial to friday")
    assert (
        day.warnings("deadline_at_risk")[0].message == "“Trial” is due tomorrow, but is put off until Friday."
    )


@pytest.mark.parametrize(
    "brief", ["before the board meeting at 11", "before the board meeting", "before the meeting"]
)
def test_work_for_a_meeting_is_due_when_it_starts(day, brief):
    slides = {"id": "Prepare slides", "due": "2026-03-27", "minutes": 60}
    day.has(slides, events=[meeting("11:00", "12:00", "Board meeting")]).plan(
        f"slides have to be done {brief}"
    )
    (card,) = day.result.cards
    assert (card.task_id, f"{card.due:%d %H:%M}", card.slot) == ("Prepare slides", "23 11:00", "morning")
    assert "due today at 11:00" in card.reason
