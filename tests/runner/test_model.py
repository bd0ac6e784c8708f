import json
import os
import sys

import pytest
import yaml

from daydraft.runner.request import EXAMPLE
from daydraft.runner.rounds import Action
from daydraft.runner.tools import use_tool
from tests.support.cli import daydraft, ok
from tests.support.endpoint import Endpoint, completion, error

TESTS = f'"{sys.executable}" -B -m unittest'
STATUS = {" ": "todo", "/": "doing", "x": "done", "!": "blocked"}
UNIMPORT = {"path": "bill.py", "find": "import retired_currency_tables\n", "text": ""}


def says(tool, *steps, **arguments):
    plan = [{"title": step[2:], "status": STATUS[step[0]], "note": None} for step in steps]
    return completion(
        json.dumps({"plan": plan, "thought": f"Next: {tool}", "action": {"tool": tool, **arguments}})
    )


@pytest.fixture
def model(monkeypatch, workspace):
    for name, content in yaml.safe_load(EXAMPLE.read_text())["files"].items():
        (workspace / name).write_text(content)
    with Endpoint() as endpoint:
        yield endpoint.use(monkeypatch)


def last_seen(request):
    return request.facts["recent_rounds"][-1]["observation"]


def test_a_model_is_blocked_replans_and_is_verified(model, workspace):
    model.script(
        says("list_files", "/ Look around", "  Run the tests"),
        says("run_command", "x Look around", "/ Run the tests", command=TESTS),
        says("search", "! Run the tests", "/ Drop the import", find="RETIRED_"),
        says("edit_file", "! Run the tests", "/ Drop the import", **UNIMPORT),
        says("done", "x Run the tests", "x Drop the import"),
    )
    result = ok("run", "Make the tests pass", "--verify", TESTS, "--yes", "--json").json
    assert (result["exit"], result["usage"]["calls"]) == ("goal_reached", 5)
    assert "test_bill.py" in last_seen(model.requests[1])["output"]
    assert "ModuleNotFoundError" in model.requests[2].facts["plan"][1]["note"]
    assert last_seen(model.requests[3])["output"] == "bill.py:1: import retired_currency_tables"
    steps = result["rounds"][2]["plan"]["steps"]
    assert [(step["title"], step["status"], step["replanned"]) for step in steps] == [
        ("Look around", "done", False),
        ("Run the tests", "blocked", False),
        ("Drop the import", "doing", True),
        (f"Verify: {TESTS}", "todo", False),
    ]
    assert "ModuleNotFoundError" in steps[1]["note"]
    assert {step["status"] for step in result["plan"]["steps"]} == {"done"}


def test_a_model_that_claims_success_too_early_is_sent_back(model):
    model.script(
        says("done", "x Fix it"), says("edit_file", "/ Fix it", **UNIMPORT), says("done", "x Fix it")
    )
    result = ok("run", "Make the tests pass", "--verify", TESTS, "--yes", "--json").json
    assert "ModuleNotFoundError" in last_seen(model.requests[1])["output"]
    assert [round_["plan_after"]["steps"][-1]["status"] for round_ in result["rounds"]] == [
        "blocked",
        "blocked",
        "done",
    ]


def test_a_model_that_only_ever_claims_success_never_reaches_the_goal(model):
    model.script(says("done", "x Fix it", "x Verify: false"))
    ran = daydraft("run", "Fix it", "--verify", "false", "--yes", "--max-rounds", 9, "--json")
    assert (ran.code, ran.json["exit"], len(model.requests)) == (1, "iteration_limit", 9)
    assert [step["status"] for step in ran.json["plan"]["steps"]] == ["done", "blocked"]
    assert len(model.requests[-1].facts["recent_rounds"]) == 6


@pytest.mark.parametrize(
    ("reply", "code", "exit_"),
    [(says("done"), 0, "unverified"), (says("give_up"), 1, "gave_up"), (error(401), 1, "model_unavailable")],
)
def test_other_endings_are_named(model, reply, code, exit_):
    model.script(reply)
    ran = daydraft("run", "Fix it", "--json")
    assert (ran.code, ran.json["exit"]) == (code, exit_)


