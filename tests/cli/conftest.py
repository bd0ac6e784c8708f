import datetime as dt
from contextlib import closing

import pytest

from daydraft.config import Config
from daydraft.services import Library
from daydraft.store import Store


@pytest.fixture(autouse=True)
def monday_morning(private_environment, monkeypatch):
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-02T08:30")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def sample():
    def load(language="en"):
        with closing(Store(Config.from_env().db)) as store:
            Library(store, "local", dt.datetime(2026, 3, 2, 8, 30)).load_sample(language)

    return load
