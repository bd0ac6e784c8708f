"""Choosing the day, working through it and closing it."""

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    add_task,
    assert_accessible,
    open_menu,
    press,
    row,
    save,
    say,
    turn,
)


def test_cards_are_decided_by_keyboard_alone_and_the_focus_moves_on(visit, url, client):
    for title in ("Oil the gate", "Sweep the yard"):
        client.post("/api/tasks", json={"title": title, "planned_for": "2026-03-23"})
    page = visit(url)
    expect(page.locator("#say")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("li.card")).to_have_count(2)
    for _ in range(12):
        if page.evaluate("document.activeElement.matches('.accept')"):
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("li.card")).to_have_count(1)
    expect(page.locator("li.card .accept")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("summary")).to_have_text("Dismissed (1)")


def test_a_card_is_edited_dismissed_reopened_and_one_left_out_is_added(visit, url, client):
    client.post("/api/tasks", json={"title": "Oil the gate", "planned_for": "2026-03-23", "minutes": 20})
    client.post("/api/tasks", json={"title": "Prune the roses", "not_before": "2026-03-27"})
    client.post("/api/turn", json={})
    page = visit(url)
    gate = row(page, "card", "Oil the gate")
    press(gate, "Edit")
    page.fill("[name=minutes]", "35")
    press(page.locator("dialog"), "Save")
    expect(gate.locator(".changed del")).to_have_text("20 min")
    press(page.locator("#toast"), "Undo")
    expect(gate.locator(".changed del")).to_have_text("35 min")
    press(gate, "Dismiss")
    page.get_by_text("Dismissed (1)").click()
    press(page, "Reopen")
    press(page, "Add anyway: Prune the roses")
    expect(page.locator("li.card")).to_have_count(2)


def test_an_overloaded_day_names_its_risks_and_offers_to_put_things_off(visit, url, client):
    client.post("/api/tasks", json={"title": "Write the thesis", "due": "2026-03-24", "minutes": 3000})
    client.post("/api/turn", json={})
    client.post("/api/turn", json={"action": "add", "card": {"title": "Paint the shed", "minutes": 200}})
    page = visit(url)
    expect(page.locator("[data-code=deadline_at_risk]")).to_contain_text("Write the thesis")
    expect(page.locator(".capacity .over")).to_be_visible()
    assert_accessible(page)
    press(page.locator("[data-code=over_capacity]"), "off for a day")
    expect(page.locator(".capacity .over")).to_have_count(0)
    press(page.locator("li.card"), "Accept")
    expect(page.locator(".earlier summary")).to_contain_text("Write the thesis")
    expect(page.locator("[data-code=deadline_at_risk]")).to_be_hidden()


def test_what_is_left_in_the_evening_is_not_drawn_as_an_overload(visit, url, client, planner):
    client.post("/api/turn", json={"planning_brief": {"raw_text": "call the bank"}})
    client.post("/api/turn", json={"action": "accept", "card_ids": ["all"]})
    planner.instant = "2026-03-23T19:00:00+00:00"
    page = visit(url)
    expect(page.locator(".capacity")).to_contain_text("No working time left")
    expect(page.locator(".capacity .over")).to_have_count(0)


def test_overdue_tasks_without_a_card_are_finished_or_added_from_their_notice(visit, url, client):
    for title in ("Claim the fare", "Return the drill to the neighbour who lent it " * 3):
        client.post("/api/tasks", json={"title": title, "due": "2026-03-20", "minutes": 40})
    client.patch("/api/settings", json={"daily_minutes": 30})
    client.post("/api/turn", json={})
    page = visit(url, viewport={"width": 340, "height": 700})
    notice = page.locator("[data-code=overdue]")
    expect(notice.get_by_role("button")).to_have_count(2)
    assert_accessible(page)
    press(notice, "Claim the fare")
    press(page.locator("dialog"), "Already done")
    expect(row(page, "step.done", "Claim the fare")).to_be_visible()
    assert client.get("/api/tasks/t1").json()["status"] == "completed"
    assert client.get("/api/day").json()["draft"]["capacity"]["available_minutes"] == 30
    press(notice, "Add anyway")
    expect(row(page, "card", "Return the drill")).to_be_visible()
    expect(notice).to_have_count(0)


