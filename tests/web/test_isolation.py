"""Ben calls every route with Ada's ids and name. He must see nothing of hers and change nothing."""

import json

import pytest
import sqlalchemy as sa
from fastapi.routing import iter_route_contexts

from daydraft.sources import places
from daydraft.sources.importing import upload
from daydraft.store.tables import metadata
from tests.support.sources import calendar, meeting

SECRET = "zebrafish"
SESSION = "7b1e5c0a-3f52-4d0e-9a47-52c1f0a6d911"
IDS = {"task_id": "t1", "template_id": "m1", "goal_id": "p1", "step_id": "s1", "way_id": "1"}
QUERY = {"user": "ada", "first": "2026-03-26"}
ADAS = {
    "settings": {"timezone": "Africa/Abidjan"},
    "user_preferences": {"avoid_tags": [f"#{SECRET}"]},
    "private_manual": {"model_text": SECRET},
    "tasks": [
        {"id": "t1", "title": f"Feed the {SECRET}", "planned_for": "2026-03-23"},
        {"id": "t2", "title": f"Count the {SECRET}", "due": "2026-01-05"},
    ],
    "events": [{"title": SECRET, "start": "2026-03-26T10:00", "end": "2026-03-26T11:00"}],
    "templates": [{"id": "m1", "title": SECRET}],
    "long_term_plans": [{"id": "p1", "title": SECRET, "steps": [{"id": "s1", "title": SECRET}]}],
    "history": [
        {"date": f"2026-03-{day:02}", "key": tag, "decision": decision, "traits": [f"tag:{tag}"]}
        for day in range(1, 20)
        for tag, decision in ((SECRET, "dismissed"), ("tea", "done"))
    ],
}
CALENDAR = calendar(meeting("Tea", "20260101T1000", "20260101T1100"))
IDS["calendar_id"] = places.digest(upload(f"{SECRET}.ics", CALENDAR.encode()).place)
TURNS = [
    turn | naming | {"user_id": "ada", "request_id": request_id}
    for naming in ({}, {"planner_session_id": "named"}, {"planner_session_id": SESSION})
    for turn, request_id in (
        ({"action": "show"}, None),
        ({"action": "juggle"}, None),
        ({"action": "why", "task_id": "t1"}, None),
        ({"action": "dismiss", "card_ids": ["c1"]}, None),
        ({"action": "undo"}, None),
        ({"action": "plan"}, "adas-request"),
    )
]
RENAME = [{"title": "Ben was here"}]
BODIES = {
    "POST /api/turn": TURNS,
    "POST /api/turn/stream": TURNS,
    "POST /api/tasks": [*RENAME, {"title": "Waits", "depends_on": ["t2"]}],
    "PATCH /api/tasks/{task_id}": RENAME,
    "POST /api/overdue": [{"choice": "drop"}, {"choice": "drop", "task_ids": ["t2"]}],
    "POST /api/templates": RENAME,
    "PATCH /api/templates/{template_id}": RENAME,
    "POST /api/goals": RENAME,
    "PATCH /api/goals/{goal_id}": RENAME,
    "POST /api/goals/{goal_id}/steps": RENAME,
    "PATCH /api/goals/{goal_id}/steps/{step_id}": RENAME,
    "POST /api/away": [{"first": "2026-03-26"}],
    "POST /api/links/settle": [{"id": "t1", "keep": "mine"}],
    "PATCH /api/settings": [{"max_cards": 1}],
    "PATCH /api/preferences": [{"preferred_slots": {"tea": "evening"}}],
    "PUT /api/manual": [{"model_text": "Ben was here"}],
    "POST /api/import/preview": [{"tasks": [{"id": "t1", "title": "Ben was here"}]}],
    "POST /api/import": [{"tasks": [{"id": "t1", "title": "Ben was here"}]}],
}


@pytest.fixture
def ada(guarded, token_of):
    ada = token_of("ada")
    guarded.post("/api/import", content=json.dumps(ADAS), headers=ada).raise_for_status()
    guarded.post(f"/api/import?name={SECRET}.ics", content=CALENDAR, headers=ada).raise_for_status()
    for turn in (
        {"request_id": "adas-request"},
        {"planner_session_id": "named"},
        {"planner_session_id": SESSION},
    ):
        assert SECRET in guarded.post("/api/turn", json=turn, headers=ada).text
    return ada


def rows_of(planner, user):
    with planner.store.transaction() as connection:
        return {
            table.name: connection.execute(sa.select(table).where(table.c.user_id == user)).all()
            for table in metadata.tables.values()
            if "user_id" in table.c
        }


def calls(app):
    """Every route of the API. One that takes a body fails here until BODIES has one for it."""
    described = app.openapi()["paths"]
    for route in iter_route_contexts(app.routes):
        for method in route.methods or ():
            if route.path.startswith("/api"):
                name = f"{method} {route.path_format}"
                takes_body = "requestBody" in described[route.path_format][method.lower()]
                yield name, method, route.path_format.format(**IDS), BODIES[name] if takes_body else [None]


def test_no_route_shows_or_changes_another_users_data(guarded, planner, ada, token_of):
    before, draft = rows_of(planner, "ada"), guarded.get("/api/day", headers=ada).json()["draft"]
    called = set()
    for number, (name, method, path, bodies) in enumerate(calls(guarded.app)):
        ben = token_of(f"ben{number}")
        for body in bodies:
            answer = guarded.request(method, path, json=body, params=QUERY, headers=ben)
            assert answer.status_code in ((404,) if "{" in name else (200, 201, 204, 404, 422)), name
            assert SECRET not in answer.text, name
            assert "Abidjan" not in answer.text, name
        assert rows_of(planner, "ada") == before, name
        called.add(name)
    assert called > BODIES.keys()
    after = guarded.get("/api/day", headers=ada).json()["draft"]
    assert after | {"request_id": None} == draft | {"request_id": None}


def test_the_same_calls_do_reach_the_data_for_its_owner(guarded, ada):
    seen = {
        path
        for _, method, path, _ in calls(guarded.app)
        if method == "GET"
        and any(mark in guarded.get(path, params=QUERY, headers=ada).text for mark in (SECRET, "Abidjan"))
    }
    assert {path for _, method, path, _ in calls(guarded.app) if method == "GET"} - seen == {
        "/api/away",
        "/api/day/unclosed",
        "/api/health",
        "/api/holidays",
        "/api/links",
        "/api/changes",
        "/api/model",
    }


def test_on_loopback_the_configured_user_decides_and_not_the_body(client, planner):
    client.post("/api/turn", json={"user_id": "ada", "planning_brief": {"raw_text": "call the bank"}})
    assert (planner.current_session(user="ada"), bool(planner.current_session())) == (None, True)
