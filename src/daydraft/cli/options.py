"""The options that every command takes, before or after its name."""

import os
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Annotated, Any

import typer


def _variable(name: str) -> str | None:
    return os.environ.get(f"DAYDRAFT_{name}") or None


@dataclass
class Options:
    db: str | None = field(default_factory=lambda: _variable("DB"))
    user: str = field(default_factory=lambda: _variable("USER") or "local")
    now: str | None = field(default_factory=lambda: _variable("NOW"))
    model: str | None = None
    """The flag alone, since `replay` must tell it from the variable."""
    json: bool = False

    @property
    def model_name(self) -> str:
        """Empty for no model."""
        return (_variable("MODEL") or "") if self.model is None else self.model


current: ContextVar[Options] = ContextVar("options")


def options() -> Options:
    """The shared options of the command that is running."""
    return current.get()


def _keep(param: typer.CallbackParam, value: str | bool | None) -> None:
    if value and param.name:
        setattr(options(), param.name, value)


def _shared(flag: str, metavar: str | None, about: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=about, callback=_keep, expose_value=False, is_eager=True)


def declaration(
    json: Annotated[bool, _shared("--json", None, "Print the result as JSON.")] = False,
    db: Annotated[str | None, _shared("--db", "PATH", "SQLite file or postgresql:// URL.")] = None,
    user: Annotated[str | None, _shared("--user", "NAME", "Whose data. Default: local.")] = None,
    now: Annotated[str | None, _shared("--now", "INSTANT", "The clock, as an ISO instant.")] = None,
    model: Annotated[str | None, _shared("--model", "NAME", "The chat model. Default: none.")] = None,
) -> None:
    """Never called: Typer reads the shared options from this signature."""
