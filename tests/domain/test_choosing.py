import pytest

from tests.support.day import MONDAY, meeting


def goal(id_, *steps, **fields):
    return {"id": id_, "title": id_, "steps": [{"title": step["id"], **step} for step in steps], **fields}


def test_fixed_and_started_tasks_are_locked_and_counted(day):
    fixed = {"id": "Dentist", "start": f"{MONDAY}T09:00", "end": f"{MONDAY}T10:00"}
    started = {"id": "Book", "status": "in_progress", "minutes": 900}
    day.has(fixed, started, events=[meeting("09:30", "13:00")]).plan()
    assert [(item.title, item.minutes) for item in day.result.locked] == [
        ("Dentist", 60),
        ("Meeting", 210),
        ("Book", 120),
    ]
    assert (day.result.cards, day.result.capacity.available_minutes) == ([], 180)


def test_a_task_under_way_leaves_room_for_what_is_due_today(day):
    day.now = f"{MONDAY}T15:00"
    day.has(
        {"id": "Book", "status": "in_progress", "minutes": 900}, {"id": "Form", "due": MONDAY, "minutes": 150}
    )
    day.plan()
    assert (day.result.locked[0].minutes, day.card("Form").minutes) == (30, 150)


def test_leftovers_return_within_the_window_newest_and_related_first(day):
    day.has(
        {"id": "Old", "planned_for": "2026-03-17"},
        {"id": "Recent", "planned_for": "2026-03-21"},
        {"id": "Kin", "planned_for": "2026-03-19", "project": "q1"},
        {"id": "Ancient", "planned_for": "2026-03-15"},
        {"id": "Dreaded", "planned_for": "2026-03-22", "postponed": 5},
        {"id": "Main", "planned_for": MONDAY, "project": "q1"},
    ).plan()
    assert day.titles == ["Main", "Kin", "Recent", "Old"]
    assert day.left_out == {"Ancient": "outside_window", "Dreaded": "abandoned"}


def test_the_window_is_a_setting(day):
    day.has({"id": "Ancient", "planned_for": "2026-03-10"}, settings={"carry_over_days": 14}).plan()
    assert day.card("Ancient").source == "carry_over"


def test_a_deadline_makes_a_candidate_whatever_the_window(day):
    day.has({"id": "Tax", "planned_for": "2026-01-05", "due": "2026-03-27", "postponed": 9}).plan()
    assert day.card("Tax").source == "deadline"


def test_long_overdue_tasks_share_one_warning_unless_high_priority(day):
    late = {"due": "2026-02-01"}
    day.has({"id": "a", **late}, {"id": "b", **late}, {"id": "Fine", "priority": "high", **late}).plan()
    assert day.titles == ["Fine"]
    assert [warning.task_ids for warning in day.warnings("stale_overdue")] == [("a", "b")]


@pytest.mark.parametrize(
    ("template", "applies"),
    [
        ({"auto_apply": True}, True),
        ({"repeat": "FREQ=WEEKLY;BYDAY=MO,WE"}, True),
        ({"repeat": "FREQ=WEEKLY;BYDAY=TU", "auto_apply": True}, False),
        ({"repeat": "DTSTART:20260309\nRRULE:FREQ=WEEKLY;INTERVAL=2"}, True),
        ({"repeat": "DTSTART:20260316\nRRULE:FREQ=WEEKLY;INTERVAL=2"}, False),
        ({"repeat": "FREQ=DAILY;UNTIL=20260322T000000Z"}, False),
        ({"repeat": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}, False),
        ({"auto_apply": True, "owner": "official"}, False),
        ({}, False),
    ],
)
def test_templates_take_part_on_their_days(day, template, applies):
    day.has(templates=[{"id": "m", "title": "Admin", "items": [{"title": "Inbox"}], **template}]).plan()
    assert day.titles == (["Inbox"] if applies else [])


def test_a_template_outside_working_hours_uses_no_capacity(day):
    item = {"title": "Yoga", "minutes": 60, "start": "19:00"}
    day.has(templates=[{"id": "m", "title": "Evening", "auto_apply": True, "items": [item]}]).plan()
    assert (day.card("Yoga").slot, day.result.capacity.planned_minutes) == ("evening", 0)


def test_long_term_plans_offer_two_ready_steps_at_most(day):
    plans = [goal(name, {"id": f"{name}2", "depends_on": [f"{name}1"]}, {"id": f"{name}1"}) for name in "abc"]
    day.has(long_term_plans=[*plans, goal("p", {"id": "p1"}, status="paused")]).plan()
    assert day.titles == ["a1", "b1"]
    assert day.card("a1").reason == "Towards “a”: a1 → a2"


def test_a_neglected_plan_gets_its_turn_but_never_costs_a_deadline(day):
    spanish = goal(
        "Spanish", {"id": "Ch 3", "status": "completed", "completed_on": "2026-03-10"}, {"id": "Ch 4"}
    )
    work = [{"id": f"w{n}", "priority": "high", "due": "2026-03-27", "minutes": 120} for n in range(8)]
    day.has(*work, long_term_plans=[spanish]).plan()
    assert "Ch 4" in day.titles
    day.has({"id": "Bid", "due": MONDAY, "minutes": 360}).plan()
    assert day.titles == ["Bid"]


def test_two_stored_tasks_with_one_title_stay_two(day):
    day.has(*({"id": name, "title": "Chapter 4", "project": name} for name in "ab")).plan()
    day.do("dismiss", "1")
    assert [card.task_id for card in day.plan().cards] == ["b"]


