import datetime as dt
import json

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.time.recurrence import completed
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
def test_reordering_and_editing_a_date_make_no_duplicates_and_keep_progress(desk, name, head, row):
    def text(*rows):
        return head + "\n".join(row.format(title, f"2026-03-{day}") for title, day in rows)

    desk.read(name, text(("A", 24), ("B", 25), ("C", 26)))
    desk.edit("A", minutes_done=15, priority="high")
    desk.edit("B", status="completed")
    report = desk.read(name, text(("C", 26), ("B", 25), ("A", 30)))
    assert (report.added, report.updated, report.unchanged) == (0, 1, 2)
    has(desk.task("A"), id="t1", due="2026-03-30", minutes_done=15, priority="high")
    assert [one.title for one in report.finished_here] == ["B"]


def test_lines_with_one_title_keep_their_own_progress(desk):
    desk.read("todo.txt", "Read +maths\nRead +law\nCall due:2026-03-24\nCall due:2026-03-27")
    before = desk.export()["tasks"]
    desk.read("todo.txt", "Call due:2026-03-27\n(A) Read +law\nCall due:2026-03-25\nRead +maths")
    before[1]["priority"], before[2]["due"] = "high", "2026-03-25"
    assert desk.export()["tasks"] == before


def test_what_is_finished_or_removed_at_the_source_closes_and_what_returns_opens(desk):
    desk.read("todo.txt", LIST)
    desk.edit("Dust", minutes_done=5)
    assert desk.read("todo.txt", "x 2026-03-23 Sweep due:2026-03-25\nMop +flat\nPolish").closed == 2
    assert desk.titles() == ["Mop", "Polish"]
    desk.now += dt.timedelta(days=3)
    assert desk.read("todo.txt", LIST).added == 0
    has(desk.task("Dust"), status="todo", minutes_done=5)


def test_a_chore_written_again_next_week_is_open_again(desk):
    desk.read("todo.txt", LIST)
    desk.edit("Polish", status="completed")
    desk.read("todo.txt", "\n".join(LINES[:3]))
    desk.now += dt.timedelta(days=7)
    desk.read("todo.txt", LIST)
    assert "Polish" in desk.titles()


def test_a_task_deleted_here_stays_deleted(desk):
    desk.read("todo.txt", LIST)
    with desk.store.writing(desk.user) as records:
        records.delete_tasks(["t3"])
    assert [skip.code for skip in desk.read("todo.txt").skips] == ["deleted_here"]
    assert "Dust" not in desk.titles()


def test_a_repeat_moved_at_the_source_takes_its_new_schedule(desk):
    desk.read("todo.txt", "Swim due:2026-03-23 rec:+1w")
    desk.put(completed(desk.model("Swim"), NOW.date(), desk.settings))
    assert desk.read("todo.txt").unchanged == 1
    has(desk.task("Swim"), due="2026-03-30")
    desk.read("todo.txt", "Swim due:2026-04-01 rec:+1w")
    assert completed(desk.model("Swim"), dt.date(2026, 4, 1), desk.settings).due == dt.date(2026, 4, 8)


def test_copies_and_uploads_make_no_duplicates(desk):
    desk.read("todo.txt", LIST)
    desk.edit("Dust", status="completed")
    assert desk.read("elsewhere/chores.txt", LIST).unchanged == 4
    assert desk.upload("upload.txt", LIST + "\nAir").added == 1
    assert desk.read("todo.txt", "\n".join([*LINES[1:], "Air"])).added == 0
    assert desk.titles() == ["Air", "Mop", "Polish"]


def test_a_moved_file_and_a_later_download_close_what_they_lack(desk):
    desk.read("todo.txt", LIST)
    (desk.folder / "todo.txt").unlink()
    assert desk.read("new/chores.txt", "\n".join(LINES[:3])).closed == 1
    assert desk.read("new/chores (1).txt", "\n".join(LINES[:2])).closed == 1


def test_a_similar_file_closes_nothing_and_says_so(desk):
    desk.read("todo.txt", LIST)
    report = desk.read("other.txt", "\n".join(LINES[:3]))
    assert (report.added, report.closed, [w.code for w in report.warnings]) == (0, 0, ["left_behind"])


def test_a_different_file_of_the_same_name_is_another_source(desk):
    desk.read("home/todo.txt", LIST)
    desk.read("work/todo.txt", "x Dust\nInvoice\nHire")
    desk.upload("todo.txt", "Swim\nRun")
    desk.upload("todo.txt", "Cook\nBake")
    assert len(desk.titles()) == 10


def test_a_newer_upload_closes_what_it_lacks(desk):
    desk.upload("todo.txt", LIST)
    assert desk.upload("todo.txt", "\n".join(LINES[1:])).closed == 1


def test_one_bad_file_keeps_all_out(desk):
    files = [desk.write("todo.txt", LIST), desk.write("bad.json", '[\n{"uuid": "1",\n"description": }]')]
    with pytest.raises(DaydraftError, match=r"bad\.json, line 3"):
        import_files(desk.store, desk.user, files, now=NOW)
    assert desk.titles() == []


def test_a_dry_run_reports_the_same_and_changes_nothing(desk):
    rehearsed = desk.read("todo.txt", LIST, dry_run=True)
    assert desk.titles() == []
    assert desk.read("todo.txt") == rehearsed.model_copy(update={"dry_run": False})


def test_users_do_not_share_sources(desk):
    desk.read("todo.txt", LIST)
    assert desk.other().read("todo.txt", "Dust").added == 1
    assert len(desk.titles()) == 4


def test_a_native_files_zone_holds_for_the_files_beside_it(desk):
    tasks = desk.write("a.json", json.dumps([{"uuid": "1", "description": "Pay", "due": "20260323T160000Z"}]))
    settings = desk.write("b.json", '{"settings": {"timezone": "Asia/Shanghai"}}')
    import_files(desk.store, desk.user, [tasks, settings], now=NOW)
    has(desk.task("Pay"), due="2026-03-24")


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
def test_a_line_with_a_few_words_added_keeps_its_progress(desk, old, new, renamed):
    desk.read("todo.txt", f"{LIST}\n{old}")
    desk.edit(old, minutes_done=20)
    report = desk.read("todo.txt", f"{new}\n{LIST}")
    assert report.added == (not renamed)
    assert [task["status"] for task in desk.export()["tasks"] if task.get("minutes_done")] == [
        "todo" if renamed else "archived"
    ]
