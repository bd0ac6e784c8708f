import datetime as dt

import pytest

from daydraft.domain.models.errors import DaydraftError
from daydraft.services import Library, TaskFields


def add(library, title, **fields):
    return library.tasks.add(fields=TaskFields(title=title, **fields))


def refusal(call, *arguments, **keywords):
    with pytest.raises(DaydraftError) as caught:
        call(*arguments, **keywords)
    return caught.value


def test_plain_words_give_a_deadline_and_a_length_but_no_intention(library):
    task = library.tasks.add("send the report by friday, 2 hours")
    assert (task.title.lower(), task.minutes) == ("send the report", 120)
    assert (task.due, task.planned_for) == (dt.date(2026, 3, 6), None)


def test_a_named_time_fixes_the_task_in_the_users_zone(library):
    assert library.tasks.add("明天下午三点看牙医").start.isoformat() == "2026-03-03T15:00:00+01:00"


def test_fields_win_over_words_and_no_length_is_made_up(library):
    task = library.tasks.add("call the bank by friday", TaskFields(due="2026-03-04"))
    assert (task.due, task.minutes) == (dt.date(2026, 3, 4), None)


def test_a_new_repeat_starts_on_its_next_day_and_moves_on_when_done(library):
    task = add(library, "Pay the rent", repeat="FREQ=MONTHLY;BYMONTHDAY=1")
    assert task.planned_for == dt.date(2026, 4, 1)
    (after,) = library.tasks.finish(["rent"])
    assert (after.status, after.planned_for) == ("todo", dt.date(2026, 5, 1))


def test_a_missed_habit_is_listed_under_its_next_day(library):
    add(library, "Stretch", repeat="FREQ=DAILY", planned_for="2026-02-20")
    assert library.tasks.all()[0].planned_for == library.today


def test_null_clears_a_field_and_the_rest_stay(library):
    add(library, "Report", due="2026-03-06", priority="high", minutes=30)
    task = library.tasks.edit("report", TaskFields(due=None, priority=None))
    assert (task.due, task.priority, task.minutes) == (None, "medium", 30)
    assert library.tasks.find("t1") == task


def test_moving_a_fixed_task_keeps_its_clock_time_and_length_across_daylight_saving(library):
    add(library, "Dentist", start="2026-03-27T15:00:00+01:00", end="2026-03-27T15:45:00+01:00")
    task = library.tasks.edit("dentist", TaskFields(planned_for="2026-03-30"))
    assert (task.start.isoformat(), f"{task.end:%H:%M}") == ("2026-03-30T15:00:00+02:00", "15:45")


def test_an_open_task_is_meant_before_a_closed_one_and_a_whole_title_before_a_part(library):
    add(library, "Call Ann", status="completed")
    wanted = add(library, "Call Ann back")
    add(library, "Call Ann back about the lease")
    assert library.tasks.find("call ann back") == wanted
    assert "t2" in refusal(library.tasks.find, "call ann").message


@pytest.mark.parametrize("ref", ["", "  ", "4", "nothing like it"])
def test_a_vague_name_finds_nothing(library, ref):
    add(library, "Read chapter 4")
    assert refusal(library.tasks.find, ref).code == "not_found"


def test_one_wrong_name_removes_nothing(library):
    add(library, "Keep me")
    refusal(library.tasks.remove, ["t1", "t99"])
    assert len(library.tasks.all()) == 1


def test_a_removed_tasks_id_is_not_given_again(library):
    library.tasks.remove([add(library, "First").id])
    assert add(library, "Second").id == "t2"


def test_dependencies_are_named_by_title_and_cannot_form_a_cycle(library):
    add(library, "Draft")
    assert add(library, "Send", depends_on=["draft"]).depends_on == ("t1",)
    assert "itself" in refusal(library.tasks.edit, "draft", TaskFields(depends_on=["send"])).message
    assert library.tasks.find("draft").depends_on == ()


def test_part_done_keeps_the_task_open_and_a_closed_one_cannot_be_finished(library):
    add(library, "Report", minutes=120)
    (task,) = library.tasks.finish(["report"], spent=40, partly=True)
    assert (task.status, task.minutes_done, task.worked_on) == ("todo", 40, library.today)
    library.tasks.finish(["report"])
    assert refusal(library.tasks.finish, ["report"]).code == "invalid_input"
    assert library.tasks.edit("report", TaskFields(status="todo")).completed_on is None


@pytest.mark.parametrize(
    ("choice", "status", "due"),
    [("keep", "todo", None), ("drop", "abandoned", "2026-01-05"), ("reschedule", "todo", "2026-03-09")],
)
def test_settling_touches_only_what_is_long_overdue(library, choice, status, due):
    add(library, "Old", due="2026-01-05")
    recent = add(library, "Recent", due="2026-02-27")
    (task,) = library.tasks.settle(choice, date=dt.date(2026, 3, 9))
    assert (task.title, task.status, task.due and str(task.due)) == ("Old", status, due)
    assert library.tasks.find("recent") == recent
    assert library.tasks.overdue() == []


@pytest.mark.parametrize("date", [None, dt.date(2026, 3, 1)])
def test_rescheduling_needs_a_day_that_is_to_come(library, date):
    task = add(library, "Old", due="2026-01-05")
    assert refusal(library.tasks.settle, "reschedule", date=date).code == "invalid_input"
    assert library.tasks.all() == [task]


def test_users_do_not_see_each_others_tasks(library, store):
    add(library, "Mine")
    assert refusal(Library(store, "other").tasks.find, "t1").code == "not_found"


def test_errors_come_in_the_language_of_the_users_tasks(library, store):
    add(library, "写周报")
    assert "找不到" in refusal(Library(store, "local").tasks.find, "t9").message
