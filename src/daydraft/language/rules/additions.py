"""Reads a clause as a task: a new one, or one that the user already has."""

from daydraft.domain.topics import identity
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene
from daydraft.language.rules.targets import near, resolve
from daydraft.language.rules.tasks import Wanted, fields_of, is_task, take_apart


def read_addition(clause: Phrase, scene: Scene, *, moody: bool, forced: bool = False) -> bool:
    """`moody`: the text tells how the user feels, so a stray noun in it is no task."""
    wanted = take_apart(clause, scene.situation)
    verdict = bool(wanted.words) if forced else is_task(wanted)
    if verdict is None:
        verdict = not moody and (not scene.revising or bool(wanted.when.slot or wanted.when.date))
    if not verdict or (scene.revising and not wanted.asked and _is_failed_edit(wanted, clause, scene)):
        return False
    add_wanted(wanted, scene)
    return True


def add_wanted(wanted: Wanted, scene: Scene) -> None:
    fields = fields_of(wanted.when, scene.situation)
    if wanted.priority:
        fields["priority"] = wanted.priority
    if wanted.tags:
        fields["tags"] = wanted.tags
    same = [item for item in scene.items if identity(item.title) == identity(wanted.title)]
    found = resolve(wanted.words, scene.items, loose=False)
    if same or found.sure:
        scene.change(same[:1] or found.items, **fields)
    elif found.items:
        scene.puzzled("ambiguous", wanted.words, found.items)
    else:
        scene.add(wanted.title, **fields)


def _is_failed_edit(wanted: Wanted, clause: Phrase, scene: Scene) -> bool:
    """Words that are about the draft must not become a card just because they could not be read."""
    words = wanted.words.opened()
    if words.find("edit_like") or not words.without("filler"):
        return True
    own_verb = words.find("starts_with_verb") and not words.starts("filler")
    if cards := near(words, scene.items):
        return not own_verb or any(item.plain in words.plain and " " in item.plain for item in cards)
    return not (own_verb or wanted.lead or wanted.when or clause.find("has_verb") or words.starts("verb"))
