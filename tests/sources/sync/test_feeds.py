"""Subscriptions, against servers on this machine."""

import logging
import select
import socket
import socketserver
import ssl
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.sources.sync import feeds, link_model, links
from daydraft.sources.sync.refresh import Refresher
from tests.support.sources import calendar, meeting

SECRET = "s3cr3t-token"
MEETING = calendar(meeting("Review", "20260323T1000", "20260323T1100"))


class Feed(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.agents.append(self.headers["User-Agent"])
        self.server.path = self.path
        self.server.awake.wait()
        body, tag = self.server.body.encode(), f'"{hash(self.server.body)}"'
        status = self.server.status or (304 if self.headers["If-None-Match"] == tag else 200)
        status = status if self.headers["User-Agent"].startswith(self.server.wants) else 403
        self.server.answered.append(status)
        self.send_response(status)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body) if status == 200 else 0))
        self.end_headers()
        self.wfile.write(body if status == 200 else b"")

    def log_message(self, *_):
        pass


class Socks(socketserver.BaseRequestHandler):
    """A SOCKS5 proxy that leads every connection to the feed, and notes the name asked for."""

    def handle(self):
        client = self.request
        client.recv(257)
        client.sendall(b"\x05\x00")
        self.server.asked.append(client.recv(262)[5:-2].decode())
        with socket.create_connection(self.server.feed) as feed:
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            while data := (end := select.select([client, feed], [], [])[0][0]).recv(65_536):
                (feed if end is client else client).sendall(data)


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def feed(monkeypatch):
    for name in ("all_proxy", "http_proxy", "https_proxy", "no_proxy", "ssl_cert_file", "ssl_cert_dir"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    # How fast a loaded machine answers must not decide what these tests see.
    monkeypatch.setattr(link_model, "SLOW_SECONDS", 30)
    with running(ThreadingHTTPServer(("127.0.0.1", 0), Feed)) as server:
        server.body, server.status, server.wants, server.answered, server.agents = MEETING, None, "", [], []
        server.awake = threading.Event()
        server.awake.set()
        server.url = f"http://127.0.0.1:{server.server_port}/{SECRET}/basic.ics?key={SECRET}"
        yield server
        server.awake.set()


def meetings(workspace):
    return len(workspace.agenda("2026-03-23"))


def test_a_subscription_follows_its_calendar(workspace, feed):
    workspace.link(feed.url)
    workspace.refresh()
    assert (feed.answered, meetings(workspace)) == ([200, 304], 1)
    feed.body = calendar()
    workspace.refresh()
    assert meetings(workspace) == 0


@pytest.mark.parametrize("mishap", ["refused", "login page", "empty", "silent"])
def test_a_failing_subscription_keeps_its_meetings_and_its_secret(
    workspace, feed, mishap, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    report = workspace.link(feed.url)
    if mishap == "silent":
        monkeypatch.setattr(feeds, "DEADLINE_SECONDS", 0.2)
        feed.awake.clear()
    feed.status, feed.body = (
        403 if mishap == "refused" else 200,
        "" if mishap == "empty" else "<html>Sign in</html>",
    )
    [notice] = workspace.refresh()
    assert ("127.0.0.1" in notice.message, meetings(workspace)) == (True, 1)
    listed = links.listed(workspace.store, workspace.user)
    assert SECRET not in f"{notice} {report} {listed} {workspace.export()} {caplog.text}"


def test_a_slow_feed_holds_up_no_turn_and_is_there_for_the_next(workspace, feed, monkeypatch):
    workspace.link(feed.url)
    monkeypatch.setattr(link_model, "SLOW_SECONDS", 0.01)
    monkeypatch.setattr(link_model, "QUICK_SECONDS", 0)
    feed.awake.clear()
    feed.body = calendar()
    refresher = Refresher(workspace.store, Config.from_env())
    for _ in range(2):
        assert (refresher.run(workspace.user, now=workspace.now), meetings(workspace)) == ([], 1)
    feed.awake.set()
    refresher.wait()
    assert (feed.answered, meetings(workspace)) == ([200, 200], 0)
    # Only `plan` asks a slow feed again so soon.
    for ask_all, requests in ((False, 2), (True, 3)):
        refresher.run(workspace.user, now=workspace.now, ask_all=ask_all)
        refresher.wait()
        assert len(feed.answered) == requests


def test_a_slow_feed_is_read_even_if_the_command_ends_first(workspace, feed, monkeypatch):
    workspace.link(feed.url)
    monkeypatch.setattr(link_model, "SLOW_SECONDS", 0.01)
    monkeypatch.setattr(link_model, "QUICK_SECONDS", 0)
    feed.awake.clear()
    feed.body = calendar()
    refresher = Refresher(workspace.store, replace(Config.from_env(), db=str(workspace.store.path)))
    refresher.run(workspace.user, now=workspace.now)
    refresher.close()
    feed.awake.set()
    give_up = time.monotonic() + 60
    while meetings(workspace) and time.monotonic() < give_up:
        time.sleep(0.1)
    assert meetings(workspace) == 0


def test_we_give_our_own_name_and_a_refusal_points_to_the_option_for_another(workspace, feed):
    feed.wants = "Mozilla/"
    with pytest.raises(DaydraftError, match=r"403.*--user-agent"):
        workspace.link(feed.url)
    workspace.link(feed.url, user_agent="Mozilla/5.0")
    assert workspace.refresh() == []
    assert [agent.partition("/")[0] for agent in feed.agents] == ["Daydraft", "Mozilla", "Mozilla"]


@pytest.mark.parametrize("trusted_by", ["the system", "SSL_CERT_FILE"])
def test_https_with_a_companys_own_root_certificate(workspace, feed, monkeypatch, trusted_by):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    feed.socket = context.wrap_socket(feed.socket, server_side=True)
    url = feed.url.replace("http:", "webcal:")
    with pytest.raises(DaydraftError, match=r"certificate of 127\.0\.0\.1 is not trusted"):
        workspace.link(url)
    root = str(workspace.write("root.pem", authority.cert_pem.bytes()))
    if trusted_by == "SSL_CERT_FILE":
        monkeypatch.setenv("SSL_CERT_FILE", root)
    elif sys.platform == "linux":
        paths = ssl.get_default_verify_paths()._replace(openssl_cafile=root)
        monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    else:
        pytest.skip("only Linux keeps the system's certificates in a file")
    workspace.link(url)
    assert meetings(workspace) == 1


def test_an_http_proxy_is_used(workspace, feed, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{feed.server_port}")
    workspace.link(url := f"http://localhost:{feed.server_port}/basic.ics")
    # A proxy is sent the whole address.
    assert (feed.path, meetings(workspace)) == (url, 1)


def test_a_socks_proxy_is_used(workspace, feed, monkeypatch):
    with running(socketserver.TCPServer(("127.0.0.1", 0), Socks)) as proxy:
        proxy.feed, proxy.asked = feed.server_address, []
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        workspace.link(f"http://localhost:{feed.server_port}/basic.ics")
    assert (proxy.asked, meetings(workspace)) == (["localhost"], 1)


def test_unlinking_keeps_tasks_and_frees_meetings(workspace, feed):
    path = workspace.write("a.txt", "A")
    workspace.link(path, feed.url)
    links.remove(workspace.store, workspace.user, ["2", str(path)])
    assert (links.listed(workspace.store, workspace.user), workspace.titles(), meetings(workspace)) == (
        [],
        ["A"],
        0,
    )


def test_an_upload_neither_opens_nor_links_what_it_names(workspace, feed):
    path = workspace.write("private.txt", "Private")
    for name in (str(path), feed.url):
        workspace.upload(name, '{"links": [{"target": "private.txt"}], "tasks": []}')
    assert (workspace.refresh(), workspace.titles(), feed.answered) == ([], [], [])
