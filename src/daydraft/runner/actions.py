"""Approve and execute a round's action."""

import re
from pathlib import Path

from daydraft.runner import with_skills
from daydraft.runner.commands import run_once, was_started
from daydraft.runner.host import Host
from daydraft.runner.messages import say
from daydraft.runner.rounds import Observation, Round, truncate
from daydraft.runner.state import Run
from daydraft.runner.tools import FILE_TOOLS, use_tool

_CAUSE = re.compile(r"(error|exception|fatal)\b.*:", re.IGNORECASE)


def request_approval(run: Run, round_: Round, host: Host) -> None:
    """Ask before a command runs. A no becomes the round's observation, and quitting ends the run."""
    request, command = run.request, round_.action.command
    if not command or request.dry_run or request.approve == "all" or was_started(_entry(run, round_, host)):
        return
    if request.approve == "next":
        request.approve = "ask"
    elif host.ask is None:
        run.end("needs_approval", command)
    elif (reply := host.ask(command)) == "all":
        request.approve = "all"
    elif reply == "quit" or (reply == "no" and round_.action.tool == "verify"):
        run.end("aborted")
    elif reply == "no":
        round_.observation = Observation(ok=False, declined=True, summary=say(run.language, "seen.declined"))


def execute_action(run: Run, round_: Round, host: Host) -> Observation:
    action, request = round_.action, run.request
    if request.dry_run:
        return Observation(ok=True, summary=say(run.language, "seen.dry_run"))
    workspace = host.workspace(request.workspace)
    if not action.command:
        return use_tool(action, workspace) if action.tool in FILE_TOOLS else Observation(ok=True)

    skill = with_skills.skill_named(run, action.skill) if action.skill else None
    seconds = min(
        (skill and skill.timeout) or request.command_seconds, request.max_seconds - run.spent.seconds
    )
    room = max(request.max_output - run.spent.output, 0)
    receipt = run_once(action.command, _entry(run, round_, host), workspace, seconds, room, host.environ)
    run.spent.output += receipt.size
    output = truncate(receipt.output, run.language)
    summary = say(run.language, f"seen.{receipt.stopped or 'exit'}", code=receipt.code)
    if receipt.code and (cause := _cause(output)):
        summary += f": {cause}"
    seen = Observation(ok=receipt.code == 0, summary=summary, output=output, exit_code=receipt.code)
    if skill:
        with_skills.read_facts(skill, seen, receipt.output)
    return seen


def _entry(run: Run, round_: Round, host: Host) -> Path:
    return host.journal(run.id) / str(round_.number)


def _cause(output: str) -> str:
    """The last line that names an error, or else the last line."""
    lines = [line.strip()[:160] for line in reversed(output.splitlines()) if line.strip()]
    return next(filter(_CAUSE.search, lines), lines[0] if lines else "")
