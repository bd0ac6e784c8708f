import pytest

from tests.support.endpoint import Endpoint


@pytest.fixture
def endpoint(monkeypatch):
    with Endpoint() as served:
        yield served.use(monkeypatch)
