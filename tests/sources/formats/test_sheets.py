import datetime as dt
import io

import openpyxl
import pytest

from tests.support.sources import has

CLEAN = """Task,Due date,Priority,Minutes,Status
Café booking,2026-03-25,high,45,open
Sort keys,2026-04-03,low,1200,done
"""


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def spelled(first, second):
    return CLEAN.replace("2026-03-25", first).replace("2026-04-03", second)


RESAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";").replace("1200", "1.200"),
    "title rows": "Tasks,,,,\nPrinted in March,,,,\n,,,,\n" + CLEAN,
    "empty and total rows": CLEAN.replace("\n", "\n,,,,\n\n") + "Total,,,1245,\n",
    "header spelling": CLEAN.replace("Task,Due date", " TASK NAME , due_date").replace("high", "HIGH."),
    "fenced": f"```csv\n{CLEAN}```\n",
    "units in cells": CLEAN.replace("45", "0.75 h").replace("1200", "20:00"),
    "exponent": CLEAN.replace("1200", "1.2E+03"),
    "day first": spelled("25/03/2026", "03/04/2026"),
    "month first": spelled("3/25/26", "4/3/26"),
    "dots": spelled("25.03.2026", "3.4.2026"),
    "names": spelled('"Wed, March 25th, 2026"', "03-Apr-26"),
    "midnight": spelled("2026/3/25 0:00", "2026/4/3 12:00:00 AM"),
    "chinese": spelled("2026年3月25日 星期三", "４月３日"),
    "serial": spelled("46106", "46115"),
    "xlsx": workbook(
        Cover=[["My plans"]],
        List=[
            ["Spring"],
            [],
            [None, "Task", "Due date", "Priority", "Minutes", "Status"],
            [None, "Café booking", dt.date(2026, 3, 25), "high", 45.0, "open"],
            [None, "Sort keys", dt.datetime(2026, 4, 3), "low", 1200, "done"],
        ],
    ),
}


@pytest.mark.parametrize("name", RESAVED)
def test_a_resaved_sheet_reads_like_the_clean_one(workspace, name):
    workspace.read("saved.dat", RESAVED[name])
    assert workspace.export()["tasks"] == [
        {
            "id": "t1",
            "title": "Café booking",
            "status": "todo",
            "priority": "high",
            "minutes": 45,
            "due": "2026-03-25",
        },
        {
            "id": "t2",
            "title": "Sort keys",
            "status": "completed",
            "priority": "low",
            "minutes": 1200,
            "due": "2026-04-03",
        },
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_chinese_sheet(workspace, encoding):
    text = "本周安排\n序号,任务名称,截止日期,优先级,预计用时（小时）,状态\n"
    text += "1,取快递,2026/3/25 下午5:00,高,1.5,进行中\n"
    workspace.read("安排.csv", text.encode(encoding))
    has(
        workspace.task("取快递"),
        due="2026-03-25T17:00:00+01:00",
        priority="high",
        minutes=90,
        status="in_progress",
    )


@pytest.mark.parametrize("title", ["Größe prüfen", "Ação e reunião", "Fête – l’été"])
def test_western_letters_are_not_taken_for_chinese(workspace, title):
    workspace.read("list.csv", f"Task\n{title}\n".encode("cp1252"))
    assert workspace.titles() == [title]


def test_another_encoding_can_be_named(workspace):
    workspace.write("list.csv", "Task\nПозвонить врачу\n".encode("cp1251"))
    assert "not utf-9 text" in workspace.refusal("list.csv", encoding="utf-9").message
    workspace.read("list.csv", encoding="cp1251")
    assert workspace.titles() == ["Позвонить врачу"]


def test_an_ambiguous_date_names_the_option_that_settles_it(workspace):
    message = workspace.refusal("list.csv", "Task,Due\nA,05/05/2026\nB,03/04/2026\n").message
    assert "line 3: 03/04/2026 could be 3 April or 4 March" in message
    assert "--date-order" in message
    workspace.read("list.csv", date_order="mdy")
    has(workspace.task("B"), due="2026-03-04")


def test_an_ambiguous_estimate_names_the_option_that_settles_it(workspace):
    assert "--estimate-unit" in workspace.refusal("list.csv", "Task,Estimate\nA,2\n").message
    workspace.read("list.csv", estimate_unit="hours")
    has(workspace.task("A"), minutes=120)


def test_an_unknown_header_names_the_option_that_settles_it(workspace):
    assert "--column title=" in workspace.refusal("list.csv", "Aufgabe;Frist\nFegen;25.03.2026\n").message
    workspace.read("list.csv", columns={"title": "Aufgabe", "due": "frist"})
    has(workspace.task("Fegen"), due="2026-03-25")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("A,25/03/2026\nB,03/26/2026", "does not fit the order"),
        ('A,\n"B,2026-03-25\nC,', "line 3: a quotation mark is never closed"),
        ("Eggs, milk,2026-03-25", "line 2: this row has more"),
    ],
)
def test_what_would_be_misread_is_refused(workspace, rows, cause):
    assert cause in workspace.refusal("list.csv", f"Task,Due\n{rows}\n").message


def test_what_is_not_understood_is_said(workspace):
    report = workspace.read(
        "list.csv", "Task,Due,Status,Priority,Minutes,Colour\nA,soonish,limbo,meh,ages,red\n"
    )
    assert {warning.code for warning in report.warnings} == {
        "columns",
        "date",
        "status",
        "priority",
        "estimate",
    }


def test_rows_link_by_id_or_title_and_times_fix_a_task(workspace):
    head = "ID,Task,Depends on,Parent,Date,Time,Done\n"
    workspace.read(
        "list.csv", head + "1,Fit,2,Kitchen,2026-03-24,9:00-10:30,\n2,Buy,,,,,✓\n3,Kitchen,,,,,FALSE\n"
    )
    has(workspace.task("Fit"), depends_on=["t2"], parent="t3", start="2026-03-24T09:00:00+01:00", due=None)
    has(workspace.task("Fit"), end="2026-03-24T10:30:00+01:00")
    assert workspace.titles() == ["Fit", "Kitchen"]


def test_another_sheet_with_fewer_columns_keeps_the_other_fields(workspace):
    workspace.read("all.csv", "id,title,due,minutes,notes\nk1,Big report,2026-03-27,120,Ask for figures\n")
    for _ in range(2):
        workspace.read("some.csv", "id,title,priority,notes\nk1,Big report,high,\n")
        has(workspace.task("Big report"), due="2026-03-27", minutes=120, priority="high", notes=None)
    workspace.read("all.csv", "id,title,due\nk1,Big report,2026-03-27\n")
    has(workspace.task("Big report"), minutes=None)
