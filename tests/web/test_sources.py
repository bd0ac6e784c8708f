import json
from urllib.parse import quote

import pytest


def test_a_task_is_added_in_words_changed_finished_and_removed(client):
    task = client.post("/api/tasks", json={"text": "renew the permit, 40 min", "priority": "high"}).json()
    assert (task["minutes"], task["priority"]) == (40, "high")
    path = f"/api/tasks/{task['id']}"
    changed = client.patch(path, json={"due": "2026-03-27", "minutes": None}).json()
    assert (changed["due"], changed["minutes"], changed["priority"]) == ("2026-03-27", None, "high")
    assert client.post(f"{path}/done").json()["status"] == "completed"
    assert [client.get(f"/api/tasks?closed={closed}").json()["total"] for closed in (False, True)] == [0, 1]
    assert [client.delete(path).status_code for _ in range(2)] == [204, 404]


def test_an_id_never_matches_a_title(client):
    client.post("/api/tasks", json={"title": "Print part9"})
    client.post("/api/templates", json={"title": "Room9 checks"})
    assert [client.delete(path).status_code for path in ("/api/tasks/t9", "/api/templates/m9")] == [404, 404]


def test_an_imported_id_may_hold_slashes(client):
    client.post("/api/import", content=json.dumps({"tasks": [{"id": "work/a b?", "title": "Odd id"}]}))
    path = f"/api/tasks/{quote('work/a b?', safe='')}"
    assert client.post(f"{path}/done").json()["id"] == "work/a b?"


def test_the_list_is_searched_and_paged(client):
    for title in ("Buy tea", "Buy milk", "Sell the bike"):
        client.post("/api/tasks", json={"title": title})
    page = client.get("/api/tasks?search=buy&offset=1&limit=1").json()
    assert (page["total"], [task["title"] for task in page["tasks"]]) == (2, ["Buy milk"])


def test_a_long_overdue_task_can_be_rescheduled(client):
    client.post("/api/tasks", json={"title": "Return the drill", "due": "2026-01-05"})
    assert len(client.get("/api/overdue").json()) == 1
    settled = client.post("/api/overdue", json={"choice": "reschedule", "date": "2026-03-30"}).json()
    assert ([task["due"] for task in settled], client.get("/api/overdue").json()) == (["2026-03-30"], [])


def test_a_goal_reports_its_chain_as_steps_are_added_and_finished(client):
    client.post("/api/goals", json={"title": "Sail", "chain": ["Learn knots", "Pass the exam"]})
    client.post("/api/goals/p1/steps", json={"title": "Rent a boat", "depends_on": ["s2"]})
    progress = client.post("/api/goals/p1/steps/s1/done").json()["progress"]
    assert [step["title"] for step in progress["chain"]] == ["Pass the exam", "Rent a boat"]
    assert (progress["steps_done"], progress["steps_total"]) == (1, 3)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("POST", "/api/tasks", {"title": "x", "due": "soon"}, 422, "due: 'soon' is not an ISO date"),
        ("POST", "/api/tasks", {"title": "x" * 4001}, 413, "4000"),
        ("PATCH", "/api/settings", {"timezone": "Mars/Base"}, 422, "Mars/Base"),
        ("PUT", "/api/manual", {"model_text": "x" * 20_001}, 413, "20,000"),
        ("PUT", "/api/manual", {"text": "misspelt"}, 422, "model_text"),
        ("GET", "/api/day/export", None, 404, "2026-03-23"),
        ("PUT", "/api/tasks", None, 405, "Not Allowed"),
    ],
)
def test_bad_input_is_told_its_cause(client, method, path, body, status, named):
    failed = client.request(method, path, json=body)
    assert failed.status_code == status
    assert named in failed.json()["error"]["message"]


def test_an_upload_is_the_body_and_its_name_is_never_opened(client, tmp_path):
    private = tmp_path / "todo.txt"
    private.write_text("(A) On the server only\n")
    client.post("/api/import", params={"name": str(private)}, content="(A) In the upload\n")
    client.post("/api/import", params={"name": str(private)}, content=b"")
    assert [task["title"] for task in client.get("/api/tasks?closed=true").json()["tasks"]] == [
        "In the upload"
    ]


def test_a_dry_run_imports_nothing(client):
    report = client.post("/api/import?name=todo.txt&dry_run=true", content="(A) Sand the door\n").json()
    assert (report["added"], client.get("/api/tasks").json()["total"]) == (1, 0)


def test_an_export_restores_another_user(guarded, token_of):
    ada, ben = token_of("ada"), token_of("ben")
    guarded.post("/api/sample", headers=ada)
    exported = guarded.get("/api/export", headers=ada)
    guarded.post("/api/import", content=exported.content, headers=ben)
    assert exported.json()["tasks"]
    assert guarded.get("/api/export", headers=ben).json()["tasks"] == exported.json()["tasks"]


def test_the_sample_goes_only_into_an_empty_library_and_comes_out_again(client):
    assert [client.post("/api/sample?language=zh").status_code for _ in range(2)] == [204, 409]
    client.delete("/api/sample")
    assert client.get("/api/day").json()["empty"] is True


def test_search_finds_tags_and_notes_but_no_part_of_an_id(client):
    client.post("/api/tasks", json={"title": "Pay the rent", "tags": ["home"], "notes": "IBAN in the drawer"})
    totals = {
        text: client.get("/api/tasks", params={"search": text}).json()["total"]
        for text in ("#home", "iban", "t1", "1", "#rent")
    }
    assert totals == {"#home": 1, "iban": 1, "t1": 1, "1": 0, "#rent": 0}


def test_a_step_that_is_sent_twice_is_added_once(client):
    goal = client.post("/api/goals", json={"title": "Garden"}).json()
    for _ in range(2):
        answer = client.post(f"/api/goals/{goal['id']}/steps", json={"text": "Buy seeds", "request_id": "r1"})
    assert [step["title"] for step in answer.json()["steps"]] == ["Buy seeds"]
