"""A table of tasks or meetings: `layout` finds the columns, and `tasks` or `meetings` reads the rows."""

import re
import shlex
from contextlib import suppress

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources.formats.sheet import layout, meetings, tasks
from daydraft.sources.parsing.dates import DateReader, split_range
from daydraft.sources.parsing.durations import minutes_of, number
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.parsing.tables import Table
from daydraft.sources.parsing.vocabulary import fold, is_blank, lookup, mentions


def read_table(table: Table, parsed: ParsedSource) -> None:
    line, names = table.header
    app, columns = layout.app_of(names), layout.match(names, parsed.options.columns)
    for field, name in parsed.options.columns.items():
        if field.partition("#")[0] not in (*layout.FIELDS, "ignore"):
            raise parsed.refusal(None, "unknown_field", field=field, fields=", ".join(layout.FIELDS))
        if fold(name) not in map(fold, names):
            raise parsed.refusal(line, "unknown_column", name=name)
    fields = {i: key.partition("#")[0] for key, i in columns.items()}
    parsed.app = app.name
    parsed.columns = {name: fields.get(i, "") for i, name in enumerate(names) if name} | parsed.columns
    rows = table.records(parsed, columns)
    for _, row in rows:
        for key, text in list(row.items()):
            pattern = app.strip.get(key.partition("#")[0])
            row[key] = (
                "" if key != "title" and is_blank(text) else re.sub(pattern, "", text) if pattern else text
            )
    if app.events:
        meetings.read_rows(rows, parsed)
        return
    unread = [
        i for i, name in enumerate(names) if name and i not in fields and not layout.is_ignored(name, app)
    ]
    if rest := [names[i] for i in unread if not _warn_of_column(line, names[i], table.samples[i], parsed)]:
        parsed.warn(line, "columns", names=", ".join(dict.fromkeys(rest)))
    tasks.read_rows(rows, {key: names[i] for key, i in columns.items()}, app, parsed)


def _warn_of_column(line: int, name: str, cells: list[str], parsed: ParsedSource) -> bool:
    """Warn if an unread column looks as if it closes, dates or sizes its rows."""
    cells, hint = [cell for cell in cells if not is_blank(cell)], mentions("column_hints", name)
    if not cells or hint == "bookkeeping":
        return False
    words = [cell for cell in cells if len(cell) > 3 or not cell.isascii()]
    if any(lookup("status", cell) in tasks.CLOSED and not lookup("answers", cell) for cell in words):
        code, field = "column_closes", "status"
    elif hint == "closing":
        code, field = "column_closes", "done"
    elif 2 * sum(_is_date(cell, parsed) for cell in cells) > len(cells):
        code, field = "column_dates", "due"
    elif (
        hint == "size"
        or layout.unit_in(name)
        or 2 * sum(_is_duration(cell, parsed) for cell in cells) > len(cells)
    ):
        code, field = "column_sizes", "minutes"
    else:
        return False
    parsed.warn(line, code, name=name, field=field, quoted=shlex.quote(name), column=name)
    return True


def _is_date(cell: str, parsed: ParsedSource) -> bool:
    with suppress(ValueError, OverflowError):
        try:
            return number(cell) is None and bool(DateReader(parsed).parse(0, split_range(cell)[0]))
        except DaydraftError:  # it could be either of two dates
            return True
    return False


def _is_duration(cell: str, parsed: ParsedSource) -> bool:
    return number(cell) is None and bool(minutes_of(cell, parsed.settings))
