import datetime as dt
import json

import pytest

from daydraft.domain.actions.work import finish
from daydraft.domain.models.errors import DaydraftError
from daydraft.sources.importing import import_files
from tests.support.sources import NOW, has

LINES = ["Sweep due:2026-03-25", "Mop +flat", "Dust", "Polish"]
LIST = "\n".join(LINES)


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [
        ("todo.txt", "", "{} due:{}"),
        ("note.md", "", "- [ ] {} 📅 {}"),
        ("sheet.csv", "Task,Due\n", "{},{}"),
        ("todoist.csv", "TYPE,CONTENT,PRIORITY,DEADLINE\n", "task,{},4,{}"),
    ],
)
def test_reordering_and_editing_a_date_make_no_duplicates_and_keep_progress(workspace, name, head, row):
    def text(*rows):
        return head + "\n".join(row.format(title, f"2026-03-{day}") for title, day in rows)

    workspace.read(name, text(("A", 24), ("B", 25), ("C", 26)))
    workspace.edit("A", minutes_done=15, priority="high")
    workspace.edit("B", status="completed")
    report = workspace.read(name, text(("C", 26), ("B", 25), ("A", 30)))
    assert (report.added, report.updated, report.unchanged) == (0, 1, 2)
    has(workspace.task("A"), id="t1", due="2026-03-30", minutes_done=15, priority="high")
    assert [one.title for one in report.finished_here] == ["B"]


def test_lines_with_one_title_keep_their_own_progress(workspace):
    workspace.read("todo.txt", "Read +maths\nRead +law\nCall due:2026-03-24\nCall due:2026-03-27")
    before = workspace.export()["tasks"]
    workspace.read("todo.txt", "Call due:2026-03-27\n(A) Read +law\nCall due:2026-03-25\nRead +maths")
    before[1]["priority"], before[2]["due"] = "high", "2026-03-25"
    assert workspace.export()["tasks"] == before


def test_what_is_finished_or_removed_at_the_source_closes_and_what_returns_opens(workspace):
    workspace.read("todo.txt", LIST)
    workspace.edit("Dust", minutes_done=5)
    assert workspace.read("todo.txt", "x 2026-03-23 Sweep due:2026-03-25\nMop +flat\nPolish").closed == 2
    assert workspace.titles() == ["Mop", "Polish"]
    workspace.now += dt.timedelta(days=3)
    assert workspace.read("todo.txt", LIST).added == 0
    has(workspace.task("Dust"), status="todo", minutes_done=5)


def test_a_chore_written_again_next_week_is_open_again(workspace):
    workspace.read("todo.txt", LIST)
    workspace.edit("Polish", status="completed")
    workspace.read("todo.txt", "\n".join(LINES[:3]))
    workspace.now += dt.timedelta(days=7)
    workspace.read("todo.txt", LIST)
    assert "Polish" in workspace.titles()


def test_a_task_deleted_here_stays_deleted(workspace):
    workspace.read("todo.txt", LIST)
    with workspace.store.writing(workspace.user) as records:
        records.delete_tasks(["t3"])
    assert [skip.code for skip in workspace.read("todo.txt").skips] == ["deleted_here"]
    assert "Dust" not in workspace.titles()


def test_a_repeat_moved_at_the_source_takes_its_new_schedule(workspace):
    workspace.read("todo.txt", "Swim due:2026-03-23 rec:+1w")
    workspace.put(finish(workspace.model("Swim"), NOW.date(), workspace.settings))
    assert workspace.read("todo.txt").unchanged == 1
    has(workspace.task("Swim"), due="2026-03-30")
    workspace.read("todo.txt", "Swim due:2026-04-01 rec:+1w")
    assert finish(workspace.model("Swim"), dt.date(2026, 4, 1), workspace.settings).due == dt.date(2026, 4, 8)


def test_copies_and_uploads_make_no_duplicates(workspace):
    workspace.read("todo.txt", LIST)
    workspace.edit("Dust", status="completed")
    assert workspace.read("elsewhere/chores.txt", LIST).unchanged == 4
    assert workspace.upload("upload.txt", LIST + "\nAir").added == 1
    assert workspace.read("todo.txt", "\n".join([*LINES[1:], "Air"])).added == 0
    assert workspace.titles() == ["Air", "Mop", "Polish"]


