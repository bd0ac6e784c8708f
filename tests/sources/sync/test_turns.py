"""Imports and links as a planner's turns meet them."""

import json

import pytest

from daydraft import Planner
from daydraft.services import Library
from daydraft.sources.sync import calendars
from tests.support.cli import ok
from tests.support.sources import calendar, has, meeting


@pytest.fixture
def planner(workspace):
    with Planner(workspace.store.path, model="", now=workspace.now) as planner:
        yield planner


def review(hour):
    return calendar(meeting("Review", f"20260323T{hour}00", f"20260323T{hour}30"))


def progress(result):
    return {card.title: card.progress for card in result.cards}


@pytest.mark.parametrize(
    "turn", [{"action": "show"}, {"action": "accept", "card_ids": ["c2"]}, {"action": "replan"}]
)
def test_every_turn_sees_the_links_as_they_are(workspace, planner, turn):
    workspace.link(
        workspace.write("todo.txt", "(A) Post due:2026-03-23\nShop due:2026-03-23"),
        workspace.write("c.ics", review(10)),
    )
    planner.turn({"action": "plan"})
    planner.turn({"action": "accept", "card_ids": ["c1"]})
    workspace.write("todo.txt", "x Post due:2026-03-23\nShop due:2026-03-23")
    workspace.write("c.ics", review(15))
    result = planner.turn(turn)
    assert (result.error, progress(result)["Post"], result.locked[0].start.hour) == (None, "done", 15)


@pytest.mark.parametrize(
    ("rule", "there", "state"),
    [
        ("", "x 2026-03-23 Post due:2026-03-23", {"status": "completed"}),
        ("", "", {"status": "completed"}),
        ("", "Post due:2026-03-23", {"status": "todo"}),
        (" rec:+1w", "Post due:2026-03-30 rec:+1w", {"due": "2026-03-30"}),
        (" rec:+1w", "Post due:2026-03-23 rec:+1w", {"due": "2026-03-23"}),
    ],
)
@pytest.mark.parametrize("has_draft", [True, False])
def test_undo_leaves_a_tick_that_a_read_only_link_has_made_too(
    workspace, planner, has_draft, rule, there, state
):
    workspace.link(workspace.write("todo.txt", f"Shop\nPost due:2026-03-23{rule}\n"))
    if has_draft:
        planner.turn({"action": "plan"})
        planner.turn({"action": "done", "card_ids": ["Post"]})
    else:
        Library(workspace.store, workspace.user, workspace.now).tasks.finish(["Post"])
    workspace.write("todo.txt", f"Shop\n{there}\n")
    workspace.refresh()
    reply = planner.turn({"action": "undo"}).reply
    has(workspace.task("Post"), **state)
    assert ("stays done" in reply or "Kept" in reply) == ("completed_on" in workspace.task("Post"))


def test_a_linked_file_that_is_empty_for_a_moment_ticks_nothing(workspace, planner):
    workspace.link(workspace.write("todo.txt", "Post due:2026-03-23"))
    planner.turn({"action": "plan"})
    planner.turn({"action": "accept", "card_ids": ["all"]})
    for text, warnings in (
        ("", ["source_unreadable"]),
        ("\ufeff\r\n", ["source_unreadable"]),
        ("Post due:2026-03-23", []),
    ):
        workspace.write("todo.txt", text)
        result = planner.turn({"action": "plan"})
        assert ([w.code for w in result.warnings], workspace.titles()) == (warnings, ["Post"])
    assert progress(result) == {"Post": "todo"}
    workspace.read("todo.txt", "")
    assert (workspace.refresh(), workspace.titles()) == ([], [])


def test_an_occurrence_ticked_in_the_file_takes_its_planned_day_along(workspace, planner):
    workspace.link(workspace.write("todo.txt", "Rent due:2026-03-23 rec:+1m"))
    planner.turn({"action": "plan"})
    planner.turn({"action": "accept", "card_ids": ["all"]})
    workspace.write("todo.txt", "x 2026-03-23 Rent due:2026-03-23 rec:+1m\nRent due:2026-04-23 rec:+1m")
    planner.turn({"action": "show"})
    has(workspace.task("Rent"), due="2026-04-23", planned_for=None)


def test_an_import_is_undone_but_for_what_was_worked_on_which_is_still_recognised(workspace, planner):
    workspace.read("c.ics", review(10))
    workspace.vault({"Letter.md": "- [ ] Dear Sam\n- [ ] Real work"})
    workspace.edit("Real work", minutes_done=20)
    assert "Real work" in planner.turn({"action": "undo"}).reply
    planner.turn({"action": "undo"})
    assert (workspace.titles(open_only=False), workspace.agenda("2026-03-23")) == (["Real work"], [])
    workspace.link(workspace.folder / "vault")
    assert workspace.titles() == ["Dear Sam", "Real work"]
    planner.turn({"action": "undo"})
    assert (workspace.refresh(), workspace.titles()) == ([], ["Real work"])


def test_imported_meetings_can_be_removed_and_brought_back(workspace, planner):
    workspace.read("c.ics", review(10))
    workspace.link(
        workspace.write("linked.ics", calendar(meeting("Lunch", "20260323T1200", "20260323T1300")))
    )
    assert [(one.name, one.events) for one in calendars.listed(workspace.store, workspace.user)] == [
        ("c.ics", 1)
    ]
    ok("import", "--remove-meetings", workspace.folder / "c.ics", "--db", workspace.store.path)
    assert workspace.agenda("2026-03-23") == ["03-23 12:00-13:00 Lunch"]
    assert "c.ics" in planner.turn({"action": "undo"}).reply
    assert len(workspace.agenda("2026-03-23")) == 2


def test_an_export_holds_the_days_checklist(workspace, planner):
    workspace.read("todo.txt", "(A) Post due:2026-03-23\nShop due:2026-03-23\nCook due:2026-03-23")
    for turn in (
        {"action": "plan"},
        {"action": "accept", "card_ids": ["all"]},
        {"action": "done", "card_ids": ["c1"]},
    ):
        before = planner.turn(turn)
    restored = workspace.other()
    for _ in range(2):
        restored.read("backup.json", json.dumps(workspace.export()))
    assert restored.export() == workspace.export()
    shown = planner.turn({"action": "show", "user_id": restored.user})
    assert (shown.cards, shown.checklist) == (before.cards, before.checklist)
    after = planner.turn({"action": "done", "card_ids": ["c2"], "user_id": restored.user})
    assert list(progress(after).values()) == ["done", "done", "todo"]
    assert progress(planner.turn({"action": "show"})) == progress(before)
