"""What a model's operations do, in whatever words and language the user asked."""

import datetime as dt

import pytest

from tests.language.model.day import tell
from tests.support.cli import ok
from tests.support.day import MONDAY, meeting


@pytest.fixture
def week(day, model):
    day.has(
        {"id": "visa", "title": "Submit visa form", "minutes": 90, "due": f"{MONDAY}T17:00"},
        {"id": "bug", "title": "Fix login bug", "minutes": 180, "due": "2026-03-24"},
        {"id": "call", "title": "Call the landlord", "minutes": 30, "planned_for": MONDAY},
        {"id": "feedback", "title": "Send interview feedback", "minutes": 20, "due": "2026-03-25"},
        {"id": "tax", "title": "Tax return", "minutes": 240, "due": "2026-04-30", "tags": ["admin"]},
        {"id": "teeth", "title": "Book dentist", "minutes": 10, "priority": "low"},
        events=[meeting("14:00", "14:30", "1:1")],
        long_term_plans=[{"id": "p1", "title": "Spanish", "steps": [{"id": "s1", "title": "Chapter 4"}]}],
    )
    model.picks("visa", "bug", "call")
    day.plan()
    return day


def confirm(day):
    return day.do("answer", option=1)


def test_a_new_deadline_is_saved_although_the_card_is_dropped(week, model):
    said = "visa deadline got extended to April 10, so not today"
    result = tell(week, model, said, {"op": "drop", "ref": "c1", "due": "2026-04-10"})
    assert (week.task("visa").due, week.card("Submit visa form").status) == (
        dt.date(2026, 4, 10),
        "dismissed",
    )
    assert not week.warnings("deadline_at_risk")
    assert "Saved for “Submit visa form”: due 10 Apr" in [change.message for change in result.changes]


def test_tasks_that_the_rules_would_not_read_get_cards_with_the_models_titles(week, model):
    said = "Sam asked if I could look over his conference abstract by Wed. Also the fridge is empty"
    review = {"op": "add", "title": "Review Sam's abstract", "due": "2026-03-25", "minutes": 20}
    tell(week, model, said, review, {"op": "add", "title": "Buy groceries", "minutes": 20})
    assert {"Review Sam's abstract", "Buy groceries"} <= set(week.titles)


def test_a_task_is_split_and_only_its_first_step_gets_a_card(week, model):
    steps = [
        {"title": "Tax return: gather documents", "minutes": 30},
        {"title": "Fill it in", "minutes": 150},
    ]
    tell(
        week,
        model,
        "Break it into small pieces and give me just the first one",
        {"op": "split", "ref": "tax", "steps": steps},
    )
    first, second = week.task("Tax return: gather documents"), week.task("Fill it in")
    assert week.card(first.title).task_id == first.id
    assert not {"Fill it in", "Tax return"} & set(week.titles)
    assert (second.depends_on, second.parent, second.tags) == ((first.id,), "tax", ("admin",))
    assert first.minutes + second.minutes + week.task("tax").minutes == 240


def test_a_drop_needs_no_word_in_common_with_its_card(week, model):
    tell(week, model, "Priya's got the auth thing now", {"op": "drop", "ref": "c2"})
    assert week.card("Fix login bug").status == "dismissed"


def test_a_time_and_an_acceptance_need_no_english(week, model):
    tell(week, model, "Das Visum mache ich gleich um neun", {"op": "change", "ref": "c1", "start": "09:00"})
    result = tell(week, model, "acepta todo", {"op": "accept", "ref": "all"})
    assert (result.engine, week.card("Submit visa form").start) == ("model", dt.time(9))
    assert {card.status for card in result.cards} == {"accepted"}


@pytest.mark.parametrize("action", ["plan", "revise", "replan"])
def test_what_is_already_done_is_finished_and_takes_none_of_the_day(week, model, action):
    before = week.result.capacity.available_minutes
    tell(
        week, model, "I already sent the interview thing", {"op": "finish", "ref": "feedback"}, action=action
    )
    assert week.task("feedback").status == "completed"
    assert week.result.capacity.available_minutes == before


def test_a_moved_meeting_counts_once(week, model):
    result = tell(week, model, "the 1:1 moved to 4pm", {"op": "meeting", "meeting": "1:1", "start": "16:00"})
    assert [f"{item.start:%H:%M}" for item in result.locked] == ["16:00"]


def test_a_corrected_estimate_is_no_slice(week, model):
    tell(week, model, "the bug is really only 90 minutes", {"op": "update", "ref": "c2", "minutes_left": 90})
    card = week.card("Fix login bug")
    assert (week.task("bug").minutes, card.minutes, card.minutes_left) == (90, 90, None)
    assert not week.warnings("deadline_at_risk")


