import json
import os
import subprocess
import sys

import pytest

from daydraft import Result
from daydraft.cli.repl import parse_line
from daydraft.domain.models.values import MAX_BYTES
from tests.support.cli import daydraft, ok


@pytest.fixture
def three_tasks():
    for title in ("Write the report", "Write to the landlord", "Buy stamps"):
        ok("add", "--title", title, "--on", "today", "--minutes", "30")


def titled(result, status):
    return {card["title"] for card in result["cards"] if card["status"] == status}


def test_plan_refreshes_the_days_draft_unless_told_new(three_tasks):
    first = ok("plan", "buy flowers", "--json").json
    again = ok("plan", "--json").json
    assert (again["planner_session_id"], again["cards"]) == (first["planner_session_id"], first["cards"])
    assert ok("plan", "--new", "--json").json["planner_session_id"] != first["planner_session_id"]


def test_plan_imports_first_and_keeps_its_output_json(tmp_path):
    (tmp_path / "todo.txt").write_text("(A) File the tax return due:2026-03-02\n")
    ran = ok("plan", "--from", tmp_path / "todo.txt", "--json")
    assert titled(ran.json, "editable") == {"File the tax return"} and ran.err


@pytest.mark.parametrize(
    ("typed", "count"),
    [(["1,3"], 2), (["1-3"], 3), (["all"], 3), (["write", "the", "report"], 1), (["stamps", "landlord"], 2)],
)
def test_cards_are_named_as_people_type_them(three_tasks, typed, count):
    ok("plan")
    assert len(titled(ok("accept", *typed, "--json").json, "accepted")) == count


def test_a_failed_turn_prints_the_result_with_its_error_and_exits_2(three_tasks):
    ok("plan")
    ran = daydraft("accept", "1", "9", "--json")
    assert (ran.code, ran.json["error"]["code"]) == (2, "card_not_found")
    assert len(titled(ran.json, "editable")) == 3


def test_without_a_draft_it_says_how_to_make_one():
    ran = daydraft("accept", "1")
    assert (ran.code, ran.out) == (2, "") and "daydraft plan" in ran.err


def test_a_number_means_the_day_last_shown_until_the_day_ends(three_tasks, monkeypatch):
    ok("plan")
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-02T21:00")
    assert "daydraft plan --date tomorrow" in ok("plan").out
    ok("plan", "--date", "tomorrow")
    assert ok("accept", "1", "--json").json["date"] == "2026-03-03"
    assert ok("today", "--json").json["date"] == "2026-03-02"
    assert ok("show", "--json").json["date"] == "2026-03-02"
    ok("plan", "--date", "thursday")
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-03T08:00")
    assert len(titled(ok("show", "--json").json, "accepted")) == 1


def test_a_day_can_be_closed_the_morning_after(three_tasks, monkeypatch):
    ok("plan")
    ok("accept", "stamps")
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-03T08:00")
    assert "[x]" in ok("close", "--date", "yesterday", "--done", "stamps").out
    assert ok("edit", "stamps", "--json").json["completed_on"] == "2026-03-02"
    versions = ok("today", "--history", "--date", "昨天", "--json").json
    assert [version["steps"][0]["status"] for version in versions] == ["todo", "done"]


@pytest.mark.parametrize("name", ["Monday", "mon", "周一"])
def test_closing_a_weekday_by_name_means_the_past_one(three_tasks, monkeypatch, name):
    ok("plan")
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-05T08:00")
    assert ok("close", "--date", name, "--json").json["date"] == "2026-03-02"


def test_an_edit_says_when_a_draft_is_behind(three_tasks):
    assert ok("edit", "stamps", "--minutes", "5").err == ""
    ok("plan")
    assert "daydraft plan" in ok("edit", "stamps", "--minutes", "10").err


def test_session_names_a_draft_that_is_not_the_current_one(three_tasks):
    first = ok("plan", "--json").json["planner_session_id"]
    ok("plan", "--new")
    assert ok("dismiss", "1", "--session", first, "--json").json["planner_session_id"] == first


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        (["stamps"], "2026-03-03"),
        (["buy", "stamps", "until", "thursday"], "2026-03-05"),
        (["3", "周四"], "2026-03-05"),
        (["3", "2026-03-09"], "2026-03-09"),
        (["3", "--until", "friday"], "2026-03-06"),
    ],
)
def test_snooze_takes_its_day_in_any_usual_place(three_tasks, typed, day):
    ok("plan")
    ok("snooze", *typed)
    assert ok("edit", "stamps", "--json").json["not_before"] == day


