"""A calendar saved as CSV."""

import datetime as dt
import re

from daydraft.domain.models.tasks import Event
from daydraft.domain.models.values import MAX_TEXT
from daydraft.sources.parsing.dates import DateReader, clock_in
from daydraft.sources.parsing.durations import number
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource, day_of
from daydraft.sources.parsing.vocabulary import lookup, mentions

_DAY = dt.timedelta(days=1)


def read_rows(rows: list[tuple[int, dict[str, str]]], parsed: ParsedSource) -> None:
    dates = DateReader(parsed, (row[key] for _, row in rows for key in ("start_day", "end_day")))
    for line, row in rows:
        title, shown = (
            " ".join(row["title"].split())[:MAX_TEXT],
            _shown_as(row["shown_as"]),
        )
        first, last = (day_of(dates.read(line, row[key], title)) for key in ("start_day", "end_day"))
        begins, ends = (_clock(line, row[key], title, parsed) for key in ("start", "end"))
        all_day = lookup("answers", row["all_day"]) == "yes" or not row["start"]
        is_absence = shown == "away" or (shown == "busy" and not mentions("occasions", title))
        if re.match(r"(cancell?ed|已取消|abgesagt) ?[:：]", title, re.IGNORECASE):
            parsed.skip(line, "cancelled", title)
        elif not first or not (begins or all_day):
            parsed.skip(line, "no_start", title)
        elif (all_day and not is_absence) or shown == "free":
            parsed.skip(line, "all_day" if all_day else "free", title)
        else:
            start = dt.datetime.combine(first, begins if begins and not all_day else dt.time())
            end = dt.datetime.combine(last or first, ends if ends and not all_day else start.time())
            if end < start + _DAY * all_day:
                end = max(end + _DAY, start)
            values = {"title": title, "start": start, "end": end, "kind": "away" if all_day else "busy"}
            parsed.add(line, ParsedItem(parsed.validated(line, Event, values), scope=str(start)))


def _shown_as(text: str) -> str | None:
    return lookup("shown_as", text if (code := number(text)) is None else f"{code:.0f}")


def _clock(line: int, text: str, title: str, parsed: ParsedSource) -> dt.time | None:
    clock = clock_in(text)[1]
    if text and clock is None:
        parsed.warn(line, "date", title, value=text)
    return clock
