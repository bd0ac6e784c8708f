import pytest

from tests.support.endpoint import Endpoint
from tests.support.langsmith import LangSmith


@pytest.fixture(autouse=True)
def monday_morning(private_environment, monkeypatch):
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-23T08:30:00")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture
def langsmith(private_environment, monkeypatch):
    with LangSmith() as service:
        yield service.use(monkeypatch)


@pytest.fixture
def endpoint(private_environment, monkeypatch):
    with Endpoint() as service:
        yield service.use(monkeypatch)
