"""Whole turns on a draft: planning it, revising it, following the day, and settling it afterwards."""

from collections.abc import Callable

from daydraft.domain import deciding, editing, fitting, observing, risks, slots
from daydraft.domain.choosing import cards_allowed, choose, offer
from daydraft.domain.desk import Desk
from daydraft.domain.explaining import left_out
from daydraft.domain.ordering import put_in_order
from daydraft.domain.ranking import Ranking
from daydraft.domain.reading import Edit, Reading, Wishes
from daydraft.domain.reasons import reason_for
from daydraft.domain.warning import warnings
from daydraft.domain.wishes import merged, topic_of

_OBSERVATIONS = ("start", "done", "block", "overrun")


def plan(desk: Desk, reading: Reading) -> None:
    """Choose afresh. Decided cards and the user's edits stay, and a card chosen again keeps its id."""
    _follow_the_tasks(desk)
    _wish(desk, reading)
    for edit in reading.edits:
        if edit.op not in _OBSERVATIONS:
            editing.apply(desk, edit)
    desk.notices += reading.notices
    _choose_afresh(desk, reading)
    if desk.draft.available(desk.now):
        desk.draft.review = []


def revise(desk: Desk, reading: Reading, remedy_for: Callable[[str], str]) -> None:
    """Apply an instruction or an observation, changing no more than it calls for."""
    draft = desk.draft
    earlier, room, allowed = draft.wishes, draft.available(desk.now), cards_allowed(draft)
    _wish(desk, reading)
    for edit in reading.edits:
        if edit.op in _OBSERVATIONS:
            _observe(desk, edit, remedy_for)
        else:
            editing.apply(desk, edit)
    desk.notices += reading.notices
    _apply_topics(desk, reading)
    wishes = draft.wishes
    if (wishes.focus, wishes.only) != (earlier.focus, earlier.only):
        _choose_afresh(desk, Reading())
        return
    fitting.lock(desk)
    if draft.available(desk.now) < room or cards_allowed(draft) < allowed:
        fitting.trim(desk, draft.available(desk.now))
    if reading.wishes.energy == "low":
        fitting.lighten(desk)
    roomier = draft.available(desk.now) > room or cards_allowed(draft) > allowed
    if reading.fill or reading.lifted or roomier or reading.wishes.energy in ("normal", "high"):
        _fill(desk, reading)


def propose(desk: Desk, over_before: int = 0) -> None:
    """After something happened: offer what it unlocked, or one thing for the time that it freed.

    Picks make way only for time lost in this turn, not for the minutes that the day was `over_before`.
    """
    draft = desk.draft
    fitting.lock(desk)
    fitting.trim(desk, draft.available(desk.now) + over_before)
    fitting.drop_orphans(desk)
    finished = {
        card.key: card for card in draft.cards if card.progress == "done" and card.id in desk.observed
    }
    unlocked = {
        key: finished[first]
        for key, firsts in desk.snapshot.waits.items()
        for first in firsts
        if first in finished and key in desk.candidates and not desk.candidates[key].waits
    }
    known = {card.id for card in draft.cards}
    offer(desk, unlocked)
    stopped = [
        card for card in draft.cards if card.id in desk.observed and card.progress in ("done", "blocked")
    ]
    waiting = any(
        card.status == "editable" and card.date == draft.date and not card.asked for card in draft.cards
    )
    freed = any(card.spent < card.minutes for card in stopped) or not draft.planned()
    if stopped and freed and not waiting and draft.all_wishes.energy != "low":
        choose(desk, most=1)
    for card in draft.cards:
        if card.id not in known:
            card.replanned = True
            if card.key in unlocked:
                card.worded = desk.say("fact.unlocked", title=unlocked[card.key].title)


def settle(desk: Desk) -> None:
    """Bring slots, order, reasons, warnings and the left-out list in line with the cards."""
    draft = desk.draft
    fitting.lock(desk)
    available = draft.available(desk.now)
    own = sum(card.to_do for card in draft.cards if card.is_planners and draft.uses_capacity(card))
    if own > available:
        fitting.trim(desk, available)
    put_in_order(draft)
    desk.number_new_cards()
    ranking = Ranking(desk)
    slots.assign(ranking)
    for card in draft.cards:
        if card.status == "editable" or not card.reason:
            card.reason = reason_for(card, ranking)
    review(desk, ranking)


