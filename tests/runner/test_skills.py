from contextlib import closing
from pathlib import Path

import pytest

from daydraft.config import Config
from daydraft.runner import session
from daydraft.runner.request import EXAMPLE
from daydraft.store import Store
from daydraft.store.runs import journal_folder
from tests.support.chains import skill
from tests.support.cli import daydraft, ok


def marks(plan):
    return [(step["title"], step["status"], step["replanned"]) for step in plan["steps"]]


def taken(result):
    return [round_["action"]["skill"] or round_["action"]["tool"] for round_ in result["rounds"]]


def test_the_example_is_blocked_repairs_itself_and_is_verified(workspace):
    shipped = EXAMPLE.read_bytes()
    result = ok("run", "--example", "--yes", "--json").json
    assert result["exit"] == "goal_reached"
    assert taken(result) == ["check-syntax", "run-tests", "remove-dead-imports", "run-tests", "verify"]
    plan = result["rounds"][2]["plan"]
    assert marks(plan)[:4] == [
        ("check-syntax", "done", False),
        ("run-tests", "blocked", False),
        ("remove-dead-imports", "doing", True),
        ("run-tests", "todo", True),
    ]
    assert "No module named 'retired_currency_tables'" in plan["steps"][1]["note"]
    versions = [round_[when]["version"] for round_ in result["rounds"] for when in ("plan", "plan_after")]
    assert versions == list(range(1, 11))
    assert "import" not in Path(result["workspace"], "bill.py").read_text()
    assert (EXAMPLE.read_bytes(), list(workspace.iterdir())) == (shipped, [])


def test_trace_shows_the_plan_changing_round_by_round(job):
    path = job(skill("quick", "", "goal", command="false", cost=1), skill("sure", "", "goal", command="true"))
    traced = ok("trace", ok("run", path, "--yes", "--json").json["id"]).out
    assert [line.strip() for line in traced.splitlines() if line.startswith(("Round", "Result", "  ["))] == [
        "Round 1",
        "[/] quick",
        "Round 2",
        "[!] quick (exit 1)",
        "[/] sure (replanned)",
        "Result: goal_reached",
        "[!] quick (exit 1)",
        "[x] sure (replanned)",
    ]


def test_a_failure_leads_to_another_route(job, workspace):
    path = job(
        skill("download", "", "goal", command="echo no network >&2; exit 7"),
        skill("unpack", "", "source", command="touch source"),
        skill("build", "source", "goal", command="cp source built"),
    )
    result = ok("run", path, "--yes", "--json").json
    assert taken(result) == ["download", "unpack", "build"]
    assert result["plan"]["steps"][0]["note"] == "exit 7: no network"
    assert (workspace / "built").exists()


def test_exit_status_and_output_become_facts(job):
    rules = [
        {"exit": 3, "adds": "dirty"},
        {"match": "^v2$", "adds": "new"},
        {"exit": "success", "adds": "no"},
    ]
    path = job(
        skill("probe", "", "", command="echo v2; exit 3", observe=rules),
        skill("fix", "dirty,new,failed:probe,NOT no", "goal", command="true"),
    )
    assert taken(ok("run", path, "--yes", "--json").json) == ["probe", "fix"]


def test_nothing_is_run_for_a_goal_that_is_proven_out_of_reach(job, workspace):
    path = job(skill("tidy", "", "neat", command="touch ran"), skill("open", "key", "goal", command="true"))
    ran = daydraft("run", path, "--yes", "--json")
    assert (ran.code, ran.json["exit"], ran.json["rounds"]) == (1, "no_candidates", [])
    assert "nothing provides key" in ran.json["message"]


def test_the_verifier_overrules_a_skill_that_claims_the_goal(job):
    boast = skill("boast", "", "goal", command="true", cost="low")
    path = job(boast, skill("work", "", "goal", command="touch result"))
    result = ok("run", path, "--yes", "--verify", "test -e result", "--json").json
    assert taken(result) == ["boast", "verify", "work", "verify"]
    ran = daydraft("run", job(boast), "--yes", "--verify", "false", "--json")
    assert (ran.code, ran.json["exit"], taken(ran.json)) == (1, "execution_failure", ["boast", "verify"])


@pytest.mark.parametrize(
    ("command", "flags", "exit_", "summary"),
    [
        ("false", [], "execution_failure", "exit 1"),
        ("false", ["--max-rounds", 1], "iteration_limit", "exit 1"),
        ("sleep 30", ["--max-seconds", 0.2], "time_limit", "timed out"),
        ("sleep 30", ["--command-seconds", 0.1], "execution_failure", "timed out"),
        ("while :; do echo more; done", ["--max-output", 20_000], "output_limit", "too much output"),
    ],
)
def test_limits_end_in_named_exits(job, command, flags, exit_, summary):
    ran = daydraft("run", job(skill("try", "", "goal", command=command)), "--yes", "--json", *flags)
    seen = ran.json["rounds"][0]["observation"]
    assert (ran.code, ran.json["exit"], seen["summary"]) == (1, exit_, summary)
    assert len(seen["output"]) < 8_100


