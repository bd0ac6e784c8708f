import pytest

from evals import days


@pytest.mark.parametrize(
    "case", days.cases(), ids=lambda case: case["name"].encode("unicode_escape").decode()
)
def test_a_persons_day_has_what_it_must_and_nothing_it_must_not(day, case):
    assert days.faults(case, days.plan(day.planner, case)) == []
