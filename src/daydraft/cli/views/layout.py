"""Rows that wrap under their own start. Rich breaks only at spaces, which Chinese does not have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

Lines = Iterator[RenderableType]

_WIDE = "\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef"
_OPENING, _CLOSING = "（《「【“", "，。、；：！？）》」】”"
_UNBREAKABLE = re.compile(rf"[{_OPENING}]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[{_CLOSING}]* *|\s+")
_NARROWEST = 20
_BAR_WIDTH = 12


def _breaks(text: str, width: int) -> Iterator[int]:
    used = 0
    for piece in _UNBREAKABLE.finditer(text):
        if used and used + cell_len(piece[0].rstrip()) > width:
            yield piece.start()
            used = 0
        if cell_len(piece[0].rstrip()) <= width:
            used += cell_len(piece[0])
            continue
        for offset, char in enumerate(piece[0], piece.start()):
            if used + cell_len(char) > width and char != " ":
                yield offset
                used = 0
            used += cell_len(char)


@dataclass
class Row:
    """`lead`, then `body` wrapped with a hanging indent, and `tail` at the right of the first line."""

    lead: Text | str
    body: Text
    tail: Text = field(default_factory=Text)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lead = Text.assemble(self.lead)
        room = max(options.max_width - lead.cell_len, 2)
        body, tail = self.body, self.tail
        if tail and room - tail.cell_len < _NARROWEST:
            body, tail = Text.assemble(body, "  ", Text(tail.plain.strip(), "dim")), Text()
        width = room - (tail.cell_len + 2 if tail else 0)
        lines = [body.copy()] if body.cell_len <= width else body.divide(list(_breaks(body.plain, width)))
        for number, line in enumerate(lines):
            line.rstrip()
            whole = Text.assemble(" " * lead.cell_len if number else lead, line)
            if tail and not number:
                whole.append(" " * (room - line.cell_len - tail.cell_len)).append_text(tail)
            yield from whole.render(console, end="\n")


def padded(text: str, width: int, *, right: bool = False) -> str:
    gap = " " * (width - cell_len(text))
    return gap + text if right else text + gap


def widest(texts: list[str]) -> int:
    return max(map(cell_len, texts), default=0)


def bar(filled: int, whole: int, scale: int, colour: str) -> Text:
    """`filled` out of `whole`, where the full width stands for `scale`. Anything at all shows."""
    first, last = (-(-amount * _BAR_WIDTH // max(1, scale)) for amount in (filled, whole))
    return Text.assemble(
        ("█" * first, colour), ("░" * (last - first), "dim"), " " * (_BAR_WIDTH - max(first, last))
    )


def section(lines: list[Row]) -> Lines:
    if lines:
        yield ""
        yield from lines
