"""Time zones, by IANA name or as a calendar defines them."""

import datetime as dt
import io
from functools import lru_cache
from zoneinfo import ZoneInfo

from daydraft.sources.recurrence import Rule


@lru_cache(maxsize=256)
def zone_of(name: str) -> dt.tzinfo | None:
    """The zone that an IANA name or the text of a VTIMEZONE stands for."""
    try:
        return _defined(name) if name.startswith("BEGIN:VTIMEZONE") else ZoneInfo(name)
    except (KeyError, ValueError, OSError, IndexError, TypeError):
        return None


def _defined(text: str) -> dt.tzinfo | None:
    from dateutil.tz import tzical

    # Every lookup walks a zone's rules from their start, so only a real zone's kind of rule may pass.
    rules = [Rule.parse(line) for line in text.splitlines() if line.upper().startswith(("RRULE", "EXRULE"))]
    if not all(rule.is_yearly_change for rule in rules):
        return None
    zone: dt.tzinfo | None = tzical(io.StringIO(text.replace("DTSTART:1601", "DTSTART:1970"))).get()
    return zone
