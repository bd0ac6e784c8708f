import pytest

from tests.support.day import Day


@pytest.fixture
def day(database):
    day = Day(database)
    yield day
    day.planner.close()
