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


def link(desk, *targets, **options):
    chosen = importing.ImportOptions(**options)
    return links.add(desk.store, desk.user, list(map(str, targets)), now=desk.now, options=chosen)


def refresh(desk):
    return links.refresh(desk.store, desk.user, now=desk.now)


def test_a_linked_file_is_read_again_with_its_options_and_never_written(desk):
    link(desk, desk.write("list.csv", "Task,Due\nA,03/04/2026\n"), date_order="dmy")
    path = desk.write("list.csv", "Task,Due\nA,03/04/2026\nB,05/04/2026\n")
    desk.edit("A", status="completed")
    assert refresh(desk) == []
    assert desk.task("B")["due"] == "2026-04-05"
    assert path.read_text() == "Task,Due\nA,03/04/2026\nB,05/04/2026\n"
    [shown] = links.listed(desk.store, desk.user)
    assert (shown.format, [task.title for task in shown.finished_here]) == ("sheet", ["A"])


def test_an_unchanged_source_is_not_read(desk, monkeypatch):
    link(desk, desk.write("vault/a.md", "- [ ] A\n").parent)
    with monkeypatch.context() as patch:
        patch.setattr(importing, "import_sources", lambda *_, **__: pytest.fail("it was read"))
        assert refresh(desk) == []
    desk.write("vault/deep/b.md", "- [ ] B\n")
    refresh(desk)
    assert desk.titles() == ["A", "B"]


@pytest.mark.parametrize(
    "mishap", [lambda path: path.unlink(), lambda path: path.write_text("B due:2026-13-01")]
)
def test_an_unreadable_source_leaves_its_last_copy_and_the_others_are_read(desk, mishap):
    path = desk.write("a.txt", "A")
    link(desk, path, desk.write("b.txt", "X"))
    mishap(path)
    desk.write("b.txt", "X\nY")
    for _ in range(2):
        [notice] = refresh(desk)
        assert (notice.code, "read on 2026-03-23" in notice.message) == ("source_unreadable", True)
    assert desk.titles() == ["A", "X", "Y"]
    desk.write("a.txt", "A\nB")
    assert refresh(desk) == []


def test_a_new_misspelling_in_a_linked_file_is_said_with_the_plan(desk):
    link(desk, desk.write("n.md", "- [ ] A\n"))
    desk.write("n.md", "- [ ] A\n- [ ] B 📅 2026-02-31\n")
    assert [(notice.code, "n.md, line 2" in notice.message) for notice in refresh(desk)] == [
        ("source_doubtful", True)
    ]


def test_nothing_is_linked_unless_all_can_be_read(desk):
    with pytest.raises(DaydraftError, match="No such file"):
        link(desk, desk.write("a.txt", "A"), desk.folder / "missing.txt")
    assert (links.listed(desk.store, desk.user), desk.titles()) == ([], [])


def test_a_subscription_follows_its_calendar(desk, feed):
    link(desk, feed.url)
    refresh(desk)
    assert (feed.answered, len(desk.agenda("2026-03-23"))) == ([200, 304], 1)
    feed.body = calendar()
    refresh(desk)
    assert desk.agenda("2026-03-23") == []


@pytest.mark.parametrize("mishap", ["refused", "login page", "silent"])
def test_a_failing_subscription_keeps_its_meetings_and_its_secret(desk, feed, mishap, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    report = link(desk, feed.url)
    if mishap == "silent":
        monkeypatch.setattr(feeds, "DEADLINE_SECONDS", 0.2)
        feed.awake.clear()
    feed.status, feed.body = 403 if mishap == "refused" else 200, "<html>Sign in</html>"
    [notice] = refresh(desk)
    assert "127.0.0.1" in notice.message
    assert len(desk.agenda("2026-03-23")) == 1
    assert (
        SECRET not in f"{notice} {report} {links.listed(desk.store, desk.user)} {desk.export()} {caplog.text}"
    )


def test_unlinking_keeps_tasks_and_frees_meetings(desk, feed):
    path = desk.write("a.txt", "A")
    link(desk, path, feed.url)
    links.remove(desk.store, desk.user, ["2", str(path)])
    assert (links.listed(desk.store, desk.user), desk.titles(), desk.agenda("2026-03-23")) == ([], ["A"], [])


def test_an_upload_neither_opens_nor_links_what_it_names(desk, feed):
    path = desk.write("private.txt", "Private")
    for name in (str(path), feed.url):
        desk.upload(name, '{"links": [{"target": "private.txt"}], "tasks": []}')
    assert (refresh(desk), desk.titles(), feed.answered) == ([], [], [])
