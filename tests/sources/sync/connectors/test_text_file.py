"""What holds for todo.txt and Markdown alike."""

import os
from pathlib import Path

import pytest

from tests.support.sources import has

DONE = "x 2026-03-23 "


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030", "cp1252"])
@pytest.mark.parametrize(("end", "last"), [("\n", "\n"), ("\r\n", ""), ("\r", "\r\n\n")])
def test_every_other_byte_stays(user, encoding, end, last):
    other = "去银行办理新的信用卡并且缴纳水电费" if encoding == "gb18030" else "Café für die Tür bezahlen"
    text = f"Pay rent  +home{end}{end}{other} {last}"
    path = user.linked("todo.txt", text.encode(encoding))
    user.done("Pay rent")
    user.in_step()
    assert path.read_bytes() == (DONE + text).encode(encoding)
    user.undo()
    user.in_step()
    assert path.read_bytes() == text.encode(encoding)


def test_a_line_with_decomposed_accents_keeps_them(user):
    path = user.linked("todo.txt", "Cafe\u0301 run\n")
    user.done("t1")
    user.in_step()
    assert path.read_text() == DONE + "Cafe\u0301 run\n"


def test_it_writes_through_a_symlink_and_keeps_permissions(user):
    real = user.write("dropbox/todo.txt", "Pay rent\n")
    real.chmod(0o640)
    (link := user.folder / "todo.txt").symlink_to(real)
    user.link(link)
    user.done("t1")
    user.in_step()
    assert link.is_symlink() and real.read_text() == DONE + "Pay rent\n"
    assert (real.stat().st_mode & 0o777, list(real.parent.iterdir())) == (0o640, [real])


def test_a_read_only_link_is_never_written(user):
    path = user.linked("todo.txt", "Pay rent\n", write=False)
    user.done("t1")
    assert (user.in_step().sent, path.read_text()) == ([], "Pay rent\n")


def test_what_was_finished_before_writing_was_allowed_is_sent(user):
    path = user.linked("todo.txt", "Pay rent\nCall Bo\n", write=False)
    user.done("t1")
    user.link(path)
    user.in_step()
    assert path.read_text() == DONE + "Pay rent\nCall Bo\n"


def test_the_line_is_found_again_after_lines_have_moved(user):
    path = user.linked("todo.txt", "Pay rent\nCall Bo\n")
    user.done("Pay rent")
    path.write_text("New one\nCall Bo\nPay rent\n")
    user.in_step()
    assert path.read_text() == f"New one\nCall Bo\n{DONE}Pay rent\n"


def test_a_reworded_line_is_not_written_until_the_user_says_so(user):
    path = user.linked("todo.txt", "Send the tax form\n")
    user.done("t1")
    path.write_text("Send the tax form back\n")
    [told] = user.sync().conflicts
    assert (told.kind, path.read_text()) == ("unsent", "Send the tax form back\n")
    assert [notice.code for notice in user.refresh()] == ["sync_unsent"]
    user.keep("mine")
    user.in_step()
    assert path.read_text() == DONE + "Send the tax form back\n"


def test_of_two_equal_lines_the_right_one_changes(user):
    path = user.linked("list.md", "# Ann\n- [ ] Review\n# Bo\n- [ ] Review\n")
    user.done("t2")
    user.in_step()
    assert path.read_text() == "# Ann\n- [ ] Review\n# Bo\n- [x] Review\n"
    assert [task["status"] for task in user.export()["tasks"]] == ["todo", "completed"]


@pytest.mark.parametrize("now", ["- [x] Review\n- [ ] Review\n", "- [ ] Review\n" * 3])
def test_neither_changes_if_the_equal_lines_are_no_longer_the_same_ones(user, now):
    path = user.linked("list.md", "- [ ] Review\n" * 2)
    user.done("t1")
    path.write_text(now)
    assert ([told.kind for told in user.sync().conflicts], path.read_text()) == (["unsent"], now)


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_an_editor_that_saves_while_we_write_loses_nothing(user, monkeypatch, moment):
    path = user.linked("todo.txt", "Pay rent\n")
    owner = os if moment == "fsync" else Path
    real, saves = getattr(owner, moment), ["Pay rent\nTheir line\n"]

    def save_first(*arguments):
        if saves:
            path.write_text(saves.pop())
        return real(*arguments)

    monkeypatch.setattr(owner, moment, save_first)
    user.done("t1")
    user.in_step()
    assert path.read_text() == f"{DONE}Pay rent\nTheir line\n"


def test_the_file_is_not_touched_when_nothing_has_changed(user):
    path = user.linked("todo.txt", "Pay rent\nCall Bo\n")
    before = path.stat()
    user.change("t1", minutes=45, priority="high", status="in_progress")
    user.done("t2")
    user.undo()
    assert user.in_step().sent == []
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("size", [0, 7, 11, 16])
def test_a_file_that_comes_back_empty_or_cut_short_closes_nothing(user, size):
    text = "".join(f"Task {name} a\n" for name in ("one", "two", "six", "ten", "red", "big", "old"))
    path = user.linked("todo.txt", text)
    user.done("t1")
    path.write_text(text[:size])
    link = user.sync()
    assert (link.state, link.waiting, len(user.titles()), path.read_text()) == ("failing", 1, 6, text[:size])
    path.write_text(text)
    user.in_step()
    assert path.read_text() == DONE + text


def test_the_user_can_confirm_that_a_file_was_cleared(user):
    user.linked("todo.txt", "Pay rent\nCall Bo\n").write_text("")
    assert "--allow-removals" in user.sync().error
    assert (user.sync(allow_removals=True).state, user.titles()) == ("in_step", [])


def test_a_file_that_cannot_be_written_keeps_the_change_waiting(user):
    path = user.linked("todo.txt", "Pay rent\n")
    path.chmod(0o444)
    user.done("t1")
    link = user.sync()
    assert (link.waiting, path.read_text()) == (1, "Pay rent\n") and "read-only" in link.error
    path.chmod(0o644)
    user.in_step()
    has(user.task("Pay rent"), status="completed")
    assert path.read_text() == DONE + "Pay rent\n"
