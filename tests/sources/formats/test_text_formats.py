import pytest

from daydraft.sources.parsing.repeats import rule_of
from tests.support.sources import has


def test_a_todo_line_keeps_each_field(workspace):
    workspace.read("todo.txt", "(A) 2026-03-01 Wax skis +winter @cellar due:2026-03-30 t:2026-03-25 min:40\n")
    task = workspace.task("Wax skis")
    has(task, priority="high", created_on="2026-03-01", project="winter", tags=["cellar"])
    has(task, due="2026-03-30", not_before="2026-03-25", minutes=40)


def test_only_a_lowercase_x_and_a_space_finish_a_line(workspace):
    workspace.read("todo.txt", "x 2026-03-20 2026-03-01 Shop pri:A\nxylophone lesson\nX marks the spot\n")
    has(
        workspace.task("Shop"),
        status="completed",
        completed_on="2026-03-20",
        created_on="2026-03-01",
        priority="high",
    )
    assert workspace.titles() == ["X marks the spot", "xylophone lesson"]


@pytest.mark.parametrize(
    "text",
    [
        "Write to ann@example.org",
        "Learn C++ @ night",
        "Ring +4930123 at 10:30",
        "Read https://a.example/?t:1",
    ],
)
def test_signs_inside_ordinary_text_stay_text(workspace, text):
    workspace.read("todo.txt", text)
    has(workspace.task(text), project=None, tags=None)


def test_the_line_with_p_comes_before_the_line_with_id(workspace):
    report = workspace.read("todo.txt", "Move in id:7\nPack p:7\nSecret h:1\n")
    has(workspace.task("Move in"), depends_on=[workspace.task("Pack")["id"]])
    assert [(skip.code, skip.line) for skip in report.skips] == [("hidden", 3)]


def test_rec_counts_from_completion_unless_it_is_strict(workspace):
    workspace.read("todo.txt", "Ferns due:2026-03-24 rec:3d\nLease due:2026-03-30 rec:+1m\n")
    has(workspace.task("Ferns"), repeat="FREQ=DAILY;INTERVAL=3", repeat_from="completion")
    has(workspace.task("Lease"), repeat="FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1", repeat_from=None)


def test_an_impossible_date_names_its_line_and_a_vague_one_stays_text(workspace):
    assert (
        "todo.txt, line 3: '2026-02-30'" in workspace.refusal("todo.txt", "A\n\nB due:2026-02-30\n").message
    )
    report = workspace.read("todo.txt", "Sail due:someday\n")
    assert workspace.titles() == ["Sail due:someday"]
    assert [warning.code for warning in report.warnings] == ["date"]


@pytest.mark.parametrize(
    "fields",
    [
        "⏫ 🔁 every week when done ➕ 2026-03-01 🛫 2026-03-22 ⏳ 2026-03-24 📅 2026-03-27",
        "⏫\ufe0f 🔁\xa0every week when done ➕ 2026-03-01 🛫 2026-03-22 "
        "⏳\ufe0f\xa02026-03-24 📅2026-03-27 ^ab1",
        "[priority:: high] (repeat:: every week when done) [created:: 2026-03-01], [start:: 2026-03-22] "
        "[scheduled:: [[2026-03-24]]] (due:: 2026-03-27)",
    ],
)
def test_obsidians_spellings_mean_the_same(workspace, fields):
    workspace.read("garden.md", f"# Garden\n\n- [ ] #task Mow #outside {fields}\n")
    has(
        workspace.task("Mow"),
        priority="high",
        repeat="FREQ=WEEKLY",
        repeat_from="completion",
        tags=["outside"],
    )
    has(
        workspace.task("Mow"),
        created_on="2026-03-01",
        not_before="2026-03-22",
        planned_for="2026-03-24",
        due="2026-03-27",
    )


def test_boxes_give_the_status_and_indents_the_parent(workspace):
    workspace.read("n.md", "- [ ] A 🆔 a1\n\t* [x] B ✅ 2026-03-20\n\t* [/] C\n1. [-] D\n> - [ ] E ⛔ a1\n")
    assert [workspace.task(t)["status"] for t in "ABCDE"] == [
        "todo",
        "completed",
        "in_progress",
        "abandoned",
        "todo",
    ]
    assert [workspace.task(t).get("parent") for t in "ABCDE"] == [None, "t1", "t1", None, None]
    has(workspace.task("E"), depends_on=["t1"])


