"""Model-written days of different people, each with what must and must not be chosen.

python -m evals.days [--model NAME] [--show]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import yaml

from daydraft import Planner
from evals import harness
from evals.harness import Json

MONDAY = "2026-03-23"


def cases() -> list[Json]:
    return yaml.safe_load((Path(__file__).parent / "cases" / "days.yaml").read_text(encoding="utf-8"))


def plan(planner: Planner, case: Json) -> Json:
    def instant(time: str) -> str:
        return time if "T" in time else f"{MONDAY}T{time}"

    context = {
        "settings": {"timezone": "UTC", **case.get("settings", {})},
        "user_preferences": case.get("preferences", {}),
        "private_manual": {"model_text": case.get("manual", "")},
        "tasks": [{"title": task["id"], **task} for task in case["tasks"]],
        "events": [
            {"title": t, "start": instant(a), "end": instant(b)} for t, a, b in case.get("events", [])
        ],
        "templates": case.get("templates", []),
        "long_term_plans": case.get("long_term_plans", []),
    }
    turn = {"now": case.get("now", f"{MONDAY}T08:30"), "planning_brief": {"raw_text": case.get("brief", "")}}
    return planner.turn({**turn, "context": context}).model_dump(mode="json")


def faults(case: Json, result: Json) -> list[str]:
    if result["error"]:
        return [result["error"]["message"]]
    titles = [card["title"] for card in result["cards"]]
    codes = [warning["code"] for warning in result["warnings"]]
    planned, available = (result["capacity"][f"{name}_minutes"] for name in ("planned", "available"))
    checks = {
        **{f"no single card for {title}": titles.count(title) == 1 for title in case["must"]},
        **{f"a card for {title}": title not in titles for title in case.get("must_not", [])},
        **{f"no {code} warning": code in codes for code in case.get("warns", [])},
        f"{titles[:1]} comes first": "first" not in case or titles[:1] == [case["first"]],
        f"{len(titles)} cards": len(titles) == case.get("cards", len(titles)),
        f"{planned} minutes planned": planned <= min(available, case.get("at_most", available)),
    }
    return [fault for fault, holds in checks.items() if not holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="", help="a chat model to plan with; default: the rules")
    parser.add_argument("--show", action="store_true", help="print every day's cards")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Planner(Path(folder) / "days.db", model=options.model) as planner,
    ):
        rows = harness.run(
            "days",
            cases(),
            lambda case: plan(planner, case),
            lambda case, result: {"right": float(not faults(case, result))},
            model=options.model,
        )
    for row in rows:
        if options.show or not row.scores["right"]:
            print(f"{row.case['name']}: {'; '.join(faults(row.case, row.outputs)) or 'right'}")
            for card in row.outputs["cards"]:
                print(f"    {card['title']}, {card['minutes']} min, {card['slot']}: {card['reason']}")
            for warning in row.outputs["warnings"]:
                print(f"    ! {warning['message']}")
    print(f"Days planned rightly: {harness.share(rows, 'right')}")
    sys.exit(not all(row.scores["right"] for row in rows))


if __name__ == "__main__":
    main()
