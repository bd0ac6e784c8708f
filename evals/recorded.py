"""Score cases that `daydraft trace --case` made from real turns.

    python -m evals.recorded [FILE...] [--model NAME | --rules]

With neither option a turn gets the model answers that were recorded with it.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.language.model import connect
from daydraft.tracing import cases, records
from daydraft.tracing.replay import replay
from evals import harness

CASES = Path(__file__).parent / "cases" / "recorded"


def score(paths, model=None, rules=False):
    reader = connect(replace(Config.from_env().model, name=model or "")) or ("rules" if rules else "recorded")
    turns = {str(path): records.from_file(path)[-1:] for path in paths}
    rows = [{"file": str(path), "expect": json.loads(path.read_bytes()).get("expect")} for path in paths]
    for row in rows:
        if not isinstance(row["expect"], dict):
            raise DaydraftError("invalid_input", f"{row['file']} has no `expect`: make it with --case.")

    def target(case):
        (replayed,) = replay(turns[case["file"]], reader)
        if replayed.result is None:
            return {"misses": [replayed.differences[0].replayed]}
        return {"misses": cases.misses(case["expect"], replayed.result)}

    return harness.run(
        "recorded", rows, target, lambda _, outputs: {"met": not outputs["misses"]}, model=model
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CASES.glob("*.json")))
    reader = parser.add_mutually_exclusive_group()
    reader.add_argument("--model")
    reader.add_argument("--rules", action="store_true")
    given = parser.parse_args()
    try:
        rows = score(given.files, given.model, given.rules)
    except DaydraftError as error:
        parser.error(str(error))
    for row in rows:
        for miss in row.outputs["misses"]:
            print(f"{row.case['file']}: {miss}")
    print("Cases met:", harness.share(rows, "met"))


if __name__ == "__main__":
    main()
