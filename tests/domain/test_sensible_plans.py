"""Plans that a person would follow."""

import datetime as dt

import pytest

from daydraft.sources.importing import import_files
from tests.support.day import MONDAY, Day, meeting


def limit(day, **fields):
    return day.do("apply", operations=[{"op": "limit", **fields}])


@pytest.mark.parametrize(("minutes", "others"), [(600, []), (2_000, ["Shelves"])])
def test_a_deadline_that_is_short_gets_the_idle_time_and_if_close_the_backlogs(minutes, others):
    day = Day(now="2026-03-26T08:30")
    result = day.has({"id": "Bid", "minutes": minutes, "due": "2026-03-27T12:00"}, {"id": "Shelves"}).plan()
    assert result.capacity.planned_minutes == 360 and sorted(day.titles) == ["Bid", *others]
    assert day.warnings("deadline_at_risk")[0].task_id == "Bid"


def test_on_its_last_day_a_close_call_comes_before_habits_and_goals():
    day = Day().has(
        {"id": "Bid", "minutes": 375, "due": MONDAY},
        {"id": "Run", "minutes": 30, "repeat": "FREQ=DAILY"},
        long_term_plans=[{"id": "p", "title": "Trip", "steps": [{"id": "s", "title": "Renew the passport"}]}],
    )
    assert [(card.title, card.minutes) for card in day.plan().cards] == [("Bid", 360)]


@pytest.mark.parametrize("in_brief", [True, False])
def test_a_deadline_with_a_clock_time_is_kept_first(in_brief):
    day = Day().has(
        {"id": "Form", "minutes": 90, "due": f"{MONDAY}T17:00"},
        {"id": "Bug", "minutes": 180, "due": MONDAY, "priority": "high"},
        events=[meeting("09:00", "13:30")],
    )
    day.plan("leaving at 17:15") if in_brief else (day.plan(), day.revise("leaving at 17:15"))
    assert (day.card("Form").minutes, day.card("Bug").minutes) == (90, 135)
    assert [warning.task_id for warning in day.result.warnings] == ["Bug"]


@pytest.mark.parametrize("work", [{"due": "2026-03-27"}, {"priority": "high"}])
@pytest.mark.parametrize(("planned_for", "chores_kept"), [("2026-03-20", 6), (MONDAY, 7)])
def test_leftover_chores_give_a_card_to_bigger_work_and_those_planned_for_today_do_not(
    work, planned_for, chores_kept
):
    chores = [
        {"id": f"Chore {name}", "minutes": 15, "planned_for": planned_for, "priority": "low"}
        for name in "abcdefgh"
    ]
    day = Day().has(*chores, {"id": "Report", "minutes": 120, **work})
    day.plan()
    assert sum(title.startswith("Chore") for title in day.titles) == chores_kept and len(day.titles) == 7
    assert ("Report" in day.titles) == (chores_kept == 6)


def test_important_overdue_work_gets_the_hour_that_a_goal_would():
    steps = [{"id": "s", "title": "Chapter 1", "minutes": 240}]
    day = Day().has(
        {"id": "Bid", "minutes": 300, "due": MONDAY},
        {"id": "Report", "minutes": 360, "due": "2026-03-20", "priority": "high"},
        long_term_plans=[{"id": "p", "title": "Exam", "created_on": "2026-03-01", "steps": steps}],
    )
    assert [(card.title, card.minutes) for card in day.plan().cards] == [("Bid", 300), ("Report", 60)]


def test_an_overdue_hour_comes_before_leftovers_with_no_deadline():
    day = Day().has(
        {"id": "Bid", "minutes": 300, "due": MONDAY},
        {"id": "Screen CVs", "minutes": 60, "due": "2026-03-20"},
        {"id": "Tidy", "minutes": 30, "planned_for": "2026-03-20"},
    )
    day.plan()
    assert day.titles == ["Bid", "Screen CVs"]


def test_a_light_day_is_about_half():
    day = Day().has(*({"id": f"Job {name}", "minutes": 60} for name in "abcdefg"))
    day.plan()
    assert limit(day, energy="low").capacity.planned_minutes == 180 and not day.result.warnings


def test_a_day_that_cannot_be_light_says_which_deadlines_are_in_the_way():
    day = Day().has({"id": "Bid", "minutes": 300, "due": MONDAY}, {"id": "Shelves"})
    day.plan("rough night")
    assert day.titles == ["Bid"] and "5 h of it: “Bid”" in day.warnings("not_lighter")[0].message


def test_a_sick_day_is_empty_and_says_what_that_puts_at_risk():
    day = Day().has(
        {"id": "Form", "minutes": 90, "due": MONDAY},
        {"id": "Gym", "slot": "evening"},
        {"id": "Essay", "status": "in_progress", "minutes": 200},
        events=[meeting("10:00", "11:00", "Standup")],
    )
    day.plan()
    result = limit(day, max_minutes=0)
    assert day.titles == [] and [block.title for block in result.timeline] == ["Standup"]
    assert "“Standup”" in day.warnings("day_off")[0].message
    assert [warning.task_id for warning in day.warnings("deadline_at_risk")] == ["Form"]
    day.refresh()
    assert day.titles == []


@pytest.mark.parametrize(
    ("avoid", "gone"),
    [
        ("gym", "Gym session"),
        ("exercise", "Gym session"),
        ("#admin", "Expenses"),
        ("Admin", "Expenses"),
        ("#gym", None),
    ],
)
def test_what_not_to_suggest_takes_topics_and_tags(avoid, gone):
    tasks = [{"id": "Gym session"}, {"id": "Expenses", "tags": ["admin"]}, {"id": "Gymnasium budget"}]
    day = Day().has(*tasks, user_preferences={"avoid_tags": [avoid]})
    day.plan()
    assert day.left_out == ({gone: "preference"} if gone else {})


@pytest.fixture
def two_sources(day, tmp_path):
    (tmp_path / "todo.txt").write_text("Book dentist due:2026-03-23\nChapter 4 +maths\nCall Sam\nCall Sam\n")
    (tmp_path / "list.csv").write_text("title,project,minutes\nBook dentist,,5\nChapter 4,history,30\n")
    day.has()
    for name in ("todo.txt", "list.csv"):
        import_files(
            day.planner.store, "local", [str(tmp_path / name)], now=dt.datetime(2026, 3, 23, 7, tzinfo=dt.UTC)
        )
    day.plan()
    return day


def test_likely_doubles_across_sources_get_one_card_and_an_offer_to_merge(two_sources):
    day = two_sources
    assert sorted(day.titles) == ["Book dentist", "Call Sam", "Call Sam", "Chapter 4", "Chapter 4"]
    assert day.card("Book dentist").due and [q.code for q in day.result.questions] == ["likely_doubles"]
    day.do("answer", option=1)
    (kept,) = [task for task in day.context().tasks if task.title == "Book dentist" and task.is_open]
    assert (kept.minutes, str(kept.due)) == (5, MONDAY)
    assert not day.do("undo").warnings and day.card("Book dentist").minutes == 5
    day.do("answer", option=1)
    assert not day.plan().questions


def test_tasks_that_the_user_told_apart_stay_apart(two_sources):
    two_sources.do("answer", option=2)
    assert not two_sources.plan().questions and two_sources.titles.count("Book dentist") == 2
