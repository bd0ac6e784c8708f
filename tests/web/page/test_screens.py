"""What holds on every screen: it is accessible, fits a phone, and has its words in both languages."""

import re

import pytest
from playwright.sync_api import expect

from daydraft.web.app import PAGE
from tests.support.page import (
    TEXT,
    add_task,
    assert_accessible,
    go,
    press,
    turn,
)


def test_the_sample_week_is_accessible_in_every_view_on_a_phone_and_leaves_no_card_behind(visit, url):
    page = visit(url, viewport={"width": 340, "height": 700}, has_touch=True, is_mobile=True)
    expect(page.locator(".welcome")).to_be_visible()
    assert_accessible(page)
    press(page, "Try a sample week")
    press(page.locator("li.card"), "More")
    expect(page.locator(".menu:popover-open")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    press(page.locator("li.card"), "Edit")
    assert_accessible(page)
    page.keyboard.press("Escape")
    for view in ("today", "week", "review", "tasks", "templates", "goals", "manual", "settings"):
        go(page, view)
        assert_accessible(page)
    go(page, "today")
    press(page, "Accept all")
    expect(page.locator(".checklist")).to_be_visible()
    press(page, "Remove the sample")
    expect(page.locator("[data-code=empty_store]")).to_be_visible()
    expect(page.locator("li.card, li.step")).to_have_count(0)


def test_markup_in_a_title_stays_text(visit, url, client):
    title = '<img src=x onerror="document.title=1"><b>bold</b>'
    client.post("/api/tasks", json={"title": title, "planned_for": "2026-03-23"})
    client.post("/api/turn", json={})
    page = visit(url)
    expect(page.locator("li.card h3")).to_have_text(title)
    go(page, "tasks")
    expect(page.locator(".name")).to_have_text(title)
    expect(page.locator("main img, main b")).to_have_count(0)


def lines(table, prefix=""):
    for key, value in table.items():
        yield from lines(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def test_both_languages_have_every_line_that_the_scripts_name_with_the_same_blanks():
    en, zh = ({key: set(re.findall(r"\{\w+\}", str(line))) for key, line in lines(t)} for t in TEXT.values())
    assert en == zh
    scripts = "".join(file.read_text("utf-8") for file in PAGE.rglob("*.js"))
    named = set(re.findall(r'\bt\("([\w.]+)"', scripts))
    assert len(named) > 100
    assert {name for name in named if not any(f"{key}.".startswith(f"{name}.") for key in en)} == set()


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_no_word_of_the_date_is_broken_on_a_phone(visit, url, client, planner, locale):
    planner.instant = "2026-09-30T09:00:00+00:00"
    add_task(client, "Oil the gate", planned_for="2026-09-30")
    turn(client)
    turn(client, "accept", card_ids=["all"])
    page = visit(url, locale=locale, viewport={"width": 340, "height": 700}, has_touch=True)
    expect(page.locator("h1")).to_contain_text("30")
    lines_of_words = r"""({ firstChild: text }) => [...text.data.matchAll(/\S+/g)].map((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length;
    })"""
    assert set(page.locator("h1").evaluate(lines_of_words)) == {1}


def test_the_week_does_not_blame_a_lack_of_time_for_what_is_long_overdue(visit, url, client):
    client.post("/api/tasks", json={"title": "Return the drill", "due": "2026-01-05", "minutes": 20})
    expect(visit(f"{url}/#week").locator(".shortfalls li")).to_have_text(
        "Return the drill was due 5 Jan. It has 20 min left, and is not planned for any of these days."
    )
