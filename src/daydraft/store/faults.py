"""What goes wrong below the store reaches the user as one error, which names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from daydraft.domain.models.errors import DaydraftError

WAIT_SECONDS = 30
"""For a connection, or for another writer to finish."""


def unavailable(name: str, cause: BaseException | str) -> DaydraftError:
    # SQLAlchemy's own text holds the statement and its values, which are the user's.
    if isinstance(cause, sa.exc.DBAPIError) and cause.orig:
        cause = cause.orig
    if isinstance(cause, sa.exc.TimeoutError):
        cause = "every connection is busy"
    if isinstance(cause, OSError) and cause.strerror:
        cause = f"{cause.strerror}: {cause.filename}" if cause.filename else cause.strerror
    # So does SQLite's, after "with text", for a value that is not UTF-8.
    line = (
        str(cause).strip().partition("\n")[0].partition(" with text ")[0].rstrip(".") or type(cause).__name__
    )
    if line == "disk I/O error":
        line += "; the disk may be full"
    return DaydraftError.of("store_unavailable", "store_unavailable", name=name, cause=line)


def damaged(what: str) -> DaydraftError:
    return DaydraftError.of("store_unavailable", "store_damaged", what=what)


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """A database checks its own structure, but not the values that it holds."""
    try:
        yield
    except (ValueError, TypeError, KeyError, NotImplementedError) as error:
        raise damaged(what) from error