def test_logged_time_shortens_the_card_and_leaves_it_editable(week, model):
    tell(week, model, "did an hour on the bug", {"op": "log", "ref": "bug", "minutes": 60})
    card = week.card("Fix login bug")
    assert (week.task("bug").minutes_done, card.minutes, card.status) == (60, 120, "editable")
    assert week.do("show").cards == week.result.cards


def test_it_is_shown_the_task_that_a_vague_wish_means(week, model):
    tell(week, model, "squeeze in something for my teeth", {"op": "add", "ref": "teeth"})
    assert "Book dentist" in model.prompts[-1].user
    assert week.card("Book dentist").task_id == "teeth"


def test_a_question_in_a_revision_is_answered_and_the_reply_comes_back_with_the_next(week, model):
    result = tell(
        week, model, "what's the one thing I shouldn't skip?", reply="The visa form. Shall I accept it?"
    )
    assert (result.reply, result.revision) == ("The visa form. Shall I accept it?", 1)
    tell(week, model, "yes, do that", {"op": "accept", "ref": "c1"})
    assert model.facts["last_exchange"][1] == "You: The visa form. Shall I accept it?"


LASTING = {
    "delete": ({"op": "delete", "ref": "call"}, lambda data: "call" not in [task.id for task in data.tasks]),
    "routine": (
        {"op": "routine", "title": "Water plants", "repeat": "FREQ=WEEKLY;BYDAY=WE,SA", "start": "08:00"},
        lambda data: str(data.tasks[-1].start).startswith("2026-03-25 08:00"),
    ),
    "goal": (
        {"op": "goal", "title": "Run 10 km", "steps": [{"title": "Buy shoes"}, {"title": "Run 5 km"}]},
        lambda data: data.long_term_plans[-1].steps[1].depends_on == (data.long_term_plans[-1].steps[0].id,),
    ),
    "change_goal": (
        {"op": "goal", "ref": "goal:p1", "status": "paused", "steps": [{"title": "Chapter 5"}]},
        lambda data: (data.long_term_plans[0].status, len(data.long_term_plans[0].steps)) == ("paused", 2),
    ),
    "remember": (
        {"op": "remember", "line": "No calls on Mondays."},
        lambda data: data.private_manual.model_text == "No calls on Mondays.",
    ),
    "settings": ({"op": "settings", "day_end": "17:00"}, lambda data: data.settings.day_end == dt.time(17)),
}


@pytest.mark.parametrize("code", LASTING)
def test_what_deletes_or_lasts_waits_for_a_yes_and_can_be_undone(week, model, code):
    operation, is_applied = LASTING[code]
    before = week.context()
    (question,) = tell(week, model, "from now on, please", operation).questions
    assert (question.code, week.context()) == (code, before)
    assert "saved" in [change.kind for change in confirm(week).changes]
    assert is_applied(week.context())
    week.do("undo")
    assert week.context() == before


def test_a_turns_deletions_are_one_question_that_names_each_task(week, model):
    before = week.context()
    refs = ["visa", "bug", "c3", "call", "feedback", "tax", "teeth"]
    for _ in range(2):
        result = tell(week, model, "bin the lot", *({"op": "delete", "ref": ref} for ref in refs))
    assert [question.text for question in result.questions] == [
        "Delete “Submit visa form”, “Fix login bug”, “Call the landlord”, “Send interview feedback”, "
        "“Tax return”, “Book dentist” for good?"
    ]
    assert week.context() == before
    confirm(week)
    assert week.context().tasks == []
    week.do("undo")
    assert week.context() == before


def test_a_host_is_told_of_a_new_goal_and_its_draft_keeps_it(day, model):
    ids = {"planner_session_id": "hosted"}
    day.do("plan", context={}, **ids)
    day.do("revise", operations=[LASTING["goal"][0]], **ids)
    result = day.do("answer", option=1, **ids)
    assert [write.plan_id for write in result.task_writes] == [result.document_writes[0].id] * 2
    assert "Buy shoes" in [card.title for card in day.do("plan", **ids).cards]
    assert day.context().long_term_plans == []


def test_a_host_that_lost_an_answer_is_told_of_its_goal_again(day):
    ids = {"planner_session_id": "hosted"}
    day.do("plan", context={}, **ids)
    day.do("revise", operations=[LASTING["goal"][0]], **ids)
    first, again = (day.do("answer", option=1, request_id="lost", **ids) for _ in range(2))
    assert again.repeated
    assert again.document_writes == first.document_writes != []
    assert day.do("show", **ids).document_writes == []
    day.do("undo", **ids)
    assert day.do("answer", option=1, request_id="lost", **ids).document_writes == []


