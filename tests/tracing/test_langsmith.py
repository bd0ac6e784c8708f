"""The real langsmith client against a stand-in on loopback."""

import json
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langsmith import tracing_context

from daydraft import Planner
from daydraft.config import Config
from daydraft.domain.actions import turns
from daydraft.tracing import uploader
from tests.support import endpoint as model
from tests.support import langsmith as service
from tests.support.cli import daydraft, ok
from tests.tracing.days import command, delivered, short_day

CANARY = "zqcanary"


def test_a_turn_is_one_trace_and_a_draft_one_thread(langsmith, endpoint):
    results = short_day()
    roots = langsmith.roots(3)
    assert [(root["name"], root["session_name"]) for root in roots] == [("planner", service.PROJECT)] * 3
    for root, result in zip(roots, results, strict=True):
        ids = [result.request_id, result.planner_session_id, result.planner_session_id]
        for run in langsmith.runs_of(root["id"]):
            assert [
                run["metadata"][name] for name in ("request_id", "planner_session_id", "thread_id")
            ] == ids
            assert run["end_time"]
    runs = {run["name"]: run for run in langsmith.runs_of(roots[0]["id"])}
    assert {"read_turn", "collect_context", "pool_candidates", "rank", "emit_cards"} <= runs.keys()
    assert [run["parent_run_id"] for run in runs.values() if run["run_type"] == "llm"] == [runs["rank"]["id"]]
    assert roots[0]["id"] in ok("trace").out


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_a_trace_or_a_thread_replays_from_langsmith_alone(langsmith, endpoint, tmp_path):
    draft = short_day()[0].planner_session_id
    daydraft("accept", "99")
    ok("show")
    originals = langsmith.roots(5)
    asked = len(endpoint.requests)
    elsewhere = ("--langsmith", "--db", tmp_path / "other.db")
    assert "1 of 1" in ok("replay", originals[1]["id"], "--check", *elsewhere).out
    for _ in range(2):
        turns = ok("replay", draft, "--check", "--json", *elsewhere).json["turns"]
        assert [turn["action"] for turn in turns] == ["plan", "revise", "accept", "accept"]
        delivered()
    assert turns[-1]["result"]["error"]["code"] == "card_not_found"
    assert "asked scripted" in ok("trace", draft, *elsewhere).out
    assert "nothing to replay" in daydraft("replay", originals[4]["id"], *elsewhere).err
    assert "no trace or thread" in daydraft("replay", "unheard-of", *elsewhere).err
    assert len(endpoint.requests) == asked


def test_a_replay_is_a_trace_that_names_its_original(langsmith):
    short_day()
    ok("replay")
    roots = langsmith.roots(6)
    assert [root["metadata"]["replay_of"] for root in roots[3:]] == [root["id"] for root in roots[:3]]
    assert len({root["metadata"]["thread_id"] for root in roots}) == 2


def personal_day(endpoint, monkeypatch):
    """The canary stands wherever a user, a host, a model or an exception can put text."""
    task = {"id": CANARY, "title": CANARY, "notes": CANARY, "tags": [CANARY], "project": CANARY}
    context = {
        "tasks": [task | {"planned_for": "2026-03-23"}],
        "events": [{"title": CANARY, "start": "2026-03-23T10:00", "end": "2026-03-23T11:00"}],
        "user_preferences": {CANARY: CANARY, "code": CANARY},
        "private_manual": {"model_text": CANARY},
    }
    picks = model.answer(picks=[{"ref": CANARY, "reason": f"Because of {CANARY}"}])
    endpoint.script(picks, model.error(404, CANARY))
    with Planner(user=CANARY) as planner:
        planned = planner.turn({"context": context, "planning_brief": {"raw_text": CANARY}})
        draft = {"planner_session_id": planned.planner_session_id}
        for turn in (
            {"action": "revise", "latest_user_instruction": CANARY},
            {"action": "accept", "card_ids": [f"no {CANARY} at all here"]},
            {"action": "accept", "card_ids": ["1"]},
            {"action": "block", "card_ids": ["1"], "reason": CANARY},
            {"action": "why", "task_id": CANARY},
            {"action": "close", "leftovers": {CANARY: "drop"}},
        ):
            planner.turn(draft | turn)
        with monkeypatch.context() as patch, pytest.raises(KeyError):
            patch.setattr(turns, "plan", lambda *_: {}[CANARY])
            planner.turn(draft)
    ok("replay", "--user", CANARY)
    ok("run", "--example", "--dry-run", "--verify", f"echo {CANARY}")
    delivered()
    return planned


def test_without_redaction_the_canary_is_in_every_kind_of_field(langsmith, endpoint, monkeypatch):
    personal_day(endpoint, monkeypatch)
    places = {
        (run["run_type"], field)
        for run in langsmith.runs.values()
        for field in ("inputs", "outputs", "error")
        if CANARY in json.dumps(run.get(field))
    }
    assert len(places) == 6
    assert CANARY in json.dumps([root for root in langsmith.roots() if root["name"] == "runner"])


