import datetime as dt
import random
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import LongTermPlan
from daydraft.domain.pool.goal_progress import progress
from daydraft.domain.pool.goal_route import best_route

MONDAY = dt.date(2027, 2, 1)


def step(id_, after="", gives="", **more):
    return {"id": id_, "title": id_, "depends_on": after.split(), "provides": gives.split(), **more}


def plan(*steps, **more):
    return LongTermPlan(id="p", title="Plan", steps=steps, **more)


def ids(steps):
    return [each.id for each in steps]


def trip(**changes):
    steps = [
        step("flight", "visa", priority="high"),
        step("agency", "savings", "visa", minutes=60),
        step("savings", minutes=600),
        step("apply", "photos", "visa", minutes=120),
        step("photos", minutes=15, priority="low"),
    ]
    return plan(*({**each, **changes.get(each["id"], {})} for each in steps))


def test_the_first_step_of_the_lightest_route_is_offered_however_minor():
    route = best_route(trip())
    assert ids(route.steps) == ids(route.chain) == ["photos", "apply", "flight"]


def test_a_dropped_or_blocked_step_sends_the_route_another_way():
    for change in ({"status": "abandoned"}, {"blocked": "the consulate is shut"}):
        assert ids(best_route(trip(apply=change)).steps) == ["savings", "agency", "flight"]


def test_work_already_done_counts_for_its_route():
    assert ids(best_route(trip(savings={"status": "completed"})).steps) == ["agency", "flight"]


def test_an_outcome_that_is_achieved_retires_every_other_way_to_it():
    assert ids(best_route(trip(agency={"status": "completed"})).steps) == ["flight"]


def test_an_outcome_that_nothing_provides_is_named_and_nothing_leading_to_it_is_offered():
    route = best_route(trip(apply={"status": "abandoned"}, agency={"status": "abandoned"}))
    assert (route.steps, route.missing, route.complete) == ((), "visa", False)


def test_steps_that_the_goal_does_not_need_are_left_out():
    assert ids(best_route(plan(step("browse"), step("b", "a"), step("a"), goal=["b"])).steps) == ["a", "b"]
    assert best_route(plan(step("a"), goal=["typo"])).missing == "typo"


def test_a_skipped_step_does_not_hold_up_those_that_name_it():
    skipped = plan(step("one", status="abandoned"), step("two", "one"))
    assert ids(best_route(skipped).chain) == ["two"]


def test_a_step_left_behind_by_later_work_is_still_offered():
    assert ids(best_route(plan(step("one"), step("two", "one", status="completed"))).steps) == ["one"]


def test_free_steps_keep_their_order_unless_one_is_started_or_leads_to_a_deadline():
    steps = [step("z"), step("y"), step("x")]
    assert ids(best_route(plan(*steps)).steps) == ["z", "y", "x"]
    assert ids(best_route(plan(*steps, step("due", "x", due="2027-03-01"))).chain) == ["x", "due"]
    assert ids(best_route(plan(*steps, step("begun", status="in_progress"))).chain) == ["begun"]


def test_a_step_waits_for_its_parts_for_outside_tasks_and_for_its_date():
    assert ids(best_route(plan(step("whole"), step("part", parent="whole"))).chain) == ["part", "whole"]
    waiting = plan(step("a", "t7"), step("b", not_before="2027-03-01"))
    assert ids(best_route(waiting, frozenset(), MONDAY).chain) == ["a"]
    assert ids(best_route(waiting, frozenset({"t7"}), dt.date(2027, 3, 1)).chain) == ["b"]
    assert best_route(waiting, frozenset({"t7"}), MONDAY).chain == ()


def test_a_cycle_is_reported_and_the_rest_goes_on():
    route = best_route(plan(step("a", "c"), step("b", "a"), step("c", "b"), step("d", "c"), step("free")))
    assert (sorted(ids(route.cycle)), ids(route.steps), route.complete) == (["a", "b", "c"], ["free"], False)
    assert ids(best_route(plan(step("self", "self"))).cycle) == ["self"]


def test_outcomes_that_wait_for_each_other_are_a_cycle_unless_there_is_a_way_in():
    ring = [step("job", "flat", "income"), step("rent", "income", "flat")]
    assert not best_route(plan(*ring)).complete
    route = best_route(plan(*ring, step("sublet", "", "flat"), goal=["income"]))
    assert (ids(route.steps), route.cycle) == (["sublet", "job"], ())


def test_a_shared_prerequisite_is_paid_for_once():
    shared = [step("car", minutes=100), step("x1", "car", "x", minutes=5), step("y1", "car", "y", minutes=5)]
    route = best_route(plan(*shared, step("x2", "", "x", minutes=70), step("y2", "", "y", minutes=70)))
    assert ids(route.steps) == ["car", "x1", "y1"]


def test_the_longest_plan_in_any_order_comes_out_in_order():
    steps = [step(f"s{n}", f"s{n - 1}") for n in range(5_000)]
    random.Random(1).shuffle(steps)
    assert ids(best_route(plan(*steps)).chain) == [f"s{n}" for n in range(5_000)]


def reaches(steps, goal):
    have = set()
    for _ in steps:
        have |= {name for each in steps if have.issuperset(each.depends_on) for name in each.provides}
    return have.issuperset(goal)


@given(st.integers())
def test_routes_agree_with_brute_force(seed):
    rng = random.Random(seed)
    steps = [
        step(f"s{n}", *(" ".join(rng.sample("abcde", rng.randint(least, 2))) for least in (0, 1)))
        | {"minutes": rng.randint(1, 9)}
        for n in range(9)
    ]
    every = step("gone", "", "a b c d e", status="abandoned")
    whole = plan(*steps, every, goal=rng.sample("abcde", 3))
    subsets = (subset for size in range(7) for subset in combinations(whole.steps[:-1], size))
    scores = [
        (sum(s.minutes for s in subset), len(subset)) for subset in subsets if reaches(subset, whole.goal)
    ]
    route = best_route(whole)
    assert route.complete == bool(scores)
    if scores:
        assert (sum(s.minutes for s in route.steps), len(route.steps)) == min(scores)
        assert all(reaches(route.steps[:place], s.depends_on) for place, s in enumerate(route.steps))


def test_progress_counts_the_route_and_projects_an_hour_a_workday():
    shown = progress(trip(photos={"status": "completed"}), MONDAY + dt.timedelta(days=4), Settings())
    assert (shown.steps_done, shown.steps_total, shown.minutes_left) == (1, 3, 150)
    assert shown.projected_finish == MONDAY + dt.timedelta(days=8)


def test_a_slow_recent_pace_makes_a_plan_late():
    weekly = [MONDAY - dt.timedelta(days=days) for days in (6, 13, 20)]
    done = [step(f"d{day}", status="completed", completed_on=day) for day in weekly]
    shown = progress(plan(*done, step("a"), step("b"), due="2027-02-05"), MONDAY, Settings())
    assert (shown.projected_finish, shown.late) == (dt.date(2027, 2, 12), True)


def test_no_finish_is_projected_for_a_plan_that_is_paused_or_stuck():
    for stuck in (plan(step("a"), status="paused"), plan(step("a", "a"), step("b"))):
        assert progress(stuck, MONDAY, Settings()).projected_finish is None
