"""One turn at a time on a draft, across threads and processes."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from daydraft.domain.errors import DaydraftError
from daydraft.store.database import Store

WAIT_SECONDS = 120


@contextmanager
def draft_lock(store: Store, thread_id: str) -> Iterator[None]:
    """The system lets go of it when its holder dies."""
    folder = store.path.with_name(store.path.name + "-locks")
    name = hashlib.sha256(thread_id.encode()).hexdigest()[:16]
    try:
        with FileLock(folder / name).acquire(timeout=WAIT_SECONDS, poll_interval=0.01):
            yield
    except Timeout:
        raise DaydraftError("conflict", "Another turn on this draft is taking too long.") from None
