"""Cuts a text at its separators."""

import re
from dataclasses import dataclass

from daydraft.language.rules.text.phrase import Phrase

_SEPARATORS = ("stop", "separator_then", "separator_and", "separator_comma")
_BRACKETS = re.compile(r"\([^()\n]{0,200}\)")


@dataclass
class Clause:
    whole: Phrase
    start: int
    end: int
    separator: str
    """What comes before it: a name from `_SEPARATORS`."""

    @property
    def words(self) -> Phrase:
        return self.whole[self.start : self.end]


def split_clauses(text: Phrase, separators: tuple[str, ...] = _SEPARATORS) -> list[Clause]:
    """The text cut at every separator, outside brackets and names such as "mum and dad"."""
    whole = {at for found in _BRACKETS.finditer(text.plain) for at in range(*found.span())}
    whole |= {at for found in text.find_all("fixed_pair") for at in range(*found.span())}
    numbers = list(text.find_all("list_number")) if text.find("numbered") else []
    cuts = sorted(
        (found.start(), rank, found.end())
        for rank, name in enumerate(separators)
        for found in (*text.find_all(name), *(numbers if name == "stop" else ()))
        if found.start() not in whole
    )
    clauses, at, rank_before = [], 0, 0
    for start, rank, end in [*cuts, (len(text.plain), 0, 0)]:
        if start > at and text[at:start]:
            clauses.append(Clause(text, at, start, separators[rank_before]))
            rank_before = rank
        at, rank_before = max(at, end), min(rank, rank_before)
    return clauses
