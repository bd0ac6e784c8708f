"""A user's recent runs, round by round. Reading them needs no LangGraph."""

import datetime as dt

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.living_plan import LivingPlan
from daydraft.domain.models.values import Language
from daydraft.runner.messages import listed, say
from daydraft.runner.rounds import PAUSES, Exit, Round
from daydraft.runner.state import Run
from daydraft.store import Store
from daydraft.store.runs import RUNS

KEPT_RUNS = 50


class RunRecord(BaseModel):
    id: str
    started: dt.datetime
    goal: str
    workspace: str
    dry_run: bool
    language: Language
    exit: Exit | None = Field(description="Null while it runs, and if it was killed.")
    message: str
    plan: LivingPlan
    round_count: int
    usage: Usage


def list_runs(store: Store, user: str) -> list[RunRecord]:
    """Newest first."""
    with store.reading(user) as records:
        return records.models(RUNS, RunRecord)[::-1]


def find_run(store: Store, user: str, name: str) -> RunRecord:
    """By its id or the start of it, with or without `run-`; `last` is the newest."""
    runs = list_runs(store, user)
    prefix = f"run-{name.removeprefix('run-')}"
    found = runs[:1] if name == "last" else [run for run in runs if name and run.id.startswith(prefix)]
    if len(found) != 1:
        cause = "Several runs begin with" if found else "There is no run"
        raise DaydraftError("not_found", f"{cause} {name!r}. `daydraft run --list` shows them.")
    return found[0]


def find_resumable(store: Store, user: str, name: str) -> RunRecord:
    run = find_run(store, user, name)
    if run.exit not in PAUSES:
        raise DaydraftError("conflict", f"{run.id} has ended ({run.exit}); start a new run.")
    return run


def load_rounds(store: Store, user: str, run_id: str) -> list[Round]:
    with store.reading(user) as records:
        return records.models(_rounds_of(run_id), Round)


def record_run(store: Store, user: str, run: Run, now: dt.datetime) -> RunRecord:
    """A round is written once, while the run still holds all of its output."""
    with store.writing(user) as records:
        found = records.document(RUNS, run.id)
        before = found and RunRecord.model_validate(found)
        record = RunRecord(
            id=run.id,
            started=before.started if before else now,
            goal=describe_goal(run),
            workspace=run.request.workspace,
            dry_run=run.request.dry_run,
            language=run.language,
            exit=run.exit,
            message=exit_message(run),
            plan=run.plan,
            round_count=len(run.rounds),
            usage=sum((round_.usage for round_ in run.rounds), Usage()),
        )
        fresh = run.rounds[before.round_count if before else 0 :]
        records.put_documents(_rounds_of(run.id), {str(round_.number): round_ for round_ in fresh})
        records.put_documents(RUNS, {run.id: record})
    return record


def forget_run(store: Store, user: str, run_id: str) -> None:
    with store.writing(user) as records:
        records.delete_documents(_rounds_of(run_id), records.documents(_rounds_of(run_id)))
        records.delete_documents(RUNS, [run_id])


def describe_goal(run: Run) -> str:
    return run.request.goal or listed(run.language, run.problem.goal)


def exit_message(run: Run) -> str:
    key = "verified" if run.exit == "goal_reached" and run.request.verify else run.exit or "unfinished"
    return f"{say(run.language, f'exit.{key}')}\n{run.detail}".strip()


def _rounds_of(run_id: str) -> str:
    return f"rounds:{run_id}"
