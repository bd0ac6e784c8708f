import pytest

from daydraft.lookahead import Outcome, Relation, Skill, State, run_loop
from tests.support.chains import skill

START = State(goal=("goal",))


def skills(*rows):
    return [Skill.model_validate(row) for row in rows]


def taken(loop):
    return [choice.skill.name for choice, _ in loop.steps]


def failing(**times):
    def execute(chosen):
        times[chosen.name] = times.get(chosen.name, 0) - 1
        return Outcome(ok=times[chosen.name] < 0)

    return execute


LINE = skills(skill("measure", "", "sizes"), skill("cut", "sizes", "boards"), skill("join", "boards", "goal"))


def test_the_plan_shrinks_by_one_step_a_round():
    loop = run_loop(START, LINE, lookahead=3)
    assert [len(choice.search.plan) for choice, _ in loop.steps] == [3, 2, 1]
    assert loop.end == "goal_reached"


def test_a_step_that_only_pays_later_is_taken_first():
    busywork = skills(*(skill(f"tidy-{n}", "", f"tidy{n}", cost="low") for n in range(3)))
    assert taken(run_loop(START, busywork + LINE, lookahead=3)) == ["measure", "cut", "join"]
    assert run_loop(START, busywork + LINE, lookahead=0, max_iterations=3).end == "iteration_limit"


def test_a_near_dead_end_traps_greedy_but_not_lookahead():
    rows = skills(
        skill("glue", "wood", "almost", removes=["wood"]),
        skill("saw", "wood", "boards", removes=["wood"]),
        skill("join", "boards", "goal"),
    )
    state = State(facts={"wood"}, goal=("goal",))
    near = [Relation(source="almost", target="goal", type="LEADS_TO")]
    greedy = run_loop(state, rows, lookahead=0, relations=near)
    assert (taken(greedy), greedy.end) == (["glue"], "no_candidates")
    assert taken(run_loop(state, rows, lookahead=2, relations=near)) == ["saw", "join"]


def test_of_several_routes_the_shortest_is_taken():
    kit = skills(skill("order", "", "kit", cost="high"), skill("unpack", "kit", "goal", cost="high"))
    assert taken(run_loop(START, LINE + kit, lookahead=5)) == ["order", "unpack"]


@pytest.mark.parametrize("order", [1, -1])
def test_greedy_ranks_by_cost_then_nearness_then_postconditions_then_name(order):
    rows = skills(
        skill("z-cheap", "", "far", cost="low"),
        skill("y-required", "", "one"),
        skill("x-evidence", "", "two"),
        skill("w-similar", "", "three"),
        skill("v-fruitful", "", "p,q"),
        skill("a", "", "r"),
        skill("b", "", "s"),
    )
    kinds = {"one": "REQUIRES", "two": "EVIDENCE", "three": "SIMILAR"}
    relations = [Relation(source=fact, target="goal", type=kind) for fact, kind in kinds.items()]
    loop = run_loop(START, rows[::order], lookahead=0, relations=relations)
    assert taken(loop) == [row.name for row in rows]


def test_greedy_is_the_fallback_until_the_goal_is_in_sight():
    loop = run_loop(START, LINE, lookahead=2)
    assert [choice.search.status for choice, _ in loop.steps] == ["depth_limit", "found", "found"]


def test_useless_idempotent_skills_are_not_repeated_until_the_limit():
    rows = skills(
        skill("on", "", "lit", cost="low", idempotent=True),
        skill("off", "", "", removes=["lit"], cost="low", idempotent=True),
    )
    loop = run_loop(START, rows, lookahead=0)
    assert (taken(loop), loop.end) == (["on", "off"], "no_candidates")


def test_a_failed_skill_is_routed_around_or_else_retried():
    by_hand = skills(skill("borrow", "", "saw"), skill("saw", "saw,sizes", "boards"))
    assert taken(run_loop(START, LINE + by_hand, failing(cut=9))) == [
        "measure",
        "cut",
        "borrow",
        "saw",
        "join",
    ]
    assert taken(run_loop(START, LINE, failing(cut=1))) == ["measure", "cut", "cut", "join"]


def test_a_skill_that_keeps_failing_ends_the_loop():
    loop = run_loop(START, LINE + skills(skill("sweep", "", "clean")), failing(cut=9))
    assert (taken(loop), loop.end) == (["measure", "cut", "cut"], "execution_failure")


def test_a_skill_without_retries_is_tried_once():
    assert taken(run_loop(START, skills(skill("pay", "", "goal", retries=0)), failing(pay=1))) == ["pay"]


def test_what_really_happened_changes_the_next_plan():
    loop = run_loop(START, LINE, lambda chosen: Outcome(adds=("boards",)))
    assert taken(loop) == ["measure", "join"]


def test_a_success_that_achieves_nothing_is_given_up():
    rows = skills(skill("try", "", "goal", idempotent=True))
    loop = run_loop(START, rows, lambda chosen: Outcome(removes=("goal",)))
    assert (len(loop.steps), loop.end) == (3, "execution_failure")


def test_the_executor_can_abort():
    loop = run_loop(START, LINE, lambda chosen: Outcome(abort=True))
    assert (loop.end, loop.state.facts) == ("aborted", frozenset())


def test_reaching_the_goal_on_the_last_iteration_counts():
    assert run_loop(START, LINE, max_iterations=3).end == "goal_reached"
