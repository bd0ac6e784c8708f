"""A card or task as something that words can name."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from daydraft.domain.models.cards import Card
from daydraft.domain.models.operations import Edit
from daydraft.domain.text import topics
from daydraft.language.rules.text.characters import fold
from daydraft.language.rules.text.phrase import Phrase

TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_PARTICLE = re.compile(r"\b([a-z]+) (up|off|out)\b")


@dataclass(eq=False)
class Target:
    """A card, a task without one, or (with no `ref`) a task that the text itself has just added."""

    ref: str | None
    title: str
    tags: tuple[str, ...] = ()
    project: str | None = None
    minutes: int | None = None
    card: Card | None = None
    prominent: bool = False
    """Likely to be on the user's mind, so that one word of its title may stand for it."""
    is_template: bool = False
    edit: Edit | None = None
    """The add or change that later clauses go on filling in."""

    def __post_init__(self) -> None:
        self.plain = fold(self.title)
        self.labels = [label.casefold() for label in (*self.tags, self.project) if label]

    @property
    def live(self) -> bool:
        return self.card is not None and self.card.status != "dismissed"

    @property
    def editable(self) -> bool:
        return self.card is not None and self.card.status == "editable"

    @cached_property
    def tokens(self) -> frozenset[str]:
        return _title_words(self.plain)[0]

    @cached_property
    def synonyms(self) -> tuple[tuple[str, str], ...]:
        return topics.synonyms(self.plain)

    @cached_property
    def synonym_keys(self) -> set[str]:
        return {key for _, key in topics.synonyms(self.plain)}

    @cached_property
    def keywords(self) -> frozenset[str]:
        """The words that may stand for it."""
        return _title_words(self.plain)[1]

    @property
    def answers_to_one_word(self) -> bool:
        """Whether one word may stand for it. "Gym" does not stand for "Cancel gym membership"."""
        return self.prominent and not Phrase.literal(self.plain).find("arranging_verb")

    @property
    def core_tokens(self) -> frozenset[str]:
        return _core_tokens(self.plain) or self.tokens

    def has_words(self, plain: str) -> bool:
        return self.tokens.issuperset(tokens_of(plain))

    def is_named_in(self, plain: str) -> bool:
        return self.core_tokens.issubset(tokens_of(plain))

    def is_labelled(self, topic: str) -> bool:
        return topics.stem(topic) in map(topics.stem, self.labels)

    def is_about(self, topic: str) -> bool:
        return topics.is_about(topic, self.title, self.tags, self.project)


@dataclass
class Match:
    """What words refer to. Unless `sure`, the targets are only candidates to offer."""

    targets: list[Target] = field(default_factory=list)
    sure: bool = False


def tokens_of(plain: str) -> list[str]:
    return [topics.stem(token) for token in TOKEN.findall(re.sub(r"'s\b", "", plain))]


def keywords_of(plain: str) -> frozenset[str]:
    """The content words of a text, and for each that has synonyms, the key that they share."""
    keys = (key for word, key in topics.synonyms(plain) if topics.words(word) or not word.isascii())
    return topics.words(plain) | {f"={key}" for key in keys}


@lru_cache(maxsize=1_024)
def _title_words(plain: str) -> tuple[frozenset[str], frozenset[str]]:
    """A title's tokens and its keywords, both with "pickup" for "pick up"."""
    joined = frozenset(tokens_of(" ".join(map("".join, _PARTICLE.findall(plain)))))
    return joined.union(tokens_of(plain)), joined | keywords_of(plain)


@lru_cache(maxsize=1_024)
def _core_tokens(plain: str) -> frozenset[str]:
    """A title's tokens, less its verb and small words."""
    words = Phrase.literal(plain)
    if verb := words.starts("verb"):
        words = words[verb.end() :] or words
    return frozenset(tokens_of(words.without("filler").plain))
