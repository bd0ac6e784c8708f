"""Carry out a decision on cards, or only bring them up to date. No model is called."""

from daydraft.domain.actions import decisions, edits, operations, progress, questions, turns
from daydraft.domain.actions.catch_up import catch_up
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.find import (
    find_candidate,
    find_card,
    find_card_or_task,
    find_cards,
    find_closed_task,
)
from daydraft.domain.explain.reasons import sentence
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.operations import Edit
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json, compact
from daydraft.nodes.common import editor_of, errors_as_data, proposal_of, request_of
from daydraft.state.actions import ACTIONS
from daydraft.state.channels import TurnState
from daydraft.state.memory import UndoStep, undone
from daydraft.state.turn import Turn
from daydraft.state.work import Proposal, TurnUndo


@errors_as_data
def decide(state: TurnState) -> Json:
    request = request_of(state)
    editor, turn = editor_of(state, request), request.turn
    if turn.action == "undo":
        return _undo(state, editor)
    if ACTIONS[turn.action].read_only:
        turns.assess(editor)
        return {"proposal": compact(Proposal(draft=editor.draft))}
    if turn.card and turn.card.date and turn.card.date < editor.draft.date:
        raise DaydraftError(
            "invalid_input", editor.say("error.past_date", day=editor.format_date(editor.draft.date))
        )
    if turn.action == "answer":
        _answer(editor, turn)
    if turn.action == "apply":
        _apply(editor, turn)
    if turn.action == "add":
        _add(editor, turn)
    names = _reopen_tasks(editor, turn.card_ids) if turn.action == "reopen" else turn.card_ids
    for name in names if turn.action == "snooze" else ():
        # Snoozing writes to a task, so a name that also fits one without a card is refused.
        if name != "all" and (found := find_card_or_task(editor, name)) and not editor.card_for(found.key):
            raise DaydraftError("card_not_found", editor.say("error.has_no_card", title=found.title))
    for card in find_cards(editor.draft, names, "accepted" if turn.action == "reopen" else "editable"):
        if card.closed_from and turn.action == "reopen" and "all" in turn.card_ids:
            continue
        if turn.action == "accept":
            decisions.accept(editor, card)
        elif turn.action == "dismiss":
            decisions.dismiss(editor, card)
        elif turn.action == "reopen":
            decisions.reopen(editor, card)
        elif turn.action == "snooze":
            progress.snooze(editor, card, turn.until)
        elif turn.action == "edit" and turn.card:
            edits.apply(editor, Edit(op="change", ref=card.id, **dict(turn.card)))
    if editor.snapshot.whole and turn.action != "accept":
        turns.finalize(editor)
    elif editor.snapshot.whole:
        turns.assess(editor)
    return {"proposal": proposal_of(state, editor)}


def _reopen_tasks(editor: DraftEditor, names: list[str]) -> list[str]:
    """Reopen the closed tasks among these names, and return the other names."""
    closed = {name: task for name in names if (task := find_closed_task(editor, name))}
    keys = dict.fromkeys(task_key(task.id) for task in closed.values())
    operations.apply_all(editor, [Edit(op="reopen", ref=key) for key in keys])
    return [name for name in names if name not in closed]


def _answer(editor: DraftEditor, turn: Turn) -> None:
    _carry_out(editor, questions.take_answer(editor, turn.question_id, turn.option or 1))


def _carry_out(editor: DraftEditor, reading: Reading) -> None:
    turns.revise(editor, reading)
    if editor.observed:
        turns.adjust_after_progress(editor)


def _apply(editor: DraftEditor, turn: Turn) -> None:
    """The user's own orders, as from a button: they need no confirming, and hold all or not at all."""
    editor.confirmed = True
    _carry_out(editor, Reading(engine=editor.draft.engine, edits=turn.operations))
    if editor.refusals:
        raise DaydraftError("invalid_input", sentence(editor.refusals[:1], editor))


def _add(editor: DraftEditor, turn: Turn) -> None:
    ref = None
    if turn.task_id:
        found = find_card(editor.draft, turn.task_id, loosely=False) or find_candidate(editor, turn.task_id)
        if found is None:
            raise DaydraftError("card_not_found", editor.say("error.no_task", name=turn.task_id))
        ref = found.key
    edits.add(editor, Edit(op="add", ref=ref, **dict(turn.card or {})))


def _undo(state: TurnState, editor: DraftEditor) -> Json:
    steps = state["memory"].get("undo")
    if not steps:
        editor.warn("nothing_to_undo", "warn.nothing_to_undo")
        return {"proposal": proposal_of(state, editor)}
    take_back(editor, state["memory"]["draft"], steps[-1])
    turns.assess(editor)
    return {"proposal": proposal_of(state, editor, undoes=True)}


def take_back(editor: DraftEditor, draft: Json, step: UndoStep) -> None:
    editor.draft = Draft.model_validate(undone(draft, step))
    if summary := step.get("summary"):
        editor.replies.append(editor.say("change.undone", what=summary))
    reversal = TurnUndo.model_validate(step["reversal"])
    for undo in reversed(reversal.tasks):
        task = editor.snapshot.task(undo.task_id, undo.plan_id)
        if task and task.id in editor.snapshot.ticked_there and (undo.after or {}).get("completed_on"):
            editor.replies.append(editor.say("change.ticked_there", title=task.title))
        else:
            editor.undo_task_write(undo)
    for document in reversed(reversal.documents):
        editor.undo_document_write(document)
    for outcome in reversed(reversal.outcomes):
        editor.put_outcome(outcome.key, outcome.before)
    catch_up(editor, after_undo=True)
