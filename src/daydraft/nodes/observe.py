"""Take in what happened to the day's work, and propose what follows. No model is called."""

from daydraft.domain.actions import closing, progress, turns
from daydraft.domain.models.values import Json
from daydraft.nodes.common import editor_of, errors_as_data, proposal_of, request_of
from daydraft.state.channels import TurnState


@errors_as_data
def observe(state: TurnState) -> Json:
    request = request_of(state)
    editor, turn = editor_of(state, request), request.turn
    if turn.action == "close":
        closing.close(editor, turn.leftovers)
    else:
        over = max(0, editor.draft.planned() - editor.draft.available(editor.now))
        more_work = turn.action != "done" or turn.partly or turn.finished or turn.minutes_spent is not None
        for card in progress.resolve_cards(
            editor, turn.card_ids, turn.action == "start", more_work=more_work
        ):
            if turn.action == "start":
                progress.start(editor, card)
            elif turn.action == "done":
                progress.done(editor, card, turn.minutes_spent, partly=turn.partly, finished=turn.finished)
            else:
                progress.block(editor, card, turn.text, editor.remedy_for(turn.text))
        turns.adjust_after_progress(editor, over)
    turns.finalize(editor)
    return {"proposal": proposal_of(state, editor)}
