"""Whether chatty turns in five languages give the user what they meant.

    python -m evals.turns [BATCH...]                 with the recorded answers, served from loopback
    python -m evals.turns [BATCH...] --live          with the model that `daydraft model` shows
    python -m evals.turns BATCH --play FOLDER        write the unanswered requests there, and judge nothing

The week, the cases and the recorded answers are model-written; cases/turns/README.md has the method.
"""

import argparse
import json
import sys
import tempfile
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from daydraft import Planner
from daydraft.config import Config, ModelConfig
from daydraft.services import Library
from daydraft.sources.importing import import_files
from evals import harness
from evals.harness import Json
from evals.turns_endpoint import FileEndpoint
from evals.turns_judge import Outcome, misses

CASES = Path(__file__).parent / "cases" / "turns"
NOW = "2026-03-23T08:30:00+01:00"
# Fixed picks give fixed card numbers, so that recorded answers outlast changes to the planner.
MORNING = [
    *({"ref": "t1"}, {"ref": "t2", "minutes": 120}, {"ref": "t4"}, {"ref": "t3"}),
    *({"ref": "t5"}, {"ref": "t7"}, {"ref": "t6"}),
]
CONFIRMATIONS = ("delete", "routine", "goal", "change_goal", "remember", "replace", "settings")
REFUSALS = ("not_understood", "no_effect", "pick_left_out", "model_unavailable", "accepted_card_unchanged")


def play(planner: Planner, case: Json, endpoint: FileEndpoint | None) -> Json:
    """Run a case as its own user, who says yes to what the last turn proposes."""
    user = case["id"]
    library = Library(planner.store, user, planner.now())
    import_files(planner.store, user, [CASES / "week.json"], now=planner.now())
    library.change_settings({"share_notes": True})

    def turn(**fields):
        result = planner.turn({"user_id": user, **fields})
        if result.error:
            raise RuntimeError(f"{user}: {result.error.message}")
        return result

    def data():
        with planner.store.reading(user) as records:
            return records.context()

    first = None if case["turns"][0]["action"] == "plan" else turn(picks=MORNING)
    before, results = data(), []
    for number, said in enumerate(case["turns"], 1):
        if endpoint:
            endpoint.begin(f"{user}.{number}")
        is_plan, text = said["action"] == "plan", said["text"]
        words = {"planning_brief": {"raw_text": text}} if is_plan else {"latest_user_instruction": text}
        results.append(turn(action=said["action"], **words))
        if endpoint and endpoint.is_waiting:
            return {"misses": ["no answer"], "said": [], "calls": 0, "restored": True}
    last = results[-1]
    for question in last.questions:
        if question.code in CONFIRMATIONS:
            last = turn(action="answer", question_id=question.id, option=1)
    days = turn(action="look_up", lookup={"name": "coming_days", "days": 31}).found["days"]
    found = misses(case["expect"], Outcome(first, last, results[-1].reply, before, data(), days))
    for _ in range(last.revision - (first.revision if first else 1)):
        undone = turn(action="undo", planner_session_id=last.planner_session_id)
    restored = not first or last.revision == first.revision or (data(), undone.cards) == (before, first.cards)
    said = [notice.message for result in results for notice in result.warnings if notice.code in REFUSALS]
    calls = sum(result.usage.calls for result in results)
    return {"misses": found, "said": said, "reply": results[-1].reply, "calls": calls, "restored": restored}


def score(batch: str, endpoint: FileEndpoint | None) -> list[harness.Row]:
    config = Config.from_env()
    if endpoint:
        config = replace(config, model=ModelConfig("recorded", endpoint.url))
    cases = json.loads((CASES / f"batch{batch}.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder, Planner(f"{folder}/db", now=NOW, config=config) as planner:
        return harness.run(
            "turns",
            cases,
            lambda case: play(planner, case, endpoint),
            lambda _, outputs: {"meant": not outputs["misses"], "restored": outputs["restored"]},
            model=config.model.name,
        )


def report(batch: str, rows: list[harness.Row]) -> None:
    for row in rows:
        if row.outputs["misses"] or row.outputs["said"] or not row.outputs["restored"]:
            print(f"{row.case['id']} {row.case['meant']}")
            for name in ("misses", "said", "reply"):
                print(f"    {name}: {row.outputs.get(name)}")
    turns, calls = sum(len(row.case["turns"]) for row in rows), sum(row.outputs["calls"] for row in rows)
    print(
        f"Batch {batch}: as meant {harness.share(rows, 'meant')}; undo restored "
        f"{harness.share(rows, 'restored')}; {turns} turns took {calls} calls."
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("batches", nargs="*", default=sorted(p.stem[5:] for p in CASES.glob("batch*.json")))
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--play", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--record", type=Path, metavar="FOLDER", help="keep the answers that were played there"
    )
    given = parser.parse_args()
    if given.live and not Config.from_env().model.name:
        parser.error("no model is set: run `daydraft model`, or set DAYDRAFT_MODEL")
    for batch in given.batches:
        kept, folder = CASES / f"answers{batch}.json", given.play or given.record
        try:
            answers = (
                FileEndpoint.answers_in(folder)
                if folder
                else {}
                if given.live
                else json.loads(kept.read_bytes())
            )
        except (OSError, ValueError) as error:
            parser.error(str(error))
        with nullcontext() if given.live else FileEndpoint(answers) as endpoint:
            rows = score(batch, endpoint)
        if given.play:
            print("\n".join(endpoint.write_requests(given.play)) or "Every request is answered.")
            continue
        if given.record:
            lines = (f"{json.dumps(key)}: {json.dumps(answers[key], ensure_ascii=False)}" for key in answers)
            kept.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
        report(batch, rows)
    return 0


if __name__ == "__main__":
    sys.exit(main())
