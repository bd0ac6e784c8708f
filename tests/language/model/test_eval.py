"""The eval of chatty turns still plays its recorded answers, and its judge can fail."""

import json

from daydraft import Planner
from evals import turns
from evals.turns_endpoint import FileEndpoint


def test_recorded_answers_meet_their_cases_and_wrong_ones_do_not(monkeypatch):
    cases = {case["id"]: case for case in json.loads((turns.CASES / "batch1.json").read_bytes())}
    answers = json.loads((turns.CASES / "answers1.json").read_bytes())
    answers["b1-16.1.1"]["operations"][0]["ref"] = "c4"
    with FileEndpoint(answers) as endpoint:
        endpoint.use(monkeypatch)
        with Planner(now=turns.NOW) as planner:
            *good, wrong = (turns.play(planner, cases[f"b1-{n}"], endpoint) for n in (24, 26, 41, 16))
    assert [(played["misses"], played["restored"]) for played in good] == [([], True)] * 3
    assert wrong["misses"][-1] == "t3 was closed unasked"
