"""What the commands of the day print."""

import re

import pytest

from tests.support.cli import ok

pytestmark = pytest.mark.own_process


def test_work_left_under_way_has_its_time_and_counts_in_both_headings(monkeypatch):
    ok("add", "Slides, 1 hour")
    ok("plan")
    ok("start", "slides")
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-03T08:30")
    free = re.search(r"1 h planned of (.+ free)", ok("plan").out)[1]
    today = ok("today").out
    assert f"1 h to do · {free}" in today and re.search(r"Slides +09:00–10:00", today)


def test_the_command_given_for_a_missed_repeat_brings_it_back(monkeypatch):
    ok("add", "--title", "Plants", "--due", "2026-03-02", "--repeat", "every monday")
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-03T08:30")
    command = re.search(r"daydraft (edit\s+\S+\s+--if-missed\s+keep)", ok("plan").out)[1]
    ok(*command.split())
    assert [card["title"] for card in ok("plan", "--json").json["cards"]] == ["Plants"]


def test_a_tick_at_the_source_is_said_once_and_so_is_a_broken_link(tmp_path):
    (todo := tmp_path / "todo.txt").write_text("Sign it\nPost it\n")
    ok("link", todo)
    ok("plan")
    ok("accept", "all")
    todo.write_text("x 2026-03-02 Sign it\nPost it\n")
    out = ok("done", "sign").out
    assert "already done" in out and "Done:" not in out
    todo.unlink()
    assert "cannot be read now: No such file" in " ".join(ok("today").out.split())
    assert "As before: a source that cannot be read" in ok("today").out
