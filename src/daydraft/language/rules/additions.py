"""Reads a clause as a task: a new one, or one that the user already has."""

import re

from daydraft.domain.text import topics
from daydraft.language.rules.grammar import HAN
from daydraft.language.rules.items import Found, Item
from daydraft.language.rules.nearby import near, only_mentioned
from daydraft.language.rules.numbers import as_digits
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, refers_back
from daydraft.language.rules.targets import resolve
from daydraft.language.rules.tasks import Wanted, fields_of, is_task


def read_addition(wanted: Wanted, scene: Scene, *, moody: bool) -> bool:
    """`moody`: the text tells how the user feels, so a stray noun in it is no task."""
    verdict = is_task(wanted)
    if verdict is None:
        verdict = not moody and (not scene.revising or bool(wanted.when or wanted.lead))
    if not verdict or _is_an_aside(wanted, scene) or wanted.words.equals("pronoun"):
        return False
    if not wanted.asked and (_names_nothing(wanted.words, scene) or _is_failed_edit(wanted, scene)):
        return False
    add_wanted(wanted, scene)
    return True


def _is_an_aside(wanted: Wanted, scene: Scene) -> bool:
    """Among other clauses, words with no verb or lead-in of a task need some other sign of being one."""
    when, words = wanted.when, wanted.words.opened()
    if scene.clauses == 1 or wanted.lead or wanted.priority or wanted.tags:
        return False
    if words.find("starts_with_verb") or words.find("obligation"):
        return False
    later = when.is_not_on(scene.situation.date)
    if words.find("statement"):
        return not (when.start or when.due or (later and words.find("event"))) or bool(words.find("bygone"))
    if when.start or when.due or when.minutes or when.repeat:
        return False
    known = topics.is_activity(words.text) or words.find("event") or words.find("has_verb")
    if not words.equals("short_name"):
        return not (known and (when.slot or later))
    return not (known or scene.is_a_list or ((when.slot or later) and words.plain.isascii()))


def _names_nothing(words: Phrase, scene: Scene) -> bool:
    """With nobody named before, "call her" is still a task, where "do it" is not."""
    return refers_back(words) if scene.focus else scene.focus is not None and bool(words.find("only_refers"))


def add_wanted(wanted: Wanted, scene: Scene) -> None:
    fields = fields_of(wanted.when, scene.situation)
    if wanted.priority:
        fields["priority"] = wanted.priority
    if wanted.tags:
        fields["tags"] = wanted.tags
    identity = topics.identity(wanted.title)
    same = [item for item in scene.items if topics.identity(item.title) == identity]
    found = resolve(wanted.words, scene.items, loose=False)
    if not found.items and wanted.lead == "add" and (known := only_mentioned(wanted.words, scene.items)):
        found = Found(known, True)
    if same or found.sure:
        scene.change(same[:1] or found.items, **fields)
    elif found.items:
        scene.puzzled("ambiguous", wanted.words, found.items)
    else:
        scene.add(wanted.title, **fields)


def _is_failed_edit(wanted: Wanted, scene: Scene) -> bool:
    """Words that are about the draft must not become a card just because they could not be read."""
    if not scene.revising:
        return False
    words = wanted.words.opened()
    named = words.without("filler").plain[1:] or (wanted.lead and words.equals("verb"))
    remark = words.find("statement") and not (wanted.lead or wanted.when or words.find("starts_with_verb"))
    if words.find("edit_like") or remark or not named:
        return True
    own_verb = words.find("starts_with_verb") and (
        wanted.lead or wanted.when.start or not words.starts("filler")
    )
    if cards := near(words, scene.items):
        return not own_verb or not all(_differs(words, item, bool(wanted.lead)) for item in cards)
    return not (own_verb or wanted.lead or wanted.when or words.find("has_verb") or words.starts("verb"))


def _differs(words: Phrase, item: Item, led: bool) -> bool:
    """Whether words that resemble a card are another task: another number, or another verb and object."""
    numbers = [set(re.findall(r"\d+", as_digits(plain)[0])) for plain in (words.plain, item.plain)]
    if all(numbers) and numbers[0] != numbers[1]:
        return True
    verb = words.find("verb")
    if not verb or (item.says(verb[0]) and item.is_said_in(words.plain)):
        return False
    if HAN.search(words.plain) and not led and item.says(verb[0]):
        return False
    return bool(topics.words(words.cut([verb.span()]).without("filler").text) - topics.words(item.title))
