import pytest


def plan(day, **task):
    return day.attempt(
        "plan", context={"settings": {"max_cards": 1000}, "tasks": [{"id": "a", "title": "a", **task}]}
    )


@pytest.mark.parametrize(
    "task",
    [
        {"priority": None, "tags": None, "depends_on": None, "notes": None, "minutes_done": None},
        {"due": "9999-12-31"},
        {"due": "9999-12-31T23:59:59-23:59"},
        {"minutes": 0, "depends_on": ["a", "unknown"]},
    ],
)
def test_what_hosts_really_send_is_planned(day, task):
    assert [card.title for card in plan(day, **task).cards] == ["a"]


@pytest.mark.parametrize(
    "task",
    [
        {"repeat": "FREQ=DAILY;INTERVAL=+0"},
        {"repeat": "FREQ=DAILY;INTERVAL=0_0"},
        {"repeat": "FREQ=SECONDLY"},
        {"repeat": "DTSTART:00010101\nRRULE:FREQ=DAILY"},
        {"due": "1600-01-01T00:00:00+23:59"},
        {"due": 20260323},
    ],
)
def test_what_cannot_be_planned_is_an_error_as_data(day, task):
    assert plan(day, **task).error.code == "invalid_input"
