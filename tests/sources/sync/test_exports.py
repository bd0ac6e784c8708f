import json

import pytest

from daydraft.domain.models.settings import Manual
from daydraft.services import Library
from daydraft.services.goals import GoalFields
from daydraft.services.templates import TemplateFields
from tests.support.sources import calendar, has, meeting

REPORT = {
    "id": "t1",
    "title": "Report",
    "due": "2026-03-27",
    "minutes": 240,
    "notes": "Q1",
    "status": "in_progress",
}
CONTEXT = {
    "private_manual": {"model_text": "Old rules."},
    "tasks": [REPORT, {"id": "t2", "title": "Memo", "due": "2026-03-25"}],
    "templates": [{"id": "m1", "title": "Morning", "items": [{"title": "Mail"}]}],
    "long_term_plans": [{"id": "p1", "title": "Piano", "steps": [{"id": s, "title": s} for s in ("A", "B")]}],
}


@pytest.fixture
def backup(workspace):
    """An export, after which work went on."""
    workspace.read("context.json", json.dumps(CONTEXT))
    workspace.read("c.ics", calendar(*(meeting(title, "20260323T1000", "20260323T1100") for title in "XYZ")))
    exported = workspace.export()
    workspace.edit("Memo", status="completed", completed_on="2026-03-23")
    workspace.edit("Report", minutes_done=60, notes="")
    workspace.read(
        "c.ics",
        calendar(
            meeting("X", "20260323T1000", "20260323T1100"), meeting("Y", "20260323T1400", "20260323T1500")
        ),
    )
    workspace.read("todo.txt", "Newer")
    with workspace.store.writing(workspace.user) as records:
        records.put_profile(Manual(model_text="New rules."))
        plan = records.document("plan", "p1")
        plan["steps"][0]["status"] = "completed"
        records.put_documents("plan", {"p1": plan})
    return exported


@pytest.mark.parametrize("name", ["context.json", "other.json"])
def test_what_a_file_leaves_out_of_a_task_stays_and_a_null_clears(workspace, name):
    workspace.read("context.json", json.dumps([REPORT]))
    workspace.read(name, '[{"id": "t1", "title": "Report", "priority": "high", "notes": null}]')
    has(
        workspace.task("Report"),
        priority="high",
        due="2026-03-27",
        minutes=240,
        status="in_progress",
        notes=None,
    )
    workspace.read(name, '[{"id": "t1", "title": "Report", "due": null, "status": "todo"}]')
    has(workspace.task("Report"), priority="high", due=None, minutes=240, status="todo")


def test_an_old_export_leaves_newer_work_alone_and_says_so(workspace, backup):
    before = workspace.export()
    for _ in range(2):
        report = workspace.read("backup.json", json.dumps(backup))
        assert (report.added, report.updated, report.closed, workspace.export()) == (0, 0, 0, before)
    assert "--replace" in report.warnings[0].message


def test_the_user_can_have_an_old_export_replace_it(workspace, backup):
    workspace.read("backup.json", json.dumps(backup))
    workspace.read("backup.json", replace=True)
    now = workspace.export()
    assert [now[key] for key in ("private_manual", "long_term_plans")] == [
        backup["private_manual"],
        backup["long_term_plans"],
    ]
    assert now["tasks"][:2] == backup["tasks"]


def test_edits_in_an_export_are_applied_beside_newer_work(workspace, backup):
    backup["tasks"][0]["minutes"] = 300
    del backup["tasks"][0]["due"]
    backup["tasks"].append({"id": "added", "title": "Added"})
    backup["settings"]["max_cards"] = 3
    backup["long_term_plans"][0]["steps"][1]["title"] = "Chords"
    workspace.upload("backup.json", json.dumps(backup))
    now = workspace.export()
    has(workspace.task("Report"), minutes=300, due=None, minutes_done=60, notes=None)
    assert workspace.titles() == ["Added", "Newer", "Report"]
    assert (now["settings"]["max_cards"], now["private_manual"]["model_text"]) == (3, "New rules.")
    assert [(s["title"], s["status"]) for s in now["long_term_plans"][0]["steps"]] == [
        ("A", "completed"),
        ("Chords", "todo"),
    ]


def test_a_second_store_follows_later_exports(workspace, backup):
    second = workspace.other()
    second.read("backup.json", json.dumps(backup))
    second.read("backup.json", json.dumps(latest := workspace.export()))
    assert [second.export()[key] for key in ("tasks", "private_manual", "long_term_plans")] == [
        latest[key] for key in ("tasks", "private_manual", "long_term_plans")
    ]


def test_an_export_of_the_first_version_does_not_reopen_what_was_finished_since(workspace, backup):
    del backup["fingerprints"]
    workspace.read("backup.json", json.dumps(backup))
    has(workspace.task("Memo"), status="completed")


def test_an_export_holds_deletions(workspace):
    workspace.read("todo.txt", "Keep\nDrop")
    earlier = json.dumps(workspace.export())
    with workspace.store.writing(workspace.user) as records:
        records.delete_tasks(["t2"])
    workspace.read("earlier.json", earlier)
    restored = workspace.other()
    restored.read("backup.json", json.dumps(workspace.export()))
    assert restored.export() == workspace.export()
    restored.read("new.txt", "Fresh")
    restored.read("todo.txt")
    assert (workspace.titles(), restored.titles()) == (["Keep"], ["Fresh", "Keep"])


def test_an_old_export_does_not_bring_back_what_was_deleted_since(workspace):
    library = Library(workspace.store, workspace.user)
    for title in ("Keep", "Drop"):
        library.tasks.add(title)
        library.goals.add(GoalFields(title=title), ["scales", "chords", "songs"])
    library.templates.add(TemplateFields(title="Drop", items=[{"title": "Mail"}]))
    old = workspace.export()
    library.tasks.remove(["Drop"])
    library.goals.remove("Drop")
    library.templates.remove("Drop")
    library.goals.remove_step("Keep", "chords")
    kinds, before = ("tasks", "templates", "long_term_plans"), workspace.export()
    report = workspace.read("backup.json", json.dumps(old))
    assert [workspace.export()[kind] for kind in kinds] == [before[kind] for kind in kinds]
    assert "--replace" in report.warnings[0].message
    workspace.read("backup.json", replace=True)
    assert [workspace.export()[kind] for kind in kinds] == [old[kind] for kind in kinds]


def test_another_stores_task_is_imported_though_its_id_was_deleted_here(workspace):
    other, library = workspace.other(), Library(workspace.store, workspace.user)
    Library(other.store, other.user).tasks.add("Theirs")
    library.tasks.remove([library.tasks.add("Mine").id])
    workspace.read("theirs.json", json.dumps(other.export()))
    assert workspace.titles() == ["Theirs"]
