import datetime as dt

import pytest

from daydraft.language.rules import read_manual
from tests.support.reading import MONDAY, short


def wishes(text, ahead=0):
    return short(read_manual(text, MONDAY + dt.timedelta(days=ahead)).wishes, "quotes")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I write best before lunch.", {"slots": {"writing": "morning"}}),
        (
            "Deep work in the morning, meetings in the afternoon",
            {"slots": {"deep work": "morning", "meetings": "afternoon"}},
        ),
        ("No meetings before 10", {"slots": {"meetings": "afternoon"}}),
        ("Don't schedule anything after 5pm", {"stop_at": "17:00"}),
        ("Never more than 5 tasks a day", {"max_cards": 5}),
        ("Lunch is 12:30-13:30", {"busy": [{"title": "Lunch", "start": "12:30", "end": "13:30"}]}),
        ("Keep Mondays light", {"energy": "low"}),
        ("我上午写作效率最高。", {"slots": {"写作": "morning"}}),
        ("我上午脑子比较清楚，适合写东西", {"slots": {"写东西": "morning"}}),
        ("每天工作不超过6小时", {"max_minutes": 360}),
    ],
)
def test_plain_rules_become_wishes(text, expected):
    assert wishes(text) == expected


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("No gym on Mondays.", [0]),
        ("周一不去健身房", [0]),
        ("Avoid social events on weekdays", [0, 1, 2, 3, 4]),
        ("I only go to the gym on Tuesdays and Thursdays", [0, 2, 4, 5, 6]),
    ],
)
def test_a_rule_holds_only_on_its_days(text, days):
    assert [ahead for ahead in range(7) if "avoid" in wishes(text, ahead)] == days


def test_a_rule_for_one_day_overrides_the_general_one():
    text = "On Wednesdays I stop at 3. Nothing after 6pm."
    assert (wishes(text)["stop_at"], wishes(text, 2)["stop_at"]) == ("18:00", "15:00")


@pytest.mark.parametrize(
    "text",
    [
        "No gym unless I slept well",
        "I never skip the gym",
        "Don't let me forget my meds",
        "I am not good at estimating",
        "I pick up the kids at 3 on Fridays",
        "No gym every other Monday",
        "我不擅长估时间",
        "杂事放到下午，最多两小时",
    ],
)
def test_other_sentences_are_left_to_a_model(text):
    reading = read_manual(text, MONDAY)
    assert ([s.understood for s in reading.sentences], short(reading.wishes)) == ([False], {})


def test_each_sentence_is_shown_with_its_meaning_and_quoted_for_its_topic():
    reading = read_manual("# Me\n- No gym on Mondays.\n- Be kind.\n下午适合开会。", MONDAY)
    assert [(s.text, s.meaning) for s in reading.sentences] == [
        ("No gym on Mondays", "Monday: leave out gym"),
        ("Be kind", ""),
        ("下午适合开会", "开会放在下午"),
    ]
    assert reading.wishes.quotes["gym"] == "No gym on Mondays"
