import datetime as dt
import subprocess
import sys

import icalendar
import pytest
import recurring_ical_events
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st

from daydraft import Planner
from daydraft.domain.actions.work import finish
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Event, Task
from daydraft.domain.time.recurrence import Rule, occurrence
from daydraft.sources.events import expand
from tests.support.sources import calendar, has, meeting


def custom_zone(winter, summer):
    def change(kind, old, new, month):
        rule = f"RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH={month}"
        return f"BEGIN:{kind}|DTSTART:16010101T020000|TZOFFSETFROM:{old}|TZOFFSETTO:{new}|{rule}|END:{kind}"

    changes = f"{change('STANDARD', summer, winter, 11)}|{change('DAYLIGHT', winter, summer, 5)}"
    return f"BEGIN:VTIMEZONE|TZID:Own Zone|{changes}|END:VTIMEZONE"


def weekly(more="", rule="FREQ=WEEKLY", zone="Europe/Berlin"):
    return meeting("Sync", "20260302T0900", "20260302T0930", f"RRULE:{rule}|{more}".strip("|"), zone=zone)


def instance(was, start, end, more="", extent=""):
    return meeting("Sync", start, end, f"RECURRENCE-ID;{extent}TZID=Europe/Berlin:{was}00|{more}".strip("|"))


def test_a_routine_keeps_its_clock_time_across_daylight_saving_and_years(workspace):
    workspace.read("c.ics", calendar(weekly()))
    assert workspace.agenda("2026-03-23", "2026-03-30") == [
        "03-23 09:00-09:30 Sync",
        "03-30 09:00-09:30 Sync",
    ]
    assert workspace.agenda("2046-07-02") == ["07-02 09:00-09:30 Sync"]


@pytest.mark.parametrize("zone", ["America/New_York", "Eastern Standard Time", "/vendor/1/America/New_York"])
def test_a_series_follows_its_own_zone(workspace, zone):
    workspace.read("c.ics", calendar(weekly(zone=zone)))
    assert [line[:11] for line in workspace.agenda("2026-03-02", "2026-03-09")] == [
        "03-02 15:00",
        "03-09 14:00",
    ]


def test_two_calendars_may_define_one_zone_name_differently(workspace):
    workspace.read("a.ics", calendar(custom_zone("+0000", "+0100"), weekly(zone="Own Zone")))
    other = meeting("Far", "20260302T0900", "20260302T1000", "RRULE:FREQ=WEEKLY", zone="Own Zone")
    workspace.read("b.ics", calendar(custom_zone("-0300", "-0200"), other))
    assert workspace.agenda("2026-04-27") == ["04-27 11:00-11:30 Sync", "04-27 14:00-15:00 Far"]
    assert workspace.agenda("2026-05-04") == ["05-04 10:00-10:30 Sync", "05-04 13:00-14:00 Far"]


SERIES = {
    "exceptions": [weekly("EXDATE:20260309T080000Z,20260406T070000Z|EXDATE;VALUE=DATE:20260323")],
    "moved": [weekly(), instance("20260316T0900", "20260318T1400", "20260318T1500")],
    "moved first": [instance("20260302T0900", "20260303T1400", "20260303T1500"), weekly()],
    "until as a date": [weekly(rule="FREQ=WEEKLY;UNTIL=20260324")],
    "until in utc": [weekly(rule="FREQ=DAILY;UNTIL=20260331T070000Z")],
    "count": [weekly("EXDATE:20260304T080000Z", "FREQ=WEEKLY;BYDAY=MO,WE;COUNT=5")],
    "start off the rule": [weekly(rule="FREQ=MONTHLY;BYDAY=-1FR")],
    "extra dates": [
        weekly("RDATE:20260309T080000Z,20260311T120000Z|RDATE;VALUE=PERIOD:20260312T120000Z/PT2H")
    ],
    "this and future": [
        weekly(),
        instance("20260316T0900", "20260317T1100", "20260317T1200", "", "RANGE=THISANDFUTURE;"),
    ],
    "twice a day": [weekly(rule="FREQ=WEEKLY;BYHOUR=9,16")],
    "hourly": [weekly(rule="FREQ=HOURLY;INTERVAL=2;COUNT=4")],
    "newer sequence": [weekly("SEQUENCE:2", "FREQ=WEEKLY;INTERVAL=2"), weekly("SEQUENCE:1")],
}


