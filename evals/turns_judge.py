"""Judging a case of `evals.turns` by the draft and the store. cases/turns/README.md has the terms."""

from dataclasses import dataclass

from daydraft import Context, Result
from evals.harness import Json


@dataclass
class Outcome:
    first: Result | None
    """The draft before the user spoke, unless they began with a brief."""
    last: Result
    reply: str | None
    before: Context
    after: Context
    coming_days: list[Json]

    def __post_init__(self) -> None:
        self.cards = [card.model_dump(mode="json") for card in self.last.cards]
        self.old, self.tasks = (_tasks(context) for context in (self.before, self.after))
        self.live = [
            card
            for card in self.cards
            if card["status"] != "dismissed"
            and card["progress"] != "done"
            and card["date"] == str(self.last.date)
        ]
        stock = {item.title for template in self.before.templates for item in template.items}
        self.new_cards = [
            card
            for card in self.cards
            if card["task_id"] not in self.old
            and card["title"] not in stock
            and card["status"] != "dismissed"
        ]


def misses(expectations: list[Json], got: Outcome) -> list[str]:
    found = [str(expected) for expected in expectations if not _is_met(dict(expected), got)]
    named = {expected.get("task") or expected.get("card") for expected in expectations}
    status = {id_: task["status"] for id_, task in got.tasks.items()}
    closed = [
        id_
        for id_, task in got.old.items()
        if task["status"] == "todo" and status.get(id_) not in ("todo", "in_progress")
    ]
    return found + [f"{id_} was closed unasked" for id_ in closed if id_ not in named]


def _is_met(expected: Json, got: Outcome) -> bool:
    kind = next(name for name in CHECKS if name in expected)
    return bool(CHECKS[kind](expected.pop(kind), expected, got))


def _tasks(context: Context) -> dict[str, Json]:
    steps = (step for plan in context.long_term_plans for step in plan.steps)
    return {task.id: task.model_dump(mode="json") for task in (*context.tasks, *steps)}


def _has(thing: Json, fields: Json) -> bool:
    """A date matches any time on that day."""
    return all(
        str(thing[name]).startswith(value) if name == "due" else thing[name] == value
        for name, value in fields.items()
    )


def _names(words: list[str], text: str | None) -> bool:
    return any(word.casefold() in (text or "").casefold() for word in words)


def _card(task_id: str, fields: Json, got: Outcome) -> bool:
    cards = [card for card in got.cards if card["task_id"] == task_id and card["status"] != "dismissed"]
    is_live = any(card in got.live for card in cards)
    if fields.pop("live", is_live) != is_live or (fields.pop("first", False) and got.live[:1] != cards):
        return False
    if list(fields) == ["date"] and not cards:
        return got.tasks[task_id]["planned_for"] == fields["date"]
    return not fields or any(_has(card, fields) for card in cards)


def _task(task_id: str, fields: Json, got: Outcome) -> bool:
    task = got.tasks.get(task_id)
    if fields.pop("deleted", False) or task is None:
        return task is None and not fields
    if sum(other["parent"] == task_id for other in got.tasks.values()) < fields.pop("min_steps", 0):
        return False
    # Accepting a card writes its day and priority to the task.
    for card in (card for card in got.cards if card["task_id"] == task_id and card["status"] == "editable"):
        moved = {"planned_for": card["date"]} if card["date"] != str(got.last.date) else {}
        task = task | moved | {"priority": card["priority"]}
    return _has(task, fields)


def _meeting(title: str, fields: Json, got: Outcome) -> bool:
    starts = [f"{item.start:%H:%M}" for item in got.last.locked if title in item.title and item.start]
    starts += [line[:5] for day in got.coming_days for line in day.get("meetings", ()) if title in line]
    return starts == ([] if fields.get("gone") else [fields["start"]])


def _goal(words: list[str], fields: Json, got: Outcome) -> bool:
    goals = got.after.long_term_plans
    return any(_names(words, goal.title) and len(goal.steps) >= fields.get("min_steps", 0) for goal in goals)


def _routine(words: list[str], _: Json, got: Outcome) -> bool:
    return any(
        thing["repeat"] and _names(words, thing["title"]) for thing in (*got.tasks.values(), *got.new_cards)
    )


def _is_unchanged(_: bool, __: Json, got: Outcome) -> bool:
    return got.before == got.after and (not got.first or got.first.revision == got.last.revision)


CHECKS = {
    "card": _card,
    "task": _task,
    "meeting": _meeting,
    "goal": _goal,
    "routine": _routine,
    "unchanged": _is_unchanged,
    "new_card": lambda words, fields, got: any(
        _names(words, c["title"]) and _has(c, fields) for c in got.new_cards
    ),
    "no_new_cards": lambda _, __, got: not got.new_cards,
    "planned_minutes_at_most": lambda most, _, got: sum(card["minutes"] for card in got.live) <= most,
    "away": lambda date, _, got: any(
        date in day["day"] and not day["free_minutes"] for day in got.coming_days
    ),
    "manual_gains_line": lambda _, __, got: (
        got.after.private_manual.model_text != got.before.private_manual.model_text
    ),
    "reply": lambda _, __, got: got.reply,
    "reply_mentions": lambda words, _, got: _names(words, got.reply),
}
