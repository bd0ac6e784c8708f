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
from daydraft.cli.help import overview, translated
from daydraft.config import Config

# Section -> name -> "module:function or Typer app". Each one's line of help is in text/help.*.toml.
SECTIONS: dict[str, dict[str, str]] = {
    "Cards": {
        "plan": "drafting:plan",
        "revise": "drafting:revise",
        "accept": "drafting:accept",
        "show": "drafting:show",
        "dismiss": "drafting:dismiss",
        "snooze": "drafting:snooze",
        "reopen": "drafting:reopen",
        "why": "drafting:why",
        "ask": "drafting:ask",
        "answer": "questions:answer",
        "undo": "drafting:undo",
    },
    "The day": {
        "today": "living:today",
        "done": "living:done",
        "replan": "living:replan",
        "close": "living:close",
        "start": "living:start",
        "block": "living:block",
        "timeline": "timetable:timeline",
        "pin": "timetable:pin",
        "meeting": "timetable:meeting",
        "week": "calendar:week",
        "away": "calendar:away",
        "review": "calendar:review",
    },
    "Tasks": {
        "add": "tasks:add",
        "list": "tasks:list_tasks",
        "edit": "tasks:edit",
        "remove": "tasks:remove",
        "overdue": "overdue:app",
        "template": "templates:app",
        "goal": "goals:app",
    },
    "Your tools": {
        "link": "link:link",
        "sync": "sync:sync",
        "import": "importing:import_",
        "export": "exporting:export",
        "serve": "serve:serve",
        "mcp": "mcp:mcp",
    },
    "Set up": {
        "init": "init:init",
        "demo": "demo:demo",
        "config": "config:config",
        "manual": "profile:manual",
        "model": "model:app",
        "learned": "profile:learned",
        "completion": "completion:completion",
        "resident": "resident.command:resident",
        "help": "app:help_",
    },
    "For programs": {
        "turn": "json_lines:turn",
        "token": "tokens:token",
        "erase": "erase:erase",
        "trace": "tracing:trace",
        "replay": "tracing:replay",
        "lookahead": "lookahead:lookahead",
        "run": "run:run",
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
# What the completion scripts call.
_HIDDEN = {"complete": "completion:complete"}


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
    module, _, attribute = (COMMANDS | _HIDDEN)[name].partition(":")
    return _with_shared_options(_compile(getattr(import_module(f"daydraft.cli.{module}"), attribute), name))


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS | _HIDDEN:
            near = get_close_matches(cmd_name, COMMANDS, n=1)
            ctx.fail(f"No such command {cmd_name!r}." + "".join(f" Did you mean {name!r}?" for name in near))
        running = options.current.get(None)
        return translated(load(cmd_name), running.config.language if running else "en")

    def get_help(self, ctx: Any) -> str:
        return overview(SECTIONS, options.config().language)


app = typer.Typer(
    cls=_LazyGroup,
    rich_markup_mode=None,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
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


def help_(command: Annotated[list[str] | None, typer.Argument(metavar="[COMMAND]")] = None) -> None:
    """List every command, or explain one."""
    if command:
        raise typer.Exit(run_within([*command, "--help"]))
    print(overview(SECTIONS, options.config().language, every_command=True))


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
        from daydraft.cli.terminal import report_failure

        return report_failure(error)
    return 0
