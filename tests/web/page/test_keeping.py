"""Tasks, templates, goals and the manual."""

from playwright.sync_api import expect

from tests.support.page import (
    add_task,
    assert_accessible,
    go,
    press,
    row,
    save,
)


def test_what_is_kept_on_the_page_reaches_the_open_draft(visit, url, client):
    client.post("/api/turn", json={})
    page = visit(url)
    go(page, "tasks")
    page.get_by_role("textbox", name="Add a task").fill("oil the gate today")
    page.keyboard.press("Enter")
    page.locator(".name").click()
    page.fill("[name=minutes]", "25")
    press(page.locator("dialog"), "Save")
    expect(page.locator("li.step")).to_contain_text("25 min")
    for view, field, words in (("templates", "item", "Read the post"), ("goals", "chain", "Buy seeds\nSow")):
        go(page, view)
        press(page, "New")
        page.fill("[name=title]", "Garden")
        page.locator(f"[name={field}]").first.fill(words)
        press(page.locator("dialog"), "Save")
        expect(page.locator(".tile h2")).to_have_text("Garden")
    go(page, "manual")
    page.fill("textarea", "I write best before lunch.")
    press(page, "Save")
    expect(page.locator(".understood")).to_have_count(1)
    go(page, "settings")
    page.fill("[name=daily_minutes]", "4.5")
    page.keyboard.press("Tab")
    expect(page.locator("#toast")).to_have_text("Saved")
    go(page, "today")
    expect(page.locator(".capacity")).to_contain_text("of 4 h 30 min")
    for title in ("oil the gate", "Read the post", "Buy seeds"):
        expect(row(page, "card", title)).to_be_visible()


def test_a_task_is_added_once_found_by_tag_and_its_tick_undone(visit, url, client):
    page = visit(url, expected="ERR_FAILED")
    go(page, "tasks")
    expect(page.locator(".blank h2")).to_have_text("No tasks yet")
    page.route("**/api/tasks", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_role("textbox", name="Add a task").fill("oil the gate")
    page.keyboard.press("Enter")
    press(page, "Try again")
    expect(page.locator("#toast")).to_contain_text("Added")
    assert client.get("/api/tasks").json()["total"] == 1
    page.locator(".tick").click()
    expect(page.locator(".blank h2")).to_have_text("All done")

    add_task(client, "Pay the rent", planned_for=None, due="2026-03-23", repeat="FREQ=MONTHLY", tags=["home"])
    page.get_by_role("searchbox").fill("#home")
    press(page, "Done: Pay the rent")
    expect(page.locator("#toast")).to_contain_text("23 Apr")
    press(page.locator("#toast"), "Undo")
    expect(page.locator("li.step")).to_contain_text("Due today")


def test_the_task_form_loses_nothing_that_was_typed(visit, url, client):
    add_task(client, "Oil the gate", at="15:00")
    page = visit(f"{url}/#tasks")
    page.locator(".name").click()
    page.fill("[name=planned_for]", "")
    page.fill("[name=due_time]", "17:00")
    page.get_by_label("Evening").check()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.locator("dialog .problem")).to_contain_text("not saved yet")
    press(page.locator("dialog"), "Save")
    expect(page.locator("dialog .problem")).to_contain_text("needs its day")
    assert_accessible(page)
    page.fill("[name=due]", "2026-03-27")
    save(page)
    task = client.get("/api/tasks/t1").json()
    assert (task["planned_for"], task["start"], task["slot"]) == (None, None, "evening")
    assert task["due"].startswith("2026-03-27T17:00")


def test_a_weekly_template_names_its_day_and_an_empty_one_is_refused(visit, url, client):
    client.post(
        "/api/templates", json={"title": "Bins", "repeat": "FREQ=WEEKLY", "items": [{"title": "Glass"}]}
    )
    page = visit(f"{url}/#templates")
    expect(page.locator(".tile header .hint")).to_have_text("Every Mon")
    press(page, "New template")
    page.fill("[name=title]", "Nothing")
    press(page.locator("dialog"), "Save")
    expect(page.locator("dialog .problem")).to_contain_text("at least one item")


