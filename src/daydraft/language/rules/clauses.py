"""Cuts a text into clauses that each say one thing."""

import re
from dataclasses import dataclass

from daydraft.domain.text.topics import is_activity, topic_named
from daydraft.language.rules.cues import parse_order
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene, is_nameless
from daydraft.language.rules.targets import resolve, topic_of
from daydraft.language.rules.tasks import is_mood, take_apart
from daydraft.language.rules.wishes import limits

_JOINTS = ("stop", "joint_then", "joint_and", "joint_comma")
_BRACKETS = re.compile(r"\([^()\n]{0,200}\)")
_MAX_LISTED = 200


@dataclass
class Clause:
    whole: Phrase
    start: int
    end: int
    joint: str
    """What comes before it: a name from `_JOINTS`."""

    @property
    def words(self) -> Phrase:
        return self.whole[self.start : self.end]

    @property
    def asks(self) -> bool:
        return self.whole.plain[self.end : self.end + 1] == "?"


def pieces(text: Phrase, joints: tuple[str, ...] = _JOINTS) -> list[Clause]:
    """The text cut at every joint, outside brackets and names such as "mum and dad"."""
    whole = {at for found in _BRACKETS.finditer(text.plain) for at in range(*found.span())}
    whole |= {at for found in text.find_all("a_pair") for at in range(*found.span())}
    numbers = list(text.find_all("list_number")) if text.find("numbered") else []
    cuts = sorted(
        (found.start(), rank, found.end())
        for rank, name in enumerate(joints)
        for found in (*text.find_all(name), *(numbers if name == "stop" else ()))
        if found.start() not in whole
    )
    clauses, at, rank_before = [], 0, 0
    for start, rank, end in [*cuts, (len(text.plain), 0, 0)]:
        if start > at and text[at:start]:
            clauses.append(Clause(text, at, start, joints[rank_before]))
            rank_before = rank
        at, rank_before = max(at, end), min(rank, rank_before)
    return clauses


def clauses(text: Phrase, scene: Scene, most: int) -> tuple[list[Clause], Phrase]:
    """The first `most` pieces, with those that belong together joined again, and the text beyond them."""
    joined: list[Clause] = []
    parts = pieces(text)
    parts, beyond = parts[:most], text[parts[most].start :] if parts[most:] else Phrase()
    names = [_is_name(part.words, scene) for part in parts]
    waiting = False
    for at, part in enumerate(parts):
        last = (
            joined[-1]
            if joined and part.joint != "stop" and part.end - joined[-1].start < _MAX_LISTED
            else None
        )
        ahead = names[at] and _leads_on(parts, names, at, scene, first=last is None)
        if last and (waiting or (not ahead and _continues(last, part, names[at], scene))):
            last.end = part.end
        else:
            joined.append(part)
        waiting = ahead or _is_opening(joined[-1], parts[at + 1 : at + 2], scene)
    return joined, beyond


def _is_name(words: Phrase, scene: Scene) -> bool:
    """Whether the words only name known things, as the items of a list do."""
    if not scene.items or words.marks or words.find("already"):
        return False
    order = parse_order(words, scene)
    return not order and not is_nameless(order.words) and bool(scene.find(order.words).items)


def _leads_on(parts: list[Clause], names: list[bool], at: int, scene: Scene, *, first: bool) -> bool:
    """Whether a name starts a list whose order comes at its end: "2, 3 and 4 can wait"."""
    end = next((n for n in range(at + 1, min(at + 12, len(parts))) if not names[n]), None)
    if end is None or any(part.joint in ("stop", "joint_then") for part in parts[at + 1 : end + 1]):
        return False
    final = parts[end].words
    if final.starts("order_verb") or not (parts[end].joint == "joint_and" or final.find("every")):
        return False
    order = parse_order(final, scene)
    if not (order or final.find("already")) or not (
        is_nameless(order.words) or scene.find(order.words).items
    ):
        return False
    return first or parts[at].joint != "joint_and" or names[at - 1]


