import pytest

from daydraft.domain.models.reading import Wishes
from daydraft.language.model import Answer, check_revision
from tests.support.readings import revision_request


def check(instruction, *edits, observation=False, touched=(), **data):
    answer = Answer(data={"edits": [{"quote": instruction, **edit} for edit in edits], **data})
    request = revision_request(instruction, last_touched=list(touched))
    return check_revision(answer, request, observation=observation)


@pytest.mark.parametrize(
    ("instruction", "edit"),
    [
        ("drop the gym", {"op": "drop", "ref": "c2"}),
        ("drop 1 and 3", {"op": "drop", "ref": "c3"}),
        ("no exercise after all", {"op": "drop", "ref": "c2"}),
        ("健身今天算了", {"op": "drop", "ref": "c2"}),
        ("get rid of the boring paperwork", {"op": "drop", "ref": "c3"}),
        ("drop the gym and the boring stuff", {"op": "drop", "ref": "c3"}),
        ("drop everything except the report", {"op": "drop", "ref": "c4"}),
        ("只留报告", {"op": "drop", "ref": "c4"}),
        ("最后一个不要了", {"op": "drop", "ref": "c4"}),
        ("make it shorter", {"op": "change", "ref": "c1", "minutes": 20}),
        ("the report first thing tomorrow", {"op": "change", "ref": "c1", "date": "2026-03-24"}),
        ("把第二个挪到晚上", {"op": "change", "ref": "c2", "slot": "evening"}),
        ("rename 2 to Leg day", {"op": "change", "ref": "c2", "title": "Leg day"}),
        ("expenses first", {"op": "first", "ref": "c3"}),
        ("hide the gym until Friday", {"op": "snooze", "ref": "c2", "date": "2026-03-27"}),
        ("accept 1, 2 and 3", {"op": "accept", "ref": "c3"}),
        ("其他的都确认", {"op": "accept", "ref": "c1"}),
        ("I'll do the oven after all", {"op": "add", "ref": "c6"}),
        ("bring 6 back", {"op": "add", "ref": "c6"}),
        ("also the passport", {"op": "add", "ref": "t8"}),
        ("swap the gym for a swim", {"op": "add", "ref": None, "title": "Swim"}),
        ("swap the gym for a swim", {"op": "drop", "ref": "c2"}),
        ("不去健身了，改成散步", {"op": "add", "ref": None, "title": "散步"}),
        ("no gym but a walk instead", {"op": "add", "ref": None, "title": "Go for a walk"}),
        ("replace the gym with yoga", {"op": "add", "ref": None, "title": "Yoga"}),
    ],
)
def test_a_good_edit_is_kept(instruction, edit):
    checked = check(instruction, edit)
    assert checked.problems == []
    (kept,) = checked.reading.edits
    assert kept.model_dump(mode="json").items() >= edit.items()


@pytest.mark.parametrize(
    ("instruction", "edit"),
    [
        ("drop the gym", {"op": "drop", "ref": "c9"}),
        ("drop the gym", {"op": "drop", "ref": "c1"}),
        ("drop the gym", {"op": "drop", "ref": "c1", "quote": "drop"}),
        ("drop 2", {"op": "drop", "ref": "c1"}),
        ("drop the gym", {"op": "drop", "ref": "c1", "quote": "drop the report"}),
        ("don't drop the gym", {"op": "drop", "ref": "c2", "quote": "drop the gym"}),
        ("别删书架", {"op": "drop", "ref": "c4"}),
        ("buy milk", {"op": "drop", "ref": "c1"}),
        ("今天有点累", {"op": "drop", "ref": "c1"}),
        ("今天有点累", {"op": "add", "title": "今天有点累"}),
        ("drop the gym", {"op": "add", "title": "Drop the gym"}),
        ("move the gym to the evening", {"op": "add", "title": "Evening stroll with the dog"}),
        ("gym at six", {"op": "change", "ref": "c2", "title": "Buy a yacht"}),
        ("gym earlier", {"op": "change", "ref": "c2", "date": "2020-01-01"}),
        ("gym at six", {"op": "change", "ref": "c2", "start": "six"}),
        ("gym at six", {"op": "accept", "ref": "c2"}),
        ("don't accept the gym yet", {"op": "accept", "ref": "c2"}),
        ("accept the gym", {"op": "accept", "ref": "c1"}),
        ("what else is there?", {"op": "add", "ref": "c6"}),
        ("what else is there?", {"op": "add", "title": "Clean the oven"}),
        ("not the oven", {"op": "add", "ref": "c6"}),
        ("accept everything", {"op": "accept", "ref": "c6"}),
        ("make the gym 6 minutes", {"op": "add", "ref": "c6"}),
        ("gym at 6", {"op": "change", "ref": "c6", "start": "18:00"}),
        ("finished the gym", {"op": "done", "ref": "c2"}),
    ],
)
def test_an_edit_that_the_words_do_not_support_is_refused_with_a_cause(instruction, edit):
    checked = check(instruction, edit)
    assert checked.reading is None
    assert checked.problems[0].startswith("edits[0]: ")


