"""A card refers to one occurrence of a task, and every turn sees the task as it is now."""

import datetime as dt

import pytest

from daydraft.services import GoalFields, Library, TaskFields
from daydraft.sources.sync import links
from tests.support.day import MONDAY, Day

TUESDAY, THURSDAY = "2026-03-24", "2026-03-26"
RENT = {"id": "rent", "due": MONDAY, "repeat": "FREQ=MONTHLY", "minutes": 10}
STRETCH = {"id": "stretch", "repeat": "FREQ=DAILY", "minutes": 10}
REPORT = {"id": "report", "minutes": 600, "due": "2026-03-27"}
MEMO = {"id": "memo", "minutes": 30, "due": TUESDAY}
MORNING = {"id": "m1", "title": "Morning", "auto_apply": True, "items": [{"title": "Inbox", "minutes": 10}]}


def library(day):
    return Library(day.planner.store, "local", dt.datetime.fromisoformat(day.now))


def edit(day, name, **fields):
    library(day).tasks.edit(name, TaskFields(**fields))


def draft(day, *accepted, **fields):
    """Open a draft, accept these cards, and return the fields that name it."""
    session = {"planner_session_id": day.plan(**fields).planner_session_id}
    if accepted:
        day.do("accept", *accepted, **session)
    return session


def state(day, title):
    card = day.card(title)
    return card.status, card.progress


def next_date(day, name):
    (task,) = library(day).tasks.all(name)
    return str(task.due or task.planned_for)


@pytest.mark.parametrize("ticked", ["x 2026-03-23 Pay rent due:2026-03-23 rec:+1m\n", ""])
def test_rent_ticked_in_its_file_and_again_on_its_card_is_paid_once(tmp_path, ticked):
    day, file = Day().has(), tmp_path / "todo.txt"
    file.write_text("Pay rent due:2026-03-23 rec:+1m\n")
    links.add(day.planner.store, "local", [str(file)], now=library(day).now)
    draft(day, "all")
    file.write_text(f"{ticked}Pay rent due:2026-04-23 rec:+1m \n")
    day.refresh()
    day.do("done")
    assert (next_date(day, "rent"), state(day, "Pay rent")) == ("2026-04-23", ("accepted", "done"))


@pytest.mark.parametrize(("task", "following"), [(RENT, "2026-04-23"), (STRETCH, "2026-03-25")])
def test_finishing_today_and_closing_yesterday_as_done_moves_a_repeat_once(task, following):
    day = Day().has(task)
    draft(day, "all")
    day.now = f"{TUESDAY}T09:00"
    draft(day, "all")
    day.do("done")
    day.do("close", date=MONDAY, leftovers={"all": "done"})
    assert (next_date(day, task["id"]), day.task(task["id"]).minutes_done) == (following, 0)


@pytest.mark.parametrize("second_day", [MONDAY, TUESDAY])
def test_a_slice_that_is_finished_in_two_drafts_is_logged_once(second_day):
    day = Day().has(REPORT)
    first = draft(day, "all")
    minutes = day.card("report").minutes
    day.now = f"{second_day}T09:00"
    draft(day, "all")
    day.do("done", "report")
    logged = day.task("report").minutes_done
    day.do("done", "report", **first)
    assert day.task("report").minutes_done == logged >= minutes


def test_todays_slice_and_tomorrows_are_two():
    day = Day().has(REPORT)
    sessions = [draft(day, "all"), draft(day, "all", date=TUESDAY)]
    minutes = 0
    for date, session in zip((MONDAY, TUESDAY), sessions, strict=True):
        day.now = f"{date}T17:00"
        minutes += day.do("done", "report", **session).cards[0].minutes
    assert day.task("report").minutes_done == minutes


@pytest.mark.parametrize(("task", "following"), [(RENT, "2026-04-23"), (STRETCH, TUESDAY)])
def test_done_in_any_number_of_drafts_and_without_one_counts_once(task, following):
    day, name = Day().has(task), task["id"]
    for session in (draft(day, "all"), draft(day, "all")):
        day.do("done", name, **session)
    day.plan()
    day.do("done", name)
    assert day.warnings("already_done")
    library(day).tasks.finish([name])
    assert next_date(day, name) == following


