"""`daydraft run`: carry out skills, or let a model work towards a goal."""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from daydraft.cli.lookahead import Goals, States, Weighted, given_facts
from daydraft.cli.opening import open_library
from daydraft.cli.options import config, options
from daydraft.cli.terminal import as_text, out
from daydraft.cli.views.run import RunPrinter, print_end, print_run, print_runs
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_MANUAL, Json
from daydraft.language.model import connect
from daydraft.runner.commands import command_environment
from daydraft.runner.history import find_resumable, list_runs
from daydraft.runner.host import Host
from daydraft.runner.messages import say
from daydraft.runner.request import EXAMPLE, RunLimits, RunnableProblem, RunRequest
from daydraft.runner.rounds import SUCCESSES
from daydraft.sources.skills import load_problem

_PROBLEM_SUFFIXES = (".json", ".yaml", ".yml", ".md")


def _limit(name: str, about: str) -> object:
    return typer.Option(metavar="N", help=f"{about} Default: {RunLimits.model_fields[name].default:,}.")


def run(
    what: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PROBLEM | GOAL]", help="A problem file or skill folder, or a goal in words."
        ),
    ] = None,
    card: Annotated[str | None, typer.Option(metavar="N", help="Take this card as the goal.")] = None,
    example: Annotated[
        bool, typer.Option("--example", help="Run the shipped example. Needs no key.")
    ] = False,
    resume: Annotated[str | None, typer.Option(metavar="RUN", help="Carry on with a run, or `last`.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List recent runs.")] = False,
    verify: Annotated[str | None, typer.Option(metavar="COMMAND", help="Decides whether it is done.")] = None,
    workspace: Annotated[Path | None, typer.Option(metavar="DIR", help="Work here. Default: `.`")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Run commands without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Execute nothing.")] = False,
    env: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Let commands see this variable.")
    ] = None,
    state: States = None,
    goal: Goals = None,
    lookahead: Annotated[
        int | None, typer.Option(metavar="N", help="The longest chain. 0 is greedy.")
    ] = None,
    weighted: Weighted = False,
    max_rounds: Annotated[int | None, _limit("max_rounds", "Rounds.")] = None,
    max_seconds: Annotated[float | None, _limit("max_seconds", "Seconds of work.")] = None,
    command_seconds: Annotated[float | None, _limit("command_seconds", "Seconds for one command.")] = None,
    max_output: Annotated[int | None, _limit("max_output", "Bytes of command output.")] = None,
) -> None:
    """Work towards a goal: update the plan, take one action, observe, repeat.

    Commands run as you, with your rights: this is not a sandbox.
    """
    if sum(map(bool, (what, card, example, resume, listing))) != 1:
        raise DaydraftError.of("invalid_input", "run_usage")
    work: Json = {
        "verify": verify,
        "workspace": workspace and str(workspace.absolute()),
        "lookahead": lookahead,
    }
    work = {name: value for name, value in work.items() if value is not None}
    work |= {name: True for name, value in (("dry_run", dry_run), ("weighted", weighted)) if value}
    if resume and (work or state or goal):
        raise DaydraftError("invalid_input", "With --resume only the limits, --yes and --env can be given.")
    if example or what:
        work = _work(EXAMPLE if example else _target(as_text(what)), given_facts(state, goal)) | work
    elif card:
        work |= {"goal": _card_goal(card)}
    limits = (max_rounds, max_seconds, command_seconds, max_output)
    given_limits = dict(zip(RunLimits.model_fields, ("all" if yes else None, *limits), strict=True))
    work |= {name: value for name, value in given_limits.items() if value is not None}
    request = RunRequest.model_validate({"workspace": str(Path.cwd()), "resume": bool(resume), **work})

    with open_library() as library:
        store, user = library.store, library.user
        if listing:
            print_runs(list_runs(store, user), library.language())
            return
        from daydraft.runner.session import execute
        from daydraft.store.runs import journal_folder
        from daydraft.tracing.uploader import traced

        printer, environ = RunPrinter(), command_environment(config().environ, env or ())
        ask = printer.ask if sys.stdin and sys.stdin.isatty() else None
        host = Host(
            Path("/"), journal_folder(store, config().data_dir), connect(config().model), ask, environ
        )
        if resume:
            host = replace(host, run_id=find_resumable(store, user, resume).id)
        with traced(config().tracing):
            record = execute(store, user, request, host, library.now, printer)
        if options().json:
            print_run(store, user, record)
        else:
            print_end(record)
            if card and record.exit == "goal_reached":
                out().print(say(record.language, "view.card", card=card))
    if record.exit not in SUCCESSES:
        raise typer.Exit(1)


def _target(text: str) -> Path | str:
    """A mistyped file name must not become a goal for the model."""
    if not text:
        raise DaydraftError("invalid_input", "The goal is empty.")
    is_name = text.isascii() and " " not in text and (text.lower().endswith(_PROBLEM_SUFFIXES) or "/" in text)
    return Path(text) if is_name or os.path.exists(text) else text  # noqa: PTH110 (a goal may be too long a name)


def _work(target: Path | str, facts: Json) -> Json:
    if isinstance(target, str):
        if facts:
            raise DaydraftError(
                "invalid_input", "--state and --goal name facts, and need a problem or skills."
            )
        return {"goal": target}
    problem = load_problem(target, RunnableProblem, facts)
    return {
        "problem": problem.model_dump(mode="json"),
        **({"workspace": tempfile.gettempdir()} if problem.files else {}),
    }


def _card_goal(name: str) -> str:
    """The card's title, and its task's notes."""
    from daydraft.cli.turns import open_session
    from daydraft.domain.actions.find import card_number

    with open_session(None, None, follow=True) as turns:
        result = turns.send("show")
        if result.error:
            raise DaydraftError(result.error.code, result.error.message)
        card = next((card for card in result.cards if card.id == card_number(name)), None)
        if card is None:
            raise DaydraftError("card_not_found", f"The draft has no card {name!r}.")
        return f"{card.title}\n\n{turns.library.notes_for(card)}"[:MAX_MANUAL].strip()
