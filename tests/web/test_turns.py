import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from daydraft.domain.models.cards import Usage
from daydraft.language.model import Answer
from daydraft.state.result import Result
from daydraft.store import tokens
from daydraft.web.access import Access
from tests.support.web import ClockedPlanner, bearer, serving

BRIEF = {"planning_brief": {"raw_text": "call the bank for 20 minutes"}}


def events(response):
    blocks = [dict(line.split(": ", 1) for line in b.split("\n")) for b in response.text.split("\n\n") if b]
    return [(block["event"], json.loads(block["data"])) for block in blocks if "event" in block]


def test_a_reload_finds_no_draft_without_an_error_and_later_the_current_one(client):
    before = client.get("/api/day")
    assert (before.status_code, before.json()["draft"], before.json()["empty"]) == (200, None, True)
    planned = client.post("/api/turn", json=BRIEF).json()
    shown = client.get("/api/day").json()["draft"]
    assert (shown["planner_session_id"], shown["cards"]) == (planned["planner_session_id"], planned["cards"])
    assert client.get("/api/day?date=2026-03-24").json()["draft"] is None


def test_the_day_is_the_users_and_not_the_servers(client, planner):
    planner.instant = "2026-03-23T22:30:00+00:00"
    client.patch("/api/settings", json={"timezone": "Asia/Shanghai"})
    day = client.get("/api/day").json()
    assert (day["today"], day["now"]) == ("2026-03-24", "2026-03-24T06:30:00+08:00")


@pytest.mark.parametrize(
    ("turn", "status", "code"),
    [
        ({"action": "accept", "card_ids": ["c99"]}, 404, "card_not_found"),
        ({"action": "accept", "card_ids": ["c1"], "expected_revision": 7}, 409, "conflict"),
        ({"action": "revise", "latest_user_instruction": "x" * 4001}, 413, "too_large"),
        ({"action": "juggle"}, 422, "invalid_input"),
    ],
)
def test_a_failed_turn_has_its_status_and_the_draft_as_it_was(client, turn, status, code):
    planned = client.post("/api/turn", json=BRIEF).json()
    failed = client.post("/api/turn", json=turn | {"planner_session_id": planned["planner_session_id"]})
    assert (failed.status_code, failed.json()["error"]["code"]) == (status, code)
    assert failed.json()["cards"] == planned["cards"]


def test_an_unknown_draft_is_404(client):
    failed = client.post("/api/turn", json={"action": "show", "planner_session_id": "nowhere"})
    assert (failed.status_code, failed.json()["error"]["code"]) == (404, "session_not_found")


@pytest.mark.parametrize("path", ["/api/turn", "/api/turn/stream"])
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"null", b"\xff\xfe\x00", b"[" * 100_000])
def test_a_body_that_is_no_turn_is_answered_with_a_result(client, path, body):
    failed = client.post(path, content=body, headers={"Content-Type": "application/json"})
    assert failed.status_code == 422
    assert failed.json().keys() == Result.model_fields.keys()
    assert failed.json()["error"]["code"] == "invalid_input"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/api/turn", {"context": {"user_preferences": {"odd": "\ud800"}}}),
        ("POST", "/api/tasks", {"title": "Odd", "\ud800": 1}),
        ("PATCH", "/api/preferences", {"odd": "\ud800"}),
        ("PUT", "/api/manual", {"model_text": "\ud800"}),
    ],
)
def test_half_a_surrogate_pair_is_invalid_input(client, method, path, body):
    json_type = {"Content-Type": "application/json"}
    assert client.request(method, path, content=json.dumps(body), headers=json_type).status_code == 422


def test_a_fault_ends_the_stream_with_an_event_and_shows_no_details(client, planner, monkeypatch):
    monkeypatch.setattr(planner, "turn", lambda turn, on_node: {}["private detail"])
    answer = client.post("/api/turn/stream", json=BRIEF)
    assert [(name, data["error"]["code"]) for name, data in events(answer)] == [("fault", "internal_error")]
    assert "private detail" not in answer.text


def test_a_broken_database_is_503(client, planner):
    with planner.store.transaction(lock="test") as connection:
        connection.exec_driver_sql("DROP TABLE documents")
    for failed in (client.post("/api/turn", json=BRIEF), client.get("/api/tasks")):
        assert (failed.status_code, failed.json()["error"]["code"]) == (503, "store_unavailable")


def test_the_stream_tags_each_node_and_ends_with_the_result(client):
    *progress, (last, result) = events(client.post("/api/turn/stream", json=BRIEF))
    assert (last, len(result["cards"])) == ("result", 1)
    nodes = ["read_turn", "collect_context", "pool_candidates", "rank", "emit_cards"]
    assert progress == [("node", {"request_id": result["request_id"], "node": node}) for node in nodes]


def test_the_stream_delivers_a_failed_turn_as_its_result(client):
    name, result = events(client.post("/api/turn/stream", json={"action": "show", "request_id": "r1"}))[-1]
    assert (name, result["request_id"], result["error"]["code"]) == ("result", "r1", "session_not_found")


def test_a_retry_is_not_applied_twice(client):
    client.post("/api/turn", json=BRIEF)
    turn = {"action": "add", "card": {"title": "Post the parcel"}, "request_id": "r", "expected_revision": 1}
    first, second = (client.post("/api/turn", json=turn).json() for _ in range(2))
    assert (second["repeated"], second["revision"], second["cards"]) == (True, 2, first["cards"])


class WaitingModel:
    """Answers nobody until everybody has asked, and then only when the test lets it."""

    name = "waiting"

    def __init__(self, callers):
        self.all_asked = threading.Barrier(callers + 1)
        self.released = threading.Event()

    def ask(self, prompt):
        self.all_asked.wait(60)
        self.released.wait(60)
        return Answer(data=None, failure="it only waits", usage=Usage())


def test_fifty_users_wait_for_the_model_together_and_hold_nobody_up():
    model = WaitingModel(50)
    with (
        ClockedPlanner(model=model) as planner,
        serving(planner, Access(require_tokens=True)) as url,
        httpx2.Client(base_url=url, timeout=90, trust_env=False) as http,
        ThreadPoolExecutor(50) as pool,
    ):
        users = [bearer(tokens.create(planner.store, f"user{n}")[1]) for n in range(50)]
        turns = [pool.submit(http.post, "/api/turn", json=BRIEF, headers=user) for user in users]
        model.all_asked.wait(60)
        added = http.post("/api/tasks", json={"title": "Meanwhile"}, headers=users[0])
        none_finished = not any(turn.done() for turn in turns)
        model.released.set()
        assert (added.status_code, none_finished) == (201, True)
        assert [len(turn.result().json()["cards"]) > 0 for turn in turns] == [True] * 50


def test_progress_arrives_while_the_model_works_and_a_client_that_leaves_loses_nothing():
    model = WaitingModel(1)
    turn = BRIEF | {"request_id": "r1", "planner_session_id": "day"}
    with (
        ClockedPlanner(model=model) as planner,
        serving(planner) as url,
        httpx2.Client(base_url=url, timeout=90, trust_env=False) as http,
    ):
        with http.stream("POST", "/api/turn/stream", json=turn) as stream:
            assert next(stream.iter_lines()) == "event: node"
            model.all_asked.wait(60)
        model.released.set()
        again = http.post("/api/turn", json=turn).json()
    assert (again["repeated"], again["revision"], len(again["cards"])) == (True, 1, 1)
