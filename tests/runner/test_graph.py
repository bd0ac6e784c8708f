"""The graph as a LangGraph server runs it."""

import json

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from daydraft.runner.graph import RunResult, RunState, graph
from daydraft.runner.request import RunRequest
from tests.support.chains import skill

THREAD = {"configurable": {"thread_id": "1"}}
PROBLEM = {
    "goal": ["goal"],
    "skills": [skill("a", "", "x", command="touch a"), skill("b", "x", "goal", command="touch b")],
}


@pytest.fixture
def served():
    return graph.builder.compile(InMemorySaver())


@pytest.fixture
def opted_in(workspace, monkeypatch):
    monkeypatch.setenv("DAYDRAFT_RUNNER_ROOT", str(workspace))


def test_the_form_describes_every_field_and_requires_none():
    schema = graph.get_input_jsonschema()
    assert graph.checkpointer is None
    assert "exit" in graph.get_output_jsonschema()["properties"]
    assert not schema.get("required")
    assert all(field["description"] for field in schema["properties"].values())
    assert (
        RunState.__annotations__.keys() - RunResult.__annotations__.keys() == RunRequest.model_fields.keys()
    )


@pytest.mark.parametrize("form", [{}, RunRequest().model_dump()])
def test_an_empty_form_dry_runs_the_example(served, opted_in, workspace, form):
    result = served.invoke(form, THREAD)
    assert (result["exit"], result["checklist"][:2]) == ("dry_run", ["[x] check-syntax", "[x] run-tests"])
    assert json.loads(json.dumps(result)) == result
    assert not list(workspace.iterdir())


def test_a_server_only_dry_runs_whatever_the_input_or_state_says(served, workspace):
    form = {
        "problem": PROBLEM,
        "approve": "all",
        "dry_run": False,
        "workspace": str(workspace),
        "max_rounds": 1,
    }
    result = served.invoke(form, THREAD)
    assert result["run"]["rounds"][0]["observation"]["summary"] == "not run"
    result["run"]["request"]["dry_run"] = False
    served.update_state(THREAD, {"run": result["run"]})
    assert "only dry-runs" in served.invoke({"resume": True, "approve": "all"}, THREAD)["error"]["message"]
    assert not list(workspace.iterdir())


def test_with_the_operators_consent_commands_run_as_they_are_approved(served, opted_in, workspace):
    assert served.invoke({"problem": PROBLEM}, THREAD)["exit"] == "needs_approval"
    assert served.invoke({"resume": True, "approve": "next"}, THREAD)["exit"] == "needs_approval"
    assert [file.name for file in workspace.iterdir()] == ["a"]
    assert served.invoke({"resume": True, "approve": "next"}, THREAD)["exit"] == "goal_reached"


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"max_rounds": "many"}, "max_rounds"),
        ({"problem": "text"}, "problem"),
        ({"problem": {"goal": ["x"], "skills": [{"name": "a", "cost": "dear"}]}}, "skill 'a'"),
        ({"problem": PROBLEM, "goal": "both"}, "not both"),
        ({"problem": PROBLEM, "workspace": ".."}, "outside DAYDRAFT_RUNNER_ROOT"),
        ({"goal": "no model is set"}, "needs a model"),
        ({"resume": True}, "no run here"),
    ],
)
def test_bad_input_is_returned_as_data_and_the_thread_lives_on(served, opted_in, form, cause):
    assert cause in served.invoke(form, THREAD)["error"]["message"]
    after = served.invoke({}, THREAD)
    assert (after["error"], after["exit"]) == (None, "dry_run")
