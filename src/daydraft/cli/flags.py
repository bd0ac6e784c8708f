"""Reading the values of flags and arguments, in either language."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar, get_args

from daydraft.cli.terminal import as_text, say
from daydraft.cli.views.formatter import Formatter
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json, Language
from daydraft.services import Library

T = TypeVar("T")

_NUMBERS = re.compile(r"#?c?(\d{1,9})(?:[-–~到至]c?(\d{1,3}))?", re.IGNORECASE)


def vocabulary(key: str) -> list[str]:
    """Words that may be typed, whatever language the answer comes in; the longest first."""
    typed = [word for language in get_args(Language) for word in say.entry(language, f"typed.{key}")]
    return sorted(typed, key=len, reverse=True)


def formatter_for(library: Library, text: str = "") -> Formatter:
    return Formatter(library.language(text), library.today, library.settings())


def card_numbers(text: str) -> list[str] | None:
    """The cards in "1, 3-5", "1和3" or "all"; None if the text holds anything else."""
    if text.strip().casefold() in vocabulary("all"):
        return ["all"]
    numbers: list[str] = []
    for piece in filter(None, re.split("|".join([r"[\s,，、]+", *vocabulary("and")]), text)):
        if not (found := _NUMBERS.fullmatch(piece)):
            return None
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        numbers += map(str, range(first, min(last, first + 999) + 1))
    return numbers or None


def interpretations(arguments: Sequence[str]) -> list[list[str]]:
    """What arguments may name, the likeliest first: `done write report` is one title before it is two."""
    if numbers := card_numbers(as_text(arguments)):
        return [numbers]
    each = [ref for argument in arguments for ref in card_numbers(argument) or [as_text([argument])]]
    quoted_or_ids = any(" " in ref for ref in each) or all(re.search(r"\d", ref) for ref in each)
    return [each] if len(each) < 2 or quoted_or_ids else [[as_text(arguments)], each]


def first_found(arguments: Sequence[str], use: Callable[[list[str]], T]) -> T:
    """Call `use` with each interpretation until one is found, or raise the first one's error."""
    likeliest, *others = interpretations(arguments)
    try:
        return use(likeliest)
    except DaydraftError as error:
        for refs in others if error.code in ("not_found", "card_not_found") else ():
            with suppress(DaydraftError):
                return use(refs)
        raise


def date(text: str, fmt: Formatter) -> dt.date:
    with suppress(ValueError):
        return dt.date.fromisoformat(text)
    # The rule reader looks only ahead, but a day is often closed the morning after.
    if text.casefold() in vocabulary("yesterday"):
        return fmt.today - dt.timedelta(days=1)
    from daydraft.language.rules import read_date

    return _require(read_date(as_text([text]), fmt.today), "date", text, fmt)


def is_weekday_name(text: str) -> bool:
    return text.casefold() in vocabulary("weekdays")


def moment(text: str, fmt: Formatter) -> dt.date:
    """A date, with or without a clock time after it."""
    timed = re.fullmatch(r"(.*?)[ T]?(?:at )?(\d\d?:\d\d)", text.strip())
    if len(text) > len("2026-03-23"):
        with suppress(ValueError):
            return dt.datetime.fromisoformat(text)
    if not timed:
        return date(text, fmt)
    try:
        time = dt.time.fromisoformat(timed[2].zfill(5))
    except ValueError:
        raise _unreadable("date", text, fmt) from None
    return dt.datetime.combine(date(timed[1].strip(), fmt) if timed[1] else fmt.today, time)


def minutes(text: str, fmt: Formatter) -> int:
    if re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    from daydraft.language.rules import read_minutes

    return _require(read_minutes(as_text([text])), "minutes", text, fmt)


def repeat(text: str, fmt: Formatter) -> str:
    if "FREQ=" in text.upper():
        return text
    from daydraft.language.rules import read_repeat

    return _require(read_repeat(as_text([text])), "repeat", text, fmt)


def items(texts: Sequence[str]) -> list[str]:
    """The values of a flag that may be repeated or hold commas."""
    return [item.strip() for text in texts for item in re.split("[,，、]", as_text([text])) if item.strip()]


def fields(fmt: Formatter, **given: str | list[str] | None) -> Json:
    """The flags that were given, read into the library's fields. "none" clears one."""
    readers: dict[str, Callable[[str, Formatter], object]] = {
        "due": moment,
        "planned_for": date,
        "not_before": date,
        "minutes": minutes,
        "repeat": repeat,
    }
    read: Json = {}
    for name, value in given.items():
        if value is None:
            continue
        if (value if isinstance(value, str) else " ".join(value)).casefold() in vocabulary("none"):
            read[name] = None
        elif isinstance(value, list):
            read[name] = items(value)
        else:
            read[name] = readers[name](value, fmt) if name in readers else as_text([value])
    return read


def _require(value: T | None, kind: str, text: str, fmt: Formatter) -> T:
    if value is None:
        raise _unreadable(kind, text, fmt)
    return value


def _unreadable(kind: str, text: str, fmt: Formatter) -> DaydraftError:
    return DaydraftError("invalid_input", fmt(f"error.{kind}", text=text[:80]))
