"""Reads a clause that speaks of a known task in other words than its title: a second, looser look.

It comes after the exact readings and before new tasks, so that such a clause makes no duplicate.
"""

from daydraft.language.rules.orders import Order, carry_out, parse_order
from daydraft.language.rules.phrase import Phrase
from daydraft.language.rules.scene import Scene
from daydraft.language.rules.targets import Item, mentioned
from daydraft.language.rules.when import When


def read_mention(clause: Phrase, scene: Scene) -> bool:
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
    rest = rest.without("filler").without("and")
    if not acts and not any(_is_an_errand_about(i, clause) for i in items):
        rest = rest.without("loose")
    if not rest:
        return bool(order or not scene.revising) and carry_out(order, items, clause, scene)
    # "The call with Mum always runs to 45 minutes": of a remark, only a length, a deadline or a priority is an order.
    if (
        items[1:]
        or not clause.find("statement")
        or not clause.find("lasts")
        or clause.find("negative")
        or clause.find("own_action")
    ):
        return False
    if order.cues or order.when.date not in (None, scene.situation.date) or clause.find("narrates"):
        return False
    told = Order(order.words, When(minutes=order.when.minutes, due=order.when.due), priority=order.priority)
    return bool(told) and carry_out(told, items, clause, scene)


def _is_an_errand_about(item: Item, clause: Phrase) -> bool:
    """The dentist's appointment is not the task "Call the dentist"."""
    return bool(Phrase.literal(item.plain).find("about_it") and clause.find("event"))
