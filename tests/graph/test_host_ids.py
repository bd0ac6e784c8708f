"""A host that keeps its own tasks, under its own ids and with its own field names."""

import pytest

from daydraft import Planner
from daydraft.tracing.records import from_store
from daydraft.tracing.replay import replay

BID = {"id": "41", "title": "Finish the bid", "due": "2026-03-23"}
STAMPS = {"id": "42", "title": "Buy stamps", "planned_for": "2026-03-23"}


@pytest.fixture
def turn():
    with Planner(now="2026-03-23T08:30") as planner:

        def send(action, **fields):
            return planner.turn({"planner_session_id": "host", "action": action, **fields})

        send.planner = planner
        yield send


@pytest.fixture
def stamps(turn):
    """The id of the card for a task that the host does not have yet."""
    draft = turn("plan", planning_brief={"raw_text": "buy stamps"}, context={"tasks": [BID]})
    return next(card.id for card in draft.cards if card.task_id is None)


def cards(result):
    assert result.error is None
    return {card.task_id: card.status for card in result.cards}


def test_a_task_stored_under_the_hosts_id_keeps_its_one_card(turn, stamps):
    turn("accept", card_ids=[stamps])
    again = turn("plan", context={"tasks": [BID, STAMPS]})
    assert (cards(again), again.task_writes) == ({"41": "editable", "42": "accepted"}, [])
    assert {write.task_id for write in turn("done", card_ids=[stamps]).task_writes} == {"42"}
    assert [turn.differences for turn in replay(from_store(turn.planner.store, "local", "host"))] == [[]] * 4


def test_the_host_can_name_the_id_afterwards_whatever_the_title_has_become(turn, stamps):
    (created,) = turn("accept", card_ids=[stamps]).task_writes
    context = {"tasks": [BID, STAMPS | {"title": "Post office"}]}
    for _ in range(2):
        again = turn("plan", context=context, task_ids={created.task_id: "42"})
        assert cards(again) == {"41": "editable", "42": "accepted"}


def test_the_host_can_name_the_id_beforehand_and_undo_deletes_that(turn, stamps):
    accepted = turn("accept", card_ids=[stamps], task_ids={stamps: "42"})
    assert [(write.op, write.task_id) for write in accepted.task_writes] == [("create", "42")]
    assert [(write.op, write.task_id) for write in turn("undo").task_writes] == [("delete", "42")]


def test_an_id_that_is_taken_is_refused(turn, stamps):
    assert (
        "another task has the id 41"
        in turn("accept", card_ids=[stamps], task_ids={stamps: "41"}).error.message
    )


def test_an_unknown_key_gets_one_warning_that_names_the_likely_one(turn):
    tasks = [{"id": str(number), "title": "Send the tender", "due_date": "2026-03-23"} for number in range(3)]
    context = {"tasks": tasks, "settings": {"colour": "red"}, "user_preferences": {"anything": "is kept"}}
    warned = [
        warning.message for warning in turn("plan", context=context).warnings if warning.code == "unknown_key"
    ]
    assert len(warned) == 2
    assert any("tasks.due_date" in message and "“due”" in message for message in warned)
    assert "unknown_key" not in [warning.code for warning in turn("plan").warnings]


@pytest.mark.parametrize("others", [0, 600])
def test_a_ref_that_is_a_tasks_number_means_that_task_and_not_the_card(turn, others):
    later = {"id": "1", "title": "Clear the loft", "priority": "low", "not_before": "2026-09-01"}
    fillers = [{"id": f"x{n}", "title": f"Chore {n}"} for n in range(others)]
    draft = turn("plan", context={"tasks": [BID, *fillers, later]})
    assert (draft.cards[0].id, draft.cards[0].task_id) == ("c1", "41")
    assert turn("look_up", lookup={"name": "read_task", "ref": "1"}).found["title"] == "Clear the loft"
    result = turn("revise", operations=[{"op": "update", "ref": "1", "waits_for": ["41"]}])
    assert [(write.task_id, write.fields) for write in result.task_writes] == [("1", {"depends_on": ["41"]})]
    assert "1" in cards(turn("plan", operations=[{"op": "add", "ref": "1"}]))


def test_a_pick_by_a_tasks_number_is_that_task(turn):
    turn("plan", context={"tasks": [BID, {"id": "1", "title": "Clear the loft"}]}, picks=[{"ref": "41"}])
    assert set(cards(turn("revise", picks=[{"ref": "41"}, {"ref": "1"}]))) == {"41", "1"}
