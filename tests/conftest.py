import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_environment(tmp_path, monkeypatch):
    """No test sees the developer's own store, model, keys or tracing."""
    for name in list(os.environ):
        if name.startswith(("DAYDRAFT_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")) and "_TEST_" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("DAYDRAFT_DB", str(tmp_path / "daydraft.db"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
