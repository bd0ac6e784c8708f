"""A task's repeat, from an RRULE or from the words that task managers use for one."""

import datetime as dt
import re
from calendar import monthrange
from itertools import product
from typing import Any

from daydraft.domain.time.recurrence import Rule
from daydraft.sources.parsing.parsed import ParsedSource, day_of
from daydraft.sources.parsing.vocabulary import lookup

_PERIODS = {
    "days": ("DAILY", 1),
    "weeks": ("WEEKLY", 1),
    "months": ("MONTHLY", 1),
    "quarters": ("MONTHLY", 3),
    "years": ("YEARLY", 1),
}
_WORKDAYS = "MO,TU,WE,TH,FR"
_FILLERS = frozenset(("on", "the", "and", "of", "in", "every", "each"))


def every(count: int, unit: str | None) -> Rule | None:
    if unit not in _PERIODS or not 1 <= count <= 1_000:
        return None
    frequency, size = _PERIODS[unit]
    return Rule({"FREQ": frequency, "INTERVAL": str(count * size)})


def rule_of(text: str) -> Rule | None:
    """`FREQ=WEEKLY`, `weekly`, `every other Friday`, `every 3 months on the last`, `每周一`."""
    try:
        if "FREQ=" in text.upper():
            return Rule.parse(text)
        if known := lookup("rules", text):
            return Rule.parse(known)
        rule = _chinese(text.strip()) if text.strip().startswith("每") else _english(text[:200].lower())
        return Rule.parse(str(rule)) if rule else None
    except ValueError:
        return None


def set_repeat(parsed: ParsedSource, line: int, fields: dict[str, Any], rule: Rule | None, text: str) -> bool:
    """Make the task repeat, or say that it will not. True if it had no date and was given its next one."""
    title = str(fields.get("title", ""))
    own = day_of(fields.get("due") or fields.get("start") or fields.get("planned_for"))
    begin = own or fields.get("not_before") or parsed.today
    rule = rule and _with_vendor_parts(rule)
    daily_at_most = rule and not rule.within_a_day and rule.times_a_day == 1
    first = rule.changed(UNTIL=None).first_day(begin, begin) if rule and daily_at_most else None
    if rule is None or first is None:
        parsed.warn(line, "repeat", title, value=text)
        return False
    if not (own or fields.get("not_before")):
        interval = int(rule.parts.get("INTERVAL", 1))
        days = {"DAILY": 1, "WEEKLY": 7}.get(rule.parts["FREQ"], 28) * interval
        # Todoist's backups leave out the date that a task does have. Elsewhere, no date means any time now.
        lost = parsed.format == "todoist"
        from_now = fields.get("repeat_from") == "completion"
        if not rule.names_days and (
            (days >= 28 and (lost or not from_now)) or (lost and days >= 7 and not from_now)
        ):
            parsed.warn(line, "repeat_start", title, name=title, value=text)
            return False
        if interval > 1 and (lost or not from_now):
            parsed.warn(line, "repeat_phase", title, name=title, value=text, date=first)
    if rule.ignored:
        parsed.warn(line, "rule_part", title, name=title, parts=";".join(rule.ignored))
    if own is None:
        fields["planned_for"] = first
    # COUNT counts from the anchor, which must not move on with the task.
    fields["repeat"] = f"DTSTART:{begin:%Y%m%d}\nRRULE:{rule}" if "COUNT" in rule.parts else str(rule)
    return own is None


def _with_vendor_parts(rule: Rule) -> Rule | None:
    """TickTick's own parts as standard ones where there are such. None for a rule by another calendar."""
    parts, ignored = dict(rule.parts), []
    for part in rule.ignored:
        key, _, value = part.partition("=")
        if key == "RSCALE":
            return None
        if key == "TT_WORKDAY" and value in ("1", "-1") and parts["FREQ"] == "MONTHLY":
            parts.pop("BYMONTHDAY", None)
            parts |= {"BYDAY": _WORKDAYS, "BYSETPOS": value}
        elif (
            key == "TT_SKIP"
            and "WEEKEND" in value
            and str(rule.changed(UNTIL=None, COUNT=None, WKST=None)) == "FREQ=DAILY"
        ):
            parts |= {"FREQ": "WEEKLY", "BYDAY": _WORKDAYS}
            ignored += ["TT_SKIP=HOLIDAY"] if "HOLIDAY" in value else []
        else:
            ignored.append(part)
    return Rule(parts, tuple(ignored))


def clamp_to_month_end(rule: Rule | None, day: dt.date | None) -> Rule | None:
    """Task managers move the 31st to a short month's last day, where an RRULE would skip the month."""
    if not rule or not day or day.day < 29 or rule.parts["FREQ"] != "MONTHLY":
        return rule
    if any(key.startswith("BY") for key in rule.parts):
        return rule
    if day.day == 31:
        return rule.changed(BYMONTHDAY="-1")
    return rule.changed(BYMONTHDAY=",".join(map(str, range(28, day.day + 1))), BYSETPOS="-1")


