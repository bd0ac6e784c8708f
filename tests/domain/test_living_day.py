import datetime as dt

from tests.support.day import MONDAY, meeting


def checklist(day):
    return day.result.checklist.plan.render().splitlines()


def test_the_checklist_follows_the_day_and_every_version_is_kept(day):
    day.has({"id": "Write", "minutes": 60}, {"id": "Post", "minutes": 90}, events=[meeting("10:00", "11:00")])
    day.plan()
    day.do("accept", "all")
    assert day.result.checklist.likely_finish.strftime("%H:%M") == "12:30"
    day.now = f"{MONDAY}T09:00"
    day.do("start")
    assert checklist(day) == ["[/] Write", "[ ] Meeting", "[ ] Post"]
    day.now = f"{MONDAY}T09:50"
    day.do("done")
    day.do("block", reason="waiting for the stamps")
    assert checklist(day) == ["[x] Write", "[ ] Meeting", "[!] Post (waiting for the stamps)"]
    assert (day.task("Write").status, day.task("Write").minutes_done) == ("completed", 50)
    versions = day.planner.checklist_versions(day.result.planner_session_id)
    assert [plan.version for plan in versions] == [1, 2, 3, 4, 5]
    assert versions[2].render().startswith("[/] Write")


def test_a_block_proposes_the_step_that_removes_it(day):
    day.has({"id": "Report"}).plan()
    day.do("block", "Report", reason="waiting for the sales numbers")
    (step,) = [card for card in day.result.cards if card.replanned]
    assert (step.status, step.reason) == ("editable", "Would unblock “Report”")
    assert "sales numbers" in step.title


def test_finishing_offers_what_it_unlocked(day):
    day.has({"id": "Photos"}, {"id": "Visa", "depends_on": ["Photos"]}).plan()
    assert day.titles == ["Photos"]
    day.do("done", "Photos")
    assert (day.card("Visa").replanned, day.card("Visa").reason) == (True, "Unlocked by finishing “Photos”")


def test_finishing_early_offers_one_thing_for_the_freed_time(day):
    day.has(*({"id": name, "minutes": 120} for name in "abcde")).plan()
    day.do("accept", "all")
    day.do("done", "a", minutes_spent=30)
    assert [(card.title, card.minutes) for card in day.result.cards if card.replanned] == [("d", 90)]


def test_an_overrun_says_what_to_put_off_and_changes_no_accepted_card(day):
    day.now = f"{MONDAY}T13:00"
    tasks = ({"id": "Bid", "due": MONDAY, "minutes": 180}, {"id": "Tidy", "minutes": 60})
    day.has(*tasks, events=[meeting("13:00", "14:00")]).plan()
    accepted = day.do("accept", "all").cards
    day.do("replan", latest_user_instruction="the meeting ran an hour over")
    assert day.result.cards == accepted
    assert day.result.locked[0].end.strftime("%H:%M") == "15:00"
    assert day.warnings("over_capacity")[0].card_ids == (day.card("Tidy").id,)


def test_a_finished_slice_leaves_its_task_open_until_the_user_says_otherwise(day):
    day.has({"id": "Book", "minutes": 600}).plan()
    day.do("done", "Book")
    assert (day.task("Book").status, day.task("Book").minutes_done) == ("todo", 120)
    day.do("done", "Book", finished=True)
    assert (day.task("Book").status, day.task("Book").minutes_done) == ("completed", 120)


def test_part_done_is_remembered_tomorrow_without_closing_the_day(day):
    day.has({"id": "Essay", "minutes": 120}).plan()
    day.do("done", "Essay", minutes_spent=45, partly=True)
    assert day.result.checklist.minutes_to_do == 75
    day.now = "2026-03-24T08:30"
    day.plan()
    assert (day.card("Essay").source, day.card("Essay").minutes) == ("carry_over", 75)


def test_closing_settles_each_leftover_and_can_be_undone(day):
    day.has(*({"id": name} for name in ("Kept", "Moved", "Finished", "Dropped"))).plan()
    day.do("accept", "all")
    before = day.context()
    day.do("close", leftovers={"Moved": "tomorrow", "Finished": "done", "Dropped": "drop"})
    assert day.result.checklist.review[0] == "1 of 3 done, 30 min of work."
    assert [(task.status, task.planned_for.day) for task in day.context().tasks] == [
        ("todo", 23),
        ("todo", 24),
        ("completed", 23),
        ("abandoned", 23),
    ]
    assert not day.do("undo").checklist.closed
    assert day.context() == before


def test_a_routine_done_today_does_not_return_until_its_next_day(day):
    morning = {"id": "m", "title": "Morning", "auto_apply": True, "items": [{"title": "Inbox"}]}
    day.has({"id": "Gym", "repeat": "FREQ=WEEKLY", "planned_for": "2026-03-16"}, templates=[morning]).plan()
    day.do("done", "Gym", "Inbox")
    assert not day.plan().cards
    assert day.task("Gym").planned_for == dt.date(2026, 3, 30)


def test_a_goals_step_is_finished_in_its_plan_and_unlocks_the_next(day):
    steps = [{"id": "s1", "title": "Photos"}, {"id": "s2", "title": "Apply", "depends_on": ["s1"]}]
    day.has(long_term_plans=[{"id": "p", "title": "Visa", "steps": steps}]).plan()
    day.do("done", "Photos")
    assert [step.status for step in day.context().long_term_plans[0].steps] == ["completed", "todo"]
    assert day.card("Apply").replanned


def test_starting_work_on_an_overfull_day_takes_no_card_away(day):
    day.has(*({"id": name, "minutes": 120} for name in "abc")).plan()
    day.do("add", card={"title": "Call", "minutes": 30, "start": "17:30"})
    day.do("accept", "Call")
    day.do("start", "a")
    assert sorted(day.titles) == ["Call", "a", "b", "c"]
    assert day.result.checklist.likely_finish.strftime("%H:%M") == "18:00"


def test_a_blocked_deadline_is_reported_as_blocked(day):
    day.has({"id": "Bid", "due": MONDAY}).plan()
    day.do("block", "Bid", reason="no prices yet")
    assert day.warnings("deadline_at_risk")[0].message == "“Bid” is due today and is blocked (no prices yet)."


def test_closing_names_what_was_mentioned_but_never_accepted(day):
    day.plan("buy stamps")
    assert "Buy stamps" in day.do("close").checklist.review[-1]
