"""Reads what is to be done to cards or known tasks: drop, move, resize, rank, keep.

A clause is an order only if its cues, its times and the names of its targets account for all of its words.
"""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any

from daydraft.domain.topics import topic_named
from daydraft.domain.values import DAY_MINUTES, Priority, Slot
from daydraft.language.rules import grammar
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless
from daydraft.language.rules.targets import Found, Item, mentioned, resolve
from daydraft.language.rules.tasks import fields_of, take_priority
from daydraft.language.rules.when import SLOTS, When, take_when, time_of
from daydraft.language.rules.wishes import other_slot, topics_in

# In this order, since a cue takes its words away from those after it: "cut in half" is not "cut".
_CUES = (
    *(
        "cap",
        "negated",
        "restore",
        "half",
        "double",
        "longer",
        "shorter",
        "first",
        "last",
        "later",
        "earlier",
    ),
    *("accept", "keep", "drop", "skip"),
)
_RESIZE = {"half": 0.5, "double": 2.0, "shorter": 2 / 3, "longer": 1.5}
_DAY: tuple[Slot, ...] = ("morning", "afternoon", "evening")
_STEP = 5


@dataclass
class Order:
    words: Phrase
    """What is left once the cues and times are taken: the targets."""
    when: When
    cues: set[str] = field(default_factory=set)
    priority: Priority | None = None
    scope: Found | None = None
    """The cards of the slot that the clause picks its targets from."""

    def __bool__(self) -> bool:
        return bool(self.cues or self.when or self.priority)


def parse_order(clause: Phrase, scene: Scene) -> Order:
    scope, words = _take_scope(clause.without("the_draft"), scene)
    bare = words.find("bare_length")
    if bare:
        words = words.cut([bare.span("minutes" if bare["minutes"] else "minutes2")])
    elif scene.focus is not None and not words.marks and (found := [*words.find_all("a_number")][-1:]):
        # After a length, a number is another: "deck 1 hr, swim 30", "20 is plenty".
        name = words.cut([found[0].span()])
        if scene.tells_lengths and (
            is_nameless(name) or (scene.find(name).sure and not scene.find(words).sure)
        ):
            bare, words = found[0], name
    when, words = take_when(words, scene.situation)
    if bare:
        when.minutes, when.total = (
            int(grammar.groups(bare)["minutes"]) or None,
            "by" not in grammar.groups(bare),
        )
    words = words.peel("opener", "closer")
    order = Order(words, when, scope=scope)
    # In "cancel the gym membership", "cancel" may be a word of the title and no cue.
    named = [] if is_nameless(words) else scene.find(words).items
    titled = [item for item in named if item.is_said_in(words.opened().plain)]
    priority, rest = take_priority(words)
    if priority and not any(take_priority(Phrase.literal(item.title))[0] for item in titled):
        order.priority, words = priority, rest
    if any(mark.minutes and Phrase.literal(mark.text).find("longer") for mark in clause.marks):
        order.cues.add("longer")
    for cue in _CUES:
        found = words.find(cue)
        if not found or not _may_apply(cue, order, words[slice(*found.span())], words):
            continue
        if any(item.says(found[0]) and (order.when or not item.live or cue != "drop") for item in titled):
            continue
        # Of the task "改封面配色", "不改了" is no order to leave it unchanged.
        verb = found.groupdict().get("verb")
        if verb and any(item.says(verb) for item in mentioned(words, scene.items)[0]):
            continue
        order.cues.add(cue)
        if cue == "skip" and words.find("double_negative"):
            order.cues.add("negated")
        if found.groupdict().get("keep"):
            words = words.cut([(found.start(), found.start("keep")), (found.end("keep"), found.end())])
        else:
            words = words.without(cue)
    order.words = words
    return order


def _may_apply(cue: str, order: Order, said: Phrase, words: Phrase) -> bool:
    if cue in ("longer", "shorter") and said.equals("needs_amount"):
        return bool(order.when.minutes or order.cues & _RESIZE.keys())
    if cue == "cap":
        return bool(order.when.minutes)
    return cue != "restore" or not (order.when.minutes or words.starts("shifts"))


def _take_scope(clause: Phrase, scene: Scene) -> tuple[Found | None, Phrase]:
    found = clause.find("in_slot") if scene.revising else None
    if not found:
        return None, clause
    mark = clause.group(found, "at").marks[0]
    cards = [(item, item.card) for item in scene.items if item.card and item.card.status == "editable"]
    if mark.hour:
        items = [item for item, card in cards if card.start == time_of(mark.hour)]
    else:
        items = [item for item, card in cards if card.slot == SLOTS[mark.part or ""]]
    return Found(items, len(items) == 1 or (bool(items) and "one" not in grammar.groups(found))), clause.cut(
        [found.span()]
    )


def read_order(clause: Phrase, scene: Scene) -> bool:
    order = parse_order(clause, scene)
    if "skip" in order.cues and _avoid(order, scene, named_only=True):
        return True
    if order.cues == {"keep"} and (spared := order.words.find("except")):
        order.cues, order.words = {"drop"}, order.words.group(spared, "but")
    if not scene.revising and order.cues & {"skip", "drop"} and _rule_out_the_rest(order.words, scene):
        return True
    if scene.focus and order.when and order.words.opened().find("only_refers"):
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
    elif not words.find("rest") or words.without("rest").without("filler"):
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
    elif clause.find("defers") and (when.date not in (None, today) or when.slot or when.start):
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
    resize = next((cue for cue in _RESIZE if cue in cues), "shorter" if "drop" in cues else None)
    if resize and not (when.total and when.minutes):
        if not item.minutes:
            return None
        if when.minutes:
            fields["minutes"] = item.minutes + when.minutes * (1 if resize == "longer" else -1)
        elif resize in ("half", "double"):
            fields["minutes"] = max(round(item.minutes * _RESIZE[resize]), 1)
        else:
            fields["minutes"] = max(round(item.minutes * _RESIZE[resize] / _STEP), 1) * _STEP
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
