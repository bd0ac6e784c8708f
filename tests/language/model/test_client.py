import json
import logging
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

import daydraft.language.model.provider  # noqa: F401 (loaded now, so that it takes none of a short deadline)
from daydraft.config import Config
from daydraft.domain.models.cards import Usage
from daydraft.language.model import Prompt, connect
from tests.support.endpoint import KEY, Reply, answer, completion, error

SCHEMA = {"type": "object", "properties": {"operations": {"type": "array"}}}
PROMPT = Prompt("plan", "Choose.", '{"planning_brief": ""}', SCHEMA)
NO_SCHEMAS = error(400, "This response_format type is unavailable now")


def ask():
    return connect(replace(Config.from_env().model, name="scripted")).ask(PROMPT)


def test_one_strict_request_gives_the_data_and_its_tokens(endpoint):
    endpoint.script(answer(fill=True))
    got = ask()
    assert got.data == {"operations": [], "fill": True}
    assert got.usage == Usage(calls=1, input_tokens=100, output_tokens=20)
    (request,) = endpoint.requests
    assert request.body["response_format"]["json_schema"] == {
        "name": "plan",
        "strict": True,
        "schema": SCHEMA,
    }
    assert request.headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (NO_SCHEMAS, "json_object"),
        (completion("Sure! Here is a plan."), "json_schema"),
        (completion('{"plan": 1}'), "json_schema"),
    ],
)
def test_json_mode_follows_a_failed_schema_and_is_kept_only_if_that_was_refused(endpoint, first, later):
    endpoint.script(first, answer())
    client = connect(Config.from_env().model)
    assert [client.ask(PROMPT).data for _ in range(2)] == [{"operations": []}] * 2
    assert [request.format for request in endpoint.requests] == ["json_schema", "json_object", later]
    system = endpoint.requests[1].body["messages"][0]["content"]
    assert "json" in system
    assert json.loads(system.splitlines()[-1]) == SCHEMA


def test_json_mode_is_not_remembered_when_it_fails_too(endpoint):
    endpoint.script(NO_SCHEMAS, NO_SCHEMAS, NO_SCHEMAS, answer())
    client = connect(Config.from_env().model)
    assert "response_format" in client.ask(PROMPT).failure
    assert client.ask(PROMPT).data == {"operations": []}
    assert endpoint.requests[-1].format == "json_schema"


@pytest.mark.parametrize("status", [429, 503])
def test_a_passing_fault_is_tried_once_more(endpoint, status):
    endpoint.script(error(status, headers={"retry-after": "0"}), answer())
    got = ask()
    assert (got.data, got.usage.calls) == ({"operations": []}, 2)


