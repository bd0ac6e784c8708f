"""Reads edits that name two things: rename, replace, put before, keep only."""

from daydraft.domain.text.topics import is_activity
from daydraft.language.rules.additions import add_wanted
from daydraft.language.rules.grammar import groups
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene
from daydraft.language.rules.targets import resolve
from daydraft.language.rules.tasks import as_title, is_task, take_apart
from daydraft.language.rules.when import take_when


def read_rename(clause: Phrase, scene: Scene) -> bool:
    found = clause.find("rename") if scene.revising else None
    if not found or not (title := as_title(clause.group(found, "new"))):
        return False
    old = scene.find(clause.group(found, "old"))
    if old.sure and len(old.items) == 1:
        scene.change(old.items, title=title)
    elif old.items:
        scene.puzzled("ambiguous", clause, old.items)
    return bool(old.items)


def read_replacement(clause: Phrase, scene: Scene) -> bool:
    found = clause.find("replace")
    if not found:
        return False
    old = scene.find(take_when(clause.group(found, "old"), scene.situation)[1])
    new = clause.group(found, "new")
    wanted = take_apart(new, scene.situation)
    anything = bool(new.find("something_else"))
    if "loose" in groups(found):
        plausible = is_task(wanted) and (wanted.words.find("starts_with_verb") or is_activity(wanted.title))
    else:
        plausible = is_task(wanted) is not False
    other = resolve(wanted.words, scene.items, loose=scene.revising) if wanted.words else None
    if not old.items or not (anything or plausible):
        return False
    if not old.sure:
        scene.puzzled("ambiguous", clause, old.items)
    elif other and any(item.live for item in other.items) and not anything and not clause.find("in_place_of"):
        # Between two cards, "swap" may mean their order, their slots or dropping one.
        scene.puzzled("not_understood", clause)
    else:
        scene.do("drop", old.items)
        if anything:
            scene.reading.fill = True
        else:
            card = old.items[0].card
            if card and not (wanted.when.slot or wanted.when.start or wanted.when.date):
                wanted.when.start, wanted.when.slot = card.start, None if card.start else card.slot
            add_wanted(wanted, scene)
    return True


def read_reordering(clause: Phrase, scene: Scene) -> bool:
    found = clause.find("reorder") if scene.revising else None
    if not found:
        return False
    moved, anchor = (scene.find(clause.group(found, name)) for name in ("moved", "anchor"))
    order = [item for item in scene.items if item.live and item not in moved.items]
    if not (
        moved.sure and anchor.sure and anchor.items[0] in order and all(item.live for item in moved.items)
    ):
        return False
    ahead = order[: order.index(anchor.items[0]) + ("after" in groups(found))]
    movable = [item for item in ahead if item.card and item.card.status == "editable"]
    scene.do("first", [*movable, *moved.items][::-1])
    scene.focus = moved.items
    return True


def read_keep_only(clause: Phrase, scene: Scene) -> bool:
    words = clause.without("today_only")
    found = words.find("keep_only") if scene.revising and not words.marks else None
    if not found or not words.group(found, "kept").without("filler"):
        return False
    kept = scene.find(words.group(found, "kept"))
    if not kept.sure:
        return False
    editable = [item for item in scene.items if item.card and item.card.status == "editable"]
    scene.do("drop", [item for item in editable if item not in kept.items])
    scene.change(kept.items)
    return True
