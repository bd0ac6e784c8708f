import datetime as dt

from daydraft.domain.ranking.learning import describe

TODAY = dt.date(2026, 3, 23)


def past(tag, decision, days=10, **timing):
    dates = [TODAY - dt.timedelta(days=back) for back in range(1, days + 1)]
    return [
        {"date": date, "key": tag, "decision": decision, "traits": [f"tag:{tag}"], **timing} for date in dates
    ]


HISTORY = past("admin", "dismissed") + past("code", "done")


def test_dismissals_made_in_use_lower_a_task_and_a_reset_forgets_them(day):
    day.has({"id": "Filing", "tags": ["admin"]}, {"id": "Refactor", "tags": ["code"]})
    for date in (17, 18, 19):
        day.now = f"2026-03-{date}T08:30"
        day.plan()
        day.do("dismiss", "Filing")
    day.now = "2026-03-23T08:30"
    day.plan()
    assert day.titles == ["Refactor", "Filing"]
    with day.planner.store.writing("local") as records:
        records.delete_outcomes((o.date, o.key) for o in records.outcomes() if o.date < TODAY)
    day.plan()
    assert day.titles == ["Filing", "Refactor"]


def test_learning_never_beats_a_deadline_a_priority_or_a_stated_focus(day):
    code = {"id": "Refactor", "tags": ["code"]}
    for edge, brief in (({"due": "2026-04-20"}, None), ({"priority": "high"}, None), ({}, "focus on admin")):
        day.has(code, {"id": "Filing", "tags": ["admin"], "minutes": 30, **edge}, history=HISTORY).plan(brief)
        assert day.titles[0] == "Filing"


def test_estimates_follow_real_times_within_bounds(day):
    slow = past("code", "done", days=30, estimate=60, spent=600)
    day.has({"id": "Refactor", "tags": ["code"], "minutes": 60}, history=slow).plan()
    assert day.card("Refactor").minutes == 90
    assert "take you longer" in day.card("Refactor").reason
    assert "Given 50% more time than estimated: tasks tagged code" in describe(
        day.context().history, TODAY, "en"
    )


def test_closing_a_day_teaches_what_was_put_off_and_what_was_done(day):
    fates = {"Forms": "drop", "Filing": "drop", "Carving": "done", "Sanding": "done"}
    tags = {"drop": ["admin"], "done": ["craft"]}
    day.has(*({"id": id_, "tags": tags[fate], "planned_for": "2026-03-23"} for id_, fate in fates.items()))
    day.plan()
    day.do("accept", "all")
    day.do("close", leftovers=fates)
    day.has(*({"id": f"More {tag}", "tags": [tag]} for tag in ("admin", "craft")))
    day.now = "2026-03-24T08:30"
    day.plan()
    admin, craft = (day.do("why", task_id=f"More {tag}").explanation.signals for tag in ("admin", "craft"))
    assert admin["learned"] < 0 < craft["learned"]
