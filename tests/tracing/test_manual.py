"""The examples in docs/integrating.md and docs/tracing.md run as they are written."""

import json
import shlex

import pytest

import daydraft
from daydraft import Result, Turn, lookahead
from tests.support.cli import ok
from tests.support.examples import examples
from tests.tracing.days import short_day


def test_the_python_examples_run():
    names = {}
    for code in examples("integrating.md", "python"):
        if "langgraph_sdk" not in code:
            exec(code, names)
    assert [(card.title, card.status) for card in names["accepted"].cards] == [("Buy stamps", "accepted")]
    assert names["tasks"]["41"]["planned_for"] == "2026-03-23"


def test_the_lines_for_daydraft_turn_run():
    (lines,) = examples("integrating.md", "jsonl")
    results = [Result(**json.loads(line)) for line in ok("turn", stdin=lines).out.splitlines()]
    assert [result.error and result.error.code for result in results] == [None, "card_not_found", None]
    assert results[-1].cards[0].status == "accepted"


def test_every_field_of_a_turn_is_in_the_manual(request):
    page = (request.config.rootpath / "docs/integrating.md").read_text(encoding="utf-8")
    assert [name for name in Turn.model_json_schema()["properties"] if f"`{name}`" not in page] == []


@pytest.mark.parametrize(("package", "page"), [(daydraft, "integrating.md"), (lookahead, "lookahead.md")])
def test_every_public_name_loads_and_is_in_the_manual(request, package, page):
    text = (request.config.rootpath / "docs" / page).read_text(encoding="utf-8")
    names = [getattr(package, name).__name__ for name in package.__all__]
    assert [name for name in names if f"`{name}" not in text] == []


def test_the_trace_and_replay_commands_run(tmp_path, monkeypatch, langsmith, endpoint):
    monkeypatch.chdir(tmp_path)
    draft = short_day()[0].planner_session_id
    ids = {"DRAFT_ID": draft, "TRACE_ID": langsmith.roots(3)[0]["id"]}
    lines = [shlex.split(line, comments=True) for line in "".join(examples("tracing.md", "sh")).splitlines()]
    commands = [line[1:] for line in lines if line[:1] == ["daydraft"]]
    assert len(commands) >= 8
    for arguments in commands:
        ok(*(ids.get(argument, argument) for argument in arguments))
