"""Named locks: a process's threads queue here, and the first in line contends with other processes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from weakref import WeakValueDictionary

from daydraft.domain.models.errors import DaydraftError

PATIENCE_SECONDS = 120
"""Longer than a turn that waits out a model and then its repair."""
_POLL_SECONDS = 0.01


class Locks:
    def __init__(self, try_lock: Callable[[str], Callable[[], None] | None]) -> None:
        self._try_lock = try_lock
        self._queues: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._guard = threading.Lock()

    @contextmanager
    def held(self, name: str) -> Iterator[None]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        with self._guard:
            queue = self._queues.setdefault(name, threading.Semaphore())
        with ExitStack() as releases:
            if not queue.acquire(timeout=PATIENCE_SECONDS):
                raise _too_long()
            releases.callback(queue.release)
            while (release := self._try_lock(name)) is None:
                if time.monotonic() > deadline:
                    raise _too_long()
                time.sleep(_POLL_SECONDS)
            releases.callback(release)
            yield


def _too_long() -> DaydraftError:
    return DaydraftError.of("conflict", "draft_busy")