@pytest.mark.parametrize(
    "fields",
    [{}, {"due": MONDAY}, {"planned_for": MONDAY, "if_missed": "keep"}, {"repeat_from": "completion"}],
)
def test_a_daily_routine_accepted_for_today_and_tomorrow_moves_a_day_at_a_time(fields):
    day = Day().has(STRETCH | fields)
    today, tomorrow = draft(day, "stretch"), draft(day, "stretch", date=TUESDAY)
    day.do("done", "stretch", **today)
    assert next_date(day, "stretch") == TUESDAY
    day.now = f"{TUESDAY}T09:00"
    day.do("show", **tomorrow)
    assert state(day, "stretch") == ("accepted", "todo")
    day.do("done", "stretch", **tomorrow)
    assert next_date(day, "stretch") == "2026-03-25"


@pytest.mark.parametrize("action", ["show", "today"])
@pytest.mark.parametrize(
    ("accepted", "fate", "shown", "note"),
    [
        ((), "done", ("dismissed", "todo"), "finished Monday"),
        (("memo",), "done", ("accepted", "done"), "finished Monday"),
        ((), "drop", ("dismissed", "todo"), "let go"),
        (("memo",), "drop", ("dismissed", "todo"), "let go"),
    ],
)
def test_tomorrows_draft_shows_what_became_of_a_task_today(action, accepted, fate, shown, note):
    day = Day().has(MEMO)
    tomorrow, today = draft(day, *accepted, date=TUESDAY), draft(day)
    day.do("add", task_id="memo")
    day.do("accept", "memo")
    day.do("close", leftovers={"memo": fate})
    day.do(action, **tomorrow)
    assert (state(day, "memo"), day.card("memo").note) == (shown, note)
    assert day.result.capacity.planned_minutes == 0
    day.do("undo", **today)
    day.do(action, **tomorrow)
    assert state(day, "memo") == ("accepted" if accepted else "editable", "todo")


def test_a_task_completed_by_an_edit_is_shown_as_done_and_cannot_be_started():
    day = Day().has(MEMO)
    day.plan()
    edit(day, "memo", status="completed")
    for action in ("accept", "start"):
        day.do(action, "1")
        assert (state(day, "memo"), len(day.warnings("already_done"))) == (("accepted", "done"), 1)
    assert "the change to" in day.do("undo").reply
    assert state(day, "memo") == ("editable", "todo")


def test_cards_follow_edits_without_a_new_plan():
    day = Day().has(MEMO, MEMO | {"id": "call"}, MEMO | {"id": "form"}, MEMO | {"id": "bill"})
    draft(day, "call", "form", "bill")
    day.do("done", "bill")
    edit(day, "memo", title="Memo to Kim", minutes=50)
    edit(day, "call", planned_for=THURSDAY)
    edit(day, "bill", status="todo")
    library(day).tasks.remove(["form"])
    revision = day.result.revision
    assert day.do("show").revision == revision
    assert (day.card("Memo to Kim").minutes, state(day, "bill")) == (50, ("accepted", "todo"))
    assert [day.card(title).note for title in ("call", "form")] == [
        "moved to Thursday",
        "its task was deleted",
    ]


@pytest.mark.parametrize("action", [("reopen", "stamps"), ("undo",)])
def test_a_new_task_stays_while_another_draft_has_accepted_it(action):
    day = Day().has()
    first, second = draft(day, brief="buy stamps"), draft(day, brief="buy stamps")
    for session in (first, second):
        day.do("accept", "stamps", **session)
    day.do(*action, **first)
    assert str(day.task("Buy stamps").planned_for) == MONDAY
    day.do("done", "stamps", **second)
    day.do("show", **first)
    assert state(day, "Buy stamps") == ("accepted", "done")


def test_a_new_task_stays_while_another_waits_for_it():
    day = Day().has(MEMO)
    draft(day, "stamps", brief="buy stamps")
    edit(day, "memo", depends_on=["stamps"])
    day.do("reopen", "stamps")
    assert day.task("memo").depends_on == (day.task("Buy stamps").id,)


def test_reopened_suggestions_are_planned_afresh():
    day = Day().has(REPORT, MEMO | {"due": "2026-03-27"})
    session = draft(day, "all", date=THURSDAY)
    day.do("reopen", "all", **session)
    edit(day, "report", minutes=900)
    day.now = f"{THURSDAY}T08:30"
    refreshed, fresh = day.plan(**session), day.plan()
    assert [(c.title, c.minutes) for c in refreshed.cards] == [(c.title, c.minutes) for c in fresh.cards]


