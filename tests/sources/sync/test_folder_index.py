import os
import random

import pytest

from daydraft.sources import places

NOTES = ["Home.md", "Work/Plan.md", *(f"Daily/2026-03-{day}.md" for day in (18, 19, 20, 23, 25))]
LINES = [
    *(f"- [{mark}] {title}" for mark in " x>" for title in ("Call", "Write", "10:00 - 11:00 Meet")),
    "- [ ] Wait ⛔ a1",
    "- [ ] First 🆔 a1",
    "- 12:00 - 13:00 Lunch",
    "- [ ] Mow 🔁 every week 📅 2026-03-27",
    "- [x] Mow 🔁 every week 📅 2026-03-20",
]


@pytest.fixture
def opened(monkeypatch):
    names, read = [], places.read_bytes
    monkeypatch.setattr(places, "read_bytes", lambda path: names.append(path.name) or read(path))
    return names


def test_only_changed_notes_and_the_latest_copies_of_their_lines_are_read(workspace, opened):
    notes = {
        f"2026-03-{day}.md": f"- [ ] Water\n- [ ] Job {day}\n- [x] Job {day - 1}" for day in range(10, 21)
    }
    workspace.vault(notes | {"Home.md": "- [ ] Sweep", "Work.md": "- [ ] Sweep"})
    workspace.link(workspace.folder / "vault")
    for name, line, read in (
        ("New.md", "- [ ] Sweep", []),
        ("2026-03-23.md", "- [x] Water", ["2026-03-20.md"]),
    ):
        opened.clear()
        workspace.write(f"vault/{name}", line)
        assert (workspace.refresh(), opened) == ([], [name, *read])
    assert workspace.titles() == ["Job 20", *["Sweep"] * 3]
    (workspace.folder / "vault/2026-03-23.md").unlink()
    workspace.refresh()
    assert workspace.titles() == ["Job 20", "Sweep", "Sweep", "Sweep", "Water"]


def test_a_change_of_the_vaults_settings_reads_it_all_again(workspace):
    workspace.link(workspace.write("vault/Forms/Trip.md", "- [ ] Pack").parents[1])
    workspace.write("vault/.obsidian/templates.json", '{"folder": "Forms"}')
    workspace.refresh()
    assert workspace.titles() == []


def test_a_note_imported_by_itself_is_not_doubled_by_its_vaults_link(workspace):
    workspace.link(workspace.write("vault/Home.md", "- [ ] Sweep").parent)
    workspace.read("vault/New.md", "- [ ] Mop")
    workspace.refresh()
    assert workspace.titles() == ["Mop", "Sweep"]


def test_a_note_that_is_empty_for_a_moment_keeps_its_tasks(workspace):
    workspace.link(workspace.write("vault/Home.md", "- [ ] Sweep").parent)
    note = workspace.write("vault/Home.md", "")
    workspace.refresh()
    assert workspace.titles() == ["Sweep"]
    os.utime(note, (0, 0))
    workspace.refresh()
    assert workspace.titles() == []


def state(workspace):
    tasks = workspace.export()["tasks"]
    shown = [
        (t["title"], t.get("project", ""), t.get("planned_for", ""), "depends_on" in t)
        for t in tasks
        if t["status"] == "todo"
    ]
    return sorted(shown), workspace.agenda("2026-03-01", "2026-03-31")


@pytest.mark.parametrize("seed", range(2))
def test_reading_only_the_changes_gives_what_reading_everything_gives(workspace, seed):
    chance = random.Random(seed)
    workspace.link(workspace.write("vault/Readme.md", "Notes").parent)
    for step in range(20):
        path = workspace.write(
            f"vault/{chance.choice(NOTES)}", "\n".join(["# Note", *chance.sample(LINES, 3)])
        )
        if chance.random() < 0.2:
            path.unlink()
        assert workspace.refresh() == []
        fresh = workspace.other(f"user{step}")
        fresh.read("vault")
        assert state(workspace) == state(fresh)
