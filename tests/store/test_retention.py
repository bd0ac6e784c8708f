import datetime as dt

from daydraft.state.ids import thread_of
from daydraft.store import journal
from daydraft.store.journal import DraftRow, Journal
from daydraft.store.tables import drafts
from tests.support.turns import SESSION, ok, open_day, planner_on, rows, turn


def test_a_turn_that_changes_nothing_writes_nothing(database):
    open_day(database)
    with planner_on(database) as planner:
        ok(planner, "accept", "c1", request_id="once")
        before = rows(database)
        ok(planner, "show")
        ok(planner, "today")
        ok(planner, "why", task_id="t1")
        assert ok(planner, "accept", "c1", request_id="once").repeated
        assert turn(planner, "accept", "c9").error.code == "card_not_found"
        assert turn(planner, "undo", expected_revision=1).error.code == "conflict"
        assert turn(planner, "undo", planner_session_id="unknown").error.code == "session_not_found"
    assert rows(database) == before


def test_a_long_draft_keeps_one_checkpoint_few_records_and_every_request_id(database, monkeypatch):
    monkeypatch.setattr(journal, "RECORDS_KEPT", 3)
    monkeypatch.setattr("daydraft.state.memory.REQUESTS_KEPT", 3)
    open_day(database)
    with planner_on(database) as planner:
        ok(planner, "plan", user_id="quiet")
        for number in range(20):
            ok(planner, ("accept", "reopen")[number % 2], "c1", request_id=f"turn {number}")
        stored = rows(database)
        retried = ok(planner, "accept", "c1", request_id="turn 0")
    assert (retried.repeated, retried.revision) == (True, 21)
    kept = {user: {r.request_id for r in stored["turns"] if r.user_id == user} for user in ("local", "quiet")}
    assert (kept["local"], len(kept["quiet"])) == ({"turn 17", "turn 18", "turn 19"}, 1)
    assert len(stored["checkpoints"]) == 2
    assert len(stored.get("checkpoint_blobs", ())) <= 2


def test_an_old_draft_goes_with_all_that_is_its_own_when_a_new_one_opens(database):
    open_day(database)
    old, recent = thread_of("local", SESSION), thread_of("local", "recent")
    with planner_on(database) as planner:
        ok(planner, "accept", "c1")
        ok(planner, "plan", planner_session_id="recent")
        with planner.store.writing("local") as records:
            for thread, days in ((old, 91), (recent, 89)):
                age = int(dt.timedelta(days=days).total_seconds() * 1e9)
                aged = (
                    drafts.update().where(drafts.c.thread_id == thread).values(touched=drafts.c.touched - age)
                )
                records.connection.execute(aged)
        before = rows(database)
        ok(planner, "plan", user_id="someone else")
        assert turn(planner, "show").error.code == "session_not_found"
        assert ok(planner, "show", planner_session_id="recent").cards
    after = rows(database)
    holding = {table for table, found in before.items() if old in str(found)}
    assert holding >= {"drafts", "requests", "turns", "documents", "checkpoints"}
    assert old not in str(after)
    assert (after["tasks"], after["outcomes"]) == (before["tasks"], before["outcomes"])


def test_a_retry_that_names_no_draft_finds_its_own_after_another_became_current(database):
    open_day(database)
    retry = {"action": "accept", "card_ids": ["c1"], "request_id": "once"}
    with planner_on(database) as planner:
        planner.turn(retry)
        ok(planner, "plan", planner_session_id="newer")
        result = planner.turn(retry)
    assert (result.repeated, result.planner_session_id) == (True, SESSION)


def test_a_draft_that_a_langgraph_server_keeps_is_never_current(database):
    open_day(database)
    with planner_on(database) as planner:
        with planner.store.writing("local") as records:
            for request in ("first", "second"):
                Journal(records).commit(
                    DraftRow("studio", "local", "studio", "2026-05-11", False), request, {}
                )
        assert planner.current_session() == SESSION
