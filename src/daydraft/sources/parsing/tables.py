"""Rows and cells, from separated text or a workbook."""

import csv
import datetime as dt
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_BYTES
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.parsing.vocabulary import fold

Row = tuple[int, list[str]]
"""The line it starts on, and its cells."""

HEAD_ROWS = 40
_END = "\x00"
_MAX_COLUMNS = 500
_SAMPLED_ROWS = 500
_MAX_UNPACKED = 5 * MAX_BYTES

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))


@dataclass
class Table:
    header: Row
    rows: Iterable[Row]
    samples: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Some cells of each column, filled in by `records`."""

    def records(
        self, parsed: ParsedSource, columns: dict[str, int] | None = None
    ) -> list[tuple[int, dict[str, str]]]:
        """Each row below the header, by `columns` or else by folded header. A missing column is empty."""
        names = self.header[1]
        columns = columns or {fold(name): i for i, name in reversed(list(enumerate(names)))}
        records: list[tuple[int, dict[str, str]]] = []
        for line, cells in self.rows:
            if line <= self.header[0] or cells == names or _is_decoration(cells):
                continue
            if any(cells[len(names) :]):
                raise parsed.refusal(line, "long_row", count=len(names))
            for i, cell in enumerate(cells) if len(records) < _SAMPLED_ROWS else ():
                if cell:
                    self.samples[i].append(cell)
            values = {key: cells[i] for key, i in columns.items() if i < len(cells) and cells[i]}
            records.append((line, defaultdict(str, values)))
            parsed.check_size(line, len(records) // 2)
        return records


def separators(text: str) -> list[str]:
    declared = re.match(r'"?sep=(.)"?\s*\n', text, re.IGNORECASE)
    return [declared[1]] if declared and declared[1] in ",;\t|" else [",", ";", "\t", "|", "，"]


def head(text: str, separator: str) -> list[Row]:
    return list(islice(_rows(text[:50_000], separator), HEAD_ROWS))


def text_rows(text: str, separator: str, parsed: ParsedSource) -> Iterator[Row]:
    # The csv module reads a quote that is never closed as one cell holding the rest of the file.
    for line, cells in _rows(f"{text}\n{_END}", separator):
        if cells == [_END]:
            return
        if cells[-1].endswith(_END):
            raise parsed.refusal(line, "open_quote")
        yield line, cells


def workbook(data: bytes, parsed: ParsedSource) -> dict[str, list[Row]]:
    """The visible sheets by name."""
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > _MAX_UNPACKED:
            raise parsed.refusal(None, "large_workbook", "too_large", limit=_MAX_UNPACKED >> 20)
        if not any(part.filename.startswith("xl/") for part in parts):
            raise parsed.refusal(None, "archive")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    sheets[sheet.title] = list(_sheet_rows(sheet.iter_rows(values_only=True), parsed))
            return sheets
    except DaydraftError:
        raise
    except Exception:  # openpyxl lets through whatever zip, XML or its own code raises
        raise parsed.refusal(None, "damaged_workbook") from None


def _sheet_rows(rows: Iterable[tuple[object, ...]], parsed: ParsedSource) -> Iterator[Row]:
    filled = 0
    for line, values in enumerate(islice(rows, 1_048_576), 1):
        if any(cells := [_cell(value) for value in values[:_MAX_COLUMNS]]):
            filled += 1
            parsed.check_size(line, filled - HEAD_ROWS)
            yield line, cells


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if any(stripped := [cell.strip() for cell in cells]):
            yield line, stripped
        line = reader.line_num + 1


def _cell(value: object) -> str:
    if isinstance(value, dt.datetime):
        return value.date().isoformat() if value.time() == dt.time() else value.isoformat()
    if isinstance(value, dt.timedelta):
        hours, minutes = divmod(round(value.total_seconds() / 60), 60)
        return f"{hours}:{minutes:02}"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).replace("_x000D_", "").strip()


def _is_decoration(cells: list[str]) -> bool:
    """A rule drawn across the table, or a comment."""
    drawn = not "".join(cells).strip("-=_*: ")
    return drawn or (cells[0].startswith("# ") and not any(cells[1:]))
