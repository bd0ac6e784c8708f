"""`model` and `ask`."""

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends.fail import Keyring as NoKeyring

from daydraft import Planner
from daydraft.config import Config
from tests.support.cli import daydraft, ok
from tests.support.endpoint import KEY, Endpoint, answer, error
from tests.support.web import client_of

pytestmark = pytest.mark.own_process


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get(username)

    def set_password(self, service, username, password):
        self.secrets[username] = password

    def delete_password(self, service, username):
        del self.secrets[username]


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeyring())
    return keyring.get_keyring()


@pytest.fixture
def endpoint():
    with Endpoint() as served:
        yield served


def test_a_stored_model_is_tested_and_used_and_its_key_is_only_in_the_keyring(endpoint, ring, tmp_path):
    assert "built-in rules" in ok("model").out
    shown = ok("model", "set", "--url", endpoint.url, "tiny", "--key-stdin", stdin=f"{KEY}\n").out
    assert "in the system keyring" in shown
    assert "planned a made-up day" in shown
    ok("add", "Feed the cat")
    assert ok("plan", "--json").json["engine"] == "model"
    assert (endpoint.requests[-1].body["model"], endpoint.requests[-1].headers["authorization"]) == (
        "tiny",
        f"Bearer {KEY}",
    )
    assert KEY not in shown + ok("export").out + ok("model", "--json").out
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    ok("model", "off")
    assert (ring.secrets, ok("plan", "--json").json["engine"]) == ({}, "rules")


def test_a_failed_test_names_its_cause(endpoint):
    endpoint.script(error(404, "No model 'tiny'"))
    ran = daydraft("model", "set", "--url", endpoint.url, "tiny", "--json")
    assert (ran.code, "No model 'tiny'" in ran.json["test"]["cause"]) == (1, True)


def test_a_preset_gets_only_its_own_key_and_keeps_its_address(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    assert "set DEEPSEEK_API_KEY" in ok("model", "deepseek", "--no-test").out
    model = Config.from_env().model
    assert (model.url, model.key) == ("https://api.deepseek.com", "")
    monkeypatch.setenv("DAYDRAFT_MODEL", "other")
    assert Config.from_env().model.url == "http://127.0.0.1:9/v1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chatgpt"], "no preset “chatgpt”"),
        (["lmstudio"], "the model's name"),
        (["set", "--url", "http://me:word@127.0.0.1/v1", "x"], "no password"),
        (["ollama", "--timeout", "soon"], "--timeout must be"),
        (["ollama", "--options", "a=1"], "--options must be"),
        (["deepseek", "--key-stdin"], "Put the key in DEEPSEEK_API_KEY"),
    ],
)
def test_bad_settings_are_named_and_nothing_is_stored(monkeypatch, arguments, cause):
    monkeypatch.setattr(keyring.core, "_keyring_backend", NoKeyring())
    ran = daydraft("model", *arguments, "--no-test", stdin=KEY)
    assert (ran.code, cause in ran.err, Config.from_env().model.name) == (2, True, "")


def test_the_api_shows_the_engine_and_offers_no_way_to_set_it():
    ok("model", "ollama", "--no-test")
    with Planner() as planner, client_of(planner) as client:
        assert client.get("/api/model").json() == {
            "engine": "model",
            "model": "qwen2.5:14b",
            "provider": "ollama",
            "local": True,
        }
        assert list(client.get("/openapi.json").json()["paths"]["/api/model"]) == ["get"]


def test_ask_prints_only_the_reply(endpoint, monkeypatch):
    endpoint.use(monkeypatch).script(answer(reply="Nichts ist fällig."))
    assert ok("ask", "was ist fällig?").out == "Nichts ist fällig.\n"
