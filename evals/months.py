"""Value earned and deadlines missed over simulated months, beside three sort orders.

python -m evals.months [--datasets DIR] [--generated N] [--leave]
"""

import argparse
import datetime as dt
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from daydraft import Planner
from daydraft.domain.models.tasks import Task
from daydraft.domain.schedule.durations import minutes_left
from evals.month_model import (
    MOST_CARDS,
    MOST_MINUTES,
    WEIGHT,
    Cards,
    Item,
    Json,
    Morning,
    best_possible,
    generate,
    live,
    with_leave,
)

Policy = Callable[[Morning], Cards]
SETTINGS = {
    "timezone": "UTC",
    "day_start": "09:00",
    "day_end": "17:00",
    "daily_minutes": MOST_MINUTES,
    "max_cards": MOST_CARDS,
}


def as_task(item: Item) -> Json:
    return {
        "id": item.id,
        "title": f"Task {item.id}",
        "priority": item.priority,
        "minutes": item.estimate,
        "minutes_done": item.worked,
        "worked_on": item.worked_on,
        "due": item.due,
        "depends_on": item.depends_on,
    }


def daydraft(planner: Planner, knows_leave: bool = False) -> Policy:
    def policy(morning: Morning) -> Cards:
        starts = [
            (dt.datetime.fromisoformat(f"{day['date']}T09:00"), day["meeting_minutes"])
            for day in morning.days
        ]
        events = [
            {"title": "Meetings", "start": at, "end": at + dt.timedelta(minutes=n)} for at, n in starts if n
        ]
        leave = [{"first": day["date"], "last": day["date"]} for day in morning.days if day.get("leave")]
        settings = SETTINGS | {"away": leave if knows_leave else []}
        context = {"settings": settings, "tasks": [as_task(item) for item in morning.open], "events": events}
        result = planner.turn({"now": f"{morning.date}T08:30:00+00:00", "context": context})
        if result.error:
            raise RuntimeError(result.error.message)
        return [(card.task_id or "", card.minutes) for card in result.cards]

    return policy


def down_the_list(key: Callable[[Item, Morning], object]) -> Policy:
    """Fill the day in a fixed order. It guesses unknown lengths just as Daydraft does."""

    def policy(morning: Morning) -> Cards:
        waiting = sorted(morning.open, key=lambda item: key(item, morning))
        cards, room = [], morning.minutes
        while room and len(cards) < MOST_CARDS:
            unfinished = {item.id for item in waiting}
            item = next((item for item in waiting if not unfinished & set(item.depends_on)), None)
            if item is None:
                break
            waiting.remove(item)
            cards.append((item.id, min(room, minutes_left(Task.model_validate(as_task(item)))[0])))
            room -= cards[-1][1]
        return cards

    return policy


def urgency(item: Item, morning: Morning) -> float:
    """Taskwarrior's default coefficients, for the fields that these tasks have."""
    points = {"high": 6, "medium": 3.9, "low": 1.8}[item.priority] + 2 * (
        morning.date - item.arrives
    ).days / 365
    if item.due:
        points += 12 * min(1, max(0.2, 0.2 + 0.8 * ((morning.date - item.due).days + 14) / 21))
    return points + 8 * any(item.id in other.depends_on for other in morning.open)


BASELINES = {
    "Taskwarrior's urgency": down_the_list(lambda item, morning: -urgency(item, morning)),
    "Due date, then priority": down_the_list(
        lambda item, _: (item.due or dt.date.max, -WEIGHT[item.priority])
    ),
    "Priority, then due date": down_the_list(
        lambda item, _: (-WEIGHT[item.priority], item.due or dt.date.max)
    ),
}


def measure(months: list[Json], policy: Policy, estimates: str) -> tuple[float, float]:
    """The mean score, and the share of all deadlines that were missed."""
    tallies = [live(month, policy, estimates) for month in months]
    return mean(t.score for t in tallies), sum(t.missed for t in tallies) / sum(t.deadlines for t in tallies)


def report(name: str, months: list[Json], policies: dict[str, Policy], kinds: list[str]) -> None:
    for estimates in kinds:
        print(f"\n{name}, estimates {estimates}: score, deadlines missed")
        for label, policy in policies.items():
            cells = []
            for load in sorted({month["load"] for month in months}):
                score, missed = measure([m for m in months if m["load"] == load], policy, estimates)
                cells.append(f"load {load}: {score:6.1%} {missed:6.1%}")
            print(f"  {label:26}", "    ".join(cells))


def report_leave(name: str, months: list[Json], planner: Planner) -> None:
    print(f"\n{name}, with three days of leave and exact estimates: deadlines missed")
    months = [with_leave(month, seed) for seed, month in enumerate(months)]
    for label, knows_leave in (("Told", True), ("Not told", False)):
        policy = daydraft(planner, knows_leave)
        loads = sorted({month["load"] for month in months})
        missed = [measure([m for m in months if m["load"] == load], policy, "exact")[1] for load in loads]
        print(f"  {label:10}", "    ".join(f"load {a}: {b:6.1%}" for a, b in zip(loads, missed, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=Path, help="a folder that holds months.jsonl")
    parser.add_argument("--generated", type=int, default=6, help="months to generate at each load")
    parser.add_argument(
        "--estimates", nargs="+", default=["exact", "off", "missing"], choices=["exact", "off", "missing"]
    )
    parser.add_argument("--leave", action="store_true", help="measure only what telling it of leave saves")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Planner(Path(folder) / "months.db", model="") as planner:
        policies = {"Daydraft": daydraft(planner), **BASELINES}
        sets = {}
        if options.datasets:
            lines = (options.datasets / "months.jsonl").read_text(encoding="utf-8").splitlines()
            sets["months.jsonl"] = [json.loads(line) for line in lines]
        if options.generated:
            months = [generate(load, seed) for load in (0.9, 1.4) for seed in range(options.generated)]
            sets["Generated months"] = [{**month, "bound": best_possible(month)} for month in months]
        for name, months in sets.items():
            if options.leave:
                report_leave(name, months, planner)
            else:
                report(name, months, policies, options.estimates)


if __name__ == "__main__":
    main()
