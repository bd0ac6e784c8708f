"""Estimates: PT1H30M, 1h30, 1:30, 1,5 hours, 90."""

import re
import unicodedata

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import MAX_MINUTES
from daydraft.sources.parsing.vocabulary import lookup

_NUMBER = r"\d{1,9}(?:[.,]\d{1,20})?"


def number(text: str, *, whole: bool = True) -> float | None:
    """1.200 and 1,200 are thousands of what is counted `whole`, and otherwise a little over one."""
    if not text:
        return None
    text = unicodedata.normalize("NFKC", text[:100]).strip()
    if whole and re.fullmatch(r"[1-9]\d{0,2}([,. ']\d{3})+", text):
        return float(re.sub(r"\D", "", text))
    return float(text.replace(",", ".")) if re.fullmatch(rf"{_NUMBER}([eE][+-]?\d\d?)?", text) else None


def minutes_of(text: str, settings: Settings, unit: str = "minutes") -> int | None:
    """`unit` is what a bare number counts. A day is a day's work, not 24 hours."""
    if not text:
        return None
    day = settings.daily_minutes or 8 * 60
    sizes = {"seconds": 1 / 60, "minutes": 1, "hours": 60, "days": day, "weeks": day * len(settings.workdays)}
    text = unicodedata.normalize("NFKC", text[:100]).lower().strip(" ~")
    text = re.sub(r"^(\d*)个?半个?(?=小时|天)", r"0\1.5", text)
    text = re.sub(r"^(about|approx\.?|ca\.?|大?约) ?|(?<=[a-z]),? and(?= )", "", text)
    if (bare := number(text, whole=unit in ("seconds", "minutes"))) is not None:
        amounts: list[tuple[str, str | None]] = [(str(bare), unit)]
    elif clock := re.fullmatch(r"(\d{1,4}):([0-5]\d)(?::\d\d)?", text):
        amounts = [(clock[1], "hours"), (clock[2], "minutes")]
    elif re.fullmatch(r"p(?!\d+m)(\d+[wd])*(t(\d+[hms])+)?|(?:[\d.,]++ ?[^\W\d]++\.?+ ?)+\d*", text):
        parts = re.findall(rf"({_NUMBER}) ?([^\W\d]*)", re.sub(r"(?<=[pdw])t(?=\d)", "", text))
        amounts = [(amount, lookup("units", word) if word else "minutes") for amount, word in parts]
    else:
        return None
    if not amounts or any(name not in sizes for _, name in amounts):
        return None
    total = sum(float(amount.replace(",", ".")) * sizes[name or ""] for amount, name in amounts)
    return round(total) if total <= MAX_MINUTES else None
