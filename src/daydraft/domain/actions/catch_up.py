"""Bringing a draft's cards up to date with their tasks. Every turn begins with it, and it writes no task."""

import datetime as dt

from daydraft.domain.actions import occurrences
from daydraft.domain.actions.decisions import is_taken_over, new_task_ids
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.draft import DraftCard, TaskSeen
from daydraft.domain.models.keys import task_key, title_key
from daydraft.domain.models.tasks import Task
from daydraft.domain.pool.build_pool import find_same_task
from daydraft.domain.pool.goal_route import is_done
from daydraft.domain.schedule import durations, fit
from daydraft.domain.time import recurrence


def catch_up(editor: DraftEditor, *, after_undo: bool = False) -> None:
    """A card that was closed here is judged afresh each time, so it returns if its task does.

    `after_undo`, the snapshot may not yet offer what the undo has brought back.
    """
    editor.note_work_elsewhere()
    for card in list(editor.draft.cards):
        if card.closed_from:
            card.status, card.progress, card.note, card.closed_from = card.closed_from, "todo", "", None
        if card.status != "dismissed" and card.task_id is None:
            _follow_new_card(editor, card, after_undo)
        if card.status == "dismissed" or card.task_id is None:
            continue
        if (task := editor.snapshot.task(card.task_id, card.plan_id)) is None:
            _follow_deletion(editor, card)
        elif card.routine and card.status == "editable" and _is_earlier_item(card, task):
            _detach(card)
        elif not is_taken_over(editor, card, task):
            _follow_task(editor, card, task)
    fit.set_locked_items(editor)
    fit.clear_day_off(editor)


def release_cards(editor: DraftEditor) -> None:
    """Before a fresh plan: clear away what was closed elsewhere, and let reopened suggestions compete."""
    for card in list(editor.draft.cards):
        if card.closed_from == "editable":
            editor.remove(card)
        elif card.reopened and card.status == "editable" and not (card.edited or card.spent):
            card.asked = card.reopened = False


def _follow_new_card(editor: DraftEditor, card: DraftCard, keep: bool) -> None:
    """Another draft may have made a task of the same thing, or its template may be gone."""
    task = editor.snapshot.task(new_task_ids(editor.draft, card)[0])
    is_same = task is not None and (task.is_open or (is_done(task) and not card.again))
    if task and is_same and not editor.card_for(task_key(task.id)):
        card.task_id, card.key = task.id, task_key(task.id)
    elif card.is_suggestion and not keep and not find_same_task(card.title, list(editor.candidates.values())):
        _put_aside(editor, card, "note.withdrawn")


def _follow_deletion(editor: DraftEditor, card: DraftCard) -> None:
    if card.status == "editable" and card.task_id == new_task_ids(editor.draft, card)[0]:
        _detach(card)
    # A host need not send back the tasks that it has been told to create.
    elif card.status == "editable" or (card.progress != "done" and editor.snapshot.version is not None):
        _put_aside(editor, card, "note.deleted")


def _is_earlier_item(card: DraftCard, task: Task) -> bool:
    """The card took up a template's item from an earlier day, which has been finished there since."""
    is_finished_item = task.status == "completed" and task.if_missed == "skip" and not task.repeat
    return is_finished_item and (task.completed_on or card.date) < card.date


def _detach(card: DraftCard) -> None:
    card.task_id, card.key, card.seen = None, title_key(card.title), None


def _follow_task(editor: DraftEditor, card: DraftCard, task: Task) -> None:
    seen = card.seen = card.seen or _first_seen(editor, card, task)
    is_open = occurrences.is_open(task, seen, editor.settings)
    if card.progress == "done":
        if not (card.finished_task and is_open and editor.snapshot.version is not None):
            return
        card.progress, card.finished_task, card.assumed = "todo", False, 0
    if is_done(task):
        _mark_finished(editor, card, task.completed_on)
    elif not task.is_open:
        _put_aside(editor, card, f"note.{task.status}")
    elif is_open or _follow_repeat(editor, card, task, seen):
        candidate = editor.candidates[card.key]
        _follow_details(card, task, candidate)
        _follow_minutes(editor, card, task, candidate, seen)
        _follow_day(editor, card, task, candidate)
    elif card.to_do and card.date == editor.draft.date and _is_ticked(editor, card):
        # An occurrence that the task has moved past was ticked late, in another draft of its day.
        _mark_finished(editor, card, None)


def _is_ticked(editor: DraftEditor, card: DraftCard) -> bool:
    return any(o.key == card.key and o.decision == "done" for o in editor.snapshot.outcomes)


def _first_seen(editor: DraftEditor, card: DraftCard, task: Task) -> TaskSeen:
    """For a card of format 1, or one that has only now found its task."""
    day = editor.date_of(card.due) if card.due else card.date
    return TaskSeen(
        occurrence=day if task.repeat else None,
        completed_on=task.completed_on if task.completed_on and task.completed_on < day else None,
        estimate=task.minutes,
        minutes_done=max(0, task.minutes_done - card.spent),
    )


