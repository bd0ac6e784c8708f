"""Whether the user's words bear out what a model says of them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import get_args

from daydraft.domain.models.cards import Card
from daydraft.domain.models.reading import Subject
from daydraft.domain.models.values import Language
from daydraft.domain.text.messages import Catalog
from daydraft.domain.text.topics import is_about, stem, synonyms, topic_named, words

text = Catalog(Path(__file__).parent / "text")

_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
_WORD_EDGE = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"


@dataclass(frozen=True)
class Quote:
    """The whole clauses that a quote touches, since "gym" may be from "no gym", and the clause after them."""

    clauses: tuple[str, ...]
    following: str

    @property
    def context(self) -> str:
        return ", ".join(self.clauses)


def find_quote(quote: str, source: str) -> Quote | None:
    """Where a quote stands in a text. Case, spacing and punctuation may differ, and "…" may skip words."""
    source = _plain(source)
    spans: list[tuple[int, int]] = []
    for piece in re.split(r"\.{3,}", _plain(quote)):
        if tokens := _TOKEN.findall(piece):
            pattern = _WORD_EDGE + r"[\W_]*".join(map(re.escape, tokens)) + _WORD_EDGE
            found = re.compile(pattern, re.IGNORECASE).search(source, spans[-1][1] if spans else 0)
            if not found:
                return None
            spans.append(found.span())
    if not spans:
        return None
    clauses = _clauses(source)
    touched = [
        source[start:end].strip() for start, end in clauses if any(start < b and a < end for a, b in spans)
    ]
    following = next((source[start:end] for start, end in clauses if start >= spans[-1][1]), "")
    return Quote(tuple(touched), following)


def has(cue: str, phrase: str) -> bool:
    return _cue(cue).search(_plain(phrase)) is not None


def refuses(clause: str) -> bool:
    return has("refusal", clause) and not has("keep", clause)


def without_mood(clause: str) -> str:
    """What is left of a clause that could be something to do."""
    return _cue("limit").sub(" ", _cue("mood").split(clause)[-1])


@lru_cache(maxsize=2048)
def terms(phrase: str) -> frozenset[str]:
    """Rough stems and single characters: coarse enough that a tidied title still matches its source."""
    telling = _cue("filler").sub(" ", _plain(phrase))
    return frozenset(stem(token.casefold())[:5] for token in _TOKEN.findall(telling))


def share(title: str, phrase: str) -> float:
    """How much of a title the phrase holds, from 0 to 1."""
    wanted = terms(title)
    return len(wanted & terms(phrase)) / len(wanted) if wanted else float(bool(find_quote(title, phrase)))


def closeness(phrase: str, item: Card | Subject) -> float:
    """How surely a phrase names a task, by its words or its topic; 0 if nothing ties them."""
    said = _content(phrase)
    title = item.title[:300]
    own = _content(title)
    if shared := said & own:
        return 1 + len(shared) / len(own)
    if share(title, phrase) > 0.6:
        return 1
    labels = " ".join([*item.tags, item.project or ""])[:300]
    by_topic = any(is_about(topic, title, item.tags, item.project) for topic in _topics(phrase))
    return 0.5 if by_topic or said & _content(labels) else 0


def same_topic(title: str, phrase: str) -> bool:
    return any(is_about(topic, title) for topic in _topics(phrase))


def numbered(phrase: str) -> frozenset[str]:
    """The card ids that the numbers in a phrase could be."""
    bare = _cue("amount").sub(" ", _plain(phrase))
    return frozenset(
        f"c{int(digits)}" for digits in re.findall(r"(?<![\d:])(?<![abd-zA-Z])\d{1,4}(?![\d:])", bare)
    )


def in_other_script(title: str, phrase: str) -> bool:
    return bool(re.search(f"[{_HAN}]", title)) != bool(re.search(f"[{_HAN}]", phrase))


@lru_cache(maxsize=2048)
def _content(phrase: str) -> frozenset[str]:
    return words(_cue("filler").sub(" ", _plain(phrase)))


@lru_cache(maxsize=256)
def _topics(phrase: str) -> frozenset[str]:
    """The words of a phrase that the lexicon has other names for, in either language."""
    telling = _cue("filler").sub(" ", _plain(phrase))
    pieces = {*re.findall(r"[A-Za-z]{3,}", telling), *re.findall(rf"(?=([{_HAN}]{{2}}))", telling)}
    pieces.update(re.findall(r"(?=\b([A-Za-z]+ [A-Za-z]+))", phrase))
    return frozenset(filter(topic_named, pieces)) | {word for word, _ in synonyms(telling)}


def _plain(phrase: str) -> str:
    return unicodedata.normalize("NFKC", phrase).replace("’", "'")


@cache
def _cue(name: str) -> re.Pattern[str]:
    """A cue in every language at once, since people mix them."""
    cues = "|".join(cue for language in get_args(Language) for cue in text.entry(language, f"cues.{name}"))
    return re.compile(f"{_WORD_EDGE}(?:{cues}){_WORD_EDGE}", re.IGNORECASE)


@lru_cache(maxsize=16)
def _clauses(source: str) -> list[tuple[int, int]]:
    breaks = re.finditer(rf"[;!?。\n]|[,.](?! ?\d)|{_cue('joint').pattern}", source, re.IGNORECASE)
    edges = [0, *(edge for found in breaks for edge in found.span()), len(source)]
    return [
        (start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if source[start:end].strip()
    ]