def test_tool_errors_and_unusable_answers_go_back_to_the_model(model):
    model.script(
        says("read_file", path="none.py"), says("fly"), says("run_command", command=" "), says("done")
    )
    ok("run", "Fix it", "--yes")
    causes = [last_seen(request)["summary"] for request in model.requests[1:]]
    assert "none.py: No such file" in causes[0]
    assert "action.tool: expected" in causes[1]
    assert "command" in causes[2]


def test_what_a_model_writes_arrives_unchanged(model, workspace):
    text = "all:\n\techo 你好\r\n"
    model.script(says("write_file", path="new/Makefile", text=text), says("done"))
    ok("run", "Write a makefile")
    assert (workspace / "new" / "Makefile").read_bytes() == text.encode()


def test_a_dry_run_shows_the_first_plan_and_touches_nothing(model, workspace):
    model.script(says("write_file", "/ Write", path="new.txt", text="x"))
    result = ok("run", "写一个文件", "--dry-run", "--json").json
    assert (result["exit"], result["language"], len(model.requests)) == ("dry_run", "zh", 1)
    assert not (workspace / "new.txt").exists()


def test_a_card_and_its_notes_are_the_goal(model, tmp_path):
    task = {"id": "t1", "title": "Fix the bill", "notes": "It fails on import.", "planned_for": "2027-02-01"}
    (tmp_path / "tasks.json").write_text(json.dumps({"tasks": [task]}))
    now = ("--now", "2027-02-01T09:00")
    ok("plan", "--from", tmp_path / "tasks.json", *now)
    model.script(says("done"))
    assert "daydraft done 1" in ok("run", "--card", 1, "--verify", "true", "--yes", *now).out
    assert model.requests[-1].facts["goal"] == "Fix the bill\n\nIt fails on import."
    assert daydraft("run", "--card", 9, *now).code == 2


@pytest.mark.parametrize("tool", ["read_file", "edit_file", "write_file", "list_files", "search"])
@pytest.mark.parametrize(
    "path", ["../outside/a", "ABSOLUTE", "folder/a", "file", "dangling", ".env", ".git/a"]
)
def test_file_tools_stay_inside_the_workspace(workspace, tool, path):
    outside = workspace.parent / "outside"
    for file in (outside / "a", workspace / ".env", workspace / ".git" / "a"):
        file.parent.mkdir(exist_ok=True)
        file.write_text("private")
    for name, target in (("folder", outside), ("file", outside / "a"), ("dangling", outside / "new")):
        (workspace / name).symlink_to(target)
    path = path.replace("ABSOLUTE", str(outside / "a"))
    seen = use_tool(Action(tool=tool, path=path, find="private", text="changed"), workspace)
    assert (seen.ok, seen.output) == (False, "")
    assert [file.read_text() for file in outside.iterdir()] == ["private"]
    assert use_tool(Action(tool="search", find="private"), workspace).output == "No match."


def test_an_edit_keeps_line_ends_and_mode_and_must_be_unambiguous(workspace):
    script = workspace / "go.sh"
    script.write_bytes(b"one\r\ntwo\r\ntwo\r\n")
    script.chmod(0o755)
    assert (
        "2 times" in use_tool(Action(tool="edit_file", path="go.sh", find="two", text="2"), workspace).summary
    )
    assert use_tool(Action(tool="edit_file", path="go.sh", find="one\ntwo", text="1\n2"), workspace).ok
    assert (script.read_bytes(), script.stat().st_mode & 0o777) == (b"1\r\n2\r\ntwo\r\n", 0o755)


def test_a_long_file_is_read_in_pages_and_a_pipe_is_not_read(workspace):
    (workspace / "long").write_text("".join(f"{n:>99}\n" for n in range(1, 101)))
    assert "Lines 1 to 79 of 100" in use_tool(Action(tool="read_file", path="long"), workspace).output
    rest = use_tool(Action(tool="read_file", path="long", line=80), workspace).output
    assert rest.split() == [str(n) for n in range(80, 101)]
    os.mkfifo(workspace / "pipe")
    assert not use_tool(Action(tool="read_file", path="pipe"), workspace).ok
