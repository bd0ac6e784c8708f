"""Daydraft's search against pyperplan's breadth-first search, timed in one process.

    python -m evals.search_speed [--datasets DIR] [--no-peer]

DIR/strips holds lookahead problems with an `optimal_length`. Without it, generated problems are used and
pyperplan's length stands for the optimum. Daydraft's time includes compiling the problem; pyperplan is
handed a finished task. pyperplan is GPL, and is used here only.
"""

import argparse
import gc
import json
import logging
import sys
import time
from itertools import permutations, product
from pathlib import Path

from daydraft.lookahead import find_plan
from daydraft.lookahead.skills import Problem
from tests.support.chains import is_valid


def _skill(name, needs, adds, removes):
    return {
        "name": name,
        "preconditions": needs,
        "postconditions": adds,
        "removes": removes,
        "idempotent": True,
    }


def towers(discs):
    """The towers of Hanoi: a long plan that no estimate helps with."""
    skills = []
    for disc, (here, there) in product(range(discs), permutations("abc", 2)):
        (spare,) = set("abc") - {here, there}
        needs = [f"{disc}@{here}", *(f"{smaller}@{spare}" for smaller in range(disc))]
        skills.append(_skill(f"{disc}:{here}>{there}", needs, [f"{disc}@{there}"], needs[:1]))
    states, goal = ([f"{disc}@{peg}" for disc in range(discs)] for peg in "ac")
    return {"states": states, "goal": goal, "skills": skills}


def ferry(cars):
    """One car at a time between three shores."""
    skills = [
        _skill(f"sail {a}>{b}", [f"at {a}"], [f"at {b}"], [f"at {a}"]) for a, b in permutations("xyz", 2)
    ]
    for car, shore in product(range(cars), "xyz"):
        ashore, aboard = [f"{car}@{shore}", "empty"], [f"{car} aboard"]
        skills.append(_skill(f"load {car} {shore}", [f"at {shore}", *ashore], aboard, ashore))
        skills.append(_skill(f"land {car} {shore}", [f"at {shore}", *aboard], ashore, aboard))
    states, goal = ([f"{car}@{'xyz'[(car + shift) % 3]}" for car in range(cars)] for shift in (0, 1))
    return {"states": [*states, "at x", "empty"], "goal": goal, "skills": skills}


def peer_task(data):
    from pyperplan.task import Operator, Task

    operators = [
        Operator(skill["name"], skill["preconditions"], skill["postconditions"], skill.get("removes", ()))
        for skill in data["skills"]
    ]
    facts = {fact for op in operators for fact in op.preconditions | op.add_effects}
    return Task("peer", facts, frozenset(data["states"]), frozenset(data["goal"]), operators)


def timed(function, *arguments):
    gc.collect()
    started = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=Path)
    parser.add_argument("--no-peer", action="store_true", help="check the plans and time Daydraft only")
    arguments = parser.parse_args()
    problems = {"towers-7": towers(7), "towers-9": towers(9), "ferry-6": ferry(6), "ferry-7": ferry(7)}
    if arguments.datasets:
        paths = sorted((arguments.datasets / "strips").glob("*.json"))
        problems = {path.stem: json.loads(path.read_text()) for path in paths}
        if not problems:
            parser.error(f"no problems in {arguments.datasets / 'strips'}")
    logging.disable(logging.INFO)

    print(f"{'problem':42} {'steps':>5} {'optimal':>7} {'states':>9} {'daydraft':>9} {'pyperplan':>9}")
    ours = theirs = right = 0
    for name, data in problems.items():
        problem = Problem.model_validate(data)
        search, seconds = timed(find_plan, problem.start, problem.skills)
        optimal, peer_seconds = data.get("optimal_length"), 0.0
        if not arguments.no_peer:
            from pyperplan.search import breadth_first_search

            peer_plan, peer_seconds = timed(breadth_first_search, peer_task(data))
            optimal = optimal or len(peer_plan)
        names = [skill.name for skill in search.plan or ()]
        right += is_valid(data, names) and optimal in (None, len(names))
        ours, theirs = ours + seconds, theirs + peer_seconds
        times = f"{seconds:8.3f}s" + f" {peer_seconds:8.3f}s" * (not arguments.no_peer)
        print(f"{name:42} {len(names):5} {optimal or '?':>7} {search.states:9} {times}")
    print(
        f"Valid, and optimal where the optimum is known: {right} of {len(problems)}. Daydraft {ours:.2f} s."
    )
    if theirs:
        print(f"pyperplan {theirs:.2f} s: Daydraft is {theirs / ours:.1f} times as fast.")
    return right < len(problems)


if __name__ == "__main__":
    sys.exit(main())
