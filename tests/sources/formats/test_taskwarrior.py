import datetime as dt
import json
import os
import shutil
import subprocess
import uuid

import pytest

from daydraft.domain.actions.work import finish
from daydraft.domain.time.recurrence import occurrence
from tests.support.sources import has

TODAY = dt.date(2026, 3, 23)


def key(number):
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, str(number)))


def entry(number, title, **fields):
    return {"uuid": key(number), "description": title, "status": "pending", **fields}


def routine(*statuses, recur="daily", parent="recurring"):
    common = {"recur": recur, "parent": key(0)}
    instances = [
        entry(n + 1, "Feed the fish", status=status, due=f"202603{20 + n}T070000Z", **common)
        | ({"end": f"202603{20 + n}T090000Z"} if status == "completed" else {})
        for n, status in enumerate(statuses)
    ]
    return json.dumps(
        [entry(0, "Feed the fish", status=parent, due="20260320T070000Z", recur=recur), *instances]
    )


def test_each_field_keeps_its_meaning(workspace):
    dates = {"due": "20260326T230000Z", "scheduled": "20260324T230000Z", "wait": "20260323T230000Z"}
    more = {"priority": "H", "project": "house", "tags": ["diy"], "annotations": [{"description": "matt"}]}
    tasks = [
        entry(1, "Paint", depends=[key(2)], estimate="PT1H30M", entry="20260301T120000Z", **dates, **more),
        entry(2, "Sand", start="20260322T100000Z", due="20260323T160000Z", estimated="30"),
    ]
    workspace.read("tasks.json", json.dumps(tasks))
    paint = workspace.task("Paint")
    has(paint, due="2026-03-27", planned_for="2026-03-25", not_before="2026-03-24", created_on="2026-03-01")
    has(paint, priority="high", project="house", tags=["diy"], notes="matt", minutes=90, depends_on=["t2"])
    has(workspace.task("Sand"), status="in_progress", due="2026-03-23T17:00:00+01:00", minutes=30, start=None)


def test_midnight_is_the_users_own(workspace):
    shanghai = workspace.other(timezone="Asia/Shanghai")
    shanghai.read("tasks.json", json.dumps([entry(1, "Pay", due="20260323T160000Z")]))
    has(shanghai.task("Pay"), due="2026-03-24")


@pytest.mark.parametrize("joint", ["\n", ",\n"])
def test_old_exports_have_one_object_a_line_and_depends_as_text(workspace, joint):
    tasks = [entry(1, "A"), entry(2, "B"), entry(3, "C", depends=f"{key(1)},{key(2)}")]
    workspace.read("export", joint.join(map(json.dumps, tasks)))
    has(workspace.task("C"), depends_on=["t1", "t2"])


def test_finished_tasks_with_past_dates_stay_finished(workspace):
    past = {"due": "20250101T230000Z", "end": "20250103T100000Z"}
    tasks = [entry(1, "Done", status="completed", **past), entry(2, "Gone", status="deleted", **past)]
    workspace.read("tasks.json", json.dumps([*tasks, entry(3, "Expired", until="20250101T230000Z")]))
    assert workspace.titles() == []
    has(workspace.task("Done"), status="completed", completed_on="2025-01-03")


def test_waiting_until_someday_is_no_fault(workspace):
    workspace.read("tasks.json", json.dumps([entry(1, "Sail", wait="99991230T000000Z")]))
    has(workspace.task("Sail"), not_before="8800-01-01")


def test_a_routine_is_one_task_at_its_earliest_open_instance(workspace):
    workspace.read("tasks.json", routine("pending", "pending", "pending"))
    has(workspace.task("Feed the fish"), id="t1", due="2026-03-20T08:00:00+01:00", repeat="FREQ=DAILY")
    workspace.read("tasks.json", routine("completed", "deleted", "pending", "pending"))
    has(workspace.task("Feed the fish"), id="t1", due="2026-03-22T08:00:00+01:00", completed_on="2026-03-20")


def test_a_routine_with_no_open_instance_goes_on_until_its_parent_is_deleted(workspace):
    workspace.read("tasks.json", routine("completed", recur="2w"))
    has(workspace.task("Feed the fish"), status="todo", due="2026-04-03T08:00:00+02:00")
    workspace.read("tasks.json", routine("completed", recur="2w", parent="deleted"))
    assert workspace.titles() == []


def series(recur, first, *instances):
    parent = entry(0, "Bins", status="recurring", recur=recur, due=first)
    common = {"recur": recur, "parent": key(0)}
    return json.dumps(
        [parent, *(entry(n + 1, "Bins", imask=n, **common, **own) for n, own in enumerate(instances))]
    )


