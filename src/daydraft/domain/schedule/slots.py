"""Suggesting a slot that is still ahead and has room."""

import datetime as dt

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.values import Slot
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule.deadlines import is_due_today
from daydraft.domain.time import hours


def assign(ranking: Ranking) -> None:
    """The user's placings come first, then clock deadlines, then preferences. A slot that works is kept."""
    editor, draft = ranking.editor, ranking.editor.draft
    free = draft.free_spans(editor.now)
    if not free:
        return
    spans = {slot: hours.slot_span(draft.date, slot, draft.settings) for slot in hours.SLOTS}
    room = {slot: hours.free_minutes(free, span) for slot, span in spans.items()}
    cards = [card for card in draft.cards if card.to_do and draft.uses_capacity(card)]
    liked = {c.id: ranking.slot_of(editor.candidates[c.key]) for c in cards if c.key in editor.candidates}
    limits = {card.id: clock_deadline(card, editor) for card in cards}
    placed: dict[str, Slot] = {}

    def turn(card: DraftCard) -> tuple[bool, ...]:
        return not _is_placed(card), not limits[card.id], not liked.get(card.id), card.slot == "anytime"

    for card in sorted(cards, key=turn):
        if not _is_placed(card):
            limit = limits[card.id]
            left = {slot: room[slot] for slot in _in_sequence(card, cards, placed)}
            for slot in left if limit else ():
                left[slot] -= hours.free_minutes(
                    free, (max(limit or editor.now, spans[slot][0]), spans[slot][1])
                )
            fitting = [slot for slot in left if left[slot] >= card.to_do]
            wished = [liked.get(other.id) for other in cards if other.key not in placed and other is not card]
            # A clock deadline leaves a slot to those who like it, if another ends well before it.
            roomy = [slot for slot in fitting if slot not in wished and left[slot] >= card.to_do + 60]
            # Work for a clock time that no one slot holds is best begun in the first.
            begun = [slot for slot in left if limit and left[slot] > 0]
            keep = [slot for slot in fitting if slot in (liked.get(card.id), card.slot)]
            options: list[Slot] = [
                *keep,
                *(roomy if limit and any(wished) else []),
                *fitting,
                *begun,
                "anytime",
            ]
            card.slot = options[0]
        placed[card.key] = card.slot
        if card.slot in room:
            room[card.slot] -= card.to_do


def _is_placed(card: DraftCard) -> bool:
    return card.status == "accepted" or card.start is not None or "slot" in card.edited


def clock_deadline(card: DraftCard, editor: DraftEditor) -> dt.datetime | None:
    """The time later on its day by which it, or what it unlocks, is due."""
    known = card.key in editor.candidates and "due" not in card.edited
    due = editor.candidates[card.key].deadline if known else card.due
    return due if isinstance(due, dt.datetime) and is_due_today(due, editor) else None


def _in_sequence(card: DraftCard, cards: list[DraftCard], placed: dict[str, Slot]) -> tuple[Slot, ...]:
    """The slots that keep it after its prerequisites and before what it unlocks."""

    def places(keys: list[str]) -> list[int]:
        return [hours.SLOTS.index(placed[key]) for key in keys if placed.get(key) in hours.SLOTS]

    earliest = max(places(list(card.after)), default=0)
    latest = min(places([other.key for other in cards if card.key in other.after]), default=len(hours.SLOTS))
    return hours.SLOTS[earliest : latest + 1]
