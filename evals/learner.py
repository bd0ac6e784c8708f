"""How well the learner foresees what gets done, on Renzo Borgatti's ten years of daily plans.

python -m evals.learner --datasets DIR

Each test day is scored with earlier days only. The data is Derek-Jones/renzo-pomodoro, tags only.
"""

import argparse
import datetime as dt
import json
from collections import Counter
from pathlib import Path
from statistics import mean

from daydraft.domain.models.tasks import CardOutcome
from daydraft.domain.ranking.learning import OUTCOMES_READ, learn, traits_of
from evals.harness import Json

UNIT_MINUTES = 25


def auc(scored: list[tuple[float, bool]]) -> float:
    """The chance that a task that got done outscores one that did not."""
    done, undone = ([score for score, was in scored if was == side] for side in (True, False))
    return mean((a > b) + (a == b) / 2 for a in done for b in undone)


def traits(task: Json) -> tuple[str, ...]:
    # The data has no titles; the id stands in, as a task keeps it from day to day.
    return traits_of(str(task["id"]), task["tags"], None)


def outcome(date: dt.date, task: Json) -> CardOutcome:
    """What closing the day would have recorded."""
    timed = task["done"] and task["estimate"] and task["actual"]
    return CardOutcome(
        date=date,
        key=str(task["id"]),
        decision="done" if task["done"] else "accepted" if task["worked"] else "put_off",
        traits=traits(task),
        estimate=round(task["estimate"] * UNIT_MINUTES) if timed else None,
        spent=round(task["actual"] * UNIT_MINUTES) if timed else None,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=Path, required=True, help="a folder that holds daily-plans.jsonl")
    lines = (parser.parse_args().datasets / "daily-plans.jsonl").read_text(encoding="utf-8").splitlines()
    history: list[CardOutcome] = []
    listed, finished = Counter[str](), Counter[str]()
    scores: dict[str, list[float]] = {}
    errors: list[tuple[float, float]] = []
    for day in map(json.loads, lines):
        date, tasks = dt.date.fromisoformat(day["date"]), day["tasks"]
        if day["split"] == "test":
            learned = learn(history[-OUTCOMES_READ:], date)
            rankers = {
                "Daydraft's learner": [learned.lean_for(traits(task)) for task in tasks],
                "Tags' earlier completion rate": [
                    mean([(finished[tag] + 1) / (listed[tag] + 2) for tag in task["tags"]] or [0.5])
                    for task in tasks
                ],
                "Newest first": [-task["days_listed_before"] for task in tasks],
            }
            done = [task["done"] for task in tasks]
            for name, ranks in rankers.items() if len(set(done)) == 2 else ():
                scores.setdefault(name, []).append(auc(list(zip(ranks, done, strict=True))))
            errors += [
                (
                    abs(t["estimate"] - t["actual"]),
                    abs(t["estimate"] * learned.pace_for(traits(t)) - t["actual"]),
                )
                for t in tasks
                if t["done"] and t["estimate"] and t["actual"]
            ]
        history += [outcome(date, task) for task in tasks]
        listed.update(tag for task in tasks for tag in task["tags"])
        finished.update(tag for task in tasks if task["done"] for tag in task["tags"])
    for name, values in scores.items():
        print(f"{name:32} mean AUC {mean(values):.3f} over {len(values)} days")
    own, nudged = (mean(side) for side in zip(*errors, strict=True))
    print(f"Duration error in units, {len(errors)} finished tasks: own {own:.2f}, nudged {nudged:.2f}")


if __name__ == "__main__":
    main()