@pytest.mark.parametrize(
    ("first", "second", "due"),
    [
        ("20260324T230000Z", "20260331T230000Z", "2026-04-01"),
        ("20251021T220000Z", "20251028T220000Z", "2025-10-29"),
        ("20260324T230000Z", "20260401T150000Z", "2026-04-01T17:00:00+02:00"),
    ],
)
def test_an_instance_stays_a_date_after_the_clocks_change(workspace, first, second, due):
    workspace.read("t.json", series("weekly", first, {"due": first, "status": "deleted"}, {"due": second}))
    has(workspace.task("Bins"), due=due, repeat="FREQ=WEEKLY")


@pytest.mark.parametrize(
    ("recur", "first"), [("monthly", "20260222T230000Z"), ("weekly", "20260315T230000Z")]
)
def test_a_late_tick_leaves_the_next_instance_to_do(workspace, recur, first):
    late = {"due": first, "status": "completed", "end": "20260323T070000Z"}
    workspace.read("t.json", series(recur, first, late, {"due": "20260322T230000Z"}))
    assert occurrence(workspace.model("Bins"), TODAY, workspace.settings) == TODAY


def test_putting_one_instance_off_keeps_the_schedule(workspace):
    workspace.read("t.json", series("weekly", "20260319T230000Z", {"due": "20260322T230000Z"}))
    assert finish(workspace.model("Bins"), TODAY, workspace.settings).due == dt.date(2026, 3, 27)


def test_the_source_catching_up_does_not_bring_back_what_was_done_here(workspace):
    workspace.read("tasks.json", routine(*["pending"] * 4))
    workspace.put(finish(workspace.model("Feed the fish"), dt.date(2026, 3, 23), workspace.settings))
    report = workspace.read("tasks.json", routine("completed", *["pending"] * 3))
    has(workspace.task("Feed the fish"), due="2026-03-24T08:00:00+01:00", completed_on="2026-03-23")
    assert [one.title for one in report.finished_here] == ["Feed the fish"]


@pytest.mark.parametrize(
    ("recur", "rule"),
    [
        ("weekdays", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("P1M", "FREQ=MONTHLY"),
        ("3days", "FREQ=DAILY;INTERVAL=3"),
        ("quarterly", "FREQ=MONTHLY;INTERVAL=3"),
        ("48h", "FREQ=DAILY;INTERVAL=2"),
        ("5min", None),
    ],
)
def test_periods_become_rules_or_a_warning(workspace, recur, rule):
    report = workspace.read("tasks.json", routine("pending", recur=recur))
    has(workspace.task("Feed the fish"), repeat=rule)
    assert bool(report.warnings) == (rule is None)


@pytest.mark.parametrize("order", [("all", "few"), ("few", "all")])
def test_a_filtered_export_closes_nothing_that_the_whole_one_holds(workspace, order):
    tasks = [entry(n, f"Task {n}") for n in range(8)]
    for name in order:
        workspace.read(f"{name}.json", json.dumps(tasks if name == "all" else tasks[:2]))
    workspace.read("few.json", json.dumps(tasks[:1]))
    assert len(workspace.titles()) == len(workspace.titles(open_only=False)) == 8


def test_a_new_uuid_is_a_new_task_whatever_its_title(workspace):
    workspace.read("tasks.json", json.dumps([entry(1, "Shop")]))
    workspace.edit("Shop", status="completed")
    workspace.read("tasks.json", json.dumps([entry(2, "Shop")]))
    assert workspace.titles() == ["Shop"]


@pytest.mark.skipif(not shutil.which("task"), reason="Taskwarrior is not installed")
def test_taskwarriors_own_export_is_read(workspace):
    settings = workspace.write(
        "taskrc", f"data.location={workspace.folder}\nconfirmation=off\nverbose=nothing\n"
    )
    env = {**os.environ, "TASKRC": str(settings), "TZ": "Europe/Berlin"}

    def task(*words):
        return subprocess.run(["task", *words], env=env, check=True, capture_output=True).stdout

    task("add", "Order tiles", "due:2036-05-04", "+shop")
    task("add", "Lay tiles", "depends:1")
    task("add", "Read the meter", "due:2036-01-31", "recur:monthly")
    workspace.read("tasks.json", task("export"))
    has(workspace.task("Order tiles"), due="2036-05-04", tags=["shop"])
    has(workspace.task("Lay tiles"), depends_on=[workspace.task("Order tiles")["id"]])
    has(workspace.task("Read the meter"), due="2036-01-31", repeat="FREQ=MONTHLY;BYMONTHDAY=-1")
    task("1", "done")
    assert workspace.read("tasks.json", task("export")).closed == 1
