"""The plain phrasing of days away, meetings, time spent, lasting rules and the common questions."""

import datetime as dt

import pytest

from daydraft.domain.models.cards import Locked
from daydraft.domain.text.messages import repeat_name
from daydraft.language.rules import read_manual
from tests.support.reading import MONDAY, brief, card, edits, observation, revision, short, task


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("I'm off Thursday", [("03-26", "03-26", "all")]),
        ("off Thursday afternoon", [("03-26", "03-26", "afternoon")]),
        ("I'm off Thursday and Friday", [("03-26", "03-26", "all"), ("03-27", "03-27", "all")]),
        ("away 2-6 April", [("04-02", "04-06", "all")]),
        ("away until Wednesday", [("03-23", "03-25", "all")]),
        ("I'm on holiday next week", [("03-30", "04-05", "all")]),
        ("明天请假", [("03-24", "03-24", "all")]),
        ("周四下午请半天假", [("03-26", "03-26", "afternoon")]),
        ("10月8号和9号也请假", [("10-08", "10-08", "all"), ("10-09", "10-09", "all")]),
        ("10月30号到2号休假", [("10-30", "11-02", "all")]),
        ("4月2号到6号休假", [("04-02", "04-06", "all")]),
        ("off April 14-16", [("04-14", "04-16", "all")]),
        ("4月2号到6号和9号请假", [("04-02", "04-06", "all"), ("04-09", "04-09", "all")]),
    ],
)
def test_days_away(text, days):
    assert [(f"{a.date:%m-%d}", f"{a.until:%m-%d}", a.part) for a in brief(text).edits] == days


@pytest.mark.parametrize("read", [brief, revision])
@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("10月8号和9号也请假", "10-08 10-09"),
        ("10月8号、9号、12号请假", "10-08 10-09 10-12"),
        ("I'm also off 8 and 9 April", "04-08 04-09"),
        ("off April 14 and 16 too", "04-14 04-16"),
        ("off the 30th and 1st May", "04-30 05-01"),
        ("away 3 April and 7 April", "04-03 04-07"),
        ("off April 14, 15 and 17", "04-14 04-15 04-17"),
        ("off 14, 16, and 17 April", "04-14 04-16 04-17"),
        ("taking April 14th, 15th and May 4 off", "04-14 04-15 05-04"),
        ("off the 25th, 26th and 30th", "03-25 03-26 03-30"),
        ("I'm off Tuesday, Thursday and Friday", "03-24 03-26 03-27"),
        ("4月14、15、17号请假", "04-14 04-15 04-17"),
    ],
)
def test_several_days_away(read, text, days):
    assert [(a.op, f"{a.date:%m-%d}", f"{a.until:%m-%d}") for a in read(text).edits] == [
        ("away", day, day) for day in days.split()
    ]


@pytest.mark.parametrize("text", ["Kim is off Thursday", "drop off the keys Thursday", "明天交请假单"])
def test_other_talk_of_leave_is_not_the_users_leave(text):
    assert "away" not in [edit.op for edit in brief(text).edits]


@pytest.mark.parametrize("text", ["off April 14, 15 or 16", "April 14, 15 and 16 off"])
def test_days_that_are_not_read_make_no_card(text):
    reading = brief(text)
    assert "add" not in [edit.op for edit in reading.edits]
    assert "15" in reading.notices[0].message


def test_half_a_day_asks_which_half(day):
    [question] = day.say("revise", "明天请半天假").questions
    assert "明天下午" in day.choose(question, "下午").changes[-1].message


@pytest.mark.parametrize("action", ["plan", "revise"])
@pytest.mark.parametrize("text", ["sick today, not working", "out sick", "clear my day", "今天请病假"])
def test_a_sick_day_is_empty(day, action, text):
    result = day.say(action, text)
    assert (result.capacity.available_minutes, [c for c in result.cards if c.status != "dismissed"]) == (
        0,
        [],
    )


@pytest.mark.parametrize(
    ("text", "title", "span"),
    [
        ("not going to the vendor call", "Vendor call", None),
        ("standup is cancelled", "Standup", None),
        ("助教课今天停课", "助教课", None),
        ("the review moved to 3", "Design review", "15:00-16:00"),
        ("push the vendor call back 30 min", "Vendor call", "11:30-12:30"),
        ("cut the 14:00 meeting to 30 min", "Design review", "14:00-14:30"),
        ("周会改到三点", "周会", "15:00-15:30"),
        ("周会缩短到15分钟", "周会", "16:00-16:15"),
    ],
)
def test_a_meeting_is_skipped_moved_or_shortened(day, text, title, span):
    result = day.say("plan", text)
    spans = {item.title: f"{item.start:%H:%M}-{item.end:%H:%M}" for item in result.locked}
    assert (spans.get(title), len(spans), [c for c in result.cards if not c.task_id]) == (
        span,
        4 + bool(span),
        [],
    )


def test_a_card_about_a_meeting_is_not_the_meeting(day):
    result = day.say("revise", "drop the slides for the review")
    assert (len(result.locked), [c.task_id for c in result.cards if c.status == "dismissed"]) == (
        5,
        ["slides"],
    )


def test_a_card_is_pinned():
    assert edits(revision("pin 2 at 14:00", card(2, "Gym"))) == [{"op": "pin", "ref": "c2", "start": "14:00"}]


@pytest.mark.parametrize("text", ["print the handouts before the 14:00 meeting", "两点的会之前打印材料"])
def test_before_a_meeting_is_a_deadline(text):
    [edit] = brief(text).edits
    assert (edit.due.isoformat(), edit.start, len(edit.title) < 19) == (
        "2026-03-23T14:00:00+01:00",
        None,
        True,
    )


