"""Applying what the user asked for. Whoever read the words, only editable cards change here."""

import datetime as dt

from daydraft.domain.actions import decisions
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import WEIGHT, Candidate
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.keys import template_key, title_key
from daydraft.domain.models.operations import Edit
from daydraft.domain.models.values import DAY_MINUTES
from daydraft.domain.pool.build_pool import find_same_task
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule import durations
from daydraft.domain.schedule.order import SortBand, due_today_sort_key
from daydraft.domain.text.topics import identity
from daydraft.domain.time import hours
from daydraft.domain.time.clock import local

_MOST_EXCLUDED = 100


def apply(editor: DraftEditor, edit: Edit) -> None:
    card = card_of(editor, edit.ref)
    if edit.op == "add" or (card is None and edit.op in ("change", "first", "accept")):
        card = add(editor, edit)
    if edit.op == "add":
        return
    candidate = editor.candidates.get(edit.ref or "")
    if card is None and candidate and edit.op == "drop":
        exclude(editor, candidate.key, edit.reason)
    elif edit.op == "snooze" and edit.date and edit.date > editor.draft.date and (card or candidate):
        decisions.snooze(
            editor, card or add_requested_card(editor, editor.candidates[edit.ref or ""]), edit.date
        )
    elif card is None:
        return
    elif edit.op in ("drop", "snooze"):
        decisions.dismiss(editor, card)
    elif edit.op == "accept":
        decisions.accept(editor, card)
    elif card.status == "dismissed":
        editor.warn("not_understood", "warn.dismissed", card)
    elif decisions.check_editable(editor, card):
        change(editor, card, edit)


def card_of(editor: DraftEditor, ref: str | None) -> DraftCard | None:
    return next((card for card in editor.draft.cards if ref in (card.id, card.key)), None)


def exclude(editor: DraftEditor, key: str, reason: str = "") -> None:
    editor.draft.excluded = dict([*editor.draft.excluded.items(), (key, reason)][-_MOST_EXCLUDED:])


def add(editor: DraftEditor, edit: Edit) -> DraftCard | None:
    """Return the card for something the user names, adding a card or a new task as needed."""
    template = next((t for t in editor.snapshot.templates if template_key(t.id) == edit.ref), None)
    if template:
        for item in template.items:
            card = editor.card_titled(item.title)
            if card is None or card.status == "editable":
                add(editor, Edit(op="add", title=item.title, date=edit.date))
        return None
    card, candidate = card_of(editor, edit.ref), editor.candidates.get(edit.ref or "")
    if card is None and candidate is None:
        if edit.ref or not edit.title:
            return None
        title = edit.title
        card, candidate = editor.card_titled(title), find_same_task(title, list(editor.candidates.values()))
        card = card or (editor.card_for(candidate.key) if candidate else None)
        edit = edit.model_copy(update={"title": None}) if card or candidate else edit
        meetings = [
            event.title for event in editor.snapshot.events if identity(event.title) == identity(title)
        ]
        if card is None and candidate is None and meetings and edit.date in (None, editor.draft.date):
            editor.warn("already_locked", "warn.locked", title=meetings[0])
            return None
    if card is None and candidate and candidate.hold in ("fixed", "in_progress"):
        editor.warn("already_locked", "warn.locked", title=candidate.title)
        return None
    card = card or add_requested_card(editor, candidate or _add_new_task(editor, edit))
    if card.status == "dismissed":
        decisions.reopen(editor, card)
    if decisions.check_editable(editor, card):
        card.asked, card.source, card.custom_reason = True, "brief", edit.reason or card.custom_reason
        card.sort_key = min(card.sort_key, _asked_sort_key(editor))
        change(editor, card, edit.model_copy(update={"title": None}) if edit.op == "add" else edit)
    return card


