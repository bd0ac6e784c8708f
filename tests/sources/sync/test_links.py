import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources import importing
from daydraft.sources.sync import links


def test_a_linked_file_is_read_again_with_its_options_and_never_written(workspace):
    workspace.link(workspace.write("list.csv", "Task,Due\nA,03/04/2026\n"), date_order="dmy")
    path = workspace.write("list.csv", "Task,Due\nA,03/04/2026\nB,05/04/2026\n")
    workspace.edit("A", status="completed")
    assert workspace.refresh() == []
    assert workspace.task("B")["due"] == "2026-04-05"
    assert path.read_text() == "Task,Due\nA,03/04/2026\nB,05/04/2026\n"
    [shown] = links.listed(workspace.store, workspace.user)
    assert (shown.format, [task.title for task in shown.finished_here]) == ("sheet", ["A"])


def test_an_unchanged_source_is_not_read(workspace, monkeypatch):
    workspace.link(workspace.write("vault/a.md", "- [ ] A\n").parent)
    with monkeypatch.context() as patch:
        patch.setattr(importing, "parse", lambda *_, **__: pytest.fail("it was read"))
        assert workspace.refresh() == []
    workspace.write("vault/deep/b.md", "- [ ] B\n")
    workspace.refresh()
    assert workspace.titles() == ["A", "B"]


@pytest.mark.parametrize(
    "mishap", [lambda path: path.unlink(), lambda path: path.write_text("B due:2026-13-01")]
)
def test_an_unreadable_source_leaves_its_last_copy_and_the_others_are_read(workspace, mishap):
    path = workspace.write("a.txt", "A")
    workspace.link(path, workspace.write("b.txt", "X"))
    mishap(path)
    workspace.write("b.txt", "X\nY")
    for _ in range(2):
        [notice] = workspace.refresh()
        assert (notice.code, "read on 2026-03-23" in notice.message) == ("source_unreadable", True)
    assert workspace.titles() == ["A", "X", "Y"]
    workspace.write("a.txt", "A\nB")
    assert workspace.refresh() == []


def test_a_new_misspelling_in_a_linked_file_is_said_with_the_plan(workspace):
    workspace.link(workspace.write("n.md", "- [ ] A\n"))
    workspace.write("n.md", "- [ ] A\n- [ ] B 📅 2026-02-31\n")
    assert [(notice.code, "n.md, line 2" in notice.message) for notice in workspace.refresh()] == [
        ("source_doubtful", True)
    ]


def test_nothing_is_linked_unless_all_can_be_read(workspace):
    with pytest.raises(DaydraftError, match="No such file"):
        workspace.link(workspace.write("a.txt", "A"), workspace.folder / "missing.txt")
    assert (links.listed(workspace.store, workspace.user), workspace.titles()) == ([], [])
