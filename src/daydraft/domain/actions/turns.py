"""The steps of a whole turn on a draft: plan, revise, adjust to progress, and finalize."""

from daydraft.domain.actions import (
    accepted,
    decisions,
    edits,
    lasting,
    merging,
    model_picks,
    operations,
    questions,
)
from daydraft.domain.actions.catch_up import release_cards
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.actions.refs import key_of, resolve
from daydraft.domain.explain.reasons import own_reason, reason_for, titles
from daydraft.domain.explain.warnings import warnings
from daydraft.domain.explain.why import left_out
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.keys import template_key
from daydraft.domain.models.operations import ChooseOption, Edit, Pick
from daydraft.domain.models.reading import Reading, Wishes
from daydraft.domain.pool.build_pool import find_same_task
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.wishes import gather_wishes, merged, topic_of
from daydraft.domain.schedule import fit, risks, slots
from daydraft.domain.schedule.day_builder import cards_allowed
from daydraft.domain.schedule.order import put_in_order
from daydraft.domain.schedule.select import add_if_room, choose


def plan(editor: DraftEditor, reading: Reading) -> None:
    """Choose afresh. Decided cards and the user's edits stay, and a card chosen again keeps its id."""
    release_cards(editor)
    reading = _apply_wishes(editor, _take_answers(editor, reading))
    # These are about the cards that are yet to be chosen.
    afterwards = [
        edit for edit in reading.edits if getattr(edit, "ref", None) == "all" or edit.op == "inquire"
    ]
    _apply_operations(
        editor, reading.model_copy(update={"edits": [e for e in reading.edits if e not in afterwards]})
    )
    _choose_afresh(editor, reading)
    operations.apply_all(editor, afterwards)
    if editor.draft.available(editor.now):
        editor.draft.review = []


def mention_unaccepted(editor: DraftEditor) -> None:
    """Name what the user typed into an earlier draft of this day, if this one has no card for it."""
    # One that is a candidate and has no card is among the left-out.
    typed = [task for task in editor.snapshot.unaccepted if task.created_on == editor.draft.date]
    missing = [task.title for task in typed if not editor.card_titled(task.title)]
    if missing:
        editor.warn("unaccepted", "warn.unaccepted", titles=titles(missing, len(missing), editor))


def revise(editor: DraftEditor, reading: Reading) -> None:
    """Apply an instruction or an observation, changing no more than it calls for."""
    draft, reading = editor.draft, _take_answers(editor, reading)
    earlier, room, allowed = draft.wishes, draft.available(editor.now), cards_allowed(draft)
    reading = _apply_operations(editor, _apply_wishes(editor, reading))
    _apply_topics(editor, reading)
    wishes = draft.wishes
    is_longer = any(edit.op == "work" for edit in reading.edits) and draft.available(editor.now) > room
    if reading.picks or is_longer or (wishes.focus, wishes.only) != (earlier.focus, earlier.only):
        _choose_afresh(editor, reading)
        return
    fit.set_locked_items(editor)
    if draft.available(editor.now) < room or cards_allowed(draft) < allowed:
        fit.trim(editor, draft.available(editor.now))
    chose_what_goes = reading.engine == "model" and any(edit.op == "drop" for edit in reading.edits)
    if reading.wishes.energy == "low" and not chose_what_goes:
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
    fit.clear_day_off(editor)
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
    assess(editor, ranking)
    lasting.propose_habits(editor)
    merging.offer_merge(editor)


def assess(editor: DraftEditor, ranking: Ranking | None = None) -> None:
    """Work out the left-out list, the warnings and the outlook for the cards as they stand."""
    ranking = ranking or Ranking(editor)
    slots.note_deadlines(editor)
    projection = risks.project_draft(editor)
    editor.draft.left_out = left_out(ranking, projection)
    editor.draft.warnings = warnings(ranking, projection)
    editor.draft.outlook = risks.outlook(editor, projection)


