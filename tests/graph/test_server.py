"""The planner on a real `langgraph dev`, driven with `langgraph_sdk`."""

import uuid
from contextlib import closing

import httpx2
import pytest

from daydraft import Planner, Result
from daydraft.services import Library
from daydraft.services.tasks import TaskFields
from daydraft.store import Store
from daydraft.tracing.records import from_store
from daydraft.tracing.replay import replay
from tests.support.examples import examples

pytestmark = pytest.mark.xdist_group("studio")

NOW = "2026-03-23T08:30:00+01:00"
CONTEXT = {
    "settings": {"timezone": "Europe/Berlin"},
    "tasks": [
        {"id": "bid", "title": "Finish the bid", "minutes": 60, "due": "2026-03-23"},
        {"id": "swim", "title": "Swim", "minutes": 45, "planned_for": "2026-03-23"},
    ],
}


def card(result, title):
    return next(card for card in result["cards"] if title in card["title"].lower())


def before(studio, thread, node):
    """The latest checkpoint at which that node was next."""
    history = studio.client.threads.get_history(thread.id, limit=50)
    return next(state["checkpoint"] for state in history if state["next"] == [node])


def test_the_host_example_drafts_a_day_and_opens_no_database(studio):
    assert studio.example.returncode == 0, studio.example.stderr
    assert "Refused: card_not_found" in studio.example.stdout
    assert "Planned for today: ['Buy stamps', 'Order toner', 'Send the tender']" in studio.example.stdout
    assert not studio.example_made_a_database


def test_the_manuals_server_example_runs(studio):
    (code,) = [code for code in examples("integrating.md", "python") if "langgraph_sdk" in code]
    names = {}
    exec(code.replace("http://127.0.0.1:2024", studio.url), names)
    assert [write["task_id"] for write in names["result"]["task_writes"]] == ["41"]


@pytest.mark.parametrize("graph", ["planner", "runner"])
def test_a_graph_draws_whole_and_its_form_explains_itself(studio, graph):
    (assistant,) = studio.client.assistants.search(graph_id=graph)
    drawing = studio.client.assistants.get_graph(assistant["assistant_id"])
    nodes = {node["id"] for node in drawing["nodes"]}
    assert {edge["source"] for edge in drawing["edges"]} == nodes - {"__end__"}
    assert {edge["target"] for edge in drawing["edges"]} == nodes - {"__start__"}
    # A router without named targets is drawn with an edge to every node, or to none.
    assert len(drawing["edges"]) <= 2.5 * len(nodes)
    form = studio.client.assistants.get_schemas(assistant["assistant_id"])["input_schema"]
    assert not form.get("required")
    assert [name for name, field in form["properties"].items() if not field.get("description")] == []


def test_an_untouched_form_plans_the_sample_week(studio):
    (assistant,) = studio.client.assistants.search(graph_id="planner")
    schemas = studio.client.assistants.get_schemas(assistant["assistant_id"])
    defaults = {
        name: field.get("default", "") for name, field in schemas["input_schema"]["properties"].items()
    }
    empty, filled = studio.thread()(), studio.thread()(**defaults)
    assert (empty["error"], empty["date"]) == (None, "2026-03-23")
    assert len(empty["cards"]) >= 3
    assert filled["cards"] == empty["cards"]
    assert empty.keys() == Result.model_fields.keys() == schemas["output_schema"]["properties"].keys()


def test_the_runners_untouched_form_executes_nothing(studio):
    assert studio.client.runs.wait(None, "runner", input={})["exit"] == "dry_run"


def test_a_whole_draft_goes_as_it_does_in_process_bad_input_included(studio):
    turns = [
        ("session_not_found", {"action": "show"}),
        (None, {"planning_brief": {"raw_text": "下午去银行办卡"}, "context": CONTEXT}),
        (None, {"action": "accept", "card_ids": ["bid"]}),
        ("invalid_input", {"action": "explode", "card_ids": 7, "context": {"tasks": "none"}}),
        ("too_large", {"action": "revise", "latest_user_instruction": "x" * 4001}),
        (None, {"action": "revise", "latest_user_instruction": "drop swim"}),
        # Neither the last run's instruction nor its cards may be taken for this one's.
        ("invalid_input", {"action": "revise"}),
        ("card_not_found", {"action": "accept", "card_ids": ["c99"]}),
        ("conflict", {"action": "undo", "expected_revision": 1}),
        (None, {"action": "undo", "request_id": "twice"}),
        (None, {"action": "undo", "request_id": "twice"}),
        (None, {"action": "done", "card_ids": ["bid"]}),
    ]
    turn, results = studio.thread(), []
    with Planner() as planner:
        for number, (code, fields) in enumerate(turns):
            given = {"request_id": f"r{number}", "planner_session_id": turn.id, "now": NOW, **fields}
            served, local = turn(**given), planner.turn(given).model_dump(mode="json")
            assert (served["error"] or {}).get("code") == code, served["error"]
            assert (served["cards"], served["revision"]) == (local["cards"], local["revision"])
            assert code or served == local
            results.append(served)
    assert [result["revision"] for result in results] == [0, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5]
    assert card(results[5], "swim")["status"] == "dismissed"
    assert results[10]["repeated"]
    assert card(results[-1], "bid")["progress"] == "done"