def test_a_long_retry_after_is_not_waited_for(endpoint):
    endpoint.script(error(429, headers={"retry-after": "20"}), answer())
    assert "429" in ask().failure
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"operations": []}\n```',
        '<think>{"a": 1}?</think>\n{"operations": []}',
        '{"operations": []} Done.',
    ],
)
def test_wrapping_around_the_json_is_ignored(endpoint, content):
    endpoint.script(completion(content))
    assert ask().data == {"operations": []}


def test_an_answer_holds_nothing_that_a_store_would_refuse(endpoint):
    deep = "[" * 300 + "]" * 300
    endpoint.script(
        completion(f'{{"operations": ["a\\u0000\\ud800\\u001b[2J", NaN, {10**30}], "deep": {deep}}}')
    )
    got = ask()
    assert got.data["operations"] == ["a   [2J", None, None]
    assert json.loads(got.model_dump_json())["data"] == got.data


def test_a_verbatim_answer_keeps_its_lines_and_tabs(endpoint):
    endpoint.script(answer(file="a:\r\n\tb\n"))
    assert (
        connect(Config.from_env().model).ask(Prompt("act", "", "", SCHEMA, verbatim=True)).data["file"]
        == "a:\r\n\tb\n"
    )


def test_the_deadline_holds_against_a_dripping_response_and_the_reading_stops(endpoint, monkeypatch):
    monkeypatch.setenv("DAYDRAFT_MODEL_TIMEOUT", "1")
    endpoint.script(completion('{"operations": []}' + " " * 10_000, drip=0.02))
    before = set(threading.enumerate())
    assert ask().failure == "timed out after 1 s"
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
        assert not thread.is_alive()


def test_a_local_endpoint_needs_no_key(endpoint, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    endpoint.script(answer())
    assert ask().data == {"operations": []}


def test_a_stand_in_key_may_be_a_word_of_the_answer(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ollama")
    endpoint.script(answer(question="Upgrade ollama?"))
    assert ask().data["question"] == "Upgrade ollama?"


def test_options_go_into_the_request(endpoint, monkeypatch):
    monkeypatch.setenv("DAYDRAFT_MODEL_OPTIONS", '{"temperature": 0, "enable_thinking": false}')
    endpoint.script(answer())
    ask()
    assert endpoint.requests[0].body.items() >= {"temperature": 0, "enable_thinking": False}.items()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DAYDRAFT_MODEL_TIMEOUT", "soon"),
        ("DAYDRAFT_MODEL_TIMEOUT", "-1"),
        ("DAYDRAFT_MODEL_OPTIONS", "temperature=0"),
        ("OPENAI_API_KEY", "sk-broken\nacross-lines"),
        ("OPENAI_BASE_URL", "not-an-address"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_sent(endpoint, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert ask().failure.startswith(name)
    assert not endpoint.requests


def test_without_a_key_or_an_address_no_provider_is_made(monkeypatch):
    monkeypatch.setattr("daydraft.language.model.provider.Provider", None)
    assert ask().failure.startswith("there is no key")


ESCAPED = KEY.replace("/", "\\/")


@pytest.mark.parametrize(
    "echo",
    [
        error(401, f"Incorrect API key provided: {KEY}"),
        error(400, "Bad key sk-scri*****89abcdef"),
        error(500, f"Bearer {KEY}", headers={"retry-after": "0", "x-request-id": KEY}),
        Reply(f'{{"error": {{"message": "bad {ESCAPED}"}}}}', 400),
        Reply(f"<html>{KEY}</html>"),
        completion(None, refusal=f"Not with {KEY}"),
        answer(question=f"Is {KEY} yours?"),
    ],
)
def test_an_echoed_key_reaches_no_answer_trace_or_log(endpoint, caplog, echo):
    for name in ("openai", "httpx2", "langchain_core", "langchain_openai"):
        caplog.set_level(logging.DEBUG, name)
    endpoint.script(echo)
    traces = RunCollectorCallbackHandler()
    got = RunnableLambda(lambda _: ask()).invoke(None, {"callbacks": [traces]})
    calls = traces.traced_runs[0].child_runs
    assert calls
    assert caplog.text
    seen = [got.model_dump_json(), caplog.text, *(str(vars(call)) for call in calls)]
    assert [text for text in seen if "89abcdef" in text] == []


def test_a_call_nests_in_the_trace_of_its_caller(endpoint):
    endpoint.script(answer())
    traces = RunCollectorCallbackHandler()
    RunnableLambda(lambda _: ask(), name="node").invoke(None, {"callbacks": [traces]})
    (node,) = traces.traced_runs
    assert [(run.name, run.run_type) for run in node.child_runs] == [("plan", "llm")]


def test_threads_that_share_a_client_get_their_own_answers(endpoint):
    endpoint.script(lambda request: answer(question=request.facts))
    client = connect(Config.from_env().model)
    with ThreadPoolExecutor(8) as pool:
        got = list(pool.map(lambda n: client.ask(Prompt("plan", "", str(n), SCHEMA)), range(16)))
    assert [it.data["question"] for it in got] == list(range(16))


def test_connecting_loads_no_provider_library():
    code = "import sys, daydraft.language.model as m; import daydraft.config as c; "
    code += "m.connect(c.ModelConfig('x')); sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