@pytest.mark.parametrize("name", SERIES)
def test_a_stored_series_expands_as_the_original_file_does(workspace, name):
    text = calendar(*SERIES[name])
    workspace.read("c.ics", text)
    theirs = recurring_ical_events.of(icalendar.Calendar.from_ical(text)).between((2026, 3, 1), (2026, 6, 1))
    spans = [
        [event[key].dt.astimezone(workspace.settings.zone) for key in ("DTSTART", "DTEND")]
        for event in theirs
    ]
    assert workspace.agenda("2026-03-01", "2026-05-31") == sorted(
        f"{a:%m-%d %H:%M}-{b:%H:%M} Sync" for a, b in spans
    )
    assert workspace.read("c.ics").unchanged == len(workspace.export()["events"])


def test_googles_utc_times_repeat_in_the_calendars_zone(workspace):
    event = "UID:1|SUMMARY:Yoga|DTSTART:20260323T170000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY"
    workspace.read("c.ics", calendar(event, head="X-WR-TIMEZONE:Europe/Berlin"))
    assert workspace.agenda("2026-03-30") == ["03-30 18:00-19:00 Yoga"]


def test_what_takes_no_time_is_skipped_with_its_reason(workspace):
    def event(title, more):
        return meeting(title, "20260323T1000", "20260323T1100", more)

    events = [
        event("A", "STATUS:CANCELLED"),
        event("B", "TRANSP:TRANSPARENT"),
        event("C", "ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.org"),
        event("Kept", "ATTENDEE;PARTSTAT=DECLINED:mailto:you@example.org"),
        "UID:d|SUMMARY:D|DTSTART;VALUE=DATE:20260323",
    ]
    report = workspace.read("c.ics", calendar(*events, head="X-WR-CALNAME:me@example.org"))
    assert [skip.code for skip in report.skips] == ["cancelled", "free", "declined", "all_day"]
    assert workspace.agenda("2026-03-23") == ["03-23 10:00-11:00 Kept"]


@pytest.mark.parametrize(
    "later",
    [
        [],
        [weekly("STATUS:CANCELLED")],
        [weekly(), instance("20260323T0900", "20260323T0900", "20260323T0930", "STATUS:CANCELLED")],
    ],
)
def test_a_cancelled_meeting_frees_its_time(workspace, later):
    workspace.read("c.ics", calendar(weekly()))
    workspace.read("c.ics", calendar(*later))
    assert workspace.agenda("2026-03-23") == []


def test_an_invitation_is_moved_and_withdrawn_by_later_files(workspace):
    uid = "7kq2m9x4v1b8n3c6z5w0@example.org"
    workspace.upload("invite.ics", calendar(meeting("Lunch", "20260323T1200", "20260323T1300", uid=uid)))
    moved = meeting("Lunch", "20260323T1300", "20260323T1400", uid=uid)
    workspace.upload("update.ics", calendar(moved))
    assert workspace.agenda("2026-03-23") == ["03-23 13:00-14:00 Lunch"]
    workspace.upload("cancel.ics", calendar(moved, head="METHOD:CANCEL"))
    assert workspace.agenda("2026-03-23") == []


def test_calendars_that_both_count_from_one_stay_apart(workspace):
    workspace.read("work/c.ics", calendar(meeting("Review", "20260323T1000", "20260323T1100", uid="1")))
    workspace.read("home/c.ics", calendar(meeting("Dentist", "20260323T1500", "20260323T1600", uid="1")))
    assert len(workspace.agenda("2026-03-23")) == 2


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("FREQ=SECONDLY", "too_large"),
        ("FREQ=MINUTELY;COUNT=999999999", "too_large"),
        (f"FREQ=DAILY;BYHOUR=1,2,3;BYMINUTE={','.join(map(str, range(60)))}", "too_large"),
        ("FREQ=DAILY;INTERVAL=0", "invalid_input"),
        ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "invalid_input"),
    ],
)
def test_a_rule_without_end_or_sense_is_refused_at_its_line(workspace, rule, code):
    error = workspace.refusal("c.ics", calendar(weekly(rule=rule)))
    assert (error.code, "c.ics, line 8" in error.message) == (code, True)


def test_a_calendar_that_is_cut_short_is_refused(workspace):
    assert "line 3: BEGIN:VEVENT has no END" in workspace.refusal("c.ics", calendar(weekly())[:-30]).message


def test_an_event_that_ends_in_the_year_9999_is_read(workspace):
    workspace.read(
        "c.ics", calendar(meeting("Long", "20260323T1000", "99991231T2359", "RDATE:99991231T235959Z"))
    )
    assert [line[:11] for line in workspace.agenda("2026-03-24")] == ["03-23 10:00"]


