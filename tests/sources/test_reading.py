import io
import json
import sys
import zipfile
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_BYTES, MAX_TASKS
from daydraft.sources.parsing.parsed import ParsedSource
from tests.support.sources import calendar

shared_workspace = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
users = count()

DATES = [
    "2026-03-25",
    "25/03/2026",
    "31.02.26",
    "0001-01-01",
    "9999-12-31T23:59:59Z",
    "99999",
    "2 Feb",
    "in 9999 years",
]
STAMPS = [
    "20260325T090000Z",
    "20260325T090000",
    "20260325",
    "00010101T000000Z",
    "99991231T235959Z",
    "00040229",
]
REPEATS = [
    "every day",
    "every 31 feb",
    "every 99 years",
    "daily",
    "+1m",
    "3b",
    "每周八",
    "FREQ=HOURLY;COUNT=3",
]
RULES = [
    "FREQ=WEEKLY",
    "FREQ=YEARLY;INTERVAL=9999",
    "FREQ=MONTHLY;BYDAY=53MO",
    "FREQ=DAILY;UNTIL=00010101",
]
OTHERS = [
    "",
    "1",
    "-1",
    "1e99",
    "²",
    "25:61",
    "9:00-8:00",
    "PT1H",
    "P999999999D",
    "high",
    "a",
    "Europe/Berlin",
    "../x",
]
value = st.sampled_from(DATES + STAMPS + REPEATS + RULES + OTHERS) | st.text(max_size=12)


def joined(keys, joint, values=value):
    return st.lists(st.tuples(st.sampled_from(keys), values).map("".join), max_size=6).map(joint.join)


def lines(line, head=""):
    return st.lists(line, max_size=4).map(lambda rows: head + "\n".join(rows))


def table(head, first=value):
    cells = st.tuples(first, *[value | st.just("")] * head.count(","))
    return lines(cells.map(lambda row: ",".join(row)), head + "\n")


def objects(keys, **fixed):
    anything = value | st.none() | st.integers() | st.lists(value, max_size=2)
    one = st.dictionaries(st.sampled_from(keys), anything, max_size=5).map(lambda fields: fixed | fields)
    return st.lists(one, max_size=3)


times = joined(
    [
        "DTSTART:",
        "DTEND:",
        "DUE:",
        "EXDATE:",
        "RDATE:",
        "RECURRENCE-ID:",
        "RECURRENCE-ID;RANGE=THISANDFUTURE:",
    ],
    "|",
    st.sampled_from(STAMPS),
)
component = st.tuples(
    st.sampled_from(["VEVENT", "VTODO"]),
    times,
    st.sampled_from(["", *RULES, REPEATS[-1]]),
    joined(["DURATION:", "STATUS:", "PRIORITY:", "X;TZID=", "SEQUENCE:", "RELATED-TO:", "CATEGORIES:"], "|"),
).map(lambda p: f"BEGIN:{p[0]}|UID:1|SUMMARY:A|{p[1]}|DTSTART:20260323T100000|RRULE:{p[2]}|{p[3]}|END:{p[0]}")

FILES = {
    "todo.txt": lines(joined(["", "x ", "(A) ", "due:", "t:", "rec:", "id:", "p:", "min:", "+", "@"], " ")),
    "2026-03-23.md": lines(
        joined(["", "📅 ", "⏳ ", "🛫 ", "🔁 ", "🆔 ", "⛔ ", "[due:: ", "]", "#"], " ").map(
            "- [ ] {}".format
        )
    ),
    "sheet.csv": table("Task,Due,Date,Time,End,Hours,Done,Repeat,Priority,Parent"),
    "todoist.csv": table("TYPE,CONTENT,PRIORITY,INDENT,DATE,TIMEZONE,DURATION", st.just("task")),
    "ticktick.csv": table("Folder Name,List Name,Title,Start Date,Due Date,Repeat,Timezone,parentId"),
    "taskwarrior.json": objects(
        ["uuid", "due", "recur", "parent", "until", "depends", "tags", "annotations", "estimate"],
        description="A",
    ).map(json.dumps),
    "native.json": objects(
        ["id", "start", "end", "repeat", "timezone", "except_at"], start="2026-03-23", end="2026-03-24"
    ).map(lambda events: json.dumps({"events": events})),
    "calendar.ics": st.lists(component, max_size=3).map(lambda parts: calendar(*parts)),
}


def read_or_refuse(workspace, name, data):
    """A file is refused whole, or it is read, can be planned over, and changes nothing the second time."""
    workspace = workspace.other(f"user{next(users)}")
    try:
        workspace.upload(name, data)
    except DaydraftError as error:
        assert name in error.message
        assert workspace.export()["tasks"] == workspace.export()["events"] == []
        return
    before = workspace.export()
    workspace.agenda("2026-03-23", "2026-04-23")
    again = workspace.upload(name, data)
    assert (again.added, again.updated, again.closed, workspace.export()) == (0, 0, 0, before)


@pytest.mark.parametrize("name", FILES)
@shared_workspace
@given(data=st.data())
def test_near_misses_of_each_format_are_read_or_refused(workspace, name, data):
    read_or_refuse(workspace, name, data.draw(FILES[name]))


@shared_workspace
@given(name=st.sampled_from(list(FILES)), data=st.text() | st.binary())
def test_any_text_or_bytes_are_read_or_refused(workspace, name, data):
    read_or_refuse(workspace, name, data)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        ("a.txt", "<!DOCTYPE html><p>Hello", "web page"),
        ("a.json", '{"name": "other"}', "neither"),
        ("a.json", "[" * 100_000, "JSON"),
        ("a.json", "", "empty"),
        ("a.py", "import os\nprint(os.name)\n", "--format todotxt"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
        ("a.txt", "先买菜\n再做饭\n".encode("utf-8-sig") + b"\xff", "--encoding"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_list_of_tasks_is_refused_with_the_cause(workspace, name, content, cause):
    assert cause in workspace.refusal(name, content).message


def test_a_file_past_a_limit_is_refused(workspace):
    with workspace.write("big.txt", "").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for error, limit in (
        (workspace.refusal("big.txt"), "50 MB"),
        (workspace.refusal("a.txt", "a\n" * (MAX_TASKS + 1)), "100,000"),
    ):
        assert (error.code, limit in error.message) == ("too_large", True)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(workspace):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.filelist[0].file_size = 20 * MAX_BYTES
    assert workspace.refusal("a.xlsx", packed.getvalue()).code == "too_large"


def test_a_new_format_is_one_module_and_one_line(workspace, monkeypatch):
    def read(text, parsed):
        for line, title in enumerate(text.splitlines(), 1):
            parsed.add_task(line, {"title": title.removeprefix("* TODO ")})

    # The names of formats are fixed on import, so this one borrows a listed name.
    org = SimpleNamespace(matches=lambda text: text.startswith("* TODO "), read=read)
    monkeypatch.setitem(sys.modules, "daydraft.sources.formats.todoist", org)
    workspace.read("life.org", "* TODO Water the plants\n")
    assert workspace.titles() == ["Water the plants"]


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [("a.txt", "", "ab"), ("a.md", "", "- [ ] a"), ("b.md", "", "ab"), ("a.csv", "Task,Due\n", "a,")],
)
def test_too_many_lines_are_counted_not_built(workspace, name, head, line):
    data = head + f"{line}\n" * (1_100_000 if name != "a.csv" else 2 * MAX_TASKS + 9)
    with patch.object(ParsedSource, "add", side_effect=AssertionError("a task was built")):
        assert workspace.refusal(name, data).code == "too_large"