def test_it_stands_for_the_card_that_was_just_dismissed():
    edit = {"op": "add", "ref": "c6"}
    assert check("bring it back", edit, touched=["c6"]).reading.edits[0].ref == "c6"
    assert check("bring it back", edit, touched=["c1"]).reading is None


def test_an_accepted_card_stays_and_the_user_is_told_without_a_repair():
    checked = check("drop the lease", {"op": "drop", "ref": "c5"}, {"op": "last", "ref": "c5"})
    assert (checked.reading.edits, checked.problems) == ([], [])
    assert [(it.code, it.card_ids) for it in checked.reading.notices] == [
        ("accepted_card_unchanged", ("c5",))
    ]


def test_a_new_task_that_has_a_card_changes_that_card():
    (edit,) = check("add gym this evening", {"op": "add", "title": "Gym", "slot": "evening"}).reading.edits
    assert (edit.op, edit.ref, edit.slot) == ("change", "c2", "evening")


def test_the_good_part_of_an_answer_is_kept_and_the_user_hears_of_the_rest():
    checked = check("drop the gym", {"op": "drop", "ref": "c2"}, {"op": "drop", "ref": "c44"})
    assert [edit.ref for edit in checked.reading.edits] == ["c2"]
    assert [notice.code for notice in checked.reading.notices] == ["not_understood"]
    assert len(checked.problems) == 1


def test_wishes_are_set_and_lifted():
    wishes = [
        {"quote": "nothing after four", "kind": "stop_at", "value": "16:00"},
        {"quote": "exercise is fine again", "kind": "lift", "value": "avoid"},
    ]
    reading = check("nothing after four, and exercise is fine again", wishes=wishes).reading
    assert (reading.wishes.model_dump(mode="json", exclude_unset=True), reading.lifted) == (
        {"stop_at": "16:00"},
        ["avoid"],
    )


def test_lifting_one_topic_leaves_the_others():
    request = revision_request("the gym is fine again", wishes=Wishes(avoid=["exercise", "calls"]))
    lift = {"quote": "the gym is fine again", "kind": "lift", "value": "avoid"}
    reading = check_revision(Answer(data={"wishes": [lift]}), request).reading
    assert (reading.lifted, reading.wishes.avoid) == (["avoid"], ("calls",))


def test_a_question_or_a_wish_for_more_is_an_answer_and_silence_is_not():
    (notice,) = check("move that", question="Which card?").reading.notices
    assert (notice.code, notice.message) == ("ambiguous", "Which card?")
    assert check("what else?", fill=True).reading.fill
    assert check("drop the gym").reading is None


@pytest.mark.parametrize(
    ("instruction", "edit"),
    [
        ("lease is done, took 50 minutes", {"op": "done", "ref": "c5", "minutes": 50}),
        ("starting on the lease", {"op": "start", "ref": "c5"}),
        ("stuck until the agent replies", {"op": "block", "ref": "c5", "reason": "Waiting for the agent"}),
        ("standup ran half an hour over", {"op": "overrun", "ref": None, "title": "Standup", "minutes": 30}),
    ],
)
def test_an_observation_may_concern_an_accepted_card(instruction, edit):
    (kept,) = check(instruction, edit, observation=True).reading.edits
    assert kept.model_dump().items() >= edit.items()


def test_time_spent_is_never_guessed():
    (edit,) = check("lease done", {"op": "done", "ref": "c5", "minutes": 30}, observation=True).reading.edits
    assert edit.minutes is None
