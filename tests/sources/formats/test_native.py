import json

from tests.support.sources import calendar, has, meeting

STEPS = [{"id": "s1", "title": "Scales"}, {"id": "s2", "title": "Chords", "depends_on": ["s1"]}]
CONTEXT = {
    "settings": {"max_cards": 4, "day_start": "08:00"},
    "user_preferences": {"avoid_tags": ["calls"], "mood": "calm"},
    "private_manual": {"model_text": "Mornings are for practice."},
    "tasks": [
        {"id": "tune", "title": "Tune up", "minutes": 20},
        {"id": "t1", "title": "Play", "depends_on": ["tune"]},
    ],
    "events": [{"title": "Lesson", "start": "2026-03-23T10:00:00", "end": "2026-03-23T11:00:00"}] * 2,
    "templates": [{"id": "m1", "title": "Warm-up", "auto_apply": True, "items": [{"title": "Fingers"}]}],
    "long_term_plans": [{"id": "p1", "title": "Guitar", "steps": STEPS}],
    "history": [{"date": "2026-03-20", "key": "tune", "decision": "done"}],
}


def test_an_export_round_trips_and_its_sources_still_make_no_duplicates(workspace):
    workspace.read("context.json", json.dumps(CONTEXT))
    workspace.read("todo.txt", "Restring due:2026-03-25\nBuy picks")
    workspace.read("c.ics", calendar(meeting("Band", "20260302T1900", "20260302T2100", "RRULE:FREQ=WEEKLY")))
    workspace.edit("Restring", status="completed")
    exported = workspace.export()
    assert [len(exported[key]) for key in ("tasks", "events", "templates", "history")] == [4, 3, 1, 1]
    fresh = workspace.other(timezone="Asia/Tokyo")
    assert fresh.read("backup.json", json.dumps(exported)).warnings == []
    for name in ("todo.txt", "c.ics", "context.json", "backup.json"):
        assert fresh.export() == exported
        assert fresh.read(name).added == 0
    assert workspace.read("backup.json").added == 0
    fresh.read("todo.txt", "Restring due:2026-03-25")
    assert fresh.titles() == ["Play", "Tune up"]


def test_the_export_names_the_zone_in_use(workspace):
    workspace.read("context.json", '{"settings": {"timezone": null}}')
    assert workspace.export()["settings"]["timezone"]


def test_what_a_file_omits_stays(workspace):
    workspace.read("context.json", json.dumps(CONTEXT))
    workspace.read("context.json", '{"settings": {"daily_minutes": 200}}')
    exported = workspace.export()
    has(exported["settings"], timezone="Europe/Berlin", max_cards=4, daily_minutes=200)
    has(exported["private_manual"], **CONTEXT["private_manual"])
    assert workspace.titles() == ["Play", "Tune up"]


def test_progress_on_tasks_and_steps_survives_a_change_elsewhere_in_the_file(workspace):
    workspace.read("context.json", json.dumps(CONTEXT))
    workspace.edit("Tune up", status="completed")
    with workspace.store.writing(workspace.user) as records:
        plan = records.document("plan", "p1")
        plan["steps"][0]["status"] = "completed"
        records.put_documents("plan", {"p1": plan})
    workspace.read(
        "context.json",
        json.dumps(CONTEXT).replace("Chords", "Arpeggios").replace('"minutes": 20', '"minutes": 5'),
    )
    has(workspace.task("Tune up"), status="completed", minutes=5)
    steps = workspace.export()["long_term_plans"][0]["steps"]
    assert [(step["title"], step["status"]) for step in steps] == [
        ("Scales", "completed"),
        ("Arpeggios", "todo"),
    ]


def test_an_id_that_names_something_else_here_is_not_overwritten(workspace):
    workspace.read("todo.txt", "Sweep")
    tasks = [{"id": "t1", "title": "Invoice"}, {"id": "t2", "title": "Chase", "depends_on": ["t1"]}]
    assert [w.code for w in workspace.read("work.json", json.dumps(tasks)).warnings] == ["id_taken"]
    assert workspace.read("work.json").unchanged == 2
    assert workspace.read("copy.json", json.dumps(tasks)).unchanged == 2
    assert workspace.titles() == ["Chase", "Invoice", "Sweep"]
    has(workspace.task("Chase"), id="t2", depends_on=[workspace.task("Invoice")["id"]])


def test_an_upload_of_a_few_tasks_closes_no_others(workspace):
    workspace.upload("context.json", json.dumps(CONTEXT))
    workspace.upload(
        "context.json", json.dumps({**CONTEXT, "tasks": [{"id": "tune", "title": "Tune up", "minutes": 9}]})
    )
    has(workspace.task("Tune up"), minutes=9)
    assert workspace.titles() == ["Play", "Tune up"]


def test_unknown_keys_are_reported(workspace):
    data = {"colour": 1, "settings": {"maxcards": 2}, "tasks": [{"id": "a", "title": "A", "deadline": "x"}]}
    messages = [warning.message for warning in workspace.read("context.json", json.dumps(data)).warnings]
    assert [message.split()[2] for message in messages] == ["colour", "settings.maxcards", "tasks.deadline"]


def test_a_bad_value_names_its_line(workspace):
    text = (
        '{"version": 1,\n"tasks": [\n{"id": "a", "title": "A"},\n{"id": "b", "title": "B",\n"due": "soon"}]}'
    )
    assert "context.json, line 5: tasks.1.due" in workspace.refusal("context.json", text).message
