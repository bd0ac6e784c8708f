"""What a note writes around a task's words: links, and a time in front."""

import datetime as dt
import re
from functools import partial

from daydraft.sources.parsing.dates import clock_in

_HALF = r"(?: ?[ap]\.?m\b\.?)"
_CLOCK = rf"\d\d?(?:[:：]\d\d{_HALF}?|{_HALF})"
_TIMES = re.compile(
    rf"[*_`]{{0,2}}(?:(?P<start>{_CLOCK}|\d\d?(?= *[-–—~] *\d\d?(?::\d\d)?{_HALF}))"
    rf" *(?:[-–—~～]|to) *(?P<end>{_CLOCK})"
    rf"|(?P<only>{_CLOCK}))[*_`]{{0,2}}(?: *[-–—:：|] +| +|(?=[\u3400-\u9fff]))(?=\S)",
    re.IGNORECASE,
)
_WIKI_LINK = re.compile(
    r"(?<!\\)!?\[\[(?:[^\[\]|]{0,300}/)?([^\[\]|#]{0,300})(?:#\^?([^\[\]|]{0,300}))?(?:\|([^\[\]]{0,300}))?\]\]"
)
_LINK = re.compile(r"(?<!\\)!?\[([^\[\]]{1,500})\]\((?:[^()]|\([^()]{0,200}\)){1,2000}\)")


def without_links(title: str) -> str:
    """`[[Note|text]]` and `[text](address)` as they are shown."""
    if "[" not in title:
        return title
    return _LINK.sub(r"\1", _WIKI_LINK.sub(lambda link: link[3] or link[1] or link[2] or "", title))


def leading_times(title: str) -> tuple[str, dt.time | None, dt.time | None]:
    """The title without the time or the span in front of it, and that start and end."""
    if not (times := _TIMES.match(title)):
        return title, None, None
    first, last = (times["start"] or times["only"]).lower(), (times["end"] or "").lower()
    first += ":00" if first.isdecimal() else ""
    start, end = clock_in(first)[1], clock_in(last)[1]
    if start is None:
        return title, None, None
    # A time without am or pm takes the one that makes the span short: 3:30 - 4:30pm, 11:00 - 12:30pm.
    if end and ("m" in first) != ("m" in last):
        if "m" in last:
            start = min(_readings(start), key=partial(_minutes, end=end))
        else:
            end = min(_readings(end), key=partial(_minutes, start))
    elif end and "m" not in first and end < start and start.hour <= 12 and not last.startswith("0"):
        end = min(_readings(end), key=partial(_minutes, start))
    return title[times.end() :], start, end


def bare_title(title: str) -> str:
    """The words that stay the same however much of the markup around them a reader has understood."""
    title = re.sub(r"@@?(\{[^{}]*\}|\[\[[^\]]*\]\])|🔁.*", "", title)
    return " ".join(leading_times(without_links(title).lstrip("-–—:| "))[0].split())


def _readings(clock: dt.time) -> list[dt.time]:
    return [clock, clock.replace(hour=(clock.hour + 12) % 24)] if 1 <= clock.hour <= 12 else [clock]


def _minutes(start: dt.time, end: dt.time) -> int:
    return (60 * (end.hour - start.hour) + end.minute - start.minute) % (24 * 60)
