"""Correcting the time that was logged on a card."""

from daydraft.domain.actions import decisions, edits
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.models.operations import CorrectTime


def correct_time(editor: DraftEditor, order: CorrectTime) -> None:
    card = edits.card_of(editor, order.ref)
    if card is None or card.status != "accepted":
        raise Refused("incomplete")
    difference = order.minutes - card.spent
    card.spent, card.assumed = order.minutes, 0
    task = editor.snapshot.task(card.task_id, card.plan_id)
    timing = {}
    # A repeating task that is finished has moved on, and its minutes are those of the next time.
    if task and not (task.repeat and card.finished_task):
        task = task.model_copy(update={"minutes_done": max(0, task.minutes_done + difference)})
        decisions.save_task(editor, card, task)
        timing = {"estimate": task.minutes, "spent": task.minutes_done} if card.finished_task else {}
    time = editor.format_duration(card.spent)
    if card.progress == "done":
        editor.record_outcome(card, "done", **timing)
    elif card.progress == "todo":
        card.note = editor.say("note.partly", time=time) if card.spent else ""
    editor.report("saved.logged", time=time, title=card.title)