def _follow_repeat(editor: DraftEditor, card: DraftCard, task: Task, seen: TaskSeen) -> bool:
    """The task has moved past the card's occurrence. Return whether the card goes on with the new one."""
    assert seen.occurrence
    settings, is_owed = editor.settings, recurrence.is_obligation(task)
    current = recurrence.occurrence(task, card.date, settings)
    following = occurrences.following(task, seen.occurrence, settings)
    finished_on = task.completed_on if task.completed_on != seen.completed_on else None
    if current and current <= card.date:
        return True
    if finished_on and (is_owed or following is None or finished_on < following):
        _mark_finished(editor, card, finished_on)
    elif is_owed and current == following:
        # Some tools report a tick only by moving the date on.
        _mark_finished(editor, card, None)
    elif is_owed:
        return True
    elif card.date >= editor.today and not finished_on:
        _put_aside(editor, card, "note.moved" if current else "note.withdrawn", current)
    return False


def _follow_details(card: DraftCard, task: Task, candidate: Candidate) -> None:
    # Accepting has written the user's edits to the task, unless they were for one occurrence only.
    own = () if card.status == "accepted" and not task.repeat else card.edited
    names = ["title", "priority", "tags", "project"]
    names += ["due"] if not task.repeat or (card.due and candidate.due) else []
    names += ["repeat"] if bool(task.repeat) != bool(card.repeat) else []
    for name in names:
        if name not in own:
            setattr(card, name, getattr(candidate, name))
    if card.status == "editable":
        card.after = candidate.waits


def _follow_minutes(
    editor: DraftEditor, card: DraftCard, task: Task, candidate: Candidate, seen: TaskSeen
) -> None:
    is_earlier_work = card.status == "editable" or task.worked_on is None or task.worked_on < card.date
    done_before = max(0, task.minutes_done - card.spent) if is_earlier_work else seen.minutes_done
    card.seen = occurrences.seen_on(task, card.date, editor.settings, done_before)
    if candidate.guessed or (task.minutes, done_before) == (seen.estimate, seen.minutes_done):
        return
    left = candidate.minutes + candidate.on_other_days + max(0, task.minutes_done - done_before)
    if card.status == "editable" and "minutes" not in card.edited:
        is_whole = card.minutes_left is None and left <= durations.LONGEST_SLICE
        card.minutes, card.guessed = left if is_whole else min(card.minutes, left), False
    elif done_before > seen.minutes_done:
        card.minutes = min(card.minutes, left)
    card.minutes_left = left if left > card.minutes else None


def _follow_day(editor: DraftEditor, card: DraftCard, task: Task, candidate: Candidate) -> None:
    """The task is open, but may be done with for this day, or belong to another now."""
    # A habit that is ticked late, when its task is at a later day, leaves no mark on the task.
    is_past_habit = bool(task.repeat) and not candidate.owed and card.date < editor.today
    is_the_days = card.minutes_left or (is_past_habit and card.status == "editable")
    if is_the_days and card.date == editor.draft.date and _is_ticked(editor, card):
        _mark_finished(editor, card, None)
    elif card.is_suggestion:
        if candidate.hold == "fixed":
            editor.remove(card)
        elif candidate.hold == "not_yet" and not _is_accepted_elsewhere(editor, card, candidate.date):
            _put_aside(editor, card, "note.snoozed" if candidate.date else "note.withdrawn", candidate.date)
        elif candidate.hold in ("dismissed", "paused"):
            _put_aside(editor, card, "note.withdrawn")
    elif card.status == "accepted" and card.date >= editor.today and editor.snapshot.version is not None:
        if task.not_before and task.not_before > card.date:
            _put_aside(editor, card, "note.snoozed", task.not_before)
        elif _was_moved(editor, card, task):
            _put_aside(editor, card, "note.moved", task.planned_for)


def _was_moved(editor: DraftEditor, card: DraftCard, task: Task) -> bool:
    """Planning it for a later day as well, in another draft or at this one's close, leaves the card."""
    day = task.planned_for
    if task.repeat or day is None or day <= card.date or card.spent:
        return False
    is_own_write = card.undo is not None and (card.undo.after or {}).get("planned_for") == day.isoformat()
    return not is_own_write and not _is_accepted_elsewhere(editor, card, day)


def _is_accepted_elsewhere(editor: DraftEditor, card: DraftCard, day: dt.date | None) -> bool:
    return day in editor.snapshot.accepted_elsewhere.get(card.key, ())


def _mark_finished(editor: DraftEditor, card: DraftCard, day: dt.date | None) -> None:
    day = day if day != card.date else None
    if card.status == "editable" and day and day < card.date:
        _put_aside(editor, card, "note.finished_on", day)
        return
    card.closed_from, card.status, card.progress, card.started = card.status, "accepted", "done", None
    card.note = editor.say("note.finished_on", day=editor.format_date(day)) if day else ""


def _put_aside(editor: DraftEditor, card: DraftCard, note: str, day: dt.date | None = None) -> None:
    card.closed_from, card.status, card.progress, card.started = card.status, "dismissed", "todo", None
    card.note = editor.say(note, day=editor.format_date(day) if day else "")
