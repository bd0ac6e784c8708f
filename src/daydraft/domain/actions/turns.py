"""The steps of a whole turn on a draft: plan, revise, adjust to progress, and finalize."""

from collections.abc import Callable

from daydraft.domain.actions import decisions, edits, progress, questions
from daydraft.domain.actions.catch_up import release_cards
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.explain.reasons import reason_for, titles
from daydraft.domain.explain.warnings import warnings
from daydraft.domain.explain.why import left_out
from daydraft.domain.models.reading import Edit, Reading, Wishes
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.wishes import merged, topic_of
from daydraft.domain.schedule import fit, risks, slots
from daydraft.domain.schedule.day_builder import cards_allowed
from daydraft.domain.schedule.order import put_in_order
from daydraft.domain.schedule.select import add_if_room, choose

_OBSERVATIONS = ("start", "done", "block", "overrun")


def plan(editor: DraftEditor, reading: Reading) -> None:
    """Choose afresh. Decided cards and the user's edits stay, and a card chosen again keeps its id."""
    release_cards(editor)
    _apply_wishes(editor, reading)
    for edit in reading.edits:
        if edit.op not in _OBSERVATIONS:
            edits.apply(editor, edit)
    editor.notices += reading.notices
    for question in reading.questions:
        questions.add(editor, question)
    _choose_afresh(editor, reading)
    if editor.draft.available(editor.now):
        editor.draft.review = []


def mention_unaccepted(editor: DraftEditor) -> None:
    """Name what the user typed into an earlier draft, if this one has no card for it."""
    missing = [task.title for task in editor.snapshot.unaccepted if not editor.card_titled(task.title)]
    if missing:
        editor.warn("unaccepted", "warn.unaccepted", titles=titles(missing, len(missing), editor))


def revise(editor: DraftEditor, reading: Reading, remedy_for: Callable[[str], str]) -> None:
    """Apply an instruction or an observation, changing no more than it calls for."""
    draft = editor.draft
    earlier, room, allowed = draft.wishes, draft.available(editor.now), cards_allowed(draft)
    _apply_wishes(editor, reading)
    for edit in reading.edits:
        if edit.op in _OBSERVATIONS:
            _apply_progress(editor, edit, remedy_for)
        else:
            edits.apply(editor, edit)
    editor.notices += reading.notices
    for question in reading.questions:
        questions.add(editor, question)
    _apply_topics(editor, reading)
    wishes = draft.wishes
    if (wishes.focus, wishes.only) != (earlier.focus, earlier.only):
        _choose_afresh(editor, Reading())
        return
    fit.set_locked_items(editor)
    if draft.available(editor.now) < room or cards_allowed(draft) < allowed:
        fit.trim(editor, draft.available(editor.now))
    if reading.wishes.energy == "low":
        fit.lighten(editor)
    roomier = draft.available(editor.now) > room or cards_allowed(draft) > allowed
    if reading.fill or reading.lifted or roomier or reading.wishes.energy in ("normal", "high"):
        _fill(editor, reading)


def adjust_after_progress(editor: DraftEditor, over_before: int = 0) -> None:
    """Suggest what the progress unlocked, or one task for the time that it freed.

    Suggestions are trimmed only for time lost in this turn, not for the minutes in `over_before`.
    """
    draft = editor.draft
    fit.set_locked_items(editor)
    fit.trim(editor, draft.available(editor.now) + over_before)
    fit.drop_blocked_picks(editor)
    finished = {
        card.key: card for card in draft.cards if card.progress == "done" and card.id in editor.observed
    }
    unlocked = {
        key: finished[first]
        for key, firsts in editor.snapshot.waits.items()
        for first in firsts
        if first in finished and key in editor.candidates and not editor.candidates[key].waits
    }
    known = {card.id for card in draft.cards}
    add_if_room(editor, unlocked)
    stopped = [
        card for card in draft.cards if card.id in editor.observed and card.progress in ("done", "blocked")
    ]
    waiting = any(
        card.status == "editable" and card.date == draft.date and not card.asked for card in draft.cards
    )
    freed = any(card.spent < card.minutes for card in stopped) or not draft.planned()
    if stopped and freed and not waiting and draft.all_wishes.energy != "low":
        choose(editor, most=1)
    for card in draft.cards:
        if card.id not in known:
            card.replanned = True
            if card.key in unlocked:
                card.custom_reason = editor.say("fact.unlocked", title=unlocked[card.key].title)


