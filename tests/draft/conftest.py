import pytest

from tests.support.day import Day


@pytest.fixture
def day():
    day = Day()
    yield day
    day.planner.close()


@pytest.fixture
def stored_day(database):
    """The same, on each kind of database."""
    day = Day(database)
    yield day
    day.planner.close()
