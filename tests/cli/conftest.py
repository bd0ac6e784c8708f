import datetime as dt
from contextlib import closing

import pytest

from daydraft.config import Config
from daydraft.services import Library
from daydraft.store import Store
from tests.support import cli
from tests.support.resident import resident_in


def pytest_generate_tests(metafunc):
    """Every test that runs commands does so both ways, unless it reaches into the process."""
    module = vars(metafunc.module)
    runs_commands = module.get("ok") is cli.ok or module.get("daydraft") is cli.daydraft
    if runs_commands and not metafunc.definition.get_closest_marker("own_process"):
        metafunc.parametrize("way", ["own process", "resident"], indirect=True)


@pytest.fixture(autouse=True)
def way(request, private_environment, monkeypatch):
    if getattr(request, "param", None) == "resident":
        for name, value in request.getfixturevalue("resident").variables.items():
            monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def resident(tmp_path_factory):
    with resident_in(tmp_path_factory.mktemp("runtime")) as started:
        yield started.start()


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
