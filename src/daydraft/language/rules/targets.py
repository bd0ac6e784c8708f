"""Works out which cards or tasks some words refer to."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from rapidfuzz.distance import OSA

from daydraft.domain import topics
from daydraft.domain.cards import Card
from daydraft.domain.reading import Edit
from daydraft.language.rules import grammar
from daydraft.language.rules.phrase import Phrase

_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_ROOT = 6
"""Words that share this many first letters are one: "register" and "registration"."""
_PARTICLE = re.compile(r"\b([a-z]+) (up|off|out)\b")


@dataclass(eq=False)
class Item:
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

    @property
    def live(self) -> bool:
        return self.card is not None and self.card.status != "dismissed"

    @cached_property
    def plain(self) -> str:
        return grammar.fold(self.title)

    @cached_property
    def tokens(self) -> frozenset[str]:
        """Its words, and "pickup" for "pick up"."""
        return frozenset(_tokens(self.plain) + _tokens(" ".join(map("".join, _PARTICLE.findall(self.plain)))))

    @cached_property
    def synonyms(self) -> list[tuple[str, str]]:
        return topics.synonyms(self.plain)

    @cached_property
    def signs(self) -> frozenset[str]:
        """The words that may stand for it."""
        return _signs(self.plain) | (self.tokens - set(_tokens(self.plain)))

    @property
    def is_evident(self) -> bool:
        """Whether one word may stand for it. "Gym" does not stand for "Cancel gym membership"."""
        return self.prominent and not Phrase.literal(self.plain).find("about_it")

    @property
    def essence(self) -> frozenset[str]:
        return _essence(self.plain) or self.tokens

    def says(self, plain: str) -> bool:
        return self.tokens.issuperset(_tokens(plain))

    def is_said_in(self, plain: str) -> bool:
        return self.essence.issubset(_tokens(plain))

    def is_labelled(self, topic: str) -> bool:
        return topic in _labels(self)

    def is_about(self, topic: str) -> bool:
        return topics.is_about(topic, self.title, self.tags, self.project)


@dataclass
class Found:
    """What words refer to. Unless `sure`, the items are only candidates to offer."""

    items: list[Item] = field(default_factory=list)
    sure: bool = False


def resolve(words: Phrase, items: list[Item], *, loose: bool) -> Found:
    """The items that words name, by number, place, title or topic.

    With `loose`, as in an instruction about cards, one telling word of a title is enough.
    """
    if found := words.find("except"):
        scope, spared = words.group(found, "all"), resolve(words.group(found, "but"), items, loose=loose)
        whole = (
            resolve(scope, items, loose=loose) if scope.without("filler") else Found(_editable(items), True)
        )
        sure = whole.sure and spared.sure
        return Found([item for item in whole.items if item not in spared.items] if sure else [], sure)
    whole = _one(words, items, loose)
    parts = words.split("and")
    if whole.sure or len(parts) < 2:
        return whole
    each = [_one(part, items, loose) for part in parts if part.without("filler")]
    if each and all(found.sure for found in each):
        return Found(list(dict.fromkeys(item for found in each for item in found.items)), True)
    return next((found for found in each if not found.sure), whole)


def near(words: Phrase, items: list[Item]) -> list[Item]:
    """The live cards that share a content word with these words."""
    wanted = _signs(words.opened().plain)
    return [item for item in items if item.live and wanted & _signs(item.plain)]


def mentioned(words: Phrase, items: list[Item]) -> tuple[list[Item], Phrase]:
    """The items that a telling word singles out, and the words that their titles do not account for."""
    words = words.opened()
    # "Book the venue" does not mention "Book flights".
    verb = words.find("own_action") if words.plain.isascii() and " " in words.plain else None
    said = _signs(words.plain[verb.end() :] if verb else words.plain)
    shared = {item: signs for item in items if (signs := said & item.signs)}
    found = [
        item
        for item, signs in shared.items()
        if (
            item.live
            or item.is_said_in(words.plain)
            or item.is_evident
            or (item.prominent and _is_a_name(signs))
        )
        and signs.difference(
            *(s for other, s in shared.items() if other is not item and _rivals(other, item, shared))
        )
    ]
    keys = {key for item in found for _, key in item.synonyms}
    known = {token for item in found for token in (*item.tokens, *_tokens(" ".join(_labels(item))))}
    known |= {"".join(word[0] for word in item.plain.split()[-2:]) for item in found if item.plain.isascii()}
    known |= {token for word, key in topics.synonyms(words.plain) if key in keys for token in _tokens(word)}
    roots = {token[:_ROOT] for token in known if len(token) >= _ROOT}
    spans = (
        token.span()
        for token in _TOKEN.finditer(words.plain)
        if topics.stem(token[0]) in known or token[0][:_ROOT] in roots
    )
    return found, words.cut(spans)


def _signs(plain: str) -> frozenset[str]:
    return topics.words(plain) | {
        f"={key}" for word, key in topics.synonyms(plain) if topics.words(word) or not word.isascii()
    }


def _is_a_name(signs: frozenset[str]) -> bool:
    """The word "Marcus" stands for "Call Marcus", but "dentist" may be the visit."""
    return not any(topics.is_activity(sign) for sign in signs)


def _rivals(other: Item, item: Item, shared: dict[Item, frozenset[str]]) -> bool:
    return (other.live, len(shared[other])) >= (item.live, len(shared[item]))


def topic_of(words: Phrase) -> str:
    """The words as a topic: "any kind of exercise" is "exercise"."""
    words = words.opened()
    topic = words.plain if topics.topic_named(words.plain) else words.without("topic_filler").plain
    key = topics.topic_named(topic)
    # It is shown to the user, where "writing" reads better than "write".
    return key if key and topics.stem(key) == topics.stem(topic) and key.endswith("ing") else topic


def _editable(items: list[Item]) -> list[Item]:
    return [item for item in items if item.card and item.card.status == "editable"]


def _one(words: Phrase, items: list[Item], loose: bool) -> Found:
    title = words.opened().plain.strip('"')
    if words.find("a_template"):
        templates = [item for item in items if item.is_template]
        if matches := _by_title(
            words, words.without("a_template").without("filler").opened(), templates, False
        ):
            return Found(matches, len(matches) == 1)
    if named := [item for item in items if item.plain == title]:
        live = [item for item in named if item.live]
        return Found(live or named[:1], len(live) < 2)
    core = words.without("filler")
    if loose and (counted := _by_number(words, core, items)) is not None:
        return Found(counted, bool(counted))
    if (words.find("rest") or words.find("every")) and not words.without("rest").without("filler"):
        return Found() if words.find("place_word") else Found(_editable(items), loose)
    core = core or words.without("article")
    many = bool(words.find("every") or words.find("plural"))
    pools = [[item for item in items if item.live], [item for item in items if not item.live]]
    # "The Northwind stuff" is the whole project, though only one title may hold its name.
    names = (topic_of(words), topic_of(core))
    labelled = [item for item in pools[0] or items if any(map(item.is_labelled, names))]
    if labelled[1:] and (words.find("every") or words.find("group")):
        return Found(labelled, True)
    for pool, strict in zip(pools, (not loose, not loose or bool(pools[0])), strict=True):
        if matches := _by_title(words, core.opened(), pool, strict):
            same = len({topics.identity(item.title) for item in matches}) == 1 and not matches[0].live
            return Found(matches[:1] if same else matches, same or len(matches) == 1 or (many and loose))
    topic = next((t for t in names if topics.topic_named(t)), None)
    pool = (pools[0] or items) if loose else items
    about = [item for item in pool if (topic and item.is_about(topic)) or item.is_labelled(core.plain)]
    if loose:
        return Found(about, len(about) == 1 or (bool(about) and (many or not words.find("definite"))))
    return Found(about, True) if len(about) == 1 and topic else Found()


def _labels(item: Item) -> list[str]:
    return [label.casefold() for label in (*item.tags, item.project) if label]


def _number(text: str) -> int:
    return int(grammar.value("small_number", text) or text)


def _by_number(words: Phrase, core: Phrase, items: list[Item]) -> list[Item] | None:
    cards = {item.ref: item for item in items if item.card}
    shown = [item for item in items if item.live]
    if (found := words.find("position")) and not words.cut([found.span()]).without("filler"):
        said = grammar.groups(found)
        place = grammar.value("position_word", said.get("place", ""))
        place = place or (_number(said["n"]) if "n" in said else -_number(said["back"]))
        count = _number(said.get("count", "1"))
        if not 0 < abs(place) <= len(shown):
            return []
        return shown[place - 1 : place - 1 + count] if place > 0 else shown[::-1][-place - 1 :][:count]
    if (found := words.find("number_range")) and not words.cut([found.span()]).without("filler"):
        numbers = list(range(int(found["from"]), int(found["to"]) + 1))
    elif core and not core.without("number"):
        numbers = [_number(found["n"]) for found in core.find_all("number")]
    else:
        return None
    refs = dict.fromkeys(f"c{number}" for number in numbers)
    return [cards[ref] for ref in refs] if refs.keys() <= cards.keys() else []


def _tokens(plain: str) -> list[str]:
    return [topics.stem(token) for token in _TOKEN.findall(re.sub(r"'s\b", "", plain))]


@lru_cache(maxsize=1_024)
def _essence(plain: str) -> frozenset[str]:
    """A title's tokens, less its verb and small words."""
    words = Phrase.literal(plain)
    if verb := words.starts("verb"):
        words = words[verb.end() :] or words
    return frozenset(_tokens(words.without("filler").plain))


