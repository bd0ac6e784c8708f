"""What the evals share: langsmith's `evaluate` over cases held in memory, with nothing uploaded."""

import io
import sys
import uuid
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

from langsmith import Client, evaluate, schemas, tracing_context

Json = dict[str, Any]


@dataclass(frozen=True)
class Row:
    case: Json
    outputs: Json
    scores: dict[str, float]


def run(
    name: str,
    cases: Iterable[Json],
    target: Callable[[Json], Json],
    judge: Callable[[Json, Json], dict[str, float]],
    *,
    model: str | None = None,
) -> list[Row]:
    """Score `judge(case, target(case))` for each case, in order. An exception in either ends the run."""
    examples = [schemas.Example(id=uuid.uuid4(), inputs=case) for case in cases]
    if not examples:
        return []
    # `evaluate` only logs exceptions, which would let a broken eval pass for a low score.
    failures: list[Exception] = []

    def untraced(inputs: Json) -> Json:
        try:
            # With a key set, the graph's own trace is uploaded even when the results are not.
            with tracing_context(enabled=False):
                return {"outputs": target(inputs)}
        except Exception as error:
            failures.append(error)
            return {"outputs": None}

    def scored(inputs: Json, outputs: Json) -> Json:
        scores: dict[str, float] = {}
        try:
            if not failures:
                scores = judge(inputs, outputs["outputs"])
        except Exception as error:
            failures.append(error)
        return {"results": [{"key": key, "score": score} for key, score in scores.items()]}

    progress = sys.stderr if sys.stderr.isatty() else io.StringIO()
    with warnings.catch_warnings(), redirect_stdout(io.StringIO()), redirect_stderr(progress):
        warnings.filterwarnings("ignore", module="langsmith")
        warnings.filterwarnings("ignore", message=".*upload_r")
        results = list(
            evaluate(
                untraced,
                data=examples,
                evaluators=[scored],
                experiment_prefix=name,
                metadata={"model": model or "rules"},
                # Given its `info`, the client does not ask the server for it.
                client=Client(auto_batch_tracing=False, info={}),
                upload_results=False,
            )
        )
    if failures:
        raise failures[0]
    by_example = {
        row["example"].id: Row(
            case=row["example"].inputs,
            outputs=row["run"].outputs["outputs"],
            scores={result.key: float(result.score) for result in row["evaluation_results"]["results"]},
        )
        for row in results
    }
    return [by_example[example.id] for example in examples]


def share(rows: list[Row], key: str) -> str:
    """A score as "91.0% (91/100)"."""
    total = sum(row.scores[key] for row in rows)
    return f"{total / len(rows):.1%} ({total:g}/{len(rows)})"
