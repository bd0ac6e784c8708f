"""Real processes: signals, and a terminal."""

import os
import pty
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.chains import skill
from tests.support.cli import daydraft, ok

WAIT = "echo $$ > started; until test -e go; do sleep 0.02; done; echo b >> log"


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def midway(job, workspace):
    """A runner whose second command is under way, and that command's process id."""
    path = job(
        skill("a", "", "x", command="echo a >> log"),
        skill("b", "x", "y", command=WAIT),
        skill("c", "y", "goal", command="echo c >> log"),
    )
    started = workspace / "started"
    with subprocess.Popen(
        [sys.executable, "-m", "daydraft", "run", path, "--yes"], stdout=subprocess.DEVNULL
    ) as runner:
        try:
            until(lambda: started.exists() and started.read_text())
            yield runner, int(started.read_text())
        finally:
            (workspace / "go").touch()
            runner.kill()


def test_a_killed_run_resumes_without_repeating_a_command(database, midway, workspace):
    runner, command = midway
    assert "still running" in daydraft("run", "--resume", "last", "--yes").err
    runner.kill()
    runner.wait()
    assert [(run["exit"], run["round_count"]) for run in ok("run", "--list", "--json").json] == [(None, 1)]
    assert not is_gone(command)
    (workspace / "go").touch()
    result = ok("run", "--resume", "last", "--yes", "--json").json
    assert (workspace / "log").read_text().split() == ["a", "b", "c"]
    assert [round_["observation"]["summary"] for round_ in result["rounds"]] == ["exit 0"] * 3


def test_ctrl_c_stops_the_command_too_and_the_run_can_go_on(midway, workspace):
    runner, command = midway
    runner.send_signal(signal.SIGINT)
    assert runner.wait(60) == 1
    assert is_gone(command)
    assert ok("run", "--list", "--json").json[0]["exit"] == "aborted"
    (workspace / "go").touch()
    result = ok("run", "--resume", "last", "--yes", "--json").json
    assert "interrupted" in result["rounds"][1]["observation"]["summary"]
    assert (workspace / "log").read_text().split() == ["a", "b", "c"]


def test_what_a_command_leaves_running_is_ended(job, workspace):
    ok("run", job(skill("a", "", "goal", command="sleep 600 & echo $! > child")), "--yes")
    until(lambda: is_gone(int((workspace / "child").read_text())))


def test_on_a_terminal_each_command_is_asked_about(job, workspace):
    path = job(
        skill("risky", "", "goal", command="touch risky"),
        skill("a", "", "x", command="touch a"),
        skill("b", "x", "y", command="touch b"),
        skill("c", "y", "goal", command="touch c"),
    )
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"\ny\na\n")
    command = [sys.executable, "-m", "daydraft", "run", path]
    ran = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert ran.stderr.count("Run this command?") == 3
    assert "[!] risky (declined by the user)" in ran.stdout
    assert sorted(file.name for file in workspace.iterdir()) == ["a", "b", "c"]
