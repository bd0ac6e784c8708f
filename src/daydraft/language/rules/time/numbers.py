"""Turns number words into digits, so that time patterns need to know only digits."""

import re
from pathlib import Path

from daydraft.domain.text.messages import load_toml
from daydraft.language.rules import patterns

_WORDS = load_toml(Path(__file__).with_name("numbers.toml"))
_ORDINALS = {word: n for n, word in enumerate(_WORDS["ordinals"])} | _WORDS["ordinal_tens"]
_ENGLISH = {word: n for n, word in enumerate(_WORDS["cardinals"])} | _WORDS["tens"] | _ORDINALS
_DIGITS, _SCALES = _WORDS["chinese_digits"], {"十": 10, "百": 100}
_UNITS, _DIGIT = "|".join(word for word, n in _ENGLISH.items() if 0 < n < 10), f"[{''.join(_DIGITS)}]"
_NUMBER = re.compile(
    rf"\b(?:(?:{'|'.join(_WORDS['tens'])})[ -](?:{_UNITS})|{'|'.join(_ENGLISH)})\b"
    rf"|{_DIGIT}百(?:{_DIGIT}{{0,2}}十{_DIGIT}?)?|{_DIGIT}{{0,2}}十{_DIGIT}?|{_DIGIT}{{1,4}}",
    re.ASCII,
)


def as_digits(plain: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with digits for number words, and for each of its characters the span it came from."""
    searched = plain
    for pattern in patterns.get("not_number", plain):
        searched = pattern.sub(lambda found: "_" * len(found[0]), searched)
    numbers = {
        found.start(): (found.end(), _english(found[0]) if found[0].isascii() else _chinese(found[0]))
        for found in _NUMBER.finditer(searched)
    }
    text, origins, at = "", [], 0
    while at < len(plain):
        end, piece = numbers.get(at, (at + 1, plain[at]))
        text += piece
        origins += [(at, end)] * len(piece)
        at = end
    return text, origins


def _english(text: str) -> str:
    """An ordinal ends in "th~", which tells "the third" (a card or a date) from "the 3rd" (a date)."""
    parts = re.split("[ -]", text)
    return str(sum(_ENGLISH[part] for part in parts)) + ("th~" if parts[-1] in _ORDINALS else "")


def _chinese(text: str) -> str:
    if not _SCALES.keys() & set(text) and (len(text) > 2 or _DIGITS[text[0]] == 0):
        return "".join(str(_DIGITS[char]) for char in text)
    total = last = 0
    for char in text:
        # Two digits in a row are a rough range, "两三个小时": the larger counts.
        total, last = (total + (last or 1) * _SCALES[char], 0) if char in _SCALES else (total, _DIGITS[char])
    return str(total + last)
