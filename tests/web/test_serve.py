import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.support.cli import daydraft, ok
from tests.support.web import MONDAY, bearer


def test_a_token_is_shown_once_listed_without_its_secret_and_revoked():
    secret = ok("token", "create", "--user", "ada", "--label", "[red]phone").out.strip()
    (listed,) = ok("token", "list", "--json").json
    table = ok("token", "list").out
    assert secret.startswith("dd_")
    assert (listed["user"], "[red]phone" in table, secret in table + str(listed)) == ("ada", True, False)
    ok("token", "revoke", listed["id"])
    assert ok("token", "list", "--json").json == []
    assert daydraft("token", "revoke", listed["id"]).code == 2


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        failed = daydraft("serve", "--port", port)
    assert (failed.code, f"port {port}" in failed.err) == (2, True)


def wait_for(http, server):
    while server.poll() is None:
        try:
            return http.get("/api/health").json()
        except httpx2.ConnectError:
            time.sleep(0.1)
    raise AssertionError(f"serve ended with {server.returncode}")


def test_two_workers_take_the_options_and_share_one_draft(tmp_path):
    db = str(tmp_path / "chosen.db")
    headers = bearer(ok("token", "create", "--user", "ada", "--db", db).out.strip()) | {"Connection": "close"}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--port", str(port), "--workers", "2", "--require-tokens", "--db", db, "--now", MONDAY]
    with (
        subprocess.Popen([sys.executable, "-m", "daydraft", "serve", *flags]) as server,
        httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=90, trust_env=False
        ) as http,
    ):
        try:
            assert wait_for(http, server)["tokens"] is True
            http.patch("/api/settings", json={"timezone": "UTC"})
            http.post("/api/turn", json={})
            turns = [{"action": "add", "card": {"title": f"Pack box {n}"}} for n in range(12)]
            with ThreadPoolExecutor(6) as pool:
                statuses = set(pool.map(lambda turn: http.post("/api/turn", json=turn).status_code, turns))
            day = http.get("/api/day").json()
        finally:
            server.terminate()
    assert (statuses, day["today"], day["draft"]["revision"]) == ({200}, "2026-03-23", 13)
    assert len(day["draft"]["cards"]) == 12
