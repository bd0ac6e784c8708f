"""The resident process, reached as the shell reaches it."""

import json
import os
import pty
import select
import shutil
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import daydraft
from daydraft.cli.resident import channel, client, server
from tests.support.endpoint import Endpoint
from tests.support.langsmith import LangSmith
from tests.support.resident import PROGRAM, is_gone, resident_in, until

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def imported_by(resident, *arguments, **variables):
    """The packages that the command's own process loads."""
    command = [sys.executable, "-X", "importtime", "-m", "daydraft", *arguments]
    ran = subprocess.run(command, env=resident.environment(**variables), **PIPES)
    assert ran.returncode == 0, ran.stderr[-500:]
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.splitlines()}


def titles(ran):
    return [task["title"] for task in json.loads(ran.stdout)]


def test_the_client_loads_no_library_unless_the_resident_is_turned_off(resident):
    libraries = {"typer", "pydantic", "sqlalchemy", "rich", "langgraph"}
    assert not imported_by(resident, "plan") & libraries
    assert "sqlalchemy" in imported_by(resident, "list", DAYDRAFT_RESIDENT="0")


def test_output_and_status_are_those_of_a_command_in_its_own_process(resident, sample):
    sample("zh")
    for arguments in (["list"], ["edit", "nothing of the kind", "--json"], ["--nonsense"]):
        there, here = (resident.run(*arguments, env={"DAYDRAFT_RESIDENT": on}) for on in "10")
        assert (there.returncode, there.stdout, there.stderr) == (here.returncode, here.stdout, here.stderr)


def test_no_setting_passes_to_the_next_command(resident, tmp_path):
    own = {"DAYDRAFT_DB": str(tmp_path / "other.db"), "DAYDRAFT_USER": "other", "LC_ALL": "zh_CN.UTF-8"}
    resident.run("add", "--title", "Private", env=own)
    assert titles(resident.run("list", "--json", env=own)) == ["Private"]
    assert titles(resident.run("list", "--json")) == []
    for zone, date in (("Pacific/Auckland", "2026-03-03"), ("America/Lima", "2026-03-02")):
        planned = resident.run("plan", "--json", env={"TZ": zone, "DAYDRAFT_NOW": "2026-03-02T20:00Z"})
        assert json.loads(planned.stdout)["date"] == date


def test_a_model_and_tracing_serve_only_the_command_that_names_them(resident, monkeypatch):
    with Endpoint() as endpoint, LangSmith() as langsmith:
        with monkeypatch.context() as patch:
            endpoint.use(patch)
            langsmith.use(patch)
            resident.run("plan", "buy stamps")
        seen = len(endpoint.requests), len(langsmith.requests)
        assert all(seen)
        result = json.loads(resident.run("plan", "--new", "buy milk", "--json").stdout)
        assert (len(endpoint.requests), len(langsmith.requests)) == seen
    assert "model_unavailable" not in [warning["code"] for warning in result["warnings"]]


def test_the_folder_the_umask_and_standard_input_are_the_clients(resident, tmp_path):
    (tmp_path / "todo.txt").write_text("From the folder\n")
    resident.run("import", "todo.txt", cwd=tmp_path)
    resident.run("import", "-", input="(A) From the pipe\n")
    assert sorted(titles(resident.run("list", "--json"))) == ["From the folder", "From the pipe"]
    resident.run("list", "--db", "a/b/new.db", cwd=tmp_path, umask=0o027)
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o750


def test_a_file_that_only_the_client_has_open_is_read(resident):
    line = f"{' '.join(PROGRAM)} import <(echo '(A) From the shell')"
    subprocess.run(["bash", "-c", line], env=resident.environment(), check=True, capture_output=True)
    assert titles(resident.run("list", "--json")) == ["From the shell"]


