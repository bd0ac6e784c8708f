"""Greedy against lookahead on generated goal graphs, and the cost of routing a long-term plan.

    python -m evals.goal_graphs [--graphs N]

A graph has one to three routes of two to six steps, busywork, and dead ends that use up what a route needs.
The relation graph is truthful about the routes and also puts some dead ends near the goal. Costs are random
for all of them. In the second table, one skill in five fails once and one in twenty always.
"""

import argparse
import random
import statistics
import time

from daydraft.domain.models.tasks import LongTermPlan
from daydraft.domain.pool.goal_route import best_route
from daydraft.lookahead import Outcome, Relation, Skill, State, run_loop

POLICIES = {"greedy": 0, "lookahead 2": 2, "lookahead 4": 4, "lookahead, no limit": None}


def goal_graph(rng):
    skills, relations, supplies = [], [], []

    def add(needs, gives, **more):
        name, cost = f"skill-{rng.getrandbits(32):08x}", rng.randint(1, 3)
        skills.append(Skill(name=name, preconditions=needs, postconditions=[gives], cost=cost, **more))

    for route in range(rng.randint(1, 3)):
        facts = [*(f"route{route}-{place}" for place in range(rng.randint(2, 6))), "goal"]
        supplies.append(facts[0])
        for place, fact in enumerate(facts[:-1]):
            add([fact], facts[place + 1])
            relations.append(Relation(source=fact, target=facts[place + 1]))
            if rng.random() < 0.2:
                add([fact], f"{fact}-dead-end", removes=[fact])
                if rng.random() < 0.5:
                    relations.append(Relation(source=f"{fact}-dead-end", target="goal", type="EVIDENCE"))
    for number in range(rng.randint(0, 6)):
        add([], f"busywork{number}", idempotent=rng.random() < 0.5)
    return State(facts=supplies, goal=["goal"]), skills, relations


def executor(failures):
    left = dict(failures)

    def execute(skill):
        left[skill.name] -= 1
        return Outcome(ok=left[skill.name] < 0)

    return execute


def compare(count, failure_weights):
    loops = {name: [] for name in POLICIES}
    for seed in range(count):
        rng = random.Random(seed)
        state, skills, relations = goal_graph(rng)
        failures = {skill.name: rng.choices([0, 1, 1_000], failure_weights)[0] for skill in skills}
        for name, depth in POLICIES.items():
            loops[name].append(
                run_loop(state, skills, executor(failures), lookahead=depth, relations=relations)
            )
    reached = {
        name: {i for i, loop in enumerate(loops[name]) if loop.end == "goal_reached"} for name in loops
    }
    common = set.intersection(*reached.values())
    print(f"{'':22}{'goals reached':>14}   mean steps on the {len(common)} that all reached")
    for name in POLICIES:
        steps = statistics.mean(len(loops[name][i].steps) for i in common)
        print(f"{name:22}{len(reached[name]) / count:14.1%}   {steps:.2f}")


def long_plan(rng, alternatives):
    """200 shuffled steps; each needs up to three earlier outcomes."""
    steps = []
    for number in range(200):
        outcome = number // alternatives
        needs = [f"o{n}" for n in rng.sample(range(outcome), min(outcome, rng.randint(1, 3)))]
        step = {"id": f"s{number}", "title": "Step", "minutes": rng.randint(10, 240)}
        steps.append({**step, "depends_on": needs, "provides": [f"o{outcome}"]})
    rng.shuffle(steps)
    return LongTermPlan(id="p", title="Plan", steps=steps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphs", type=int, default=500)
    count = parser.parse_args().graphs
    print("Every skill works")
    compare(count, [1, 0, 0])
    print("\nSome skills fail")
    compare(count, [75, 20, 5])
    print("\nRouting a plan of 200 steps")
    for alternatives in (1, 2, 5, 20):
        times = []
        for seed in range(20):
            plan = long_plan(random.Random(seed), alternatives)
            started = time.process_time()
            best_route(plan)
            times.append(1000 * (time.process_time() - started))
        median = statistics.median(times)
        print(f"{alternatives:3} ways to each outcome: median {median:.1f} ms, most {max(times):.1f} ms")


if __name__ == "__main__":
    main()
