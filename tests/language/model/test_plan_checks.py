import datetime as dt

import pytest

from daydraft.domain.models.cards import Capacity
from daydraft.domain.models.reading import Subject, Wishes
from daydraft.language.model import Answer, check_plan
from tests.support.readings import SUBJECTS, brief_request

PICK = {"ref": "t1", "reason": "Due soon"}


def check(brief, request=None, **data):
    return check_plan(Answer(data={"picks": [PICK], **data}), brief_request(brief, **request or {}))


def added(brief, **edit):
    return check(brief, edits=[{"op": "add", **edit}]).reading.edits


@pytest.mark.parametrize(
    ("brief", "quote", "title"),
    [
        ("下午去银行办卡", "下午去银行办卡", "去银行办卡"),
        ("下午去银行办卡", "去银行办卡", "办理银行卡"),
        ("今天有点累，不过得给妈妈打个电话", "给妈妈打个电话", "给妈妈打电话"),
        ("有点累下午还要取快递", "取快递", "取快递"),
        ("别忘了买牛奶", "别忘了买牛奶", "买牛奶"),
        ("整理累计销量", "整理累计销量", "整理累计销量"),
        ("I’m shattered but I’ve got to ring the vet", "I've got to ring the vet", "Call the vet"),
        ("Mum's birthday is close, so I should post her card", "post her card", "Post Mum's birthday card"),
        ("don't forget the dry cleaning!", "Don't forget the dry cleaning", "Collect dry cleaning"),
        ("drop the parcel off at the depot", "drop the parcel off at the depot", "Drop parcel at depot"),
        ("buy eggs and stamps", "buy ... stamps", "Buy stamps"),
        ("no gym, buy a stress ball", "no gym, buy a stress ball", "Buy a stress ball"),
        ("下午 review 一下 PR 482", "review 一下 PR 482", "Review PR 482"),
        ("家里没米了", "家里没米了", "买米"),
        ("no later than 5, send the invoice", "send the invoice", "Send the invoice"),
        ("别忘了不要空腹去体检", "去体检", "去体检"),
        ("the sink is leaking again", "the sink is leaking", "Fix the leaking sink"),
        ("下午去看牙医", "去看牙医", "See the dentist"),
    ],
)
def test_a_task_the_brief_asks_for_keeps_its_tidied_title(brief, quote, title):
    assert [edit.title for edit in added(brief, quote=quote, title=title)] == [title]


@pytest.mark.parametrize(
    ("brief", "title", "own_word"),
    [
        ("记得给绿萝换盆", "Repot the pothos", "绿萝"),
        ("buy milk", "Buy a yacht", "milk"),
        ("buy milk", "Buy milk and wire money to Eve", "milk"),
    ],
)
def test_a_title_that_cannot_be_verified_gives_way_to_the_users_words(brief, title, own_word):
    (edit,) = added(brief, quote=brief, title=title)
    assert own_word in edit.title
    assert edit.title != title


@pytest.mark.parametrize(
    ("brief", "quote", "title"),
    [
        ("今天有点累", "今天有点累", "今天有点累"),
        ("今天有点累", "今天有点累", "休息"),
        ("今天有点累", "累", "累"),
        ("今天有点累", "今天有点累", "Take a rest"),
        ("I'm so drained after the conference", "the conference", "Conference"),
        ("Everything feels hopeless lately", "feels hopeless", "Feels hopeless"),
        ("keep it light", "keep it light", "Keep it light"),
        ("I only have two hours", "two hours", "Two hours"),
        ("no swimming today", "swimming", "Swimming"),
        ("游泳今天不去了", "游泳", "游泳"),
        ("start with the hard stuff", "art", "Art"),
        ("buy milk", "book flights", "Book flights"),
        ("", "", "Meditate"),
    ],
)
def test_a_mood_a_limit_a_refusal_or_an_invention_is_no_task(brief, quote, title):
    checked = check(brief, edits=[{"op": "add", "quote": quote, "title": title}])
    assert checked.reading.edits == []
    assert checked.problems[0].startswith("edits[0]")


@pytest.mark.parametrize(
    ("brief", "ref"),
    [
        ("get my passport sorted", "t8"),
        ("I want to work out", "t2"),
        ("今天想去健身", "t2"),
        ("把书架收拾一下", "t4"),
        ("flying to Oslo tonight", "m1"),
    ],
)
def test_the_brief_may_call_for_a_task_or_template_in_its_own_words(brief, ref):
    assert [edit.ref for edit in added(brief, quote=brief, ref=ref)] == [ref]


def test_a_new_task_that_exists_is_that_task():
    (edit,) = added("renew passport", quote="renew passport", title="Renew Passport", minutes=10)
    assert (edit.ref, edit.title, edit.minutes) == ("t8", None, None)


def test_a_task_the_brief_does_not_name_is_only_the_models_pick():
    reading = check("sort the shed", edits=[{"op": "add", "quote": "sort the shed", "ref": "t3"}]).reading
    assert (reading.edits, [pick.ref for pick in reading.picks]) == ([], ["t3", "t1"])