def test_unsaved_text_in_the_manual_is_merged_with_what_was_saved_before_a_reload(visit, url, client):
    client.put("/api/manual", json={"model_text": "No gym on Mondays."})
    page = visit(f"{url}/#manual")
    page.fill("textarea", "I write best before lunch.")
    client.put("/api/manual", json={"model_text": "No gym on Mondays.\nAt most four things a day."})
    page.reload()
    press(page, "Save")
    expect(page.locator("#toast")).to_contain_text("changed somewhere else")
    press(page, "Save")
    expect(page.locator("#toast")).to_have_text("Saved")
    saved = client.get("/api/manual").json()["model_text"]
    assert saved == "I write best before lunch.\nAt most four things a day."


def test_a_repeat_reads_as_words_and_passes_through_the_form_unchanged(visit, url, client):
    words = {
        "FREQ=WEEKLY;BYDAY=MO,TH;UNTIL=20260427": "Every Mon, Thu until 27 Apr",
        "DTSTART:20260323\nRRULE:FREQ=DAILY;COUNT=3": "Every day, 3 times in all",
        "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;UNTIL=20270101T235959Z": "Every workday until 1 Jan 2027",
        "FREQ=DAILY;INTERVAL=3;UNTIL=20260427T160000Z": "Every 3 days until 28 Apr",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO": "Every 2 weeks on Mon",
        "FREQ=MONTHLY;BYDAY=4MO;COUNT=2": "Custom repeat",
    }
    client.patch("/api/settings", json={"timezone": "Asia/Shanghai"})
    tasks = [add_task(client, f"Chore {at}", repeat=rule) for at, rule in enumerate(words)]
    page = visit(f"{url}/#tasks")
    for task, said in zip(tasks, words.values(), strict=True):
        expect(row(page, "step", task["title"]).locator(".facts span").last).to_have_text(said)
        row(page, "step", task["title"]).locator(".name").click()
        expect(page.locator("[name=repeat] :checked")).to_have_text(said)
        page.fill("[name=notes]", "Side gate")
        save(page)
        saved = client.get(f"/api/tasks/{task['id']}").json()
        assert (saved["notes"], saved["repeat"]) == ("Side gate", task["repeat"])
    press(page, "中文")
    expect(row(page, "step", "Chore 0")).to_contain_text("每周一、周四，到4月27日为止")


def test_what_has_nothing_to_measure_gets_no_figure(visit, url, client):
    client.post("/api/goals", json={"title": "Calm", "chain": ["meditate every day"]})
    client.post("/api/goals", json={"title": "Race", "chain": ["stretch every day", "buy shoes"]})
    client.post(f"/api/tasks/{add_task(client, 'Oil the gate')['id']}/done")
    page = visit(f"{url}/#goals")
    expect(page.locator(".tile header .facts span", has_text="done")).to_have_text(["0 of 1 done"])
    expect(page.locator(".meter")).to_have_count(1)
    go(page, "review")
    expect(page.locator(".goal-rows li > p:first-child")).to_have_text(["Race"])
    expect(page.locator(".figures strong")).to_have_text(["1"])
    expect(page.locator(".plot")).to_have_count(0)


def test_the_task_form_asks_before_it_saves_over_a_change_made_elsewhere(visit, url, client):
    add_task(client, "Oil the gate", notes="Front gate", due="2026-03-27T17:00")
    page = visit(f"{url}/#tasks", expected="409")
    page.locator(".name").click()
    page.fill("[name=notes]", "Side gate")
    client.patch("/api/tasks/t1", json={"notes": "Back gate"})
    press(page.locator("dialog"), "Save")
    expect(page.locator("dialog .problem")).to_contain_text("changed elsewhere")
    assert client.get("/api/tasks/t1").json()["notes"] == "Back gate"
    save(page)
    assert client.get("/api/tasks/t1").json()["notes"] == "Side gate"

    page.locator(".name").click()
    page.fill("[name=due]", "2026-03-30")
    page.fill("[name=minutes]", "20")
    client.patch("/api/tasks/t1", json={"priority": "high"})
    save(page)
    task = client.get("/api/tasks/t1").json()
    assert (task["due"][:16], task["minutes"], task["priority"]) == ("2026-03-30T17:00", 20, "high")
