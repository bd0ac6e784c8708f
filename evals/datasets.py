"""Tasks, moods and times, each through a `plan` turn with an empty context.

    python -m evals.datasets [--datasets DIR] [--model NAME] [--failures]

DIR holds {tasks,mood,times}.{en,zh}.jsonl. Without it, the model-written rows in cases/briefs/ are used.

tasks  {"text", "task"}: exactly one card, whose title has an F1 of at least 0.7 with the task, over words
       (characters in Chinese), ignoring case, punctuation, articles and possessives
bare   the same, with the task alone as the brief
mood   {"text"}: no card
times  {"text", "now", "accept"}: the card has every field of one accepted entry; `due` may stand for `date`
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from daydraft.planner import Planner
from evals.harness import Json, Row, run, share

OWN = Path(__file__).parent / "cases" / "briefs"
NOW = "2026-03-23T08:30:00"
TARGETS = {"tasks.en": 0.8, "bare.en": 0.9, "mood.en": 0.95, "mood.zh": 0.95, "times.en": 0.9}
_IGNORED = {"a", "an", "the", "my", "your", "his", "her", "its", "our", "their"}


def units(text: str, language: str) -> Counter[str]:
    text = re.sub(r" ?['’] ?s\b", "", text.casefold())
    return Counter(
        u
        for u in re.findall(r"\w" if language == "zh" else r"\w+", text)
        if language == "zh" or u not in _IGNORED
    )


def f1(title: str, task: str, language: str) -> float:
    got, wanted = units(title, language), units(task, language)
    return 2 * (got & wanted).total() / (got.total() + wanted.total() or 1)


def names_the_task(case: Json, cards: list[Json]) -> bool:
    return len(cards) == 1 and f1(cards[0]["title"], case["task"], case["language"]) >= 0.7


def has_the_time(case: Json, cards: list[Json]) -> bool:
    def matches(card: Json, key: str, value: object) -> bool:
        return card[key] == value or (key == "date" and (card["due"] or "")[:10] == value)

    return len(cards) == 1 and any(
        all(matches(cards[0], key, value) for key, value in entry.items()) for entry in case["accept"]
    )


MEASURES: dict[str, tuple[str, Callable[[Json, list[Json]], bool]]] = {
    "tasks": ("tasks", names_the_task),
    "bare": ("tasks", names_the_task),
    "mood": ("mood", lambda case, cards: not cards),
    "times": ("times", has_the_time),
}


def measure(folder: Path, model: str = "") -> Iterator[tuple[str, list[Row]]]:
    context = {"settings": {"timezone": "UTC", "day_rollover": "00:00"}}
    with tempfile.TemporaryDirectory() as home, Planner(Path(home) / "evals.db", model=model) as planner:

        def plan(case: Json) -> Json:
            brief = {"raw_text": case["text"]}
            result = planner.turn({"planning_brief": brief, "now": case.get("now", NOW), "context": context})
            if result.error:
                raise RuntimeError(f"{case['text']}: {result.error.message}")
            return result.model_dump(mode="json", include={"cards"})

        def score(case: Json, outputs: Json) -> dict[str, float]:
            return {"right": float(MEASURES[case["measure"]][1](case, outputs["cards"]))}

        for name, (file, _) in MEASURES.items():
            for path in sorted(folder.glob(f"{file}.*.jsonl")):
                language = path.stem.partition(".")[2]
                rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]
                cases = [
                    row
                    | {
                        "measure": name,
                        "language": language,
                        "text": row["task" if name == "bare" else "text"],
                    }
                    for row in rows
                ]
                yield f"{name}.{language}", run(name, cases, plan, score, model=model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--datasets", type=Path, default=OWN, metavar="DIR")
    parser.add_argument("--model", default="", help="a configured model; default: the rules")
    parser.add_argument("--failures", action="store_true", help="list the rows that were not right")
    options = parser.parse_args()
    if not any(options.datasets.glob("*.*.jsonl")):
        parser.error(f"{options.datasets} holds no tasks, mood or times file")
    short = []
    for name, rows in measure(options.datasets, options.model):
        target = TARGETS.get(name, 0)
        print(f"{name:10}{share(rows, 'right'):20}" + (f"target {target:.0%}" if target else ""))
        failed = [row for row in rows if not row.scores["right"]]
        short += [name] if 1 - len(failed) / len(rows) < target else []
        for row in failed if options.failures else []:
            got = [
                [card[key] for key in ("title", "date", "start", "minutes")] for card in row.outputs["cards"]
            ]
            print(f"  {row.case['text']} -> {got}")
    if short:
        raise SystemExit(f"Below the target: {', '.join(short)}")


if __name__ == "__main__":
    main()
