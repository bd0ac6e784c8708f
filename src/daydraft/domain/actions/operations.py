"""Applying operations, whoever wrote them. The checks here need no understanding of language."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import ValidationError

from daydraft.domain.actions import (
    accepted,
    closing,
    decisions,
    edits,
    finished_earlier,
    lasting,
    merging,
    progress,
    task_changes,
    timetable,
)
from daydraft.domain.actions.catch_up import catch_up
from daydraft.domain.actions.correct_time import correct_time
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.actions.refs import key_of, resolve
from daydraft.domain.explain import answers
from daydraft.domain.explain.reasons import own_reason
from daydraft.domain.models import operations as ops
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.errors import DaydraftError, from_validation
from daydraft.domain.models.operations import AnyOperation, Edit

PROGRESS = ("start", "block", "finish", "done", "log", "overrun")


def apply_all(editor: DraftEditor, operations: Sequence[AnyOperation]) -> list[AnyOperation]:
    """Apply each, or tell the user why not. Return those that were applied, with their refs resolved."""
    applied: list[AnyOperation] = []
    idle: list[AnyOperation] = []
    for operation in operations:
        before = editor.fingerprint() if operation.quote else None
        try:
            for single in _resolved(editor, operation):
                HANDLERS[type(single)](editor, single)
                applied.append(single)
            if before and before == editor.fingerprint():
                idle.append(operation)
        except Refused as refusal:
            editor.refuse(operation.quote or operation.op, refusal)
        except ValidationError as error:
            editor.refuse(operation.quote or operation.op, Refused("invalid", cause=from_validation(error)))
        except DaydraftError as error:
            if error.code != "invalid_input":
                raise
            editor.refuse(operation.quote or operation.op, Refused("invalid", cause=error))
    # One wish may come as several operations, of which some are already true.
    useful = [operation for operation in operations if operation not in idle]
    named = {
        name for operation in useful for name in (operation.quote, getattr(operation, "ref", None)) if name
    }
    for operation in idle:
        if named.isdisjoint((operation.quote, getattr(operation, "ref", None))):
            editor.warn("no_effect", "refused.no_effect", quote=operation.quote)
    return applied


def _resolved(editor: DraftEditor, operation: AnyOperation) -> list[AnyOperation]:
    ref = getattr(operation, "ref", None)
    if ref is None:
        return [operation]
    if ref == "all" and isinstance(operation, Edit):
        cards = [c for c in editor.draft.cards if c.status == "editable" and c.date == editor.draft.date]
        return [operation.model_copy(update={"ref": card.id}) for card in cards]
    if (resolved := resolve(editor, ref)) is None:
        raise Refused("unknown_ref", ref=ref)
    return [operation.model_copy(update={"ref": resolved})]


def _edit(editor: DraftEditor, edit: Edit) -> None:
    if edit.ref is None and not (edit.op == "overrun" or (edit.op == "add" and edit.title)):
        raise Refused("incomplete")
    if edit.op in PROGRESS:
        return _progress(editor, edit)
    if edit.date and edit.date < editor.draft.date:
        raise Refused("past")
    if edit.op == "reopen":
        return _reopen(editor, edit)
    if edit.repeat and editor.draft.engine == "model":
        # A model could accept the card in the same breath, and a routine needs the user's yes.
        fields = edit.model_dump(include=set(ops.SaveRoutine.model_fields) - {"op"})
        return lasting.save_routine(editor, ops.SaveRoutine(op="routine", **fields))
    card = edits.card_of(editor, edit.ref)
    is_frozen = card and card.status == "accepted" and edit.op not in ("accept", "add")
    if card and is_frozen and accepted.is_offered(editor):
        return _change_accepted(editor, card, edit)
    candidate = editor.candidates.get(key_of(editor, edit.ref or ""))
    if edit.due and candidate and candidate.task_id and not candidate.repeat:
        # A deadline is a fact about the task, and holds even if the card is dropped.
        _update(editor, ops.UpdateTask(op="update", ref=candidate.key, due=edit.due, quote=edit.quote))
    reason = edit.reason and own_reason(editor, edit.reason, candidate.key if candidate else "")
    return edits.apply(editor, edit.model_copy(update={"reason": reason}))


def _change_accepted(editor: DraftEditor, card: DraftCard, edit: Edit) -> None:
    """A model cannot change an accepted card, but it can offer to."""
    if not accepted.may_change(editor, edit):
        return
    decisions.reopen(editor, card)
    _edit(editor, edit)
    if card.status == "editable" and card in editor.draft.cards:
        decisions.accept(editor, card)


def _update(editor: DraftEditor, change: ops.UpdateTask) -> None:
    """An accepted card follows its task, so a model's change to that task is confirmed first."""
    card = editor.card_for(key_of(editor, change.ref))
    if not (card and card.status == "accepted" and card.progress != "done"):
        task_changes.update(editor, change)
    elif accepted.may_change(editor, change):
        task_changes.update(editor, change)
        catch_up(editor)