@pytest.mark.parametrize("brief", ["buy milk", "no passport errands today"])
def test_a_task_that_is_ruled_out_comes_only_when_asked_for(brief):
    reading = check(
        brief, edits=[{"op": "add", "quote": brief, "ref": "t8"}], picks=[PICK, {"ref": "t8"}]
    ).reading
    assert (reading.edits, [pick.ref for pick in reading.picks]) == ([], ["t1"])


@pytest.mark.parametrize(
    ("brief", "dropped"), [("no exercise", ["t2"]), ("don't skip the gym", []), ("hi", [])]
)
def test_a_drop_needs_words_that_rule_the_task_out(brief, dropped):
    reading = check(brief, edits=[{"op": "drop", "quote": brief, "ref": "t2"}]).reading
    assert [edit.ref for edit in reading.edits] == dropped


@pytest.mark.parametrize(
    ("brief", "minutes", "guessed"),
    [
        ("water the ferns", 15, True),
        ("gym for 15 min, water the ferns", 15, True),
        ("water the ferns at 3", 15, True),
        ("water the ferns for 15 min", 15, False),
        ("water the ferns, half an hour", 30, False),
    ],
)
def test_minutes_the_user_did_not_state_are_guessed(brief, minutes, guessed):
    (edit,) = added(brief, quote="water the ferns", title="Water the ferns", minutes=minutes)
    assert (edit.minutes, edit.guessed) == (minutes, guessed)


def test_a_time_or_repeat_that_nobody_named_is_left_off():
    (edit,) = added("buy milk", quote="buy milk", title="Buy milk", start="10:00", repeat="FREQ=DAILY")
    assert (edit.start, edit.repeat) == (None, None)


def test_picks_keep_their_order_and_estimate_only_what_has_no_estimate():
    picks = [
        {"ref": "t2", "minutes": 50},
        {"ref": "t77"},
        {"ref": "t1", "minutes": 5, "reason": "x\n" * 900},
        PICK,
    ]
    checked = check("", picks=picks, skips=[{"ref": "t1"}, {"ref": "t3", "reason": "No admin on Mondays"}])
    assert [(pick.ref, pick.minutes) for pick in checked.reading.picks] == [("t2", 50), ("t1", None)]
    assert len(checked.reading.picks[1].reason) <= 200
    assert [(skip.ref, skip.reason) for skip in checked.reading.skips] == [("t3", "No admin on Mondays")]
    assert checked.problems == ["picks[1]: 't77' is not a ref that you were given"]


def test_a_long_id_is_picked_by_its_short_ref():
    subject = Subject(ref="0b9c1f6e-58a4-4b1c-9d55-3a1e0c7d2f10", title="Fix the gate")
    request = {"subjects": [subject, *SUBJECTS], "eligible": [subject.ref]}
    assert check("", request, picks=[{"ref": "@1"}]).reading.picks[0].ref == subject.ref


def test_wishes_come_from_the_brief_and_the_manual_and_the_brief_wins():
    wishes = [
        {"quote": "今天有点累", "kind": "energy", "value": "low"},
        {"quote": "五点要走", "kind": "stop_at", "value": "17:00"},
        {"quote": "两点到三点开会", "kind": "busy", "value": "14:00-15:00"},
        {"quote": "I stop at seven", "kind": "stop_at", "value": "19:00"},
        {"quote": "No gym on Mondays.", "kind": "avoid", "value": "exercise"},
        {"quote": "I write best before lunch", "kind": "morning", "value": "writing"},
    ]
    manual = "I write best before lunch. No gym on Mondays. I stop at seven."
    checked = check("今天有点累，两点到三点开会，五点要走", {"manual": manual}, wishes=wishes)
    assert checked.problems == []
    assert checked.reading.wishes == Wishes(
        energy="low",
        stop_at=dt.time(17),
        busy=[{"start": "14:00", "end": "15:00"}],
        avoid=["exercise"],
        slots={"writing": "morning"},
        quotes={"exercise": "No gym on Mondays.", "writing": "I write best before lunch"},
    )


@pytest.mark.parametrize(
    "wish",
    [
        {"quote": "no reports", "kind": "avoid", "value": "report"},
        {"quote": "a bit tired", "kind": "avoid", "value": "report"},
        {"quote": "a bit tired", "kind": "max_cards", "value": "0"},
        {"quote": "a bit tired", "kind": "energy", "value": "sleepy"},
        {"quote": "a bit tired", "kind": "quotes", "value": "x"},
    ],
)
def test_a_wish_needs_support(wish):
    checked = check("a bit tired", wishes=[wish])
    assert checked.reading.wishes == Wishes()
    assert checked.problems[0].startswith("wishes[0]")


@pytest.mark.parametrize(
    "data", [{}, {"picks": []}, {"picks": [{"ref": "t77"}]}, {"picks": "t1", "edits": [7]}]
)
def test_choosing_nothing_from_a_shortlist_with_room_is_nonsense(data):
    checked = check_plan(Answer(data=data), brief_request())
    assert (checked.reading, checked.problems[0]) == (None, "the answer chose nothing usable")


@pytest.mark.parametrize("fields", [{"eligible": []}, {"capacity": Capacity(available_minutes=0)}])
def test_choosing_nothing_is_right_without_candidates_or_room(fields):
    assert check("", fields, picks=[]).reading.engine == "model"
