"""The table of commands. A command's module is imported only when that command runs."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperGroup

from daydraft.cli import options, streams
from daydraft.config import Config

# Section -> name -> ("module:function or Typer app", the line in `daydraft --help`)
SECTIONS: dict[str, dict[str, tuple[str, str]]] = {
    "Draft the day": {
        "demo": ("demo:demo", "Watch a sample day being planned."),
        "plan": ("drafting:plan", "Draft the day."),
        "revise": ("drafting:revise", "Change the draft in your own words."),
        "accept": ("drafting:accept", "Put cards on the day."),
        "dismiss": ("drafting:dismiss", "Say no to cards for the day."),
        "snooze": ("drafting:snooze", "Hide cards until a later day."),
        "reopen": ("drafting:reopen", "Make cards editable again."),
        "answer": ("questions:answer", "Answer the planner's question."),
        "undo": ("drafting:undo", "Take back the last change."),
        "show": ("drafting:show", "Show the draft."),
        "ask": ("drafting:ask", "Ask about your day or your tasks. Nothing changes."),
        "why": ("drafting:why", "Say why a task is, or is not, on a card."),
    },
    "Live the day": {
        "today": ("living:today", "Show the day as a checklist."),
        "timeline": ("timetable:timeline", "Show the day in clock order, with reasons."),
        "pin": ("timetable:pin", "Move a block to a time and hold it there."),
        "meeting": ("timetable:meeting", "Move, shorten or skip a meeting for the day."),
        "start": ("living:start", "Start on a card."),
        "done": ("living:done", "Finish a card or a task, or part of one."),
        "block": ("living:block", "Say what is in the way."),
        "replan": ("living:replan", "Say what happened, and see what follows."),
        "close": ("living:close", "Review the day and settle its leftovers."),
    },
    "See the week": {
        "week": ("calendar:week", "Show the coming days, and what will not fit."),
        "away": ("calendar:away", "Enter days or half days with no working time."),
        "review": ("calendar:review", "Show how the past days went."),
    },
    "Keep your sources": {
        "add": ("tasks:add", "Add a task in plain words."),
        "list": ("tasks:list_tasks", "List tasks."),
        "edit": ("tasks:edit", "Change a task."),
        "remove": ("tasks:remove", "Delete tasks."),
        "overdue": ("overdue:app", "Keep, drop or reschedule long-overdue tasks."),
        "template": ("templates:app", "Keep items that belong together on some days."),
        "goal": ("goals:app", "Keep long-term plans and see their progress."),
        "import": ("importing:import_", "Read tasks and calendars from files."),
        "export": ("exporting:export", "Print all your data as JSON."),
        "link": ("importing:link", "Follow a file, a calendar or a task manager."),
        "sync": ("sync:sync", "Send what is waiting to the links, and read them again."),
    },
    "Make it yours": {
        "model": ("model:app", "Choose the model that reads your words, and test it."),
        "config": ("config:config", "Show or change settings and preferences."),
        "manual": ("profile:manual", "Tell the planner how you work."),
        "learned": ("profile:learned", "Show or reset what was learnt from use."),
        "completion": ("completion:completion", "Print the shell completion script."),
        "resident": ("resident.command:resident", "Show or stop the process that makes commands quick."),
    },
    "For programs": {
        "turn": ("json_lines:turn", "Answer JSON turns, one a line."),
        "serve": ("serve:serve", "Serve the web page and the HTTP API."),
        "mcp": ("mcp:mcp", "Serve the planner to an assistant, over MCP."),
        "token": ("serve:token", "Keep the HTTP API's access tokens."),
        "erase": ("erase:erase", "Delete everything about a user."),
        "trace": ("tracing:trace", "Show what each node did in a draft or a run."),
        "replay": ("tracing:replay", "Run recorded turns again and compare."),
        "lookahead": ("lookahead:lookahead", "Search for a chain of skills that reaches a goal."),
        "run": ("run:run", "Carry out skills, or let a model work towards a goal."),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
# What the completion scripts call.
_HIDDEN = {"complete": ("completion:complete", "")}


def _compile(target: Callable[..., Any] | typer.Typer, name: str) -> Any:
    holder = typer.Typer(rich_markup_mode=None, add_completion=False)
    if isinstance(target, typer.Typer):
        holder.add_typer(target, name=name)
    else:
        holder.command(name)(target)
    return typer.main.get_group(holder).commands[name]


class _PlainArgument(TyperArgument):
    """Help that says `CARD...`, where Typer's own says `{CARD...}... <list[str]>`."""

    def get_usage_pieces(self, ctx: Any) -> list[str]:
        return [self.metavar or ""]

    def get_help_record(self, ctx: Any) -> tuple[str, str]:
        return self.metavar or "", self.help or ""


def _with_shared_options(command: Any) -> Any:
    """The command and its subcommands, with plain help and the shared options."""
    for param in command.params:
        if isinstance(param, TyperArgument):
            param.__class__, param.metavar = _PlainArgument, param.metavar or str(param.name).upper()
    taken = {flag for param in command.params for flag in param.opts}
    shared = _compile(options.declaration, "shared").params
    command.params += [param for param in shared if taken.isdisjoint(param.opts)]
    for subcommand in getattr(command, "commands", {}).values():
        _with_shared_options(subcommand)
    return command


@cache
def load(name: str) -> Any:
    module, _, attribute = (COMMANDS | _HIDDEN)[name][0].partition(":")
    return _with_shared_options(_compile(getattr(import_module(f"daydraft.cli.{module}"), attribute), name))


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS | _HIDDEN:
            near = get_close_matches(cmd_name, COMMANDS, n=1)
            ctx.fail(f"No such command {cmd_name!r}." + "".join(f" Did you mean {name!r}?" for name in near))
        return load(cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), line) for name, (_, line) in section.items()])


app = typer.Typer(
    cls=_LazyGroup,
    rich_markup_mode=None,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True, epilog="New here? Try `daydraft demo`, then `daydraft plan`.")
def _daydraft(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Decide what is worth doing today."""
    if version:
        from importlib import metadata

        print("daydraft", metadata.version("daydraft"))
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        print(ctx.get_help())


@cache
def root() -> Any:
    return _with_shared_options(typer.main.get_group(app))


def run(arguments: Sequence[str], config: Config | None = None) -> int:
    """Run one command line, and return its exit status."""
    streams.prepare()
    options.current.set(options.Options(config or Config.from_env()))
    try:
        status = _invoke(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        streams.abandon_output()
        return 1
    except OSError as error:
        print(f"daydraft: {error}", file=sys.stderr)
        streams.abandon_output()
        return 1
    return status


def run_within(arguments: Sequence[str]) -> int:
    """Run a command from inside another, with its shared options. It never stays open."""
    token = options.current.set(replace(options.options()))
    try:
        return _invoke([*arguments, "--no-input"] if list(arguments[:1]) == ["plan"] else arguments)
    finally:
        options.current.reset(token)


def _invoke(arguments: Sequence[str]) -> int:
    try:
        root().main(list(arguments), prog_name="daydraft")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except Exception as error:
        # Not imported at the top, so that --help needs neither pydantic nor Rich.
        from daydraft.cli.common import report_failure

        return report_failure(error)
    return 0
