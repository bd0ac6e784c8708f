"""Every write can be undone, in order, whichever surface made it."""

import datetime as dt

import pytest

from daydraft.domain.models.writes import revert
from daydraft.services import GoalFields, Library, TaskFields, TemplateFields
from daydraft.sources.importing import import_files
from daydraft.state.memory import UNDO_DEPTH
from tests.support.cli import daydraft
from tests.support.day import MONDAY, Day

TASKS = (
    {"id": "rent", "due": MONDAY, "repeat": "FREQ=MONTHLY", "minutes": 10},
    {"id": "memo", "minutes": 30, "notes": "For Kim"},
    {"id": "old", "due": "2025-11-03"},
)


def library_of(day):
    return Library(day.planner.store, "local", dt.datetime.fromisoformat(day.now))


def test_every_kind_of_write_is_taken_back_in_order_and_named(database, tmp_path):
    day = Day(database).has(*TASKS)
    library = library_of(day)
    (tmp_path / "letter.txt").write_text("Dear Sam\nThanks for the jam\n")
    day.plan()
    writes = {
        "adding “Buy ink”": lambda: library.tasks.add("Buy ink"),
        "Accepted": lambda: day.do("accept", "memo"),
        "the change to “memo”": lambda: library.tasks.edit("memo", TaskFields(minutes=45, notes=None)),
        "finishing “rent”": lambda: library.tasks.finish(["rent"], spent=5),
        "overdue “old”": lambda: library.tasks.settle("drop"),
        "Done": lambda: day.do("done", "memo"),
        "deleting “rent”": lambda: library.tasks.remove(["rent"]),
        "settings (max_cards)": lambda: library.change_settings({"max_cards": 3}),
        "manual": lambda: library.profile.write_manual("No gym on Mondays."),
        "preferences": lambda: library.profile.change_preferences({"avoid_tags": ["social"]}),
        "adding “Morning”": lambda: library.templates.add(
            TemplateFields(title="Morning", items=[{"title": "Stretch"}])
        ),
        "adding “Spanish”": lambda: library.goals.add(GoalFields(title="Spanish"), ["Chapter 1"]),
        "“Spanish”": lambda: library.goals.finish_step("Spanish", "Chapter 1"),
        "import of letter.txt": lambda: import_files(
            library.store, "local", [tmp_path / "letter.txt"], now=library.now
        ),
    }
    states = []
    for write in writes.values():
        states.append(day.context())
        write()
        assert day.context() != states[-1]
    for words in reversed(writes):
        assert words in day.do("undo").reply
        assert day.context() == states.pop()
    day.do("undo")
    assert day.warnings("nothing_to_undo")


def test_undo_needs_no_draft():
    daydraft("add", "Buy ink")
    ran = daydraft("undo")
    assert (ran.code, "Took back: adding “Buy ink”" in ran.out) == (0, True)
    assert daydraft("list", "--json").json == []
    assert "nothing to undo" in daydraft("undo").err


def test_one_undo_too_many_after_planning_only_says_what_the_next_would_do():
    day = Day().has()
    library_of(day).tasks.add("Buy ink")
    session = day.plan().planner_session_id
    for _ in range(2):
        day.do("undo", planner_session_id=session)
        assert day.warnings("nothing_to_undo")
    day.do("undo")
    assert "Undo again to take back adding “Buy ink”" in day.warnings("nothing_to_undo")[0].message
    assert day.task("Buy ink")
    day.do("undo")
    assert day.context().tasks == []


def test_an_undo_that_names_a_draft_leaves_other_drafts_alone():
    day = Day().has(*TASKS)
    first = {"planner_session_id": day.plan().planner_session_id}
    day.do("accept", "memo")
    day.plan()
    day.do("accept", "rent")
    day.do("undo", **first)
    assert (day.task("memo").planned_for, str(day.task("rent").planned_for)) == (None, MONDAY)


@pytest.mark.parametrize("drafted", [False, True])
def test_a_repeated_undo_request_takes_back_one_change(drafted):
    day = Day().has()
    if drafted:
        day.plan()
    for title in ("Buy ink", "Buy pens"):
        library_of(day).tasks.add(title)
    first, again = (day.do("undo", request_id="once") for _ in range(2))
    assert (again.repeated, again.reply) == (True, first.reply)
    assert [task.title for task in day.context().tasks] == ["Buy ink"]


def test_turns_can_be_undone_beyond_the_drafts_own_stack():
    day = Day().has(*TASKS)
    day.plan()
    for _ in range(UNDO_DEPTH + 3):
        day.do("done", "memo", partly=True, minutes_spent=1)
    while day.result.can_undo:
        day.do("undo")
    assert (day.task("memo").minutes_done, day.card("memo").status) == (0, "editable")


def test_a_repeated_add_request_adds_once_and_the_version_tells_of_changes():
    library = library_of(Day().has())
    before = library.history.status().version
    first, again = (library.tasks.add("Buy ink", request_id="once") for _ in range(2))
    assert library.tasks.all() == [first] == [again]
    status = library.history.status()
    assert (status.version, status.undo) == (before + 1, "adding “Buy ink”")


def test_taking_a_change_back_keeps_what_changed_since():
    def plan(first, second):
        return {"steps": [{"id": "a", **first}, {"id": "b", **second}]}

    done, renamed = {"status": "completed"}, {"title": "New"}
    assert revert(plan({}, {}), plan(done, {}), plan(done, renamed)) == plan({}, renamed)
