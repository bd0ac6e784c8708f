"""iCalendar. Its parser loads only once a file needs it."""

import re

from daydraft.sources.parsing.parsed import ParsedSource


def matches(text: str) -> bool:
    return bool(re.search(r"^[ \t]*BEGIN:V(CALENDAR|EVENT|TODO)[ \t]*$", text[:2_000], re.MULTILINE | re.I))


def read(text: str, parsed: ParsedSource) -> None:
    from daydraft.sources.formats.ics.calendars import read_calendars

    if not matches(text):
        raise parsed.refusal(None, "not_a_calendar")
    read_calendars(text, parsed)
