"""The timetable's packing against an exact solver, on generated days.

python -m evals.timetable [--days N]

Both get the same problem: all the work inside the gaps, every clock deadline and prerequisite kept, no piece
under 15 minutes, and the fewest splits. OR-Tools' CP-SAT solves it on one thread.
Building its model is not timed.
"""

import argparse
import random
import time
from itertools import pairwise

from daydraft.domain.schedule.packing import (
    NEVER,
    SHORTEST_PIECE,
    Gap,
    Job,
    Layout,
    count_splits,
    pack,
    subtract,
)

DAY = (9 * 60, 18 * 60)
_LENGTHS = {10: 2, 15: 4, 20: 2, 30: 6, 45: 4, 60: 6, 90: 4, 120: 3, 180: 1, 240: 1}


def generate(seed: int) -> tuple[list[Job], list[Gap]]:
    """One to six meetings, and up to ten cards that fill 60% to 100% of the time between them."""
    chance = random.Random(seed)
    starts = [chance.randrange(DAY[0], DAY[1] - 30, 15) for _ in range(chance.randint(1, 6))]
    gaps = subtract([DAY], [(start, start + chance.choice((25, 30, 30, 45, 60, 60, 90))) for start in starts])
    room = chance.uniform(0.6, 1.0) * sum(end - start for start, end in gaps)
    jobs: list[Job] = []
    for minutes in chance.choices(list(_LENGTHS), list(_LENGTHS.values()), k=14):
        if minutes <= room and len(jobs) < 10:
            room -= minutes
            deadline = chance.randrange(11 * 60, DAY[1], 30) if chance.random() < 0.3 else NEVER
            after = (chance.choice(jobs).id,) if jobs and chance.random() < 0.15 else ()
            jobs.append(Job(f"c{len(jobs)}", minutes, deadline=deadline, after=after))
    return jobs, gaps


def solve(jobs: list[Job], gaps: list[Gap]) -> tuple[int | None, float]:
    """The fewest splits, or None if the day cannot be done; and the seconds that solving took."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    first = {job.id: model.new_int_var(*DAY, "") for job in jobs}
    last = {job.id: model.new_int_var(DAY[0], min(DAY[1], job.deadline), "") for job in jobs}
    used, sizes = [], {job.id: [] for job in jobs}
    for opens, closes in gaps:
        intervals = []
        for job in jobs:
            here, size = model.new_bool_var(""), model.new_int_var(0, job.minutes, "")
            start, end = model.new_int_var(opens, closes, ""), model.new_int_var(opens, closes, "")
            intervals.append(model.new_optional_interval_var(start, size, end, here, ""))
            model.add(size >= min(SHORTEST_PIECE, job.minutes) * here)
            model.add(size <= job.minutes * here)
            model.add(first[job.id] <= start).only_enforce_if(here)
            model.add(last[job.id] >= end).only_enforce_if(here)
            used.append(here)
            sizes[job.id].append(size)
        model.add_no_overlap(intervals)
        model.add(sum(own[-1] for own in sizes.values()) <= closes - opens)
    for job in jobs:
        model.add(sum(sizes[job.id]) == job.minutes)
        for other in job.after:
            model.add(last[other] <= first[job.id])
    model.minimize(sum(used))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    began = time.process_time()
    status = solver.solve(model)
    seconds = time.process_time() - began
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise RuntimeError(solver.status_name(status))
    return (round(solver.objective_value) - len(jobs) if status == cp_model.OPTIMAL else None), seconds


def faults(jobs: list[Job], gaps: list[Gap], layout: Layout) -> set[str]:
    """What is wrong with a layout. `late` and `unplaced` are faults only on a day that can be done."""
    pieces = sorted(piece for own in layout.values() for piece in own)
    found = {"overlap" for a, b in pairwise(pieces) if a[1] > b[0]}
    found |= {"overlap" for start, end in pieces if not any(a <= start and end <= b for a, b in gaps)}
    for job in jobs:
        own = layout.get(job.id, [])
        whole = sum(end - start for start, end in own) == job.minutes
        if not whole:
            found.add("unplaced")
        if job.deadline < NEVER and not (whole and own[-1][1] <= job.deadline):
            found.add("late")
        if any(end - start < min(SHORTEST_PIECE, job.minutes) for start, end in own):
            found.add("crumb")
        if own and any(not layout.get(other) or layout[other][-1][1] > own[0][0] for other in job.after):
            found.add("order")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=500)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    counts = dict.fromkeys(("overlap", "crumb", "order", "late", "unplaced"), 0)
    solvable = own_splits = best_splits = 0
    own_times, solver_seconds = [], 0.0
    for seed in range(options.first_seed, options.first_seed + options.days):
        jobs, gaps = generate(seed)
        began = time.process_time()
        layout = pack(jobs, gaps, rest=10)
        own_times.append(time.process_time() - began)
        best, seconds = solve(jobs, gaps)
        solver_seconds += seconds
        wrong = faults(jobs, gaps, layout)
        if best is None:
            wrong -= {"unplaced"}
            if "late" in wrong and solve(_with_deadlines(jobs), gaps)[0] is None:
                wrong.remove("late")
        else:
            solvable, own_splits, best_splits = (
                solvable + 1,
                own_splits + count_splits(layout),
                best_splits + best,
            )
        for fault in wrong:
            counts[fault] += 1
    print(f"{options.days} days, of which the solver can do {solvable} in full")
    print("Days with a fault:", ", ".join(f"{name} {count}" for name, count in counts.items()))
    print(f"Splits: {own_splits} against {best_splits}")
    print(f"Speed: {solver_seconds / sum(own_times):.0f} times the solver's")
    print(
        f"A day takes {1000 * sum(own_times) / options.days:.2f} ms, at worst {1000 * max(own_times):.1f} ms"
    )


def _with_deadlines(jobs: list[Job]) -> list[Job]:
    """Only the jobs that have a deadline, and their prerequisites."""
    needed: set[str] = set()
    for job in reversed(jobs):
        if job.deadline < NEVER or job.id in needed:
            needed |= {job.id, *job.after}
    return [job for job in jobs if job.id in needed]


if __name__ == "__main__":
    main()
