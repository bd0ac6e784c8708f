"""A stretch of the user's text that patterns can search and cut while the user's own spelling is kept."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from daydraft.language.rules import patterns
from daydraft.language.rules.text.characters import HAN, NAME, SYMBOLS, fold
from daydraft.language.rules.time.expressions import TimeExpr, find_times

Matcher = Callable[[re.Pattern[str], str], re.Match[str] | None]
_EDGES = " \n,.;:!?-~、。…"
_VERBATIM = re.compile(
    r'"[^"\n]{1,200}"|《[^》\n]{1,200}》|https?://[!-~]*[\w/]|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]*\w', re.ASCII
)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]|[^\S\n]")


@dataclass(frozen=True)
class Phrase:
    """`plain` has one character for each cell: a folded letter, or a symbol for a whole time or name."""

    cells: tuple[str | TimeExpr, ...] = ()
    plain: str = ""

    @classmethod
    def literal(cls, text: str) -> "Phrase":
        return cls(tuple(text), fold(text))

    @classmethod
    def read(cls, text: str, today: dt.date, titles: Iterable[str] = (), card_numbers: bool = False) -> Self:
        """Find the times. Quotations, links and `titles` become names, in which nothing is read."""
        text = re.sub(" +", " ", _CONTROL.sub(" ", text))
        plain = fold(text)
        names = [found.span() for found in _VERBATIM.finditer(plain)]
        for title in sorted({fold(title) for title in titles}, key=lambda title: (-len(title), title)):
            if title in plain and (" " in title.strip() or len(HAN.findall(title)) > 3):
                whole = rf"(?<![a-z0-9]){re.escape(title)}(?![a-z0-9])"
                names += [found.span() for found in re.finditer(whole, plain)]
        hidden = list(plain)
        whole_cells: dict[int, tuple[int, str | TimeExpr]] = {}
        for start, end in names:
            if NAME not in hidden[start:end]:
                hidden[start:end] = NAME * (end - start)
                whole_cells[start] = (end, text[start:end])
        for pattern in patterns.get("card_number", plain) if card_numbers else ():
            for found in pattern.finditer(plain):
                hidden[found.start() : found.end()] = NAME * len(found[0])
        for start, end, expr in find_times("".join(hidden), today):
            whole_cells.setdefault(start, (end, replace(expr, text=text[start:end])))
        cells, symbols, at = [], [], 0
        while at < len(text):
            end, cell = whole_cells.get(at, (at + 1, text[at]))
            cells.append(cell)
            symbols.append(
                SYMBOLS[cell.kind] if isinstance(cell, TimeExpr) else NAME if cell[1:] else plain[at]
            )
            at = end
        return cls(tuple(cells), "".join(symbols))

    @property
    def text(self) -> str:
        return "".join(cell.text if isinstance(cell, TimeExpr) else cell for cell in self.cells)

    @property
    def times(self) -> list[TimeExpr]:
        return [cell for cell in self.cells if isinstance(cell, TimeExpr)]

    def __bool__(self) -> bool:
        return any(char.isalnum() or "\ue000" <= char <= NAME for char in self.plain)

    def __getitem__(self, span: slice) -> "Phrase":
        """A part, less the spaces and punctuation at its ends."""
        plain = self.plain[span]
        start, end = len(plain) - len(plain.lstrip(_EDGES)), len(plain.rstrip(_EDGES))
        return Phrase(self.cells[span][start:end], plain[start:end])

    def as_words(self) -> "Phrase":
        """With names and times as ordinary words again."""
        return Phrase.literal(self.text)

    def find(self, name: str, how: Matcher = re.Pattern.search) -> re.Match[str] | None:
        return next(
            filter(None, (how(pattern, self.plain) for pattern in patterns.get(name, self.plain))), None
        )

    def find_all(self, name: str) -> Iterator[re.Match[str]]:
        for pattern in patterns.get(name, self.plain):
            yield from (found for found in pattern.finditer(self.plain) if found[0])

    def starts(self, name: str) -> re.Match[str] | None:
        return self.find(name, re.Pattern.match)

    def equals(self, name: str) -> re.Match[str] | None:
        return self.find(name, re.Pattern.fullmatch)

    def group(self, found: re.Match[str], name: str) -> "Phrase":
        spans = [found.span(key) for key in (name, f"{name}2") if found.groupdict().get(key) is not None]
        return self[slice(*spans[0])] if spans else Phrase()

    def without(self, *names: str) -> "Phrase":
        """Each pattern is cut from what those before it have left."""
        phrase = self
        for name in names:
            phrase = phrase.cut(found.span() for found in phrase.find_all(name))
        return phrase

    def strip_all(self, *names: str) -> "Phrase":
        """Without those patterns, taken off again and again, as lead-ins come in any order."""
        phrase = self
        for _ in range(8):
            before = phrase
            for name in names:
                phrase = phrase.cut([found.span()]) if (found := phrase.find(name)) else phrase
            if phrase == before:
                break
        return phrase

    def cut(self, spans: Iterable[tuple[int, int]]) -> "Phrase":
        gone = {at for span in spans for at in range(*span)}
        if not gone:
            return self
        cells: list[str | TimeExpr] = []
        plain, gap = " ", False
        for at, (cell, char) in enumerate(zip(self.cells, self.plain, strict=True)):
            if at in gone or (char == " " and (gap or at + 1 in gone)):
                gap = True
                continue
            if gap and char == "," and plain[-1] in ",(":
                continue
            if gap and plain[-1] not in " (" and char not in ",.:;)" and not HAN.search(plain[-1] + char):
                cells.append(" ")
                plain += " "
            cells.append(cell)
            plain += char
            gap = False
        return Phrase(tuple(cells), plain[1:])[:]

    def split(self, name: str) -> list["Phrase"]:
        cuts = [at for span in sorted(found.span() for found in self.find_all(name)) for at in span]
        edges = [0, *cuts, len(self.plain)]
        return [part for start, end in zip(edges[::2], edges[1::2], strict=True) if (part := self[start:end])]