def finalize(editor: DraftEditor) -> None:
    """Bring slots, order, reasons, warnings and the left-out list in line with the cards."""
    draft = editor.draft
    fit.set_locked_items(editor)
    available = draft.available(editor.now)
    own = sum(card.to_do for card in draft.cards if card.is_suggestion and draft.uses_capacity(card))
    if own > available:
        fit.trim(editor, available)
    put_in_order(draft)
    editor.number_new_cards()
    ranking = Ranking(editor)
    slots.assign(ranking)
    for card in draft.cards:
        if card.status == "editable" or not card.reason:
            card.reason = reason_for(card, ranking)
    review(editor, ranking)


def review(editor: DraftEditor, ranking: Ranking) -> None:
    projection = risks.project_draft(editor)
    editor.draft.left_out = left_out(ranking, projection)
    editor.draft.warnings = warnings(ranking, projection)
    editor.draft.outlook = risks.outlook(editor, projection)


def _choose_afresh(editor: DraftEditor, reading: Reading) -> None:
    draft = editor.draft
    for card in [card for card in draft.cards if card.is_suggestion]:
        editor.remove(card)
    for pick in reading.picks:
        candidate = editor.candidates.get(pick.ref)
        if candidate and candidate.guessed and pick.minutes:
            candidate.minutes = pick.minutes
    fit.set_locked_items(editor)
    choose(editor, reading.picks, reading.skips)
    if draft.all_wishes.energy == "low":
        fit.lighten(editor)
        fit.drop_blocked_picks(editor)
    draft.passed_over = {skip.ref: skip.reason for skip in reading.skips[:20] if skip.reason}


def _fill(editor: DraftEditor, reading: Reading) -> None:
    count = len(editor.draft.cards)
    swapped = sum(edit.op == "drop" for edit in reading.edits) if reading.fill else 0
    choose(editor, reading.picks, most=swapped or None)
    if reading.fill and len(editor.draft.cards) == count:
        editor.warn("no_room", "warn.nothing_fits")


def _apply_wishes(editor: DraftEditor, reading: Reading) -> None:
    draft = editor.draft
    draft.wishes = merged(
        draft.wishes, reading.wishes, [n for n in reading.lifted if n in Wishes.model_fields]
    )
    if reading.wishes.max_minutes is not None:
        draft.spent_before_limit = draft.spent


def _apply_topics(editor: DraftEditor, reading: Reading) -> None:
    """Apply a new wish about a topic or the evening to the existing cards."""
    draft, wishes = editor.draft, reading.wishes
    named = {edit.ref for edit in reading.edits if edit.op != "drop"}
    for card in [
        card for card in draft.cards if card.status != "dismissed" and not {card.id, card.key} & named
    ]:
        if topic_of(card, wishes.avoid) and card.date == draft.date and card.progress != "done":
            decisions.dismiss(editor, card)
        elif (topic := topic_of(card, wishes.slots)) and decisions.is_editable(editor, card):
            edits.change(editor, card, Edit(op="change", slot=wishes.slots[topic]))
    if wishes.stop_at is not None:
        ranking = Ranking(editor)
        for card in [card for card in draft.cards if card.is_suggestion and card.key in editor.candidates]:
            if ranking.unwanted(editor.candidates[card.key]):
                editor.remove(card)


def _apply_progress(editor: DraftEditor, edit: Edit, remedy_for: Callable[[str], str]) -> None:
    card, candidate = edits.card_of(editor, edit), editor.candidates.get(edit.ref or "")
    if (
        card is None
        and candidate
        and edit.op == "done"
        and progress.was_done_today(editor, candidate, edit.minutes is not None)
    ):
        return
    if card is None and candidate and edit.op != "overrun":
        card = edits.add_requested_card(editor, candidate)
    if edit.op == "overrun":
        progress.overrun(editor, card, edit.minutes or 30, edit.title)
    elif card is None:
        return
    elif edit.op == "start":
        progress.start(editor, card)
    elif edit.op == "done":
        progress.done(editor, card, edit.minutes)
    else:
        reason = edit.reason or editor.say("note.blocked")
        progress.block(editor, card, reason, remedy_for(edit.reason) if edit.reason else "")