def test_fences_comments_and_links_hold_no_tasks(workspace):
    hidden = "````\n```\n- [ ] no\n```\n````\n~~~\n- [ ] no\n~~~\n<!--\n- [ ] no\n-->\n%%\n- [ ] no\n%%\n"
    workspace.read("n.md", hidden + "- [x](https://example.org)\n- [1] A source\n- [ ] Yes\n")
    assert workspace.titles(open_only=False) == ["Yes"]


def test_a_daily_note_dates_its_tasks_and_their_times(workspace):
    workspace.read("2026-03-24.md", "- [ ] 08:00 - 09:30 Swim\n- [ ] Read ⏳ 2026-03-26\n")
    has(workspace.task("Swim"), planned_for="2026-03-24", start="2026-03-24T08:00:00+01:00", minutes=90)
    has(workspace.task("Read"), planned_for="2026-03-26")


def test_a_vault_is_one_source_whose_tasks_may_move_between_notes(workspace):
    workspace.write("vault/Inbox.md", "- [ ] Oil the gate\n- [ ] Typo 📅 2026-02-31\n")
    workspace.write("vault/.trash/Old.md", "- [ ] Rubbish\n")
    assert [(w.code, w.line) for w in workspace.read("vault").warnings] == [("date", 2)]
    workspace.edit("Oil the gate", minutes_done=10)
    workspace.write("vault/Inbox.md", "Nothing left.\n")
    workspace.write("vault/areas/House.md", "- [ ] Oil the gate\n")
    workspace.read("vault")
    assert workspace.titles() == ["Oil the gate"]
    has(workspace.task("Oil the gate"), minutes_done=10, project="House")


def test_a_ticked_repeat_and_its_successor_are_one_task(workspace):
    workspace.read("n.md", "- [ ] Mow 🔁 every week 📅 2026-03-20\n")
    workspace.edit("Mow", minutes_done=20)
    workspace.read(
        "n.md", "- [ ] Mow 🔁 every week 📅 2026-03-27\n- [x] Mow 🔁 every week 📅 2026-03-20 ✅ 2026-03-21\n"
    )
    has(workspace.task("Mow"), id="t1", due="2026-03-27", completed_on="2026-03-21", minutes_done=None)


@pytest.mark.parametrize(
    ("phrase", "rule"),
    [
        ("every day", "FREQ=DAILY"),
        ("every! 10 days", "FREQ=DAILY;INTERVAL=10"),
        ("every other fri", "FREQ=WEEKLY;BYDAY=FR;INTERVAL=2"),
        ("every 2 weeks on Monday, Thursday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH"),
        ("every week on su, mo, th", "FREQ=WEEKLY;BYDAY=SU,MO,TH"),
        ("every 15th", "FREQ=MONTHLY;BYMONTHDAY=15"),
        ("every 1st, 15th", "FREQ=MONTHLY;BYMONTHDAY=1,15"),
        ("every 3 thursdays", "FREQ=WEEKLY;BYDAY=TH;INTERVAL=3"),
        ("every 3rd thursday", "FREQ=MONTHLY;BYDAY=3TH"),
        ("every last day", "FREQ=MONTHLY;BYMONTHDAY=-1"),
        ("every month on the 2nd last Friday", "FREQ=MONTHLY;BYDAY=-2FR"),
        ("every January on the 15th", "FREQ=YEARLY;BYMONTHDAY=15;BYMONTH=1"),
        ("every 4 jul", "FREQ=YEARLY;BYMONTHDAY=4;BYMONTH=7"),
        ("每周一、三", "FREQ=WEEKLY;BYDAY=MO,WE"),
        ("每月5号", "FREQ=MONTHLY;BYMONTHDAY=5"),
        ("every full moon", "None"),
        ("every 0 days", "None"),
    ],
)
def test_repeats_in_words(phrase, rule):
    assert str(rule_of(phrase)) == rule
