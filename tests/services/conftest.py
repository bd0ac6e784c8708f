import datetime as dt

import pytest

from daydraft.config import Config
from daydraft.services import Library
from daydraft.store import Store


@pytest.fixture
def store():
    opened = Store(Config.from_env().db)
    yield opened
    opened.close()


@pytest.fixture
def library(store):
    """Monday morning in Berlin."""
    opened = Library(store, "local", dt.datetime(2026, 3, 2, 8, 30))
    opened.change_settings({"timezone": "Europe/Berlin"})
    return opened
