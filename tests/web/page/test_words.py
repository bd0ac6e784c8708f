"""The box that takes words, and what the planner says back."""

from playwright.sync_api import expect

from tests.support.page import (
    TEXT,
    add_task,
    assert_accessible,
    look_elsewhere,
    press,
    row,
    say,
    turn,
)


def test_words_that_change_nothing_are_answered(visit, url):
    page = visit(url)
    say(page, "call the bank this afternoon")
    expect(page.locator("li.card")).to_have_count(1)
    say(page, "move 1 to the afternoon")
    expect(page.locator("#toast")).to_have_text("That changed nothing.")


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


def test_enter_in_a_chinese_input_method_picks_the_characters_and_sends_nothing(visit, url, client):
    page = visit(url, locale="zh-CN")
    sent = []
    page.on("request", lambda request: "turn" in request.url and sent.append(request.post_data_json))
    page.focus("#say")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "banka", "selectionStart": 5, "selectionEnd": 5})
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    add_task(client, "寄发票")
    look_elsewhere(page)
    expect(page.locator(".welcome")).to_have_count(0)
    keyboard.send("Input.insertText", {"text": "下午去银行办卡"})
    expect(page.locator("#say")).to_have_value("下午去银行办卡")
    page.keyboard.press("Enter")
    expect(row(page, "card", "银行办卡")).to_be_visible()
    assert [body["planning_brief"]["raw_text"] for body in sent] == ["下午去银行办卡"]


def test_a_question_is_answered_in_words_and_one_key_answers_the_planners_own(visit, url, client):
    add_task(client, "Book the dentist", due="2026-03-25")
    revision = turn(client)["revision"]
    page = visit(url)
    page.fill("#say", "what is due this week?")
    press(page, "Ask")
    said = turn(client, "ask", latest_user_instruction="what is due this week?")["reply"]
    expect(page.locator(".reply")).to_contain_text(said)
    assert client.get("/api/day").json()["draft"]["revision"] == revision

    # The words come already read, as from a model, and a deletion is always confirmed.
    read = {"operations": [{"op": "delete", "ref": "t1"}]}
    page.route("**/turn/stream", lambda r: r.continue_(post_data=r.request.post_data_json | read), times=1)
    say(page, "forget the dentist for good")
    expect(page.locator(".question")).to_be_focused()
    expect(page.locator(".reply")).to_have_count(0)
    assert_accessible(page)
    page.keyboard.press("1")
    expect(page.locator(".question")).to_have_count(0)
    assert client.get("/api/tasks").json()["total"] == 0
