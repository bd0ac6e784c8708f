"""Carry out a decision on cards. No model is called."""

from daydraft.domain import deciding, drafting, editing, fitting
from daydraft.domain.desk import Desk
from daydraft.domain.draft import Draft
from daydraft.domain.errors import DaydraftError
from daydraft.domain.finding import find_candidate, find_card, find_cards
from daydraft.domain.ranking import Ranking
from daydraft.domain.reading import Edit
from daydraft.domain.values import Json
from daydraft.nodes.common import desk_of, errors_as_data, proposal_of, request_of
from daydraft.state.channels import State
from daydraft.state.memory import undone
from daydraft.state.turn import Turn
from daydraft.state.work import Reversal


@errors_as_data
def decide(state: State) -> Json:
    request = request_of(state)
    desk, turn = desk_of(state, request), request.turn
    if turn.action == "undo":
        return _undo(state, desk)
    if turn.card and turn.card.date and turn.card.date < desk.draft.date:
        raise DaydraftError("invalid_input", desk.say("error.past_date", day=desk.when(desk.draft.date)))
    if turn.action == "add":
        _add(desk, turn)
    for card in find_cards(desk.draft, turn.card_ids, "accepted" if turn.action == "reopen" else "editable"):
        if turn.action == "accept":
            deciding.accept(desk, card)
        elif turn.action == "dismiss":
            deciding.dismiss(desk, card)
        elif turn.action == "reopen":
            deciding.reopen(desk, card)
        elif turn.action == "snooze":
            deciding.snooze(desk, card, turn.until)
        elif turn.action == "edit" and turn.card:
            editing.apply(desk, Edit(op="change", ref=card.id, **dict(turn.card)))
    if desk.snapshot.whole and turn.action != "accept":
        drafting.settle(desk)
    elif desk.snapshot.whole:
        drafting.review(desk, Ranking(desk))
    return {"proposal": proposal_of(state, desk)}


def _add(desk: Desk, turn: Turn) -> None:
    ref = None
    if turn.task_id:
        found = find_card(desk.draft, turn.task_id, loosely=False) or find_candidate(desk, turn.task_id)
        if found is None:
            raise DaydraftError("card_not_found", desk.say("error.no_task", name=turn.task_id))
        ref = found.key
    editing.add(desk, Edit(op="add", ref=ref, **dict(turn.card or {})))


def _undo(state: State, desk: Desk) -> Json:
    steps = state["memory"].get("undo")
    if not steps:
        desk.warn("nothing_to_undo", "warn.nothing_to_undo")
        return {"proposal": proposal_of(state, desk)}
    desk.draft = Draft.model_validate(undone(state["memory"]["draft"], steps[-1]))
    reversal = Reversal.model_validate(steps[-1]["reversal"])
    for trail in reversed(reversal.tasks):
        desk.take_back(trail)
    for outcome in reversed(reversal.outcomes):
        desk.put_outcome(outcome.key, outcome.before)
    fitting.lock(desk)
    drafting.review(desk, Ranking(desk))
    return {"proposal": proposal_of(state, desk, undoes=True)}
