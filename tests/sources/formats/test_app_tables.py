import datetime as dt

import pytest

from tests.support.sources import has

TODOIST = "\ufeffTYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,DATE,TIMEZONE,DURATION,DURATION_UNIT,DEADLINE\n"
TICKTICK = (
    '"Date: 2026-03-22+0000"\n"Version: 7.2"\n"Status:\n0 Normal\n2 Completed"\n'
    "Folder Name,List Name,Title,Start Date,Due Date,Repeat,Priority,Status,"
    "Timezone,Is All Day,taskId,parentId\n"
)


def test_todoist_rows_become_tasks_with_their_sections_and_comments(workspace):
    rows = [
        "meta,view_style=list",
        "section,Kitchen",
        "task,Descale kettle @home,Use vinegar,1,1,25 Mar,,20,minute,2026-03-31",
        "note,Rinse twice",
        ",,,,,,,,,",
        "task,Buy vinegar,,4,2,,,,None,",
    ]
    report = workspace.read("Home.csv", TODOIST + "\n".join(rows))
    kettle = workspace.task("Descale kettle")
    has(kettle, priority="high", planned_for="2026-03-25", due="2026-03-31", minutes=20, tags=["home"])
    has(kettle, project="Kitchen", notes="Use vinegar\nRinse twice")
    has(workspace.task("Buy vinegar"), parent=kettle["id"], priority="medium")
    assert (report.files[0].format, report.skipped, report.warnings) == ("todoist", 0, [])


@pytest.mark.parametrize(
    ("date", "fields"),
    [
        ("in 2 days", {"planned_for": "2026-03-25"}),
        ("Apr 7 2027", {"planned_for": "2027-04-07"}),
        ("2 Mar", {"planned_for": "2026-03-02"}),
        ("next friday", {"planned_for": "2026-04-03"}),
        ("tomorrow at 2:30pm", {"start": "2026-03-24T15:30:00+01:00"}),
        ("every thu at 9am", {"repeat": "FREQ=WEEKLY;BYDAY=TH", "start": "2026-03-26T10:00:00+01:00"}),
        ("every! 3 days", {"repeat_from": "completion", "planned_for": "2026-03-23"}),
        (
            "every day starting 1 Apr until 9 Apr",
            {"repeat": "FREQ=DAILY;UNTIL=20260409", "planned_for": "2026-04-01"},
        ),
    ],
)
def test_a_todoist_date_is_an_intention_that_stays_put_when_read_again(workspace, date, fields):
    workspace.read("Home.csv", f"{TODOIST}task,Dust,,4,1,{date},Europe/London,,,")
    workspace.now += dt.timedelta(days=9)
    assert workspace.read("Home.csv").unchanged == 1
    has(workspace.task("Dust"), due=None, **fields)


def test_a_ticktick_all_day_date_is_read_in_its_own_zone(workspace):
    day = "2026-03-26T16:00:00+0000"
    workspace.read(
        "backup.csv",
        f"{TICKTICK},家,交电费,{day},{day},RRULE:FREQ=MONTHLY;TT_SKIP=HOLIDAY,5,0,Asia/Shanghai,true,1,",
    )
    has(
        workspace.task("交电费"),
        due="2026-03-27",
        planned_for=None,
        priority="high",
        repeat="FREQ=MONTHLY",
        project="家",
    )


def test_a_ticktick_span_is_a_fixed_time(workspace):
    workspace.read(
        "backup.csv",
        f"{TICKTICK},,Haircut,2026-03-24 09:00:00,2026-03-24 09:45:00,,1,0,Europe/Berlin,false,1,",
    )
    has(workspace.task("Haircut"), start="2026-03-24T10:00:00+01:00", minutes=45, priority="low")


def test_a_child_before_its_parent_is_linked_and_a_loop_is_not(workspace):
    rows = [",,Child,,,,0,0,,,1,2", ",,Parent,,,,0,0,,,2,", ",,Self,,,,0,0,,,3,3"]
    workspace.read("backup.csv", TICKTICK + "\n".join(rows))
    has(workspace.task("Child"), parent=workspace.task("Parent")["id"])
    has(workspace.task("Self"), parent=None)


def test_ticktick_row_numbers_do_not_name_tasks(workspace):
    workspace.read("backup.csv", f"{TICKTICK},,A,,,,0,0,,,1,\n,,B,,,,0,0,,,2,\n,,C,,,,0,0,,,3,")
    workspace.edit("A", minutes_done=5)
    workspace.read("backup.csv", f"{TICKTICK},,B,,,,0,2,,,1,\n,,C,,,,0,-1,,,2,\n,,A,,,,0,0,,,3,")
    assert [workspace.task(title)["status"] for title in "ABC"] == ["todo", "completed", "abandoned"]
    has(workspace.task("A"), minutes_done=5)
