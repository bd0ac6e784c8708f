"""Finds the cards or tasks that words mention without simply naming them."""

from daydraft.domain.text import topics
from daydraft.language.rules.match.targets import TOKEN, Target, keywords_of, tokens_of
from daydraft.language.rules.text.phrase import Phrase

_SHORTENED = 4
"""A long word may be cut down to this many letters: "arch" for "architecture"."""
_ROOT = 6
"""Words that begin alike for about this long are one: "register" and "registration"."""


def similar_cards(words: Phrase, targets: list[Target]) -> list[Target]:
    """The live cards that share a content word with these words."""
    keywords = keywords_of(words.as_words().plain)
    return [target for target in targets if target.live and keywords & keywords_of(target.plain)]


def likely_targets(clauses: list[Phrase], targets: list[Target], *, loosely: bool = False) -> list[Target]:
    """The one or two targets that share most words with the clauses. It is a guess, good for a question.

    With `loosely`, the start of a word or a single Chinese character counts too.
    """
    plain = " ".join(clause.as_words().plain for clause in clauses)
    said, tokens = keywords_of(plain), set(tokens_of(Phrase.literal(plain).without("filler").plain))
    scores = {}
    for target in targets:
        shared = said & (
            target.keywords | keywords_of(" ".join(target.labels)) if loosely else target.keywords
        )
        if loosely and (target.live or target.prominent):
            shared |= {t for t in target.core_tokens if any(_begin_alike(t, token) for token in tokens)}
        if shared and (target.live or target.prominent or target.is_named_in(plain) or len(shared) > 1):
            scores[target] = len(shared) + target.live / 2
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return [target for target in best if scores[target] > scores[best[0]] - 1]


def _begin_alike(one: str, other: str) -> bool:
    return one == other or (
        min(len(one), len(other)) > 3 and (one.startswith(other) or other.startswith(one))
    )


def find_mentions(words: Phrase, targets: list[Target]) -> tuple[list[Target], Phrase]:
    """The targets that a keyword singles out, and the words that their titles do not account for."""
    words = words.as_words()
    # "Book the venue" does not mention "Book flights".
    verb = words.find("own_action") if words.plain.isascii() and " " in words.plain else None
    said = keywords_of(words.plain[verb.end() :] if verb else words.plain)
    shared = {target: keywords for target in targets if (keywords := said & target.keywords)}
    found = [
        target
        for target in shared
        if _stands_out(target, shared) and _is_meant(target, shared[target], words)
    ]
    return found, unaccounted(words, found)


def sole_mention(words: Phrase, targets: list[Target], *spare: str) -> list[Target]:
    """The one target mentioned, if all the other words are filler or match the `spare` patterns."""
    found, rest = find_mentions(words, targets)
    return found if len(found) == 1 and not rest.without(*spare, "filler") else []


def _stands_out(target: Target, shared: dict[Target, frozenset[str]]) -> bool:
    """Whether it has a word that no equally good target has."""
    claim = (target.live, len(shared[target]))
    rivals = (s for other, s in shared.items() if other is not target and (other.live, len(s)) >= claim)
    left = shared[target]
    return all(left := left - keywords for keywords in rivals)


def _is_meant(target: Target, keywords: frozenset[str], words: Phrase) -> bool:
    if target.live or target.answers_to_one_word or target.is_named_in(words.plain):
        return True
    # "Marcus" stands for "Call Marcus", but "dentist" may be the visit.
    return target.prominent and not all(topics.is_activity(sign.lstrip("=")) for sign in keywords)


def unaccounted(words: Phrase, found: list[Target]) -> Phrase:
    keys = {key for target in found for _, key in target.synonyms}
    known = {token for target in found for token in (*target.tokens, *tokens_of(" ".join(target.labels)))}
    known |= {token for word, key in topics.synonyms(words.plain) if key in keys for token in tokens_of(word)}
    roots = tuple(token[:_ROOT] for token in known if len(token) >= _ROOT - 1)
    tokens = TOKEN.finditer(words.plain)
    longer = [token for token in known if len(token) >= 2 * _SHORTENED]
    known |= {token[:end] for token in longer for end in range(_SHORTENED, len(token) - 2)}
    return words.cut(t.span() for t in tokens if topics.stem(t[0]) in known or t[0].startswith(roots))


def is_the_visit(words: Phrase, target: Target) -> bool:
    """Whether words with a clock time may be the appointment that the task books: "dentist at 3"."""
    verb = Phrase.literal(target.plain).find("booking_verb")
    return bool(verb and verb[0] not in words.as_words().plain and words.without("filler"))
