"""Making the draft fit: what is locked, and trimming the planner's picks."""

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.cards import Locked
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.schedule import durations
from daydraft.domain.schedule.day_builder import cards_allowed, cards_counted
from daydraft.domain.schedule.deadlines import FreeTime, is_due_today
from daydraft.domain.schedule.meetings import timed_items
from daydraft.domain.time import hours
from daydraft.domain.time.recurrence import is_frequent

TIRED_SHARE = 0.5


def set_locked_items(editor: DraftEditor) -> None:
    """Lock meetings, tasks with a fixed time, and a day's share of tasks under way."""
    draft = editor.draft
    carded = {card.key for card in draft.cards if not card.is_suggestion}
    loose = [c for c in editor.candidates.values() if c.key not in carded]
    items = timed_items(editor, loose)
    draft.locked = [item for item in items if item.kind not in ("focus", "skipped")]
    draft.set_aside = [item for item in items if item.kind in ("focus", "skipped")]
    claimed = sum(c.minutes for c in loose if c.hold is None and is_due_today(c.deadline, editor))
    claimed += sum(card.to_do for card in draft.cards if not card.is_suggestion and draft.uses_capacity(card))
    free = 0 if draft.is_day_off else hours.free_minutes(draft.free_spans(editor.now))
    under_way = [c for c in loose if c.hold == "in_progress" and not editor.card_for(c.key)]
    for candidate in sorted(under_way, key=lambda c: not is_due_today(c.deadline, editor)):
        days = 1 + FreeTime(editor, 0).workdays_until(candidate.deadline) if candidate.deadline else None
        share = max(durations.USUAL_SLICE, durations.round_up(candidate.minutes / days) if days else 0)
        minutes = max(
            0, min(candidate.minutes, share, free - claimed, hours.daily_limit(draft.date, editor.settings))
        )
        draft.locked.append(
            Locked(task_id=candidate.task_id, title=candidate.title, minutes=minutes, kind="task")
        )
        free -= minutes


def clear_day_off(editor: DraftEditor) -> None:
    draft = editor.draft
    for card in [card for card in draft.cards if card.is_suggestion] if draft.is_day_off else ():
        editor.remove(card)


def trim(editor: DraftEditor, budget: int, *, spare_needed: bool = False) -> None:
    """Shorten or take away the planner's own picks, least pressing first, until the day is in budget."""
    draft = editor.draft
    for firm in (False,) if spare_needed else (False, True):
        for card in [
            card for card in reversed(draft.cards) if card.is_suggestion and draft.uses_capacity(card)
        ]:
            excess = draft.planned() - budget
            if excess <= 0:
                break
            floor = 0 if firm else card.minutes if _cannot_wait(card, editor) else card.needed
            whole = card.minutes_left or card.minutes
            wanted = card.minutes - excess
            minutes = (
                0
                if card.routine or wanted <= 0
                else durations.slice_minutes(whole, wanted, wanted, must=bool(card.needed))
            )
            if floor or minutes >= (1 if card.due else durations.WORTH_STARTING):
                editor.resize(card, max(minutes, floor))
            else:
                editor.remove(card)
    for card in sorted((c for c in reversed(draft.cards) if c.is_suggestion), key=lambda c: c.needed > 0):
        if cards_counted(draft) > cards_allowed(draft):
            editor.remove(card)


def _cannot_wait(card: DraftCard, editor: DraftEditor) -> bool:
    """An obligation, or a short chore whose day comes but once a week."""
    owed = card.key in editor.candidates and editor.candidates[card.key].owed
    rare = card.repeat is not None and not is_frequent(card.repeat)
    return card.routine and (owed or (rare and card.minutes <= durations.DEFAULT_MINUTES))


def lighten(editor: DraftEditor) -> None:
    """A tired day keeps what deadlines need and about half of the rest, and is never emptied."""
    draft = editor.draft
    own = [card for card in draft.cards if card.is_suggestion and draft.uses_capacity(card)]
    floor = draft.planned() - sum(card.minutes for card in own[1:]) if len(own) == len(draft.cards) else 0
    trim(editor, max(min(floor, 60), int(draft.planned() * TIRED_SHARE)), spare_needed=True)


def drop_blocked_picks(editor: DraftEditor) -> None:
    """Remove suggestions whose prerequisite is no longer finished today."""
    draft = editor.draft
    for card in list(draft.cards):
        candidate = editor.candidates.get(card.key)
        if not card.is_suggestion or candidate is None:
            continue
        for key in candidate.waits:
            first = editor.card_for(key)
            if key in editor.removed or (
                first and (not first.to_do or _leaves_work(first, editor) or first.date > card.date)
            ):
                editor.remove(card)
                break


def _leaves_work(card: DraftCard, editor: DraftEditor) -> bool:
    elsewhere = editor.candidates[card.key].on_other_days if card.key in editor.candidates else 0
    return (card.minutes_left or 0) - elsewhere > card.minutes