def _english(text: str) -> Rule | None:
    opening = re.match(r"(?:every|ev|each|after)!? +(?:(other|\d+) *(?!(?:st|nd|rd|th)\b)(?=[a-z]))?", text)
    if not opening:
        return None
    tokens = [word for word in re.findall(r"\w+", text[opening.end() :]) if word not in _FILLERS]
    count = 2 if opening[1] == "other" else int(opening[1] or 1)
    # "mo" is short for a month and for Monday.
    is_weekday = not opening[1] and tokens and all(lookup("weekdays", token) for token in tokens)
    if tokens and not is_weekday and (rule := every(count, lookup("units", tokens[0]))):
        return _narrowed(tokens[1:], rule)
    if opening[1] and tokens and lookup("months", tokens[0]):
        return _narrowed([opening[1], *tokens], None)
    rule = _narrowed(tokens, None)
    return rule and rule.changed(INTERVAL=str(count))


def _narrowed(tokens: list[str], rule: Rule | None) -> Rule | None:
    """Weekdays, days of the month and months. One unknown word spoils the whole."""
    months = [i for i, token in enumerate(tokens) if lookup("months", token)]
    if len(months) > 1 and months[-1] - months[0] >= len(months):
        return _yearly_dates(tokens, rule)
    by: dict[str, list[str]] = {"BYDAY": [], "BYMONTHDAY": [], "BYMONTH": []}
    places: list[int] = []
    for token in tokens:
        digits = re.fullmatch(r"(\d\d?)(st|nd|rd|th)?", token)
        if token == "last" and places and len(places) == 1 and tokens[-1] != token and places[0] in (2, 3):
            places[0] = -places[0]
        elif place := digits[1] if digits else lookup("ordinals", token):
            places.append(int(place))
        elif weekday := lookup("weekdays", token):
            by["BYDAY"] += [f"{place}{weekday}" for place in places] or [weekday]
            places = []
        elif month := lookup("months", token):
            by["BYMONTH"].append(month)
        elif token not in ("day", "month"):
            return None
    by["BYMONTHDAY"] = [str(place) for place in places]
    if rule is None and not any(by.values()):
        return None
    monthly = places or any(len(day) > 2 for day in by["BYDAY"])
    rule = rule or Rule({"FREQ": "YEARLY" if by["BYMONTH"] else "MONTHLY" if monthly else "WEEKLY"})
    return rule.changed(**{key: ",".join(values) for key, values in by.items()})


def _yearly_dates(tokens: list[str], rule: Rule | None) -> Rule | None:
    """`14 jan, 15 jun`. An RRULE pairs every month with every day, so positions pick the dates meant."""
    months = [int(month) for token in tokens if (month := lookup("months", token))]
    days = [int(day[1]) for token in tokens if (day := re.fullmatch(r"(\d\d?)(st|nd|rd|th)?", token))]
    if not len(months) == len(days) == len(tokens) / 2 or (rule and rule.parts["FREQ"] != "YEARLY"):
        return None
    positions = set()
    for year in (2001, 2004):
        every_pair = [
            (m, d) for m in sorted(set(months)) for d in sorted(set(days)) if d <= monthrange(year, m)[1]
        ]
        # Dates after February are counted from the year's end, so that a leap day does not move them.
        leap = (2, 29) in product(months, days)
        positions.add(
            tuple(
                every_pair.index(pair) + (-len(every_pair) if leap and pair[0] > 2 else 1)
                for pair in sorted(zip(months, days, strict=True))
            )
        )
    listed = {
        "BYMONTH": sorted(set(months)),
        "BYMONTHDAY": sorted(set(days)),
        "BYSETPOS": list(positions.pop()),
    }
    parts = {key: ",".join(map(str, values)) for key, values in listed.items()}
    return None if positions else (rule or Rule({"FREQ": "YEARLY"})).changed(**parts)


def _chinese(text: str) -> Rule | None:
    if span := re.fullmatch(r"每 ?(\d{1,4}) ?(\D+)", text):
        return every(int(span[1]), lookup("units", span[2]))
    if monthly := re.fullmatch(r"每个?月 ?(\d\d?) ?[日号]", text):
        return Rule({"FREQ": "MONTHLY", "BYMONTHDAY": monthly[1]})
    names = re.sub(r"每个?|周|星期|[,，、和 ]", "", text)
    days = [lookup("weekdays", f"周{name}") or "?" for name in names]
    return Rule({"FREQ": "WEEKLY", "BYDAY": ",".join(days)}) if re.match("每个?(周|星期)", text) else None
