"""Read the brief, with the model if there is one, and choose the day's cards."""

from daydraft.domain import drafting, situation
from daydraft.domain.reading import Reading, Wishes
from daydraft.domain.values import Json, compact
from daydraft.language.model import check_plan, planning_prompt
from daydraft.language.rules import read_brief
from daydraft.nodes.common import desk_of, errors_as_data, proposal_of, request_of
from daydraft.nodes.services import services
from daydraft.state.channels import State


@errors_as_data
def rank(state: State) -> Json:
    request = request_of(state)
    desk = desk_of(state, request)
    brief = request.turn.text.strip() or desk.draft.brief
    is_new = brief != desk.draft.brief
    model = services().model
    reading, answers = None, []
    asked = situation.for_brief(desk, brief, choosing=bool(model)) if model or is_new else None
    if model and asked:
        answer = model.ask(planning_prompt(asked))
        checked = check_plan(answer, asked)
        reading, answers = checked.reading, [compact(answer)]
        if reading is None:
            desk.warn(
                "model_unavailable",
                "warn.model_unavailable",
                cause=answer.failure or "; ".join(checked.problems[:2]),
            )
    reading = reading or (read_brief(asked) if asked and is_new else Reading())
    if not is_new and desk.draft.revision:
        # The brief was applied when it was given; applying it again would undo what was decided since.
        reading = reading.model_copy(update={"edits": [], "wishes": Wishes(), "lifted": [], "notices": []})
    desk.draft.brief, desk.draft.engine = brief, reading.engine
    drafting.plan(desk, reading)
    drafting.settle(desk)
    return {"proposal": proposal_of(state, desk), "answers": answers}
