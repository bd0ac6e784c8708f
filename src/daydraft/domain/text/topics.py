"""Words, topics and sameness of titles, in English and Chinese. The word lists are in `lexicon/`."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from daydraft.domain.text.messages import load_toml

_LATIN = re.compile(r"[^\W_\u3400-\u9fff]+")
_HAN = re.compile(r"[\u3400-\u9fff]+")
# "C++" and "C#" are not "C", and "1.5" is not "15".
_PIECE = re.compile(r"[^\W_\u3400-\u9fff]+[+#]*|[\u3400-\u9fff]")
_TITLES = 8_192
"""A turn asks about each title of its snapshot many times, and the next turn about the same titles."""


@lru_cache(maxsize=_TITLES)
def words(text: str) -> frozenset[str]:
    """The content words of a text, stemmed: what two texts must share to be related."""
    text = text.casefold()
    found = set(map(_content, _LATIN.findall(text)))
    found.discard("")
    if not text.isascii():
        for run in _HAN.findall(_common_han().sub(" ", text)):
            found.update(run[i : i + 2] for i in range(len(run) - 1))
    return frozenset(found)


@lru_cache(maxsize=_TITLES)
def identity(title: str) -> str:
    """A title with case, punctuation and time words set aside. Equal identities are the same thing."""
    text = (title if title.isascii() else unicodedata.normalize("NFKC", title)).casefold()
    pieces = _PIECE.findall(_incidental(text.isascii()).sub(" ", text)) or _PIECE.findall(text)
    return " ".join(pieces) or title


def is_about(topic: str, title: str, tags: Iterable[str] = (), project: str | None = None) -> bool:
    """Whether a task falls under a topic: "exercise" covers "Gym" and "跑步"."""
    return _test_for(topic.casefold().strip())(" ; ".join([title, *tags, project or ""]).casefold())


@lru_cache(maxsize=_TITLES)
def usual_minutes(title: str) -> int | None:
    """How long this kind of task tends to take, if its title tells."""
    text = title.casefold()
    hits = [
        (found.start(), -found.end(), minutes)
        for minutes, pattern in _lengths(text.isascii())
        if (found := pattern.search(text))
    ]
    return min(hits)[2] if hits else None


def is_appointment(title: str) -> bool:
    """Whether it names something to attend: "Dinner with Anna", but not "Book a table for dinner"."""
    text = title.casefold()
    is_event = _appointments("covers").search(text) or is_about("meetings", title)
    return bool(is_event) and not _appointments("unless").search(text)


def topic_named(phrase: str) -> str | None:
    """The lexicon's topic that a whole phrase names: "working out" and "锻炼" name exercise."""
    phrase = phrase.casefold().strip()
    return next((key for key in _lexicons()[0]["topics"] if _topic(key, "names").fullmatch(phrase)), None)


def is_activity(phrase: str) -> bool:
    """Whether the lexicon knows something in the phrase as a thing people do."""
    return bool(usual_minutes(phrase) or _any_topic().search(phrase.casefold()))


@lru_cache(maxsize=_TITLES)
def synonyms(text: str) -> tuple[tuple[str, str], ...]:
    """Each stem or Chinese word of the text that has other names, with the key that they share."""
    text = text.casefold()
    stems = set(map(stem, _LATIN.findall(text)))
    same = _same()
    found = stems & same.keys() | {word for word in ([] if text.isascii() else _same_han()) if word in text}
    return tuple((word, same[word]) for word in sorted(found))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A lower-case English word without its ending. Only good for comparing with other stems."""
    word = str(_lexicons()[0]["irregular"].get(word, word))
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and re.search("[aeiouy].", root := word.removesuffix(ending)) and root[2:]:
            word = root[:-1] if root[-1] == root[-2] and root[-1] in "bgmnprt" else root
            break
    return word[:-1] if len(word) > 3 and word.endswith("e") else word


@lru_cache(maxsize=50_000)
def _content(word: str) -> str:
    return "" if len(word) < 2 or word.isdigit() or stem(word) in _common() else stem(word)


@lru_cache(maxsize=512)
def _test_for(topic: str) -> Callable[[str], bool]:
    if key := topic_named(topic):
        about, unless = _topic(key, "names", "covers"), _topic(key, "unless")
        return lambda text: bool(about.search(text) and about.search(unless.sub(" ", text)))
    latin = _LATIN.findall(topic)
    wanted = [*([stem(w) for w in latin if _content(w) or w.isdigit()] or map(stem, latin))]
    wanted += _HAN.findall(topic)
    same = _same()
    choices = [[word, *(other for other, key in same.items() if key == same.get(word))] for word in wanted]

    def test(text: str) -> bool:
        stems = set(map(stem, _LATIN.findall(text)))
        return all(any(w in stems or (not w.isascii() and w in text) for w in names) for names in choices)

    return test if wanted else lambda text: bool(topic) and topic in text


@cache
def _lexicons() -> tuple[dict[str, Any], dict[str, Any]]:
    folder = Path(__file__).parent / "lexicon"
    return load_toml(folder / "en.toml"), load_toml(folder / "zh.toml")


def _either(english: str, chinese: str, endings: str = "(?:e?s|ed|ing)?") -> re.Pattern[str]:
    whole_words = english and rf"(?<![a-z0-9])(?:{english}){endings}(?![a-z0-9])"
    return re.compile("|".join(filter(None, [whole_words, chinese])) or "(?!)")


@cache
def _topic(key: str, *fields: str) -> re.Pattern[str]:
    english, chinese = (
        "|".join(filter(None, map(lexicon["topics"][key].get, fields))) for lexicon in _lexicons()
    )
    return _either(english, chinese)


@cache
def _appointments(field: str) -> re.Pattern[str]:
    english, chinese = (lexicon["appointments"][field] for lexicon in _lexicons())
    return _either(english, chinese)


@cache
def _any_topic() -> re.Pattern[str]:
    english, chinese = (
        "|".join(topic["covers"] for topic in lexicon["topics"].values()) for lexicon in _lexicons()
    )
    return _either(english, chinese)


@cache
def _lengths(english_only: bool) -> list[tuple[int, re.Pattern[str]]]:
    english, chinese = (lexicon["minutes"] for lexicon in _lexicons())
    return [(int(key), _either(english[key], "" if english_only else chinese[key])) for key in english]


@cache
def _incidental(english_only: bool) -> re.Pattern[str]:
    english, chinese = (lexicon["incidental"] for lexicon in _lexicons())
    return _either(english, "" if english_only else chinese, endings="(?!')")


@cache
def _common() -> frozenset[str]:
    return frozenset(map(stem, _lexicons()[0]["common"].split()))


@cache
def _common_han() -> re.Pattern[str]:
    return re.compile("|".join(_lexicons()[1]["common"].split()))


@cache
def _same() -> dict[str, str]:
    groups = [group for lexicon in _lexicons() for group in lexicon["same"].items()]
    return {stem(word): key for key, names in groups for word in names.split()}


@cache
def _same_han() -> list[str]:
    return [word for word in _same() if not word.isascii()]
