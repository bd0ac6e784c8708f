"""Rate limits for a server that requires tokens. Each worker counts for itself."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from daydraft.domain.models.errors import DaydraftError

DEFAULTS = {"requests": 3000, "model_turns": 150, "failed_tokens": 300}
"""A minute. The first two are for each user, the last for each address."""


class RateLimited(Exception):
    def __init__(self, counted: str, limit: int, seconds: int) -> None:
        super().__init__(
            f"The limit is {limit} {counted.replace('_', ' ')} a minute. Try again in {seconds} s."
        )
        self.seconds = seconds


class RateLimiter:
    def __init__(self, limits: dict[str, int]) -> None:
        self._limits = limits
        self._window = MovingWindowRateLimiter(MemoryStorage())

    def count(self, counted: str, who: str) -> None:
        """Count one more for this user or address, and raise `RateLimited` if that is one too many."""
        limit = self._limits.get(counted, 0)
        rate = RateLimitItemPerMinute(limit)
        if limit and not self._window.hit(rate, counted, who):
            wait = self._window.get_window_stats(rate, counted, who).reset_time - time.time()
            raise RateLimited(counted, limit, max(1, math.ceil(wait)))


def read_limits(text: str) -> dict[str, int]:
    """Apply a setting such as "requests=6000,model_turns=0" to the defaults. Zero is no limit."""
    limits = dict(DEFAULTS)
    for part in text.replace(",", " ").split():
        name, _, number = part.partition("=")
        if name not in DEFAULTS or not number.isdecimal():
            example = ",".join(f"{name}={limit}" for name, limit in DEFAULTS.items())
            raise DaydraftError("invalid_input", f"DAYDRAFT_RATE_LIMITS has {part!r}. Write it as {example}.")
        limits[name] = int(number)
    return limits
