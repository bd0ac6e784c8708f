"""Tasks that version 0.1.0 misread are recognised when today's readers read their sources again."""

import json
from pathlib import Path

import pytest

from daydraft.domain.models.tasks import Task
from tests.support.sources import has

FIXTURE = Path(__file__).parents[2] / "fixtures" / "read-by-0.1.0.json"


@pytest.fixture
def read_again(workspace):
    """Load what was stored, change each task, read every source again, and return the open tasks."""
    text = FIXTURE.read_text("utf-8").replace("FOLDER", workspace.folder.resolve().as_posix())
    files, export = (json.loads(text)[key] for key in ("files", "export"))

    def read_again(changes):
        workspace.upload("export.json", json.dumps(export))
        for task in export["tasks"]:
            workspace.put(Task.model_validate(task | changes(task)))
        for name, content in files.items():
            workspace.write(name, content)
        sources = [workspace.folder / name for name in dict.fromkeys(name.split("/")[0] for name in files)]
        report = workspace.link(*sources)
        assert [
            change.title for change in report.changes if (change.change, change.kind) == ("added", "task")
        ] == []
        return {
            task["title"]: task
            for task in workspace.export()["tasks"]
            if task["status"] in ("todo", "in_progress")
        }

    return read_again


def test_no_doubles_and_no_lost_minutes(workspace, read_again):
    tasks = read_again(lambda task: {"minutes_done": 30})
    assert workspace.titles() == sorted(tasks)
    assert {title: task["minutes_done"] for title, task in tasks.items()} == {
        **dict.fromkeys(["Sort the photos", "Renew the pass", "Mend the coat", "Seal the bath"], 60),
        **dict.fromkeys(["Read the paper", "Bank", "Print flyers", "Bins", "Login page", "Hire a van"], 30),
        **dict.fromkeys(["Check the smoke alarm", "Read the meter"], 30),
    }
    has(tasks["Read the paper"], start="2026-03-23T14:00:00+01:00", minutes=60)
    has(tasks["Login page"], minutes=120)
    has(tasks["Check the smoke alarm"], planned_for=None, repeat=None)
    has(tasks["Read the meter"], planned_for="2026-08-21")
    assert workspace.agenda("2026-03-23") == ["03-23 11:00-11:30 Sync", "03-23 13:00-14:00 Hiring"]


def test_what_was_finished_here_stays_finished_whichever_copy_it_was(read_again):
    def finished(task):
        is_later_copy = task.get("planned_for") == "2026-03-19" or task.get("project") == "Flat"
        return {} if is_later_copy else {"status": "completed", "completed_on": "2026-03-22"}

    # 0.1.0 did not read its repeat, so only that occurrence was finished.
    [moved_on] = read_again(finished).values()
    has(moved_on, title="Bins", completed_on="2026-03-22", due="2026-03-26")


def test_a_title_that_lost_half_of_an_unreadable_repeat_is_recognised(workspace):
    workspace.read("Home.md", "- [ ] Swim -05-01\n")
    workspace.read("Home.md", "- [ ] Swim 🔁 every week until 2026-05-01\n")
    assert workspace.titles(open_only=False) == ["Swim 🔁 every week until 2026-05-01"]
