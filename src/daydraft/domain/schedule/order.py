"""The order in which cards are shown."""

import datetime as dt
from enum import IntEnum

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.schedule.deadlines import is_due_today
from daydraft.domain.time.clock import minutes_between


class SortBand(IntEnum):
    """Bands of the order in which cards are shown."""

    DUE_TODAY = 1_000
    ASKED = 2_000
    NEEDED = 3_000
    RANKED = 4_000
    ANOTHER_DAY = 6_000


def due_today_sort_key(due: dt.date | None, weight: int, editor: DraftEditor) -> float | None:
    """Clock times first, the soonest at the top."""
    if not is_due_today(due, editor):
        return None
    if isinstance(due, dt.datetime):
        return SortBand.DUE_TODAY + minutes_between(editor.draft.at(editor.settings.day_start), due) / 10
    return SortBand.DUE_TODAY + 500 - weight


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

    for card in sorted(draft.cards, key=lambda c: c.sort_key + (c.date != draft.date) * SortBand.ANOTHER_DAY):
        visit(card)
    draft.cards = ordered
