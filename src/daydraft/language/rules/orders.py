"""Reads what is to be done to cards or known tasks: drop, move, resize, rank, keep.

A clause is an order only if its cues, its times and the names of its targets account for all of its words.
"""

import datetime as dt
from typing import Any

from daydraft.domain.models.values import DAY_MINUTES, Slot
from daydraft.domain.text.topics import topic_named
from daydraft.language.rules.cues import RESIZE, Order, parse_order
from daydraft.language.rules.items import Item
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless, refers_back
from daydraft.language.rules.targets import resolve
from daydraft.language.rules.tasks import fields_of
from daydraft.language.rules.when import When
from daydraft.language.rules.wishes import other_slot, topics_in

_DAY: tuple[Slot, ...] = ("morning", "afternoon", "evening")
_STEP = 5


def read_order(clause: Phrase, scene: Scene) -> bool:
    if clause.find("whereabouts"):
        return False
    order = parse_order(clause, scene)
    if "skip" in order.cues and _avoid(order, scene, named_only=True):
        return True
    if order.cues == {"keep"} and (spared := order.words.find("except")):
        order.cues, order.words = {"drop"}, order.words.group(spared, "but")
    if not scene.revising and order.cues & {"skip", "drop"} and _rule_out_the_rest(order.words, scene):
        return True
    if scene.focus and order.when and refers_back(order.words) and not order.words.find("apiece"):
        order.words = Phrase()
    nameless = is_nameless(order.words)
    if order.scope is None:
        found = scene.find(order.words, loose="skip" in order.cues)
        plain_edit = scene.revising and (order.cues - {"first", "last", "restore"} or clause.starts("shifts"))
        if plain_edit and not found.items and not is_nameless(name := order.words.without("other_verb")):
            # "Skip watering the plants": with a clear cue, the verb need not be the title's own.
            found = scene.find(name)
    else:
        named = order.words.without("filler")
        found = resolve(order.words, order.scope.items, loose=True) if named else order.scope
    if nameless and order.scope is None:
        if not order or not _may_lean(order, clause, scene):
            # "Two hours, not ninety minutes": the second half only rules something out.
            return bool(clause.marks and scene.focus and not order)
        if not found.sure:
            if scene.revising and scene.focus is None:
                scene.puzzled("which", clause)
            return scene.revising
    if found.sure:
        return carry_out(order, found.items, clause, scene)
    if not scene.revising and "skip" in order.cues and _avoid(order, scene, named_only=False):
        return True
    if found.items and (order or not scene.revising):
        scene.puzzled("ambiguous", clause, found.items)
        return True
    return "skip" in order.cues and _avoid(order, scene, named_only=False)


def _rule_out_the_rest(words: Phrase, scene: Scene) -> bool:
    """A brief has no cards to drop yet, so "the rest can wait" keeps them from coming."""
    if spared := words.find("except"):
        found = scene.find(words.group(spared, "but"), loose=True)
        scene.change(found.items if found.sure else [])
    elif not words.find("rest") or words.without("rest", "filler"):
        return False
    if scene.spoken_of:
        scene.wish(only=tuple(item.title for item in scene.spoken_of))
    return bool(scene.spoken_of)


def _may_lean(order: Order, clause: Phrase, scene: Scene) -> bool:
    """Whether a clause that names nothing is clear enough to apply to what was last spoken of."""
    if "skip" in order.cues and not order.when.until:
        return bool(
            clause.find("pronoun") or (scene.focus and (order.when.date or not clause.find("speaker")))
        )
    if order.when.date == scene.situation.date and not (order.cues or order.priority or scene.focus):
        return bool(clause.find("pronoun") or order.when.slot or order.when.start)
    return True


def _avoid(order: Order, scene: Scene, *, named_only: bool) -> bool:
    """Saying "no exercise today" is a standing wish about a topic, not an edit of one card."""
    when, words = order.when, order.words
    other_day = when.date not in (None, scene.situation.date, scene.situation.today)
    if other_day or when.until or when.due or when.minutes or when.start or order.scope or order.priority:
        return False
    if order.cues != {"skip"}:
        return False
    wanted = topics_in(words)
    if not wanted or not all(map(topic_named, wanted)):
        wanted = topics_in(words.without("filler"))
    known = (scene.knows(t) or (not named_only and any(i.is_about(t) for i in scene.items)) for t in wanted)
    if not wanted or not all(known) or (named_only and words.find("definite")):
        return False
    if when.slot and not when.date:
        scene.wish(slots=dict.fromkeys(wanted, other_slot(when.slot)))
    else:
        scene.wish(avoid=wanted)
    scene.focus = [item for item in scene.items if item.live and any(map(item.is_about, wanted))]
    return True


