import pytest

from daydraft.store import tokens
from daydraft.web.access import Access
from tests.support.web import ClockedPlanner, bearer, client_of, serving


@pytest.fixture
def planner(private_environment):
    with ClockedPlanner() as planner:
        yield planner


@pytest.fixture
def client(planner):
    """One user on loopback, in UTC whatever the machine's zone."""
    with client_of(planner) as client:
        client.patch("/api/settings", json={"timezone": "UTC"})
        yield client


@pytest.fixture
def guarded(planner):
    with client_of(planner, Access(require_tokens=True)) as client:
        yield client


@pytest.fixture
def token_of(planner):
    return lambda user: bearer(tokens.create(planner.store, user)[1])


@pytest.fixture
def url(planner):
    with serving(planner) as url:
        yield url