@pytest.mark.parametrize(
    ("text", "title"), [("print the notes before the 1:1", "1:1 with Kim"), ("周会之前打印材料", "周会")]
)
def test_a_meeting_named_by_its_title_is_a_deadline_too(text, title):
    meeting = Locked(title=title, start="2026-03-23T15:00+01:00", end="2026-03-23T15:30+01:00")
    assert brief(text, locked=[meeting]).edits[0].due == meeting.start


@pytest.mark.parametrize(
    ("text", "task_id", "minutes"),
    [("第三章写了一个半小时", "s1", 90), ("worked on the proposal for two hours yesterday", "arch", 120)],
)
def test_time_spent_is_logged_and_makes_no_card(day, text, task_id, minutes):
    result = day.say("replan", text)
    [write] = result.task_writes
    assert (write.task_id, write.fields["minutes_done"], "status" in write.fields) == (
        task_id,
        minutes,
        False,
    )
    assert all(card.task_id for card in result.cards)


def test_finished_is_the_whole_task_and_did_is_the_days_share():
    report = card(1, "Write the report", minutes_left=300, status="accepted")
    assert [observation(t, report).edits[0].op for t in ("finished the report", "did the report")] == [
        "finish",
        "done",
    ]


@pytest.mark.parametrize(
    ("text", "line", "others"),
    [
        ("from now on, no gym on Mondays and Fridays", "No gym on Mondays and Fridays.", 0),
        ("buy stamps. calls after lunch from now on", "Calls after lunch.", 1),
        ("以后周一不安排健身。下午取快递", "周一不安排健身。", 1),
    ],
)
def test_from_now_on_proposes_a_line_of_the_manual(text, line, others):
    remember, *rest = brief(text).edits
    assert (remember.op, remember.line, len(rest)) == ("remember", line, others)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("what's due this week?", "Write Q2 architecture proposal"),
        ("这周有什么要到期？", "Write Q2 architecture proposal"),
        ("what is at risk", "at risk"),
        ("有什么来不及的吗", "截止"),
        ("can I take Friday off?", "Friday"),
        ("周五能请假吗", "周五"),
        ("why isn't the garage on today", "Not before 1 Apr"),
        ("为什么没排修改初稿", "写第三章"),
    ],
)
def test_the_common_questions_are_answered_and_change_nothing(day, text, named):
    for action in ("ask", "revise"):
        result = day.say(action, text)
        assert (named in result.reply, result.revision) == (True, 1)


def test_two_days_of_a_class_are_both_kept():
    assert task("周二周四上午10点到11点40 助教课") == {
        "title": "助教课",
        "minutes": 100,
        "start": "10:00",
        "date": "2026-03-24",
        "repeat": "FREQ=WEEKLY;BYDAY=TU,TH;COUNT=2",
    }
    assert repeat_name("zh", "FREQ=WEEKLY;BYDAY=TU,TH;COUNT=2", list("一二三四五六日")) == "二、四"


def test_the_manual_keeps_lunch_free_and_ticks_no_garbled_rule():
    [busy] = read_manual("午休时间是12:00-14:00。", MONDAY).wishes.busy
    assert short(busy) == {"title": "午休", "start": "12:00", "end": "14:00"}
    assert not read_manual("间是12:00-14:00。", MONDAY).sentences[0].understood


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("No pick up Noah from school on Mondays.", "pick up noah from school"),
        ("周一不安排整理3月销售数据报表。", "整理3月销售数据报表"),
    ],
)
def test_the_manual_bans_a_whole_title_on_its_day(line, title):
    days = (MONDAY, MONDAY + dt.timedelta(days=1))
    assert [read_manual(line, day).wishes.avoid for day in days] == [(title,), ()]


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("revise", "move the garage deadline to 9 April"),
        ("revise", "the garage is due 9 April"),
        ("revise", "修改初稿的截止日期推迟到4月9号"),
        ("plan", "the deadline for the garage was extended to 9 April"),
    ],
)
def test_a_new_deadline_is_saved_and_puts_nothing_on_the_day(day, action, text):
    before = [card.title for card in day.say("plan", "").cards]
    result = day.say(action, text)
    assert ([card.title for card in result.cards], result.questions) == (before, [])
    assert [c.message for c in result.changes if "9 Apr" in c.message or "4月9日" in c.message]


def test_a_holiday_of_the_users_region_names_a_deadline(day):
    cards = day.say("plan", "buy chocolate before Easter").cards
    assert [(card.title, str(card.due)) for card in cards if not card.task_id] == [
        ("Buy chocolate", "2026-04-05")
    ]


def test_the_time_that_something_ends_is_not_its_start():
    [lunch] = brief("中午跟客户吃饭到两点").edits
    assert (lunch.title, lunch.start) == ("跟客户吃饭到两点", None)


def test_an_hour_more_of_a_card_is_no_new_task():
    [edit] = revision("再加一个小时的报告吧", card(1, "写季度报告")).edits
    assert (edit.op, edit.minutes) == ("change", 120)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("submit the paper by Friday 2am", {"due": "2026-03-27T02:00:00+01:00"}),
        ("周五凌晨1点前提交论文", {"due": "2026-03-27T01:00:00+01:00"}),
        ("submit the paper by Friday midnight", {"due": "2026-03-28T00:00:00+01:00"}),
        ("flight tomorrow at 3:30am", {"date": "2026-03-23", "start": "03:30"}),
        ("call Bo Friday night at 2", {"date": "2026-03-27", "start": "02:00"}),
        ("flight tomorrow at 5am", {"date": "2026-03-24", "start": "05:00"}),
    ],
)
def test_the_small_hours_of_a_named_day_are_on_that_calendar_day(text, fields):
    assert task(text).items() >= fields.items()
