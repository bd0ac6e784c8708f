"""What the READMEs show is what happens."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support.cli import ok

ROOT = Path(__file__).parent.parent
READMES = [("README.md", "en"), ("README.zh.md", "zh")]
CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:standup
SUMMARY:Standup
DTSTART:20260323T100000
DTEND:20260323T103000
END:VEVENT
END:VCALENDAR
"""


def blocks(name, kind):
    return re.findall(rf"```{kind}\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(("name", "language"), READMES)
def test_the_draft_shown_is_the_demos(name, language, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert blocks(name, "console")[0].removesuffix("  …\n") in ok("demo", "--language", language).out


@pytest.mark.parametrize(("name", "_"), READMES)
def test_the_commands_and_the_python_example_run(name, _, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-23T08:30")
    Path("todo.txt").write_text("(A) Renew the permit due:2026-03-23\n")
    Path("calendar.ics").write_text(CALENDAR)
    for line in blocks(name, "sh")[1].splitlines():
        # `init` is given the defaults, and a yes to the list that it finds.
        ran = ok(*shlex.split(line, comments=True)[1:], stdin="\n" * 4 + "y\n")
        assert "\n! " not in ran.out + ran.err
    steps = ok("today", "--json").json["checklist"]["plan"]["steps"]
    assert sorted(
        (step["status"], step["minutes"] == 60) for step in steps if step["id"] not in ("@0", "c1")
    ) == [
        ("done", False),
        ("todo", True),
    ]
    exec(blocks(name, "python")[0], {})
    assert "Renew the permit" in capsys.readouterr().out


def test_every_link_in_the_docs_leads_somewhere():
    pages = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+)[#)]", re.sub("`.*?`", "", page.read_text("utf-8")))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
