"""Slots and clock deadlines. A slot that the user wishes for steers the blocks; any other follows them."""

import datetime as dt

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule import blocks
from daydraft.domain.schedule.deadlines import is_due_today
from daydraft.domain.time import hours


def assign(ranking: Ranking) -> None:
    editor, draft = ranking.editor, ranking.editor.draft
    note_deadlines(editor)
    cards = [c for c in blocks.live_cards(draft) if draft.is_in_working_hours(c) and not _is_placed(c)]
    for card in (card for card in cards if card.slot == "anytime" or card.slot_follows_block):
        liked = ranking.slot_of(editor.candidates[card.key]) if card.key in editor.candidates else None
        if liked and liked != "anytime" and not hours.is_outside(draft.date, liked, None, draft.settings):
            card.slot, card.slot_follows_block = liked, False
        else:
            card.slot_follows_block = True
    table = blocks.lay_out(draft, editor.now)
    draft.blocks = blocks.movable_pieces(table)
    for card in cards:
        starts = (blocks.moment_of(start, draft) for start, _ in table.layout.get(card.id, ()))
        found = [hours.slot_at(start, draft.date, draft.settings) for start in starts]
        is_inside = not any(hours.is_outside(draft.date, slot, None, draft.settings) for slot in found)
        if (card.slot_follows_block or card.slot not in found[:1]) and (found or table.gaps) and is_inside:
            card.slot, card.slot_follows_block = found[0] if len(set(found)) == 1 else "anytime", True


def note_deadlines(editor: DraftEditor) -> None:
    """Keep on each card the clock deadline that its blocks work to."""
    for card in blocks.live_cards(editor.draft):
        card.finish_by = clock_deadline(card, editor)


def _is_placed(card: DraftCard) -> bool:
    return card.status == "accepted" or card.start is not None or "slot" in card.edited


def clock_deadline(card: DraftCard, editor: DraftEditor) -> dt.datetime | None:
    """The time later on its day by which it, or what it unlocks, is due."""
    known = card.key in editor.candidates and "due" not in card.edited
    due = editor.candidates[card.key].deadline if known else card.due
    return due if isinstance(due, dt.datetime) and is_due_today(due, editor) else None
