"""The word files as patterns and tables. `words/en.toml` explains their notation.

Patterns compile on first use, and Chinese ones only for text that holds Chinese, to keep a cold start short.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import Catalog, load_toml

_FOLDER = Path(__file__).parent.parent / "words"
say = Catalog(_FOLDER / "text")

HAN = re.compile(r"[\u3400-\u9fff]")
SYMBOLS = dict(
    zip(["DATE", "CLOCK", "SPAN", "SLOT", "LENGTH", "REPEAT"], map(chr, range(0xE000, 0xE006)), strict=True)
)
NAME = "\ue006"

_NOT_INSIDE_A_WORD = r"(?!(?<=[a-z0-9])[a-z0-9]|(?<=[a-z])(?:-[a-z]|'(?!s\b)[a-z])|(?<=[a-z][-'])[a-z])"
# Chinese sets no space between a Latin word and a number: "PPT45分钟".
_NOT_INSIDE_A_RUN = r"(?!(?<=[a-z])[a-z]|(?<=[0-9])[0-9]|(?<![a-z][a-z])(?<=[a-z])[0-9])"
_NOTATION = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]|\{[A-Za-z_]+\}|\(<|\((?!\?)| |\n")
_PUNCTUATION = {"’": "'", "‘": "'", "“": '"', "”": '"', "「": '"', "」": '"', "–": "-", "—": "-"}


@cache
def words(language: Language) -> dict[str, Any]:
    return load_toml(_FOLDER / f"{language}.toml")


def fold(text: str) -> str:
    """The form that patterns see, character for character: lower case, half width, simplified."""
    return text.lower() if text.isascii() else "".join(map(_fold, text))


def patterns(name: str, plain: str) -> tuple[re.Pattern[str], ...]:
    """The patterns of that name, in the languages that the text may be in."""
    return _patterns(name, _languages(plain))


def table(name: str, plain: str, suffix: str = "") -> Iterator[tuple[re.Pattern[str], Any]]:
    for language in _languages(plain):
        for source, meaning in words(language)["values"].get(name, {}).items():
            yield _compile(language, f"({source}){suffix}"), meaning


def value(name: str, word: str) -> Any:
    """What a whole word means in a table, or None. A digit alone does not show its language."""
    rows = table(name, "一" if word.isdigit() else word) if word else ()
    return next((meaning for pattern, meaning in rows if pattern.fullmatch(word)), None)


def groups(found: re.Match[str]) -> dict[str, str]:
    """The groups that took part. One name may serve in two branches, the second time with a 2 after it."""
    return {name.rstrip("2"): text for name, text in found.groupdict().items() if text is not None}


def _languages(plain: str) -> tuple[Language, ...]:
    return ("zh", "en") if HAN.search(plain) else ("en",)


@cache
def _patterns(name: str, languages: tuple[Language, ...]) -> tuple[re.Pattern[str], ...]:
    entries = [(language, words(language)["patterns"].get(name, [])) for language in languages]
    return tuple(
        _compile(language, source)
        for language, entry in entries
        for source in ([entry] if isinstance(entry, str) else entry)
    )


@lru_cache(maxsize=4_096)
def _fold(char: str) -> str:
    if "\ue000" <= char <= NAME:
        return "\ufffd"
    if (at := words("zh")["traditional"].find(char)) >= 0:
        return str(words("zh")["simplified"][at])
    folded = _PUNCTUATION.get(char) or unicodedata.normalize("NFKC", char).lower()
    return folded if len(folded) == 1 else char


@cache
def _compile(language: Language, source: str) -> re.Pattern[str]:
    edge = _NOT_INSIDE_A_RUN if words(language)["optional_spaces"] else _NOT_INSIDE_A_WORD
    return re.compile(f"{edge}{_expand(language, source)}{edge}", re.ASCII)


@cache
def _expand(language: Language, source: str) -> str:
    file = words(language)
    space = " ?" if file["optional_spaces"] else " "
    symbols = {**SYMBOLS, "TIME": "".join(SYMBOLS.values())}

    def translate(found: re.Match[str]) -> str:
        token, name = found[0], found[0][1:-1]
        if token[0] == "[":
            return re.sub(r"\{([A-Z]+)\}", lambda symbol: symbols[symbol[1]], token)
        if token[0] != "{":
            return {"(<": "(?P<", "(": "(?:", " ": space, "\n": "|"}.get(token, token)
        if name in symbols:
            return f"(?: ?[{symbols[name]}] ?)" if file["optional_spaces"] else f"[{symbols[name]}]"
        return _expand(language, file["patterns"].get(name) or "\n".join(file["values"][name]))

    return "(?:" + _NOTATION.sub(translate, source.strip("\n")) + ")"
