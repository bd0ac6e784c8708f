"""Driving the page in a browser."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from daydraft.web.app import PAGE

TEXT = {lang: json.loads((PAGE / "text" / f"{lang}.json").read_text("utf-8")) for lang in ("en", "zh")}


def assert_accessible(page):
    found = Axe().run(page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def say(page, text):
    page.fill("#say", text)
    page.press("#say", "Enter")


def row(page, kind, title):
    return page.locator(f"li.{kind}").filter(has=page.locator("h3, .name", has_text=title))


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def go(page, view):
    page.click(f'nav a[href="#{view}"]')
    expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#{view}")


def open_menu(scope, entry):
    press(scope, "More")
    scope.page.locator(".menu:popover-open").get_by_role("button", name=entry).click()


def save(page):
    page.locator("dialog .primary").click()
    expect(page.locator("dialog")).to_have_count(0)


def look_elsewhere(page):
    """A return to the window looks for changes at once, where the page would otherwise wait for its timer."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def add_task(client, title, **fields):
    return client.post("/api/tasks", json={"title": title, "planned_for": "2026-03-23"} | fields).json()


def turn(client, action="plan", **fields):
    result = client.post("/api/turn", json={"action": action, **fields}).json()
    assert result["error"] is None
    return result
