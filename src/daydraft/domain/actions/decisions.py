"""The user's decisions on cards, and what each writes to the tasks."""

import datetime as dt

from daydraft.domain.actions import occurrences
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.draft import Draft, DraftCard, TaskUndo
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.keys import digest, new_task_id, title_key
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json
from daydraft.domain.pool.eligibility import ABANDONED_AFTER, is_brought_forward
from daydraft.domain.text.topics import is_about, is_appointment
from daydraft.domain.time import recurrence

_WORK_DONE = ("minutes_done", "worked_on")


def accept(editor: DraftEditor, card: DraftCard) -> None:
    """Accept a card and plan its task for the card's day. Accepting twice changes nothing."""
    if card.closed_from and open_task(editor, card) is None:
        warn_closed(editor, card)
        return
    if card.status == "accepted":
        return
    if card.status == "dismissed":
        reopen(editor, card)
    if card.task_id is None or open_task(editor, card):
        save_task(editor, card, _planned_task(editor, card, task_of(editor, card)))
    card.status = "accepted"
    editor.record_outcome(card, "accepted" if card.date == editor.draft.date else None)


def dismiss(editor: DraftEditor, card: DraftCard) -> None:
    if check_editable(editor, card):
        card.status = "dismissed"
        editor.record_outcome(card, "dismissed")


def snooze(editor: DraftEditor, card: DraftCard, until: dt.date | None) -> None:
    until = until or editor.draft.date + dt.timedelta(days=1)
    if until <= editor.draft.date:
        raise DaydraftError(
            "invalid_input", editor.say("error.snooze_date", day=editor.format_date(editor.draft.date))
        )
    if card.status == "accepted":
        check_editable(editor, card)
        return
    if card.task_id and open_task(editor, card) is None:
        warn_closed(editor, card)
        return
    task = task_of(editor, card)
    if not task.repeat and (task.planned_for or card.task_id is None):
        # An intention moves along with it, or it would have left the carry-over window on its return.
        moved = {"planned_for": until, "postponed": task.postponed + 1}
        task = task.model_copy(update=moved | (_shifted(task, until - card.date) if card.start else {}))
    elif task.repeat and not (recurrence.is_obligation(task) or recurrence.is_frequent(task.repeat)):
        # A weekly habit would otherwise skip this week.
        task = task.model_copy(update={"repeat": recurrence.anchored(task, card.date, editor.settings)})
        task = task if task.due else recurrence.moved_to(task, until, editor.settings)
        task = task.model_copy(update={"planned_for": until})
    save_task(editor, card, task.model_copy(update={"not_before": until}))
    card.status, card.note = "dismissed", editor.say("note.snoozed", day=editor.format_date(until))
    card.closed_from = None
    editor.record_outcome(card, "put_off")


def _shifted(task: Task, by: dt.timedelta) -> Json:
    return {"start": task.start and task.start + by, "end": task.end and task.end + by}


def reopen(editor: DraftEditor, card: DraftCard) -> None:
    """Make a card editable again and undo its writes to the task. Logged work stays."""
    if card.status == "editable":
        return
    editor.record_outcome(card, None)
    _take_back_tick(editor, card)
    if card.undo:
        editor.undo_task_write(card.undo, keeping=_WORK_DONE if card.spent else ("minutes_done",))
    if (task := editor.snapshot.task(card.task_id, card.plan_id)) is None:
        card.task_id, card.plan_id, card.key, card.seen = None, None, title_key(card.title), None
    elif card.undo and card.seen and task.repeat and task.completed_on == card.seen.completed_on:
        # Accepting may have moved a repeat to the card's day. Its moving back does not withdraw the card.
        card.seen = occurrences.seen_on(task, card.date, editor.settings, card.seen.minutes_done)
    card.reopened = card.status == "accepted" and (card.reopened or not card.asked)
    card.status, card.progress, card.note, card.undo, card.started = "editable", "todo", "", None, None
    card.asked, card.closed_from, card.finished_task = True, None, False


def _take_back_tick(editor: DraftEditor, card: DraftCard) -> None:
    """Remove the minutes that a tick assumed, and open a task that was closed elsewhere."""
    task, seen = editor.snapshot.task(card.task_id, card.plan_id), card.seen
    assumed, card.assumed, card.spent = card.assumed, 0, card.spent - card.assumed
    if task is None:
        return
    if card.closed_from and not occurrences.is_open(task, seen, editor.settings):
        if task.is_open and seen and seen.occurrence:
            task = recurrence.moved_to(task, seen.occurrence, editor.settings)
        task = task.model_copy(update={"status": "todo", "completed_on": seen.completed_on if seen else None})
        editor.put_task(task.id, card.plan_id, task)
    elif card.finished_task and task.repeat and task.is_open:
        # Moving on to the next occurrence cleared the minutes.
        written = (card.undo.after or {}) if card.undo else {}
        if seen and str(task.completed_on) == written.get("completed_on"):
            minutes = task.minutes_done + seen.minutes_done + card.spent
            save_task(editor, card, task.model_copy(update={"minutes_done": minutes}))
    elif assumed:
        save_task(editor, card, task.model_copy(update={"minutes_done": max(0, task.minutes_done - assumed)}))


