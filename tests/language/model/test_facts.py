"""What the model is told is true, and agrees with what the commands print."""

import pytest

from daydraft.services import Library
from tests.language.model.day import tell
from tests.support.day import MONDAY, meeting

STATUS = {"id": "status", "minutes": 20, "repeat": "FREQ=WEEKLY", "due": "2026-03-27"}


def row(model, ref):
    return next(row for row in model.facts["shortlist"] if row["ref"] == ref)


def due_minutes(days):
    return {day["day"][-5:]: day["due_minutes"] for day in days if "due_minutes" in day}


def ask(day, model, reply="Fine"):
    return tell(day, model, "how is the week?", action="ask", reply=reply)


@pytest.mark.parametrize("planned", [None, "2026-03-25"])
def test_a_weekly_task_has_its_deadline_and_a_row_before_undated_ones(day, model, planned):
    day.has(STATUS | {"planned_for": planned}, *({"id": f"idea{n}", "minutes": 30} for n in range(60)))
    day.plan()
    told = row(model, "status")
    assert (told["due"], told.get("planned")) == ("Fri 2026-03-27", planned and f"Wed {planned}")
    assert due_minutes(model.facts["coming_days"]) == {"03-27": 20}


def test_each_time_that_a_repeat_falls_due_is_looked_up(day):
    day.has(STATUS | {"minutes_done": 5}, {"id": "run", "repeat": "FREQ=DAILY", "due": MONDAY})
    days = day.do("look_up", lookup={"name": "coming_days", "days": 14}).found["days"]
    assert due_minutes(days) == {"03-27": 15, "04-03": 20}


def test_a_ticked_slice_leaves_the_rest_due_and_nothing_needed_today(day, model):
    day.has(
        {"id": "report", "minutes": 480, "due": "2026-03-24"}, {"id": "form", "minutes": 20, "due": MONDAY}
    )
    model.picks("form", {"ref": "report", "minutes": 135})
    day.plan()
    day.do("done", "report", "form")
    ask(day, model)
    cards = {card["title"]: card for card in model.facts["accepted_cards_summary"]}
    assert (cards["report"]["minutes_left"], "minutes_left" in cards["form"]) == (345, False)
    assert not any("needed_today" in card for card in cards.values())
    assert due_minutes(model.facts["coming_days"]) == {"03-24": 345}


def test_days_away_and_holidays_are_named_however_far_off(day, model):
    away = [{"first": "2026-03-26", "last": "2026-03-27"}, {"first": "2026-08-03", "last": "2026-08-14"}]
    settings = {"away": away, "holidays": "DE"}
    day.has(STATUS, settings=settings, events=[meeting("10:00", "11:00", date="2026-03-26")]).plan()
    told = model.facts["days_off"]
    assert told[:2] == ["Thu 2026-03-26 to Fri 2026-03-27: away all day", "Fri 2026-04-03: Good Friday"]
    assert told[-1] == "Mon 2026-08-03 to Fri 2026-08-14: away all day"
    thursday, _, saturday = model.facts["coming_days"][2:5]
    assert thursday == {"day": "Thu 2026-03-26", "free_minutes": 0, "away": "all day"}
    assert saturday == {"day": "Sat 2026-03-28", "free_minutes": 0, "optional_minutes": 180}


def test_what_will_not_fit_is_what_the_week_says(day, model):
    day.has({"id": "thesis", "minutes": 900, "due": "2026-03-24"})
    ask(day, model)
    now = day.planner.now().fromisoformat(f"{day.now}+01:00")
    (short,) = Library(day.planner.store, "local", now).calendar.week().will_not_fit
    assert model.facts["will_not_fit"] == [f"thesis, due Tue 2026-03-24: {short.short_minutes} min short"]
    day.plan()
    assert model.facts["will_not_fit"] == ["thesis, due Tue 2026-03-24: 180 min short"]


def test_a_task_is_listed_in_one_place(day, model):
    under_way = {"id": "slides", "minutes": 180, "status": "in_progress"}
    day.has(under_way, {"id": "dentist", "start": f"{MONDAY}T15:00"}).plan()
    assert model.facts["locked"] == ["15:00-15:30 dentist (ref dentist)"]
    assert [(row["ref"], row["minutes_reserved"]) for row in model.facts["shortlist"]] == [("slides", 120)]


@pytest.mark.parametrize("action", ["revise", "replan", "plan"])
def test_a_yes_follows_an_answer_on_a_day_with_no_draft(day, model, action):
    day.has({"id": "slides", "minutes": 60})
    ask(day, model, "Shall I make the slides due on Wednesday?")
    assert day.attempt("show").error.code == "session_not_found"
    tell(day, model, "yes please", {"op": "update", "ref": "slides", "due": "2026-03-25"}, action=action)
    assert model.facts["last_exchange"][1] == "You: Shall I make the slides due on Wednesday?"
    assert (str(day.task("slides").due), len(model.prompts)) == ("2026-03-25", 2)
    ask(day, model)
    assert "last_exchange" not in model.facts


def test_an_answer_opens_no_draft_for_another_day_or_id(day, model):
    ask(day.has(STATUS), model)
    for fields in ({"date": "2026-03-24"}, {"planner_session_id": "other"}):
        assert (
            day.attempt("revise", latest_user_instruction="yes", **fields).error.code == "session_not_found"
        )
