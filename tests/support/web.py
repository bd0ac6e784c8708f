"""The web application on a real planner, in this process or behind a real socket."""

import datetime as dt
import socket
import threading
import time
from contextlib import contextmanager

import uvicorn
from fastapi.testclient import TestClient

from daydraft.planner import Planner
from daydraft.web.access import Access
from daydraft.web.app import create_app

MONDAY = "2026-03-23T08:30:00+00:00"


class ClockedPlanner(Planner):
    """A planner whose clock a test can move by setting `instant`."""

    instant = MONDAY

    def now(self):
        return dt.datetime.fromisoformat(self.instant)


def client_of(planner, access=None, *, address="127.0.0.1"):
    app = create_app(planner, access or Access())
    return TestClient(app, base_url="http://localhost:8765", client=(address, 50000))


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


@contextmanager
def serving(planner, access=None):
    """Yields the address of a server that runs until the block ends."""
    config = uvicorn.Config(create_app(planner, access or Access()), log_level="warning", ws="none")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            assert thread.is_alive(), "the server did not start"
            time.sleep(0.01)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
