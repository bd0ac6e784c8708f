"""Which cards or tasks some words touch on, when they do not simply name one."""

from daydraft.domain.text import topics
from daydraft.language.rules.items import TOKEN, Item, signs_of, tokens_of
from daydraft.language.rules.phrase import Phrase

_ROOT = 6
"""Words that begin alike for about this long are one: "register" and "registration"."""


def near(words: Phrase, items: list[Item]) -> list[Item]:
    """The live cards that share a content word with these words."""
    wanted = signs_of(words.opened().plain)
    return [item for item in items if item.live and wanted & signs_of(item.plain)]


def mentioned(words: Phrase, items: list[Item]) -> tuple[list[Item], Phrase]:
    """The items that a telling word singles out, and the words that their titles do not account for."""
    words = words.opened()
    # "Book the venue" does not mention "Book flights".
    verb = words.find("own_action") if words.plain.isascii() and " " in words.plain else None
    said = signs_of(words.plain[verb.end() :] if verb else words.plain)
    shared = {item: signs for item in items if (signs := said & item.signs)}
    found = [item for item in shared if _stands_out(item, shared) and _is_meant(item, shared[item], words)]
    return found, _unaccounted(words, found)


def only_mentioned(words: Phrase, items: list[Item], *spare: str) -> list[Item]:
    """The one item mentioned, if all the other words are filler or match the `spare` patterns."""
    found, rest = mentioned(words, items)
    return found if len(found) == 1 and not rest.without(*spare, "filler") else []


def _stands_out(item: Item, shared: dict[Item, frozenset[str]]) -> bool:
    """Whether it has a word that no item with as good a claim has."""
    claim = (item.live, len(shared[item]))
    rivals = (s for other, s in shared.items() if other is not item and (other.live, len(s)) >= claim)
    left = shared[item]
    return all(left := left - signs for signs in rivals)


def _is_meant(item: Item, signs: frozenset[str], words: Phrase) -> bool:
    if item.live or item.is_evident or item.is_said_in(words.plain):
        return True
    # "Marcus" stands for "Call Marcus", but "dentist" may be the visit.
    return item.prominent and not all(topics.is_activity(sign.lstrip("=")) for sign in signs)


def _unaccounted(words: Phrase, found: list[Item]) -> Phrase:
    keys = {key for item in found for _, key in item.synonyms}
    known = {token for item in found for token in (*item.tokens, *tokens_of(" ".join(item.labels)))}
    known |= {token for word, key in topics.synonyms(words.plain) if key in keys for token in tokens_of(word)}
    # "PR" is the "pull request" at the end of a title.
    known |= {"".join(word[0] for word in item.plain.split()[-2:]) for item in found if item.plain.isascii()}
    roots = tuple(token[:_ROOT] for token in known if len(token) >= _ROOT - 1)
    tokens = TOKEN.finditer(words.plain)
    return words.cut(t.span() for t in tokens if topics.stem(t[0]) in known or t[0].startswith(roots))
