import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daydraft.lookahead import find_plan, search
from daydraft.lookahead.explain import explain
from daydraft.lookahead.skills import Problem
from evals.search_speed import ferry, towers
from tests.support.chains import cost_of, every_plan, is_valid, skill


def solve(data, *arguments, **keywords):
    problem = Problem.model_validate(data)
    return find_plan(problem.start, problem.skills, *arguments, **keywords)


def names(found):
    return None if found.plan is None else [step.name for step in found.plan]


def problem(*skills, states=(), goal=("goal",)):
    return {"states": list(states), "goal": list(goal), "skills": list(skills)}


ROUTES = problem(
    skill("courier", "", "goal", cost=9),
    skill("taxi", "", "goal", cost=7),
    skill("wrap", "", "parcel", cost=1),
    skill("post", "parcel", "goal", cost=1),
)


def test_the_shortest_chain_wins_and_the_cheapest_among_equals():
    assert names(solve(ROUTES)) == ["taxi"]


def test_weighted_mode_takes_the_cheapest_chain_that_fits_the_depth():
    assert names(solve(ROUTES, weighted=True)) == ["wrap", "post"]
    assert names(solve(ROUTES, 1, weighted=True)) == ["taxi"]


def test_decimal_costs_tie_exactly_and_the_shorter_chain_wins():
    data = problem(
        skill("a", "", "x", cost=0.1), skill("b", "x", "goal", cost=0.7), skill("c", "", "goal", cost=0.8)
    )
    assert names(solve(data, weighted=True)) == ["c"]


def test_a_goal_that_holds_needs_no_step():
    found = solve(problem(states=["goal"]), 0)
    assert (found.status, names(found)) == ("goal_holds", [])


@pytest.mark.parametrize(("idempotent", "plan"), [(False, None), (True, ["earn", "rent", "earn", "food"])])
def test_only_an_idempotent_skill_is_used_twice(idempotent, plan):
    data = problem(
        skill("earn", "", "cash", idempotent=idempotent),
        skill("rent", "cash", "home", removes=["cash"]),
        skill("food", "cash,home", "goal", removes=["cash"]),
    )
    assert names(solve(data)) == plan


def test_removes_apply_before_postconditions():
    data = problem(
        skill("renew", "", "pass,fresh", removes=["pass"]), states=["pass"], goal=["pass", "fresh"]
    )
    assert names(solve(data)) == ["renew"]


def test_not_means_absent_in_preconditions_and_goals():
    data = problem(
        skill("enter", "NOT locked", "inside,muddy"),
        skill("unlock", "", "", removes=["locked"]),
        skill("mop", "", "", removes=["muddy"]),
        states=["locked"],
        goal=["inside", "NOT muddy"],
    )
    assert names(solve(data)) == ["unlock", "enter", "mop"]


def test_an_unreachable_goal_names_the_fact_that_nothing_provides():
    found = solve(
        problem(skill("fly", "visa", "goal"), skill("apply", "photo,form", "visa"), states=["form"])
    )
    assert (found.status, found.missing) == ("unreachable", ("photo",))


def test_running_out_of_budget_or_depth_is_not_a_proof():
    assert solve(towers(5), budget=20).status == "budget_exhausted"
    assert solve(towers(5), 30).status == "depth_limit"
    assert len(solve(towers(5), 31).plan) == 31


def test_each_step_is_explained_by_what_it_unlocks():
    loaded = Problem.model_validate(ROUTES)
    wrap, post = explain(loaded.start, find_plan(loaded.start, loaded.skills, weighted=True).plan)
    assert (wrap.provides, wrap.unlocks, wrap.reaches_goal) == (["parcel"], ["post"], False)
    assert (post.provides, post.unlocks, post.reaches_goal) == (["goal"], [], True)


def test_many_independent_steps_with_alternatives_need_few_states():
    skills = [skill("ship", ",".join(f"part{i}" for i in range(40)), "goal")]
    for i in range(40):
        for way, cost in (("buy", 3), ("make", 1)):
            skills += [
                skill(f"plan-{way}{i}", "", f"{way}{i}"),
                skill(f"{way}{i}", f"{way}{i}", f"part{i}", cost=cost),
            ]
    found = solve(problem(*skills), budget=5_000)
    assert len(found.plan) == 81
    assert not any("buy" in name for name in names(found))