def test_a_templates_item_has_the_length_that_the_template_has_now():
    day = Day().has(templates=[MORNING])
    for date in (MONDAY, TUESDAY):
        day.now = f"{date}T08:30"
        draft(day, "all")
    day.has(templates=[MORNING | {"items": [{"title": "Inbox", "minutes": 25}]}])
    day.now = f"{THURSDAY}T08:30"
    draft(day, "all")
    assert (day.card("Inbox").minutes, day.task("Inbox").minutes) == (25, 25)


def test_finishing_a_templates_item_today_leaves_tomorrows():
    day = Day().has(templates=[MORNING])
    today, tomorrow = draft(day, "all"), draft(day, "all", date=TUESDAY)
    day.do("done", "Inbox", **today)
    day.do("show", **tomorrow)
    assert state(day, "Inbox") == ("accepted", "todo")


@pytest.mark.parametrize("name", ["memo", "all"])
def test_the_close_asks_about_a_task_left_under_way_overnight(name):
    day = Day().has(MEMO)
    day.plan()
    day.do("start", "memo")
    day.now = f"{TUESDAY}T17:00"
    day.plan()
    review = day.do("close").checklist.review
    assert (review[0][:11], day.warnings("still_under_way")[0].task_ids) == ("0 of 0 done", ("memo",))
    assert day.do("close", leftovers={name: "done"}).checklist.review[0].startswith("1 of 1 done")
    assert day.task("memo").status == "completed"


@pytest.mark.parametrize("task", [MEMO | {"minutes": 120}, RENT | {"minutes": 120}, REPORT])
def test_unticking_keeps_the_minutes_that_were_logged(task):
    day, name = Day().has(task), task["id"]
    day.plan()
    day.do("done", name, partly=True, minutes_spent=90)
    day.do("done", name)
    day.do("reopen", name)
    day.do("accept", name)
    after = day.task(name)
    assert (after.minutes_done, day.card(name).spent, after.status, str(after.due)) == (
        90,
        90,
        "todo",
        task["due"],
    )


@pytest.mark.parametrize("brief", ["call the bank tomorrow", "call the bank"])
def test_what_was_typed_and_never_accepted_is_offered_until_it_is_decided(brief):
    day = Day().has()
    day.plan(brief)
    day.now = f"{TUESDAY}T08:30"
    day.plan()
    assert day.titles == ["Call the bank"]
    day.do("dismiss", "bank")
    day.now = f"{THURSDAY}T08:30"
    assert day.plan().cards == []
    day.do("undo", date=TUESDAY)
    draft(day, "bank")
    assert [task.title for task in day.context().tasks] == ["Call the bank"]


def test_a_fresh_draft_of_the_same_day_names_what_was_typed_and_removing_the_sample_keeps_it():
    day = Day().has()
    library(day).load_sample("en")
    day.plan("buy stamps")
    day.plan()
    assert "Buy stamps" in day.warnings("unaccepted")[0].message
    library(day).remove_sample()
    day.plan()
    assert day.titles == ["Buy stamps"]


@pytest.mark.parametrize("accepted", [(), ("bank",)])
def test_an_errand_for_tomorrow_can_be_called_done_at_the_close(accepted):
    day = Day().has()
    draft(day, *accepted, brief="call the bank tomorrow")
    day.do("close", leftovers={"c1": "done"})
    assert (day.task("Call the bank").status, str(day.task("Call the bank").completed_on)) == (
        "completed",
        MONDAY,
    )


def test_letting_go_of_a_repeat_skips_one_occurrence():
    day = Day().has(RENT)
    draft(day, "all")
    day.do("close", leftovers={"rent": "drop"})
    assert next_date(day, "rent") == "2026-04-23"


def test_an_accepted_card_is_snoozed_in_one_step_but_not_by_a_reader():
    day = Day().has(MEMO)
    draft(day, "all")
    day.revise("snooze 1 until tomorrow")
    assert day.warnings("accepted_card_unchanged")
    day.do("start", "memo")
    day.now = f"{MONDAY}T08:50"
    day.do("snooze", "memo")
    task = day.task("memo")
    assert (day.titles, task.status, task.minutes_done, str(task.not_before)) == ([], "todo", 20, TUESDAY)


