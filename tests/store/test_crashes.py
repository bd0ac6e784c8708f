import itertools
import os
import random
import signal
import time

import pytest

from daydraft.store import locks
from tests.support.turns import child, ok, open_day, planner_on, rows, stored_tasks

# Each writes to the tasks or the outcomes as well as to the draft.
CYCLE = (
    ("accept", ["c1"], {}),
    ("accept", ["Buy twine"], {}),
    ("done", ["c1"], {"partly": True, "minutes_spent": 1}),
    ("reopen", ["c1"], {}),
    ("dismiss", ["c2"], {}),
    ("accept", ["c2"], {}),
    ("reopen", ["c2", "Buy twine"], {}),
    ("accept", ["c3"], {}),
    ("undo", [], {}),
)


def step(planner, number):
    action, cards, fields = CYCLE[number % len(CYCLE)]
    return ok(planner, action, *cards, request_id=f"step {number}", **fields)


def everything(planner):
    shown = ok(planner, "show")
    with planner.store.reading("local") as records:
        data = records.context()
    return shown.revision, shown.cards, data, planner.checklist_versions(shown.planner_session_id)


def test_fifty_kills_lose_no_acknowledged_turn_leave_none_half_applied_and_hold_no_lock(
    database, tmp_path, monkeypatch
):
    """The state after each kill must be one that an undisturbed twin goes through."""
    twin_database = tmp_path / "twin.db"
    for location in (database, twin_database):
        open_day(location)
        with planner_on(location) as planner:
            ok(planner, "add", card={"title": "Buy twine", "minutes": 5})
    monkeypatch.setattr(locks, "PATIENCE_SECONDS", 10)

    def work(send, first):
        with planner_on(database) as planner:
            for number in itertools.count(first):
                send(number)
                step(planner, number)

    chance = random.Random(9)
    with planner_on(twin_database) as twin:
        states, started = [everything(twin)], time.perf_counter()
        for number in range(len(CYCLE)):
            step(twin, number)
            states.append(everything(twin))
        turn_seconds = (time.perf_counter() - started) / len(CYCLE)
        under_way = 0
        for kill in range(50):
            with child(work, under_way) as (process, begun):
                under_way = next(begun)
                time.sleep(chance.uniform(0, 3 * turn_seconds))
                process.kill()
                under_way = max(begun, default=under_way)
            assert process.exitcode == -signal.SIGKILL
            while len(states) < under_way + 2:
                step(twin, len(states) - 1)
                states.append(everything(twin))
            with planner_on(database) as planner:
                found = everything(planner)
                # A server may still be finishing the commit that the dead process sent.
                assert found in states[under_way : under_way + 2] or step(planner, under_way).repeated
                # Half the time the next victim is the one to recover, and may die doing it.
                if kill % 2:
                    step(planner, under_way)
                    under_way += 1
                    assert everything(planner) == states[under_way]
    assert under_way > 25


def die_after(node, database, **fields):
    def work(_):
        with planner_on(database) as planner:
            planner.turn(fields, lambda finished: finished == node and os.kill(os.getpid(), signal.SIGKILL))

    with child(work) as (process, _):
        process.join()
    assert process.exitcode == -signal.SIGKILL


@pytest.mark.parametrize(("node", "committed"), [("decide", False), ("emit_cards", True)])
def test_a_turn_happens_wholly_at_its_commit_and_its_retry_is_told_which(database, node, committed):
    open_day(database)
    accept = {"action": "accept", "card_ids": ["c1"], "request_id": "once"}
    die_after(node, database, **accept)
    assert rows(database)["drafts"][0].serial == 1 + committed
    with planner_on(database) as planner:
        card = next(card for card in ok(planner, "show").cards if card.id == "c1")
        assert (card.status == "accepted") is committed
        assert bool(stored_tasks(planner)[card.task_id].planned_for) is committed
        retried = planner.turn(accept)
    assert (retried.error, retried.repeated, retried.revision) == (None, committed, 2)


def test_a_draft_on_a_hosts_context_survives_dying_after_each_commit(database):
    draft = {"planner_session_id": "hosted"}
    context = {"tasks": [{"id": "h1", "title": "Wax the skis", "minutes": 30}]}
    die_after("emit_cards", database, context=context, **draft)
    die_after("emit_cards", database, action="done", card_ids=["c1"], partly=True, minutes_spent=5, **draft)
    with planner_on(database) as planner:
        planner.turn({"action": "edit", "card_ids": ["c1"], "card": {"slot": "evening"}, **draft})
        result = planner.turn(
            {"action": "done", "card_ids": ["c1"], "partly": True, "minutes_spent": 7, **draft}
        )
        assert result.task_writes[0].fields["minutes_done"] == 12
        assert stored_tasks(planner) == {}