def test_a_crowded_problem_gets_its_known_optimum():
    plan = names(solve(ferry(6)))
    assert is_valid(ferry(6), plan)
    assert len(plan) == 18


def random_problem(rng):
    facts = list("abcdef")

    def some(most, least=0):
        return rng.sample(facts, rng.randint(least, most))

    def conditions(most, least=0):
        return [rng.choice(["", "", "", "NOT "]) + fact for fact in some(most, least)]

    skills = [
        {
            "name": f"s{number}",
            "preconditions": conditions(2),
            "postconditions": some(2, 1),
            "removes": some(2),
            "cost": rng.choice([0, 0.5, 1, "medium", "high", 7]),
            "idempotent": rng.random() < 0.5,
        }
        for number in range(rng.randint(4, 8))
    ]
    return problem(*skills, states=some(2), goal=conditions(4, 2))


@pytest.mark.parametrize("landmarks", [False, True])
@given(seed=st.integers(), depth=st.integers(2, 5))
def test_plans_agree_with_brute_force(landmarks, seed, depth):
    rng = random.Random(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_QUICK_STATES", -1_000 if landmarks else 1_000_000)
        for data in (random_problem(rng) for _ in range(8)):
            scores = [(len(plan), cost_of(data, plan)) for plan in every_plan(data, depth)]
            for weighted in (False, True):
                order = (lambda score: score[::-1]) if weighted else None
                found = solve(data, depth, weighted=weighted)
                plan = names(found)
                assert (plan is None) == (not scores)
                if plan is not None:
                    assert is_valid(data, plan)
                    assert (len(plan), cost_of(data, plan)) == min(scores, key=order)
                elif found.status == "unreachable":
                    assert solve(data).status == "unreachable"
                shuffled = {**data, "skills": rng.sample(data["skills"], len(data["skills"]))}
                assert names(solve(shuffled, depth, weighted=weighted)) == plan


def copied_problem(rng):
    """Three or four copies of a small problem that share two facts; sometimes one copy is a little unlike."""
    copies, own = range(rng.randint(3, 4)), ["p", "q", "g"]

    def some(least, most):
        return rng.sample([*own, "left", "right"], rng.randint(least, most))

    patterns = [(some(0, 2), some(1, 2), some(0, 2), rng.randint(1, 3)) for _ in range(4)]
    skills = []
    for number, (*lists, cost) in enumerate(patterns):
        idempotent = rng.random() < 0.7
        for copy in copies:
            needs, gives, removes = ([f + str(copy) * (f in own) for f in facts] for facts in lists)
            row = skill(f"s{number}-{copy}", ",".join(needs), ",".join(gives), removes=removes)
            skills.append(row | {"cost": cost, "idempotent": idempotent})
    if rng.random() < 0.3:
        rng.choice(skills)["cost"] += 1
    states = [f"{fact}{copy}" for fact in "pq" for copy in copies if rng.random() < 0.5]
    return problem(*skills, states=[*states, "left"], goal=[f"g{copy}" for copy in copies])


@given(seed=st.integers(), weighted=st.booleans(), depth=st.sampled_from([None, 4, 6]))
def test_landmarks_and_symmetries_change_no_optimum(seed, weighted, depth):
    data, scores = copied_problem(random.Random(seed)), []
    for quick_states in (1_000_000, -1_000):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(search, "_QUICK_STATES", quick_states)
            plan = names(solve(data, depth, weighted=weighted))
        assert plan is None or is_valid(data, plan)
        scores.append(plan and (len(plan), cost_of(data, plan)))
    assert scores[0] == scores[1]


def test_interchangeable_things_are_searched_once():
    cars = [f"{car}@" for car in range(14)]
    data = ferry(14) | {
        "states": [*(car + "x" for car in cars), "at x", "empty"],
        "goal": [car + "y" for car in cars],
    }
    plan = names(solve(data, budget=3_000))
    assert is_valid(data, plan)
    assert len(plan) == 14 * 4 - 1