def _by_title(words: Phrase, core: Phrase, items: list[Item], strict: bool) -> list[Item]:
    """The best of the items whose title accounts for every word. One word left over means another thing."""
    said = _tokens(core.plain)
    spare = set() if strict else set(said) - set(_tokens(core.without("loose").plain))
    synonyms = topics.synonyms(core.plain)
    definite = bool(words.find("definite"))
    all_said = set(_tokens(words.opened().plain))
    scored = []
    for item in items:
        keys = {key for _, key in item.synonyms}
        exact = {token for token in said if token in item.tokens}
        akin = {token for word, key in synonyms if key in keys for token in _tokens(word)}
        akin |= {token for token in said if token not in exact and _misspelt(token, item)}
        matched = exact | akin
        if (
            not matched
            or set(said) - matched - spare
            or not (matched - spare or matched == set(said) or (matched <= item.tokens and len(matched) > 1))
        ):
            continue
        if not akin and not _holds_together(said, item):
            continue
        shared = {key for _, key in synonyms}
        named = all_said | {token for word, key in item.synonyms if key in shared for token in _tokens(word)}
        share = len(item.essence & named) / len(item.essence)
        size = sum(1 if token.isascii() else 0.5 for token in matched & item.essence)
        evident = definite or item.is_evident
        if strict and not (share > 0.5 or (size >= 1 and evident) or (size >= 2 and share >= 0.4)):
            continue
        # Fewer words unexplained wins; so does the title that was said in full.
        scored.append(((len(matched), share == 1 and (strict or item.tokens <= named), len(exact)), item))
    best = max((score for score, _ in scored), default=None)
    return [item for score, item in scored if score == best]


def _holds_together(said: list[str], item: Item) -> bool:
    """Chinese characters count only if two of them are neighbours in the title too, or there are few."""
    han = [token for token in said if not token.isascii() and token in item.tokens]
    pairs = (a + b for a, b in pairwise(han))
    return (
        len(han) < 2
        or any(pair in item.plain or pair[::-1] in item.plain for pair in pairs)
        or len(han) == len(said)
    )


def _misspelt(token: str, item: Item) -> bool:
    """A long word with one slip ("grocries") or cut short ("vocab"), but never "bank" for "tank"."""
    return (
        len(token) > 4
        and token.isalpha()
        and any(
            other[0] == token[0]
            and len(other) > 4
            and (OSA.distance(token, other) <= 1 or other[:-3].startswith(token))
            for other in item.tokens
        )
    )
