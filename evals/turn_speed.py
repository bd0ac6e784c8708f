"""What a turn costs, as ratios to LangGraph's own cost in the same run, on the sample week in SQLite.

    python -m evals.turn_speed [warm] [cold] [size]

warm: an accept against a run of six empty nodes with LangGraph's SQLite checkpointer as it comes.
cold: `daydraft plan` in a new process against `import langgraph.graph`.
size: a draft's checkpoint at turn 200 against turn 20.
The two sides of a ratio take turns, and medians are compared. The exit code is 1 if a target is missed.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph

from daydraft.planner import Planner
from daydraft.services import Library
from daydraft.store import Store

NOW = "2026-05-11T08:30:00"


class Count(TypedDict):
    count: int


def sample_week(path):
    planner = Planner(path, user="local", model="", now=NOW)
    Library(planner.store, "local", planner.now()).load_sample("en")
    return planner


def must(planner, **turn):
    result = planner.turn(turn)
    if result.error:
        raise RuntimeError(f"{turn}: {result.error.message}")
    return result


def timed(samples, call, *arguments, **keywords):
    started = time.perf_counter()
    answer = call(*arguments, **keywords)
    samples.append((time.perf_counter() - started) * 1000)
    return answer


def compare(what, ours, theirs, unit, target=None):
    ratio = ours / theirs
    verdict = f" (at most {target}: {'met' if ratio <= target else 'MISSED'})" if target else ""
    print(f"{what}: {ours:,.1f} / {theirs:,.1f} {unit} = {ratio:.2f}{verdict}")
    return target is None or ratio <= target


def warm(folder, rounds=200):
    empty, names = StateGraph(Count), [f"node{number}" for number in range(6)]
    for name in names:
        empty.add_node(name, lambda state: {})
    for here, there in itertools.pairwise([START, *names, END]):
        empty.add_edge(here, there)
    times = defaultdict(list)
    with sample_week(folder / "warm.db") as planner, SqliteSaver.from_conn_string(f"{folder}/empty") as saver:
        graph, draft = empty.compile(saver), must(planner)
        for card in itertools.islice(itertools.cycle(draft.cards), rounds):
            turn = {"planner_session_id": draft.planner_session_id, "card_ids": [card.id]}
            accepted = timed(times["accept"], must, planner, action="accept", **turn)
            assert accepted.changes
            must(planner, action="reopen", **turn)
            for mode in (None, "exit"):
                config = {"configurable": {"thread_id": str(mode)}}
                timed(times[mode], graph.invoke, {"count": 1}, config, durability=mode)
    accept = median(times["accept"])
    met = compare("Warm accept / empty graph", accept, median(times[None]), "ms", 4)
    compare("Warm accept / empty graph that checkpoints on exit only", accept, median(times["exit"]), "ms")
    return met


def cold(folder, rounds=9):
    database = folder / "cold.db"
    sample_week(database).close()
    plan = [Path(sys.executable).with_name("daydraft"), "plan", "--new", "--db", database, "--now", NOW]
    commands = {
        "import": [sys.executable, "-c", "import langgraph.graph"],
        "plan": plan,
        "brief": [*plan, "call the dentist this afternoon, no gym"],
    }
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "check": True}
    # Both sides start from compiled bytecode, as an installed program does. The first round writes it.
    quiet["env"] = os.environ | {
        "DAYDRAFT_RESIDENT": "0",
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
    }
    times = defaultdict(list)
    for counted in [False] + [True] * rounds:
        for name, command in commands.items():
            timed(times[name] if counted else [], subprocess.run, command, **quiet)
    base = median(times["import"])
    return all(
        [
            compare("Cold plan / import", median(times["plan"]), base, "ms", 1.6),
            compare("Cold plan with a brief / import", median(times["brief"]), base, "ms", 1.6),
        ]
    )


def checkpoint_bytes(path):
    with closing(Store(path)) as store, store.transaction() as connection:
        stored = "SELECT sum(length(checkpoint) + length(metadata)) FROM checkpoints"
        return connection.exec_driver_sql(stored).scalar()


def size(folder):
    """Every turn changes the draft. Turns 20 and 200 fall on the same step of the cycle."""
    path, sizes = folder / "size.db", {}
    with sample_week(path) as planner:
        ids = [card.id for card in must(planner).cards]
        for number in range(2, 201):
            card, minutes = ids[(number - 2) // 6 % len(ids)], 15 + number % 7 * 5
            turn = (
                {"action": "edit", "card_ids": [card], "card": {"minutes": minutes}},
                {"action": "accept", "card_ids": [card]},
                {"action": "reopen", "card_ids": [card]},
                {"action": "revise", "latest_user_instruction": f"make {card[1:]} {minutes + 1} minutes"},
                {"action": "dismiss", "card_ids": [card]},
                {"action": "reopen", "card_ids": [card]},
            )[(number - 2) % 6]
            revision = must(planner, **turn).revision
            assert revision == number, f"{turn} changed nothing"
            sizes[number] = checkpoint_bytes(path) / 1024
    return compare("Checkpoint at turn 200 / turn 20", sizes[200], sizes[20], "KiB", 1.5)


def main():
    measures = {measure.__name__: measure for measure in (warm, cold, size)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measures", nargs="*", type=measures.get, metavar="warm|cold|size")
    chosen = parser.parse_args().measures or measures.values()
    if None in chosen:
        parser.error("the measures are warm, cold and size")
    for name in [name for name in os.environ if name.startswith(("DAYDRAFT_", "LANGSMITH_", "LANGCHAIN_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        met = [measure(Path(folder)) for measure in chosen]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
