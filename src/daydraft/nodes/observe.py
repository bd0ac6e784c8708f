"""Take in what happened to the day's work, and propose what follows. No model is called."""

from daydraft.domain import drafting, observing
from daydraft.domain.finding import find_cards
from daydraft.domain.values import Json
from daydraft.language.rules import read_blocker
from daydraft.nodes.common import desk_of, errors_as_data, proposal_of, request_of
from daydraft.state.channels import State


@errors_as_data
def observe(state: State) -> Json:
    request = request_of(state)
    desk, turn = desk_of(state, request), request.turn
    if turn.action == "close":
        fates = {"all": turn.leftovers.get("all", "carry")}
        for name, fate in turn.leftovers.items():
            fates |= {card.id: fate for card in find_cards(desk.draft, [name], None)}
        observing.close(desk, fates)
    else:
        over = max(0, desk.draft.planned() - desk.draft.available(desk.now))
        for card in observing.meant(desk, turn.card_ids, starting=turn.action == "start"):
            if turn.action == "start":
                observing.start(desk, card)
            elif turn.action == "done":
                observing.done(desk, card, turn.minutes_spent, partly=turn.partly, finished=turn.finished)
            else:
                observing.block(desk, card, turn.text, read_blocker(turn.text, request.language))
        drafting.propose(desk, over)
    drafting.settle(desk)
    return {"proposal": proposal_of(state, desk)}
