"""The evals' cases as a regression test, and the evals' own judgement."""

import socket
from pathlib import Path

import pytest
from langsmith import traceable
from langsmith.utils import get_env_var, tracing_is_enabled

from daydraft.planner import Planner
from evals import datasets, harness, language

MISREAD = (Path(__file__).parent / "misread.txt").read_text(encoding="utf-8").splitlines()
# The other batches take minutes, and are left to `python -m evals.language`.
PRACTICE = [path for batch in language.TESTED for path in sorted(language.FOLDER.glob(f"{batch}.*.txt"))]


@pytest.mark.parametrize("path", PRACTICE, ids=lambda path: path.stem)
def test_exactly_the_listed_cases_are_misread(path, tmp_path):
    """A case that starts to fail must be listed, and one that starts to pass must leave the list."""
    with Planner(tmp_path / "cases.db") as planner:
        judged = [
            (case, language.Judgement(case, **language.play(planner, case))) for case in language.load([path])
        ]
    misread = {
        language.describe(case, judgement) for case, judgement in judged if judgement.verdict != "right"
    }
    assert misread == {line for line in MISREAD if line.startswith(f"{path.stem} ")}


def test_every_listed_case_is_in_a_file_that_is_played():
    assert {line.split()[0] for line in MISREAD} <= {path.stem for path in PRACTICE}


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
    case = {"day": "plain", "language": "en", "action": "revise", "text": text, "expected": expected}
    with Planner(tmp_path / "cases.db") as planner:
        assert language.Judgement(case, **language.play(planner, case)).verdict == verdict


@pytest.mark.parametrize(
    ("text", "expected", "verdict"),
    [
        ("my knees hate the gym", "-gym", "right"),
        ("my knees hate the gym", "gym minutes=25", "not_understood"),
        ("move the car", "+car", "not_understood"),
    ],
    ids=["an option fits", "none fits", "a plain errand"],
)
def test_a_question_is_right_only_if_an_option_gives_the_result(text, expected, verdict, tmp_path):
    case = {"day": "plain", "language": "en", "action": "revise", "text": text, "expected": expected}
    with Planner(tmp_path / "cases.db") as planner:
        outputs = language.play(planner, case)
    assert language.Judgement(case, **outputs).verdict == verdict
    assert (bool(outputs["after"]["questions"]), language.score(case, outputs)["right_unasked"]) == (True, 0)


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