def add_requested_card(editor: DraftEditor, candidate: Candidate) -> DraftCard:
    """Add a card that the user asked for, whatever its rank. A big task gets a slice."""
    draft = editor.draft
    sort_key = due_today_sort_key(candidate.deadline, candidate.weight, editor)
    whole = sort_key is not None or candidate.minutes <= durations.LONGEST_SLICE
    minutes = min(candidate.minutes, DAY_MINUTES) if whole else durations.USUAL_SLICE
    card = editor.add_card(candidate, minutes, sort_key or _asked_sort_key(editor))
    card.asked, card.source = True, "brief"
    card.slot = Ranking(editor).slot_of(candidate) or "anytime"
    draft.excluded.pop(candidate.key, None)
    editor.record_outcome(card, None)
    return card


def _asked_sort_key(editor: DraftEditor) -> float:
    return SortBand.ASKED + editor.draft.next_number


def _add_new_task(editor: DraftEditor, edit: Edit) -> Candidate:
    title, priority = edit.title or "", edit.priority or "medium"
    return Candidate(
        key=title_key(title),
        title=title,
        source="brief",
        priority=priority,
        weight=WEIGHT[priority],
        minutes=edit.minutes or durations.guess(title),
        guessed=edit.minutes is None or edit.guessed,
        tags=edit.tags,
        due=_local(edit.due, editor),
    )


def _local(due: dt.date | None, editor: DraftEditor) -> dt.date | None:
    return local(due, editor.settings) if isinstance(due, dt.datetime) else due


def change(editor: DraftEditor, card: DraftCard, edit: Edit) -> None:
    draft = editor.draft
    sort_keys = [other.sort_key for other in draft.cards]
    if edit.op in ("first", "last"):
        card.sort_key = min(sort_keys) - 1 if edit.op == "first" else max(sort_keys) + 1
        card.mark_edited("sort_key")
        draft.blocks = {}
    if edit.slot or edit.start is not None or edit.date:
        card.slot_follows_block = card.slot_follows_block and not (edit.slot or edit.start is not None)
        draft.pins = {id_: pins for id_, pins in draft.pins.items() if id_ != card.id}
    for name in ("title", "priority", "date", "repeat", "slot", "start"):
        if (value := getattr(edit, name)) is not None:
            setattr(card, name, value)
            card.mark_edited(name)
    if edit.due is not None:
        card.due = _local(edit.due, editor)
        card.mark_edited("due")
        card.sort_key = due_today_sort_key(card.due, WEIGHT[card.priority], editor) or card.sort_key
    if edit.start is not None:
        card.slot = hours.slot_at(draft.at(edit.start), draft.date, draft.settings)
    elif edit.slot is not None:
        card.start = None
    if edit.priority == "high":
        card.sort_key = min(card.sort_key, SortBand.ASKED)
    elif edit.priority == "low" and edit.op == "change" and not card.needed:
        card.sort_key = max(sort_keys) + 1
    if edit.minutes is not None:
        _set_minutes(editor, card, edit)
    if edit.reason and edit.op == "change":
        card.custom_reason = edit.reason


def _set_minutes(editor: DraftEditor, card: DraftCard, edit: Edit) -> None:
    draft, minutes = editor.draft, edit.minutes or card.minutes
    candidate = editor.candidates.get(card.key)
    estimated = candidate is not None and not candidate.guessed and not card.routine
    if edit.guessed:
        # A reader's own figure may not overfill the day.
        room = draft.available(editor.now) - draft.planned() + card.to_do
        floor = min(minutes, durations.DEFAULT_MINUTES) if edit.op == "add" else card.minutes
        minutes = min(minutes, max(room, floor) if draft.uses_capacity(card) else durations.LONGEST_SLICE)
        if edit.op == "add" and estimated:
            return
    later = card.due is not None and editor.date_of(card.due) > card.date
    if (
        candidate is None
        and edit.op == "add"
        and (minutes > DAY_MINUTES or (later and minutes > durations.LONGEST_SLICE))
    ):
        card.minutes, card.minutes_left = durations.USUAL_SLICE, minutes
    elif estimated:
        editor.resize(card, min(minutes, DAY_MINUTES))
    else:
        whole = card.minutes_left if candidate is None and edit.op != "add" else None
        card.minutes = min(minutes, DAY_MINUTES)
        card.minutes_left = whole if whole and whole > card.minutes else None
    card.guessed = edit.guessed and not estimated
    card.asked = True
    if not edit.guessed:
        card.mark_edited("minutes")
