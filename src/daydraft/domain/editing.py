"""Applying what the user asked for. Whoever read the words, only editable cards change here."""

import datetime as dt

from daydraft.domain import deciding, hours, sizing
from daydraft.domain.candidates import WEIGHT, Candidate
from daydraft.domain.clock import date_of, local
from daydraft.domain.desk import Desk
from daydraft.domain.draft import DraftCard
from daydraft.domain.keys import template_key, title_key
from daydraft.domain.ordering import Pressure, due_today_pressure
from daydraft.domain.pooling import twin
from daydraft.domain.ranking import Ranking
from daydraft.domain.reading import Edit
from daydraft.domain.topics import identity
from daydraft.domain.values import DAY_MINUTES

_MOST_EXCLUDED = 100


def apply(desk: Desk, edit: Edit) -> None:
    card = card_of(desk, edit)
    if edit.op == "add" or (card is None and edit.op in ("change", "first", "accept")):
        card = add(desk, edit)
    if edit.op == "add":
        return
    candidate = desk.candidates.get(edit.ref or "")
    if card is None and candidate and edit.op == "drop":
        exclude(desk, candidate.key, edit.reason)
    elif edit.op == "snooze" and edit.date and edit.date > desk.draft.date and (card or candidate):
        deciding.snooze(desk, card or ask_for(desk, desk.candidates[edit.ref or ""]), edit.date)
    elif card is None:
        return
    elif edit.op in ("drop", "snooze"):
        deciding.dismiss(desk, card)
    elif edit.op == "accept":
        deciding.accept(desk, card)
    elif card.status == "dismissed":
        desk.warn("not_understood", "warn.dismissed", card)
    elif deciding.is_editable(desk, card):
        change(desk, card, edit)


def card_of(desk: Desk, edit: Edit) -> DraftCard | None:
    return next((card for card in desk.draft.cards if edit.ref in (card.id, card.key)), None)


def exclude(desk: Desk, key: str, reason: str = "") -> None:
    desk.draft.excluded = dict([*desk.draft.excluded.items(), (key, reason)][-_MOST_EXCLUDED:])


def add(desk: Desk, edit: Edit) -> DraftCard | None:
    """The card for something the user names: the one it has, a known task's, or a new one."""
    template = next((t for t in desk.snapshot.templates if template_key(t.id) == edit.ref), None)
    if template:
        for item in template.items:
            card = desk.card_titled(item.title)
            if card is None or card.status == "editable":
                add(desk, Edit(op="add", title=item.title, date=edit.date))
        return None
    card, candidate = card_of(desk, edit), desk.candidates.get(edit.ref or "")
    if card is None and candidate is None:
        if edit.ref or not edit.title:
            return None
        title = edit.title
        card, candidate = desk.card_titled(title), twin(title, list(desk.candidates.values()))
        card = card or (desk.card_for(candidate.key) if candidate else None)
        edit = edit.model_copy(update={"title": None}) if card or candidate else edit
        meetings = [event.title for event in desk.snapshot.events if identity(event.title) == identity(title)]
        if card is None and candidate is None and meetings and edit.date in (None, desk.draft.date):
            desk.warn("already_locked", "warn.locked", title=meetings[0])
            return None
    if card is None and candidate and candidate.hold in ("fixed", "in_progress"):
        desk.warn("already_locked", "warn.locked", title=candidate.title)
        return None
    card = card or ask_for(desk, candidate or _new(desk, edit))
    if card.status == "dismissed":
        deciding.reopen(desk, card)
    if deciding.is_editable(desk, card):
        card.asked, card.source, card.worded = True, "brief", edit.reason or card.worded
        card.pressure = min(card.pressure, _asked_pressure(desk))
        change(desk, card, edit.model_copy(update={"title": None}) if edit.op == "add" else edit)
    return card


