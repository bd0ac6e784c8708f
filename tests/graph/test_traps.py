"""Ways in which a LangGraph graph goes wrong, tried on the bare graph, as a server runs it."""

import inspect
import json
import os
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from daydraft import Planner
from daydraft.config import Config
from daydraft.domain.actions import turns
from daydraft.domain.models.tasks import Task
from daydraft.graph import planner
from daydraft.nodes import emit_cards
from daydraft.state.channels import CLEARED
from daydraft.state.memory import FORMAT
from daydraft.store import Store

THREAD = {"configurable": {"thread_id": "0b0e8a52-6f1c-4c0e-9d55-7d3f3c1e2a10"}}
BRIEF = {"planning_brief": {"raw_text": "buy stamps, call the bank"}}
ACCEPT = {"action": "accept", "card_ids": ["1"]}


@pytest.fixture
def graph(monkeypatch):
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-23T08:30:00")
    return planner.builder.compile(InMemorySaver())


@pytest.fixture
def store():
    opened = Store(Config.from_env().db)
    yield opened
    opened.close()


def titles(store):
    with store.reading("local") as records:
        return [task.title for task in records.context().tasks]


@pytest.mark.parametrize("value", [7, "x", [[]], {"a": None}, "\ud800"], ids=range(5))
def test_no_value_of_any_field_breaks_the_thread(graph, value):
    graph.invoke(BRIEF, THREAD)
    for name in planner.Turn.model_fields:
        assert graph.invoke({"action": "revise", name: value}, THREAD)["request_id"]
    assert graph.invoke(ACCEPT, THREAD)["error"] is None


@pytest.mark.parametrize("junk", [None, 7, {}, {"serial": "x"}, {"serial": 99}])
def test_the_reducer_ignores_what_is_no_commit(graph, junk):
    graph.invoke(BRIEF, THREAD)
    graph.update_state(THREAD, {"memory": junk}, "emit_cards")
    assert graph.invoke(ACCEPT, THREAD)["revision"] == 2


def test_no_field_of_a_turn_or_result_is_seen_by_the_next_run(graph):
    first = graph.invoke(BRIEF | {"request_id": "one", "now": "2026-03-23T17:00"}, THREAD)
    graph.invoke({"action": "dismiss", "card_ids": ["1"], "expected_revision": "no"}, THREAD)
    assert "needs card_ids" in graph.invoke({"action": "dismiss"}, THREAD)["error"]["message"]
    shown = graph.invoke({"action": "show"}, THREAD)
    assert (shown["error"], shown["changes"], shown["repeated"]) == (None, [], False)
    assert shown["request_id"] != "one"
    assert shown["capacity"]["available_minutes"] > first["capacity"]["available_minutes"]


def test_no_turn_stops_at_an_interrupt_so_a_resume_has_nothing_to_wedge(graph):
    for turn in (BRIEF, {"action": "revise", "latest_user_instruction": "hmm"}, ACCEPT, Command(resume="?")):
        graph.invoke(turn, THREAD)
        state = graph.get_state(THREAD)
        assert (state.next, state.interrupts) == ((), ())
    assert graph.invoke({"action": "undo"}, THREAD)["revision"] == 3


def test_every_checkpoint_is_plain_json_with_a_format(graph):
    for turn in (BRIEF | {"context": {"tasks": [{"id": "a", "title": "Swim", "due": "2026-03-24"}]}}, ACCEPT):
        graph.invoke(turn, THREAD)
    states = [saved.checkpoint["channel_values"] for saved in graph.checkpointer.list(THREAD)]
    assert json.loads(json.dumps(states)) == states
    assert states[0]["memory"]["format"] == FORMAT


def test_a_node_that_raises_leaves_nothing_for_the_next_turn(graph, store, monkeypatch):
    planned = graph.invoke(BRIEF, THREAD)
    for module, name, turn in ((emit_cards, "view", ACCEPT), (turns, "finalize", {})):
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(module, name, lambda *_, **__: 1 / 0)
            graph.invoke(turn, THREAD)
        shown = graph.invoke({"action": "show"}, THREAD)
        assert (shown["revision"], shown["cards"], titles(store)) == (1, planned["cards"], [])


def test_an_accept_whose_checkpoint_was_lost_heals_when_it_is_sent_again(graph, store):
    graph.invoke(BRIEF, THREAD)
    planned = graph.get_state(THREAD).config
    for _ in range(2):
        assert graph.invoke(ACCEPT, planned)["cards"][0]["status"] == "accepted"
    assert titles(store) == ["Buy stamps"]


def test_the_task_list_enters_no_channel(graph, store):
    def largest(user, count):
        with store.writing(user) as records:
            records.put_tasks([Task(id=f"t{n:04}", title=f"Chore {n:04}") for n in range(count)])
        config = {"configurable": {"thread_id": user}}
        graph.invoke({"user_id": user}, config)
        assert not any(graph.get_state(config).values[name] for name in CLEARED)
        return max(len(json.dumps(state.values)) for state in graph.get_state_history(config))

    assert largest("many", 2000) <= 1.1 * largest("few", 200)


def test_the_exported_graph_is_bare_and_its_nodes_are_sync_and_keep_their_names():
    assert planner.graph.checkpointer is None
    assert list(planner.builder.nodes) == [
        *("read_turn", "collect_context", "pool_candidates", "rank", "revise", "look_up", "check_revision"),
        *("decide", "observe", "explain", "emit_cards"),
    ]
    assert not any(inspect.iscoroutinefunction(node.runnable.func) for node in planner.builder.nodes.values())
    assert all(node.runnable.func for node in planner.builder.nodes.values())


def test_no_custom_app_bypasses_the_servers_auth():
    assert "app" not in json.loads((Path(__file__).parents[2] / "langgraph.json").read_text())["http"]


def test_an_empty_context_is_a_context_and_opens_no_store(graph):
    swim = {"tasks": [{"id": "a", "title": "Swim"}]}
    cards = [len(graph.invoke({"context": context}, THREAD)["cards"]) for context in ({}, swim, {})]
    assert cards == [0, 1, 0]
    assert not Path(os.environ["DAYDRAFT_DB"]).exists()


def test_a_host_that_lost_an_answer_gets_the_writes_again_but_never_older_ones(graph):
    with Planner() as api:
        session = {"planner_session_id": THREAD["configurable"]["thread_id"]}
        for send in (
            lambda turn: graph.invoke(turn, THREAD),
            lambda turn: api.turn(turn | session).model_dump(),
        ):
            send(BRIEF | {"context": {}})
            accept = ACCEPT | {"request_id": "lost"}
            first, retried = send(accept), send(accept)
            assert retried["repeated"]
            assert retried["task_writes"] == first["task_writes"] != []
            send({"action": "undo"})
            assert send(accept)["task_writes"] == []