def test_slots_are_ahead_and_have_room(day):
    day.has(*({"id": name, "minutes": 90} for name in "abc"), events=[meeting("10:30", "12:00")]).plan()
    assert [card.slot for card in day.result.cards] == ["morning", "afternoon", "afternoon"]
    day.now = f"{MONDAY}T13:00"
    assert {card.slot for card in day.refresh().cards} == {"afternoon"}


def test_a_clock_deadline_gets_a_slot_before_it_despite_a_preference(day):
    form = {"id": "Form", "due": f"{MONDAY}T11:00", "minutes": 60, "tags": ["admin"]}
    big = {"id": "Big", "priority": "high", "due": MONDAY, "minutes": 180}
    day.has(big, form, user_preferences={"preferred_slots": {"admin": "afternoon"}}).plan()
    assert (day.titles[0], day.card("Form").slot) == ("Form", "morning")


def test_preferences_place_and_exclude(day):
    preferences = {"avoid_tags": ["social"], "preferred_slots": {"admin": "afternoon"}}
    day.has(
        {"id": "Party", "tags": ["Social"]}, {"id": "Forms", "tags": ["admin"]}, user_preferences=preferences
    )
    day.plan()
    assert (day.card("Forms").slot, day.left_out) == ("afternoon", {"Party": "preference"})
    assert "you prefer admin in the afternoon" in day.card("Forms").reason


def test_errands_do_not_use_up_the_cards(day):
    tasks = [{"id": f"t{n}", "minutes": minutes} for n, minutes in enumerate([30] * 4 + [5] * 4)]
    day.has(*tasks, settings={"max_cards": 2}).plan()
    assert sorted(card.minutes for card in day.result.cards) == [5, 5, 5, 5, 30, 30]


def test_an_off_day_is_shorter_and_after_hours_says_so(day):
    day.now = "2026-03-28T08:30"
    assert day.has({"id": "a"}).plan().capacity.available_minutes == 180
    day.now = "2026-03-27T19:00"
    assert (day.plan().cards, len(day.warnings("after_hours"))) == ([], 1)
    assert day.plan(date="2026-03-28").cards


def test_a_missing_estimate_is_marked_as_a_guess(day):
    day.has({"id": "Unknown"}, {"id": "Known", "minutes": 30}).plan()
    assert (day.card("Unknown").guessed, day.card("Known").guessed) == (True, False)


def test_a_large_store_still_finds_what_matters_and_answers_for_any_task(day):
    many = [{"id": f"t{n}", "title": f"Chore {n}", "minutes": 60} for n in range(3000)]
    first = {"id": "first", "title": "Fetch the stamp", "priority": "low"}
    day.has(*many, first, {"id": "Form", "due": MONDAY, "depends_on": ["first"]}).plan()
    assert day.titles[:2] == ["Fetch the stamp", "Form"]
    assert len(day.result.left_out) == 50
    assert day.do("why", task_id="t2999").explanation.code == "no_room"


def test_tasks_that_wait_for_each_other_are_reported(day):
    day.has({"id": "a", "depends_on": ["b"], "due": MONDAY}, {"id": "b", "depends_on": ["a"]}).plan()
    assert (day.titles, day.warnings("dependency_cycle")[0].task_ids) == ([], ("a", "b"))
    assert day.warnings("deadline_at_risk")[0].task_id == "a"


def test_a_big_task_is_cut_to_the_slot_that_the_user_prefers(day):
    report = {"id": "Report", "tags": ["writing"], "minutes": 600, "due": "2026-03-27"}
    liked = {"preferred_slots": {"writing": "morning"}}
    day.has(report, {"id": "Run", "planned_for": MONDAY}, user_preferences=liked).plan()
    assert (day.card("Report").slot, day.card("Report").minutes, day.card("Run").slot) == (
        "morning",
        180,
        "afternoon",
    )


def test_a_tired_day_is_lighter_but_keeps_an_obligation(day):
    rent = {"id": "Rent", "repeat": "FREQ=MONTHLY", "planned_for": MONDAY, "minutes": 10, "priority": "low"}
    usual = day.has(rent, *({"id": name, "minutes": 60} for name in "abcde")).plan().capacity.planned_minutes
    assert day.plan("so tired today").capacity.planned_minutes <= 0.6 * usual
    assert "Rent" in day.titles
    assert [card.id for card in day.result.cards] == [f"c{n + 1}" for n in range(len(day.titles))]


def test_a_task_parked_as_waiting_is_no_filler_but_keeps_its_deadline(day):
    day.has(
        {"id": "Contract", "tags": ["waiting"]}, {"id": "Quote", "tags": ["waiting"], "due": MONDAY}
    ).plan()
    assert (day.titles, day.left_out) == (["Quote"], {"Contract": "preference"})


def test_a_first_draft_says_what_it_understood_besides_cards(day):
    day.has({"id": "Tax return"}).plan("only two hours, skip the tax return")
    assert [change.message for change in day.result.changes] == [
        "For the day: 2 h at most",
        "Not today: “Tax return”",
    ]


def test_a_remark_that_shares_a_word_with_a_task_does_not_raise_it(day):
    day.has({"id": "Renew the car insurance", "not_before": "2026-03-27"}, {"id": "Gym"})
    day.plan("car's in the shop, so no gym")
    assert day.titles == []