@pytest.mark.parametrize(
    ("repeat", "dates"),
    [
        ("FREQ=MONTHLY", ["2026-03-31", "2026-04-30", "2026-05-31", "2026-06-30"]),
        ("FREQ=MONTHLY", ["2027-01-30", "2027-02-28", "2027-03-30"]),
        ("FREQ=YEARLY", ["2028-02-29", "2029-02-28"]),
        ("FREQ=MONTHLY;BYMONTHDAY=31", ["2026-03-31", "2026-05-31"]),
    ],
)
def test_a_plain_monthly_repeat_skips_no_short_month(repeat, dates):
    day = Day().has(RENT | {"due": dates[0], "repeat": repeat})
    for date in dates:
        assert next_date(day, "rent") == date
        day.now = f"{date}T09:00"
        library(day).tasks.finish(["rent"])


def test_a_habit_among_a_goals_steps_does_not_block_what_follows():
    day = Day().has()
    library(day).goals.add(GoalFields(title="Run"), ["Buy shoes", "Stretch every day", "Race"])
    day.plan()
    assert "Race" not in day.titles
    day.do("done", "Buy shoes")
    day.now = f"{TUESDAY}T08:30"
    day.plan()
    assert set(day.titles) == {"Stretch", "Race"}


@pytest.mark.parametrize("fields", [{"planned_for": MONDAY}, {"due": MONDAY}])
@pytest.mark.parametrize("how", ["card", "snooze", "edit"])
def test_one_occurrence_of_a_weekly_habit_can_be_moved(fields, how):
    day = Day().has({"id": "piano", "repeat": "FREQ=WEEKLY;BYDAY=MO", "minutes": 30, **fields})
    day.plan()
    if how == "card":
        day.revise("move piano to Thursday")
        day.do("accept", "piano")
    elif how == "snooze":
        day.do("snooze", "piano", until=THURSDAY)
    else:
        edit(day, "piano", planned_for=THURSDAY)
    assert next_date(day, "piano") == THURSDAY
    day.now = f"{THURSDAY}T08:30"
    draft(day, "piano")
    day.do("done")
    assert next_date(day, "piano") == "2026-03-30"


@pytest.mark.parametrize("accepted", [(), ("all",)])
def test_closing_yesterdays_template_item_as_done_leaves_todays(accepted):
    day = Day().has(templates=[MORNING])
    draft(day, "all")
    day.now = f"{TUESDAY}T08:30"
    today = draft(day, *accepted)
    day.do("close", date=MONDAY, leftovers={"all": "done"})
    assert state(day, "Inbox") == ("accepted", "done")
    day.do("show", **today)
    assert state(day, "Inbox") == ("accepted" if accepted else "editable", "todo")


def test_an_edit_made_while_a_replan_is_read_is_kept():
    day = Day().has(RENT)
    draft(day, "all")
    edits = [{"due": "2026-06-01"}]
    turn = {"action": "replan", "latest_user_instruction": "1 is done", "now": day.now}
    result = day.planner.turn(
        turn, lambda node: node == "revise" and edits and edit(day, "rent", **edits.pop())
    )
    assert (result.error, edits, str(day.task("rent").due)) == (None, [], "2026-06-23")


def test_a_typed_31st_is_a_shorter_months_last_day_and_paying_early_counts():
    day = Day().has()
    library(day).tasks.add("pay insurance on the 31st of every month")
    day.plan()
    day.do("done", "insurance")
    assert next_date(day, "insurance") == "2026-04-30"


def test_after_weeks_away_an_unaccepted_errand_is_still_listed():
    day = Day().has()
    day.plan("call the bank by friday")
    day.now = "2026-04-20T08:30"
    (left,) = day.plan().left_out
    day.do("add", task_id=left.ref)
    assert (day.titles, day.warnings("stale_overdue")) == (["Call the bank"], [])


def test_a_habit_asked_for_off_its_day_keeps_its_card_when_reopened(day):
    day.has({"id": "Piano", "repeat": "FREQ=WEEKLY;BYDAY=FR", "planned_for": "2026-03-27"})
    day.plan("piano")
    day.do("accept", "all")
    day.do("reopen", "Piano")
    assert [card.status for card in day.refresh().cards] == ["editable"]
    assert day.do("accept", "all").cards[0].status == "accepted"
