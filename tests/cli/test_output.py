import io
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from daydraft.cli.views.layout import Row
from tests.support.cli import daydraft, ok

AWKWARD = "[bold]x[/red] :smile: {0} \x1b[2J\x9b31m\u202eend"


def squeezed(text):
    return re.sub(r"\s", "", text)


@given(st.text("ab 字，“", min_size=1, max_size=200), st.integers(20, 80))
def test_wrapping_loses_nothing_and_stays_within_the_width(text, width):
    console = Console(file=io.StringIO(), width=width)
    console.print(Row("> ", Text(text), Text("#")))
    printed = console.file.getvalue()
    assert max(map(cell_len, printed.splitlines())) <= width
    assert squeezed(printed).replace("#", "") == squeezed(f">{text}")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_view_fits_80_columns_and_reasons_are_whole(sample, language):
    sample(language)
    ok("add", "--title", "很长的标题，" * 20 + "x" * 100, "--due", "today", "--minutes", "15")
    drafted = ok("plan").out
    assert all(squeezed(card["reason"]) in squeezed(drafted) for card in ok("show", "--json").json["cards"])
    views = ["show --left-out", "why 1", "accept all", "today", "close", "list --all", "goal p1", "config"]
    printed = drafted + "".join(ok(*view.split()).out for view in [*views, "template", "manual"])
    assert max(map(cell_len, printed.splitlines())) <= 80
    assert "\x1b" not in printed


def test_users_text_is_neither_markup_nor_escape_codes():
    commands = [
        ["add", "--title", AWKWARD, "--on", "today", "--notes", AWKWARD, "--project", AWKWARD],
        ["list"],
        ["plan"],
        ["why", "1"],
        ["accept", "1"],
        ["block", "1", AWKWARD],
        ["goal", "add", AWKWARD, AWKWARD],
        ["template", "add", AWKWARD, AWKWARD],
        ["manual", "add", AWKWARD],
        ["edit", f"no {AWKWARD}"],
    ]
    for command in commands:
        ran = daydraft(*command)
        assert "[bold]x[/red] :smile: {0}" in ran.out + ran.err, command
        assert not re.search("[\x1b\x9b\u202e]", ran.out + ran.err), command
    listed = ok("list", "--json")
    assert listed.json[0]["title"] == AWKWARD and not re.search("[\x1b\x9b\u202e]", listed.out)


def test_an_ascii_terminal_gets_readable_text_and_exact_json():
    ok("config", "language", "en")
    ok("add", "--title", "Café 写作", "--minutes", "20", "--priority", "high")
    assert "Cafe ??  20 min - high" in ok("list", encoding="ascii").out
    assert ok("list", "--json", encoding="ascii").json[0]["title"] == "Café 写作"


def test_guesses_and_changes_are_marked():
    ok("add", "--title", "Unsized", "--on", "today")
    ok("add", "--title", "Sized", "--on", "today", "--minutes", "45")
    drafted = ok("plan").out
    assert re.search(r"Unsized.* ~\d+ min", drafted) and re.search(r"Sized.* 45 min", drafted)
    revised = ok("revise", "make unsized 20 minutes, add water the plants").out
    assert re.search(r"(?m)^\* .*Unsized.* 20 min", revised)
    assert re.search(r"(?mi)^\+ .*water the plants", revised)
    assert re.search(r"(?m)^  \d +Sized", revised)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_demo_is_understood_throughout_and_leaves_the_user_alone(language, monkeypatch, tmp_path):
    monkeypatch.setenv("DAYDRAFT_MODEL", "never-called")
    monkeypatch.setenv("DAYDRAFT_NOW", "2031-06-07T23:00")
    steps = [step["result"] for step in ok("demo", "--language", language, "--json").json]
    week = steps.pop(-2)
    assert len(week["days"]) == 5 and week["will_not_fit"] == []
    assert {(step["language"], step["engine"], step["date"]) for step in steps} == {
        (language, "rules", "2026-03-02")
    }
    assert [warning for step in steps[:-1] for warning in step["warnings"]] == []
    assert {change["kind"] for change in steps[3]["changes"]} == {"dismissed", "updated"}
    assert any(card["replanned"] for card in steps[-1]["cards"])
    assert max(map(cell_len, ok("demo", "--language", language).out.splitlines())) <= 80
    assert not (tmp_path / "daydraft.db").exists()


def test_every_example_in_the_manual_works():
    page = (Path(__file__).parents[2] / "docs" / "daily-use.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?m)^daydraft (.*)$", page)
    assert len(examples) > 20
    for example in examples:
        answer = ok(*shlex.split(example), "--json").json
        warnings = answer.get("warnings", []) if isinstance(answer, dict) else []
        assert not {"not_understood", "ambiguous"} & {warning["code"] for warning in warnings}, example