def _choose_afresh(editor: DraftEditor, reading: Reading) -> None:
    draft = editor.draft
    picks, skips = _by_key(editor, reading.picks or []), _by_key(editor, reading.skips)
    draft.passed_over = {
        key: skip.reason or editor.say("out.not_chosen") for key, skip in skips.items() if key not in picks
    }
    for card in [card for card in draft.cards if card.is_suggestion]:
        editor.remove(card)
    fit.set_locked_items(editor)
    if reading.picks is not None and (picks or not reading.picks):
        model_picks.place(editor, reading, picks, skips)
        return
    choose(editor)
    if draft.all_wishes.energy == "low":
        fit.lighten(editor)
        fit.drop_blocked_picks(editor)


def _by_key(editor: DraftEditor, picks: list[Pick]) -> dict[str, Pick]:
    found: dict[str, Pick] = {}
    for pick in picks:
        key = key_of(editor, resolve(editor, pick.ref) or "")
        if key in editor.candidates or editor.card_for(key):
            found.setdefault(
                key, pick.model_copy(update={"ref": key, "reason": own_reason(editor, pick.reason, key)})
            )
        elif template := next((t for t in editor.snapshot.templates if template_key(t.id) == key), None):
            items = (find_same_task(item.title, list(editor.candidates.values())) for item in template.items)
            found |= {item.key: Pick(ref=item.key, reason=pick.reason) for item in items if item}
        elif not any(key == stored for stored, _, _ in editor.snapshot.stored()):
            editor.refuse(pick.reason or pick.ref, Refused("unknown_ref", ref=pick.ref))
    return found


def _fill(editor: DraftEditor, reading: Reading) -> None:
    count = len(editor.draft.cards)
    swapped = sum(edit.op == "drop" for edit in reading.edits) if reading.fill else 0
    choose(editor, most=swapped or None)
    if reading.fill and len(editor.draft.cards) == count:
        editor.warn("no_room", "warn.nothing_fits")


def _take_answers(editor: DraftEditor, reading: Reading) -> Reading:
    """Apply the options chosen in words. It comes first, so that no answer confirms its own proposal."""
    was_confirmed, open_ids = editor.confirmed, {question.id for question in editor.draft.questions}
    for answer in (edit for edit in reading.edits if isinstance(edit, ChooseOption)):
        try:
            if answer.question not in open_ids:
                raise DaydraftError("invalid_input", editor.say("question.gone", id=answer.question))
            revise(editor, questions.take_answer(editor, answer.question, answer.option))
        except DaydraftError as error:
            editor.refuse(answer.quote, Refused("invalid", cause=error))
        editor.confirmed = was_confirmed
    return reading.model_copy(update={"edits": [edit for edit in reading.edits if edit.op != "answer"]})


def _apply_operations(editor: DraftEditor, reading: Reading) -> Reading:
    applied = operations.apply_all(editor, reading.edits)
    editor.notices += reading.notices
    for question in reading.questions:
        questions.add(editor, question)
    editor.replies += filter(None, [reading.reply])
    return reading.model_copy(update={"edits": applied})


def _apply_wishes(editor: DraftEditor, reading: Reading) -> Reading:
    """Return the reading with only its other operations left."""
    draft = editor.draft
    reading = gather_wishes(reading, draft.wishes, editor.snapshot.manual)
    draft.wishes = merged(
        draft.wishes, reading.wishes, [n for n in reading.lifted if n in Wishes.model_fields]
    )
    if reading.wishes.max_minutes is not None:
        draft.spent_before_limit = draft.spent
    return reading


def _apply_topics(editor: DraftEditor, reading: Reading) -> None:
    """Apply a new wish about a topic or the evening to the existing cards."""
    draft, wishes = editor.draft, reading.wishes
    named = {edit.ref for edit in reading.card_edits if edit.op != "drop"} | accepted.asked_about(editor)
    for card in [
        card for card in draft.cards if card.status != "dismissed" and not {card.id, card.key} & named
    ]:
        if topic_of(card, wishes.avoid) and card.date == draft.date and card.progress != "done":
            decisions.dismiss(editor, card)
        elif (topic := topic_of(card, wishes.slots)) and decisions.check_editable(editor, card):
            edits.change(editor, card, Edit(op="change", slot=wishes.slots[topic]))
    if wishes.stop_at is not None:
        ranking = Ranking(editor)
        for card in [card for card in draft.cards if card.is_suggestion and card.key in editor.candidates]:
            if ranking.unwanted(editor.candidates[card.key]):
                editor.remove(card)