def test_a_yes_in_words_confirms_an_earlier_question_but_never_its_own(week, model):
    yes = {"op": "answer", "question": "q1", "option": 1}
    model.says(*({"quote": "lose the call", **it} for it in ({"op": "delete", "ref": "call"}, yes)))
    week.revise("lose the call")
    assert week.task("call")
    tell(week, model, "sí, bórrala", yes)
    assert model.facts["open_questions"][0]["question"] == "q1"
    assert "call" not in [task.id for task in week.context().tasks]


@pytest.mark.parametrize(
    "operation",
    [{"op": "change", "minutes": 15}, {"op": "drop"}, {"op": "reopen"}, {"op": "update", "title": "Ring"}],
    ids=lambda operation: operation["op"],
)
def test_an_accepted_card_changes_only_after_a_yes(week, model, operation):
    week.do("accept", "c3")
    card = week.card("Call the landlord")
    tell(week, model, "about that call", {"ref": "c3", **operation})
    assert card in week.do("show").cards
    assert card not in confirm(week).cards


@pytest.mark.parametrize(
    "operation", [{"op": "drop"}, {"op": "split", "steps": [{"title": "Find the lease"}]}]
)
def test_a_yes_holds_although_the_rules_have_read_a_turn_since_the_question(week, model, operation):
    week.do("accept", "c3")
    tell(week, model, "about that call", {"ref": "c3", **operation})
    assert week.do("revise", latest_user_instruction="add buy milk").engine == "rules"
    confirm(week)
    assert "Call the landlord" not in week.titles


def test_invented_changes_are_all_shown_and_one_undo_takes_them_back(week, model):
    before, cards = week.context(), week.result.cards
    invented = {"op": "change", "ref": "c3", "minutes": 15, "due": "2026-03-24", "priority": "high"}
    result = tell(week, model, "make the landlord call 15 min", invented, {"op": "limit", "max_minutes": 15})
    shown = " ".join(change.message for change in result.changes)
    assert all(words in shown for words in ("due tomorrow", "high priority", "15 min at most"))
    assert (week.do("undo").cards, week.context()) == (cards, before)


def test_a_question_misread_as_an_order_is_one_undo_away(week, model):
    before = week.context()
    tell(week, model, "Would it be ok to accept all of these?", {"op": "accept", "ref": "all"})
    assert {card.status for card in week.do("undo").cards} == {"editable"}
    assert week.context() == before


def test_reversing_an_undo_in_words_says_which_task_is_deleted_again(week, model):
    tell(week, model, "lose the dentist", {"op": "delete", "ref": "teeth"})
    confirm(week)
    tell(week, model, "never mind", {"op": "undo"})
    assert week.do("undo").reply == "Took back: the undo of (Deleted “Book dentist”)"
    assert "teeth" not in [task.id for task in week.context().tasks]


def test_undo_in_words_goes_further_back_each_time_and_can_itself_be_undone(week, model):
    for card in ("c3", "c2"):
        week.do("dismiss", card)
    for expected in (2, 3):
        tell(week, model, "never mind", {"op": "undo"})
        assert len(week.titles) == expected
    week.do("undo")
    assert len(week.titles) == 2


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        ({"op": "drop", "ref": "c99"}, "no task or card “c99”"),
        ({"op": "drop", "ref": "c1", "quote": "and the visa"}, "You did not write that"),
        ({"op": "change", "ref": "c1", "date": "2026-03-01"}, "That day is past"),
        ({"op": "change", "ref": "c1", "start": "noonish"}, "clock time"),
        ({"op": "update", "ref": "c1", "waits_for": ["c1"]}, "cannot wait"),
        ({"op": "fly"}, "no operation"),
        ({"op": "update", "ref": "c1", "priority": "medium"}, "changed nothing"),
    ],
)
def test_a_refusal_names_its_clause_and_costs_no_other_operation(week, model, operation, cause):
    operation = {"quote": "and the rest", **operation}
    tell(week, model, "no call, and the rest", {"op": "drop", "ref": "c3"}, operation)
    (notice,) = [*week.warnings("not_understood"), *week.warnings("no_effect")]
    assert operation["quote"] in notice.message
    assert cause in notice.message
    assert week.titles == ["Submit visa form", "Fix login bug"]


def test_lifting_one_topic_leaves_the_others(week, model):
    tell(week, model, "no admin or calls", *({"op": "avoid", "topic": topic} for topic in ("admin", "calls")))
    assert tell(week, model, "admin is fine", {"op": "lift", "wish": "avoid", "topic": "admin"}).wishes == [
        "no calls"
    ]