def test_a_moved_file_and_a_later_download_close_what_they_lack(workspace):
    workspace.read("todo.txt", LIST)
    (workspace.folder / "todo.txt").unlink()
    assert workspace.read("new/chores.txt", "\n".join(LINES[:3])).closed == 1
    assert workspace.read("new/chores (1).txt", "\n".join(LINES[:2])).closed == 1


def test_a_similar_file_closes_nothing_and_says_so(workspace):
    workspace.read("todo.txt", LIST)
    report = workspace.read("other.txt", "\n".join(LINES[:3]))
    assert (report.added, report.closed, [w.code for w in report.warnings]) == (0, 0, ["left_behind"])


def test_a_different_file_of_the_same_name_is_another_source(workspace):
    workspace.read("home/todo.txt", LIST)
    workspace.read("work/todo.txt", "x Dust\nInvoice\nHire")
    workspace.upload("todo.txt", "Swim\nRun")
    workspace.upload("todo.txt", "Cook\nBake")
    assert len(workspace.titles()) == 10


def test_a_newer_upload_closes_what_it_lacks(workspace):
    workspace.upload("todo.txt", LIST)
    assert workspace.upload("todo.txt", "\n".join(LINES[1:])).closed == 1


def test_one_bad_file_keeps_all_out(workspace):
    files = [
        workspace.write("todo.txt", LIST),
        workspace.write("bad.json", '[\n{"uuid": "1",\n"description": }]'),
    ]
    with pytest.raises(DaydraftError, match=r"bad\.json, line 3"):
        import_files(workspace.store, workspace.user, files, now=NOW)
    assert workspace.titles() == []


def test_a_dry_run_reports_the_same_and_changes_nothing(workspace):
    rehearsed = workspace.read("todo.txt", LIST, dry_run=True)
    assert workspace.titles() == []
    assert workspace.read("todo.txt") == rehearsed.model_copy(update={"dry_run": False})


def test_users_do_not_share_sources(workspace):
    workspace.read("todo.txt", LIST)
    assert workspace.other().read("todo.txt", "Dust").added == 1
    assert len(workspace.titles()) == 4


def test_a_native_files_zone_holds_for_the_files_beside_it(workspace):
    tasks = workspace.write(
        "a.json", json.dumps([{"uuid": "1", "description": "Pay", "due": "20260323T160000Z"}])
    )
    settings = workspace.write("b.json", '{"settings": {"timezone": "Asia/Shanghai"}}')
    import_files(workspace.store, workspace.user, [tasks, settings], now=NOW)
    has(workspace.task("Pay"), due="2026-03-24")


@pytest.mark.parametrize(
    ("old", "new", "renamed"),
    [
        ("Prepare slides for the workshop", "Prepare slides and demo for the workshop", True),
        ("准备周会的汇报材料", "准备周会的汇报材料和演示", True),
        ("Read the book chapter 4", "Read the book chapter 5", False),
        ("Send the budget report", "Send the budget report 2", False),
        ("Call the bank", "Call the bank due:2026-03-30 again", False),
    ],
)
def test_a_line_with_a_few_words_added_keeps_its_progress(workspace, old, new, renamed):
    workspace.read("todo.txt", f"{LIST}\n{old}")
    workspace.edit(old, minutes_done=20)
    report = workspace.read("todo.txt", f"{new}\n{LIST}")
    assert report.added == (not renamed)
    assert [task["status"] for task in workspace.export()["tasks"] if task.get("minutes_done")] == [
        "todo" if renamed else "archived"
    ]


def test_what_was_finished_here_stays_so_when_the_source_archives_it(workspace):
    workspace.read("a.csv", "Task,Archived\nSweep,no\nDust,no\n")
    workspace.edit("Sweep", status="completed", completed_on="2026-03-23")
    workspace.read("a.csv", "Task,Archived\nSweep,yes\nDust,yes\n")
    assert [workspace.task(title)["status"] for title in ("Sweep", "Dust")] == ["completed", "archived"]
