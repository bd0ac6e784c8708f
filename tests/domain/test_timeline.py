from itertools import pairwise

import pytest

from tests.support.day import MONDAY, Day, meeting

NO_LUNCH = {"lunch_minutes": 0}
THREE = (
    {"id": "Write", "minutes": 60, "priority": "high"},
    {"id": "Read", "minutes": 45},
    {"id": "Sort", "minutes": 90},
)


def times(day):
    """Each title's blocks, such as "09:00-10:00"."""
    found = {}
    for block in day.result.timeline:
        found.setdefault(block.title, []).append(f"{block.start:%H:%M}-{block.end:%H:%M}")
    return {title: " ".join(spans) for title, spans in found.items()}


def apply(day, *operations):
    return day.do("apply", operations=list(operations))


def test_blocks_go_round_meetings_and_keep_deadlines_prerequisites_and_slots(day):
    day.has(
        {"id": "Send", "minutes": 30, "due": f"{MONDAY}T12:00", "depends_on": ["Draft"]},
        {"id": "Draft", "minutes": 60},
        {"id": "Swim", "minutes": 45, "slot": "afternoon"},
        {"id": "Cook", "minutes": 40, "slot": "evening"},
        events=[meeting("10:00", "11:30")],
        private_manual={"model_text": "Lunch is 12:00-13:00."},
    )
    result = day.plan()
    assert times(day) == {
        "Draft": "09:00-10:00",
        "Meeting": "10:00-11:30",
        "Send": "11:30-12:00",
        "Swim": "13:00-13:45",
        "Cook": "18:00-18:40",
    }
    assert [block.card_id for block in result.timeline].count(None) == 1
    assert result.timeline[2].reason == "In time for 12:00; after “Draft”"
    assert [card.start for card in result.cards] == [None] * 4 and not result.warnings


def test_a_named_time_on_a_meeting_is_a_clash(day):
    day.has(events=[meeting("14:30", "15:30", "Review")]).plan("call the bank at 15:00")
    (clash,) = day.warnings("clash")
    assert clash.card_ids == ("c1",) and "“Review” (14:30–15:30)" in clash.message


def test_finishing_early_moves_only_the_current_gap(day):
    day.has(*THREE, events=[meeting("11:00", "13:00")], settings=NO_LUNCH).plan()
    day.do("accept", "all")
    assert [times(day)[task["id"]] for task in THREE] == ["09:00-10:00", "10:10-10:55", "13:00-14:30"]
    day.now = f"{MONDAY}T09:30"
    day.do("done", "Write", minutes_spent=30)
    assert times(day) == {"Read": "09:30-10:15", "Meeting": "11:00-13:00", "Sort": "13:00-14:30"}


def test_an_overrun_moves_only_what_no_longer_fits(day):
    day.has(*THREE, events=[meeting("11:00", "13:00")], settings=NO_LUNCH).plan()
    day.do("accept", "all")
    day.now = f"{MONDAY}T09:00"
    day.do("start", "Write")
    day.now = f"{MONDAY}T10:30"
    day.do("show")
    assert [times(day)[task["id"]] for task in THREE] == ["09:00-10:40", "14:40-15:25", "13:00-14:30"]


def test_a_pinned_block_stays_and_its_accepted_card_is_unchanged(day):
    day.has(*THREE).plan()
    card = next(card for card in day.do("accept", "all").cards if card.title == "Read")
    before = times(day)
    result = apply(day, {"op": "pin", "ref": card.id, "start": "15:00"})
    assert times(day) == before | {"Read": "15:00-15:45"} and day.card("Read") == card
    assert [block.title for block in result.timeline if block.pinned] == ["Read"]
    day.do("undo")
    assert times(day) == before
    apply(day, {"op": "pin", "ref": card.id, "start": "15:00"})
    day.now = f"{MONDAY}T14:00"
    day.refresh()
    assert times(day)["Read"] == "15:00-15:45"
    assert all(a.end <= b.start for a, b in pairwise(day.result.timeline))
    assert not any(block.pinned for block in apply(day, {"op": "unpin", "ref": card.id}).timeline)


def test_one_part_of_a_split_card_can_be_pinned(day):
    day.has({"id": "Write", "minutes": 180}, events=[meeting("11:00", "16:00")]).plan("Write")
    assert times(day)["Write"] == "09:00-11:00 16:00-17:00"
    apply(day, {"op": "pin", "ref": "c1", "part": 2, "start": "17:00"})
    assert times(day)["Write"] == "09:00-11:00 17:00-18:00"


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        ({"op": "pin", "ref": "c1", "start": "08:00"}, "08:00 is already past"),
        ({"op": "pin", "ref": "c1", "part": 3}, "1 block"),
        ({"op": "meeting", "meeting": "lunch", "skip": True}, "10:00 Standup"),
        ({"op": "meeting", "meeting": "10:00", "skip": True}, "several meetings"),
        ({"op": "meeting", "meeting": "standup", "end": "09:00"}, "before it starts"),
    ],
)
def test_an_order_that_cannot_hold_names_the_cause_and_changes_nothing(day, operation, cause):
    day.has(
        THREE[0], events=[meeting("10:00", "10:15", "Standup"), meeting("10:00", "11:00", "Review")]
    ).plan()
    result = day.attempt("apply", operations=[{"op": "pin", "ref": "c1"}, operation])
    assert result.error.code == "invalid_input" and cause in result.error.message
    assert result.revision == 1 and not any(block.pinned for block in result.timeline)


