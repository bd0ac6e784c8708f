"""Text cut to one printable line."""

import re

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str, width: int) -> str:
    """Printable text of at most this width. A Chinese character counts as two, as it does in tokens."""
    text = " ".join(UNPRINTABLE.sub(" ", text).split())
    if width_of(text) <= width:
        return text
    text = text[:width]
    while width_of(text) > width - 2:
        text = text[:-1]
    return text.rstrip() + "…"


def width_of(text: str) -> int:
    return len(text) if text.isascii() else len(text) + sum(character > "\u2e7f" for character in text)