@pytest.mark.parametrize(
    ("change", "today", "tuesday", "free"),
    [
        ({"meeting": "retro", "date": "2026-03-24", "skip": True}, ["1:1"], [], 360),
        ({"meeting": "retro", "date": "2026-03-24", "start": "13:00"}, ["1:1"], ["13:00-18:00 Retro"], 240),
        ({"meeting": "1:1", "new_date": "2026-03-24"}, [], ["09:00-14:00 Retro", "14:00-14:30 1:1"], 210),
    ],
)
def test_a_later_days_meeting_is_changed_for_that_days_draft_too(day, model, change, today, tuesday, free):
    day.has(
        events=[meeting("14:00", "14:30", "1:1"), meeting("09:00", "14:00", "Retro", "2026-03-24")]
    ).plan()
    before, session = day.context(), day.result.planner_session_id
    result = tell(day, model, "calendar news", {"op": "meeting", **change})
    assert ([item.title for item in result.locked], result.outlook[0].free_minutes) == (today, free)
    locked = day.plan(date="2026-03-24").locked
    assert [f"{item.start:%H:%M}-{item.end:%H:%M} {item.title}" for item in locked] == tuesday
    assert [item.title for item in day.do("undo", planner_session_id=session).locked] == ["1:1"]
    assert day.context() == before


def test_a_clause_is_not_called_idle_when_another_of_its_operations_did_something(week, model):
    clear = {"op": "update", "ref": "teeth", "clear": ["not_before"]}
    tell(week, model, "the dentist today after all", clear, {"op": "add", "ref": "teeth"})
    assert not week.warnings("no_effect")


def test_a_repeat_on_a_card_is_confirmed_like_any_routine(week, model):
    before = week.context()
    repeat = {"op": "add", "title": "Stretch", "repeat": "FREQ=DAILY"}
    assert tell(week, model, "stretch daily", repeat).questions[0].code == "routine"
    assert (week.context(), "Stretch" in week.titles) == (before, False)


def test_a_retried_question_gets_its_reply_again_without_a_call(week, model):
    model.says(reply="The visa form.")
    asked = [week.do("ask", latest_user_instruction="what first?", request_id="r1") for _ in range(2)]
    assert [(result.reply, result.repeated) for result in asked] == [
        ("The visa form.", False),
        ("The visa form.", True),
    ]


@pytest.mark.parametrize("op", ["finish", "done"])
@pytest.mark.parametrize(("ref", "accept"), [("feedback", False), ("call", False), ("call", True)])
def test_what_was_finished_on_an_earlier_day_keeps_that_date(week, model, op, ref, accept):
    if accept:
        week.do("accept", "c3")
    before = week.task(ref)
    result = tell(
        week, model, "did it yesterday", {"op": op, "ref": ref, "date": "2026-03-22", "minutes": 25}
    )
    task = week.task(ref)
    assert (task.status, task.completed_on, task.minutes_done) == ("completed", dt.date(2026, 3, 22), 25)
    assert task.planned_for == before.planned_for
    assert [card.progress for card in result.cards if card.task_id == ref and card.status != "dismissed"] == [
        "done"
    ] * accept
    week.do("undo")
    assert week.task(ref) == before


def test_yesterdays_turn_of_a_daily_habit_leaves_todays(day, model):
    day.has({"id": "run", "minutes": 30, "repeat": "FREQ=DAILY", "planned_for": MONDAY})
    finish = {"op": "finish", "ref": "run", "date": "2026-03-22"}
    tell(day, model, "ran yesterday", finish, action="plan", picks=[{"ref": "run"}])
    assert (day.task("run").completed_on, day.card("run").progress) == (dt.date(2026, 3, 22), "todo")


def test_an_earlier_finish_is_written_back_with_its_date(day, model, tmp_path):
    (note := tmp_path / "Home.md").write_text("- [ ] Return the books 📅 2026-03-25\n")
    ok("link", "--write", str(note))
    finish = {"op": "finish", "ref": day.task("Return the books").id, "date": "2026-03-22"}
    tell(day, model, "returned them yesterday", finish, action="plan")
    ok("sync")
    assert note.read_text() == "- [x] Return the books 📅 2026-03-25 ✅ 2026-03-22\n"


def test_splitting_an_accepted_card_is_asked_about_like_any_change(week, model):
    week.do("accept", "c2")
    split = {"op": "split", "ref": "c2", "steps": [{"title": "Reproduce"}, {"title": "Patch"}]}
    (question,) = tell(week, model, "break it up", split).questions
    assert [notice.message for notice in week.warnings("accepted_card_unchanged")] == [question.text]
    assert "Fix login bug" in week.titles
    confirm(week)
    assert ("Reproduce" in week.titles, "Fix login bug" in week.titles) == (True, False)
