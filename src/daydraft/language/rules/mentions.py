"""Reads a clause that speaks of a known task in other words than its title: a second, looser look.

It comes after the exact readings and before new tasks, so that such a clause makes no duplicate.
"""

from daydraft.language.rules.cues import Order, parse_order
from daydraft.language.rules.items import Item
from daydraft.language.rules.nearby import mentioned, only_mentioned
from daydraft.language.rules.orders import carry_out
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene
from daydraft.language.rules.targets import topic_of
from daydraft.language.rules.when import When


def read_mention(clause: Phrase, scene: Scene) -> bool:
    """The whole clause, or else the clause without the reason that is attached to it."""
    if clause.find("whereabouts"):
        return False
    if _read(clause, scene):
        return True
    shorter = clause.without("attendant")
    if shorter != clause and _read(shorter, scene):
        return True
    shorter = clause.without("reason_first")
    return shorter != clause and bool(parse_order(shorter, scene).cues) and _read(shorter, scene)


def _read(clause: Phrase, scene: Scene) -> bool:
    order = parse_order(clause, scene)
    items, rest = mentioned(order.words, scene.items)
    if not items or order.scope or (items[1:] and not (order.words.find("and") or order.words.find("every"))):
        return False
    words = order.words.opened()
    acts = words.find("own_action") and rest.plain[:1] == words.plain[:1]
    rest = rest.without("filler", "and")
    if not acts and not any(_is_an_errand_about(item, clause) for item in items):
        rest = rest.without("loose")
    if not rest:
        # A brief raises what it names, but "the car's in the shop" does not ask for the car insurance.
        raises = not scene.revising and (not clause.find("statement") or clause.find("wanting"))
        return bool(order or raises) and carry_out(order, items, clause, scene)
    told = None if items[1:] else _told_by_remark(order, items, clause, scene)
    return bool(told and carry_out(told, items, clause, scene))


def _told_by_remark(order: Order, items: list[Item], clause: Phrase, scene: Scene) -> Order | None:
    """What "the call with Mum always runs to 45 minutes" settles. A day in a remark moves nothing."""
    if clause.find("negative") or clause.find("narrates"):
        return None
    if clause.find("is_free_at"):
        return Order(order.words, order.when)
    about = clause.find("lasts") if clause.find("statement") and not clause.find("own_action") else None
    if not about or order.cues or order.when.is_not_on(scene.situation.date):
        return None
    subject = clause.group(about, "subject").without("any_time")
    if not only_mentioned(subject, items, "loose"):
        return None
    return Order(order.words, When(minutes=order.when.minutes, due=order.when.due), priority=order.priority)


def read_topic_slot(clause: Phrase, scene: Scene) -> bool:
    """Reads "admin in the afternoon", of a kind that several tasks are."""
    if not any(mark.part for mark in clause.marks):
        return False
    order = parse_order(clause, scene)
    topic, when = topic_of(order.words), order.when
    if not when.slot or when.minutes or when.is_not_on(scene.situation.date) or order.cues or order.priority:
        return False
    if order.words.find("just_one") or (order.words.find("definite") and not order.words.find("group")):
        return False
    if not scene.knows(topic) or sum(item.is_about(topic) for item in scene.items) < 2:
        return False
    scene.wish(slots={topic: when.slot})
    return True


def _is_an_errand_about(item: Item, clause: Phrase) -> bool:
    """The dentist's appointment is not the task "Call the dentist"."""
    return bool(Phrase.literal(item.plain).find("about_it") and clause.find("event"))
