"""Which of several titled things a user means by a few words."""

import re
from collections.abc import Sequence
from typing import Protocol, TypeVar

from daydraft.domain.text.topics import words


class Titled(Protocol):
    @property
    def title(self) -> str: ...


T = TypeVar("T", bound=Titled)
_SHORTEST_FRAGMENT = 4


def matching_titles(name: str, things: Sequence[T]) -> list[T]:
    """The closest matches: the whole title, then a phrase in it, then all the words, then word fragments."""
    text, said = " ".join(name.casefold().split()), words(name)
    titles = [(thing.title.casefold(), thing) for thing in things] if text else []
    # A bare number is a mistyped id or card far more often than a piece of a title.
    if (exact := [thing for title, thing in titles if title == text]) or text.isdigit():
        return exact
    phrase = re.compile(("(?<![a-z0-9])" if text[:1].isascii() else "") + re.escape(text))
    fragments = text.split() if len(text) >= _SHORTEST_FRAGMENT else ()
    return (
        [thing for title, thing in titles if phrase.search(title)]
        or [thing for title, thing in titles if said and said <= words(title)]
        or [thing for title, thing in titles if fragments and all(part in title for part in fragments)]
    )
