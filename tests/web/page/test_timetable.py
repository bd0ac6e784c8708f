"""The day column, the week and the review."""

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    add_task,
    assert_accessible,
    press,
    save,
    turn,
)

HOUR_PIXELS = 57


@pytest.fixture
def busy_day(client):
    meeting = {"title": "Design review", "start": "2026-03-23T14:00:00", "end": "2026-03-23T15:00:00"}
    client.post("/api/import?name=day.json", json={"version": 1, "events": [meeting]})
    add_task(client, "Oil the gate", minutes=60)
    turn(client)


def block(page, title):
    return page.locator(".block", has_text=title)


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pinned(client):
    return [
        b["start"][11:16]
        for b in client.get("/api/day").json()["draft"]["timeline"]
        if b["card_id"] and b["pinned"]
    ]


def test_a_block_is_moved_by_mouse_and_by_keyboard_and_a_meeting_is_changed(visit, url, client, busy_day):
    page = visit(url)
    gate = block(page, "Oil the gate")
    expect(page.locator(".now")).to_have_text("08:30")
    expect(gate).to_contain_text("09:00–10:00")
    x, y = centre(gate)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 2 * HOUR_PIXELS, steps=3)
    page.mouse.up()
    expect(gate.locator(".icon-pin")).to_be_visible()
    assert pinned(client) == ["11:00"]

    for key in ("ArrowDown", "ArrowDown", "Enter"):
        gate.press(key)
    expect(page.locator("#toast")).to_contain_text("11:30")
    expect(gate).to_be_focused()
    gate.press("Enter")
    page.fill("[name=start]", "08:00")
    page.locator("dialog .primary").click()
    expect(page.locator("dialog .problem")).to_contain_text("08:00")
    page.fill("[name=start]", "14:30")
    save(page)
    expect(page.locator("#toast .note")).to_contain_text("Design review")
    assert_accessible(page)

    block(page, "Design review").click()
    page.fill("[name=start]", "16:00")
    expect(page.locator("[name=end]")).to_have_value("17:00")
    page.fill("[name=end]", "16:50")
    save(page)
    expect(block(page, "Design review")).to_contain_text("16:00–16:50")
    for use, shown in (("Skip it", "skipped"), ("Use as focus time", "focus time")):
        page.locator(".timeline button", has_text="Design review").click()
        page.get_by_label(use).check()
        save(page)
        expect(page.locator(".set-aside")).to_contain_text(shown)
    page.click(".set-aside button")
    press(page, "As in the calendar")
    expect(block(page, "Design review")).to_contain_text("14:00–15:00")
    gate.click()
    press(page, "Unpin")
    expect(gate.locator(".icon-pin")).to_have_count(0)


def test_a_block_is_moved_by_its_grip_on_a_phone(visit, url, client, busy_day):
    page = visit(url, viewport={"width": 340, "height": 700}, has_touch=True, is_mobile=True)
    page.locator(".timeline").scroll_into_view_if_needed()
    x, y = centre(block(page, "Oil the gate").locator(".grip"))
    screen = page.context.new_cdp_session(page)
    for kind, down in (("touchStart", 0), ("touchMove", HOUR_PIXELS / 2), ("touchMove", HOUR_PIXELS)):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + down}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".icon-pin")).to_be_visible()
    assert pinned(client) == ["10:00"]


def test_leave_shows_what_will_not_fit_and_a_way_out_takes_one_step(visit, url, client):
    add_task(client, "Write the report", planned_for=None, due="2026-03-25", minutes=780)
    page = visit(f"{url}/#week", color_scheme="dark")
    expect(page.locator(".deadlines tbody th")).to_contain_text("Write the report")
    expect(page.locator(".shortfalls")).to_have_count(0)
    press(page, "Add days away")
    save(page)
    expect(page.locator("[data-date='2026-03-24']")).to_contain_text("Away")
    expect(page.locator(".shortfalls")).to_contain_text("Write the report is 1 h short")
    assert_accessible(page)
    page.locator(".shortfalls button").first.click()
    expect(page.locator("#toast")).to_contain_text("Done:")
    expect(page.locator(".shortfalls")).to_have_count(0)
    press(page.locator("#toast"), "Undo")
    expect(page.locator(".shortfalls")).to_be_visible()
    press(page.locator("section.away"), "Remove")
    expect(page.locator(".shortfalls")).to_have_count(0)


def test_the_review_charts_what_was_done(visit, url, client):
    add_task(client, "Oil the gate", minutes=30, project="garden")
    add_task(client, "Sweep the yard", minutes=20)
    turn(client)
    turn(client, "accept", card_ids=["all"])
    turn(client, "done", card_ids=["t1"], minutes_spent=45)
    page = visit(f"{url}/#review")
    expect(page.locator(".figures")).to_contain_text("1 of 2")
    expect(page.get_by_role("img", name="1 of 2 done, 45 min spent of 50 min planned")).to_be_visible()
    expect(page.locator(".estimates li")).to_have_text("Oil the gate30 min → 45 min")
    expect(page.locator(".projects li")).to_have_text("garden45 min")
    assert_accessible(page)
    page.get_by_label("30 days").check()
    expect(page.locator(".columns li")).to_have_count(30)
