"""Rounds chosen by a chat model. It proposes the plan; what happened is written in by the code."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from daydraft.domain.models.errors import from_validation
from daydraft.domain.models.living_plan import LivingPlan, Progress, Step
from daydraft.domain.models.values import MAX_TEXT, Json, Title, compact
from daydraft.language.model import ModelClient, Prompt
from daydraft.language.model.schemas import strict_schema
from daydraft.runner.messages import say
from daydraft.runner.request import Command
from daydraft.runner.rounds import Action, Observation, Round, finish_current_step, truncate
from daydraft.runner.state import Run

RECENT_ROUNDS = 6
_UNUSABLE_ANSWERS = 3
_VERIFY = "verify"

_Content = Annotated[str, Field(max_length=200_000)]


class _ProposedStep(BaseModel):
    title: Title
    status: Progress = "todo"
    note: Annotated[str, Field(max_length=MAX_TEXT)] | None = None


class _ProposedAction(BaseModel):
    tool: Literal[
        "list_files", "search", "read_file", "edit_file", "write_file", "run_command", "done", "give_up"
    ]
    path: Annotated[str, Field(max_length=MAX_TEXT)] | None = None
    find: _Content | None = None
    text: _Content | None = None
    command: _Content | None = None
    line: int | None = Field(None, lt=2**31, gt=-(2**31))


class _Answer(BaseModel):
    plan: list[_ProposedStep] = Field(default_factory=list, max_length=50)
    thought: _Content = ""
    action: _ProposedAction


class _Command(BaseModel):
    command: Command


SCHEMA = strict_schema(_Answer)


def update_plan(run: Run, model: ModelClient) -> None:
    if limit := run.limit():
        return run.end(limit)
    reply = model.ask(_prompt(run))
    round_ = Round(
        number=len(run.rounds) + 1, plan=run.plan, thought="", action=Action(tool="none"), usage=reply.usage
    )
    try:
        answer = _Answer.model_validate(reply.data)
        round_.action = _action(answer.action, run.request.verify)
    except ValidationError as error:
        cause = reply.failure or f"unusable answer: {from_validation(error)}"
        round_.observation = Observation(ok=False, summary=truncate(cause))
    else:
        round_.thought = truncate(answer.thought, run.language, 2_000)
        round_.plan = _merge_plan(run, answer.plan, verifying=round_.action.tool == "verify")
    return run.begin(round_)


def observe(run: Run, action: Action, seen: Observation) -> None:
    if action.tool == "none":
        latest = run.rounds[1 - _UNUSABLE_ANSWERS :]
        if sum(round_.action.tool == "none" for round_ in latest) + 1 == _UNUSABLE_ANSWERS:
            run.end("model_unavailable", seen.summary)
    elif run.request.dry_run:
        run.end("dry_run")
    elif action.tool == "give_up":
        run.end("gave_up")
    elif action.tool == "done":
        run.end("unverified")
    elif not seen.ok:
        run.plan = finish_current_step(run.plan, "blocked", seen.summary)
    elif action.tool == "verify":
        run.plan = finish_current_step(run.plan, "done")


def _action(asked: _ProposedAction, verify: str) -> Action:
    if asked.tool == "run_command":
        return Action(tool=asked.tool, command=_Command.model_validate(asked.model_dump()).command)
    if asked.tool == "done" and verify:
        return Action(tool="verify", command=verify)
    return Action(**asked.model_dump(exclude={"command"}))


def _merge_plan(run: Run, proposed: list[_ProposedStep], *, verifying: bool) -> LivingPlan:
    """Steps are known by their titles. The model cannot drop what happened, nor tick the verifier."""
    check = next((step for step in run.plan.steps if step.id == _VERIFY), None)
    title = say(run.language, "step.verify", command=run.request.verify)
    before = [step for step in run.plan.steps if step is not check]
    unmatched = list(before)
    number = max(
        (int(step.id) for round_ in run.rounds for step in round_.plan.steps if step.id != _VERIFY), default=0
    )
    is_first = not number
    steps = []
    for given in (given for given in proposed if given.title != title):
        same = next((step for step in unmatched if step.title.casefold() == given.title.casefold()), None)
        if same:
            unmatched.remove(same)
        else:
            number += 1
            same = Step(id=str(number), title=given.title, replanned=not is_first)
        status = "todo" if verifying and given.status == "doing" else given.status
        note = given.note or (same.note if status == same.status == "blocked" else "")
        steps.append(same.model_copy(update={"status": status, "note": note}))
    for step in unmatched:
        if step.status in ("done", "blocked") or not proposed:
            earlier = {other.id for other in before[: before.index(step)]}
            place = max((i + 1 for i, other in enumerate(steps) if other.id in earlier), default=0)
            steps.insert(place, step)
    if verifying:
        steps.append(Step(id=_VERIFY, title=title, status="doing"))
    elif run.request.verify:
        steps.append(check or Step(id=_VERIFY, title=title))
    return run.plan.revised(steps)


def _prompt(run: Run) -> Prompt:
    facts = {
        "goal": run.request.goal,
        "verifier": run.request.verify or None,
        "rounds_left": run.request.max_rounds - run.spent.rounds,
        "earlier_rounds": [_summarize(round_) for round_ in run.rounds[:-RECENT_ROUNDS]],
        "recent_rounds": [_details(round_) for round_ in run.rounds[-RECENT_ROUNDS:]],
        "plan": [
            step.model_dump(include=set(_ProposedStep.model_fields))
            for step in run.plan.steps
            if step.id != _VERIFY
        ],
    }
    system = (Path(__file__).parent / "prompt.md").read_text(encoding="utf-8")
    return Prompt("run_round", system, json.dumps(facts, ensure_ascii=False), SCHEMA, verbatim=True)


def _summarize(round_: Round) -> str:
    seen = round_.observation
    return f"{str(round_.action)[:200]} -> {'ok' if not seen or seen.ok else seen.summary}"


def _details(round_: Round) -> Json:
    action = {name: truncate(str(value), limit=1_000) for name, value in compact(round_.action).items()}
    return {
        "thought": round_.thought,
        "action": action,
        "observation": round_.observation and compact(round_.observation),
    }
