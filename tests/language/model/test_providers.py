"""Providers' known departures from OpenAI's API, replayed on loopback."""

import json
import subprocess
import sys

import pytest

from daydraft.config import Config
from daydraft.language.model import Prompt, connect
from daydraft.language.model.endpoints import is_on_this_machine, presets
from daydraft.language.model.provider import Provider
from daydraft.language.model.schemas import answer_schema
from tests.support.endpoint import Endpoint, Reply, answer, completion, error

PROMPT = Prompt("plan", "Choose.", "{}", answer_schema(True), described=True)


def ask():
    return connect(Config.from_env().model).ask(PROMPT)


@pytest.fixture
def proxy(monkeypatch):
    for name in ("NO_PROXY", "no_proxy", "http_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    with Endpoint(answer()) as served:
        monkeypatch.setenv("HTTP_PROXY", served.url.removesuffix("/v1"))
        yield served


def test_a_loopback_endpoint_is_never_reached_through_a_proxy_and_nothing_is_printed(endpoint, proxy):
    endpoint.script(answer())
    code = "from tests.language.model.test_providers import ask; assert ask().data"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout + ran.stderr) == (0, "")
    assert (len(endpoint.requests), proxy.requests) == (1, [])


def test_another_endpoint_is_reached_through_the_proxy(endpoint, proxy, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://model.invalid/v1")
    assert ask().data == {"operations": []}
    assert proxy.requests[0].headers["host"] == "model.invalid"


def test_a_socks_proxy_can_be_set_up(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:9")
    assert Provider("name", "https://model.invalid/v1", "key", {})


@pytest.mark.parametrize("host", ["localhost", "127.0.0.2", "[::1]", "0.0.0.0", "llm.localhost"])
def test_every_spelling_of_loopback_counts(host):
    assert is_on_this_machine(f"http://{host}:1234/v1")
    assert not is_on_this_machine(f"http://{host.strip('[]')}.example.org/v1")


def test_deepseeks_preset_names_a_current_model_and_turns_thinking_off():
    preset = presets()["deepseek"]
    assert (preset["name"], json.loads(preset["options"])) == (
        "deepseek-v4-flash",
        {"thinking": {"type": "disabled"}},
    )


def test_the_schema_has_no_list_of_types_which_anthropic_refuses():
    assert '"type": [' not in json.dumps(answer_schema(True))


def test_the_last_try_has_no_response_format(endpoint):
    endpoint.script(
        lambda request: error(400, "response_format: not supported") if request.format else answer()
    )
    assert ask().data == {"operations": []}
    assert [request.format for request in endpoint.requests] == ["json_schema", "json_object", None]


@pytest.mark.parametrize(
    "reply",
    [
        completion("", message={"reasoning_content": '{"reply": "right"}'}),
        completion('<thought>Perhaps {"reply": "wrong"}?</thought>{"reply": "right"}'),
        completion('<|channel>thought\n{"reply": "wrong"}<channel|>{"reply": "right"}'),
    ],
    ids=["LM Studio", "Gemma", "Gemma on llama.cpp"],
)
def test_the_answer_is_told_from_the_thinking(endpoint, reply):
    endpoint.script(reply)
    got = ask()
    assert (got.data, got.usage.calls) == ({"reply": "right"}, 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply('[{"error": {"code": 404, "message": "No such model"}}]', 404), "(HTTP 404): No such model"),
        (Reply('{"error": {"code": 402, "message": "Out of credits"}}'), "quota (HTTP 402): Out of credits"),
        (Reply('{"choices": [{"error": {"code": 408, "message": "Upstream is slow"}}]}'), "Upstream is slow"),
        (error(403, "This model requires moderation, and your input was flagged"), "moderation refused"),
    ],
    ids=["Gemini", "OpenRouter in a 200", "OpenRouter in a choice", "OpenRouter's 403"],
)
def test_the_cause_of_an_error_is_named(endpoint, reply, cause):
    endpoint.script(reply)
    assert cause in ask().failure