def ask_for(desk: Desk, candidate: Candidate) -> DraftCard:
    """A card that the user wants whatever its rank. A big task gets a sitting, not the whole day."""
    draft = desk.draft
    pressure = due_today_pressure(candidate.deadline, candidate.weight, desk)
    whole = pressure is not None or candidate.minutes <= sizing.LONGEST_SLICE
    minutes = min(candidate.minutes, DAY_MINUTES) if whole else sizing.USUAL_SLICE
    card = desk.add_card(candidate, minutes, pressure or _asked_pressure(desk))
    card.asked, card.source = True, "brief"
    card.slot = Ranking(desk).slot_of(candidate) or "anytime"
    draft.excluded.pop(candidate.key, None)
    desk.record(card, None)
    return card


def _asked_pressure(desk: Desk) -> float:
    return Pressure.ASKED + desk.draft.next_number


def _new(desk: Desk, edit: Edit) -> Candidate:
    title, priority = edit.title or "", edit.priority or "medium"
    return Candidate(
        key=title_key(title),
        title=title,
        source="brief",
        priority=priority,
        weight=WEIGHT[priority],
        minutes=edit.minutes or sizing.guess(title),
        guessed=edit.minutes is None or edit.guessed,
        tags=edit.tags,
        due=_local(edit.due, desk),
    )


def _local(due: dt.date | None, desk: Desk) -> dt.date | None:
    return local(due, desk.settings) if isinstance(due, dt.datetime) else due


def change(desk: Desk, card: DraftCard, edit: Edit) -> None:
    draft = desk.draft
    pressures = [other.pressure for other in draft.cards]
    if edit.op in ("first", "last"):
        card.pressure = min(pressures) - 1 if edit.op == "first" else max(pressures) + 1
        card.mark_edited("pressure")
    for name in ("title", "priority", "date", "repeat", "slot", "start"):
        if (value := getattr(edit, name)) is not None:
            setattr(card, name, value)
            card.mark_edited(name)
    if edit.due is not None:
        card.due = _local(edit.due, desk)
        card.mark_edited("due")
        card.pressure = due_today_pressure(card.due, WEIGHT[card.priority], desk) or card.pressure
    if edit.start is not None:
        card.slot = hours.slot_at(draft.at(edit.start), draft.date, draft.settings)
    elif edit.slot is not None:
        card.start = None
    if edit.priority == "high":
        card.pressure = min(card.pressure, Pressure.ASKED)
    elif edit.priority == "low" and edit.op == "change" and not card.needed:
        card.pressure = max(pressures) + 1
    if edit.minutes is not None:
        _set_minutes(desk, card, edit)
    if edit.reason and edit.op == "change":
        card.worded = edit.reason


def _set_minutes(desk: Desk, card: DraftCard, edit: Edit) -> None:
    draft, minutes = desk.draft, edit.minutes or card.minutes
    candidate = desk.candidates.get(card.key)
    estimated = candidate is not None and not candidate.guessed and not card.routine
    if edit.guessed:
        # A reader's own figure may not overfill the day.
        room = draft.available(desk.now) - draft.planned() + card.to_do
        floor = min(minutes, sizing.DEFAULT_MINUTES) if edit.op == "add" else card.minutes
        minutes = min(minutes, max(room, floor) if draft.uses_capacity(card) else sizing.LONGEST_SLICE)
        if edit.op == "add" and estimated:
            return
    later = card.due is not None and date_of(card.due, desk.settings) > card.date
    if (
        candidate is None
        and edit.op == "add"
        and (minutes > DAY_MINUTES or (later and minutes > sizing.LONGEST_SLICE))
    ):
        card.minutes, card.minutes_left = sizing.USUAL_SLICE, minutes
    elif estimated:
        desk.resize(card, min(minutes, DAY_MINUTES))
    else:
        whole = card.minutes_left if candidate is None and edit.op != "add" else None
        card.minutes = min(minutes, DAY_MINUTES)
        card.minutes_left = whole if whole and whole > card.minutes else None
    card.guessed = edit.guessed and not estimated
    card.asked = True
    if not edit.guessed:
        card.mark_edited("minutes")