def test_a_fold_may_split_a_character(workspace):
    data = calendar(meeting("例会\\, 二楼", "20260323T1000", "20260323T1100", uid="1")).encode()
    cut = data.index("会".encode()) + 1
    workspace.read("c.ics", data[:cut] + b"\r\n " + data[cut:])
    assert workspace.agenda("2026-03-23") == ["03-23 10:00-11:00 例会, 二楼"]


def test_todos_become_tasks(workspace):
    todos = [
        "UID:b|SUMMARY:Part|RELATED-TO:a|PRIORITY:9",
        "UID:a|SUMMARY:Whole|PRIORITY:1|DTSTART;VALUE=DATE:20260324|DUE;VALUE=DATE:20260327|CATEGORIES:x,y",
        "UID:c|SUMMARY:Old|COMPLETED:20260301T100000Z",
        "UID:d|SUMMARY:Bins|DUE:20260316T190000|RRULE:FREQ=WEEKLY",
        "UID:d|SUMMARY:Bins|RECURRENCE-ID:20260316T190000|DUE:20260316T190000|STATUS:COMPLETED",
    ]
    workspace.read("c.ics", calendar(*(f"BEGIN:VTODO|{todo}|END:VTODO" for todo in todos)))
    has(workspace.task("Part"), parent="t2", priority="low", due=None, planned_for=None)
    has(workspace.task("Whole"), priority="high", not_before="2026-03-24", due="2026-03-27", tags=["x", "y"])
    has(workspace.task("Old"), status="completed", completed_on="2026-03-01")
    has(workspace.task("Bins"), status="todo", due="2026-03-23T19:00:00+01:00", repeat="FREQ=WEEKLY")


def test_a_day_holds_what_runs_into_it_and_its_hours_after_midnight():
    spans = [
        ("22T22:00", "23T10:00"),
        ("24T01:00", "24T02:00"),
        ("24T09:00", "24T10:00"),
        ("22T09:00", "22T10:00"),
    ]
    events = [Event(title=str(n), start=f"2026-03-{a}", end=f"2026-03-{b}") for n, (a, b) in enumerate(spans)]
    day = dt.date(2026, 3, 23)
    assert [event.title for event in expand(events, day, day, Settings(timezone="Asia/Shanghai"))] == [
        "0",
        "1",
    ]


@given(
    frequency=st.sampled_from(["DAILY", "WEEKLY", "MONTHLY", "YEARLY"]),
    interval=st.integers(1, 5),
    more=st.sampled_from(
        ["", ";BYDAY=TU,SU", ";BYDAY=MO,FR;WKST=SU", ";COUNT=40", ";BYDAY=MO,TU;BYSETPOS=-1"]
    ),
    anchor=st.dates(dt.date(2015, 1, 1), dt.date(2026, 1, 1)),
    first=st.dates(dt.date(2024, 1, 1), dt.date(2029, 1, 1)),
)
def test_skipping_ahead_gives_what_walking_from_the_start_gives(frequency, interval, more, anchor, first):
    text = f"FREQ={frequency};INTERVAL={interval}{more}"
    start, opens = (dt.datetime.combine(day, dt.time(9)) for day in (anchor, first))
    closes = opens + dt.timedelta(days=400)
    walked = rrulestr(text, dtstart=start).between(opens, closes, inc=True)
    assert list(Rule.parse(text).starts(start, opens, closes)) == walked