def carry_out(order: Order, items: list[Item], clause: Phrase, scene: Scene) -> bool:
    cues, when = order.cues, order.when
    refused = "skip" in cues and bool(cues - {"skip", "drop", "later"} or order.priority) and not when.date
    if "negated" in cues or refused:
        return _leave(order, items, scene)
    if cues & {"drop", "skip"} and not (when.minutes and "skip" not in cues):
        return _put_aside(order, items, clause, scene)
    if when.until == scene.situation.date and not when.date:
        scene.do("drop", items)
        return True
    if not order and scene.revising and not any(item.live for item in items) and not clause.find("wanting"):
        return False
    changes = [_fields(order, item, scene) for item in items]
    if any(fields is None for fields in changes):
        return False
    was_understood = scene.understood
    for item, fields in zip(items, changes, strict=True):
        scene.change([item], **(fields or {}))
    if not any(changes) or not (when.minutes or when.slot or when.start):
        for place in cues & {"first", "last"}:
            scene.do(place, items[::-1] if place == "first" else items)
    if "accept" in cues:
        scene.do("accept", items)
    scene.focus = items
    scene.kept += items
    scene.understood = was_understood or bool(order) or not all(item.live for item in items)
    return True


def _leave(order: Order, items: list[Item], scene: Scene) -> bool:
    """After "don't drop the gym" nothing changes, unless the card is where it is not wanted."""
    for item in items:
        if item.card and order.when.slot == item.card.slot:
            scene.change([item], slot=other_slot(item.card.slot))
        elif not order.when and (item.card or not scene.revising):
            scene.change([item])
    scene.kept += items
    scene.focus, scene.understood = items, True
    return True


def _put_aside(order: Order, items: list[Item], clause: Phrase, scene: Scene) -> bool:
    when, today = order.when, scene.situation.date
    back = when.until or when.due
    if when.minutes or isinstance(back, dt.datetime):
        return False
    if back and back > today:
        scene.do("snooze", items, date=back)
    elif clause.find("defers") and (when.is_not_on(today) or when.slot or when.start):
        scene.change(items, **fields_of(when, scene.situation))
    elif when.date not in (None, today, scene.situation.today) or (when.start and "drop" not in order.cues):
        return False
    elif when.slot and not when.date and "drop" not in order.cues:
        scene.change([item for item in items if item.live], slot=other_slot(when.slot))
    elif clause.find("contrast") and scene.understood and not (when.date or when.until):
        # "Drop the report, not the gym."
        scene.kept += items
    else:
        scene.do("drop", [item for item in items if item not in scene.kept or len(items) == 1])
    return True


def _fields(order: Order, item: Item, scene: Scene) -> dict[str, Any] | None:
    """What the order sets on one item; None if it cannot be worked out."""
    cues, when = order.cues, order.when
    fields = fields_of(when, scene.situation)
    if order.priority:
        fields["priority"] = order.priority
    if (
        when.not_slot
        and not (when.slot or when.start)
        and not (item.edit and (item.edit.slot or item.edit.start))
    ):
        fields["slot"] = other_slot(when.not_slot)
    if (
        item.live
        and fields.get("date") == scene.situation.date
        and item.card
        and item.card.date == fields["date"]
    ):
        del fields["date"]
    if way := cues & {"later", "earlier"}:
        shift = (
            {} if when.date or when.slot or when.start else _shifted(item, when, 1 if "later" in way else -1)
        )
        return None if shift is None else {**{k: v for k, v in fields.items() if k != "minutes"}, **shift}
    resize = next((cue for cue in RESIZE if cue in cues), "shorter" if "drop" in cues else None)
    # With no card to lengthen, "add an hour on the report" asks for a card of an hour.
    if resize and not (
        when.minutes and (when.total or (resize == "longer" and not item.live and not item.edit))
    ):
        if not item.minutes:
            return None
        if when.minutes:
            fields["minutes"] = item.minutes + when.minutes * (1 if resize == "longer" else -1)
        elif resize in ("half", "double"):
            fields["minutes"] = max(round(item.minutes * RESIZE[resize]), 1)
        else:
            fields["minutes"] = max(round(item.minutes * RESIZE[resize] / _STEP), 1) * _STEP
    return fields if 0 < fields.get("minutes", 1) <= 100_000 else None


def _shifted(item: Item, when: When, way: int) -> dict[str, Any] | None:
    card = item.card
    if card and card.start:
        minute = card.start.hour * 60 + card.start.minute + way * (when.minutes or 60)
        return {"start": dt.time(*divmod(minute, 60))} if 0 <= minute < DAY_MINUTES else None
    if not card or when.minutes:
        return None
    place = _DAY.index(card.slot) + way if card.slot in _DAY else max(way, 0)
    return {"slot": _DAY[min(max(place, 0), len(_DAY) - 1)]}