def open_task(editor: DraftEditor, card: DraftCard) -> Task | None:
    """The card's task, if the occurrence that the card is for is still open."""
    task = editor.snapshot.task(card.task_id, card.plan_id)
    if task is None or is_taken_over(editor, card, task):
        return None
    return task if occurrences.is_open(task, card.seen, editor.settings) else None


def is_taken_over(editor: DraftEditor, card: DraftCard, task: Task) -> bool:
    """A template's item that was left unfinished on a past day is the same task as a later day's."""
    is_item = card.routine and not task.repeat and task.if_missed == "skip"
    return is_item and card.date < min(task.planned_for or card.date, editor.today)


def warn_closed(editor: DraftEditor, card: DraftCard) -> None:
    if card.progress == "done":
        editor.warn("already_done", "warn.already_done", card)
    else:
        editor.warn("task_closed", "warn.task_closed", card, why=card.note or editor.say("note.withdrawn"))


def check_editable(editor: DraftEditor, card: DraftCard) -> bool:
    """Whether the card may be changed. The user is told if it may not because it is accepted."""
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
    return card.start is not None and is_about("meetings", card.title) and is_appointment(card.title)


def new_task_ids(draft: Draft, card: DraftCard) -> tuple[str, str]:
    """The id comes from the day and the title, so a retry, a fork or a second draft finds the same task.

    The second is for doing the same thing twice in one day.
    """
    day = card.typed_for or card.date
    own = digest(day, title_key(card.title), draft.session_id, card.id, length=7)
    return new_task_id(day, card.title), f"n{own}"


def save_task(editor: DraftEditor, card: DraftCard, task: Task) -> None:
    """Store the card's task, and record how to undo everything that this card has written."""
    if card.task_id is None:
        editor.rekey(card, task.id)
    undo = editor.put_task(task.id, card.plan_id, task)
    earlier = card.undo or undo
    before = None if earlier.before is None else (undo.before or {}) | earlier.before
    after = (earlier.after or {}) | (undo.after or {})
    card.undo = TaskUndo(task_id=task.id, plan_id=card.plan_id, before=before, after=after)
    if card.progress != "done":
        done_before = card.seen.minutes_done if card.seen else None
        card.seen = occurrences.seen_on(task, card.date, editor.settings, done_before)


def _planned_task(editor: DraftEditor, card: DraftCard, task: Task) -> Task:
    if _keeps_its_date(editor, card, task):
        return task
    if card.task_id and "repeat" not in card.edited and is_brought_forward(task, card.date, editor.settings):
        # It stays dated at the occurrence that it stands for, so that finishing it moves past that one.
        when = recurrence.occurrence(task, card.date, editor.settings)
        return task.model_copy(
            update={"repeat": recurrence.anchored(task, card.date, editor.settings), "planned_for": when}
        )
    fields: Json = {"planned_for": card.date, "blocked": None}
    # "Bins tonight" and "gym for 20 minutes" are about this once, not about every time.
    once = bool(task.repeat and card.task_id and "repeat" not in card.edited)
    kept = ("title", "priority", "due") if once else ("title", "priority", "due", "slot")
    fields |= {name: getattr(card, name) for name in card.edited if name in kept}
    if "repeat" in card.edited:
        fields["repeat"] = card.repeat
    elif task.repeat and (task.due or task.start or task.planned_for):
        fields["repeat"] = recurrence.anchored(task, card.date, editor.settings)
    # A template's item from an earlier day is taken up again, at the length that the template has now.
    is_item = card.source == "template" and task.if_missed == "skip" and not (task.repeat or card.guessed)
    if (is_item or "minutes" in card.edited) and card.minutes_left is None and not once:
        fields["minutes"] = max(0, task.minutes_done - card.spent) + card.minutes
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


def _keeps_its_date(editor: DraftEditor, card: DraftCard, task: Task) -> bool:
    """Whether planning a repeating task for the card's day would skip or double an occurrence."""
    if not task.repeat or card.task_id is None or card.date != editor.draft.date or "repeat" in card.edited:
        return False
    first = recurrence.occurrence(task, editor.today, editor.settings)
    if first and first > card.date and recurrence.is_obligation(task) and not task.due:
        # Done early, it would come up again on its own day.
        return True
    second = first and occurrences.following(task, max(first, editor.today), editor.settings)
    return second is not None and second <= card.date
