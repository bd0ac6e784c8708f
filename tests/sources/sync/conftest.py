import pytest

from tests.support.syncing import user

__all__ = ["user"]


@pytest.fixture(scope="session")
def radicale(tmp_path_factory):
    from tests.support.radicale import Radicale

    server = Radicale(tmp_path_factory.mktemp("radicale"))
    yield server
    server.stop()
