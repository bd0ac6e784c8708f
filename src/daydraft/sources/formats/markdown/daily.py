"""Daily notes: the date in a note's path, and the copies of one line across days."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress

from daydraft.domain.models.tasks import Task
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource
from daydraft.sources.parsing.vocabulary import fold, lookup

_YEAR, _DAY = r"(?<!\d)(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d)"
_MONTH, _GAP = r"(?P<month>[a-z]{3,9})\.?", r"[-_., ]+"
_END = r"(?=日?([-_ ,]+(mon|tue|wed|thu|fri|sat|sun)[a-z]*)?\.\w+$)"
_SPELLINGS = [
    re.compile(spelling + r"[^/]*$", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}[-_. 年]?(?P<month>\d\d)[-_. 月]?(?P<day>\d\d)(?!\d)",
        rf"{_YEAR} ?[-_.年] ?(?P<month>\d\d?) ?[-_.月] ?{_DAY}",
        rf"(?<![a-z]){_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}(?!\d)",
        rf"(?<!\d){_DAY}{_GAP}(?:of )?{_MONTH}{_GAP}{_YEAR}(?!\d)",
        rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
        # Folders: 2026/03/27, 2026/03-March/27 Friday, 2026-03/27, 2026/March/27, 2026/03-27.
        rf"{_YEAR}年?[-/](?P<month>\d\d?)(?:月|[-_ .]+[a-z]+)?[-/]{_DAY}{_END}",
        rf"{_YEAR}/{_MONTH}/{_DAY}{_END}",
    )
]
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-_. ])(\d\d?)\2((?:19|20)\d\d)(?!\d)[^/]*$")
_YEAR_AT_END = re.compile(r"20\d\d(?<=\d[-_. ]20\d\d).*")
_TOKENS = {
    "YYYY": r"(?P<year>\d{4})",
    "YY": r"(?P<year>\d\d)",
    "MMMM": r"(?P<month>[^\W\d]+|\d\d?月)\.?",
    "MMM": r"(?P<month>[^\W\d]+|\d\d?月)\.?",
    "MM": r"(?P<month>\d\d)",
    "M": r"(?P<month>\d\d?)",
    "DD": r"(?P<day>\d\d)",
    "Do": r"(?P<day>\d\d?)\D{1,2}?",
    "D": r"(?P<day>\d\d?)",
}
"""The parts of a Moment.js format, in which Obsidian's settings name daily notes."""


class NoteDates:
    """Reads dates from paths. Any name in the folder may tell whether the day or the month comes first."""

    def __init__(self, paths: Iterable[str], parsed: ParsedSource, own_format: str = "") -> None:
        self.parsed = parsed
        self._spellings = [_pattern(own_format), *_SPELLINGS] if own_format else _SPELLINGS
        # Searching all the paths as one text is several times quicker.
        text = "\n".join(paths)
        ends = (
            text[text.rfind("\n", 0, year.start()) + 1 : year.end()] for year in _YEAR_AT_END.finditer(text)
        )
        names = [name for path in ends if (name := _YEAR_LAST.search(path))]
        seen = {"dmy" for name in names if int(name[1]) > 12} | {"mdy" for name in names if int(name[3]) > 12}
        self.order = parsed.options.date_order or (seen.pop() if len(seen) == 1 else None)

    def is_only_a_date(self, path: str) -> bool:
        """Whether the name is a daily note's, and not that of a note on a meeting of that day."""
        if len(self._spellings) > len(_SPELLINGS):
            return bool(self._spellings[0].search(path))
        words = re.findall(r"[^\W\d_]{3,}", path.rpartition("/")[2].rpartition(".")[0])
        return all(lookup("months", word) or lookup("weekdays", word) for word in words)

    def of(self, path: str) -> dt.date | None:
        for spelling in self._spellings:
            if found := spelling.search(path):
                parts = found.groupdict()
                with suppress(KeyError, ValueError):
                    month = lookup("months", parts["month"]) or parts["month"].removesuffix("月")
                    year = int(parts["year"]) + 2000 * (len(parts["year"]) == 2)
                    return dt.date(year, int(month), int(parts["day"]))
        if not (name := _YEAR_LAST.search(path)):
            return None
        days = {}
        for order, month, day in (("dmy", name[3], name[1]), ("mdy", name[1], name[3])):
            with suppress(ValueError):
                days[order] = dt.date(int(name[4]), int(month), int(day))
        if len(set(days.values())) < 2:
            return next(iter(days.values()), None)
        if not (day_meant := days.get(self.order or ("dmy" if name[2] == "." else ""))):
            self.parsed.warn(None, "note_date", first=days["dmy"], second=days["mdy"])
        return day_meant


def _pattern(spelling: str) -> re.Pattern[str]:
    pattern, named = "", set()
    for token in re.findall(rf"\[[^\]]*\]|{'|'.join(_TOKENS)}|[dewWgGQ]+|.", spelling):
        if token in _TOKENS and token[0] not in named:
            pattern += _TOKENS[token]
            named.add(token[0])
        elif token in _TOKENS or token[0] in "dewWgGQ":
            pattern += r"[^/]{1,12}?"
        else:
            pattern += re.escape(token.strip("[]"))
    return re.compile(rf"(?:^|/){pattern}\.\w+$", re.IGNORECASE)


def follow_copies(parsed: ParsedSource, template_lines: Collection[str]) -> None:
    """Keep one task for the copies of a line across daily notes: the latest.

    An appointment or a template's line in a note for a later day does not replace today's, and stays apart.
    """
    tasks = [(item, item.record) for item in parsed.items if isinstance(item.record, Task)]
    titles = {item.ref: fold(task.title) for item, task in tasks}
    copies: dict[Hashable, list[tuple[ParsedItem, Task]]] = defaultdict(list)
    in_note: Counter[Hashable] = Counter()
    for item, task in sorted(tasks, key=lambda pair: pair[0].scope):
        # A ticked repeat and its next line differ by date; `merge` joins those.
        key = item.uid or task.series, titles.get(task.parent or ""), task.repeat and str(task.due)
        item.routine = bool(item.scope) and fold(task.title) in template_lines
        if item.scope:
            in_note[item.scope, key] += 1
            apart = (item.routine or task.start) and item.scope > str(parsed.today)
            copies[key, in_note[item.scope, key], item.scope if apart else ""].append((item, task))
    successors = {}
    for *earlier, (latest, _) in copies.values():
        for item, task in earlier:
            latest.routine |= task.status == "completed"
            successors[item.ref] = latest.ref
            if not item.cancelled:
                parsed.file = item.file
                parsed.cancel(item, None, "earlier_copy")
    for _, task in tasks:
        task.parent = successors.get(task.parent or "", task.parent)
    parsed.items = [item for item in parsed.items if not item.cancelled]
