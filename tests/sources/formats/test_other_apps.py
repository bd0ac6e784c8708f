# ruff: noqa: E501
import shlex

import pytest

from tests.support.sources import has

TRELLO = """Card ID,Card Name,Card Description,Labels,Due Date,List Name,Board Name,Archived,Start Date,Due Complete
a1,Hire a van,Big one,"Money (green), Soon (red_dark)",2026-03-26T09:00:00.000Z,This week,Move,false,2026-03-24T07:00:00.000Z,false
a2,Old plan,,,2026-03-23T09:00:00.000Z,This week,Move,true,,false
a3,Give notice,,,2026-03-23T09:00:00.000Z,Doing,Move,false,,true
a4,Buy boxes,,,,Done ✅,Move,false,,false
"""
JIRA = """Summary,Issue key,Issue id,Status,Project name,Resolution,Resolved,Due date,Labels,Labels,Original estimate,Remaining Estimate,Time Spent,Parent,Status Category,Updated
Login page,WEB-7,20007,Code review,Web,,,26/Mar/26 12:00 AM,ui,auth,10800,7200,3600,,In Progress,21/Mar/26 9:00 AM
Form checks,WEB-8,20008,Groomed,Web,Unresolved,,,,,900,,,"20,007",To Do,21/Mar/26 9:00 AM
Favicon,WEB-9,20009,Live,Web,Fixed,19/Mar/26 2:00 PM,23/Mar/26 12:00 AM,,,,,,,Done,21/Mar/26 9:00 AM
Dark mode,WEB-10,20010,Parked,Web,Won't Do,19/Mar/26 2:00 PM,,,,,,,,Done,21/Mar/26 9:00 AM
Footer,WEB-11,20011,Live,Web,,,,,,,,,,Done,21/Mar/26 9:00 AM
"""
OMNIFOCUS = """Task ID,Type,Name,Status,Project,Context,Start Date,Due Date,Completion Date,Duration,Flagged,Notes,Tags
1,Project,Bike,active,,,,2026-04-20 15:00:00 +0000,,,0,,
1.1,Action,Service it,,Bike,Shed,2026-04-02 06:00:00 +0000,,,45m,1,,Shed
1.1.1,Action,Get a chain,,Bike,,,,,,0,,
1.2,Action,Pump tyres,,Bike,,,,2026-03-11 10:00:00 +0000,,0,,
2,Project,Boat,dropped,,,,,,,0,,
2.1,Action,Scrape the hull,,Boat,,,,,,0,,
"""
OUTLOOK = """Subject,Start Date,Start Time,End Date,End Time,All day event,Reminder Date,Location,Show time as
Stand-up,3/23/2026,9:30:00 AM,3/23/2026,9:45:00 AM,False,3/23/2026,,2
Hiring,3/16/2026,1:00:00 PM,3/16/2026,2:00:00 PM,False,,,1
Canceled: Demo,3/23/2026,3:00:00 PM,3/23/2026,4:00:00 PM,False,,,2
Optional talk,3/23/2026,4:00:00 PM,3/23/2026,5:00:00 PM,False,,,3
Team birthday,3/23/2026,12:00:00 AM,3/24/2026,12:00:00 AM,True,,,2
Leave,3/26/2026,12:00:00 AM,3/28/2026,12:00:00 AM,True,,,4
"""


def test_trello(workspace):
    report = workspace.read("board.csv", TRELLO)
    assert (report.files[0].app, report.warnings, workspace.titles()) == ("Trello", [], ["Hire a van"])
    van = workspace.task("Hire a van")
    has(van, due="2026-03-26T10:00:00+01:00", planned_for="2026-03-24", start=None)
    has(van, tags=["Money", "Soon"], project="Move", notes="Big one")
    assert [workspace.task(title)["status"] for title in ("Old plan", "Give notice")] == [
        "archived",
        "completed",
    ]


def test_jira(workspace):
    report = workspace.read("jira.csv", JIRA)
    assert (report.files[0].app, report.warnings) == ("Jira", [])
    statuses = [task["status"] for task in workspace.export()["tasks"]]
    assert statuses == ["in_progress", "todo", "completed", "abandoned", "completed"]
    has(workspace.task("Login page"), minutes=180, minutes_done=60, due="2026-03-26", tags=["ui", "auth"])
    has(workspace.task("Form checks"), minutes=15, parent="t1", project="Web")


def test_omnifocus(workspace):
    report = workspace.read("of.csv", OMNIFOCUS)
    assert (report.files[0].app, report.warnings, workspace.titles()) == (
        "OmniFocus",
        [],
        ["Get a chain", "Service it"],
    )
    service = workspace.task("Service it")
    has(service, not_before="2026-04-02", start=None, planned_for=None, parent=None, status="todo")
    has(service, priority="high", minutes=45, due="2026-04-20T17:00:00+02:00", project="Bike")
    has(workspace.task("Get a chain"), parent=service["id"], not_before="2026-04-02")


def test_a_calendar_saved_as_csv_is_events(workspace):
    report = workspace.read("calendar.csv", OUTLOOK)
    assert (workspace.titles(open_only=False), [skip.code for skip in report.skips]) == (
        [],
        ["cancelled", "free", "all_day"],
    )
    assert workspace.agenda("2026-03-23") == ["03-23 09:30-09:45 Stand-up"]
    has(workspace.export()["events"][-1], kind="away", start="2026-03-26T00:00:00", end="2026-03-28T00:00:00")
    assert workspace.read("calendar.csv").unchanged == 3


