import datetime as dt
from itertools import islice

import pytest

from daydraft.sources.parsing.repeats import rule_of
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


@pytest.mark.parametrize(
    ("end", "planned", "due"), [("26", "2026-03-24", "2026-03-26"), ("24", None, "2026-03-24")]
)
def test_a_ticktick_span_of_days_ends_the_day_before_its_stored_end(workspace, end, planned, due):
    dates = f"2026-03-23T23:00:00+0000,2026-03-{end}T23:00:00+0000"
    workspace.read("backup.csv", f"{TICKTICK},,Fair,{dates},,0,0,Europe/Berlin,true,1,")
    has(workspace.task("Fair"), planned_for=planned, due=due)


@pytest.mark.parametrize(
    ("rule", "followed", "said"),
    [
        ("FREQ=DAILY;INTERVAL=1;TT_SKIP=WEEKEND", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", ""),
        ("FREQ=DAILY;TT_SKIP=HOLIDAY,WEEKEND", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "TT_SKIP=HOLIDAY "),
        ("FREQ=MONTHLY;BYMONTHDAY=-1;TT_WORKDAY=-1", "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", ""),
        ("FREQ=WEEKLY;TT_TIMES=3", "FREQ=WEEKLY", "TT_TIMES=3"),
        ("FREQ=YEARLY;RSCALE=CHINESE", None, "RSCALE=CHINESE"),
    ],
)
def test_no_part_of_a_rule_is_dropped_unsaid(workspace, rule, followed, said):
    report = workspace.read(
        "backup.csv", f'{TICKTICK},,Log,,2026-03-23T23:00:00+0000,"RRULE:{rule}",0,0,Europe/Berlin,true,1,'
    )
    has(workspace.task("Log"), repeat=followed)
    assert [said in warning.message for warning in report.warnings] == [True] * bool(said)


@pytest.mark.parametrize(
    "phrase", ["every year", "every 3 months", "every! month", "every week at 9am", "每年"]
)
def test_a_todoist_repeat_that_names_no_day_gets_no_invented_one(workspace, phrase):
    report = workspace.read("Home.csv", f"{TODOIST}task,Renew,,4,1,{phrase},,,,")
    has(workspace.task("Renew"), planned_for=None, due=None, start=None, repeat=None)
    assert [warning.code for warning in report.warnings] == ["repeat_start"]


def test_a_todoist_repeat_whose_phase_is_a_guess_says_so(workspace):
    [warning] = workspace.read("Home.csv", f"{TODOIST}task,Bins,,4,1,every other tue,,,,").warnings
    assert "2026-03-24" in warning.message


@pytest.mark.parametrize(
    ("phrase", "days"),
    [
        ("every 9 feb, 21 aug", "02-09 08-21"),
        ("every sep 1st, mar 31st and dec 1st", "03-31 09-01 12-01"),
        ("every 29 jan, 10 feb, 29 oct", "01-29 02-10 10-29"),
        ("every 5 jan, jul", "01-05 07-05"),
    ],
)
def test_several_dates_a_year_are_those_dates(phrase, days):
    for year in (2027, 2028):
        dates = islice(rule_of(phrase).days(dt.date(2026, 3, 23), dt.date(year, 1, 1)), 9)
        assert " ".join(f"{day:%m-%d}" for day in dates if day.year == year) == days


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("every mo, th", "FREQ=WEEKLY;BYDAY=MO,TH"),
        ("every mo", "FREQ=WEEKLY;BYDAY=MO"),
        ("every 2 mo", "FREQ=MONTHLY;INTERVAL=2"),
    ],
)
def test_mo_is_monday_unless_it_is_counted(words, rule):
    assert str(rule_of(words)) == rule
