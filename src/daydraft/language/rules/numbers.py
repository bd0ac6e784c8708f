"""Number words as digits, so that time patterns need to know only digits."""

import re
from functools import cache

from daydraft.language.rules import grammar

# Tells "the third" (a card, or a date) from "the 3rd" (a date).
_SPELLED_ORDINAL = "th~"


def as_digits(plain: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with digits for number words, and for each of its characters the span it came from."""
    kept = {
        at
        for pattern in grammar.patterns("not_number", plain)
        for found in pattern.finditer(plain)
        for at in range(*found.span())
    }
    searched = "".join("_" if at in kept else char for at, char in enumerate(plain))
    numbers = [(found.span(), _english(found[0])) for found in _english_number().finditer(searched)]
    if grammar.HAN.search(plain):
        numbers += [(found.span(), _chinese(found[0])) for found in _chinese_number().finditer(searched)]
    starts = {start: (end, digits) for (start, end), digits in numbers}
    text, origins, at = "", [], 0
    while at < len(plain):
        end, piece = starts.get(at, (at + 1, plain[at]))
        text += piece
        origins += [(at, end)] * len(piece)
        at = end
    return text, origins


@cache
def _english_words() -> tuple[dict[str, int], dict[str, int]]:
    data = grammar.words("en")["numbers"]
    cardinals, ordinals = (
        {w: n for n, w in enumerate(data[key].split())} for key in ("cardinals", "ordinals")
    )
    return cardinals | data["tens"], ordinals | data["tenths"]


@cache
def _english_number() -> re.Pattern[str]:
    cardinals, ordinals = _english_words()
    every = cardinals | ordinals
    tens = "|".join(word for word, number in cardinals.items() if number >= 20)
    units = "|".join(word for word, number in every.items() if 0 < number < 10)
    return re.compile(rf"\b(?:(?:{tens})[ -](?:{units})|{'|'.join(every)})\b", re.ASCII)


def _english(text: str) -> str:
    cardinals, ordinals = _english_words()
    parts = re.split("[ -]", text)
    total = sum((cardinals | ordinals)[part] for part in parts)
    return f"{total}{_SPELLED_ORDINAL if parts[-1] in ordinals else ''}"


@cache
def _chinese_digits() -> dict[str, int]:
    data = grammar.words("zh")["numbers"]
    return {char: number for number, char in enumerate(data["digits"])} | dict(data["also"])


@cache
def _chinese_number() -> re.Pattern[str]:
    data = grammar.words("zh")["numbers"]
    digit = f"[{''.join(_chinese_digits())}]"
    tens = f"{digit}{{0,2}}{data['ten']}{digit}?"
    return re.compile(f"{digit}{data['hundred']}(?:{tens})?|{tens}|{digit}{{1,4}}")


def _chinese(text: str) -> str:
    data, digits = grammar.words("zh")["numbers"], _chinese_digits()
    scales = {data["ten"]: 10, data["hundred"]: 100}
    if not scales.keys() & set(text) and (len(text) > 2 or digits[text[0]] == 0):
        return "".join(str(digits[char]) for char in text)
    total = last = 0
    for char in text:
        # Two digits in a row are a rough range, "两三个小时": the larger counts.
        total, last = (total + (last or 1) * scales[char], 0) if char in scales else (total, digits[char])
    return str(total + last)