def _is_opening(clause: Clause, following: list[Clause], scene: Scene) -> bool:
    """Whether the words wait for the next piece: "tomorrow, ...", "remind me, ...", "instead of X, ..."."""
    if not following or following[0].joint not in ("joint_comma", "joint_and"):
        return False
    words, after = clause.words, following[0].words
    if words.find("half_said") and not words.find("said_in_full"):
        return True
    if following[0].joint == "joint_and":
        wanted = take_apart(words, scene.situation)
        return bool(wanted.words.find("leans_forward") and after.starts("verb") and not wanted.when)
    wanted = take_apart(words, scene.situation)
    if wanted.words or words.equals("shrug") or limits(words, scene.situation.settings.day_start):
        return False
    spaced = clause.whole.plain[clause.end] == " "
    leads = clause.joint in ("stop", "joint_then") or (
        spaced and not wanted.when.minutes and not scene.revising
    )
    return bool(wanted.lead and not wanted.when) or (leads and not (wanted.lead and clause.start))


def _continues(last: Clause, part: Clause, is_name: bool, scene: Scene) -> bool:
    before, words = last.words, part.words
    # A time may be cut by its own comma: "at 10, tonight".
    if (
        before.cells[-1] in before.marks
        and words.marks
        and not words.without("any_time")
        and not any(m.minutes for m in words.marks)
    ):
        return part.joint == "joint_comma" and not parse_order(before, scene).cues & {"skip", "negated"}
    if words.find("excepting") or (words.find("the_others") and before.find("half_said")):
        return True
    if part.joint == "joint_then":
        return is_name and bool(part.whole[last.end : part.start].find("listed_too"))
    led = parse_order(before, scene)
    if led.cues - {"first"} or (scene.revising and led):
        listed = part.joint == "joint_and" or before.starts("order_verb") or words.find("listed_too")
        doing = words.find("own_order") and not part.whole[last.end : part.start + 1].find("listed_too")
        named = is_name or topic_named(topic_of(words))
        if named and (led.cues & {"skip", "drop"} or scene.find(led.words).items):
            return bool(listed and not doing and not words.starts("order_verb"))
    if is_name and scene.mode == "observation" and part.joint == "joint_and" and not words.find("past"):
        return True
    is_edit = bool(led.cues) and not is_nameless(led.words) and scene.find(led.words).sure
    return (not is_edit or part.joint == "joint_and") and _same_task(before, part, scene, led=is_edit)


def _same_task(before: Phrase, part: Clause, scene: Scene, *, led: bool) -> bool:
    """Tells "buy eggs, milk and bread", which is one task, from "gym, groceries and call Mum".

    `led`: the words before are an order to a card.
    """
    first, second = take_apart(before, scene.situation), take_apart(part.words, scene.situation)
    head, words = first.words.opened(), second.words.opened()
    by_and = part.joint == "joint_and"
    if not words or not head or second.lead not in (None, "intends") or is_mood(words):
        return False
    order = parse_order(part.words, scene)
    if "skip" in order.cues or (
        order and scene.find(order.words).items and (order.cues or order.priority or led)
    ):
        return False
    if limits(part.words, scene.situation.settings.day_start) or (first.when and second.when):
        return False
    listing = bool(head.find("listing"))
    if words.equals("shrug") or words.equals("retract"):
        return False
    if words.find("starts_with_verb") and not (listing and words.equals("also_a_thing")):
        return by_and and bool(words.find("leans_back")) and bool(words.without("filler"))
    if second.lead or words.find("subject") or (second.when and not by_and):
        return False
    if second.priority and part.words.find("statement"):
        return False
    if by_and and not (head.starts("verb") or is_activity(head.text) or head.find("statement") or first.when):
        return True
    if words.find("statement") or (words.starts("errand") and not (first.lead == "reminder" and by_and)):
        return False
    if not head.starts("verb") and resolve(words, scene.items, loose=False).sure:
        return False
    if by_and:
        return listing or bool(head.starts("verb")) or not is_activity(words.text)
    return (
        (listing or first.asked)
        and len(words.plain.split(" and ")[0].split()) <= 3
        and not words.find("has_verb")
    )