def test_planning_loads_no_reader():
    heavy = "{'icalendar', 'httpx2', 'openpyxl', 'daydraft.sources.reading'}"
    code = (
        f"import sys, daydraft.sources.events, daydraft.sources.sync.links; print({heavy} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_cancelling_this_and_future_instances_ends_the_series(workspace):
    rest = instance(
        "20260316T0900", "20260316T0900", "20260316T0930", "STATUS:CANCELLED", "RANGE=THISANDFUTURE;"
    )
    workspace.read("c.ics", calendar(weekly(), rest))
    assert [line[:5] for line in workspace.agenda("2026-03-01", "2026-04-30")] == ["03-02", "03-09"]


def test_working_elsewhere_is_free_time(workspace):
    event = meeting(
        "Home office", "20260323T0800", "20260323T1800", "X-MICROSOFT-CDO-BUSYSTATUS:WORKINGELSEWHERE"
    )
    assert [skip.code for skip in workspace.read("c.ics", calendar(event)).skips] == ["free"]


@pytest.mark.parametrize(
    ("title", "more", "away"),
    [
        ("Leave", "X-MICROSOFT-CDO-BUSYSTATUS:OOF|TRANSP:TRANSPARENT", True),
        ("Conference", "TRANSP:OPAQUE", True),
        ("Day off", "X-MICROSOFT-CDO-BUSYSTATUS:BUSY|RRULE:FREQ=WEEKLY", True),
        ("Bin day", "", False),
        ("Maybe", "X-MICROSOFT-CDO-BUSYSTATUS:TENTATIVE|TRANSP:OPAQUE", False),
        ("Gran's birthday", "TRANSP:OPAQUE", False),
        ("Gran", "TRANSP:OPAQUE|RRULE:FREQ=YEARLY", False),
    ],
)
def test_an_all_day_event_is_an_absence_only_if_it_says_so(workspace, title, more, away):
    event = f"UID:1|SUMMARY:{title}|DTSTART;VALUE=DATE:20260328|DTEND;VALUE=DATE:20260330|{more}".strip("|")
    workspace.read("c.ics", calendar(event, head="X-WR-TIMEZONE:America/Denver"))
    events = [Event.model_validate(event) for event in workspace.export()["events"]]
    days = expand(events, dt.date(2026, 3, 27), dt.date(2026, 3, 31), workspace.settings)
    assert [(e.kind, f"{e.start:%d %H:%M} {e.end:%d %H:%M}") for e in days] == [
        ("away", "28 04:00 30 04:00")
    ] * away


def test_an_endless_hourly_event_is_left_out_and_the_rest_is_read(workspace):
    water = meeting("Drink water", "20260302T0900", "20260302T0901", "RRULE:FREQ=HOURLY")
    [warning] = workspace.read("c.ics", calendar(water, weekly())).warnings
    assert (warning.code, "Drink water" in warning.message) == ("event", True)
    assert workspace.agenda("2026-03-23") == ["03-23 09:00-09:30 Sync"]


def test_a_broken_event_does_not_shut_out_a_linked_calendar(workspace):
    path = workspace.write("c.ics", calendar("UID:x|SUMMARY:Odd|DTSTART:soon", weekly()))
    assert "line 6" in workspace.refusal("c.ics").message
    assert [warning.code for warning in workspace.link(path).warnings] == ["event"]
    assert len(workspace.agenda("2026-03-23")) == 1


def test_an_event_by_the_lunar_calendar_is_not_repeated_by_ours(workspace):
    report = workspace.read("c.ics", calendar(weekly(rule="RSCALE=CHINESE;FREQ=MONTHLY")))
    assert ([w.code for w in report.warnings], len(workspace.agenda("2026-03-01", "2026-06-01"))) == (
        ["other_calendar"],
        1,
    )


@pytest.mark.parametrize("date", ["2026-03-28", "2026-03-29", "2026-10-24", "2026-10-25"])
@pytest.mark.parametrize(("zone", "times"), [("Europe/Berlin", ("0230", "0300")), ("UTC", ("0045", "0115"))])
def test_a_night_event_across_a_change_of_the_clocks_stops_no_plan(workspace, date, zone, times):
    workspace.read(
        "c.ics", calendar(meeting("Backup", *(f"20260301T{t}" for t in times), "RRULE:FREQ=DAILY", zone=zone))
    )
    with Planner(workspace.store.path, model="", now=f"{date}T08:30") as planner:
        result = planner.turn({"action": "plan"})
    assert (result.error, [item.title for item in result.locked]) == (None, ["Backup"])


@pytest.mark.parametrize(
    ("zone", "until"),
    [
        ("America/New_York", "20260325T035959Z"),
        ("Asia/Shanghai", "20260323T160000Z"),
        ("Asia/Tokyo", "20260324T235959Z"),
    ],
)
def test_a_tasks_until_is_read_in_the_users_zone(zone, until):
    task = Task(id="t", title="Pills", due="2026-03-23", repeat=f"FREQ=DAILY;UNTIL={until}")
    days = [occurrence(task, dt.date(2026, 3, day), Settings(timezone=zone)) for day in (24, 25)]
    assert days == [dt.date(2026, 3, 24), None]


def test_a_todos_rule_keeps_its_exceptions_and_rfc_5545s_short_months(workspace):
    todo = "UID:a|SUMMARY:Invoice|DUE;VALUE=DATE:20260331|RRULE:FREQ=MONTHLY|EXDATE;VALUE=DATE:20260531"
    workspace.read("c.ics", calendar(f"BEGIN:VTODO|{todo}|END:VTODO"))
    assert finish(workspace.model("Invoice"), dt.date(2026, 3, 31), workspace.settings).due == dt.date(
        2026, 7, 31
    )
