import json
import os
import random
from collections import Counter

import pytest

from daydraft import Planner
from daydraft.services import Library
from daydraft.tracing.diff import between
from daydraft.tracing.records import dump, from_store
from daydraft.tracing.replay import replay
from tests.support.cli import daydraft, ok
from tests.support.endpoint import agreeable, answer, error
from tests.tracing.days import command, load_sample, short_day

WORDS = {
    "en": ["drop the run", "only 3 hours today", "add call the bank", "make 3 shorter", "I am tired", "hmm"],
    "zh": ["把 2 删掉", "今天只有三小时", "加一个买菜", "3 放到下午", "今天有点累", "随便"],
}


def next_turn(choose, language, cards):
    named = [choose(cards).id] if cards else ["all"]
    words = choose(WORDS[language])
    return choose(
        [
            {"planning_brief": {"raw_text": words}},
            *(
                {"action": action, "latest_user_instruction": words}
                for action in ("revise", "revise", "replan")
            ),
            *(
                {"action": action, "card_ids": named}
                for action in ("accept", "dismiss", "reopen", "start", "done")
            ),
            {"action": "edit", "card_ids": named, "card": {"minutes": 25}},
            {"action": "snooze", "card_ids": named, "until": "2026-03-26"},
            {"action": "block", "card_ids": named, "reason": words},
            {"action": "add", "card": {"title": words}},
            {"action": "undo"},
            {"action": "close"},
        ]
    )


def test_100_turns_replay_identically_after_the_store_has_changed(database, endpoint, tmp_path):
    choose = random.Random(9).choice
    faulty = answer(operations=[{"op": "drop", "ref": "c999", "quote": "x"}])
    endpoint.script(lambda request: choose([agreeable(request)] * 3 + [faulty, error(401)]))
    live = []
    with Planner(model="") as rules, Planner() as model:
        for language in WORDS:
            load_sample(rules, language, language)
        for draft in range(4):
            language, result = list(WORDS)[draft % 2], None
            while len(live) < 25 * (draft + 1):
                turn = next_turn(choose, language, result.cards) if result else {}
                minute = 8 * 60 + 20 * (len(live) % 25)
                now = f"2026-03-{23 + draft // 2}T{minute // 60:02}:{minute % 60:02}:00+00:00"
                ids = {"user_id": language, "planner_session_id": f"day-{draft}", "now": now}
                result = choose([rules, rules, model]).turn(turn | ids)
                live += [] if result.error else [result]

        for user in WORDS:
            library = Library(rules.store, user, rules.now())
            library.remove_sample()
            library.change_settings({"timezone": "Asia/Tokyo", "max_cards": 1})
            rules.turn({"user_id": user, "planning_brief": {"raw_text": "repaint the shed"}})
        records = [r for n in range(4) for r in from_store(rules.store, list(WORDS)[n % 2], f"day-{n}")]
        asked = len(endpoint.requests)
        replays = list(replay(records))

    assert len(replays) == 100
    assert [turn.differences for turn in replays] == [[]] * 100
    assert [turn.result.model_dump(mode="json") for turn in replays] == [
        r.model_dump(mode="json") for r in live
    ]
    assert len(endpoint.requests) == asked
    assert len({turn.action for turn in replays}) >= 12
    calls = Counter(len(record.answers) for record in records)
    assert calls[1] >= 5 and calls[2] >= 1

    exported = tmp_path / "turns.json"
    exported.write_text(json.dumps({"turns": [dump(record) for record in records]}))
    elsewhere = {
        "PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1",
        "TZ": "America/Lima",
        "DAYDRAFT_NOW": "2031-01-01",
    }
    ran = command("replay", exported, "--check", env=os.environ | elsewhere)
    assert (ran.returncode, ran.stdout.splitlines()[-1]) == (0, "Identical: 100 of 100."), ran.stdout


def test_a_replay_changes_no_data_and_calls_no_model_that_the_environment_names(endpoint):
    short_day()
    asked = len(endpoint.requests)
    state = [ok(*line, "--json").out for line in (["export"], ["trace"], ["trace", "--list"])]
    assert ok("replay", "--json").json["identical"]
    assert [ok(*line, "--json").out for line in (["export"], ["trace"], ["trace", "--list"])] == state
    assert len(endpoint.requests) == asked


def test_a_draft_on_a_hosts_context_replays():
    with Planner() as planner:
        draft = planner.turn({"context": {"tasks": [{"id": "a", "title": "Swim"}]}}).planner_session_id
        assert planner.turn({"planner_session_id": draft, "action": "accept", "card_ids": ["1"]}).task_writes
    assert "Identical: 2 of 2." in ok("replay", draft).out


@pytest.mark.parametrize("line", [("replay", "--model", "other"), ("--model", "other", "replay")])
def test_a_live_model_is_compared_with_the_recorded_one(endpoint, line):
    short_day()
    endpoint.script(answer(picks=[{"ref": "t1", "reason": "Because [bold]I[/] say so"}]))
    shown = ok(*line, "--turn", "1").out
    assert endpoint.requests[-1].body["model"] == "other"
    assert "- The scripted model chose it" in shown
    assert "+ Because [bold]I[/] say so" in shown
    assert "usage" not in shown
    assert shown.endswith("Identical: 0 of 1.\n")


def test_the_flag_asks_a_live_model_even_if_the_environment_names_the_same(endpoint):
    short_day()
    asked = len(endpoint.requests)
    ok("--model", os.environ["DAYDRAFT_MODEL"], "replay", "--turn", "1")
    assert len(endpoint.requests) == asked + 1


def test_the_rules_are_compared_with_the_recorded_model(endpoint):
    short_day()
    ran = daydraft("replay", "--rules", "--check", "--json")
    assert ran.code == 1
    assert {"path": "engine", "recorded": "model", "replayed": "rules"} in ran.json["turns"][0]["differences"]
    assert ran.json["turns"][2]["differences"] == []


def test_a_turn_that_now_crashes_is_reported_and_the_rest_still_run(tmp_path):
    short_day()
    exported = ok("trace", "--json").json
    del exported["turns"][1]["memory"]["serial"]
    (tmp_path / "t.json").write_text(json.dumps(exported))
    turns = ok("replay", tmp_path / "t.json", "--json").json["turns"]
    assert [[found["path"] for found in turn["differences"]] for turn in turns] == [[], ["exception"], []]


def test_cards_are_paired_by_title_and_their_order_is_one_difference():
    swim, bid, new = ({"title": title, "minutes": 30} for title in ("Swim", "Bid", "New"))
    found = between({"cards": [swim, bid, swim]}, {"cards": [new, bid | {"minutes": 5}, swim]})
    assert [(item.path, item.recorded, item.replayed) for item in found] == [
        ("cards[Bid].minutes", 30, 5),
        ("cards[Swim #2]", swim, None),
        ("cards[New]", None, new),
        ("cards[]", ["Swim", "Bid"], ["Bid", "Swim"]),
    ]
