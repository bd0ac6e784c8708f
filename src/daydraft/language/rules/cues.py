"""Takes a clause apart as an order: its cues ("drop", "shorter"), its times, and the names that are left."""

import re
from dataclasses import dataclass, field

from daydraft.domain.models.values import Priority
from daydraft.language.rules import grammar
from daydraft.language.rules.items import Found
from daydraft.language.rules.nearby import mentioned
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless
from daydraft.language.rules.tasks import take_priority
from daydraft.language.rules.when import SLOTS, When, take_when, time_of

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
RESIZE = {"half": 0.5, "double": 2.0, "shorter": 2 / 3, "longer": 1.5}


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
    scope, words = _take_scope(clause.without("asides"), scene)
    bare = words.find("bare_length")
    if bare:
        words = words.cut([bare.span("minutes" if bare["minutes"] else "minutes2")])
    elif bare := _bare_minutes(words, scene):
        words = words.cut([bare.span()])
    when, words = take_when(words, scene.situation)
    if bare:
        when.minutes, when.total = (
            int(grammar.groups(bare)["minutes"]) or None,
            "by" not in grammar.groups(bare),
        )
    if when.date and not when.due and words.find("a_deadline"):
        when.date, when.due, words = None, when.date, words.without("a_deadline")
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


def _bare_minutes(words: Phrase, scene: Scene) -> re.Match[str] | None:
    """A round number that can only be minutes: "swim 30", or after another length "20 is plenty"."""
    found = next(reversed([*words.find_all("a_number")]), None) if not words.marks else None
    if not found or not (scene.revising or scene.tells_lengths):
        return None
    name = words.cut([found.span()])
    if is_nameless(name):
        return found if scene.tells_lengths and scene.focus else None
    return found if scene.find(name).sure and not scene.find(words).sure else None


def _may_apply(cue: str, order: Order, said: Phrase, words: Phrase) -> bool:
    if cue in ("longer", "shorter") and said.equals("needs_amount"):
        return bool(order.when.minutes or order.cues & RESIZE.keys())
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
