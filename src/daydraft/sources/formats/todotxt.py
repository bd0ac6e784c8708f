"""todo.txt, with the extensions that its clients share."""

import datetime as dt
import re
from collections import defaultdict
from typing import Any

from daydraft.domain.time.recurrence import Rule
from daydraft.sources.parsing.dates import DateReader
from daydraft.sources.parsing.durations import minutes_of
from daydraft.sources.parsing.parsed import ParsedSource, day_of, lines_of
from daydraft.sources.parsing.repeats import clamp_to_month_end, every, rule_of, set_repeat

DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
_OPENING = re.compile(
    rf"(?:(?P<done>x) +|X +(?={DATE}))?(?:\((?P<priority>[A-Za-z])\) +)?(?:(?P<first>{DATE})(?: +|$))?"
    rf"(?:\((?P<later>[A-Z])\) +)?(?:(?P<second>{DATE})(?: +|$))?"
)
KEY = re.compile(r"(?<!\S)(due|t|rec|h|id|p|pri|est|estimate|min|dur):(?!//)(\S+)", re.IGNORECASE)
_LABEL = re.compile(r"(?<!\S)([+@])(?=[^\s+@]*[^\W\d_])(\w\S*?)[,.;!?]?(?!\S)")
_UNITS = {"d": "days", "w": "weeks", "m": "months", "y": "years"}


def is_marked(line: str) -> bool:
    """Whether a line shows any of the format's syntax."""
    line = line.strip()[:1_000]
    opening = _OPENING.match(line)
    return bool((opening and opening.end()) or KEY.search(line) or _LABEL.search(line))


def read(text: str, parsed: ParsedSource) -> None:
    parsed.check_matches(re.compile(r"\S.*"), text)
    exact = dict(lines_of(text))
    lines = [(number, " ".join(line.split())) for number, line in exact.items()]
    spelled = [value for key, value in KEY.findall(text) if key.lower() in ("due", "t")]
    dates = DateReader(parsed, [*spelled, *re.findall(DATE, text)])
    # The line with p:N comes before the line with id:N.
    before: dict[str, list[str]] = defaultdict(list)
    for number, line in lines:
        for key, value in KEY.findall(line):
            if key.lower() == "p":
                before[value].append(str(number))
    for number, line in lines:
        keys = {key.lower(): value for key, value in KEY.findall(line)}
        if keys.get("h") == "1":
            parsed.skip(number, "hidden", line)
        elif re.match(r"#+ |[-=_*#]+$", line):
            parsed.skip(number, "comment", line)
        else:
            dates.used_today = False
            fields = _fields(number, line, keys, dates, parsed)
            fields["depends_on"] = before.get(keys.get("id", ""), [])
            undated = "rec" in keys and _repeat(number, keys["rec"], fields, parsed)
            used_today = dates.used_today or undated
            relative = " ".join(keys.get(key, "") for key in ("due", "t", "rec")) if used_today else ""
            parsed.add_task(number, fields, ref=str(number), relative=relative, text=exact[number])


def _fields(
    number: int, line: str, keys: dict[str, str], dates: DateReader, parsed: ParsedSource
) -> dict[str, Any]:
    opening = _OPENING.match(line)
    assert opening is not None  # every part of it is optional
    done = line[0] in "xX" and opening.end() > 0
    first, second = (dates.read(number, opening[name] or "") for name in ("first", "second"))
    rest = line[opening.start("second") if second and not done else opening.end() :]
    due, not_before = (dates.read(number, keys.get(key, ""), rest) for key in ("due", "t"))
    estimate = next((keys[key] for key in ("est", "estimate", "min", "dur") if key in keys), "")
    minutes = minutes_of(estimate, parsed.settings)
    unread = {key for key, value in (("due", due), ("t", not_before)) if not value}
    unread |= set() if minutes is not None else {"est", "estimate", "min", "dur"}
    rest = KEY.sub(lambda pair: pair[0] if pair[1].lower() in unread else "", rest)
    labels = _LABEL.findall(rest)
    project = next((name for sign, name in labels if sign == "+"), None)
    letter = (opening["priority"] or opening["later"] or keys.get("pri", "")).upper()
    return {
        "title": _LABEL.sub("", rest).strip() or rest,
        "status": "completed" if done else "todo",
        "priority": letter and {"A": "high", "B": "medium"}.get(letter, "low"),
        "minutes": minutes,
        "due": due and parsed.deadline(due),
        "not_before": day_of(not_before),
        "project": project,
        "tags": [name for sign, name in labels if (sign, name) != ("+", project)],
        "created_on": second if done else first,
        "completed_on": first if done else None,
    }


def _repeat(number: int, text: str, fields: dict[str, Any], parsed: ParsedSource) -> bool:
    period = re.fullmatch(r"\+?(\d{0,4})([dbwmy])", text.lower())
    strict = text.startswith("+") or not period
    rule: Rule | None = rule_of(text)
    if period and period[2] == "b":
        weeks, days = divmod(int(period[1] or 1), 5)
        rule = rule_of("weekdays") if (weeks, days) == (0, 1) else every(weeks, "weeks") if not days else None
        if not rule and days:
            rule = every(7 * weeks + days, "days")
            parsed.warn(number, "business_days", fields["title"], value=text, days=7 * weeks + days)
    elif period:
        rule = every(int(period[1] or 1), _UNITS[period[2]])
    due: dt.date | None = fields["due"]
    fields["repeat_from"] = None if strict else "completion"
    return set_repeat(parsed, number, fields, clamp_to_month_end(rule, due) if strict else rule, text)
