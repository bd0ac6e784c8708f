"""A guided run. Its steps are real command lines, run on the sample week in a throw-away store."""

import datetime as dt
import io
import json
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from daydraft.cli import app
from daydraft.cli.opening import open_library
from daydraft.cli.options import Options, config, current, options
from daydraft.cli.terminal import out, plain, print_json, say
from daydraft.cli.views.layout import Row
from daydraft.config import ModelConfig
from daydraft.domain.models.values import Json, Language

# The demo's clock is fixed, so that it shows a working morning whenever it is run.
_MONDAY = dt.date(2026, 3, 2)


def demo(
    language: Annotated[
        Language | None, typer.Option("--language", "--lang", help="Default: the system's.")
    ] = None,
) -> None:
    """Watch a made-up day being planned and lived. It needs no input or key, and leaves your data alone."""
    language = language or config().language
    as_json = options().json
    with _throw_away_store():
        with open_library() as library:
            library.change_settings({"language": language, "timezone": "UTC"})
            library.load_sample(language)
        steps = say.entry(language, "demo.steps")
        if as_json:
            options().json = True
            return print_json([{"command": step["run"], "result": _captured(step)} for step in steps])
        console = out()
        console.print(Row("", plain(say(language, "demo.opening"))))
        for number, step in enumerate(steps, 1):
            console.print()
            console.print(
                Row(Text(f"{number}/{len(steps)} ", "bold magenta"), plain(step["says"], "magenta"))
            )
            console.print(Row(Text("$ ", "dim"), plain(f"daydraft {step['run']}", "bold")), "")
            _run(step)
        console.print()
        for line in say(language, "demo.closing").splitlines():
            console.print(Row("", plain(line)))
    return None


@contextmanager
def _throw_away_store() -> Iterator[None]:
    """The user's own model is kept out of it too, so the demo costs nothing."""
    with tempfile.TemporaryDirectory(prefix="daydraft-demo-") as folder:
        own = replace(
            config(),
            db=str(Path(folder) / "demo.db"),
            user="local",
            now=f"{_MONDAY}T08:00",
            model=ModelConfig(),
        )
        token = current.set(Options(own))
        try:
            yield
        finally:
            current.reset(token)


def _run(step: Json) -> None:
    options().config = replace(config(), now=f"{_MONDAY}T{step['at']}")
    if status := app.run_within(shlex.split(step["run"])):
        raise typer.Exit(status)


def _captured(step: Json) -> object:
    with redirect_stdout(io.StringIO()) as printed:
        _run(step)
    return json.loads(printed.getvalue())
