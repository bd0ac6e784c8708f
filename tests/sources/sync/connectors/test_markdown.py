import json

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.planner import Planner
from tests.support.sources import has


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("  * [ ] Call [[Bo]] #home", "  * [x] Call [[Bo]] #home"),
        ("> 1. [ ] Pay 📅 2026-03-25 ^ab1  ", "> 1. [x] Pay 📅 2026-03-25 ✅ 2026-03-23 ^ab1  "),
        ("- [ ] Pay [due:: 2026-03-25]", "- [x] Pay [due:: 2026-03-25] [completion:: 2026-03-23]"),
        (
            "- [ ] Bins 🆔 b1 🔁 every week ⏳ 2026-03-22 📅 2026-03-23 ^x",
            "- [ ] Bins 🔁 every week ⏳ 2026-03-29 📅 2026-03-30"
            "|- [x] Bins 🆔 b1 🔁 every week ⏳ 2026-03-22 📅 2026-03-23 ✅ 2026-03-23 ^x",
        ),
        (
            "- [ ] Mow 🔁 every 10 days when done 📅 2026-03-01",
            "- [ ] Mow 🔁 every 10 days when done 📅 2026-04-02"
            "|- [x] Mow 🔁 every 10 days when done 📅 2026-03-01 ✅ 2026-03-23",
        ),
        (
            "- [ ] Rent 🔁 every month 📅 2026-01-31",
            "- [ ] Rent 🔁 every month 📅 2026-02-28|- [x] Rent 🔁 every month 📅 2026-01-31 ✅ 2026-03-23",
        ),
    ],
)
def test_finishing_and_undoing_it(user, line, after):
    path = user.linked("list.md", f"# Mine\n{line}\ntext\n")
    user.done("t1")
    user.in_step()
    assert path.read_text().splitlines() == ["# Mine", *after.split("|"), "text"]
    assert (user.in_step().sent, len(user.titles(open_only=False))) == ([], 1)
    user.undo()
    user.in_step()
    assert path.read_text() == f"# Mine\n{line}\ntext\n"


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("- [ ] Pay", "- [ ] Pay 📅 2026-04-01 ⏳ 2026-03-24"),
        ("- [ ] Pay 📆 [[2026-03-25]] #a", "- [ ] Pay 📆 [[2026-04-01]] #a ⏳ 2026-03-24"),
        ("- [ ] Pay (due:: 2026-03-25)", "- [ ] Pay (due:: 2026-04-01) [scheduled:: 2026-03-24]"),
        ("- [ ] Pay @{2026-03-25}", "- [ ] Pay @{2026-04-01} ⏳ 2026-03-24"),
    ],
)
def test_dates_are_written_in_the_lines_own_spelling(user, line, after):
    path = user.linked("list.md", line)
    user.change("t1", due="2026-04-01", planned_for="2026-03-24")
    user.in_step()
    assert path.read_text() == after
    has(user.task("Pay"), due="2026-04-01", planned_for="2026-03-24")


def test_a_new_task_goes_to_the_vaults_inbox_with_its_filter(user):
    user.write(
        "vault/.obsidian/plugins/obsidian-tasks-plugin/data.json", json.dumps({"globalFilter": "#task"})
    )
    user.write("vault/Home.md", "- [ ] #task Paint\n")
    user.link(user.folder / "vault", new_tasks=True)
    user.add("Read [this] 📅 2020-01-01", minutes=20)
    user.done("t2")
    user.in_step()
    assert (user.folder / "vault/Inbox.md").read_text() == (
        "- [x] #task Read \\[this\\] \\📅 2020-01-01 [duration:: 20m] ✅ 2026-03-23\n"
    )
    assert user.titles(open_only=False) == ["Paint", "Read [this] 📅 2020-01-01"]


@pytest.mark.parametrize("inbox", ["../out.md", "/out.md", ".obsidian/a.md", "list.txt"])
def test_the_inbox_is_a_note_of_the_vault(user, inbox):
    user.write("vault/Home.md", "- [ ] Paint\n")
    with pytest.raises(DaydraftError, match="--inbox"):
        user.link(user.folder / "vault", new_tasks=True, inbox=inbox)


def test_the_days_plan_is_kept_in_the_daily_note_and_not_read_back(user):
    user.write("vault/.obsidian/daily-notes.json", json.dumps({"folder": "Daily", "template": "Day"}))
    user.write("vault/Home.md", "- [ ] Paint [duration:: 60m]\n")
    meeting = user.write("vault/Daily/2026-03-23 Retro.md", "Notes\n")
    user.link(user.folder / "vault", daily_note=True)

    def turn(**fields):
        with Planner(now=user.now) as planner:
            return planner.turn(fields)

    turn()
    turn(action="accept", card_ids=["c1"])
    note = user.folder / "vault/Daily/2026-03-23.md"
    assert not note.exists(), "Obsidian makes it, from the template"
    note.write_text("# Monday\n")
    user.in_step()
    section = "# Monday\n\n<!-- daydraft:plan -->\n{}\n<!-- /daydraft:plan -->\n"
    assert note.read_text() == section.format("- 09:00 - 10:00 Paint")
    assert (turn(action="show").locked, user.titles()) == ([], ["Paint"])
    turn(action="done", card_ids=["c1"])
    assert (note.read_text(), meeting.read_text()) == (section.format("- ~~Paint~~"), "Notes\n")


def test_a_boards_date_may_be_a_markdown_link(user):
    path = user.linked("Board.md", "- [ ] Proof @[2026-03-27](Days/2026-03-27.md) #print\n")
    assert user.task("Proof")["due"] == "2026-03-27"
    user.change("t1", due="2026-03-30")
    user.in_step()
    assert path.read_text() == "- [ ] Proof @{2026-03-30} #print\n"


def test_a_task_finished_before_its_repeat_was_read_gets_its_next_line(user):
    path = user.linked("Home.md", "- [ ] Sweep 📅 2026-03-23\n", write=False)
    user.done("t1")
    user.write("Home.md", "- [ ] Sweep 🔁 every week 📅 2026-03-23\n")
    user.link(path)
    user.in_step()
    assert path.read_text("utf-8").splitlines() == [
        "- [ ] Sweep 🔁 every week 📅 2026-03-30",
        "- [x] Sweep 🔁 every week 📅 2026-03-23 ✅ 2026-03-23",
    ]
