"""Text to and from the terminal, and errors as exit codes.

A command raises `DaydraftError` for anything the user should read; `cli.app` reports it.
"""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from pydantic import ValidationError
from pydantic_core import to_jsonable_python
from rich.console import Console, Group, RenderableType
from rich.text import Text

from daydraft.cli.options import config, options
from daydraft.domain.models.errors import DaydraftError, ErrorCode, from_validation
from daydraft.domain.text.messages import Catalog

WIDTH = 80
say = Catalog(Path(__file__).parent / "text")

# Control characters, and those that reverse the direction of the text after them.
_UNSAFE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"[\t\n\r\v\f\u2028\u2029]+")


def clean(text: str) -> str:
    """A user's text as one line that cannot steer the terminal."""
    return _UNSAFE.sub("\ufffd", _BREAKS.sub(" ", text))


def plain(text: str, style: str = "") -> Text:
    """A user's text for Rich: never markup, never escape codes."""
    return Text(clean(text), style)


def out() -> Console:
    """For results. Strings are never read as markup; pass users' text through `plain`."""
    return _console(sys.stdout)


def err() -> Console:
    """For messages."""
    return _console(sys.stderr)


def _console(stream: IO[str]) -> Console:
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    return console


def print_json(value: object, *, indent: int | None = 2) -> None:
    """Print models, or anything that holds them. It is ASCII unless the output is UTF-8."""
    escape = (sys.stdout.encoding or "").lower().replace("-", "") != "utf8"
    text = json.dumps(to_jsonable_python(value), ensure_ascii=escape, indent=indent)
    print(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text), flush=True)


def report(value: object, *views: RenderableType) -> None:
    """Print `value` under --json, and otherwise the views."""
    if options().json:
        print_json(value)
    else:
        out().print(Group(*views))


def exit_code(code: ErrorCode) -> int:
    return 1 if code == "store_unavailable" else 2


def print_error(message: str) -> None:
    for line in message.splitlines():
        err().print(plain(line, "red"), soft_wrap=True)


def report_failure(error: Exception) -> int:
    """Tell the user, and return the exit code. Anything but a user's error is raised again."""
    if isinstance(error, ValidationError):
        error = from_validation(error)
    if not isinstance(error, DaydraftError):
        raise error
    if options().json:
        print_json({"error": {"code": error.code, "message": error.message}})
    # An English locale is only the default, and does not outweigh what the user writes.
    language = options().language or ("zh" if config().language == "zh" else None)
    print_error(error.in_language(language))
    return exit_code(error.code)


def as_text(arguments: Sequence[str] | None) -> str:
    """Arguments as one text, so that quotes are optional. UTF-8 is understood in an ASCII locale too."""
    try:
        return " ".join(arguments or ()).encode("utf-8", "surrogateescape").decode("utf-8").strip()
    except UnicodeError:
        raise DaydraftError("invalid_input", say(config().language, "error.not_utf8")) from None