def test_a_thread_outlives_input_that_is_no_turn_and_callers_who_do_not_own_it(studio):
    turn = studio.thread()
    planned = turn(context={}, user_id="ana", planning_brief={"raw_text": "buy stamps"})
    with pytest.raises(Exception, match="Expected dict"):
        studio.client.runs.wait(turn.id, "planner", input="hello")
    foreign = turn(action="show", user_id="ben")
    assert (foreign["error"]["code"], foreign["cards"]) == ("session_not_found", [])
    assert turn(action="show", planner_session_id=str(uuid.uuid4()))["error"]["code"] == "invalid_input"
    accepted = turn(action="accept", card_ids=["all"], memory={"__overwrite__": {}})
    assert (accepted["planner_session_id"], accepted["revision"]) == (turn.id, 2)
    assert [write["fields"]["title"] for write in accepted["task_writes"]] == [planned["cards"][0]["title"]]


def test_a_fork_writes_no_task_twice_and_none_from_stale_data(studio):
    turn = studio.thread()
    turn(user_id="fay", planning_brief={"raw_text": "buy stamps"})
    planned = studio.client.threads.get_state(turn.id)["checkpoint"]
    (write,) = turn(action="accept", card_ids=["all"])["task_writes"]
    uncommitted, once = before(studio, turn, "emit_cards"), studio.tasks("fay")

    def run_again(checkpoint):
        return studio.client.runs.wait(turn.id, "planner", input=None, checkpoint=checkpoint)

    assert run_again(uncommitted)["error"] is None
    fork = turn({"checkpoint": planned}, action="accept", card_ids=["all"])
    assert (fork["error"], fork["revision"]) == (None, 2)
    assert studio.tasks("fay") == once
    assert list(once) == [write["task_id"]]

    with closing(Store(studio.database)) as store:
        Library(store, "fay").tasks.edit(write["task_id"], TaskFields(title="Buy airmail stamps"))
        assert run_again(uncommitted)["error"]["code"] == "conflict"
        assert [task.title for task in studio.tasks("fay").values()] == ["Buy airmail stamps"]
        assert [replayed.differences for replayed in replay(from_store(store, "fay", turn.id))] == [[]] * 4


def test_each_run_is_one_redacted_trace_with_its_ids(studio):
    turn = studio.thread()
    results = [
        turn(context={}, planning_brief={"raw_text": "feed the quokka"}),
        turn({"metadata": {"note": "quokka"}}, action="quokka", request_id="mine"),
    ]
    assert "quokka" in results[0]["cards"][0]["title"]
    roots = studio.langsmith.roots(2, thread_id=turn.id)
    for root, result in zip(roots, results, strict=True):
        runs = studio.langsmith.runs_of(root["trace_id"])
        ids = {(run["metadata"]["request_id"], run["metadata"]["planner_session_id"]) for run in runs}
        assert ids == {(result["request_id"], turn.id)}
    # With a project of the caller's own, the server drops the client of the tracing context.
    turn({"langsmith_tracing": {"project_name": "other"}}, action="show")
    assert "other" in {root["session_name"] for root in studio.langsmith.roots(4, thread_id=turn.id)}
    assert b"quokka" not in studio.langsmith.sent


def test_only_studios_pages_may_call_the_server_from_a_browser(studio):
    def allowed(origin):
        headers = {"origin": origin, "access-control-request-method": "POST"}
        return httpx2.options(f"{studio.url}/threads", headers=headers, trust_env=False).is_success

    assert all(allowed(f"https://{region}smith.langchain.com") for region in ("", "eu.", "aws.", "apac."))
    assert not allowed("https://example.org")
