"""The options that every command takes, before or after its name."""

from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Annotated, Any

import typer

from daydraft.config import Config


@dataclass
class Options:
    config: Config
    """The environment's settings, with the shared flags applied."""
    json: bool = False
    model_flag: bool = False
    """Whether --model was given, since `replay` ignores the variable."""
    language: str | None = None
    """The user's own, once a command has read it."""


current: ContextVar[Options] = ContextVar("options")


def options() -> Options:
    """The shared options of the command that is running."""
    return current.get()


def config() -> Config:
    return options().config


def apply_flag(name: str, value: Any) -> None:
    """Apply one of the shared options to the command that is running."""
    given = options()
    if name == "json":
        given.json = True
    elif name == "model":
        given.config = replace(given.config, model=replace(given.config.model, name=value))
        given.model_flag = True
    else:
        given.config = replace(given.config, **{name: value})


def _on_flag(param: typer.CallbackParam, value: Any) -> None:
    if value:
        apply_flag(str(param.name), value)


def _shared(flag: str, metavar: str | None, about: str) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=about, callback=_on_flag, expose_value=False, is_eager=True
    )


def declaration(
    json: Annotated[bool, _shared("--json", None, "Print the result as JSON.")] = False,
    db: Annotated[str | None, _shared("--db", "PATH", "SQLite file or postgresql:// URL.")] = None,
    user: Annotated[str | None, _shared("--user", "NAME", "Whose data. Default: local.")] = None,
    now: Annotated[str | None, _shared("--now", "INSTANT", "The clock, as an ISO instant.")] = None,
    model: Annotated[str | None, _shared("--model", "NAME", "The chat model. Default: none.")] = None,
) -> None:
    """Never called: Typer reads the shared options from this signature."""