@pytest.mark.parametrize("switch", ["1", "yes please"])
def test_with_redaction_no_byte_of_personal_text_is_sent(langsmith, endpoint, monkeypatch, switch):
    monkeypatch.setenv("DAYDRAFT_TRACE_REDACT", switch)
    planned = personal_day(endpoint, monkeypatch)
    assert CANARY.encode() not in langsmith.sent.lower()
    roots = langsmith.roots(8, thread_id=planned.planner_session_id)
    assert roots[0]["outputs"]["cards"][0]["source"] == "today"
    assert roots[0]["metadata"]["request_id"] == planned.request_id
    assert roots[-1]["error"] == "KeyError"
    assert "runner" in {root["name"] for root in langsmith.roots()}
    ran = daydraft("replay", roots[0]["id"], "--langsmith")
    assert (ran.code, "cannot be replayed" in ran.err, "redacted" in ran.err) == (2, True, True)


def test_no_key_or_password_is_in_a_trace_or_an_export(langsmith, endpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url.replace("//", "//me:proxy-password@"))
    monkeypatch.setenv("LANGSMITH_NOTE", service.KEY)
    endpoint.script(model.error(404, f"No such model for {model.KEY}"))
    with Planner() as planner:
        planner.turn({"planning_brief": {"raw_text": f"rotate {model.KEY} and {service.KEY}"}})
    ok("trace", "--export", tmp_path / "day.json")
    delivered()
    for sent in (langsmith.sent.decode(), (tmp_path / "day.json").read_text()):
        assert "rotate [key] and [key]" in sent
        assert not [secret for secret in (model.KEY, service.KEY, "proxy-password") if secret in sent]


@pytest.mark.parametrize("switch", ["", "false"])
def test_a_key_alone_sends_nothing(langsmith, monkeypatch, switch):
    with monkeypatch.context() as patch:
        patch.setenv("LANGSMITH_TRACING", switch)
        short_day()
        ok("replay")
    with tracing_context(enabled=False):
        ok("undo")
    delivered()
    assert langsmith.requests == []


def test_the_switch_alone_names_nowhere_to_send_to(monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    assert uploader.uploader_for(Config.from_env().tracing) is None


@pytest.mark.parametrize("fault", ["hangs", "refuses", "is down"])
def test_a_langsmith_in_trouble_holds_up_neither_turns_nor_the_exit(langsmith, fault):
    langsmith.hangs, langsmith.status = fault == "hangs", 403
    if fault == "is down":
        langsmith.__exit__()
    # The stand-in never lets go of a hanging request, so ending at all shows that nothing waits for it.
    ran = command("turn", input="{}\n" * 3, timeout=55)
    assert ran.returncode == 0
    assert [json.loads(result)["error"] for result in ran.stdout.splitlines()] == [None] * 3
    (complaint,) = ran.stderr.splitlines()
    assert "did not reach LangSmith" in complaint


def test_a_command_delivers_its_traces_before_it_exits(langsmith):
    assert command("turn", input="{}\n" * 12).stderr == ""
    assert len(langsmith.roots()) == 12


def test_a_model_call_that_outlasts_its_turn_does_not_hold_back_the_trace(langsmith, endpoint, monkeypatch):
    short_day()
    monkeypatch.setenv("DAYDRAFT_MODEL_TIMEOUT", "1")
    endpoint.script(model.completion("{}" + " " * 10_000, drip=0.9))
    with Planner() as planner:
        request_id = planner.turn({}).request_id
    (root,) = langsmith.roots(1, request_id=request_id)
    assert all(run["end_time"] for run in langsmith.runs_of(root["id"]))


def test_a_failed_read_is_an_error_without_the_key(langsmith, monkeypatch):
    monkeypatch.setenv("LANGSMITH_PROJECT", "missing")
    assert "no project 'missing'" in daydraft("replay", "x", "--langsmith").err
    langsmith.status = 401
    ran = daydraft("replay", "x", "--langsmith")
    assert (ran.code, ran.err) == (1, "LangSmith could not be read (LangSmithAuthError).\n")


def test_a_turn_inside_a_hosts_graph_is_still_its_own_trace_and_draft(langsmith):
    class Host(TypedDict):
        revision: int

    with Planner() as planner:

        def node(state):
            planner.turn({"planning_brief": {"raw_text": "buy stamps"}})
            return {"revision": planner.turn({"action": "accept", "card_ids": ["1"]}).revision}

        host = StateGraph(Host).add_node(node).add_edge(START, "node").compile(InMemorySaver(), name="host")
        with uploader.traced(planner.config.tracing):
            assert host.invoke({"revision": 0}, {"configurable": {"thread_id": "h"}}) == {"revision": 2}
        assert planner.turn({"action": "show"}).revision == 2
    assert [root["name"] for root in langsmith.roots(4)] == ["host", "planner", "planner", "planner"]
