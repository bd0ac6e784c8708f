import random

import pytest

from daydraft.domain.schedule.packing import Job, count_splits, pack, subtract
from daydraft.domain.schedule.repacking import repack
from evals.timetable import faults, generate


def test_an_order_that_meets_every_deadline_without_a_split_is_found():
    jobs = [Job("a", 60, deadline=240), Job("b", 45, deadline=240), Job("c", 45, deadline=240)]
    assert pack(jobs, [(0, 90), (180, 240)]) == {"b": [(0, 45)], "c": [(45, 90)], "a": [(180, 240)]}


def test_deep_work_gets_the_long_gap_and_the_errand_the_short_one():
    layout = pack([Job("errand", 20), Job("deep", 120)], [(0, 120), (180, 210)])
    assert layout == {"deep": [(0, 120)], "errand": [(180, 200)]}


def test_a_split_leaves_no_crumb():
    assert pack([Job("a", 70)], [(0, 65), (100, 160)]) == {"a": [(0, 40), (100, 130)]}
    assert pack([Job("a", 60)], [(0, 50), (100, 110)]) == {"a": [(0, 50)]}


@pytest.mark.parametrize(("deadline", "start"), [(200, 70), (120, 60)])
def test_a_break_gives_way_to_a_deadline(deadline, start):
    jobs = [Job("a", 60, deadline=60), Job("b", 60, deadline=deadline)]
    assert pack(jobs, [(0, 300)], rest=10)["b"] == [(start, start + 60)]


def test_a_deadline_that_cannot_be_met_does_not_cost_another():
    layout = pack([Job("hopeless", 120, deadline=60), Job("close", 60, deadline=90)], [(0, 300)])
    assert layout == {"close": [(0, 60)], "hopeless": [(60, 180)]}


def test_wished_hours_give_way_to_a_deadline():
    jobs = [Job("wish", 60, window=(0, 60)), Job("due", 60, deadline=60)]
    assert pack(jobs, [(0, 60), (100, 200)]) == {"due": [(0, 60)], "wish": [(100, 160)]}


def test_generated_days_stay_sound_and_still_as_they_change():
    for seed in range(150):
        jobs, gaps = generate(seed)
        chance, layout = random.Random(seed), pack(jobs, gaps, 10)
        assert faults(jobs, gaps, layout) <= {"late", "unplaced"}
        if not faults(jobs, gaps, layout):
            assert repack(jobs, gaps, 10, layout, now=0) == layout, seed
        lost = chance.randrange(540, 1_000, 5)
        fewer = subtract(gaps, [(lost, lost + chance.choice((10, 30, 60)))])
        moved, fresh = repack(jobs, fewer, 10, layout, now=540), pack(jobs, fewer, 10)
        assert faults(jobs, fewer, moved) <= faults(jobs, fewer, fresh) | {"unplaced"}, seed
        if not faults(jobs, fewer, fresh):
            assert not faults(jobs, fewer, moved) and count_splits(moved) <= count_splits(fresh), seed
