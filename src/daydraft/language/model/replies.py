"""From a provider's text to JSON that is safe to store, or to a fault."""

import json
import math
import re
from collections.abc import Callable

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.values import Json

LONGEST_ANSWER = 60_000
DEEPEST = 6

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Fault(Exception):
    """A call that gave no answer. The cause is short, and safe to show, trace and store."""

    def __init__(
        self,
        cause: str,
        *,
        blames_format: bool = False,
        retry_after: float | None = None,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.blames_format = blames_format
        self.retry_after = retry_after
        self.usage = usage or Usage()


def one_line(text: str, width: int) -> str:
    """Printable text of at most this width. A Chinese character counts as two, as it does in tokens."""
    text = " ".join(_UNPRINTABLE.sub(" ", text).split())
    if width_of(text) <= width:
        return text
    text = text[:width]
    while width_of(text) > width - 2:
        text = text[:-1]
    return text.rstrip() + "…"


def width_of(text: str) -> int:
    return len(text) + sum(character > "\u2e7f" for character in text)


def json_object(text: str, hide_key: Callable[[str], str], *, verbatim: bool) -> Json | None:
    """The object in an answer, which a model may wrap in a code fence or put after its thinking."""
    text = text.rpartition("</think>")[2] if not text.lstrip().startswith("{") else text
    if "{" not in text or len(text) > LONGEST_ANSWER:
        return None

    def storable(value: object, depth: int) -> object:
        if depth > DEEPEST:
            return None
        if isinstance(value, str):
            return hide_key((_UNSTORABLE if verbatim else _UNPRINTABLE).sub(" ", value))
        if isinstance(value, dict):
            return {storable(key, 0): storable(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [storable(item, depth + 1) for item in value]
        if isinstance(value, int | float) and not (abs(value) < 2**53 and math.isfinite(value)):
            return None
        return value

    try:
        found = storable(json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0], 0)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None
