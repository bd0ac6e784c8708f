"""The page in a real browser, under its own content security policy."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from daydraft.store import tokens
from daydraft.web.access import Access
from daydraft.web.app import PAGE
from tests.support.sources import calendar, meeting
from tests.support.web import serving

TEXT = {lang: json.loads((PAGE / "text" / f"{lang}.json").read_text("utf-8")) for lang in ("en", "zh")}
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


@pytest.fixture
def visit(browser, url):
    """Opens the page. A console error or an uncaught exception fails the test unless it is expected.

    Taking `url` closes the pages before its server stops.
    """
    contexts, problems = [], []

    def visit(url, *, expected="(?!)", **options):
        defaults = {"locale": "en-US", "timezone_id": "UTC", "reduced_motion": "reduce"}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.on(
            "console", lambda m: m.type != "error" or re.search(expected, m.text) or problems.append(m)
        )
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("request", lambda r: r.url.startswith((url, "blob:", "data:")) or problems.append(r.url))
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert problems == []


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


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("zh", "dark")])
def test_a_first_day_from_import_to_a_finished_task(visit, url, client, language, scheme):
    text, story = TEXT[language], STORIES[language]
    page = visit(url, locale=text["locale"], color_scheme=scheme)
    with page.expect_file_chooser() as chooser:
        press(page, text["welcome"]["import"])
    chooser.value.set_files({"name": "todo.txt", "mimeType": "text/plain", "buffer": story["file"].encode()})
    expect(page.locator("dialog")).to_contain_text(text["import"]["will"]["added"].format(count=2))
    page.locator("dialog .primary").click()
    expect(page.locator("p.opening")).to_be_visible()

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
    for view in ("today", "tasks", "templates", "goals", "manual", "settings"):
        go(page, view)
        assert_accessible(page)
    go(page, "today")
    press(page, "Accept all")
    expect(page.locator(".checklist")).to_be_visible()
    press(page, "Remove the sample")
    expect(page.locator("[data-code=empty_store]")).to_be_visible()
    expect(page.locator("li.card, li.step")).to_have_count(0)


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
    expect(page.locator(".risks")).to_contain_text("Write the thesis")
    expect(page.locator(".capacity .over")).to_be_visible()
    assert_accessible(page)
    press(page.locator("[data-code=over_capacity]"), "off for a day")
    expect(page.locator(".capacity .over")).to_have_count(0)


def test_what_is_left_in_the_evening_is_not_drawn_as_an_overload(visit, url, client, planner):
    client.post("/api/turn", json={"planning_brief": {"raw_text": "call the bank"}})
    client.post("/api/turn", json={"action": "accept", "card_ids": ["all"]})
    planner.instant = "2026-03-23T19:00:00+00:00"
    page = visit(url)
    expect(page.locator(".capacity")).to_contain_text("No working time left")
    expect(page.locator(".capacity .over")).to_have_count(0)


def test_words_that_change_nothing_are_answered(visit, url):
    page = visit(url)
    say(page, "call the bank this afternoon")
    expect(page.locator("li.card")).to_have_count(1)
    say(page, "move 1 to the afternoon")
    expect(page.locator("#toast")).to_have_text("That changed nothing.")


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


def test_a_slow_turn_shows_progress_and_an_absent_server_a_way_to_try_again(visit, url):
    page = visit(url, expected="ERR_FAILED")
    held = []
    page.route("**/turn/stream", lambda route: held.append(route))
    say(page, "call the bank")
    expect(page.locator(".skeleton")).to_be_visible()
    expect(page.locator(".progress")).to_have_text(TEXT["en"]["progress"]["start"])
    assert_accessible(page)
    held[0].continue_()
    expect(page.locator("li.card")).to_have_count(1)
    page.route("**/api/health", lambda route: route.abort(), times=1)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("isn’t answering")
    assert_accessible(page)
    press(page, "Try again")
    expect(page.locator("li.card")).to_have_count(1)


def test_markup_in_a_title_stays_text(visit, url, client):
    title = '<img src=x onerror="document.title=1"><b>bold</b>'
    client.post("/api/tasks", json={"title": title, "planned_for": "2026-03-23"})
    client.post("/api/turn", json={})
    page = visit(url)
    expect(page.locator("li.card h3")).to_have_text(title)
    go(page, "tasks")
    expect(page.locator(".name")).to_have_text(title)
    expect(page.locator("main img, main b")).to_have_count(0)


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