def test_an_evening_settles_what_is_overdue_keeps_what_was_asked_for_and_offers_tomorrow(
    visit, url, client, planner
):
    client.post("/api/tasks", json={"title": "Return the drill", "due": "2026-01-05"})
    planner.instant = "2026-03-23T19:00:00+00:00"
    page = visit(url)
    say(page, "call the bank and post the parcel")
    press(page.locator("[data-code=stale_overdue]"), "Let go")
    expect(page.locator("[data-code=stale_overdue]")).to_have_count(0)
    assert client.get("/api/tasks/t1").json()["status"] == "abandoned"
    expect(page.locator("[data-code=after_hours] a")).to_have_text("Plan tomorrow")
    press(page.locator("li.card"), "Accept")
    press(page.locator(".checklist"), "Close the day")
    page.locator("dialog .primary").click()
    expect(page.locator("#toast p")).to_have_text("Closed the day")
    page.locator(".review a").click()
    expect(page.locator("h1")).to_have_text("Tuesday, 24 March")
    say(page, "")
    expect(page.locator("li.card")).to_have_count(2)
    planner.instant = "2026-03-24T08:00:00+00:00"
    page.reload()
    expect(page.locator("li.card .reason").first).to_contain_text("yesterday")


def test_accepting_all_leaves_no_tick_under_the_next_enter_and_logged_time_can_be_corrected(
    visit, url, client
):
    add_task(client, "Oil the gate", minutes=120)
    add_task(client, "Sweep the yard")
    turn(client)
    page = visit(url)
    page.get_by_role("button", name="Accept all").press("Enter")
    gate = row(page, "step", "Oil the gate")
    expect(gate).to_be_visible()
    expect(page.locator("button:focus")).to_have_count(0)

    open_menu(gate, "Log time")
    page.fill("[name=spent]", "99999")
    press(page.locator("dialog"), "Save")
    expect(page.locator("[name=spent]:invalid")).to_be_visible()
    page.fill("[name=spent]", "450")
    save(page)
    open_menu(gate, "Correct the time")
    page.fill("[name=spent]", "45")
    save(page)
    assert client.get("/api/tasks/t1").json()["minutes_done"] == 45
    gate.locator(".tick").click()
    expect(row(page, "step.done", "Oil the gate")).to_be_visible()
    press(page.locator("#toast"), "Undo")
    expect(row(page, "step.todo", "Oil the gate")).to_be_visible()


def test_a_day_that_was_left_open_is_offered_and_can_be_closed(visit, url, client, planner):
    add_task(client, "Oil the gate")
    turn(client)
    turn(client, "accept", card_ids=["all"])
    planner.instant = "2026-03-24T08:00:00+00:00"
    page = visit(url)
    expect(page.locator("[data-code=unclosed]")).to_contain_text("Yesterday was never closed")
    page.click("[data-code=unclosed] a")
    press(page, "Close the day")
    page.get_by_label("It’s done").check()
    save(page)
    assert client.get("/api/tasks/t1").json()["status"] == "completed"
    page.get_by_role("link", name="The day after").click()
    expect(page.locator("h1")).to_have_text("Tuesday, 24 March")
    expect(page.locator("[data-code=unclosed]")).to_have_count(0)


def test_a_past_day_gives_no_advice_and_offers_no_more_work(visit, url, client, planner):
    add_task(client, "Write the thesis", due="2026-03-24", minutes=3000)
    add_task(client, "Prune the roses", planned_for=None, not_before="2026-03-27")
    turn(client)
    turn(client, "accept", card_ids=["all"])
    page = visit(f"{url}/#today/2026-03-23")
    advice = page.locator("[data-code=deadline_at_risk], .left-out, .outlook")
    expect(advice).to_have_count(3)
    planner.instant = "2026-03-24T08:00:00+00:00"
    page.reload()
    expect(row(page, "step", "Write the thesis")).to_be_visible()
    expect(advice).to_have_count(0)


@pytest.mark.parametrize(
    ("date", "choice", "moved_to"),
    [("2026-03-27", "Next workday", "2026-03-30"), ("2026-03-28", "Next day", "2026-03-29")],
)
def test_closing_moves_work_to_the_day_that_its_choice_names(
    visit, url, client, planner, date, choice, moved_to
):
    planner.instant = f"{date}T09:00:00+00:00"
    add_task(client, "Oil the gate", planned_for=date)
    turn(client)
    turn(client, "accept", card_ids=["all"])
    page = visit(url)
    press(page, "Close the day")
    page.get_by_label(choice).check()
    save(page)
    assert client.get("/api/tasks/t1").json()["planned_for"] == moved_to


def test_taking_a_tick_back_leaves_the_focus_on_that_task(visit, url, client):
    for title in ("Oil the gate", "Sweep the yard"):
        add_task(client, title)
    turn(client)
    turn(client, "accept", card_ids=["all"])
    turn(client, "done", card_ids=["t1"])
    page = visit(url)
    page.get_by_role("button", name="Reopen: Oil the gate").press("Enter")
    expect(page.get_by_role("button", name="Done: Oil the gate")).to_be_focused()
