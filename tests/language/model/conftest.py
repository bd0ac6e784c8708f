import pytest

from daydraft import Planner
from tests.language.model.day import Puppet
from tests.support.day import Day
from tests.support.endpoint import Endpoint


@pytest.fixture
def endpoint(monkeypatch):
    with Endpoint() as served:
        yield served.use(monkeypatch)


@pytest.fixture
def model():
    return Puppet()


@pytest.fixture
def day(model):
    """A day whose planner asks `model`."""
    day = Day()
    day.planner.close()
    with Planner(model=model) as day.planner:
        yield day
