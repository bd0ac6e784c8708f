def test_leave_the_week_a_way_out_and_the_review(client):
    client.post("/api/tasks", json={"title": "Report", "minutes": 400, "due": "2026-03-24"})
    away = client.post("/api/away", json={"first": "2026-03-24", "last": "2026-03-25"}).json()
    assert (
        away
        == client.get("/api/away").json()
        == [{"first": "2026-03-24", "last": "2026-03-25", "part": "all"}]
    )
    week = client.get("/api/week").json()
    assert [day["available_minutes"] for day in week["days"][:4]] == [360, 0, 0, 360]
    way = f"/api/week/ways/{week['will_not_fit'][0]['ways_out'][0]['id']}"
    assert client.post(way).json()["capacity"]["planned_minutes"] == 400
    assert client.get("/api/week").json()["will_not_fit"] == [] and client.post(way).status_code == 404
    assert client.delete("/api/away", params={"first": "2026-03-24"}).json()[0]["first"] == "2026-03-25"
    client.post(
        "/api/turn", json={"action": "done", "card_ids": ["c1"], "minutes_spent": 200, "finished": True}
    )
    (timed,) = client.get("/api/review", params={"days": 1}).json()["estimates"]
    assert timed["spent_minutes"] / timed["estimate_minutes"] == 0.5
    assert client.get("/api/week", params={"days": 99}).status_code == 422
