"""Recognise a file's format by its content, and call that format's reader."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from daydraft.sources.formats import FORMATS, markdown, reader, todotxt
from daydraft.sources.formats.sheet import layout
from daydraft.sources.parsing import tables
from daydraft.sources.parsing.parsed import COLOURS, ParsedSource
from daydraft.sources.parsing.tables import Row, Table
from daydraft.sources.parsing.text import decode
from daydraft.sources.places import NOTES
from daydraft.sources.report import Format

_TABLES = (".csv", ".tsv", ".tab")
_CERTAIN = 100


class _Header(NamedTuple):
    score: int
    """How many of its columns are known."""
    format: Format
    row: Row
    separator: str = ""


_FOLDS = re.compile(rb"(?:\r?\n[ \t][\x80-\xff][^\r\n]*)+")


def read(data: bytes, parsed: ParsedSource) -> None:
    if data.startswith(b"PK\x03\x04"):
        _read_workbook(data, parsed)
        return
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"SQLite format")):
        raise parsed.refusal(None, "binary")
    text = _unwrapped(text_of(data, parsed), parsed)
    parsed.lines = text.count("\n") + 1
    parsed.format = parsed.options.format or _format_of(text, parsed)
    if hasattr(reader(parsed.format), "read"):
        reader(parsed.format).read(text, parsed)
    elif header := _text_header(text, parsed):
        parsed.format = header.format
        table = Table(header.row, tables.text_rows(text, header.separator, parsed))
        reader(header.format).read_table(table, parsed)
    else:
        rows = max(
            (tables.head(text, mark) for mark in tables.separators(text)), key=lambda rows: len(_widest(rows))
        )
        raise parsed.question(1, "title", headers=_widest(rows))


def text_of(data: bytes, parsed: ParsedSource) -> str:
    """The text with plain line ends and composed accents."""
    if b"BEGIN:V" in data[:200].upper():
        # Calendars fold lines by bytes, even inside a character. The line ends stay, for line numbers.
        data = _FOLDS.sub(lambda m: re.sub(rb"\r?\n.", b"", m[0]) + b"\n " * m[0].count(b"\n"), data)
    # A terminal's colours would make the text look binary.
    data = re.sub(COLOURS.pattern.encode(), b"", data)
    if (text := decode(data, encoding := parsed.options.encoding)) is None:
        raise parsed.refusal(None, "not_encoding" if encoding else "not_text", encoding=encoding)
    text = COLOURS.sub("", text.replace("\ufeff", "")).rstrip("\x00\x1a")
    return unicodedata.normalize("NFC", re.sub(r"\r\r\n|\r\n?", "\n", text.replace("\x00", "")))


def _unwrapped(text: str, parsed: ParsedSource) -> str:
    """Without a code fence around the file, or comments above JSON. Lines keep their numbers."""
    opening = re.match(r"\s*```\w*\n", text)
    is_note = PurePath(parsed.name).suffix.lower() in NOTES or markdown.CHECKBOX.search(text[:50_000])
    if opening and not is_note and text.rstrip().endswith("\n```"):
        text = "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix("```")
    if comments := re.match(r'(?:\s*+(?:#|//)[^\n]*+\n)++(?=\s*(\{\s*"|\[\s*\{))', text):
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    return text


def _format_of(text: str, parsed: ParsedSource) -> Format:
    suffix, opening = PurePath(parsed.name).suffix.lower(), text.lstrip()[:2_000]
    if not opening and suffix not in (".txt", *NOTES):
        raise parsed.refusal(None, "empty")
    has_boxes = bool(markdown.CHECKBOX.search(text))
    if suffix in NOTES and has_boxes:
        return "markdown"
    for name in FORMATS:
        if hasattr(reader(name), "matches") and reader(name).matches(text):
            return name
    if suffix in (".json", ".jsonl") and opening[0] in "{[":
        return "native"
    if re.match(r"<(!doctype|\?xml|html)|\{\\rtf|BEGIN:VCARD", opening, re.IGNORECASE):
        raise parsed.refusal(1, "document")
    best = _text_header(text, parsed)
    score = best.score if best else 0
    if score >= _CERTAIN or (
        score > 1 and suffix not in NOTES and not (has_boxes and best and best.separator == "|")
    ):
        return "sheet"
    if has_boxes or suffix in NOTES:
        return "markdown"
    lines = [line for line in text[:50_000].split("\n") if line.strip()]
    marked = sum(map(todotxt.is_marked, lines))
    if (score and (not marked or suffix in _TABLES)) or (
        _is_table(text) and (suffix in _TABLES or marked * 2 < len(lines))
    ):
        return "sheet"
    if suffix in (".json", ".jsonl") and marked < len(lines):
        return "native"
    if suffix == ".txt" or marked * 2 >= len(lines) or (not suffix and marked):
        return "todotxt"
    if suffix in _TABLES:
        return "sheet"
    raise parsed.refusal(1, "unknown_format")


def _is_table(text: str) -> bool:
    for separator in ",;\t":
        widths = [len(cells) for _, cells in tables.head(text, separator)]
        # Sentences put a space after a comma, and programs do not.
        if (
            len(widths) > 1
            and len(set(widths)) == 1
            and re.match(rf"[^\n]*{separator}\S", text.lstrip()[:2_000])
        ):
            return True
    return False


def _text_header(text: str, parsed: ParsedSource) -> _Header | None:
    headers = [
        header._replace(separator=separator)
        for separator in tables.separators(text)
        if (header := _header(tables.head(text, separator), parsed))
    ]
    return max(headers, key=lambda header: (header.score, len(header.row[1])), default=None)


def _header(rows: Iterable[Row], parsed: ParsedSource) -> _Header | None:
    """The row with the most known columns. Titles and notes may stand above it."""
    headers: list[_Header] = []
    widest = 0
    for row in rows:
        for name in FORMATS if parsed.options.format != "sheet" else ():
            if hasattr(reader(name), "is_header") and reader(name).is_header(row[1]):
                return _Header(_CERTAIN, name, row)
        width = sum(map(bool, row[1]))
        score = len(layout.match(row[1], parsed.options.columns))
        if score > 1 or (score and width > widest):
            headers.append(_Header(score, "sheet", row))
        elif width > 1:
            # A lone word above a wider row is the sheet's title.
            headers = [header for header in headers if len(header.row[1]) > 1 or header.score > 1]
        widest = max(widest, width)
    return max(headers, key=lambda header: (header.score, sum(map(bool, header.row[1]))), default=None)


def _widest(rows: list[Row]) -> list[str]:
    """The likeliest header where none is recognised."""
    return max(([cell for cell in cells if cell] for _, cells in rows), key=len, default=[])


def _read_workbook(data: bytes, parsed: ParsedSource) -> None:
    sheets = tables.workbook(data, parsed)
    headers = {name: _header(rows[: tables.HEAD_ROWS], parsed) for name, rows in sheets.items()}
    best = max((header.score for header in headers.values() if header), default=0)
    if not best:
        rows = [row for rows in sheets.values() for row in rows[: tables.HEAD_ROWS]]
        raise parsed.question(None, "title", headers=_widest(rows))
    for name, header in headers.items():
        parsed.file = f"{parsed.name} [{name}]" if len(sheets) > 1 else ""
        if header and header.score >= min(best, 2):
            parsed.format, parsed.lines = header.format, sheets[name][-1][0]
            width = max(len(cells) for _, cells in sheets[name])
            line, names = header.row
            reader(parsed.format).read_table(
                Table((line, names + [""] * (width - len(names))), sheets[name]), parsed
            )
        elif sheets[name]:
            parsed.warn(None, "sheet")
    parsed.file = ""
