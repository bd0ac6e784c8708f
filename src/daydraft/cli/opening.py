"""Opening the store, the library or the planner for a command. Each is imported only when opened."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TYPE_CHECKING

from daydraft.cli.options import config, options
from daydraft.cli.terminal import err, plain
from daydraft.domain.models.errors import DaydraftError

if TYPE_CHECKING:
    from daydraft.planner import Planner
    from daydraft.services import Library
    from daydraft.store import Store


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

    library = Library(store, config().user, config().fixed_clock(), default_language=config().language)
    if library.settings().language != "auto":
        options().language = library.language()
    return library


@contextmanager
def open_library() -> Iterator["Library"]:
    """Open the user's library, which also gives `.store`, `.user`, `.now`, `.today` and `.language()`."""
    with open_store() as store:
        library = library_on(store)
        try:
            yield library
        except DaydraftError:
            # Asked only now, since with no language set it takes reading the user's tasks.
            with suppress(DaydraftError):
                if library.language() == "zh":
                    options().language = "zh"
            raise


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
