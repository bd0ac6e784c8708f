"""Take in what happened to the day's work, and propose what follows. No model is called."""

from daydraft.domain.actions import progress, turns
from daydraft.domain.actions.find import find_cards
from daydraft.domain.models.values import Json
from daydraft.language.rules import read_blocker
from daydraft.nodes.common import editor_of, errors_as_data, proposal_of, request_of
from daydraft.state.channels import TurnState


@errors_as_data
def observe(state: TurnState) -> Json:
    request = request_of(state)
    editor, turn = editor_of(state, request), request.turn
    if turn.action == "close":
        fates = {"all": turn.leftovers.get("all", "carry")}
        for name, fate in turn.leftovers.items():
            fates |= {card.id: fate for card in find_cards(editor.draft, [name], None)}
        progress.close(editor, fates)
    else:
        over = max(0, editor.draft.planned() - editor.draft.available(editor.now))
        for card in progress.resolve_cards(editor, turn.card_ids, starting=turn.action == "start"):
            if turn.action == "start":
                progress.start(editor, card)
            elif turn.action == "done":
                progress.done(editor, card, turn.minutes_spent, partly=turn.partly, finished=turn.finished)
            else:
                progress.block(editor, card, turn.text, read_blocker(turn.text, request.language))
        turns.adjust_after_progress(editor, over)
    turns.finalize(editor)
    return {"proposal": proposal_of(state, editor)}
