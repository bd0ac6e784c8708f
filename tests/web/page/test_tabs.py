"""Several tabs, changes made elsewhere, reloads and lost answers."""

from playwright.sync_api import expect

from daydraft.sources.sync import links
from daydraft.sources.sync.link_model import WriteOptions
from daydraft.store import tokens
from daydraft.web.access import Access
from tests.support.page import (
    TEXT,
    add_task,
    go,
    look_elsewhere,
    press,
    row,
    say,
    turn,
)
from tests.support.web import serving


def test_a_lost_answer_is_retried_without_applying_the_turn_twice(visit, url, client):
    client.post("/api/turn", json={})
    page = visit(url, expected="ERR_FAILED")
    page.route("**/turn/stream", lambda route: (route.fetch(), route.abort()), times=1)
    say(page, "add water the ferns")
    expect(page.locator("#toast")).to_contain_text("isn’t answering")
    expect(page.locator("#say")).to_have_value("add water the ferns")
    press(page, "Try again")
    expect(page.locator("#say")).to_have_value("")
    expect(page.locator("li.card")).to_have_count(1)
    assert client.get("/api/day").json()["draft"]["revision"] == 2


def test_a_second_tab_follows_the_first_and_a_stale_one_overwrites_nothing(visit, url, client):
    first = visit(url)
    second = first.context.new_page()
    second.goto(url)
    second.fill("#say", "add water the ferns")
    say(first, "call the bank")
    expect(second.locator("li.card")).to_have_count(1)
    second.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    second.wait_for_timeout(300)
    client.post("/api/turn", json={"action": "add", "card": {"title": "From the terminal"}})
    second.evaluate("document.querySelector('.composer').requestSubmit()")
    expect(second.locator("#toast")).to_contain_text("changed somewhere else")
    expect(second.locator("li.card")).to_have_count(2)
    second.press("#say", "Enter")
    expect(second.locator("li.card")).to_have_count(3)


def test_what_is_kept_in_one_tab_reaches_the_day_and_the_list_in_others(visit, url, client):
    client.post("/api/turn", json={})
    today = visit(url)
    today.fill("#say", "half a thought")
    listing, adding = today.context.new_page(), today.context.new_page()
    for page in (listing, adding):
        page.goto(f"{url}/#tasks")
    listing.get_by_role("searchbox").fill("gate")
    adding.get_by_role("textbox", name="Add a task").fill("oil the gate today")
    adding.keyboard.press("Enter")
    expect(row(today, "card", "oil the gate")).to_be_visible()
    expect(today.locator("#say")).to_have_value("half a thought")
    expect(row(listing, "step", "oil the gate")).to_be_visible()
    expect(listing.get_by_role("searchbox")).to_have_value("gate")


def test_a_reload_keeps_a_brief_being_rewritten_and_asks_before_losing_a_form(visit, url, client):
    client.post("/api/turn", json={"planning_brief": {"raw_text": "call the bank"}})
    page = visit(url)
    page.click('[data-key="day:more"]')
    press(page, TEXT["en"]["today"]["rewrite"])
    page.fill("#say", "post the parcel")
    page.reload()
    page.press("#say", "Enter")
    expect(page.locator(".brief")).to_contain_text("post the parcel")

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    press(page.locator("li.card"), "Edit")
    page.fill("[name=minutes]", "35")
    page.reload()
    assert asked == ["beforeunload"]
    press(page.locator("li.card"), "Edit")
    page.fill("[name=minutes]", "35")
    press(page.locator("dialog"), "Save")
    expect(page.locator("dialog")).to_have_count(0)
    page.reload()
    expect(page.locator("li.card").first).to_contain_text("35 min")
    assert asked == ["beforeunload"]


def test_the_page_asks_for_a_token_takes_the_browsers_zone_and_notices_a_revocation(visit, planner):
    token, secret = tokens.create(planner.store, "ada")
    with serving(planner, Access(require_tokens=True)) as url:
        page = visit(url, expected="401", timezone_id="Pacific/Kiritimati")
        for typed, shown in (("dd_wrong", "isn’t valid"), (secret, "Good evening")):
            page.get_by_label("Access token").fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text(shown)
        tokens.revoke(planner.store, token.id)
        say(page, "call the bank")
        expect(page.locator("main")).to_contain_text("revoked")
        page.close()


def test_the_page_follows_a_linked_file_and_other_programs_by_itself(visit, url, client, planner, tmp_path):
    todo = tmp_path / "todo.txt"
    todo.write_text("Pay the rent due:2026-03-23\n")
    links.add(planner.store, planner.user, [str(todo)], now=planner.now())
    turn(client)
    turn(client, "accept", card_ids=["all"])
    page = visit(url)
    page.fill("#say", "half a thought")
    todo.write_text("x 2026-03-23 Pay the rent due:2026-03-23\n")
    expect(row(page, "step.done", "Pay the rent")).to_be_visible()
    add_task(client, "Oil the gate")
    look_elsewhere(page)
    expect(row(page, "card", "Oil the gate")).to_be_visible()
    expect(page.locator("#say")).to_have_value("half a thought")
    expect(page.locator("#say")).to_be_focused()
    # The page's own refresh does not stand between the user and their last change.
    turn(client, "undo")
    assert client.get("/api/tasks?search=gate").json()["total"] == 0


def test_a_conflict_with_a_linked_file_is_settled_by_a_button(visit, url, client, planner, tmp_path):
    todo = tmp_path / "todo.txt"
    todo.write_text("Pay the rent due:2026-03-27\n")
    links.add(planner.store, planner.user, [str(todo)], now=planner.now(), writing=WriteOptions(write=True))
    todo.write_text("Pay the rent due:2026-03-26\n")
    client.patch("/api/tasks/t1", json={"due": "2026-03-25"})
    client.post("/api/links/sync")
    page = visit(f"{url}/#settings")
    expect(page.locator(".links")).to_contain_text("Needs your choice")
    go(page, "today")
    expect(page.locator("[data-code=sync_conflict]")).to_contain_text("Keep theirs: Thursday")
    press(page, "Keep mine: Wednesday")
    expect(page.locator("[data-code=sync_conflict]")).to_have_count(0)
    go(page, "settings")
    press(page, "Sync now")
    expect(page.locator(".links")).to_contain_text("Up to date")
    assert todo.read_text() == "Pay the rent due:2026-03-25\n"


def test_signing_out_signs_out_every_tab(visit, planner):
    _, secret = tokens.create(planner.store, "ada")
    with serving(planner, Access(require_tokens=True)) as url:
        first = visit(url)
        first.get_by_label("Access token").fill(secret)
        first.keyboard.press("Enter")
        go(first, "settings")
        second = first.context.new_page()
        second.goto(url)
        second.fill("#say", "a private thought")
        press(first, "Sign out")
        expect(second.get_by_label("Access token")).to_be_visible()
        assert second.evaluate("JSON.stringify([localStorage, sessionStorage])").count("private") == 0
        first.context.close()


def test_an_open_page_asks_for_a_token_once_the_server_requires_one(visit, url, planner):
    page = visit(url, expected="401")
    expect(page.locator(".welcome")).to_be_visible()
    with serving(planner, Access(require_tokens=True)) as guarded:
        page.route(
            "**/api/**", lambda r: r.fulfill(response=r.fetch(url=r.request.url.replace(url, guarded)))
        )
        with page.expect_event("load"):
            look_elsewhere(page)
        expect(page.get_by_label("Access token")).to_be_visible()
        page.unroute_all(behavior="wait")
