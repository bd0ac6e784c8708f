"""The user's decisions on cards, and what each writes to the tasks."""

import datetime as dt

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.draft import Draft, DraftCard, TaskUndo
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.keys import digest, title_key
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json
from daydraft.domain.pool.eligibility import ABANDONED_AFTER
from daydraft.domain.text.topics import is_about
from daydraft.domain.time import recurrence

_WORK_DONE = ("minutes_done", "worked_on")


def accept(editor: DraftEditor, card: DraftCard) -> None:
    """Accept a card and plan its task for the card's day. Accepting twice changes nothing."""
    if card.status == "accepted":
        return
    if card.status == "dismissed":
        reopen(editor, card)
    save_task(editor, card, _planned_task(editor, card, task_of(editor, card)))
    card.status = "accepted"
    editor.record_outcome(card, "accepted" if card.date == editor.draft.date else None)


def dismiss(editor: DraftEditor, card: DraftCard) -> None:
    if is_editable(editor, card):
        card.status = "dismissed"
        editor.record_outcome(card, "dismissed")


def snooze(editor: DraftEditor, card: DraftCard, until: dt.date | None) -> None:
    until = until or editor.draft.date + dt.timedelta(days=1)
    if until <= editor.draft.date:
        raise DaydraftError(
            "invalid_input", editor.say("error.snooze_date", day=editor.format_date(editor.draft.date))
        )
    if card.status == "accepted":
        is_editable(editor, card)
        return
    task = task_of(editor, card)
    # An intention moves along with it, or it would have left the carry-over window on its return.
    replan = (task.planned_for or card.task_id is None) and not task.repeat
    moved = {"planned_for": until, "postponed": task.postponed + 1} if replan else {}
    save_task(editor, card, task.model_copy(update={"not_before": until, **moved}))
    card.status, card.note = "dismissed", editor.say("note.snoozed", day=editor.format_date(until))
    editor.record_outcome(card, "put_off")


def reopen(editor: DraftEditor, card: DraftCard) -> None:
    """Make a card editable again and take back what deciding it wrote. Work that was logged stays."""
    if card.status == "editable":
        return
    was_done = card.progress == "done"
    editor.record_outcome(card, None)
    if card.undo:
        editor.undo_task_write(card.undo, keeping=() if was_done else _WORK_DONE)
        if editor.snapshot.task(card.task_id, card.plan_id) is None:
            card.task_id, card.key = None, title_key(card.title)
    card.status, card.progress, card.note, card.undo, card.started = "editable", "todo", "", None, None
    card.spent = 0 if was_done else card.spent
    card.asked = True


def is_editable(editor: DraftEditor, card: DraftCard) -> bool:
    if card.status == "accepted":
        editor.warn("accepted_card_unchanged", "warn.accepted", card)
    return card.status == "editable"


def task_of(editor: DraftEditor, card: DraftCard) -> Task:
    """The card's task, or the one that it would become."""
    if task := editor.snapshot.task(card.task_id, card.plan_id):
        return task
    if card.task_id:
        raise DaydraftError("conflict", editor.say("error.task_gone", title=card.title))
    shared, own = new_task_ids(editor.draft, card)
    existing = editor.snapshot.task(shared)
    if existing and existing.is_open:
        return existing
    return Task(
        id=own if existing else shared,
        title=card.title,
        priority=card.priority,
        minutes=None if card.guessed else card.minutes_left or card.minutes,
        due=card.due,
        tags=card.tags,
        repeat=card.repeat,
        if_missed="skip" if card.routine or _is_a_meeting(card) else None,
        created_on=editor.today,
    )


def _is_a_meeting(card: DraftCard) -> bool:
    """Whether the card is an appointment, which is not carried over once it is past."""
    return card.start is not None and is_about("meetings", card.title)


def new_task_ids(draft: Draft, card: DraftCard) -> tuple[str, str]:
    """The id comes from the day and the title, so a retry, a fork or a second draft finds the same task.

    The second is for doing the same thing twice in one day.
    """
    same = (card.date, title_key(card.title))
    return f"n{digest(*same, length=7)}", f"n{digest(*same, draft.session_id, card.id, length=7)}"


def save_task(editor: DraftEditor, card: DraftCard, task: Task) -> None:
    """Store the card's task, and record how to undo everything that this card has written."""
    if card.task_id is None:
        editor.rekey(card, task.id)
    undo = editor.put_task(task.id, card.plan_id, task)
    earlier = card.undo or undo
    before = None if earlier.before is None else (undo.before or {}) | earlier.before
    after = (earlier.after or {}) | (undo.after or {})
    card.undo = TaskUndo(task_id=task.id, plan_id=card.plan_id, before=before, after=after)


def _planned_task(editor: DraftEditor, card: DraftCard, task: Task) -> Task:
    if not task.is_open:
        return task
    fields: Json = {"planned_for": card.date, "blocked": None}
    # "Bins tonight" and "gym for 20 minutes" are about this once, not about every time.
    once = bool(task.repeat and card.task_id and "repeat" not in card.edited)
    kept = ("title", "priority", "due") if once else ("title", "priority", "due", "slot")
    fields |= {name: getattr(card, name) for name in card.edited if name in kept}
    if "repeat" in card.edited:
        fields["repeat"] = card.repeat
    elif task.repeat and (task.due or task.start or task.planned_for):
        fields["repeat"] = recurrence.anchored(task, editor.settings)
    if "minutes" in card.edited and card.minutes_left is None and not once:
        fields["minutes"] = task.minutes_done + card.minutes
    if task.not_before and task.not_before > card.date:
        fields["not_before"] = None
    if card.start is not None and not (task.repeat and task.due) and not (once and not task.start):
        start = editor.draft.at(card.start) + (card.date - editor.draft.date)
        fields |= {"start": start, "end": start + dt.timedelta(minutes=card.minutes)}
    elif task.start and not task.repeat:
        fields |= {"start": None, "end": None}
    earlier = task.planned_for
    untouched = earlier and earlier < card.date and (task.worked_on is None or task.worked_on < earlier)
    if untouched and not (task.repeat or card.routine):
        # Saying yes to it again is never what marks it as given up.
        fields["postponed"] = min(task.postponed + 1, ABANDONED_AFTER - 1)
    return task.model_copy(update=fields)
