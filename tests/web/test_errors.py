"""Errors are in plain words, and in the reader's language."""

import re

import pytest

from daydraft.cli.app import run
from daydraft.domain.models.errors import wording

LIBRARY_WORDS = re.compile(r"Input should|String should|Field required|Extra inputs|Value error")
MISTAKES = [
    (
        "POST",
        "turn",
        {"action": "add", "card": {"title": " "}},
        "The title: this cannot be empty",
        "名称：不能为空",
    ),
    (
        "POST",
        "turn",
        {"planning_brief": {"raw_text": "x" * 4001}},
        "What you wrote: at most 4000",
        "最多 4000 个字",
    ),
    ("POST", "turn", {"action": "accept", "card_ids": ["1"]}, "Plan the day first", "请先安排这一天"),
    ("PATCH", "tasks/t1", {"minutes": -1}, "the least allowed is 0", "分钟数：不能小于 0"),
    ("PATCH", "tasks/t1", {"due": "0026-03-23"}, "the year 26 is out of range", "截止日期：26 年超出了范围"),
    ("PATCH", "tasks/t9", {"minutes": 5}, "may have been deleted", "可能已被删除"),
    ("PATCH", "settings", {"timezone": "Mars"}, "is not a time zone", "不是时区"),
    ("PUT", "manual", {"model_text": "x" * 20_001}, "the limit is 20,000", "20,000 个字"),
    (
        "POST",
        "import?name=a.json",
        {"colour": "red"},
        "neither Daydraft's own",
        "a.json 第 1 行：这个 JSON 既不是",
    ),
]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_mistake_is_named_in_the_language_of_the_request(client, language):
    client.post("/api/tasks", json={"title": "Oil the gate"})
    for method, path, body, english, chinese in MISTAKES:
        sent = body | {"language": language} if path == "turn" else body
        answer = client.request(method, f"/api/{path}", json=sent, headers={"Accept-Language": language})
        message = answer.json()["error"]["message"]
        assert (english if language == "en" else chinese) in message
        assert not LIBRARY_WORDS.search(message)


def test_a_program_is_told_the_path_of_the_field(client):
    answer = client.post("/api/turn", json={"action": "add", "card": {"title": " "}})
    assert answer.json()["error"]["message"] == "card.title: this cannot be empty"


@pytest.mark.parametrize("table", ["error", "value", "type", "file"])
def test_every_error_has_both_languages(table):
    assert wording().entry("en", table).keys() == wording().entry("zh", table).keys()


def test_the_command_line_follows_the_language_setting(client, capsys):
    client.patch("/api/settings", json={"language": "zh"})
    assert run(["config", "timezone", "Mars"]) == 2
    assert "不是时区" in capsys.readouterr().err
