import datetime as dt

import pytest

from tests.support.day import MONDAY

TASKS = [{"id": "Report", "minutes": 60, "planned_for": "2026-03-20"}, {"id": "Gym", "minutes": 45}]


@pytest.fixture
def day(day):
    return day.has(*TASKS)


def test_drafting_writes_no_task(day):
    before = day.context()
    day.plan("pick up the parcel this afternoon")
    day.revise("add call the bank")
    assert len(day.titles) == 4
    assert day.context() == before


@pytest.mark.parametrize("way_back", [("reopen", "parcel", "Report"), ("undo",)])
def test_accepting_puts_a_task_on_today_once_and_can_be_taken_back(day, way_back):
    before = day.context()
    day.plan("pick up the parcel this afternoon")
    day.do("accept", "parcel", "Report")
    assert day.do("accept", "parcel").revision == 2
    assert [str(task.planned_for) for task in day.context().tasks] == [MONDAY, "None", MONDAY]
    day.do(*way_back)
    assert day.context() == before
    assert {card.status for card in day.result.cards} == {"editable"}
    assert day.card("Pick up the parcel").task_id is None


def test_two_drafts_that_accept_the_same_new_thing_make_one_task(day):
    sessions = [day.plan("buy stamps").planner_session_id for _ in range(2)]
    for session in sessions:
        day.do("accept", "stamps", planner_session_id=session)
    assert [task.title for task in day.context().tasks].count("Buy stamps") == 1


def test_taking_back_leaves_a_later_change_from_elsewhere_alone(day):
    day.plan()
    day.do("accept", "Gym")
    day.has({"id": "Gym", "planned_for": "2026-03-27"}).do("undo")
    assert day.task("Gym").planned_for == dt.date(2026, 3, 27)


def test_an_accepted_card_changes_only_after_reopening(day):
    day.plan()
    accepted = day.do("accept", "Gym").cards
    for change in (lambda: day.revise("drop the gym"), lambda: day.do("dismiss", "Gym")):
        assert change().cards == accepted
        assert (day.result.revision, len(day.warnings("accepted_card_unchanged"))) == (2, 1)
    day.do("reopen", "Gym")
    day.do("edit", "Gym", card={"minutes": 20})
    assert day.card("Gym").minutes == 20


def test_a_dismissal_holds_that_day_under_any_source_until_asked_for(day):
    day.plan()
    day.do("dismiss", "Gym")
    day.has(templates=[{"id": "m", "title": "Health", "auto_apply": True, "items": [{"title": "gym"}]}])
    day.plan()
    assert (day.titles, day.left_out) == (["Report"], {"Gym": "dismissed"})
    day.do("add", task_id="Gym")
    assert "Gym" in day.titles
    day.do("dismiss", "Gym")
    day.now = "2026-03-24T08:30"
    day.plan()
    assert "Gym" in day.titles


def test_dropping_a_card_adds_no_other_and_numbers_are_never_reused(day):
    day.has(settings={"max_cards": 1}).plan()
    assert [(card.id, card.status) for card in day.revise("drop 1").cards] == [("c1", "dismissed")]
    day.do("add", card={"title": "Nap"})
    day.do("undo")
    day.do("add", card={"title": "Walk"})
    assert day.card("Walk").id == "c3"


def test_a_snooze_without_a_day_lasts_till_the_day_after_the_drafts(day):
    day.plan(date="2026-03-24")
    day.do("snooze", "Report", date="2026-03-24")
    assert str(day.task("Report").not_before) == "2026-03-25"


def test_snoozing_hides_a_task_until_the_day(day):
    day.plan()
    day.do("snooze", "Report", until="2026-04-02")
    for date, offered in (("04-01", False), ("04-02", True)):
        day.now = f"2026-{date}T08:30"
        day.plan()
        assert ("Report" in day.titles) == offered


def test_planning_again_keeps_ids_edits_and_the_brief(day):
    day.plan("buy stamps")
    day.do("edit", "Gym", card={"minutes": 20, "slot": "afternoon"})
    day.do("dismiss", "stamps")
    before = day.result.cards
    day.has({"id": "Form", "due": MONDAY}).refresh()
    assert [card for card in day.result.cards if card.title != "Form"] == before
    assert (day.result.brief, day.result.cards[0].id) == ("buy stamps", "c4")
    assert day.refresh().changes == []


def test_what_the_user_asks_for_is_honoured_with_a_warning(day):
    day.plan()
    day.do("add", card={"title": "Paint the shed", "minutes": 300})
    assert day.card("Paint the shed").minutes == 300
    assert day.warnings("over_capacity")[0].card_ids == (day.card("Gym").id,)


