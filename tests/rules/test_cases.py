"""The evals' cases as a regression test, and the evals' own judgement."""

import socket

import pytest
from langsmith import traceable
from langsmith.utils import get_env_var, tracing_is_enabled

from daydraft.planner import Planner
from evals import datasets, harness, language

# Said in a way that the rules do not read. They must still change nothing wrongly.
NOT_UNDERSTOOD = {
    "the dog isn't urgent but the rent is",
    "Two hours on the thesis is too much, one is enough",
}


@pytest.mark.parametrize("path", sorted(language.FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_the_language_cases_hold(path, tmp_path):
    with Planner(tmp_path / "cases.db") as planner:
        judged = {
            c["text"]: language.Judgement(c, **language.play(planner, c)) for c in language.load([path])
        }
    assert {text: one.wrong for text, one in judged.items() if one.wrong} == {}
    assert {text for text, one in judged.items() if one.missed} <= NOT_UNDERSTOOD


@pytest.mark.parametrize(
    ("text", "expected", "verdict"),
    [
        ("drop the gym", "-gym", "right"),
        ("drop the gym", "=", "wrongly_applied"),
        ("drop the gym", "-report", "wrongly_applied"),
        ("gym 20 min", "gym minutes=25", "wrongly_applied"),
        ("add buy stamps", "?", "wrongly_applied"),
        ("blorp", "-gym", "not_understood"),
    ],
)
def test_the_judge_tells_wrong_from_missed(text, expected, verdict, tmp_path):
    case = {"day": "day", "language": "en", "action": "revise", "text": text, "expected": expected}
    with Planner(tmp_path / "cases.db") as planner:
        assert language.Judgement(case, **language.play(planner, case)).verdict == verdict


def test_the_briefs_that_come_with_the_evals_meet_the_targets():
    shares = {
        name: sum(row.scores["right"] for row in rows) / len(rows)
        for name, rows in datasets.measure(datasets.OWN)
    }
    assert {name for name, target in datasets.TARGETS.items() if shares[name] < target} == set()


def test_an_eval_sends_nothing_even_with_tracing_on(monkeypatch):
    attempts = []

    def refuse(*address, **options):
        attempts.append(address)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setenv("LANGSMITH_API_KEY", "test")
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    get_env_var.cache_clear()
    try:
        target = traceable(lambda case: {"traced": bool(tracing_is_enabled())})
        [row] = harness.run("offline", [{"n": 1}], target, lambda case, outputs: {"right": 1})
    finally:
        get_env_var.cache_clear()
    assert (row.outputs, attempts) == ({"traced": False}, [])


def test_a_broken_eval_fails_instead_of_scoring_low():
    with pytest.raises(KeyError):
        harness.run("broken", [{"n": 1}], lambda case: case["missing"], lambda case, outputs: {})
