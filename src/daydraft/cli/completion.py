"""Shell completion. Typer's own scripts do not quote their suggestions, and ours are users' titles."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import resources
from typing import Annotated, Any, Literal

import typer

from daydraft.cli import app
from daydraft.cli.help import help_text
from daydraft.cli.opening import open_library
from daydraft.cli.options import apply_flag, config
from daydraft.cli.terminal import clean
from daydraft.cli.turns import open_session
from daydraft.domain.models.errors import DaydraftError

Suggestion = tuple[str, str]
"""What is typed, and what it means."""
_MOST = 200


def completion(shell: Annotated[Literal["bash", "zsh", "fish"], typer.Argument(metavar="SHELL")]) -> None:
    """Print the completion script for bash, zsh or fish.

    Add `eval "$(daydraft completion bash)"` to your shell's start-up file, with its own name for bash.
    """
    print((resources.files("daydraft.cli") / "shells" / f"daydraft.{shell}").read_text("utf-8"), end="")


def complete(typed: Annotated[list[str], typer.Argument(metavar="WORD...")]) -> None:
    """Print what the last word may become, one a line, with a description after a tab."""
    *before, start = typed
    with suppress(DaydraftError):
        fitting = [s for s in _suggestions(before, start) if s[0].casefold().startswith(start.casefold())]
        for value, about in list(dict(fitting).items())[:_MOST]:
            print(f"{clean(value)}\t{clean(about)}")


def _suggestions(before: list[str], start: str) -> Iterator[Suggestion]:
    root = command = app.root()
    option, place = None, 0
    for word in before:
        if option:
            if option.name in ("db", "user", "now"):
                apply_flag(option.name, word)
            option = None
        elif word.startswith("-"):
            option = next((p for p in command.params if word in p.opts and not p.is_flag), None)
        elif command is root and word in app.COMMANDS:
            command = app.load(word)
        elif word in getattr(command, "commands", ()):
            command = command.commands[word]
        else:
            place += 1
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    if option:
        yield from _values(option, start)
    elif start.startswith("-"):
        options = [param for param in command.params if param not in arguments and not param.hidden]
        yield from ((flag, param.help or "") for param in options for flag in param.opts)
    elif command is root:
        yield from help_text(config().language)["commands"].items()
    elif hasattr(command, "commands"):
        yield from ((name, each.get_short_help_str()) for name, each in command.commands.items())
    elif arguments and (place < len(arguments) or arguments[-1].nargs == -1):
        yield from _values(arguments[min(place, len(arguments) - 1)], start)


def _values(param: Any, start: str) -> Iterator[Suggestion]:
    """A parameter's placeholder in the help, such as CARD, says what it takes."""
    placeholder = param.metavar or ""
    yield from ((str(choice), "") for choice in param.type_descriptor.choices or ())
    if "CARD" in placeholder:
        yield from _cards(by_title=bool(start) and not start.isdigit())
    for name, titles in _TITLES.items():
        if name in placeholder and (start or "CARD" not in placeholder):
            with open_library() as library:
                yield from ((record.title, record.id) for record in titles(library))


def _cards(by_title: bool) -> Iterator[Suggestion]:
    with open_session(None, None, follow=True) as session:
        for card in session.send("show").cards:
            number = card.id.removeprefix("c")
            yield (card.title, number) if by_title else (number, card.title)


_TITLES: dict[str, Callable[[Any], Any]] = {
    "TASK": lambda library: library.tasks.all(),
    "GOAL": lambda library: library.goals.all(),
    "TEMPLATE": lambda library: library.templates.all(),
}
