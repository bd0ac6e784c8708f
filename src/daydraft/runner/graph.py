"""The runner graph.

    read_request → update_plan → approve → act or verify → observe ─┐
                       ↑ └→ finish                                  │
                       └────────────────────────────────────────────┘

The state is plain JSON, and bad input is returned as `error`. A stop for approval ends the graph's run, and
`resume` takes it up again, so no answer can wedge a thread as it can with an interrupt.
"""

import shutil
import time
from collections.abc import Callable
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from pydantic import ValidationError
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

from daydraft.domain.models.errors import DaydraftError, from_validation
from daydraft.domain.models.values import Json
from daydraft.runner import actions, start, with_model, with_skills
from daydraft.runner.history import exit_message
from daydraft.runner.host import Host, server_host
from daydraft.runner.request import RunRequest
from daydraft.runner.rounds import PAUSES, Round, truncate
from daydraft.runner.state import Run

_OLD_CHARS = 300


class RunResult(TypedDict, total=False):
    exit: str | None
    message: str
    checklist: list[str]
    run: Json | None
    error: Json | None


class RunState(RunResult, total=False):
    goal: Any
    problem: Any
    verify: Any
    workspace: Any
    dry_run: Any
    lookahead: Any
    weighted: Any
    resume: Any
    approve: Any
    max_rounds: Any
    max_seconds: Any
    command_seconds: Any
    max_output: Any


class _Nodes:
    def __init__(self, host: Callable[[], Host]) -> None:
        self._host = host

    def read_request(self, state: RunState) -> Json:
        # Input keys outlive their run unless they are cleared.
        cleared = {**dict.fromkeys(RunRequest.model_fields), "exit": None, "message": ""}
        given = {name: value for name, value in state.items() if name in RunRequest.model_fields}
        try:
            request = RunRequest.model_validate({k: v for k, v in given.items() if v not in (None, "")})
            if request.resume:
                run = start.resume_run(_run(state) if state.get("run") else None, request, self._host())
            else:
                run = start.new_run(request, self._host())
        except (ValidationError, DaydraftError) as error:
            return cleared | _error_state(
                from_validation(error) if isinstance(error, ValidationError) else error
            )
        return cleared | _to_state(run) | {"error": None}

    def update_plan(self, state: RunState) -> Json:
        run, started = _run(state), time.monotonic()
        if not run.request.goal:
            with_skills.update_plan(run)
        elif model := self._host().model:
            with_model.update_plan(run, model)
        else:
            run.end("model_unavailable")
        run.spent.seconds += time.monotonic() - started
        return _to_state(run)

    def approve(self, state: RunState) -> Json:
        run = _run(state)
        actions.request_approval(run, _current(run), self._host())
        return _to_state(run)

    def act(self, state: RunState) -> Json:
        run, started = _run(state), time.monotonic()
        try:
            _current(run).observation = actions.execute_action(run, _current(run), self._host())
        except DaydraftError as error:
            return _error_state(error)
        run.spent.seconds += time.monotonic() - started
        return _to_state(run)

    def observe(self, state: RunState) -> Json:
        run = _run(state)
        round_ = _current(run)
        assert round_.observation
        (with_model if run.request.goal else with_skills).observe(run, round_.action, round_.observation)
        if round_.action.tool == "verify" and round_.observation.ok:
            run.end("dry_run" if run.request.dry_run else "goal_reached")
        round_.plan_after = run.plan
        run.rounds, run.current = [*run.rounds, round_], None
        run.spent.rounds += 1
        if len(run.rounds) > with_model.RECENT_ROUNDS:
            _shorten(run.rounds[-with_model.RECENT_ROUNDS - 1])
        return _to_state(run)

    def finish(self, state: RunState) -> Json:
        run = _run(state)
        if run.exit not in PAUSES:
            shutil.rmtree(self._host().journal(run.id), ignore_errors=True)
        return {"exit": run.exit, "message": exit_message(run)}


def _run(state: RunState) -> Run:
    return Run.model_validate(state["run"])


def _current(run: Run) -> Round:
    assert run.current
    return run.current


def _to_state(run: Run) -> Json:
    return {
        "run": run.model_dump(mode="json", exclude_none=True),
        "checklist": run.plan.render().splitlines(),
    }


def _error_state(error: DaydraftError) -> Json:
    return {"error": {"code": error.code, "message": error.message}}


def _shorten(round_: Round) -> None:
    """Every checkpoint repeats the state, so an old round keeps only a little of its bulk there."""
    action = round_.action
    action.find = action.find and truncate(action.find, limit=_OLD_CHARS)
    action.text = action.text and truncate(action.text, limit=_OLD_CHARS)
    if round_.observation:
        round_.observation.output = truncate(round_.observation.output, limit=_OLD_CHARS)


def _next(state: RunState) -> Literal["failed", "ended", "observed", "chosen", "open"]:
    run = state.get("run") or {}
    if state.get("error"):
        return "failed"
    if run.get("exit"):
        return "ended"
    return "open" if "current" not in run else "observed" if "observation" in run["current"] else "chosen"


def _after_approval(state: RunState) -> Literal["ended", "declined", "claims done", "approved"]:
    if (stage := _next(state)) != "chosen":
        return "ended" if stage == "ended" else "declined"
    return "claims done" if _current(_run(state)).action.tool == "verify" else "approved"


def build_graph(host: Callable[[], Host]) -> StateGraph[RunState, None, RunRequest, RunResult]:
    nodes = _Nodes(host)
    builder = StateGraph(RunState, input_schema=RunRequest, output_schema=RunResult)
    builder.add_node("read_request", nodes.read_request)
    builder.add_node("update_plan", nodes.update_plan)
    builder.add_node("approve", nodes.approve)
    builder.add_node("act", nodes.act)
    builder.add_node("verify", nodes.act)
    builder.add_node("observe", nodes.observe)
    builder.add_node("finish", nodes.finish)

    builder.add_edge(START, "read_request")
    builder.add_conditional_edges(
        "read_request",
        _next,
        {"open": "update_plan", "chosen": "approve", "observed": "observe", "failed": END},
    )
    builder.add_conditional_edges(
        "update_plan", _next, {"chosen": "approve", "observed": "observe", "ended": "finish"}
    )
    builder.add_conditional_edges(
        "approve",
        _after_approval,
        {"approved": "act", "claims done": "verify", "declined": "observe", "ended": "finish"},
    )
    for node in ("act", "verify"):
        builder.add_conditional_edges(node, _next, {"observed": "observe", "failed": END})
    builder.add_conditional_edges("observe", _next, {"open": "update_plan", "ended": "finish"})
    builder.add_edge("finish", END)
    return builder


graph = build_graph(server_host).compile(name="runner")
