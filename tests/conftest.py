import os
import signal

import pytest
from hypothesis import settings

from tests.support.postgres import fresh_database

# A shell starts a background job with Ctrl-C ignored, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_environment(tmp_path, monkeypatch):
    """No test sees the developer's own store, model, keys or tracing."""
    for name in list(os.environ):
        if name.startswith(("DAYDRAFT_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")) and "_TEST_" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("DAYDRAFT_DB", str(tmp_path / "daydraft.db"))
    monkeypatch.setenv("DAYDRAFT_RESIDENT", "0")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def postgres():
    """The URL of an empty PostgreSQL database."""
    server = os.environ.get("DAYDRAFT_TEST_POSTGRES")
    if not server:
        pytest.skip("DAYDRAFT_TEST_POSTGRES names no server; run the tests under .ci/postgres")
    with fresh_database(server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, private_environment, monkeypatch):
    """An empty database of each kind, which `DAYDRAFT_DB` also names."""
    if request.param == "postgres":
        monkeypatch.setenv("DAYDRAFT_DB", request.getfixturevalue("postgres"))
    return os.environ["DAYDRAFT_DB"]
