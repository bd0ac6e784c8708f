from tests.support.cli import ok


def test_the_page_sees_a_conflict_settles_it_and_the_file_follows(client, tmp_path):
    (path := tmp_path / "todo.txt").write_text("Pay due:2026-03-25\n")
    ok("link", "--write", path)
    path.write_text("Pay due:2026-03-30\n")
    client.patch("/api/tasks/t1", json={"due": "2026-03-27"})
    assert client.post("/api/links/sync").json()["links"][0]["state"] == "conflict"
    [conflict] = client.get("/api/links").json()[0]["conflicts"]
    assert (conflict["mine"], conflict["theirs"]) == ("2026-03-27", "2026-03-30")
    assert client.post("/api/links/settle", json={"id": "t9", "keep": "mine"}).status_code == 404
    client.post("/api/links/settle", json={"id": conflict["id"], "keep": "mine"})
    assert client.post("/api/links/sync").json()["links"][0]["state"] == "in_step"
    assert path.read_text() == "Pay due:2026-03-27\n"
