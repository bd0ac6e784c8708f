"""What every command module needs: the store, the clock, safe output, and errors as exit codes.

A command raises `DaydraftError` for anything the user should read; `cli.app` reports it.
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from pydantic import ValidationError
from pydantic_core import to_jsonable_python
from rich.console import Console, Group, RenderableType
from rich.text import Text

from daydraft.cli.options import config, options
from daydraft.domain.models.errors import DaydraftError, ErrorCode, from_validation
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import Catalog

if TYPE_CHECKING:
    from daydraft.planner import Planner
    from daydraft.services import Library
    from daydraft.store import Store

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
    language = options().language or ("zh" if locale_language() == "zh" else None)
    print_error(error.in_language(language))
    return exit_code(error.code)


def words(arguments: Sequence[str] | None) -> str:
    """Arguments as one text, so that quotes are optional. UTF-8 is understood in an ASCII locale too."""
    try:
        return " ".join(arguments or ()).encode("utf-8", "surrogateescape").decode("utf-8").strip()
    except UnicodeError:
        raise DaydraftError("invalid_input", say(locale_language(), "error.not_utf8")) from None


def locale_language() -> Language:
    """The system's language, for when the user has written nothing to tell by."""
    return config().language


@contextmanager
def open_store() -> Iterator["Store"]:
    from daydraft.store import Store

    with closing(Store(config().db, config().connect_timeout)) as store, ExitStack() as stack:

        def send(user: str) -> None:
            # Loaded only now, so that a command that queues nothing does not wait for it.
            from daydraft.sources.sync.refresh import follow

            stack.enter_context(closing(follow(store, config()))).send(user)

        store.on_queued = send
        yield store


def library_on(store: "Store") -> "Library":
    from daydraft.services import Library

    library = Library(store, config().user, config().fixed_clock(), default_language=locale_language())
    if library.settings().language != "auto":
        options().language = library.language()
    return library


@contextmanager
def open_library() -> Iterator["Library"]:
    """Open the user's library, which also gives `.store`, `.user`, `.now`, `.today` and `.language()`."""
    with open_store() as store:
        yield library_on(store)


@contextmanager
def open_synced_library() -> Iterator["Library"]:
    """The library with its links read again, as a turn would have it."""
    from daydraft.store.outbox import LINKS

    with open_library() as library, ExitStack() as stack:
        with library.reading() as records:
            is_linked = bool(records.document_ids(LINKS))
        if is_linked:
            from daydraft.sources.sync.refresh import follow

            refresher = stack.enter_context(closing(follow(library.store, config())))
            for notice in refresher.run(
                library.user, now=library.now, language=library.language(), ask_all=False
            ):
                err().print(plain(notice.message, "yellow"))
        yield library


@contextmanager
def open_planner() -> Iterator["Planner"]:
    from daydraft.planner import Planner

    with Planner(config=config()) as planner:
        yield planner
