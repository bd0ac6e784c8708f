"""The defaults that the environment gives every surface."""

import datetime as dt
import os

from pydantic import TypeAdapter, ValidationError

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Instant


def default_user() -> str:
    return os.environ.get("DAYDRAFT_USER") or "local"


def clock_from(given: dt.datetime | str | None) -> dt.datetime | None:
    """A fixed clock, or None for the real one."""
    given = given or os.environ.get("DAYDRAFT_NOW")
    try:
        return TypeAdapter(Instant).validate_python(given) if given else None
    except ValidationError:
        raise DaydraftError("invalid_input", f"The clock must be an ISO instant, not {given!r}.") from None
