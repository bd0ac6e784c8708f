"""Whole commands through the resident, as ratios within one run.

    python -m evals.command_speed

On the sample week they are compared with `import langgraph.graph`, and over 10,000 tasks with Taskwarrior's
`task next`. The sides take turns, and medians are compared. The exit code is 1 if a target is missed.
"""

import datetime as dt
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from evals.plan_speed import COMPARED_AT, export, seconds, taskwarrior
from evals.turn_speed import NOW, compare, sample_week

PROGRAM = str(Path(sys.executable).with_name("daydraft"))
ROUNDS = 15
Action = Callable[[], object]


def daydraft(*arguments: object, **variables: str) -> str:
    command, environment = [PROGRAM, *map(str, arguments)], os.environ | variables
    return subprocess.run(
        command, input="", capture_output=True, text=True, check=True, env=environment
    ).stdout


def medians(actions: dict[str, Action], rounds: int = ROUNDS) -> dict[str, float]:
    times = defaultdict(list)
    for _ in range(rounds + 1):
        for name, action in actions.items():
            times[name].append(seconds(action))
    return {name: 1000 * median(each[1:]) for name, each in times.items()}


def first_command() -> bool:
    """Starting the resident must not slow the command that starts it."""
    times = defaultdict(list)
    for _ in range(7):
        for resident in "10":
            times[resident].append(1000 * seconds(partial(daydraft, "plan", DAYDRAFT_RESIDENT=resident)))
            daydraft("resident", "stop")
    return compare("First plan / plan with no resident", median(times["1"]), median(times["0"]), "ms", 1.05)


def start_resident() -> psutil.Process:
    daydraft("--version")
    (pid,) = json.loads(daydraft("resident", "--json"))["pids"]
    resident = psutil.Process(pid)
    while not resident.net_connections("unix"):
        time.sleep(0.1)
    return resident


def small_store() -> bool:
    commands = (["plan", "--new"], ["accept", "1"], ["today"], ["list"], ["reopen", "1"])
    importing = partial(subprocess.run, [sys.executable, "-c", "import langgraph.graph"], check=True)
    took = medians({"import": importing} | {line[0]: partial(daydraft, *line) for line in commands})
    names = ("plan", "accept", "today", "list")
    met = [compare(f"Whole {name} / import", took[name], took["import"], "ms", 0.15) for name in names]
    return all(met)


def large_store(folder: Path) -> bool:
    now = dt.datetime.now(dt.UTC).replace(hour=8)
    tasks = export(COMPARED_AT, now)
    (folder / "tasks.json").write_text(json.dumps(tasks))
    large = partial(daydraft, DAYDRAFT_DB=str(folder / "large.db"), DAYDRAFT_NOW=f"{now:%Y-%m-%dT%H:%M}")
    large("import", folder / "tasks.json")
    took = medians({"plan": partial(large, "plan", "--new"), "task": taskwarrior(folder, tasks)})
    return compare("Whole plan over 10,000 tasks / task next", took["plan"], took["task"], "ms", 1)


def memory(resident: psutil.Process) -> bool:
    # Measured from a small parent, since a child's peak starts at the size of the process that forked it.
    script = "import os, subprocess, sys; print(os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2].ru_maxrss)"
    cold = subprocess.check_output(
        [sys.executable, "-c", script, PROGRAM, "plan", "--no-input"],
        env=os.environ | {"DAYDRAFT_RESIDENT": "0"},
    )
    peak = int(cold.split()[-1]) / 1024
    return compare("Idle resident / one cold plan", resident.memory_info().rss / 2**20, peak, "MiB", 1.5)


def main() -> None:
    for name in [name for name in os.environ if name.startswith(("DAYDRAFT_", "LANGSMITH_", "LANGCHAIN_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sample_week(folder / "week.db").close()
        os.environ.update(XDG_RUNTIME_DIR=name, DAYDRAFT_DB=str(folder / "week.db"), DAYDRAFT_NOW=NOW)
        # Both sides start from compiled bytecode, as an installed program does.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        try:
            met = [first_command()]
            resident = start_resident()
            met += [small_store(), large_store(folder), memory(resident)]
        finally:
            daydraft("resident", "stop")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
