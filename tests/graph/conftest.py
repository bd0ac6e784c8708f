"""One real `langgraph dev` for the whole folder, started as `make studio` starts it."""

import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest
from langgraph_sdk import get_sync_client

from daydraft.store import Store
from tests.support.langsmith import LangSmith

ROOT = Path(__file__).parents[2]


@dataclass
class Studio:
    url: str
    client: object
    database: Path
    langsmith: LangSmith
    example: subprocess.CompletedProcess
    example_made_a_database: bool

    def thread(self):
        """A function that sends one turn to a new thread."""
        id_ = self.client.threads.create()["thread_id"]

        def turn(options=(), **fields):
            return self.client.runs.wait(id_, "planner", input=fields, **dict(options))

        turn.id = id_
        return turn

    def tasks(self, user):
        with closing(Store(self.database)) as store, store.reading(user) as records:
            return {task.id: task for task in records.context().tasks}


@pytest.fixture(scope="session")
def guarded_server(tmp_path_factory):
    """The address and the database of a second server, with the auth handler."""
    if sys.version_info >= (3, 15):
        pytest.skip("`langgraph dev` is not installed on Python 3.15, where its grpcio has no wheel")
    folder, port = tmp_path_factory.mktemp("guarded"), _free_port()
    options = ["--folder", folder, "--port", str(port), "--config", ROOT / "langgraph.auth.json"]
    environment = _own_environment() | {"DAYDRAFT_NOW": "2026-03-23T08:30"}
    with (folder / "log").open("wb") as log:
        command = [sys.executable, ROOT / "scripts/studio.py", *options]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
    try:
        _wait_for(f"http://127.0.0.1:{port}", server, folder / "log")
        yield f"http://127.0.0.1:{port}", folder / "2026-03-23-en.db"
    finally:
        server.kill()
        server.wait()


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _own_environment():
    ours = ("DAYDRAFT_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "LANGGRAPH_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    if sys.version_info >= (3, 15):
        pytest.skip("`langgraph dev` is not installed on Python 3.15, where its grpcio has no wheel")
    folder, port = tmp_path_factory.mktemp("studio"), _free_port()
    url, database = f"http://127.0.0.1:{port}", folder / "2026-03-23-en.db"
    with LangSmith() as langsmith, (folder / "log").open("wb") as log:
        environment = _own_environment()
        environment |= {name: value for name, value in langsmith.environment.items() if "KEY" not in name}
        environment |= {"DAYDRAFT_TRACE_REDACT": "1", "DAYDRAFT_NOW": "2026-03-23T08:30"}
        environment |= {"XDG_DATA_HOME": str(folder / "data")}
        command = [sys.executable, ROOT / "scripts/studio.py", "--folder", folder, "--port", str(port)]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
        try:
            _wait_for(url, server, folder / "log")
            # Only before any other run can it be seen whether a host's draft opens a store.
            sample = database.rename(folder / "aside")
            host_app = [sys.executable, ROOT / "examples/host_app.py", url]
            example = subprocess.run(host_app, env=environment, capture_output=True, text=True, timeout=120)
            made = any(folder.rglob("*.db*"))
            sample.replace(database)
            yield Studio(url, get_sync_client(url=url, api_key=None), database, langsmith, example, made)
        finally:
            server.kill()
            server.wait()


def _wait_for(url, server, log):
    ends = time.monotonic() + 180
    while server.poll() is None and time.monotonic() < ends:
        with suppress(httpx2.TransportError):
            if httpx2.get(f"{url}/ok", trust_env=False).is_success:
                return
        time.sleep(0.2)
    pytest.fail(f"langgraph dev did not start:\n{log.read_text()[-4000:]}")
