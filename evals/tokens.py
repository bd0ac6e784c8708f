"""Prompt sizes on real turns: `python -m evals.tokens [--tokenizer NAME]`.

A size is that of the messages. The schema and the tools, which are the same in every request, are counted
apart. The answers are scripted, since only the prompts are measured.
"""

import argparse
import datetime as dt
import json
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from daydraft.language.model import Answer, Prompt
from daydraft.planner import Planner
from evals import harness
from evals.harness import Json

NOW = dt.datetime(2026, 3, 23, 8, tzinfo=dt.UTC)
CARDS = 7
REVISIONS = 50
CASES = Path(__file__).parent / "cases" / "tokens.json"
LIMITS = {
    "largest / first": 1.25,
    "10,000 / 200 tasks": 1.1,
}

Count = Callable[[str], int]


def counter(name: str) -> Count:
    """A Hugging Face repository's tokenizer (`owner/name`), or one of tiktoken's encodings."""
    if "/" in name:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_pretrained(name).compile()
        return lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids)
    import tiktoken

    encoding = tiktoken.get_encoding(name)
    return lambda text: len(encoding.encode(text))


class Recorder:
    """Keeps each prompt and answer. It picks from the top, and makes the edit it was told to expect."""

    name = "recorder"

    def __init__(self) -> None:
        self.exchanges: list[tuple[Prompt, Json]] = []
        self.next_answer: Json = {}

    def ask(self, prompt: Prompt) -> Answer:
        data = self.next_answer
        if prompt.name == "plan":
            rows = json.loads(prompt.user)["shortlist"]
            data = {
                "picks": [
                    {"ref": row["ref"], "reason": ""} for row in rows if row.get("minutes_left", 99) <= 45
                ][:CARDS]
            }
        self.exchanges.append((prompt, data))
        return Answer(data=data)


def context(case: Json, size: int) -> Json:
    dice = random.Random(size)

    def day(first: int, last: int) -> str:
        return str(NOW.date() + dt.timedelta(days=dice.randint(first, last)))

    tasks = []
    for number in range(size):
        title = case["title"].format(dice.choice(case["verbs"]), dice.choice(case["things"]), number)
        task = {"id": f"t{number}", "title": title, "minutes": dice.choice([20, 30, 45])}
        task |= {"priority": dice.choice(["high", "medium", "low"]), "tags": [dice.choice(case["tags"])]}
        tasks.append(task | dice.choice([{}, {}, {"planned_for": day(-6, 0)}, {"due": day(3, 400)}]))
    return {
        "settings": {"timezone": "UTC"},
        "user_preferences": {"avoid_tags": ["social"], "preferred_slots": {case["tags"][0]: "morning"}},
        "private_manual": {"model_text": case["manual"]},
        "events": [{"title": case["meeting"], "start": "2026-03-23T10:00", "end": "2026-03-23T11:00"}],
        "tasks": tasks,
    }


def instruction(case: Json, step: int, editable: list[str]) -> tuple[str, Json]:
    """Rounds of adding, dropping, resizing, moving and wishing, so that every kind of history piles up."""
    kind = ("add", "drop", "resize", "move", "avoid")[step % 5]
    # Dropping the newest card keeps the draft at its size, so that only the history differs.
    card = max(editable, key=lambda it: int(it[1:])) if kind == "drop" else editable[step % len(editable)]
    minutes = 15 + step // 5
    topic = case["topics"][step // 5]
    words = case["say"][kind].format(number=card[1:], topic=topic, minutes=minutes)
    if kind == "avoid":
        return words, {"operations": [{"quote": words, "op": "avoid", "topic": topic}]}
    edit = {
        "add": {"op": "add", "title": words, "minutes": 20},
        "drop": {"op": "drop", "ref": card},
        "resize": {"op": "change", "ref": card, "minutes": minutes},
        "move": {"op": "first", "ref": card},
    }[kind]
    return words, {"operations": [{"quote": words, **edit}]}


def measure(case: Json, count: Count) -> Json:
    def size(prompt: Prompt) -> int:
        return count(prompt.system) + count(prompt.user)

    model = Recorder()
    with tempfile.TemporaryDirectory() as folder, Planner(f"{folder}/db", model=model, now=NOW) as planner:
        for tasks in (10_000, 200):
            result = planner.turn(
                {"planning_brief": {"raw_text": case["brief"]}, "context": context(case, tasks)}
            )
        if len(result.cards) != CARDS:
            raise RuntimeError(f"the limits are for {CARDS} cards, and the draft has {len(result.cards)}")
        said = []
        for step in range(REVISIONS):
            words, model.next_answer = instruction(
                case, step, [card.id for card in result.cards if card.status == "editable"]
            )
            said.append(words)
            turn = {"action": "revise", "planner_session_id": result.planner_session_id}
            result = planner.turn(turn | {"latest_user_instruction": words})
            if result.error or result.engine != "model" or len(model.exchanges) != step + 3:
                raise RuntimeError(
                    f"{words!r} did not take one model call: {result.error or result.warnings}"
                )

    (large, _), (plan, picks), *revisions = model.exchanges
    sizes = [size(prompt) for prompt, _ in revisions]
    # A chat resends the planning exchange and each instruction and answer so far: here only the edits,
    # without null fields, which is the least that such a history could hold.
    history = size(plan) + count(json.dumps(picks, ensure_ascii=False))
    replayed = 0
    for words, (_, data) in zip(said, revisions, strict=True):
        history += count(words)
        replayed += history
        history += count(json.dumps(data, ensure_ascii=False))
    return {
        "editable cards at last": sum(card.status == "editable" for card in result.cards),
        "instructions": count(plan.system),
        "schema and tools": count(json.dumps([plan.schema, plan.tools], separators=(",", ":"))),
        "planning": size(plan),
        "planning at 10,000 tasks": size(large),
        "10,000 / 200 tasks": size(large) / size(plan),
        "first revision": sizes[0],
        "largest revision": max(sizes),
        "largest / first": max(sizes) / sizes[0],
        "last / first": sizes[-1] / sizes[0],
        "all revisions": sum(sizes),
        "replaying the history": replayed,
        "all / replaying": sum(sizes) / replayed,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizer", default="o200k_base", help=counter.__doc__)
    name = parser.parse_args().tokenizer
    try:
        count = counter(name)
    except Exception as error:
        parser.error(f"the tokenizer {name} could not be loaded ({type(error).__name__}); give --tokenizer")
    rows = harness.run(
        "tokens",
        json.loads(CASES.read_text(encoding="utf-8")),
        lambda case: measure(case, count),
        lambda _, figures: {key: float(figures[key] <= limit) for key, limit in LIMITS.items()},
    )
    print(f"{name:28}" + "".join(f"{row.case['language']:>10}" for row in rows) + f"{'limit':>10}")
    for key in rows[0].outputs:
        figures = "".join(f"{round(row.outputs[key], 2):>10,}" for row in rows)
        over = "" if all(row.scores.get(key, 1) for row in rows) else "  over"
        print(f"{key:28}{figures}{LIMITS.get(key, ''):>10}{over}")
    return 0 if all(all(row.scores.values()) for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
