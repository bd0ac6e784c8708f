"""Works out which cards or tasks some words refer to."""

from itertools import pairwise

from rapidfuzz.distance import OSA

from daydraft.domain.text import topics
from daydraft.language.rules import grammar
from daydraft.language.rules.items import Found, Item, tokens_of
from daydraft.language.rules.phrase import Phrase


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
    if words.find("a_template"):
        name = words.without("a_template", "filler").opened()
        if matches := _by_title(words, name, [item for item in items if item.is_template], False):
            return Found(matches, len(matches) == 1)
    title = words.opened().plain.strip('"')
    if named := [item for item in items if item.plain == title]:
        live = [item for item in named if item.live]
        return Found(live or named[:1], len(live) < 2)
    core = words.without("filler")
    if loose and (counted := _by_number(words, core, items)) is not None:
        return Found(counted, bool(counted))
    if (words.find("rest") or words.find("every")) and not words.without("rest", "filler"):
        return Found() if words.find("place_word") else Found(_editable(items), loose)
    core = core or words.without("article")
    many = bool(words.find("every") or words.find("plural"))
    pools = [[item for item in items if item.live], [item for item in items if not item.live]]
    labels = {label for item in items for label in item.labels if label in words.plain}
    whole = (
        label
        for label in sorted(labels)
        if not Phrase.literal(words.plain.replace(label, " ")).without("filler")
    )
    names = (topic_of(words), topic_of(core), *whole)
    labelled = [item for item in pools[0] or items if item.labels and any(map(item.is_labelled, names))]
    if labelled[1:]:
        # "The Northwind stuff" is the whole project, though only one title may hold its name.
        untitled = loose and not any(item.says(core.plain) for item in labelled)
        if (single := words.find("just_one")) or words.find("every") or words.find("group") or untitled:
            return Found(labelled, not single)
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


def _by_title(words: Phrase, core: Phrase, items: list[Item], strict: bool) -> list[Item]:
    """The best of the items whose title accounts for every word. One word left over means another thing."""
    said = tokens_of(core.plain)
    spare = set() if strict else set(said) - set(tokens_of(core.without("loose").plain))
    synonyms = topics.synonyms(core.plain)
    definite = bool(words.find("definite"))
    all_said = set(tokens_of(words.opened().plain))
    scored = []
    needed = set(said) - spare - {token for word, _ in synonyms for token in tokens_of(word)}
    for item in items:
        if not all(token in item.tokens or _misspelt(token, item) for token in needed):
            continue
        keys = {key for _, key in item.synonyms}
        exact = {token for token in said if token in item.tokens}
        akin = {token for word, key in synonyms if key in keys for token in tokens_of(word)}
        misspelt = {token for token in said if token not in exact and _misspelt(token, item)}
        akin |= misspelt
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
        named = all_said | {
            token for word, key in item.synonyms if key in shared for token in tokens_of(word)
        }
        share = len(item.essence & named) / len(item.essence)
        size = sum(1 if token.isascii() else 0.5 for token in (matched & item.essence) | misspelt)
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
