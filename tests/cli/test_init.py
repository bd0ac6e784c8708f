import json

import pytest

from daydraft.cli.init import read_hours
from daydraft.sources.sync.discovery import may_be_caldav
from tests.support.cli import ok
from tests.support.endpoint import Endpoint
from tests.support.radicale import PASSWORD, USER, Radicale


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for name in ("TASKRC", "TODO_FILE", "TODOIST_API_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def init(*answers):
    return ok("init", "--json", stdin="".join(f"{answer}\n" for answer in answers))


def test_from_nothing_to_a_plan_over_the_tools_that_it_finds(home):
    (home / "todo.txt").write_text("(A) Send the invoice due:2026-03-02\n")
    (home / "vault").mkdir()
    (home / "vault/Work.md").write_text("- [ ] Book the room 📅 2026-03-02\n")
    (home / ".config/obsidian").mkdir(parents=True)
    (home / ".config/obsidian/obsidian.json").write_text(
        json.dumps({"vaults": {"a": {"path": str(home / "vault")}}})
    )
    planned = init("Europe/Berlin", "8:30-5", "mon-thu", "", "y", "y", "y", "", "n", "", "").json
    assert {card["title"] for card in planned["cards"]} == {"Send the invoice", "Book the room"}
    settings = ok("config", "--json").json
    assert [settings[name] for name in ("timezone", "day_end", "holidays")] == [
        "Europe/Berlin",
        "17:00",
        "DE",
    ]
    assert settings["workdays"] == ["mon", "tue", "wed", "thu"]
    assert [(link["write"], link["new_tasks"]) for link in ok("link", "--json").json] == [
        (True, True),
        (False, False),
    ]

    again = init(*[""] * 6)
    assert "Found" not in again.err
    assert ok("config", "--json").json == settings


def test_a_bad_answer_is_explained_and_asked_again():
    ran = init(
        "Mars/Olympus", "UTC", "mornings", "", "", "", "missing.txt", "", "call the bank today", "", ""
    )
    assert all(cause in ran.err for cause in ("Mars/Olympus' is not", "start and the end", "missing.txt:"))
    assert [card["title"] for card in ran.json["cards"]] == ["Call the bank"]


def test_with_nobody_to_answer_nothing_is_linked_or_guessed(home):
    (home / "todo.txt").write_text("(A) Send the invoice\n")
    ok("config", "timezone", "Asia/Shanghai")
    assert init().json["cards"] == []
    assert ok("config", "holidays", "--json").json == {"holidays": None}


def test_the_model_that_is_chosen_drafts_the_first_plan():
    with Endpoint() as endpoint:
        ran = init("", "", "", "", "", "buy stamps", "", f"ollama scripted --url {endpoint.url}")
    assert ran.json["engine"] == "model"


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("9-5", ("09:00", "17:00")),
        ("8:30am to 4:45pm", ("08:30", "16:45")),
        ("9点到18点", ("09:00", "18:00")),
        ("20-3", ("20:00", "03:00")),
        ("10:00-02:00", ("10:00", "02:00")),
        ("nine", None),
    ],
)
def test_hours_as_people_write_them(text, span):
    assert read_hours(text) == span


def test_an_answer_that_is_neither_yes_nor_no_is_asked_again(home):
    (home / "todo.txt").write_text("(A) Send the invoice\n")
    ran = init("UTC", "", "", "", "y", "y", "~/vault", "y", "", "")
    assert "Answer y or n." in ran.err
    assert [link["new_tasks"] for link in ok("link", "--json").json] == [True]


@pytest.mark.parametrize("answers", [["{url}", "scripted"], ["{url} scripted"]])
def test_an_endpoints_address_answers_the_model_question(answers):
    with Endpoint() as endpoint:
        ran = init("", "", "", "", "", "buy stamps", "", *(text.format(url=endpoint.url) for text in answers))
    assert ran.json["engine"] == "model"


def test_a_vault_is_offered_the_daily_note(home):
    (home / "vault").mkdir()
    (home / "vault/Work.md").write_text("- [ ] Book the room\n")
    init("UTC", "", "", "", "vault", "y", "n", "y")
    assert [(link["write"], link["daily_note"]) for link in ok("link", "--json").json] == [(True, True)]


def test_a_caldav_address_is_linked_both_ways_with_blocks(home, monkeypatch):
    server = Radicale(home)
    monkeypatch.setenv("DAYDRAFT_CALDAV_PASSWORD", PASSWORD)
    try:
        calendar = server.new_calendar()
        init("UTC", "", "", "", f"http://{server.host}{calendar.path}", USER, "y", "n", "y")
        (link,) = ok("link", "--json").json
    finally:
        server.stop()
    assert (link["name"], link["write"], link["blocks"]) == (calendar.target, True, True)


@pytest.mark.parametrize(
    ("source", "asked"),
    [
        ("https://dav.example.org/ann/work/", True),
        ("https://example.org/basic.ICS", False),
        ("https://example.org/feed?key=1", False),
        ("webcal://example.org/feed", False),
        ("http://example.org/ann/work/", False),
        ("https://[broken", False),
        ("notes/work", False),
    ],
)
def test_only_an_address_that_could_be_caldav_brings_the_question(source, asked):
    assert may_be_caldav(source) == asked
