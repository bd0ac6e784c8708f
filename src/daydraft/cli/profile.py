"""`manual` and `learned`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from daydraft.cli import flags, programs
from daydraft.cli.groups import group
from daydraft.cli.opening import open_library
from daydraft.cli.options import config
from daydraft.cli.terminal import as_text, plain, report
from daydraft.cli.views.formatter import Formatter
from daydraft.cli.views.layout import Row
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_MANUAL
from daydraft.services.profile import ManualView


def _manual_default(given: list[str]) -> str | None:
    """A lone word is a mistyped subcommand, not a sentence to keep."""
    text = " ".join(given)
    return "show" if not text else "add" if " " in text or not text.isascii() else None


manual = group("Tell the planner how you work, in your own words.", _manual_default)
learned = group(
    "Show or reset what the planner has learnt from use.", lambda given: None if given else "show"
)

Sentences = Annotated[list[str], typer.Argument(metavar="TEXT", help='Such as "No gym on Mondays."')]


@manual.command("show")
def show_manual() -> None:
    """Show the manual, and which sentences work without a model. This is the default."""
    with open_library() as library:
        view = library.profile.manual()
        _report(view, flags.formatter_for(library, view.model_text))


@manual.command()
def add(text: Sentences) -> None:
    """Add to the manual."""
    _write(as_text(text), append=True)


@manual.command("set")
def replace(
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="The whole manual.")] = None,
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="Read it from a file; - is standard input.")
    ] = None,
) -> None:
    """Replace the manual."""
    if bool(text) == bool(file):
        raise typer.BadParameter("Give either the text or --file.")
    _write(_read(file) if file else as_text(text))


@manual.command()
def edit() -> None:
    """Open the manual in $VISUAL or $EDITOR."""
    with open_library() as library:
        fmt, before = flags.formatter_for(library), library.profile.manual().model_text
    handle, path = tempfile.mkstemp(prefix="daydraft-manual-", suffix=".txt")
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(before)
    try:
        if status := programs.call([*config().editor(), path]):
            raise subprocess.CalledProcessError(status, config().editor()[0])
        _write(_read(path))
    except (OSError, ValueError, subprocess.CalledProcessError, DaydraftError) as error:
        raise DaydraftError("invalid_input", fmt("manual.not_saved", cause=error, path=path)) from None
    Path(path).unlink()


@manual.command()
def clear() -> None:
    """Empty the manual."""
    _write("")


def _read(file: str) -> str:
    """No more than it takes to tell that the text is too long: a character has four bytes at most."""
    from daydraft.sources.parsing.text import UNREADABLE, decode

    enough = 4 * (MAX_MANUAL + 2)
    try:
        with sys.stdin.buffer if file == "-" else Path(file).expanduser().open("rb") as stream:
            data = stream.read(enough)
    except OSError as error:
        raise DaydraftError("invalid_input", f"{file}: {error.strerror}") from None
    if len(data) == enough:
        raise DaydraftError("too_large", f"{file}: the manual can have {MAX_MANUAL:,} characters at most")
    if (text := decode(data)) is None:
        raise DaydraftError("invalid_input", f"{file}: {UNREADABLE}")
    return text


def _write(text: str, *, append: bool = False) -> None:
    with open_library() as library:
        view = library.profile.write_manual(text, append=append)
        _report(view, flags.formatter_for(library, view.model_text))


def _report(view: ManualView, fmt: Formatter) -> None:
    lines: list[Row | str] = []
    for sentence in view.sentences:
        mark = Text("✓ ", "green") if sentence.understood else Text("? ", "yellow")
        meaning = sentence.meaning if sentence.understood else fmt("manual.needs_model")
        lines += [Row(mark, plain(sentence.text)), Row("  ", plain(meaning, "dim"))]
    report(view, *(lines or [fmt.line("manual.empty", "dim")]))


@learned.command("show")
def show_learned() -> None:
    """Say what was learnt. This is the default."""
    with open_library() as library:
        fmt, lessons = flags.formatter_for(library), library.profile.learned()
    report(lessons, *([Row("· ", plain(lesson)) for lesson in lessons] or [fmt.line("learned.none", "dim")]))


@learned.command()
def reset() -> None:
    """Forget it. Tasks, settings and today's decisions stay."""
    with open_library() as library:
        fmt, count = flags.formatter_for(library), library.profile.forget()
    report({"forgotten": count}, fmt.line("learned.reset"))