@pytest.mark.parametrize(
    ("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15), (signal.SIGKILL, -9)]
)
def test_a_signal_to_the_client_ends_the_command(resident, sent, status):
    with subprocess.Popen([*PROGRAM, "import", "-"], env=resident.environment(), **PIPES) as waiting:
        child = resident.working_child()
        until(lambda: child.status() == "sleeping")
        waiting.send_signal(sent)
        assert waiting.wait(60) == status
        until(lambda: is_gone(child))
        assert "Traceback" not in waiting.stderr.read()


def test_a_command_whose_process_dies_is_not_run_again(resident):
    with subprocess.Popen([*PROGRAM, "import", "-"], env=resident.environment(), **PIPES) as waiting:
        child = resident.working_child()
        child.kill()
        until(lambda: is_gone(child))
        _, complaint = waiting.communicate("(A) Would be read by a second run\n", timeout=60)
    assert waiting.returncode == 1
    assert "not run again" in complaint
    assert titles(resident.run("list", "--json")) == []


def test_a_resident_that_does_not_answer_is_passed_by(resident):
    (process,) = resident.processes()
    process.suspend()
    try:
        assert resident.run("add", "--title", "Once").returncode == 0
    finally:
        process.resume()
    assert titles(resident.run("list", "--json")) == ["Once"]


def test_the_prompt_has_colours_and_the_editor_has_the_terminal(resident, sample, tmp_path):
    sample()
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\necho "Your line?"\nread line </dev/tty\necho "$line" >"$1"\n')
    editor.chmod(0o700)
    ours, theirs = pty.openpty()
    environment = resident.environment(VISUAL=str(editor), TERM="xterm-256color", NO_COLOR="")
    command = ["setsid", "--ctty", "--wait", *PROGRAM, "plan"]
    shown = b""

    def type_after(text, keys):
        nonlocal shown
        start = len(shown)
        while text.encode() not in shown[start:]:
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 4096)
        os.write(ours, keys.encode())

    with subprocess.Popen(command, env=environment, stdin=theirs, stdout=theirs, stderr=theirs) as prompt:
        try:
            child = resident.working_child()
            type_after("\n> ", "daydraft manual edit\n")
            type_after("Your line?", "No gym on Mondays.\n")
            type_after("\n> ", "")
            until(lambda: child.status() == "sleeping")
            os.write(ours, b"\x03")
            assert prompt.wait(60) == 0
        finally:
            prompt.kill()
    os.close(ours)
    os.close(theirs)
    assert b"\x1b[" in shown
    assert "No gym on Mondays" in resident.run("manual").stdout


def test_its_life_from_a_crowded_start_to_new_code_and_stopping(tmp_path):
    """In a copy of the package, under a path too long for a socket, with a stale socket in the way."""
    shutil.copytree(Path(daydraft.__file__).parent, tmp_path / "code/daydraft")
    with resident_in(tmp_path / ("long" * 40), PYTHONPATH=str(tmp_path / "code")) as resident:
        environment = resident.environment(OPENAI_API_KEY="sk-not-for-the-resident")
        both = [subprocess.Popen([*PROGRAM, "--version"], env=environment, **PIPES) for _ in range(2)]
        assert all(each.communicate(timeout=60)[0].startswith("daydraft ") for each in both)
        (first,) = resident.wait().processes()
        assert not [name for name in first.environ() if name.startswith(("OPENAI_", "DAYDRAFT_"))]
        assert stat.S_IMODE(resident.folder.stat().st_mode) == 0o700

        help_ = tmp_path / "code/daydraft/cli/app.py"
        help_.write_text(help_.read_text().replace('print("daydraft"', 'print("changed"'))
        assert resident.run("--version").stdout.startswith("changed ")
        until(lambda: is_gone(first))
        (second,) = resident.start().processes()
        assert "typer" not in imported_by(resident, "--version")

        assert json.loads(resident.run("resident", "--json").stdout) == {
            "running": True,
            "pids": [second.pid],
        }
        resident.run("resident", "stop")
        until(lambda: is_gone(second))
        assert any(resident.folder.glob("*.sock"))
        assert resident.run("--version").stdout.startswith("changed ")


def test_it_leaves_when_idle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "IDLE_SECONDS", 0.05)
    monkeypatch.setattr(server, "_CHECK_SECONDS", 0.01)
    with socket.socket(socket.AF_UNIX) as listener, Path("lock").open("w") as lock:
        listener.bind("socket")
        listener.listen()
        assert server.fork_for_each(listener, Path("socket"), lock.fileno(), code=0) is None
    assert not Path("socket").exists()


def test_a_folder_that_others_can_enter_is_not_used(tmp_path):
    folder = tmp_path / f"daydraft-{os.geteuid()}"
    folder.mkdir()
    folder.chmod(0o755)
    environ = {"XDG_RUNTIME_DIR": str(tmp_path)}
    with pytest.raises(PermissionError):
        channel.open_folder(environ)
    client.start_resident(environ)
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("line", "handed_over"),
    [
        ("plan", True),
        ("add run 5 km", True),
        ("--user run list", True),
        ("--db x serve", False),
        ("mcp", False),
    ],
)
def test_long_lived_commands_keep_their_own_process(line, handed_over):
    assert client.can_hand_over(line.split()) == handed_over
