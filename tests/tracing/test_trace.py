import json
import re

import pytest
from rich.cells import cell_len

from daydraft import Planner
from evals import recorded
from tests.support.cli import daydraft, ok
from tests.support.endpoint import agreeable, answer
from tests.tracing.days import delivered, load_sample, short_day


def nodes(shown):
    return re.findall(r"^   ([a-z_]+) ", shown, re.MULTILINE)


def test_trace_tells_what_each_node_did_a_repair_included(endpoint):
    endpoint.script(
        agreeable, answer(operations=[{"op": "drop", "ref": "c99", "quote": "drop the run"}]), agreeable
    )
    results = short_day()
    shown = ok("trace", "--turn", "2").out
    assert nodes(shown) == [
        *("read_turn", "collect_context", "pool_candidates"),
        *("revise", "check_revision", "revise", "check_revision", "emit_cards"),
    ]
    assert shown.count("asked scripted: 100 tokens in, 20 out") == 2
    assert re.search(r"sent the answer back:.*\n.*c99", shown)
    last = ok("trace", results[2].request_id).out
    assert nodes(last) == ["read_turn", "collect_context", "decide", "emit_cards"]
    assert f"task {results[2].task_writes[0].task_id} " in last


def test_a_trace_fits_80_columns_and_shows_the_users_text_as_text():
    with Planner() as planner:
        load_sample(planner, language="zh")
        planner.turn({"planning_brief": {"raw_text": "下午去银行办卡，" * 9 + "[red]\x1b[2J{x}"}})
    ok("config", "language", "zh")
    for shown in (ok("trace").out, ok("replay").out):
        assert max(map(cell_len, shown.splitlines())) <= 80
        assert "[red]" in shown
        assert "\x1b" not in shown
    assert "完全一致" in shown


def test_users_see_only_their_own_turns(database):
    planned = short_day(user="ana")[0]
    (listed,) = ok("trace", "--list", "--json", "--user", "ana").json["drafts"]
    assert listed == {"id": planned.planner_session_id, "date": "2026-03-23", "turns": 3}
    assert ok("trace", "--list", "--json", "--user", "ben").json == {"drafts": [], "runs": []}
    for name in ("trace", "replay"):
        for source in ([], [planned.planner_session_id], [planned.request_id]):
            ran = daydraft(name, *source, "--user", "ben", "--json")
            assert (ran.code, ran.json["error"]["code"]) == (2, "not_found")


def test_an_export_replays_on_an_empty_store_and_overwrites_nothing(tmp_path):
    short_day()
    path = tmp_path / "day.json"
    ok("trace", "--export", path)
    assert ok("trace", path).out == ok("trace").out
    assert "3 of 3" in ok("replay", path, "--db", tmp_path / "other.db", "--user", "else").out
    written = path.read_bytes()
    assert "File exists" in daydraft("trace", "--turn", "1", "--export", path).err
    assert path.read_bytes() == written


def test_a_turn_becomes_an_eval_case_that_can_fail_and_uploads_nothing(tmp_path, request):
    short_day()
    path = tmp_path / "case.json"
    ok("trace", "--turn", "2", "--case", path)
    langsmith = request.getfixturevalue("langsmith")
    assert [row.scores for row in recorded.score([path])] == [{"met": 1}]
    case = json.loads(path.read_text())
    assert case["text"] == "drop the run"
    case["expect"] = {"cards": [{"title": "Go for a run", "status": "editable"}], "warnings": ["ambiguous"]}
    path.write_text(json.dumps(case))
    (row,) = recorded.score([path])
    assert (row.scores, len(row.outputs["misses"])) == ({"met": 0}, 2)
    delivered()
    assert langsmith.requests == []


def test_a_runs_plan_is_shown_round_by_round():
    ok("run", "--example", "--dry-run")
    (run,) = ok("trace", "--list", "--json").json["runs"]
    shown = ok("trace", run["id"]).out
    assert len(re.findall(r"^Round \d", shown, re.MULTILINE)) == run["round_count"] > 1
    assert shown.index("[ ]") < shown.index("[x]")
    assert daydraft("trace", run["id"], "--user", "ben").code == 2
    assert daydraft("replay", run["id"]).code == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xff\x00", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "holds no turns"),
        (b'{"turns": [7]}', "turn 1, is damaged"),
        (b'{"turns": [{"memory": {"draft": 1}}]}', "turn 1, is damaged"),
        (b'{"turns": [{"format": 2}]}', "newer Daydraft"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    ran = daydraft("replay", tmp_path / "bad.json")
    assert (ran.code, cause in ran.err, "bad.json" in ran.err) == (2, True, True)


def test_bad_arguments_are_refused_with_their_cause():
    assert "No turn has been recorded" in daydraft("trace").err
    short_day()
    for line, cause in {
        ("trace", "--turn", "0"): "from 1 to 3",
        ("trace", "--turn", "-4"): "from 1 to 3",
        ("trace", "x" * 5000): "is no file",
        ("trace", "--langsmith"): "needs the id",
        ("replay", "x", "--langsmith"): "LANGSMITH_API_KEY",
        ("replay", "--rules", "--model", "m"): "not both",
    }.items():
        ran = daydraft(*line)
        assert (ran.code, cause in ran.err) == (2, True), line
