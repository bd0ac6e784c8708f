"""Loads and compiles the patterns in `en/` and `zh/`. docs/language.md describes the files.

Patterns compile on first use, and Chinese ones only for text that holds Chinese, to keep a cold start short.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import load_toml
from daydraft.language.rules.text.characters import HAN, SYMBOLS

Entry = dict[str, Any]

_WORD_EDGE = {
    "en": r"(?!(?<=[a-z0-9])[a-z0-9]|(?<=[a-z])(?:-[a-z]|'(?!s\b)[a-z])|(?<=[a-z][-'])[a-z])",
    # Chinese sets no space between a Latin word and a number: "PPT45分钟".
    "zh": r"(?!(?<=[a-z])[a-z]|(?<=[0-9])[0-9]|(?<![a-z][a-z])(?<=[a-z])[0-9])",
}
_TIMES = {**SYMBOLS, "TIME": "".join(SYMBOLS.values())}
_REFERENCE = re.compile(r"\\.|(?P<set>\[(?:\\.|[^\]\\])+\])|\{(?P<name>[A-Za-z_]+)\}")


@cache
def load(language: Language) -> dict[str, list[Entry]]:
    """Each name's entries: one for a pattern, and one a value for a table."""
    files = map(load_toml, sorted(Path(__file__).with_name(language).glob("*.toml")))
    return {name: one if isinstance(one, list) else [one] for file in files for name, one in file.items()}


def get(name: str, plain: str) -> tuple[re.Pattern[str], ...]:
    """The compiled pattern in each language that the text may be in."""
    return _compile_pattern(name, bool(HAN.search(plain)))


def matches(name: str, plain: str) -> bool:
    """Whether the pattern matches the whole text."""
    return any(pattern.fullmatch(plain) for pattern in get(name, plain))


def table(name: str, plain: str, suffix: str = "") -> list[tuple[re.Pattern[str], Any]]:
    """Each row of a table, compiled, with its value. A digit alone may be in either language."""
    return _compile_table(name, plain.isdigit() or bool(HAN.search(plain)), suffix)


def value(name: str, word: str) -> Any:
    """A whole word's value in a table, or None."""
    return next((meaning for pattern, meaning in table(name, word) if word and pattern.fullmatch(word)), None)


def groups(found: re.Match[str]) -> dict[str, str]:
    """The named groups that matched. A group `x2` counts as `x`, since a regex cannot repeat a name."""
    return {name.rstrip("2"): text for name, text in found.groupdict().items() if text is not None}


def compile_regex(language: Language, regex: str, suffix: str = "") -> re.Pattern[str]:
    edge = _WORD_EDGE[language]
    return re.compile(f"{edge}(?:{_expand(language, regex)}){suffix}{edge}", re.ASCII)


def _entries(name: str, chinese: bool) -> list[tuple[Language, Entry]]:
    if name not in load("en"):
        raise LookupError(f"no pattern is named {name!r}")
    languages: tuple[Language, ...] = ("zh", "en") if chinese else ("en",)
    return [(language, entry) for language in languages for entry in load(language).get(name, []) if entry]


@cache
def _compile_pattern(name: str, chinese: bool) -> tuple[re.Pattern[str], ...]:
    return tuple(
        compile_regex(language, regex)
        for language, entry in _entries(name, chinese)
        for regex in (entry["regex"].values() if entry.get("in_order") else [_alternatives(entry)])
    )


@cache
def _compile_table(name: str, chinese: bool, suffix: str) -> list[tuple[re.Pattern[str], Any]]:
    rows = _entries(name, chinese)
    return [(compile_regex(language, _alternatives(row), suffix), row["value"]) for language, row in rows]


def _alternatives(entry: Entry) -> str:
    words = sorted(entry.get("words", []), key=len, reverse=True)
    return "|".join([*entry.get("regex", {}).values(), *map(re.escape, words)])


def _expand(language: Language, regex: str) -> str:
    """Replace each `{name}` with that pattern, and each `{DATE}` and the like with its symbol."""

    def replace(found: re.Match[str]) -> str:
        name = found["name"]
        if name in _TIMES:
            return f"(?: ?[{_TIMES[name]}] ?)" if language == "zh" else f"[{_TIMES[name]}]"
        if name:
            return "(?:" + _expand(language, "|".join(map(_alternatives, load(language)[name]))) + ")"
        return found[0].format_map(_TIMES) if found["set"] else found[0]

    return _REFERENCE.sub(replace, regex)
