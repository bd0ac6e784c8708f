"""Three days lived through the command line."""

import shlex

import pytest

from tests.support.cli import ok

CALENDAR = """\
BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:board
SUMMARY:Board meeting
DTSTART:20260302T130000
DTEND:20260302T150000
END:VEVENT
END:VCALENDAR
"""


@pytest.fixture
def at(monkeypatch):
    def run(when, command):
        monkeypatch.setenv("DAYDRAFT_NOW", f"2026-03-{when}")
        return ok(*shlex.split(command), "--json").json

    return run


def cards(result):
    return {card["title"]: card for card in result["cards"] if card["status"] != "dismissed"}


def morning(at, day, brief=""):
    result = at(f"{day}T08:30", f"plan {brief}")
    assert result["capacity"]["planned_minutes"] <= result["capacity"]["available_minutes"]
    assert {card["status"] for card in result["cards"]} == {"editable"}
    assert len(cards(result)) == len(result["cards"])
    return cards(result)


def test_a_block_an_overrun_and_leftovers_shape_the_mornings_after(at, tmp_path):
    (tmp_path / "work.ics").write_text(CALENDAR)
    for command in (
        f"import {shlex.quote(str(tmp_path / 'work.ics'))}",
        "add 'send the budget by wednesday, 1 hour' --on today",
        "add 'write the handbook, 10 hours' --due thursday",
        "add 'clean the garage today, 1 hour'",
        "add 'order new chairs, 30 min' --after budget",
        "add 'stretch for 10 min every day'",
    ):
        at("02T08:00", command)

    monday = morning(at, "02", "'post the parcel this afternoon'")
    assert {"Send the budget", "Clean the garage", "Stretch"} <= set(monday)
    assert "Order new chairs" not in monday
    assert monday["Post the parcel"]["slot"] == "afternoon"
    assert 0 < monday["Write the handbook"]["minutes"] < 600
    at("02T08:35", "accept all")
    at("02T09:00", "start budget")
    blocked = at("02T09:15", 'block "waiting for Sam\'s numbers"')
    assert cards(blocked)["Send the budget"]["progress"] == "blocked"
    (remedy,) = [card for card in blocked["cards"] if card["replanned"]]
    assert remedy["status"] == "editable" and "Sam's numbers" in remedy["title"]
    at("02T09:30", f"done {remedy['id']}")
    before = at("02T12:30", "done handbook --partly --spent 2h")

    overrun = at("02T15:00", "replan 'the meeting ran two hours over'")
    assert overrun["checklist"]["minutes_free"] == 60
    assert "over_capacity" in [warning["code"] for warning in overrun["warnings"]]
    assert [(c["id"], c["status"], c["minutes"]) for c in overrun["cards"]] == [
        (c["id"], c["status"], c["minutes"]) for c in before["cards"]
    ]
    assert at("02T18:00", "close --tomorrow parcel --drop garage")["checklist"]["closed"]

    tuesday = morning(at, "03")
    assert tuesday["Post the parcel"]["source"] == "today"
    assert tuesday["Write the handbook"]["minutes_left"] == 480
    assert "Sam's numbers" in tuesday["Send the budget"]["reason"]
    assert "Stretch" in tuesday and not {"Clean the garage", remedy["title"]} & set(tuesday)
    at("03T08:35", "accept all")
    unlocked = at("03T10:00", "done budget")
    assert cards(unlocked)["Order new chairs"]["status"] == "editable"
    at("03T15:00", "done handbook stretch")

    # Tuesday was never closed, and nothing is lost by that.
    wednesday = morning(at, "04")
    assert wednesday["Post the parcel"]["source"] == "carry_over"
    assert "Stretch" in wednesday and "Send the budget" not in wednesday
    handbook = wednesday["Write the handbook"]
    assert (handbook["minutes_left"] or handbook["minutes"]) == 480 - tuesday["Write the handbook"]["minutes"]
    assert {task["title"]: task["status"] for task in at("04T08:40", "list --all")} == {
        "Send the budget": "completed",
        remedy["title"]: "completed",
        "Clean the garage": "abandoned",
        "Write the handbook": "todo",
        "Order new chairs": "todo",
        "Post the parcel": "todo",
        "Stretch": "todo",
    }
