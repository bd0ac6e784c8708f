"""A warm plan turn beside Taskwarrior's `task next` on the same tasks, and how it grows.

python -m evals.plan_speed [--sizes 10000 100000]

Needs Taskwarrior's `task` on the PATH for the comparison.
"""

import argparse
import datetime as dt
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
import tracemalloc
import uuid
from collections.abc import Callable
from pathlib import Path
from statistics import median

from daydraft import Planner
from daydraft.sources.importing import import_files
from evals.harness import Json

COMPARED_AT = 10_000
BRIEF = {"planning_brief": {"raw_text": "call the bank this afternoon, then review the budget"}}
_VERBS = ("Review", "Write", "Call about", "Fix", "Order", "Plan", "Read", "Send", "Update", "Test")
_THINGS = ("budget", "contract", "roadmap", "invoice", "garden", "newsletter", "backup", "audit", "handbook")


def export(count: int, now: dt.datetime) -> list[Json]:
    """Open tasks as Taskwarrior exports them: 30% dated, 10% with a dependency."""
    chance = random.Random(count)
    tasks: list[Json] = []
    for number in range(count):
        task: Json = {
            "uuid": str(uuid.UUID(int=chance.getrandbits(128), version=4)),
            "description": f"{chance.choice(_VERBS)} the {chance.choice(_THINGS)} {number}",
            "status": "pending",
            "entry": f"{now - dt.timedelta(days=chance.randint(1, 300)):%Y%m%dT%H%M%SZ}",
            "project": f"p{chance.randint(1, 40)}",
            "priority": chance.choice("HMML"),
        }
        if chance.random() < 0.3:
            task["due"] = f"{now + dt.timedelta(days=chance.randint(-20, 120)):%Y%m%dT%H%M%SZ}"
        if tasks and chance.random() < 0.1:
            task["depends"] = [chance.choice(tasks)["uuid"]]
        tasks.append(task)
    return tasks


def taskwarrior(folder: Path, tasks: list[Json]) -> Callable[[], object]:
    """Its data file is written directly, since `task import` takes minutes at this size."""

    def field(name: str, value: str | list[str]) -> str:
        if name in ("entry", "due"):
            return str(int(dt.datetime.fromisoformat(str(value)).timestamp()))
        return ",".join(value) if isinstance(value, list) else value

    lines = (" ".join(f'{name}:"{field(name, value)}"' for name, value in sorted(t.items())) for t in tasks)
    (folder / "pending.data").write_text("".join(f"[{line}]\n" for line in lines))
    (folder / "taskrc").write_text(f"data.location={folder}\nhooks=off\n")
    environment = {**os.environ, "TASKRC": str(folder / "taskrc"), "TASKDATA": str(folder)}

    def task(*words: str) -> str:
        return subprocess.run(
            ["task", *words], env=environment, capture_output=True, text=True, check=True
        ).stdout

    if int(task("status:pending", "count")) != len(tasks):
        raise SystemExit("Taskwarrior did not read the tasks; this benchmark writes the data format of 2.6.")
    return lambda: task("next")


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure(count: int, folder: Path, rounds: int) -> tuple[float, float]:
    now = dt.datetime.now(dt.UTC).replace(hour=8)
    tasks = export(count, now)
    (folder / "tasks.json").write_text(json.dumps(tasks))
    with Planner(folder / "speed.db", model="", now=now.replace(tzinfo=None)) as planner:
        import_files(planner.store, planner.user, [folder / "tasks.json"], now=now)

        def plan() -> None:
            if not planner.turn(BRIEF).cards:
                raise SystemExit("The plan has no cards.")

        peer = taskwarrior(folder, tasks) if count == COMPARED_AT and shutil.which("task") else None
        planner.turn({**BRIEF, "context": {}})
        # The first turn parses every task and keeps them, so it is the one that shows the memory.
        tracemalloc.start()
        plan()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        times = [(seconds(plan), seconds(peer) if peer else 0) for _ in range(rounds)]
        ours, theirs = (median(side) for side in zip(*times, strict=True))
    compared = f"; task next {theirs:.2f} s, ratio {ours / theirs:.2f}" if peer else ""
    print(f"{count:>7,} tasks: plan {ours:.2f} s, peak {peak:.0f} MB{compared}")
    return ours, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[COMPARED_AT, 100_000])
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    figures = []
    for count in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            figures.append(measure(count, Path(folder), options.rounds))
    if len(figures) > 1:
        time_ratio, memory_ratio = (last / first for first, last in zip(figures[0], figures[-1], strict=True))
        more = options.sizes[-1] / options.sizes[0]
        print(
            f"{more:g} times the tasks: {time_ratio:.1f} times the time, {memory_ratio:.1f} times the memory"
        )


if __name__ == "__main__":
    main()
