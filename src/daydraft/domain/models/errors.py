"""The one error that users are meant to see."""

from typing import Literal

from pydantic import ValidationError

ErrorCode = Literal[
    "invalid_input",
    "too_large",
    "session_not_found",
    "card_not_found",
    "not_found",
    "conflict",
    "store_unavailable",
    "internal_error",
]


class DaydraftError(Exception):
    """A failure with a stable code and a message that names the cause."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code: ErrorCode = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def from_validation(error: ValidationError) -> DaydraftError:
    """Name the first few fields that failed. Anything past a size limit is `too_large`."""
    problems = error.errors(include_url=False, include_input=False)
    parts = []
    for problem in problems[:3]:
        place = ".".join(str(step) for step in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ")
        parts.append(f"{place}: {cause}" if place else cause)
    if len(problems) > 3:
        parts.append(f"and {len(problems) - 3} more")
    oversized = any(problem["type"] in ("string_too_long", "too_long") for problem in problems)
    return DaydraftError("too_large" if oversized else "invalid_input", "; ".join(parts))
