"""A simulated month of work: what arrives, how a person works a day's cards, and what it earns."""

import datetime as dt
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Cards = list[tuple[str, int]]

WEIGHT = {"high": 4, "medium": 2, "low": 1}
LATE_SHARE = 0.25
DAY_MINUTES, MOST_MINUTES, MOST_CARDS = 480, 360, 12
_LEADS = (0, 1, 1, 2, 2, 3, 4, 6, 9)
_LENGTHS = {15: 14, 30: 21, 45: 15, 60: 25, 90: 11, 120: 13, 240: 7, 480: 4, 720: 1}


@dataclass
class Item:
    """A task as the planner sees it, with the truth that it does not."""

    id: str
    arrives: dt.date
    priority: str
    due: dt.date | None
    depends_on: list[str]
    true_minutes: int
    estimate: int | None
    worked: int = 0
    worked_on: dt.date | None = None
    finished: dt.date | None = None


@dataclass
class Morning:
    date: dt.date
    minutes: int
    open: list[Item]
    days: list[Json] = field(repr=False)


@dataclass(frozen=True)
class Tally:
    score: float
    deadlines: int
    missed: int


def generate(load: float, seed: int) -> Json:
    """A month like those of the data set. Its `bound` is every task's full value; see `best_possible`."""
    chance = random.Random(f"{load}/{seed}")
    dates = [dt.date(2027, 2, 1) + dt.timedelta(days=7 * (n // 5) + n % 5) for n in range(20)]
    days = [
        {"date": str(date), "meeting_minutes": chance.choice((0, 60, 60, 120, 180, 240, 360))}
        for date in dates
    ]
    budget = load * sum(free_minutes(day) for day in days)
    tasks: list[Json] = []
    while sum(task["minutes"] for task in tasks) < budget:
        minutes = chance.choices(list(_LENGTHS), list(_LENGTHS.values()))[0]
        first = chance.choice(tasks[-5:]) if tasks and chance.random() < 0.15 else None
        arrives = (
            dates.index(dt.date.fromisoformat(first["arrives"])) if first else max(0, chance.randint(-4, 18))
        )
        due = (
            dates[min(19, arrives + minutes // 300 + chance.choice(_LEADS))]
            if chance.random() < 0.67
            else None
        )
        tasks.append(
            {
                "id": f"t{len(tasks)}",
                "arrives": str(dates[arrives]),
                "minutes": minutes,
                "priority": chance.choices(list(WEIGHT), (2, 5, 3))[0],
                "due": due and str(due),
                "depends_on": [first["id"]] if first else [],
            }
        )
    bound = sum(WEIGHT[task["priority"]] * (1 if task["due"] else LATE_SHARE) for task in tasks)
    return {"load": load, "bound": bound, "days": days, "tasks": tasks}


def with_leave(month: Json, seed: int) -> Json:
    """The month with three days of leave after its first week: two in a row, and one more."""
    chance = random.Random(f"leave/{seed}")
    first = chance.randrange(5, 18)
    off = {first, first + 1, chance.choice([n for n in range(5, 20) if abs(n - first - 0.5) > 2])}
    return month | {"days": [day | {"leave": n in off} for n, day in enumerate(month["days"])]}


def best_possible(month: Json) -> float:
    """An upper bound with the whole future known: an integer programme that ignores the card limit."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    dates, tasks = [day["date"] for day in month["days"]], month["tasks"]
    # One choice for finishing a task by its deadline, and one for finishing it by the month's end.
    choices = [(task, task["due"], 1.0) for task in tasks if task["due"]]
    choices += [(task, dates[-1], LATE_SHARE) for task in tasks]
    rows, limits = [], []
    for first in dates:
        for last in dates[dates.index(first) :]:
            rows.append([t["minutes"] * (first <= t["arrives"] and end <= last) for t, end, _ in choices])
            limits.append(sum(free_minutes(day) for day in month["days"] if first <= day["date"] <= last))
    for task in tasks:
        own = [int(other is task) for other, _, _ in choices]
        rows += [
            own,
            *(
                [n - (t["id"] == id_) for n, (t, _, _) in zip(own, choices, strict=True)]
                for id_ in task["depends_on"]
            ),
        ]
        limits += [1, *[0] * len(task["depends_on"])]
    gains = [-WEIGHT[task["priority"]] * share for task, _, share in choices]
    found = milp(
        gains,
        constraints=LinearConstraint(rows, ub=limits),
        integrality=[1] * len(gains),
        bounds=Bounds(0, 1),
    )
    return float(-found.fun)


def free_minutes(day: Json) -> int:
    return int(min(MOST_MINUTES, DAY_MINUTES - day["meeting_minutes"]))


def live(month: Json, policy: Callable[[Morning], Cards], estimates: str = "exact") -> Tally:
    """The person works the cards in order, each for its minutes or until its task is finished."""
    chance = random.Random(f"{month['bound']}/{estimates}")
    items = {task["id"]: _item(task, estimates, chance) for task in month["tasks"]}
    for day in (day for day in month["days"] if not day.get("leave")):
        date, left = dt.date.fromisoformat(day["date"]), free_minutes(day)
        known = [item for item in items.values() if item.arrives <= date and not item.finished]
        for task_id, minutes in policy(Morning(date, left, known, month["days"]))[:MOST_CARDS]:
            item = items[task_id]
            if item.finished or not all(items[first].finished for first in item.depends_on):
                continue
            spent = min(minutes, left, item.true_minutes - item.worked)
            left -= spent
            item.worked, item.worked_on = item.worked + spent, date
            item.finished = date if item.worked == item.true_minutes else None
    on_time = {item.id for item in items.values() if item.finished and item.due and item.finished <= item.due}
    earned = sum(
        WEIGHT[i.priority] * (1 if i.id in on_time else LATE_SHARE) for i in items.values() if i.finished
    )
    deadlines = sum(item.due is not None for item in items.values())
    return Tally(earned / month["bound"], deadlines, deadlines - len(on_time))


def _item(task: Json, estimates: str, chance: random.Random) -> Item:
    estimate = task["minutes"]
    if estimates == "off":
        estimate = max(5, round(estimate * chance.uniform(0.5, 1.5) / 5) * 5)
    elif estimates == "missing" and chance.random() < 0.5:
        estimate = None
    due = dt.date.fromisoformat(task["due"]) if task["due"] else None
    arrives = dt.date.fromisoformat(task["arrives"])
    return Item(task["id"], arrives, task["priority"], due, task["depends_on"], task["minutes"], estimate)
