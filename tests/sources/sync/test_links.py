import logging
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources import importing
from daydraft.sources.sync import feeds, links
from tests.support.sources import calendar, meeting

SECRET = "s3cr3t-token"
MEETING = calendar(meeting("Review", "20260323T1000", "20260323T1100"))


class Feed(BaseHTTPRequestHandler):
    def do_GET(self):
        body, tag = self.server.body.encode(), f'"{hash(self.server.body)}"'
        status = self.server.status or (304 if self.headers["If-None-Match"] == tag else 200)
        self.server.answered.append(status)
        self.server.awake.wait()
        self.send_response(status)
        self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(body if status == 200 else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def feed(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Feed) as server:
        server.body, server.status, server.answered, server.awake = MEETING, None, [], threading.Event()
        server.awake.set()
        server.url = f"http://127.0.0.1:{server.server_port}/{SECRET}/basic.ics?key={SECRET}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.awake.set()
        server.shutdown()


def listed(workspace):
    return links.listed(workspace.store, workspace.user)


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


def test_a_subscription_follows_its_calendar(workspace, feed):
    workspace.link(feed.url)
    workspace.refresh()
    assert (feed.answered, len(workspace.agenda("2026-03-23"))) == ([200, 304], 1)
    feed.body = calendar()
    workspace.refresh()
    assert workspace.agenda("2026-03-23") == []


@pytest.mark.parametrize("mishap", ["refused", "login page", "silent"])
def test_a_failing_subscription_keeps_its_meetings_and_its_secret(
    workspace, feed, mishap, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    report = workspace.link(feed.url)
    if mishap == "silent":
        monkeypatch.setattr(feeds, "DEADLINE_SECONDS", 0.2)
        feed.awake.clear()
    feed.status, feed.body = 403 if mishap == "refused" else 200, "<html>Sign in</html>"
    [notice] = workspace.refresh()
    assert "127.0.0.1" in notice.message
    assert len(workspace.agenda("2026-03-23")) == 1
    assert SECRET not in f"{notice} {report} {listed(workspace)} {workspace.export()} {caplog.text}"


def test_unlinking_keeps_tasks_and_frees_meetings(workspace, feed):
    path = workspace.write("a.txt", "A")
    workspace.link(path, feed.url)
    links.remove(workspace.store, workspace.user, ["2", str(path)])
    assert (
        links.listed(workspace.store, workspace.user),
        workspace.titles(),
        workspace.agenda("2026-03-23"),
    ) == ([], ["A"], [])


def test_an_upload_neither_opens_nor_links_what_it_names(workspace, feed):
    path = workspace.write("private.txt", "Private")
    for name in (str(path), feed.url):
        workspace.upload(name, '{"links": [{"target": "private.txt"}], "tasks": []}')
    assert (workspace.refresh(), workspace.titles(), feed.answered) == ([], [], [])