def test_another_days_card_uses_no_capacity_and_lands_on_that_day(day):
    planned = day.plan().capacity.planned_minutes
    day.do("add", card={"title": "Dentist", "date": "2026-03-26", "start": "15:00"})
    assert day.result.capacity.planned_minutes == planned
    day.do("accept", "Dentist")
    assert day.task("Dentist").start.isoformat() == "2026-03-26T15:00:00+01:00"


def test_a_standing_wish_holds_for_the_rest_of_the_draft(day):
    day.plan()
    day.revise("I only have one hour")
    assert day.refresh().capacity.model_dump() == {"available_minutes": 60, "planned_minutes": 60}
    assert day.result.wishes == ["1 h at most"]


def test_a_repeated_request_is_recognised_before_the_revision_is_checked(day):
    day.plan()
    turn = {"card": {"title": "Nap"}, "request_id": "r1", "expected_revision": 1}
    day.do("add", **turn)
    day.do("undo")
    again = day.do("add", **turn)
    assert (again.repeated, again.revision, "Nap" in day.titles) == (True, 3, False)
    assert day.attempt("dismiss", "1", expected_revision=1).error.code == "conflict"


@pytest.mark.parametrize(
    ("turn", "code"),
    [
        ({"action": "fly"}, "invalid_input"),
        ({"action": "revise"}, "invalid_input"),
        ({"context": {"user_preferences": {"odd": "\ud800"}}}, "invalid_input"),
        ({"action": "accept", "card_ids": ["1", "99"]}, "card_not_found"),
        ({"action": "revise", "latest_user_instruction": "x" * 4001}, "too_large"),
        ({"action": "plan", "date": "2026-03-24"}, "invalid_input"),
        ({"action": "snooze", "card_ids": ["1"], "until": MONDAY}, "invalid_input"),
    ],
)
def test_a_bad_turn_is_an_error_as_data_and_changes_nothing(day, turn, code):
    before, stored = day.plan(), day.context()
    failed = day.planner.turn({**turn, "planner_session_id": before.planner_session_id, "now": day.now})
    assert (failed.error.code, failed.cards) == (code, before.cards)
    assert day.context() == stored
    assert day.do("accept", "1").revision == 2


def test_a_draft_belongs_to_its_user(day):
    session = day.plan().planner_session_id
    for action in ("show", "plan"):
        stolen = day.attempt(action, planner_session_id=session, user_id="other")
        assert (stolen.error.code, stolen.cards) == ("session_not_found", [])
    assert day.plan(planner_session_id="mine").cards
    assert not day.plan(planner_session_id="mine", user_id="other").cards


def test_a_hosts_context_stands_in_for_the_store(day):
    before = day.context()
    context = {"settings": {"timezone": "Europe/Berlin"}, "tasks": [{"id": "h1", "title": "Theirs"}]}
    session = day.plan(context=context).planner_session_id
    accepted = day.do("accept", "1", planner_session_id=session)
    assert [(write.task_id, write.fields) for write in accepted.task_writes] == [
        ("h1", {"planned_for": MONDAY})
    ]
    assert [card.title for card in day.refresh().cards] == ["Theirs"]
    assert day.context() == before
    assert day.planner.current_session(dt.date(2026, 3, 23)) is None


def test_a_dismissal_outlives_a_hosts_new_context(day):
    day.plan(context={"tasks": [{"id": "a", "title": "Swim"}]})
    session = day.do("dismiss", "1", planner_session_id=day.result.planner_session_id).planner_session_id
    template = {"id": "m", "title": "m", "auto_apply": True, "items": [{"title": "swim"}]}
    day.plan(planner_session_id=session, context={"templates": [template]})
    assert day.titles == []


def test_naming_a_meeting_makes_no_card_for_it(day):
    day.has(
        events=[{"title": "Sprint planning", "start": f"{MONDAY}T10:00", "end": f"{MONDAY}T11:00"}]
    ).plan()
    day.do("add", card={"title": "sprint planning"})
    assert (sorted(day.titles), len(day.warnings("already_locked"))) == (["Gym", "Report"], 1)


def test_an_edit_of_a_routines_card_holds_for_that_day_only(day):
    day.has({"id": "Gym", "repeat": "FREQ=DAILY", "planned_for": MONDAY, "minutes": 60}).plan()
    day.revise("gym tonight for 20 min")
    day.do("accept", "all")
    assert (day.card("Gym").slot, day.card("Gym").minutes) == ("evening", 20)
    assert (day.task("Gym").slot, day.task("Gym").minutes) == (None, 60)


def test_an_hour_added_on_a_task_with_no_card_leaves_its_estimate(day):
    day.has({"id": "Budget report", "minutes": 300, "planned_for": "2026-04-20"}, {"id": "Call bank"}).plan()
    day.revise("add an hour on the budget report")
    day.do("accept", "all")
    assert (day.card("Budget report").minutes, day.task("Budget report").minutes) == (60, 300)
