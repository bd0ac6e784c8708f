"""What a note writes around a task's words: links, and a time in front."""

import datetime as dt
import re
from functools import partial

from daydraft.sources.parsing.dates import clock_in

_HALF = r"(?: ?[ap]\.?m\b\.?)"
HALF_BEFORE = "(?:上午|下午|晚上) ?"
_CLOCK = rf"\d\d?(?:[:：]\d\d{_HALF}?|(?:\.\d\d)?{_HALF})|{HALF_BEFORE}\d\d?[:：]\d\d"
_TIMES = re.compile(
    rf"[*_`]{{0,2}}(?:(?P<start>{_CLOCK}|\d\d?(?:\.\d\d)?(?= *[-–—~] *\d\d?(?:[:.]\d\d)?{_HALF}))"
    rf" *(?:[-–—~～]|to) *(?P<end>{_CLOCK})"
    rf"|(?P<only>{_CLOCK}))[*_`]{{0,2}}(?: *[-–—:：|] +| +|(?=[\u3400-\u9fff]))(?=\S)",
    re.IGNORECASE,
)
_BEFORE_OR_AFTER = re.compile("(?<! )[前后]|[之以][前后]|截止|为止")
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
    if not (times := _TIMES.match(title)) or begins_with_limit(title):
        return title, None, None
    spelled = (times["start"] or times["only"], times["end"] or "")
    first, last = (re.sub(r"(?<=\d)\.", ":", clock.lower()) for clock in spelled)
    first += ":00" if first.isdecimal() else ""
    start, end = clock_in(first)[1], clock_in(last)[1]
    if start is None:
        return title, None, None
    # A time without am or pm takes the one that makes the span short: 3:30 - 4:30pm, 11:00 - 12:30pm.
    if end and _names_half(first) != _names_half(last):
        if _names_half(last):
            start = min(_readings(start), key=partial(_minutes, end=end))
        else:
            end = min(_readings(end), key=partial(_minutes, start))
    elif end and not _names_half(first) and end < start and start.hour <= 12 and not last.startswith("0"):
        end = min(_readings(end), key=partial(_minutes, start))
    return title[times.end() :], start, end


def begins_with_limit(title: str) -> bool:
    """Whether the time in front is a limit and no start, as in "15:00前交报告"."""
    times = _TIMES.match(title)
    return bool(times and _BEFORE_OR_AFTER.match(title, times.end()))


def bare_title(title: str) -> str:
    """The words that stay the same however much of the markup around them a reader has understood."""
    title = re.sub(r"@@?(\{[^{}]*\}|\[\[[^\]]*\]\]|\[\d[^\[\]]*\]\([^()]*\))", "", title)
    title = re.sub(r"🔁\ufe0f? *(每[\w、]+|[A-Za-z0-9, !]*)", " ", title)
    title = without_links(title).lstrip("-–—:| ")
    times = _TIMES.match(title)
    return " ".join(title[times.end() if times else 0 :].split())


def _names_half(clock: str) -> bool:
    return bool(re.search(f"m|{HALF_BEFORE}", clock))


def _readings(clock: dt.time) -> list[dt.time]:
    return [clock, clock.replace(hour=(clock.hour + 12) % 24)] if 1 <= clock.hour <= 12 else [clock]


def _minutes(start: dt.time, end: dt.time) -> int:
    return (60 * (end.hour - start.hour) + end.minute - start.minute) % (24 * 60)
