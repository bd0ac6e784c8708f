"""Lookups, questions, and what a prompt costs."""

import json

import pytest

from daydraft import Planner
from daydraft.language.model.prompting import LOOKUP_ROUNDS
from daydraft.tracing.records import from_store
from daydraft.tracing.replay import replay
from tests.language.model.day import tell
from tests.support.day import MONDAY, meeting
from tests.support.endpoint import answer, error, tool_call

NEEDLE = {
    "id": "0b5e2c1a-far-too-long-an-id",
    "title": "Renew passport",
    "priority": "low",
    "notes": "Ref 7731",
}


def haystack(count):
    verbs, days = (
        ("Review", "Draft", "Plan", "Send"),
        ({}, {}, {"due": "2026-04-20"}, {"planned_for": "2026-03-20"}),
    )
    return [
        {"id": f"t{n}", "title": f"{verbs[n % 4]} item {n}", "minutes": 30, **days[n % 7 % 4]}
        for n in range(count)
    ]


def test_a_search_reaches_a_task_outside_the_snapshot_and_the_turn_replays_exactly(day, model):
    day.has(
        *haystack(300),
        {**NEEDLE, "postponed": 0},
        *({**NEEDLE, "id": f"low{n}", "title": "x"} for n in range(80)),
    )
    model.picks("t1")
    day.plan()
    assert "passport" not in model.prompts[0].user
    model.calls("search_tasks", query="visa passports travel")
    model.says(reply="Found it")
    nodes = []
    day.planner.turn(
        {"action": "ask", "latest_user_instruction": "mein Reisedokument?", "now": day.now}, nodes.append
    )
    assert nodes[3:] == ["revise", "look_up", "revise", "check_revision", "emit_cards"]
    (row,) = model.found["tasks"]
    model.calls("search_tasks", query="passport")
    tell(day, model, "nimm das Reisedokument dazu", {"op": "add", "ref": row["ref"]})
    assert day.card("Renew passport").task_id == NEEDLE["id"]
    records = from_store(day.planner.store, "local", day.result.planner_session_id)
    assert records[-1].lookups[0].result == {"tasks": [row]}
    day.has({**NEEDLE, "title": "Something else"})
    assert [turn.differences for turn in replay(records)] == [[], [], []]


def test_a_search_works_over_an_inline_context(day, model):
    model.calls("search_tasks", query="passport")
    model.picks("t1")
    day.plan(context={"tasks": [*haystack(150), NEEDLE]})
    assert [row["title"] for row in model.found["tasks"]] == ["Renew passport"]


@pytest.mark.parametrize("shared", [False, True])
def test_notes_are_sent_only_if_the_setting_allows_it(day, model, shared):
    day.has({**NEEDLE, "id": "pass"}, settings={"share_notes": shared})
    model.calls("read_task", ref="pass")
    model.says(reply="There you go")
    day.do("ask", latest_user_instruction="what is the passport's reference?")
    assert ["7731" in repr(prompt) for prompt in model.prompts] == [False, shared]


def test_the_cycle_is_bounded(day, model):
    day.has({"id": "rent", "due": MONDAY})
    for _ in range(10):
        model.calls("coming_days")
    assert day.plan().engine == "rules"
    assert [bool(prompt.tools) for prompt in model.prompts] == [True] * LOOKUP_ROUNDS + [False]


def test_what_if_changes_nothing_and_names_what_would_be_at_risk(day):
    day.has(
        {"id": "report", "minutes": 600, "due": "2026-03-24"},
        events=[meeting("10:00", "11:00", date="2026-03-25")],
    )
    day.do("plan", picks=[{"ref": "report", "minutes": 240}])
    before = day.context()
    tried = [{"op": "away", "date": "2026-03-24"}, {"op": "remember", "line": "Hi."}]
    found = day.do("look_up", lookup={"name": "what_if", "operations": tried}).found
    assert (found["at_risk_before"], "“report” (due tomorrow) is 6 h short" in str(found["warnings"])) == (
        [],
        True,
    )
    assert found["coming_days"][1]["meetings"] == ["10:00-11:00 Meeting"]
    assert (day.context(), day.do("show").revision) == (before, 1)


def test_a_lookup_needs_no_draft_and_a_bad_one_is_told_to_the_model(day, model):
    day.has({"id": "a", "depends_on": ["b"]}, {"id": "b", "not_before": "2026-04-01"})
    assert day.do("look_up", lookup={"name": "why_not", "ref": "a"}).found["reason"] == "Waits for “b”"
    assert day.planner.current_session() is None
    model.calls("read_task")
    day.plan()
    assert "ref" in model.found["error"]


def test_an_answer_without_a_draft_names_its_engine(day, model):
    assert tell(day, model, "what is due?", action="ask", reply="Nothing.").engine == "model"
    assert day.do("ask", latest_user_instruction="what is due?").engine == "rules"


def test_ask_changes_nothing_whatever_the_model_answers(day, model):
    day.has({"id": "rent", "minutes": 10, "due": MONDAY})
    cards = day.plan().cards
    result = tell(
        day, model, "can I skip it?", {"op": "drop", "ref": "c1"}, action="ask", reply="It needs 437 min."
    )
    assert (result.cards, result.revision, result.reply) == (cards, 1, "It needs 437 min.")
    assert "A question changes nothing" in day.warnings("not_understood")[0].message
    assert "437" in day.warnings("unchecked_figures")[0].message


@pytest.mark.parametrize("has_tools", [True, False])
def test_lookups_work_over_the_wire_with_or_without_tool_calls(endpoint, has_tools):
    written = answer(lookups=[{"name": "search_tasks", "arguments": '{"query": "passport"}'}])
    first = (
        [tool_call("search_tasks", query="passport")]
        if has_tools
        else [error(400, "It does not support tools"), written]
    )
    endpoint.script(*first, answer(picks=[{"ref": "pass"}]))
    with Planner(now=f"{MONDAY}T09:00") as planner:
        result = planner.turn({"context": {"tasks": [{**NEEDLE, "id": "pass"}]}})
    assert (result.engine, [card.task_id for card in result.cards]) == ("model", ["pass"])
    last = endpoint.requests[-1]
    found = json.loads(last.body["messages"][-1]["content"])
    found = found if has_tools else found["lookup_results"][0]["result"]
    assert (found["tasks"][0]["ref"], "tools" in last.body, last.format) == ("pass", has_tools, "json_schema")


def size(prompt):
    return len(prompt.system) + len(prompt.user)


def test_the_prompt_does_not_grow_with_the_store(day, model):
    for count in (200, 3_000):
        day.plan(context={"tasks": haystack(count)})
    assert size(model.prompts[1]) <= 1.1 * size(model.prompts[0])


def test_the_prompt_does_not_grow_with_the_revisions_however_much_they_pile_up(day, model):
    day.plan()
    for n in range(14):
        title = f"Errand number {n} " + "with a very long title " * 5
        piled = [
            *({"op": "add", "title": f"{title} {k}", "minutes": 5} for k in range(3)),
            {"op": ("accept", "drop")[n % 2], "ref": f"{title} 0"},
            {"op": "avoid", "topic": f"topic {n} " * 7},
            {"op": "remember", "line": title},
        ]
        tell(day, model, f"and now {n}", *piled, reply="Certainly. " * 100)
    sizes = [size(prompt) for prompt in model.prompts[1:]]
    assert max(sizes) <= 1.25 * sizes[0]
    assert model.facts["editable_cards"]
    assert model.facts["last_exchange"]
