"""Rounds chosen by a chat model. It proposes the plan; what happened is written in by the code."""

import json
from pathlib import Path
from typing import Annotated, get_args

from pydantic import BaseModel, Field, ValidationError, field_validator

from daydraft.domain.models.errors import from_validation
from daydraft.domain.models.living_plan import LivingPlan, Progress, Step
from daydraft.domain.models.values import MAX_TEXT, Json, Title, compact
from daydraft.language.model import ModelClient, Prompt
from daydraft.language.model.schemas import strict_object
from daydraft.runner.progress import Run
from daydraft.runner.request import Command
from daydraft.runner.rounds import Action, Observation, Round, clipped, settled
from daydraft.runner.tools import FILE_TOOLS
from daydraft.runner.words import say

TOOLS = (*FILE_TOOLS, "run_command", "done", "give_up")
RECENT_ROUNDS = 6
_UNUSABLE_ANSWERS = 3
_VERIFY = "verify"

_Content = Annotated[str, Field(max_length=200_000)]


class _Step(BaseModel):
    title: Title
    status: Progress = "todo"
    note: Annotated[str, Field(max_length=MAX_TEXT)] | None = None


class _Action(BaseModel):
    tool: str
    path: Annotated[str, Field(max_length=MAX_TEXT)] | None = None
    find: _Content | None = None
    text: _Content | None = None
    command: _Content | None = None
    line: int | None = Field(None, lt=2**31, gt=-(2**31))

    @field_validator("tool")
    @classmethod
    def _known(cls, tool: str) -> str:
        if tool not in TOOLS:
            raise ValueError(f"expected one of {', '.join(TOOLS)}")
        return tool


class _Answer(BaseModel):
    plan: list[_Step] = Field(default_factory=list, max_length=50)
    thought: _Content = ""
    action: _Action


class _Command(BaseModel):
    command: Command


_STRING, _MAYBE = {"type": "string"}, {"type": ["string", "null"]}
SCHEMA = strict_object(
    plan={
        "type": "array",
        "items": strict_object(title=_STRING, status={**_STRING, "enum": [*get_args(Progress)]}, note=_MAYBE),
    },
    thought=_STRING,
    action=strict_object(
        tool={**_STRING, "enum": [*TOOLS]},
        path=_MAYBE,
        find=_MAYBE,
        text=_MAYBE,
        command=_MAYBE,
        line={"type": ["integer", "null"]},
    ),
)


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
        round_.observation = Observation(ok=False, summary=clipped(cause))
    else:
        round_.thought = clipped(answer.thought, run.language, 2_000)
        round_.plan = _merged(run, answer.plan, verifying=round_.action.tool == "verify")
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
        run.plan = settled(run.plan, "blocked", seen.summary)
    elif action.tool == "verify":
        run.plan = settled(run.plan, "done")


def _action(asked: _Action, verify: str) -> Action:
    if asked.tool == "run_command":
        return Action(tool=asked.tool, command=_Command.model_validate(asked.model_dump()).command)
    if asked.tool == "done" and verify:
        return Action(tool="verify", command=verify)
    return Action(**asked.model_dump(exclude={"command"}))


def _merged(run: Run, proposed: list[_Step], *, verifying: bool) -> LivingPlan:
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
    for wish in (wish for wish in proposed if wish.title != title):
        same = next((step for step in unmatched if step.title.casefold() == wish.title.casefold()), None)
        if same:
            unmatched.remove(same)
        else:
            number += 1
            same = Step(id=str(number), title=wish.title, replanned=not is_first)
        status = "todo" if verifying and wish.status == "doing" else wish.status
        note = wish.note or (same.note if status == same.status == "blocked" else "")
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
        "earlier_rounds": [_digest(round_) for round_ in run.rounds[:-RECENT_ROUNDS]],
        "recent_rounds": [_in_full(round_) for round_ in run.rounds[-RECENT_ROUNDS:]],
        "plan": [
            step.model_dump(include=set(_Step.model_fields)) for step in run.plan.steps if step.id != _VERIFY
        ],
    }
    system = (Path(__file__).parent / "prompt.md").read_text(encoding="utf-8")
    return Prompt("run_round", system, json.dumps(facts, ensure_ascii=False), SCHEMA, verbatim=True)


def _digest(round_: Round) -> str:
    seen = round_.observation
    return f"{str(round_.action)[:200]} -> {'ok' if not seen or seen.ok else seen.summary}"


def _in_full(round_: Round) -> Json:
    action = {name: clipped(str(value), limit=1_000) for name, value in compact(round_.action).items()}
    return {
        "thought": round_.thought,
        "action": action,
        "observation": round_.observation and compact(round_.observation),
    }
