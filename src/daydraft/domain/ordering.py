"""The order in which cards are shown."""

import datetime as dt
from enum import IntEnum

from daydraft.domain.clock import minutes_between
from daydraft.domain.deadlines import is_due_today
from daydraft.domain.desk import Desk
from daydraft.domain.draft import Draft, DraftCard


class Pressure(IntEnum):
    """Bands of the order in which cards are shown."""

    DUE_TODAY = 1_000
    ASKED = 2_000
    NEEDED = 3_000
    RANKED = 4_000
    ANOTHER_DAY = 6_000


def due_today_pressure(due: dt.date | None, weight: int, desk: Desk) -> float | None:
    """Clock times first, the soonest at the top."""
    if not is_due_today(due, desk):
        return None
    if isinstance(due, dt.datetime):
        return Pressure.DUE_TODAY + minutes_between(desk.draft.at(desk.settings.day_start), due) / 10
    return Pressure.DUE_TODAY + 500 - weight


def put_in_order(draft: Draft) -> None:
    """Most pressing first, and a prerequisite before what it unlocks."""
    by_key = {card.key: card for card in draft.cards}
    ordered: list[DraftCard] = []
    seen: set[str] = set()

    def visit(card: DraftCard) -> None:
        if card.id not in seen:
            seen.add(card.id)
            for key in card.after:
                if key in by_key:
                    visit(by_key[key])
            ordered.append(card)

    for card in sorted(draft.cards, key=lambda c: c.pressure + (c.date != draft.date) * Pressure.ANOTHER_DAY):
        visit(card)
    draft.cards = ordered
