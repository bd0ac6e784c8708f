import datetime as dt
import json

import icalendar
import pytest

from daydraft.domain.models.cards import Card, Locked
from daydraft.sources.export.day import export_day
from tests.support.cli import daydraft, ok
from tests.support.sources import NOW, calendar, has, meeting

DAY = NOW.date()
AWKWARD = "x [a](b) <i> *c* #d 📅 2030-01-01 due:2030-01-01 [due:: 2030-01-01]; e,\nEND:VTODO"


@pytest.fixture(autouse=True)
def fixed_clock(monkeypatch):
    monkeypatch.setenv("DAYDRAFT_NOW", NOW.isoformat())


def card(number, title, **fields):
    return Card(id=f"c{number}", title=title, source="today", reason="Why", minutes=30, date=DAY, **fields)


def test_import_says_what_it_did_and_why_it_skipped(workspace):
    path = workspace.write("todo.txt", "[red]Sweep[/red]\nSecret h:1\n")
    rehearsal = ok("import", path, "--dry-run").out
    for words in ("1 added", "t1 [red]Sweep[/red]", "line 2: “Secret h:1” is hidden", "nothing was changed"):
        assert words in rehearsal
    has(ok("import", path, "--json").json, added=1, skipped=1, dry_run=False)


def test_a_bad_file_exits_2_and_its_option_settles_it(workspace):
    path = workspace.write("list.csv", "Aufgabe,Due\nA,03/04/2026\n")
    refused = daydraft("import", path, "--column", "title=Aufgabe")
    assert (refused.code, refused.out, "--date-order" in refused.err) == (2, "", True)
    ok("import", path, "--column", "title=Aufgabe", "--date-order", "dmy")
    assert ok("export").json["tasks"][0]["due"] == "2026-04-03"


def test_a_large_import_shows_progress_apart_from_its_result(workspace):
    tasks = [{"uuid": str(n), "description": f"Task {n}"} for n in range(2_000)]
    ran = ok("import", "-", "--json", stdin="\n".join(map(json.dumps, tasks)))
    assert (ran.json["added"], "stdin: 100%" in ran.err) == (2_000, True)


def test_a_linked_morning_is_one_command_and_the_plan_exports(workspace):
    path = workspace.write("todo.txt", "Sweep due:2026-03-23\n")
    ok("link", path, workspace.write("c.ics", calendar(meeting("Review", "20260323T1000", "20260323T1100"))))
    assert daydraft("export", "--format", "markdown").code == 2
    path.write_text("Mop due:2026-03-23\n")
    assert [card["title"] for card in ok("plan", "--json").json["cards"]] == ["Mop"]
    lines = ok("export", "--format", "markdown").out.splitlines()
    assert (lines[2], lines[3][:9]) == ("- 10:00 - 11:00 Review", "- [ ] Mop")
    ok("link", "remove", "1")
    assert [one["format"] for one in ok("link", "--json").json] == ["ics"]


@pytest.mark.parametrize(("format_", "name"), [("markdown", "a.md"), ("todotxt", "a.txt"), ("ics", "a.ics")])
def test_an_exported_day_reads_back_and_text_stays_text(workspace, format_, name):
    cards = [
        card(1, AWKWARD, priority="high", due=dt.date(2026, 3, 25)),
        card(2, "Done", status="accepted", progress="done"),
        card(3, "Unwanted", status="dismissed"),
    ]
    workspace.read(
        name,
        export_day(format_, DAY, cards, [Locked(title="Review", start=NOW, end=NOW)], workspace.settings),
    )
    first, second = workspace.export()["tasks"]
    assert "".join(first["title"].split()) == "".join(AWKWARD.split())
    has(first, status="todo", priority="high", due="2026-03-25", minutes=30)
    has(second, title="Done", status="completed")


def test_a_timed_card_is_an_event_with_an_alarm_on_the_users_clock(workspace):
    settings = workspace.other(timezone="Asia/Shanghai").settings
    texts = [export_day("ics", DAY, [card(1, "取快递", start="15:00")], [], settings) for _ in range(2)]
    [event], [again] = (icalendar.Calendar.from_ical(text).walk("VEVENT") for text in texts)
    assert "DTSTART;TZID=Asia/Shanghai:20260323T150000" in texts[0]
    assert "BEGIN:VTIMEZONE" in texts[0]
    assert [alarm["TRIGGER"].dt for alarm in event.walk("VALARM")] == [dt.timedelta(minutes=-10)]
    assert event["UID"] == again["UID"]


def test_yesterdays_plan_exports_as_other_commands_name_the_day():
    ok("plan", "buy stamps")
    morning_after = (NOW + dt.timedelta(days=1)).isoformat()
    assert (
        "Buy stamps" in ok("export", "--format", "todotxt", "--date", "yesterday", "--now", morning_after).out
    )


def test_a_link_that_cannot_be_read_is_reported_in_the_users_language(workspace):
    path = workspace.write("todo.txt", "扫地\n")
    ok("link", path)
    ok("plan")
    path.unlink()
    (warning,) = ok("plan", "--json").json["warnings"]
    assert warning["message"].startswith("现在读不了")


def test_an_import_before_a_plan_reports_in_the_language_of_the_brief(workspace):
    assert "已隐藏" in ok("plan", "去银行", "--from", workspace.write("todo.txt", "扫地\n秘密 h:1\n")).err


@pytest.mark.parametrize("arguments", [("import", "none.txt"), ("link", "remove", "7"), ("link", "remove")])
def test_errors_come_in_the_language_of_the_tasks(workspace, arguments):
    assert daydraft(*arguments).err.isascii()
    ok("add", "--title", "去银行办卡")
    refused = daydraft(*arguments, "--json")
    assert (refused.code, refused.err.strip()[-1], refused.json["error"]["message"].isascii()) == (
        2,
        "。",
        True,
    )


def test_a_link_that_cannot_be_read_says_why_in_chinese(workspace):
    path = workspace.write("todo.txt", "去银行办卡\n")
    ok("link", path)
    path.unlink()
    [warning] = [one for one in ok("plan", "--json").json["warnings"] if one["code"] == "source_unreadable"]
    assert warning["message"].endswith("没有这个文件或文件夹。")
    assert warning["message"].count(str(path)) == 1


def test_a_chinese_warning_does_not_repeat_its_place(workspace):
    ok("config", "language", "zh")
    path = workspace.write("c.ics", calendar("UID:x|SUMMARY:Odd|DTSTART:soon"))
    [warning] = [one for one in ok("link", path, "--json").json["warnings"] if one["code"] == "event"]
    assert "'soon' 不是" in warning["message"]
    assert "c.ics" not in warning["message"]
