import os
from dataclasses import replace

import pytest

from daydraft.cli.app import run
from daydraft.config import Config


@pytest.mark.parametrize("value", ["", "0", "no", "No", "false", " off "])
def test_a_plain_no_turns_a_switch_off(value):
    config = Config.from_env({"DAYDRAFT_REQUIRE_TOKENS": value, "DAYDRAFT_TRACE_REDACT": value})
    assert (config.require_tokens, config.tracing.redact) == (False, False)


@pytest.mark.parametrize("value", ["1", "yes", "ture"])
def test_anything_else_turns_it_on(value):
    assert Config.from_env({"DAYDRAFT_REQUIRE_TOKENS": value}).require_tokens


@pytest.mark.parametrize(
    ("editor", "windows", "command"),
    [
        (r"C:\Windows\notepad.exe", True, [r"C:\Windows\notepad.exe"]),
        (r'"C:\Program Files\Code\code.exe" --wait', True, [r"C:\Program Files\Code\code.exe", "--wait"]),
        (r"/opt/my\ editor -w", False, ["/opt/my editor", "-w"]),
    ],
)
def test_an_editors_path_keeps_its_backslashes_on_windows(editor, windows, command):
    assert Config.from_env({"EDITOR": editor}).editor(windows) == command


def test_a_worker_rebuilds_the_same_config_from_its_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    config = replace(Config.from_env(), user="ana", require_tokens=True, public_hosts=("a.example", "b:81"))
    config.export()
    assert Config.from_env() == config


def test_one_process_serves_commands_with_different_environments(tmp_path, capsys):
    first, second = (Config.from_env({"DAYDRAFT_DB": str(tmp_path / name)}) for name in "ab")
    assert run(["add", "buy stamps"], first) == 0
    capsys.readouterr()
    run(["list"], second)
    assert "stamps" not in capsys.readouterr().out
    run(["list"], first)
    assert "stamps" in capsys.readouterr().out


def test_printing_a_config_shows_no_secret():
    variables = {"OPENAI_API_KEY": "sk-made-up-key", "DAYDRAFT_DB": "postgresql://me:made-up-word@h/db"}
    assert "made-up" not in repr(Config.from_env(variables))