@pytest.mark.parametrize(
    ("cell", "fields"),
    [
        ("March 25, 2026 → March 30, 2026", {"planned_for": "2026-03-25", "due": "2026-03-30"}),
        ("25/03/2026 → 02/04/2026", {"planned_for": "2026-03-25", "due": "2026-04-02"}),
        ("March 25, 2026 4:00 PM (GMT+5:30)", {"due": "2026-03-25T11:30:00+01:00"}),
        ("March 25, 2026 8:00 AM (PDT)", {"due": "2026-03-25T16:00:00+01:00"}),
        ("2026/03/25 18:00 (Asia/Tokyo)", {"due": "2026-03-25T10:00:00+01:00"}),
        (
            "March 25, 2026 9:00 AM (UTC) → 9:45 AM",
            {"start": "2026-03-25T10:00:00+01:00", "end": "2026-03-25T10:45:00+01:00"},
        ),
        (
            "2026年3月25日 17:00 → 18:00 (GMT+8)",
            {"start": "2026-03-25T10:00:00+01:00", "due": "2026-03-25T11:00:00+01:00"},
        ),
        ("2026-03-25 (Wed)", {"due": "2026-03-25"}),
        ("March 25, 2026 8:00 AM (XYT)", {"due": None}),
    ],
)
def test_notions_zones_and_ranges(workspace, cell, fields):
    report = workspace.read("db.csv", f'Task name,Due\nPitch,"{cell}"\n')
    has(workspace.task("Pitch"), **fields)
    assert len(report.warnings) == (fields == {"due": None})


def test_notions_relations(workspace):
    link = " (https://www.notion.so/Launch-1a2b?pvs=21)"
    report = workspace.read(
        "db.csv", f"Name,Parent item,Sub-item,Project\nLaunch,,x,Site{link}\nCopy,Launch{link},,\n"
    )
    assert (report.files[0].app, report.warnings) == ("Notion", [])
    assert [(task.get("project"), task.get("parent")) for task in workspace.export()["tasks"]] == [
        ("Site", None),
        (None, "t1"),
    ]


@pytest.mark.parametrize(
    ("header", "cell", "status"),
    [
        ("Archived", "TRUE", "archived"),
        ("Closed", "yes", "completed"),
        ("Canceled", "2026-03-01", "abandoned"),
        ("Resolved", "2026-03-01", "completed"),
        ("Closed at", "2026-03-01 10:00", "completed"),
        ("State", "closed", "completed"),
        ("是否归档", "是", "archived"),
        ("Archived", "no", "in_progress"),
    ],
)
def test_any_column_that_says_a_row_is_closed_is_honoured(workspace, header, cell, status):
    workspace.read("list.csv", f"Task,Status,{header}\nA,Doing,{cell}\n")
    has(workspace.task("A"), status=status, due=None)


@pytest.mark.parametrize(
    ("header", "cell", "code", "fields"),
    [
        ("Phase", "Done", "column_closes", {"status": "completed"}),
        ("Was it finished?", "yes", "column_closes", {"status": "completed"}),
        ("Hand in", "27/03/2026", "column_dates", {"due": "2026-03-27"}),
        ("Takes", "1h 30m", "column_sizes", {"minutes": 90}),
        ("Work (hours)", "2", "column_sizes", {"minutes": 120}),
    ],
)
def test_an_unread_column_that_matters_gets_a_warning_whose_option_settles_it(
    workspace, header, cell, code, fields
):
    text = f"Task,Owner,Urgent,Last modified,{header}\nA,Kim,true,2026-03-01,{cell}\n"
    own, rest = workspace.read("list.csv", text).warnings
    assert (own.code, own.column, rest.code, header in rest.message) == (code, header, "columns", False)
    field, _, name = shlex.split(own.message.split("--column ")[1])[0].rstrip(".,").partition("=")
    assert [w.code for w in workspace.read("list.csv", columns={field: name}).warnings] == ["columns"]
    has(workspace.task("A"), **fields)


@pytest.mark.parametrize(
    ("header", "unresolved", "fixed"),
    [
        ("Key,Summary,Resolution,Original Estimate", "Unresolved", "Fixed"),
        ("问题关键字,概要,解决结果,初始预估", "未解决", "完成"),
        ("Vorgangsschlüssel,Zusammenfassung,Lösung,Ursprüngliche Schätzung", "Nicht erledigt", "Fertig"),
    ],
)
def test_jiras_other_headers_and_any_resolution_closes(workspace, header, unresolved, fixed):
    workspace.read(
        "a.csv", f"{header}\nA-1,Tune,{unresolved},5400\nA-2,Mend,{fixed},\nA-3,Probe,Incomplete,\n"
    )
    has(workspace.task("Tune"), status="todo", minutes=90)
    assert [workspace.task(title)["status"] for title in ("Mend", "Probe")] == ["completed", "abandoned"]


def test_a_trello_list_of_done_cards_may_name_its_period(workspace):
    lists = ["Done (May)", "Done - week 12", "Erledigt", "Done by Friday", "100 ideas"]
    rows = "".join(f"c{n},In {name},{name}\n" for n, name in enumerate(lists))
    workspace.read("a.csv", f"Card ID,Card Name,List Name\n{rows}")
    assert workspace.titles() == ["In 100 ideas", "In Done by Friday"]


@pytest.mark.parametrize(
    ("header", "no"),
    [
        ("Objet,Début,Début,Fin,Fin,Journée entière", "Faux"),
        ("Asunto,Fecha de comienzo,Comienzo,Fecha de finalización,Finalización,Todo el día", "Falso"),
    ],
)
def test_outlooks_calendar_in_french_and_spanish(workspace, header, no):
    workspace.read("a.csv", f"{header}\nJury,24/3/2026,10:00:00,24/3/2026,11:30:00,{no}\n")
    assert (workspace.agenda("2026-03-24"), workspace.titles()) == (["03-24 10:00-11:30 Jury"], [])
