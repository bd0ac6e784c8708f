"""Works out which cards or tasks some words refer to."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from daydraft.domain.text import topics
from daydraft.language.rules import patterns
from daydraft.language.rules.match.targets import Match, Target, tokens_of
from daydraft.language.rules.text.phrase import Phrase

_LONGEST_EXACT = 4


def resolve(words: Phrase, targets: list[Target], *, loose: bool) -> Match:
    """The targets that words name, by number, place, title or topic.

    With `loose`, as in an instruction about cards, one distinctive word of a title is enough.
    """
    if found := words.find("except"):
        scope, excluded = words.group(found, "all"), resolve(words.group(found, "but"), targets, loose=loose)
        everything = Match([target for target in targets if target.editable], True)
        whole = resolve(scope, targets, loose=loose) if scope.without("filler") else everything
        sure = whole.sure and excluded.sure
        return Match([target for target in whole.targets if sure and target not in excluded.targets], sure)
    whole = _resolve_one(words, targets, loose)
    parts = words.split("and")
    if whole.sure or len(parts) < 2:
        return whole
    each = [_resolve_one(part, targets, loose) for part in parts if part.without("filler")]
    if each and all(found.sure for found in each):
        return Match(list(dict.fromkeys(target for found in each for target in found.targets)), True)
    return next((found for found in each if not found.sure), whole)


def topic_of(words: Phrase) -> str:
    """The words as a topic: "any kind of exercise" is "exercise"."""
    words = words.as_words()
    topic = words.plain if topics.topic_named(words.plain) else words.without("topic_filler").plain
    key = topics.topic_named(topic)
    # It is shown to the user, where "writing" reads better than "write".
    return key if key and topics.stem(key) == topics.stem(topic) and key.endswith("ing") else topic


def _resolve_one(words: Phrase, targets: list[Target], loose: bool) -> Match:
    if words.find("template"):
        name = words.without("template", "filler").as_words()
        if matches := _by_title(words, name, [target for target in targets if target.is_template], False):
            return Match(matches, len(matches) == 1)
    title = words.as_words().plain.strip('"')
    if named := [target for target in targets if target.plain == title]:
        live = [target for target in named if target.live]
        return Match(live or named[:1], len(live) < 2)
    core = words.without("filler")
    if loose and (counted := _by_number(words, core, targets)) is not None:
        return Match(counted, bool(counted))
    if (words.find("rest") or words.find("every")) and not words.without("rest", "filler"):
        return Match([t for t in targets if t.editable and not words.find("place_word")], loose)
    core = core or words.without("article")
    many = bool(words.find("every") or words.find("plural"))
    pools = [[target for target in targets if target.live], [target for target in targets if not target.live]]
    every_label = {label for target in targets for label in target.labels}
    labels = sorted(label for label in every_label if label in words.plain)
    whole = [one for one in labels if not Phrase.literal(words.plain.replace(one, " ")).without("filler")]
    names = (topic_of(words), topic_of(core), *whole)
    stems = set(map(topics.stem, names))
    said = {label for label in every_label if topics.stem(label) in stems}
    labelled = (
        [target for target in pools[0] or targets if not said.isdisjoint(target.labels)] if said else []
    )
    if labelled[1:]:
        # "The Northwind stuff" is the whole project, though only one title may hold its name.
        untitled = loose and not any(target.has_words(core.plain) for target in labelled)
        if (single := words.find("just_one")) or words.find("every") or words.find("group") or untitled:
            return Match(labelled, not single)
    for pool, strict in zip(pools, (not loose, not loose or bool(pools[0])), strict=True):
        if matches := _by_title(words, core.as_words(), pool, strict):
            same = len({topics.identity(target.title) for target in matches}) == 1 and not matches[0].live
            return Match(matches[:1] if same else matches, same or len(matches) == 1 or (many and loose))
    topic = next((t for t in names if topics.topic_named(t)), None)
    pool = (pools[0] or targets) if loose else targets
    about = [
        target for target in pool if (topic and target.is_about(topic)) or target.is_labelled(core.plain)
    ]
    if loose:
        return Match(about, len(about) == 1 or (bool(about) and (many or not words.find("definite"))))
    return Match(about, True) if len(about) == 1 and topic else Match()


def number_of(text: str) -> int:
    return int(patterns.value("small_number", text) or text)


def _by_number(words: Phrase, core: Phrase, targets: list[Target]) -> list[Target] | None:
    cards = {target.ref: target for target in targets if target.card}
    shown = [target for target in targets if target.live]
    if (found := words.find("position")) and not words.cut([found.span()]).without("filler"):
        said = patterns.groups(found)
        place = patterns.value("position_word", said.get("place", ""))
        place = place or (number_of(said["n"]) if "n" in said else -number_of(said["back"]))
        count = number_of(said.get("count", "1"))
        if not 0 < abs(place) <= len(shown):
            return []
        return shown[place - 1 : place - 1 + count] if place > 0 else shown[::-1][-place - 1 :][:count]
    if (found := words.find("number_range")) and not words.cut([found.span()]).without("filler"):
        numbers = list(range(int(found["from"]), int(found["to"]) + 1))
    elif core and not core.without("number"):
        # The patterns of both languages may find the same number.
        numbers = list({f.span("n"): number_of(f["n"]) for f in core.find_all("number")}.values())
        if len(set(numbers)) < len(numbers) or re.search(r"\d:\d", core.plain):
            # "1:1" and "1 on 1" are names.
            return None
    else:
        return None
    refs = dict.fromkeys(f"c{number}" for number in numbers)
    return [cards[ref] for ref in refs] if refs.keys() <= cards.keys() else []


def _by_title(words: Phrase, core: Phrase, targets: list[Target], strict: bool) -> list[Target]:
    """The best of the targets whose title accounts for every word. One word left over means another thing."""
    said = tokens_of(core.plain)
    spare = set() if strict else set(said) - set(tokens_of(core.without("loose").plain))
    synonyms = topics.synonyms(core.plain)
    definite = bool(words.find("definite"))
    all_said = set(tokens_of(words.as_words().plain))
    scored = []
    needed = set(said) - spare - {token for word, _ in synonyms for token in tokens_of(word)}
    for token in needed:
        may_slip = len(token) > _LONGEST_EXACT
        targets = [t for t in targets if token in t.tokens or (may_slip and _is_misspelling(token, t.tokens))]
    shared, long = {key for _, key in synonyms}, [token for token in said if len(token) > _LONGEST_EXACT]
    for target in targets:
        keys = target.synonym_keys
        misspelt = {t for t in long if t not in target.tokens and _is_misspelling(t, target.tokens)}
        if not misspelt and shared.isdisjoint(keys) and target.tokens.isdisjoint(said):
            continue
        exact = {token for token in said if token in target.tokens}
        similar = {token for word, key in synonyms if key in keys for token in tokens_of(word)}
        similar |= misspelt
        matched = exact | similar
        distinctive = matched - spare or matched == set(said) or len(matched & target.tokens) > 1
        if not matched or set(said) - matched - spare or not distinctive:
            continue
        named = all_said | {
            token for word, key in target.synonyms if key in shared for token in tokens_of(word)
        }
        share = len(target.core_tokens & named) / len(target.core_tokens)
        size = sum(1 if token.isascii() else 0.5 for token in (matched & target.core_tokens) | misspelt)
        evident = definite or target.answers_to_one_word
        if strict and not (share > 0.5 or (size >= 1 and evident) or (size >= 2 and share >= 0.4)):
            continue
        # Fewer words unexplained wins; so does the title that was said in full.
        scored.append(((len(matched), share == 1 and (strict or target.tokens <= named), len(exact)), target))
    best = max((score for score, _ in scored), default=None)
    return [target for score, target in scored if score == best]


@lru_cache(maxsize=8_192)
def _is_misspelling(token: str, title_tokens: frozenset[str]) -> bool:
    """A long word with one slip ("grocries") or cut short ("vocab"), but never "bank" for "tank"."""
    if len(token) <= _LONGEST_EXACT or not token.isalpha():
        return False
    alike = [other for other in title_tokens if other[0] == token[0] and len(other) > _LONGEST_EXACT]
    return any(OSA.distance(token, other) <= 1 or other[:-3].startswith(token) for other in alike)