def _split(editor: DraftEditor, order: ops.Split) -> None:
    card = editor.card_for(key_of(editor, order.ref))
    if card and card.status == "accepted" and card.progress != "done" and accepted.is_offered(editor):
        if card.repeat:
            raise Refused("repeats")
        if not accepted.may_change(editor, order):
            return
        progress.stop(editor, card)
        decisions.reopen(editor, card)
    task_changes.split(editor, order)


def _reopen(editor: DraftEditor, edit: Edit) -> None:
    card = edits.card_of(editor, edit.ref)
    closed = [
        (task, goal) for key, task, goal in editor.snapshot.stored() if key == edit.ref and not task.is_open
    ]
    if card is None and closed:
        ((task, goal),) = closed
        editor.put_task(
            task.id,
            goal.id if goal else None,
            task.model_copy(update={"status": "todo", "completed_on": None}),
        )
        editor.report("saved.reopened", title=task.title)
    elif card is None:
        edits.add(editor, edit)
    elif card.status != "accepted" or accepted.may_change(editor, edit):
        decisions.reopen(editor, card)


def _progress(editor: DraftEditor, edit: Edit) -> None:
    card, candidate = edits.card_of(editor, edit.ref), editor.candidates.get(edit.ref or "")
    if edit.op == "overrun":
        return progress.overrun(editor, card, edit.minutes or 30, edit.title)
    is_accepted = card is not None and card.status == "accepted"
    earlier = edit.date if edit.date and edit.date < editor.draft.date else None
    if edit.op == "log" and not edit.minutes:
        raise Refused("incomplete")
    if (
        edit.minutes
        and (edit.op == "log" or _finishes_task(edit, card))
        and (earlier or (edit.op == "log" and not is_accepted))
    ):
        task_changes.log(editor, edit.ref or "", edit.minutes, earlier or editor.draft.date)
        if edit.op == "log":
            return None
    if earlier and _finishes_task(edit, card):
        return finished_earlier.finish(editor, edit.ref or "", earlier)
    is_tick = card is None and edit.op in ("done", "finish")
    if is_tick and candidate and progress.was_done_today(editor, candidate, edit.minutes is not None):
        return None
    card = card or (edits.add_requested_card(editor, candidate) if candidate else None)
    if not card:
        raise Refused("not_a_task")
    if edit.op == "start":
        return progress.start(editor, card)
    if edit.op == "block":
        reason = edit.reason or editor.say("note.blocked")
        return progress.block(editor, card, reason, editor.remedy_for(edit.reason) if edit.reason else "")
    # What was finished off the plan may have been done on any day, so it takes none of today's time.
    spent = 0 if edit.op == "finish" and not (is_accepted or edit.minutes) else edit.minutes
    return progress.done(editor, card, spent, partly=edit.op == "log", finished=edit.op == "finish")


def _finishes_task(edit: Edit, card: DraftCard | None) -> bool:
    if card and card.progress == "done" and not card.minutes_left:
        return False
    return edit.op == "finish" or (edit.op == "done" and not (card and card.minutes_left))


def _command(editor: DraftEditor, command: ops.DayCommand) -> None:
    if command.op != "close":
        raise Refused("undo_here")
    closing.close(editor, {})


HANDLERS: dict[type, Callable[[DraftEditor, Any], None]] = {
    Edit: _edit,
    ops.UpdateTask: _update,
    ops.Split: _split,
    ops.Delete: lasting.delete,
    ops.SaveRoutine: lasting.save_routine,
    ops.SaveGoal: lasting.save_goal,
    ops.Remember: lasting.remember,
    ops.DeclineLine: lasting.decline,
    ops.ChangeSettings: lasting.change_settings,
    ops.Merge: merging.merge,
    ops.Pin: timetable.pin,
    ops.ChangeMeeting: timetable.change_meeting,
    ops.Away: timetable.away,
    ops.WorkLonger: timetable.work_longer,
    ops.CorrectTime: correct_time,
    ops.DayCommand: _command,
    ops.Inquire: answers.inquire,
}
"""Wishes have no function here: `gather_wishes` merges them before any other operation."""