def review(desk: Desk, ranking: Ranking) -> None:
    projection = risks.as_drafted(desk)
    desk.draft.left_out = left_out(ranking, projection)
    desk.draft.warnings = warnings(ranking, projection)
    desk.draft.outlook = risks.outlook(desk, projection)


def _choose_afresh(desk: Desk, reading: Reading) -> None:
    draft = desk.draft
    for card in [card for card in draft.cards if card.is_planners]:
        desk.remove(card)
    for pick in reading.picks:
        candidate = desk.candidates.get(pick.ref)
        if candidate and candidate.guessed and pick.minutes:
            candidate.minutes = pick.minutes
    fitting.lock(desk)
    choose(desk, reading.picks, reading.skips)
    if draft.all_wishes.energy == "low":
        fitting.lighten(desk)
        fitting.drop_orphans(desk)
    draft.passed_over = {skip.ref: skip.reason for skip in reading.skips[:20] if skip.reason}


def _fill(desk: Desk, reading: Reading) -> None:
    count = len(desk.draft.cards)
    swapped = sum(edit.op == "drop" for edit in reading.edits) if reading.fill else 0
    choose(desk, reading.picks, most=swapped or None)
    if reading.fill and len(desk.draft.cards) == count:
        desk.warn("no_room", "warn.nothing_fits")


def _wish(desk: Desk, reading: Reading) -> None:
    draft = desk.draft
    draft.wishes = merged(
        draft.wishes, reading.wishes, [n for n in reading.lifted if n in Wishes.model_fields]
    )
    if reading.wishes.max_minutes is not None:
        draft.spent_before_limit = draft.spent


def _apply_topics(desk: Desk, reading: Reading) -> None:
    """A new wish about a topic or the evening reaches the cards that are there already."""
    draft, wishes = desk.draft, reading.wishes
    named = {edit.ref for edit in reading.edits if edit.op != "drop"}
    for card in [
        card for card in draft.cards if card.status != "dismissed" and not {card.id, card.key} & named
    ]:
        if topic_of(card, wishes.avoid) and card.date == draft.date and card.progress != "done":
            deciding.dismiss(desk, card)
        elif (topic := topic_of(card, wishes.slots)) and deciding.is_editable(desk, card):
            editing.change(desk, card, Edit(op="change", slot=wishes.slots[topic]))
    if wishes.stop_at is not None:
        ranking = Ranking(desk)
        for card in [card for card in draft.cards if card.is_planners and card.key in desk.candidates]:
            if ranking.unwanted(desk.candidates[card.key]):
                desk.remove(card)


def _observe(desk: Desk, edit: Edit, remedy_for: Callable[[str], str]) -> None:
    card, candidate = editing.card_of(desk, edit), desk.candidates.get(edit.ref or "")
    if card is None and candidate and edit.op != "overrun":
        card = editing.ask_for(desk, candidate)
    if edit.op == "overrun":
        observing.overrun(desk, card, edit.minutes or 30, edit.title)
    elif card is None:
        return
    elif edit.op == "start":
        observing.start(desk, card)
    elif edit.op == "done":
        observing.done(desk, card, edit.minutes)
    else:
        reason = edit.reason or desk.say("note.blocked")
        observing.block(desk, card, reason, remedy_for(edit.reason) if edit.reason else "")


def _follow_the_tasks(desk: Desk) -> None:
    """Catch up with what was finished, renamed or removed elsewhere since the last turn."""
    for card in [card for card in desk.draft.cards if card.task_id and card.status != "dismissed"]:
        task = desk.snapshot.task(card.task_id, card.plan_id)
        candidate = desk.candidates.get(card.key)
        if card.status == "accepted":
            if task and not task.is_open and card.progress != "done":
                finished = task.status == "completed"
                card.progress, card.started = "done", None
                card.note = "" if finished else desk.say("note.closed")
                desk.record(card, "done" if finished else None)
        elif candidate is None:
            desk.remove(card)
        else:
            card.after = candidate.waits
            for name in {"title", "priority", "due"} - set(card.edited):
                setattr(card, name, getattr(candidate, name))
