"""The first visit, and bringing data in."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    TEXT,
    assert_accessible,
    go,
    press,
    row,
    say,
)
from tests.support.sources import calendar, meeting

STORIES = {
    "en": {
        "file": "(A) Send the invoice due:2026-03-23\nWater the ferns due:2026-03-24\n",
        "tasks": ["Send the invoice", "Water the ferns"],
        "brief": "call the bank this afternoon",
        "asked": re.compile("call the bank", re.IGNORECASE),
        "revision": "make the bank call 50 minutes",
    },
    "zh": {
        "file": "(A) 寄发票 due:2026-03-23\n给绿萝浇水 due:2026-03-24\n",
        "tasks": ["寄发票", "给绿萝浇水"],
        "brief": "下午去银行办卡",
        "asked": "银行办卡",
        "revision": "办卡改成50分钟",
    },
}


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("zh", "dark")])
def test_a_first_day_from_import_to_a_finished_task(visit, url, client, language, scheme):
    text, story = TEXT[language], STORIES[language]
    page = visit(url, locale=text["locale"], color_scheme=scheme)
    with page.expect_file_chooser() as chooser:
        press(page, text["welcome"]["import"])
    chooser.value.set_files({"name": "todo.txt", "mimeType": "text/plain", "buffer": story["file"].encode()})
    expect(page.locator("dialog")).to_contain_text(text["import"]["will"]["added"].format(count=2))
    page.locator("dialog .primary").click()
    expect(page.locator("li.card")).to_have_count(2)

    say(page, story["brief"])
    expect(page.locator("li.card")).to_have_count(3)
    press(row(page, "card", story["tasks"][0]), text["card"]["accept"])
    expect(row(page, "step", story["tasks"][0])).to_be_visible()

    say(page, story["revision"])
    fifty = text["duration"]["minutes"].format(m=50)
    expect(row(page, "card", story["asked"]).locator(".changed")).to_contain_text(fifty)
    assert_accessible(page)

    page.fill("#say", "half a thought")
    page.reload()
    expect(page.locator("#say")).to_have_value("half a thought")
    expect(row(page, "card", story["asked"]).locator(".changed")).to_contain_text(fifty)
    expect(page.locator(".changes")).to_contain_text(fifty)

    row(page, "step", story["tasks"][0]).locator(".tick").click()
    expect(row(page, "step.done", story["tasks"][0])).to_be_visible()
    stored = client.get("/api/tasks?closed=true").json()["tasks"]
    assert [task["title"] for task in stored if task["status"] == "completed"] == story["tasks"][:1]
    row(page, "step", story["tasks"][0]).locator(".tick").click()
    expect(row(page, "step.todo", story["tasks"][0])).to_be_visible()


def test_a_file_dropped_on_the_page_is_imported(visit, url, client):
    page = visit(url)
    expect(page.locator(".welcome")).to_be_visible()
    dropped = page.evaluate_handle("new DataTransfer()")
    dropped.evaluate("(data, text) => data.items.add(new File([text], 'todo.txt'))", STORIES["en"]["file"])
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(page.locator("dialog")).to_contain_text(TEXT["en"]["import"]["will"]["added"].format(count=2))
    page.locator("dialog .primary").click()
    expect(page.locator("#toast")).to_contain_text("2 added")
    assert [task["title"] for task in client.get("/api/tasks").json()["tasks"]] == STORIES["en"]["tasks"]


def choose_file(page, name, text):
    go(page, "settings")
    with page.expect_file_chooser() as chooser:
        press(page, TEXT["en"]["import"]["choose"])
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    return page.locator("dialog")


def test_an_import_asks_with_controls_shows_a_preview_and_can_be_undone(visit, url, client):
    page = visit(url)
    sheet = choose_file(page, "list.csv", "Aufgabe,Due,Estimate,Phase\nSteuer,03/04/2026,2,\nAlt,,1,Done\n")
    expect(sheet.locator(".primary")).to_be_disabled()
    sheet.get_by_label("Which column holds the tasks?").select_option("Aufgabe")
    sheet.get_by_label("Hours").check()
    sheet.get_by_label("The day").check()
    expect(sheet.locator(".import-items li").first).to_contain_text("3 Apr · 2 h")
    sheet.locator("select[name=Phase]").first.select_option("status")
    expect(sheet.locator(".import-items li").last).to_contain_text("already closed")
    assert_accessible(page)
    assert client.get("/api/tasks").json()["tasks"] == []
    sheet.locator(".primary").click()
    expect(page.locator("#toast")).to_contain_text("2 added")
    [task] = client.get("/api/tasks").json()["tasks"]
    assert (task["title"], task["due"], task["minutes"]) == ("Steuer", "2026-04-03", 120)
    with page.expect_response("**/api/turn"):
        press(page.locator("#toast"), "Undo")
    assert client.get("/api/export").json()["tasks"] == []

    choose_file(page, "team.ics", calendar(meeting("Review", "20260323T1000", "20260323T1100"))).locator(
        ".primary"
    ).click()
    press(page, "Remove meetings: team.ics")
    expect(page.locator("#toast")).to_contain_text("Removed")
    assert client.get("/api/export").json()["events"] == []


def test_the_first_visit_sets_hours_and_holidays_and_names_the_commands(visit, url, client):
    page = visit(url, locale="de-DE")
    page.fill("[name=day_start]", "08:00")
    expect(page.locator("[name=holidays] option").nth(1)).to_have_text("Germany")
    page.select_option("[name=holidays]", "DE")
    with page.expect_response(lambda response: "DE-BY" in (response.request.post_data or "")):
        page.select_option("[name=region]", "BY")
    settings = client.get("/api/settings").json()
    assert (settings["day_start"], settings["holidays"]) == ("08:00", "DE-BY")
    page.get_by_text("Link your own tools").click()
    expect(page.locator("code", has_text="daydraft model")).to_be_visible()
    go(page, "settings")
    expect(page.locator("[name=region]")).to_have_value("BY")
    expect(page.locator(".group-engine h3")).to_have_text("Read by built-in rules")
    expect(page.locator(".group-engine input, .group-links input")).to_have_count(0)
    page.fill("[name=break_minutes]", "15")
    with page.expect_response("**/api/settings"):
        page.keyboard.press("Tab")
    assert client.get("/api/settings").json()["break_minutes"] == 15


def test_the_first_visit_offers_the_holidays_of_the_zone_and_a_holiday_is_named(visit, url, client):
    client.patch("/api/settings", json={"timezone": None})
    page = visit(url, locale="zh-CN", timezone_id="Asia/Shanghai")
    with page.expect_response(lambda response: '"CN"' in (response.request.post_data or "")):
        press(page, "按中国的节假日安排")
    client.post("/api/tasks", json={"title": "Report", "due": "2026-03-20"})
    page.goto(f"{url.partition('/#')[0].rstrip('/')}/#today/2026-10-01")
    expect(page.locator(".eyebrow")).to_contain_text("国庆节")
    go(page, "week")
    expect(page.locator(".shortfalls li")).to_contain_text("3月20日已到期")
