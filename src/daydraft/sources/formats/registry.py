"""Telling a file's format by its content, and handing it to that format's reader."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from daydraft.sources.formats import markdown, native, sheet, taskwarrior, ticktick, todoist, todotxt
from daydraft.sources.parsing import columns, jsontext, tables
from daydraft.sources.parsing.decoding import decode
from daydraft.sources.parsing.parsed import Found
from daydraft.sources.parsing.tables import Row, Table
from daydraft.sources.report import Format

NOTES = (".md", ".markdown")
_TABLES = (".csv", ".tsv", ".tab")
_TABLE_READERS = {"todoist": todoist.read, "ticktick": ticktick.read, "sheet": sheet.read}
_CERTAIN = 100
_NO_HEADER = (
    "no header names a column of tasks (such as Task, Title or 任务); name it with --column title=HEADER"
)

_Header = tuple[int, Format, Row]
"""How many columns it explains, its format, and the row."""


def read(data: bytes, found: Found) -> None:
    if data.startswith(b"PK\x03\x04"):
        _read_workbook(data, found)
        return
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"SQLite format")):
        raise found.fault(None, "this kind of file cannot be read; save or export it as xlsx, CSV or text")
    text = _unwrapped(decode(data, found), found)
    found.lines = text.count("\n") + 1
    found.format = found.options.format or _format_of(text, found)
    if found.format in ("native", "taskwarrior"):
        _read_json(text, found)
    elif found.format == "ics":
        from daydraft.sources.formats import ics

        if not _is_calendar(text):
            raise found.fault(None, "this is not an iCalendar file")
        ics.read(text, found)
    elif found.format == "markdown":
        markdown.read(text, found)
    elif found.format == "todotxt":
        todotxt.read(text, found)
    else:
        best = _text_header(text, found)
        if not best:
            raise found.fault(1, _NO_HEADER)
        (_, found.format, header), separator = best
        _TABLE_READERS[found.format](Table(header, tables.text_rows(text, separator, found)), found)


def _unwrapped(text: str, found: Found) -> str:
    """Without a code fence around the file, or comments above JSON. Lines keep their numbers."""
    opening = re.match(r"\s*```\w*\n", text)
    is_note = PurePath(found.name).suffix.lower() in NOTES or markdown.CHECKBOX.search(text[:50_000])
    if opening and not is_note and text.rstrip().endswith("\n```"):
        text = "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix("```")
    if comments := re.match(r'(?:\s*+(?:#|//)[^\n]*+\n)++(?=\s*(\{\s*"|\[\s*\{))', text):
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    return text


def _format_of(text: str, found: Found) -> Format:
    suffix, opening = PurePath(found.name).suffix.lower(), text.lstrip()[:2_000]
    if not opening and suffix not in (".txt", *NOTES):
        raise found.fault(None, "the file is empty")
    has_boxes = bool(markdown.CHECKBOX.search(text))
    if suffix in NOTES and has_boxes:
        return "markdown"
    if _is_calendar(text):
        return "ics"
    if re.match(r'\{\s*["}]|\[\s*[{\]]', opening) or (suffix in (".json", ".jsonl") and opening[0] in "{["):
        return "native"
    if re.match(r"<(!doctype|\?xml|html)|\{\\rtf|BEGIN:VCARD", opening, re.IGNORECASE):
        raise found.fault(1, "this is a web page or a document, not a list of tasks or a calendar")
    best = _text_header(text, found)
    score = best[0][0] if best else 0
    if score >= _CERTAIN or (
        score > 1 and suffix not in NOTES and not (has_boxes and best and best[1] == "|")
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
    raise found.fault(1, "this is no format that Daydraft knows; for one task a line, add --format todotxt")


def _is_calendar(text: str) -> bool:
    return bool(re.search(r"^[ \t]*BEGIN:V(CALENDAR|EVENT|TODO)[ \t]*$", text[:2_000], re.MULTILINE | re.I))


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


def _text_header(text: str, found: Found) -> tuple[_Header, str] | None:
    headers = [
        (header, separator)
        for separator in tables.separators(text)
        if (header := _header(tables.head(text, separator), found))
    ]
    return max(headers, key=lambda pair: (pair[0][0], len(pair[0][2][1])), default=None)


def _header(rows: Iterable[Row], found: Found) -> _Header | None:
    """The row that explains the most columns; titles and notes may stand above it."""
    headers: list[_Header] = []
    widest = 0
    for row in rows:
        if found.options.format != "sheet" and todoist.is_header(row[1]):
            return _CERTAIN, "todoist", row
        if found.options.format != "sheet" and ticktick.is_header(row[1]):
            return _CERTAIN, "ticktick", row
        width = sum(map(bool, row[1]))
        score = len(columns.match(row[1], found.options.columns))
        if score > 1 or (score and width > widest):
            headers.append((score, "sheet", row))
        elif width > 1:
            # A lone word above a wider row is the sheet's title.
            headers = [header for header in headers if len(header[2][1]) > 1 or header[0] > 1]
        widest = max(widest, width)
    return max(headers, key=lambda header: (header[0], sum(map(bool, header[2][1]))), default=None)


def _read_workbook(data: bytes, found: Found) -> None:
    sheets = tables.workbook(data, found)
    headers = {name: _header(rows[: tables.HEAD_ROWS], found) for name, rows in sheets.items()}
    best = max((header[0] for header in headers.values() if header), default=0)
    if not best:
        raise found.fault(None, _NO_HEADER)
    for name, header in headers.items():
        found.file = f"{found.name} [{name}]" if len(sheets) > 1 else ""
        if header and header[0] >= min(best, 2):
            found.format, found.lines = header[1], sheets[name][-1][0]
            width = max(len(cells) for _, cells in sheets[name])
            line, names = header[2]
            _TABLE_READERS[found.format](
                Table((line, names + [""] * (width - len(names))), sheets[name]), found
            )
        elif sheets[name]:
            found.warn(None, "sheet")
    found.file = ""


def _read_json(text: str, found: Found) -> None:
    values = []
    for line, value in jsontext.objects(text, found):
        if not isinstance(value, dict):
            raise found.fault(line, "expected a task or a context, as a JSON object")
        values.append((line, value))
        found.check_size(line, len(values))
    first = values[0][1] if values else None
    if (
        first is None
        or found.options.format == "taskwarrior"
        or (not found.options.format and taskwarrior.is_task(first))
    ):
        found.format = "taskwarrior"
        taskwarrior.read(values, found)
    elif not native.is_context(first) and not first.keys() & {"id", "title"}:
        raise found.fault(values[0][0], "this JSON is neither Daydraft's own nor a Taskwarrior export")
    else:
        native.read(text, values, found)
