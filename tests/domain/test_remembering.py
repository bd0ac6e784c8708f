"""Lines for the manual, and the common questions, with no model."""

import pytest

from daydraft.services import Library
from tests.support.day import MONDAY, meeting

MONDAYS = ("2026-03-02", "2026-03-09", "2026-03-16", MONDAY, "2026-03-30")


def live_mondays(day, title, dismissals):
    day.has({"id": "gym", "title": title, "minutes": 60, "repeat": "FREQ=DAILY", "planned_for": MONDAYS[0]})
    for date, dismissed in zip(MONDAYS, dismissals, strict=False):
        day.now = f"{date}T08:30"
        day.plan()
        day.do("dismiss" if dismissed else "accept", "1")
    return day.result.questions


@pytest.mark.parametrize("title", ["Gym", "Go for a run", "Review the team's pull requests", "去健身房"])
def test_three_dismissals_propose_a_line_that_later_plans_keep_and_cite(day, title):
    (question,) = live_mondays(day, title, [True, True, True])
    day.do("answer", option=1)
    line = day.context().private_manual.model_text
    assert title in line
    assert line in question.text
    day.now = f"{MONDAY}T08:30"
    result = day.plan()
    assert (result.cards, result.questions) == ([], [])
    assert line[:-1] in result.left_out[0].reason
    day.now = "2026-03-24T08:30"
    assert [card.title for card in day.plan().cards] == [title]


def test_a_broken_run_proposes_nothing(day):
    assert live_mondays(day, "Gym", [True, False, True, True]) == []


def test_after_a_no_it_is_not_asked_again_even_once_the_manual_is_rewritten(day):
    live_mondays(day, "Gym", [True, True, True])
    day.do("answer", option=2)
    Library(day.planner.store, "local").profile.write_manual("I write best before lunch.")
    for date in MONDAYS[3:]:
        day.now = f"{date}T08:30"
        assert day.plan().questions == day.do("dismiss", "1").questions == []


@pytest.mark.parametrize(
    ("question", "named"),
    [
        (
            {"about": "due", "date": "2026-03-24"},
            "Due by tomorrow:\n“rent”: due today, 10 min left\n“report”: due tomorrow",
        ),
        ({"about": "at_risk"}, "No deadline is at risk"),
        (
            {"about": "day_off", "date": "2026-03-24"},
            "“report” (due tomorrow) would be 2 h 10 min short\nYou would miss “Demo”",
        ),
        ({"about": "day_off", "date": "2026-03-26"}, "Yes: taking Thursday off costs no deadline."),
        ({"about": "why_not", "ref": "paint"}, "“paint”: Not before 1 Apr."),
    ],
)
def test_the_common_questions_are_answered_by_name(day, question, named):
    day.has(
        {"id": "rent", "minutes": 10, "due": MONDAY},
        {"id": "report", "minutes": 480, "due": "2026-03-24"},
        {"id": "paint", "not_before": "2026-04-01"},
        events=[meeting("10:00", "11:00", "Demo", "2026-03-24")],
    )
    day.plan()
    result = day.do("revise", operations=[{"op": "inquire", **question}])
    assert named in result.reply
    assert result.revision == 1