@pytest.mark.parametrize("drafted", [False, True])
def test_done_finishes_a_task_that_has_no_card(three_tasks, drafted):
    ok("add", "--title", "Paint the fence", "--not-before", "friday")
    if drafted:
        ok("plan")
    assert "Paint the fence" in ok("done", "paint", "the", "fence", "--spent", "1h").out
    task = ok("edit", "fence", "--json").json
    assert (task["status"], task["minutes_done"]) == ("completed", 60)
    assert daydraft("done", "9").code == 2


def test_warnings_are_followed_by_what_to_type():
    assert "daydraft add" in ok("plan").out
    ok("add", "--title", "Return the library books", "--due", "2026-01-05")
    assert "daydraft overdue keep|drop|reschedule" in ok("plan").out
    assert "library books" in ok("overdue").out
    ok("overdue", "reschedule", "today")
    assert titled(ok("plan", "--json").json, "editable") == {"Return the library books"}


def test_turn_answers_every_line_whatever_is_wrong_with_it(three_tasks):
    lines = {
        b'\xef\xbb\xbf{"action": "plan"}\r': None,
        b"not json": "invalid_input",
        b"[1]": "invalid_input",
        b'{"planning_brief": {"raw_text": "caf\xe9"}}': "invalid_input",
        b'{"planning_brief": {"raw_text": "\\ud800"}}': "invalid_input",
        b'{"planner_session_id": "\\ud800"}': "invalid_input",
        b'{"action": {"a": NaN}}': "invalid_input",
        b"[" * 100_000: "invalid_input",
        b'{"expected_revision": ' + b"9" * 5000 + b"}": "invalid_input",
        b"x" * (MAX_BYTES + 5): "too_large",
        b'{"action": "accept", "card_ids": ["c1"]}': None,
    }
    results = [json.loads(line) for line in ok("turn", stdin=b"\n\n".join(lines)).out.splitlines()]
    assert [result["error"] and result["error"]["code"] for result in results] == list(lines.values())
    assert len(titled(results[-1], "accepted")) == 1


@pytest.mark.own_process
def test_turn_outlives_a_fault_of_its_own(monkeypatch):
    monkeypatch.setattr("daydraft.planner.Planner.turn", lambda *_: 1 / 0)
    ran = ok("turn", stdin=b"{}\n{}\n")
    assert [Result(**json.loads(line)).error.code for line in ran.out.splitlines()] == ["internal_error"] * 2
    assert "ZeroDivisionError" in ran.err


@pytest.mark.parametrize(
    ("line", "action", "fields"),
    [
        ("Accept 1 and 3.", "accept", {"card_ids": ["1", "3"]}),
        ("接受1、2和4", "accept", {"card_ids": ["1", "2", "4"]}),
        ("全部接受", "accept", {"card_ids": ["all"]}),
        ("重开 2", "reopen", {"card_ids": ["2"]}),
        ("reopen the gym", "reopen", {"card_ids": ["the gym"]}),
        ("why not gym?", "why", {"task_id": "gym"}),
        ("为什么没有跑步？", "why", {"task_id": "跑步"}),
        ("撤销", "undo", {}),
        *(
            (line, "revise", {"latest_user_instruction": line})
            for line in (
                "start at 10",
                "accept 1 and drop 2",
                "plan the party",
                "今天有点累",
                "undoing knots",
            )
        ),
    ],
)
def test_the_prompt_tells_commands_from_revisions(line, action, fields):
    assert parse_line(line)[:2] == (action, fields)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_on_a_terminal_plan_stays_open(three_tasks):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "daydraft", "plan"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        seen = b""
        typed = ["accept 9", "help", "接受 1", "dismiss 2", "undo", "drop the stamps", "tomorrow"]
        typed += ["daydraft add 'unclosed", "daydraft plan --date thursday 'buy milk'", "accept all", "quit"]
        for number, line in enumerate(typed, 1):
            while seen.replace(b"\x1b[?2004h", b"").count(b"\n> ") < number:
                seen += os.read(ours, 65536)
            os.write(ours, f"{line}\n".encode())
        assert process.wait(30) == 0
    os.close(ours)
    statuses = [card["status"] for card in ok("show", "--date", "today", "--json").json["cards"]]
    assert statuses == ["accepted", "editable", "dismissed"]
    assert b"Tuesday 3 Mar" in seen
    assert "Buy milk" in titled(ok("show", "--date", "thursday", "--json").json, "accepted")
