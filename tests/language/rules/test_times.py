import datetime as dt

import pytest

from daydraft.language.rules import read_date, read_minutes, read_repeat
from tests.support.reading import DAY, MONDAY, brief, edits, task


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("monday", "2026-03-23"),
        ("coming monday", "2026-03-30"),
        ("sat", "2026-03-28"),
        ("next friday", "2026-04-03"),
        ("in 3 days", "2026-03-26"),
        ("the 2nd", "2026-04-02"),
        ("Jan 5", "2027-01-05"),
        ("March 20", "2026-03-20"),
        ("29 February", "2028-02-29"),
        ("2026-04-01", "2026-04-01"),
        ("下周一", "2026-03-30"),
        ("週三", "2026-03-25"),
        ("十二月二十五号", "2026-12-25"),
        ("2026-02-31", None),
        ("tomorrow or never", None),
    ],
)
def test_dates_count_from_today(text, date):
    assert read_date(text, MONDAY) == (date and dt.date.fromisoformat(date))


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        *[
            (text, 90)
            for text in ("90", "1h30", "1.5h", "1:30", "an hour and a half", "一个半小时", "９０分钟")
        ],
        ("半小时", 30),
        ("两三个小时", 180),
        ("一百二十分钟", 120),
        ("-5", None),
        ("soon", None),
    ],
)
def test_lengths_are_minutes(text, minutes):
    assert read_minutes(text) == minutes


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("every monday", "FREQ=WEEKLY;BYDAY=MO"),
        ("every mon-wed", "FREQ=WEEKLY;BYDAY=MO,TU,WE"),
        ("weekdays", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every other day", "FREQ=DAILY;INTERVAL=2"),
        ("last friday of every month", "FREQ=MONTHLY;BYDAY=-1FR"),
        ("每周一三五", "FREQ=WEEKLY;BYDAY=MO,WE,FR"),
        ("每月15号", "FREQ=MONTHLY;BYMONTHDAY=15"),
        ("每两周", "FREQ=WEEKLY;INTERVAL=2"),
        ("every 0 days", None),
    ],
)
def test_repeats_are_rrules(text, rule):
    assert read_repeat(text) == rule


@pytest.mark.parametrize(
    "text",
    [
        "Call May about the march",
        "Write Q3 report",
        "Meet at 5 Main Street",
        "Read 1/2 of chapter 3",
        "Weekly review",
        "Prepare Friday's agenda",
        "Book a table for Saturday",
        'Watch "Friday Night Lights"',
        "Order 100m cable",
        "Study until 5",
        "买一点水果",
        "整理三点建议",
        "坐2号线去看房",
        "订明天的票",
    ],
)
def test_words_that_only_look_like_times_stay_in_the_title(text):
    assert task(text) == {"title": text}


@pytest.mark.parametrize(
    ("text", "hour", "start"),
    [
        ("call Ana at 3", 8, "15:00"),
        ("call Ana at 9", 8, "09:00"),
        ("call Ana at 9", 14, "21:00"),
        ("call Ana tomorrow at 9", 14, "09:00"),
        ("call Ana at 06:30", 14, "06:30"),
        ("dinner at 8", 7, "20:00"),
        ("晚上十二点睡觉", 8, "00:00"),
        ("中午一点吃饭", 8, "13:00"),
    ],
)
def test_an_hour_without_am_or_pm_is_the_likely_one(text, hour, start):
    assert task(text, now=DAY["now"].replace(hour=hour))["start"] == start


def test_a_deadline_is_not_a_planned_day():
    assert task("send the form by Friday at 5") == {
        "title": "Send the form",
        "due": "2026-03-27T17:00:00+01:00",
    }
    assert task("周四写总结，周五前交")["date"] == "2026-03-26"


def test_a_repeat_starts_on_its_first_day_and_may_end():
    assert task("bins every Thursday until 30 April") == {
        "title": "Bins",
        "date": "2026-03-26",
        "repeat": "FREQ=WEEKLY;BYDAY=TH;UNTIL=20260430",
    }


def test_a_time_from_now_crosses_a_clock_change_correctly():
    night = DAY["now"].replace(day=29, hour=1, minute=30)
    assert task("check the oven in an hour", now=night)["start"] == "03:30"


def test_today_in_a_brief_is_the_day_being_planned():
    reading = brief("post the letter today", date=MONDAY + dt.timedelta(days=1))
    assert edits(reading) == [{"op": "add", "title": "Post the letter"}]