def test_a_meeting_is_moved_shortened_or_skipped_for_the_day_only(day):
    day.has(
        {"id": "Write", "minutes": 180}, events=[meeting("11:00", "16:00", "Offsite")], settings=NO_LUNCH
    ).plan("Write")
    name = {"op": "meeting", "meeting": day.result.locked[0].id}
    apply(day, name | {"minutes": 120})
    assert times(day) == {"Offsite": "11:00-13:00", "Write": "13:00-16:00"}
    apply(day, name | {"start": "14:00"})
    assert times(day) == {"Write": "11:00-14:00", "Offsite": "14:00-16:00"}
    result = apply(day, name | {"skip": True})
    assert not result.locked and [block.kind for block in result.background] == ["skipped"]
    apply(day, name | {"restore": True})
    assert times(day)["Offsite"] == "11:00-16:00"
    assert day.context().events[0].end.hour == 16


def test_work_goes_inside_focus_time_and_counts_once(day):
    day.has(
        {"id": "Write", "minutes": 120},
        events=[meeting("09:00", "13:00"), meeting("14:00", "16:00", "Focus time")],
    )
    result = day.plan()
    assert result.capacity.available_minutes == 300 and times(day)["Write"] == "14:00-16:00"
    assert [block.kind for block in result.background] == ["busy", "focus"]
    assert apply(day, {"op": "meeting", "meeting": "09:00", "focus": True}).capacity.available_minutes == 360


def test_of_two_meetings_at_ten_only_the_named_one_overruns(day):
    day.has(
        events=[meeting("10:00", "10:30", "Design review"), meeting("10:00", "11:00", "Budget review")]
    ).plan()
    day.now = f"{MONDAY}T10:40"
    apply(day, {"op": "overrun", "title": "design review", "minutes": 15})
    assert times(day) == {"Design review": "10:00-10:45", "Budget review": "10:00-11:00"}


def test_what_the_gaps_cannot_hold_is_named(day):
    day.has(events=[meeting("09:50", "17:50")]).plan("write the memo for 60 minutes")
    assert "10 min of 1" in day.warnings("does_not_fit")[0].message


def test_lengths_are_real_minutes_when_the_clocks_change(day):
    day.now = "2026-03-29T00:30"
    settings = {"day_start": "01:00", "day_end": "06:00", "day_rollover": "00:00"}
    day.has({"id": "Watch", "minutes": 120}, settings=settings).plan()
    assert times(day) == {"Watch": "01:00-04:00"}


def test_a_warning_is_marked_as_repeated_until_it_changes(day):
    day.has({"id": "Big", "minutes": 900, "due": "2026-03-24"}, {"id": "Small", "minutes": 5}).plan()
    assert [warning.repeated for warning in day.result.warnings] == [False]
    assert [
        warning.repeated for warning in day.do("add", card={"title": "Tea", "slot": "evening"}).warnings
    ] == [True]
    assert [warning.repeated for warning in apply(day, {"op": "away", "date": "2026-03-24"}).warnings] == [
        False
    ]


@pytest.mark.parametrize(("due", "expected"), [("18:00", "12:45-14:45"), ("14:00", "12:00-14:00")])
def test_lunch_is_kept_free_unless_a_deadline_needs_it(day, due, expected):
    day.has(
        {"id": "Write", "minutes": 120, "due": f"{MONDAY}T{due}"}, events=[meeting("09:00", "12:00")]
    ).plan()
    assert times(day)["Write"] == expected
    assert [block.title for block in day.result.background] == (["Lunch"] if due == "18:00" else [])
    day.now = f"{MONDAY}T12:00"
    day.do("show")
    assert times(day)["Write"] == expected


def test_lunch_does_not_push_long_work_out_of_the_morning_that_was_wished_for():
    day = Day().has(
        {"id": "Write talk", "minutes": 90, "planned_for": MONDAY, "priority": "high"},
        {"id": "Write roadmap", "minutes": 165, "planned_for": MONDAY},
        {"id": "Get quotes", "minutes": 30},
        events=[meeting("09:30", "09:45"), meeting("14:00", "15:00")],
        private_manual={"model_text": "Keep writing in the mornings."},
    )
    starts = {block.title: block.start.hour for block in reversed(day.plan().timeline)}
    assert starts["Write talk"] < 12 and starts["Write roadmap"] < 12
