import os
import signal
import subprocess
import sys

import pytest
from rich.cells import cell_len

from daydraft.cli import app
from scripts import command_reference
from tests.support.cli import daydraft, ok

PROGRAM = [sys.executable, "-m", "daydraft"]


@pytest.mark.own_process
def test_the_command_reference_is_current():
    written = command_reference.PAGE.read_text(encoding="utf-8")
    assert written == command_reference.page(), "run: python -m scripts.command_reference"


@pytest.mark.parametrize("name", app.COMMANDS)
def test_every_command_has_help_and_the_shared_options(name):
    assert "--db" in ok(name, "--help").out


@pytest.mark.parametrize(("locale", "first"), [("C.UTF-8", "Draft the day"), ("zh_CN.UTF-8", "起草")])
def test_help_fits_a_screen_and_names_every_command(monkeypatch, locale, first):
    monkeypatch.setenv("LC_ALL", locale)
    lines = ok("--help").out.splitlines()
    assert len(lines) <= 24 and max(map(cell_len, lines)) <= 80
    assert first in lines[3]
    assert set(app.COMMANDS) <= set(" ".join(lines).replace("：", " ").split())
    described = ok("help").out
    assert all(f"  {name} " in described for name in app.COMMANDS)
    assert ok("help", "goal", "add").out == ok("goal", "add", "--help").out


@pytest.mark.parametrize(("name", "line"), [("plan", "起草今天的计划"), ("goal", "管理长期计划")])
def test_a_commands_help_opens_in_the_systems_language(monkeypatch, name, line):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    chinese = ok(name, "--help").out.splitlines()
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    assert line in chinese[2]
    assert chinese[:2] + chinese[4:] == ok(name, "--help").out.splitlines()


def test_shared_options_go_before_or_after_a_command_or_subcommand(tmp_path):
    other = tmp_path / "other.db"
    ok("--db", other, "goal", "add", "Swim", "--user", "ann")
    assert ok("goal", "--user", "ann", "--json", "--db", other).json[0]["title"] == "Swim"
    assert ok("--json", "goal", "--db", other).json == []
    assert ok("goal", "--json", "--user", "ann").json == []


def test_a_mistyped_command_gets_a_suggestion():
    ran = daydraft("acept", "1")
    assert ran.code == 2 and "'accept'" in ran.err


@pytest.mark.parametrize(
    ("commands", "heavy"),
    [([["--help"]], "pydantic"), ([["add", "call the bank tomorrow"], ["list"]], "langgraph")],
)
@pytest.mark.own_process
def test_small_commands_load_nothing_heavy(commands, heavy):
    script = f"import sys; from daydraft.cli.app import run; print([*map(run, {commands})], *sys.modules)"
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert str([0] * len(commands)) in printed
    assert heavy not in printed.split()


@pytest.mark.parametrize("command", ["list", "plan", "turn"])
@pytest.mark.parametrize("kind", ["text", "folder"])
def test_an_unusable_database_is_one_line_and_is_left_alone(tmp_path, command, kind):
    notes = tmp_path / "notes.txt"
    notes.write_text("not a database, but somebody's notes\n" * 20)
    ran = daydraft(command, "--db", notes if kind == "text" else tmp_path)
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (1, "", 1)
    assert notes.read_text().startswith("not a database")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["list", "--now", "teatime"], "teatime"),
        (["add", "x", "--due", "someday"], "someday"),
        (["add", "x", "--due", "friday 25:00"], "25:00"),
        (["add", "x", "--minutes", "ages"], "ages"),
        (["add", "x", "--repeat", "FREQ=SOMETIMES"], "SOMETIMES"),
        (["add", "x", "--at", "noonish"], "clock time"),
        (["add", "x" * 4001], "4,000"),
        (["add", "caf\udce9"], "UTF-8"),
        (["add"], "title"),
        (["edit", "t9", "--due", "none"], "t9"),
        (["config", "max_cards", "0"], "max_cards"),
        (["config", "workdays", "someday"], "workdays"),
        (["config", "colour"], "colour"),
        (["manual", "set", "--file", "missing.txt"], "missing.txt"),
        (["goal", "add", "Swim", "--due", "never"], "never"),
        (["plan", "--date", "2026-02-30"], "2026-02-30"),
        (["add", "x", "--due", "2026-13-01"], "2026-13-01"),
        (["plan", "--from", "missing.txt"], "missing.txt"),
    ],
)
def test_bad_input_exits_2_names_the_cause_and_stores_nothing(arguments, named):
    ran = daydraft(*arguments, "--json")
    assert ran.code == 2
    assert named in ran.err and named in ran.json["error"]["message"]
    assert ok("list", "--json").json == []


def test_a_closed_pipe_ends_quietly():
    ok("add", "--title", "Anything")
    reading, writing = os.pipe()
    os.close(reading)
    for command in (["list"], ["list", "--json"]):
        ran = subprocess.run([*PROGRAM, *command], stdout=writing, stderr=subprocess.PIPE)
        assert (ran.returncode, ran.stderr) == (1, b"")
    os.close(writing)


def test_turn_answers_before_its_input_ends_and_ctrl_c_ends_it_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, "turn"], **pipes) as process:
        process.stdin.write(b"{}\n")
        process.stdin.flush()
        assert b'"error": null' in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
