import pytest

from daydraft.domain.models.cards import Locked
from daydraft.language.rules import read_blocker
from tests.support.reading import card, edits, observation, revision

CARDS = [
    card(4, "Call the bank", start="10:00"),
    card(1, "Gym", slot="evening"),
    card(2, "Call Ana", slot="afternoon"),
    card(3, "Drop off the keys", status="accepted"),
    card(5, "Piano practice", status="dismissed"),
]


def ops(text, read=revision, **day):
    return [(edit.op, edit.ref) for edit in read(text, *CARDS, **day).edits]


@pytest.mark.parametrize(
    ("text", "refs"),
    [
        ("drop 1", ["c1"]),
        ("drop the first one", ["c4"]),
        ("删掉第二个", ["c1"]),
        ("删掉2号", ["c2"]),
        ("drop the first two", ["c4", "c1"]),
        ("drop 1-2", ["c1", "c2"]),
        ("clear the evening", ["c1"]),
        ("下午的都删掉", ["c2"]),
        ("drop the afternoon call", ["c2"]),
        ("drop everything", ["c4", "c1", "c2"]),
        ("把健身房删了", ["c1"]),
        ("drop the keys", ["c3"]),
    ],
)
def test_cards_are_named_by_number_place_slot_or_title(text, refs):
    assert ops(text) == [("drop", ref) for ref in refs]


def test_an_ambiguous_name_lists_the_cards_in_the_users_language():
    reading = revision("drop the call", *CARDS, language="zh")
    [notice] = reading.notices
    assert (reading.edits, notice.code, notice.card_ids) == ([], "ambiguous", ("c4", "c2"))
    labels = [choice.label for choice in reading.questions[0].choices]
    assert labels == ["今天不做“Call the bank”", "今天不做“Call Ana”", "都不是"]


def test_it_is_the_card_last_touched():
    assert edits(revision("make it 20 min", *CARDS, last_touched=["c2"])) == [
        {"op": "change", "ref": "c2", "minutes": 20}
    ]


def test_it_does_not_reach_past_a_clause_that_was_not_understood():
    assert ops("move the choir to Friday and make it 20 min", last_touched=["c2"]) == []


@pytest.mark.parametrize(
    "text", ["no", "nothing", "never mind", "算了", "today", "not sure", "drop the plan"]
)
def test_a_stray_word_does_not_touch_the_last_card(text):
    assert ops(text, last_touched=["c2"]) == []


def test_a_dismissed_card_comes_back_only_when_asked_for():
    assert ops("bring back the piano") == [("add", "c5")]
    assert ops("piano") == []


def test_a_start_moves_by_a_length():
    assert edits(revision("push the bank back 30 min", *CARDS)) == [
        {"op": "change", "ref": "c4", "start": "10:30"}
    ]


def test_a_card_can_go_before_another():
    assert ops("put 2 before 1") == [("first", "c2"), ("first", "c4")]


def test_an_edit_can_be_taken_back_in_the_same_breath():
    assert ops("move the gym to Friday, scratch that") == []


def test_swapping_for_something_else_asks_for_a_new_card():
    reading = revision("swap 1 for another", *CARDS)
    assert (edits(reading), reading.fill) == ([{"op": "drop", "ref": "c1"}], True)


def test_a_limit_can_be_lifted():
    assert revision("I can stay late after all", *CARDS).lifted == ["stop_at"]


def test_a_reason_for_an_edit_does_not_lighten_the_day():
    assert revision("drop the gym, I'm tired", *CARDS).wishes.energy is None


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        ("the meeting ran an hour over", {"op": "overrun", "title": "Meeting", "minutes": 60}),
        ("会议超时了半小时", {"op": "overrun", "title": "会议", "minutes": 30}),
        ("the gym took 20 minutes longer", {"op": "overrun", "ref": "c1", "minutes": 20}),
        ("stuck on 2, waiting for Sam", {"op": "block", "ref": "c2", "reason": "waiting for Sam"}),
        ("dropped off the keys", {"op": "done", "ref": "c3"}),
        ("the gym took 45 min", {"op": "done", "ref": "c1", "minutes": 45}),
        ("move the gym to tomorrow", {"op": "change", "ref": "c1", "date": "2026-03-24"}),
    ],
)
def test_observations_say_what_happened(text, edit):
    assert edits(observation(text, *CARDS)) == [edit]


def test_the_meeting_is_the_calendars_and_not_a_card_about_one():
    locked = [Locked(title="Sync", start="2026-03-23T08:00", end="2026-03-23T08:30")]
    reading = observation("the meeting ran an hour over", card(1, "Interview notes"), locked=locked)
    assert [edit.ref for edit in reading.edits] == [None]


def test_some_progress_is_not_a_new_length():
    assert edits(observation("总结才写了一个小时", card(1, "写完季度总结"))) == [
        {"op": "log", "ref": "c1", "minutes": 60}
    ]


def test_done_alone_is_the_card_under_way():
    doing = card(7, "Tax return", status="accepted", progress="doing")
    assert edits(observation("done", *CARDS, doing)) == [{"op": "done", "ref": "c7"}]


def test_an_overrun_needs_its_length():
    reading = observation("the meeting ran over", *CARDS)
    assert (reading.edits, [notice.code for notice in reading.notices]) == ([], ["not_understood"])


@pytest.mark.parametrize(
    ("reason", "language", "step"),
    [
        ("waiting for Sam's numbers", "en", "Follow up on Sam's numbers"),
        ("Sam hasn't replied", "en", "Follow up with Sam"),
        ("need the API key", "en", "Get the API key"),
        ("staging is down", "en", "Fix staging"),
        ("no idea {how}", "en", "Resolve: no idea {how}"),
        ("在等小王的数据", "zh", "跟进小王的数据"),
    ],
)
def test_a_blocker_becomes_a_step(reason, language, step):
    assert read_blocker(reason, language) == step