def test_a_run_that_met_a_limit_can_be_resumed_once_more_but_not_after_its_end(job, workspace):
    path = job(skill("a", "", "x", command="echo a >> log"), skill("b", "x", "goal", command="echo b >> log"))
    assert daydraft("run", path, "--yes", "--max-rounds", 1).code == 1
    assert daydraft("run", "--resume", "last", "--json").json["exit"] == "needs_approval"
    assert taken(ok("run", "--resume", "last", "--yes", "--json").json) == ["a", "b"]
    assert daydraft("run", "--resume", "last", "--yes").code == 2
    assert (workspace / "log").read_text() == "a\nb\n"


def test_no_command_runs_without_approval_or_in_a_dry_run(job, workspace):
    path = job(skill("a", "", "goal", command="touch ran"), verify="touch verified")
    assert daydraft("run", path, "--json", stdin="y\ny\n").json["exit"] == "needs_approval"
    assert ok("run", path, "--dry-run", "--yes", "--json").json["exit"] == "dry_run"
    assert not list(workspace.iterdir())


def test_commands_see_no_keys_unless_one_is_named(job, workspace, monkeypatch):
    for name in ("OPENAI_API_KEY", "LANGSMITH_API_KEY", "GH_PAT", "TOKEN_PATH", "DATABASE_URL"):
        monkeypatch.setenv(name, "made-up-secret")
    monkeypatch.setenv("FLAVOUR", "mint")
    ok("run", job(skill("a", "", "goal", command="env > seen")), "--yes", "--env", "FLAVOUR")
    seen = (workspace / "seen").read_text()
    assert "made-up-secret" not in seen
    assert {"FLAVOUR", "PATH"} <= {line.partition("=")[0] for line in seen.splitlines()}


def test_output_cannot_steer_the_terminal(job):
    command = r"printf '\033[2J\033]0;title\007[bold]text\000\377'"
    printed = ok("run", job(skill("[red]a", "", "goal", command=command)), "--yes").out
    assert "[bold]text" in printed
    assert "[red]a" in printed
    assert not {"\x1b", "\x07", "\x00"} & set(printed)


def test_runs_are_kept_per_user_and_the_oldest_are_forgotten(job, monkeypatch, tmp_path):
    monkeypatch.setattr(session, "KEPT_RUNS", 2)
    path = job(skill("a", "", "x", command="true"), skill("b", "x", "goal", command="true"))
    ids = [daydraft("run", path, "--yes", "--max-rounds", 1, "--json").json["id"] for _ in range(3)]
    assert [run["id"] for run in ok("run", "--list", "--json").json] == ids[:0:-1]
    assert ok("run", "--list", "--json", "--user", "other").json == []
    assert daydraft("run", "--resume", ids[2], "--user", "other").code == 2
    with closing(Store(Config.from_env().db)) as store, store.transaction() as connection:
        assert connection.exec_driver_sql("SELECT count(DISTINCT thread_id) FROM checkpoints").scalar() == 2
        assert (
            connection.exec_driver_sql("SELECT count(*) FROM documents WHERE kind LIKE 'rounds%'").scalar()
            == 2
        )
        assert len(list(journal_folder(store, Config.from_env().data_dir).iterdir())) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give one of"),
        (["nowhere.yaml"], "nowhere.yaml: No such file"),
        (["make the tests pass"], "needs a model"),
        (["--example", "--workspace", "nowhere"], "is not a folder"),
        (["--example", "--max-rounds", 0], "max_rounds"),
        (["--resume", "run-ffff"], "There is no run"),
        (["--resume", "last", "--verify", "true"], "only the limits"),
    ],
)
def test_bad_input_names_its_cause(workspace, arguments, cause):
    ran = daydraft("run", *arguments)
    assert ran.code == 2
    assert cause in ran.err


@pytest.mark.parametrize(
    ("fields", "more", "cause"),
    [
        ({}, {}, "'a' has no `command`"),
        ({"command": "true", "observe": [{"match": "("}]}, {}, "skill 'a': observe.0.match"),
        ({"command": "true"}, {"files": {"../out": ""}}, "not a path inside the workspace"),
    ],
)
def test_a_job_that_cannot_be_carried_out_is_refused(job, fields, more, cause):
    ran = daydraft("run", job(skill("a", "", "goal", **fields), **more), "--yes")
    assert ran.code == 2
    assert cause in ran.err
