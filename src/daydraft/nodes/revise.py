"""Ask the model to read an instruction or a question. With no model there is nothing to ask."""

from daydraft.domain.models.values import Json
from daydraft.nodes import consult
from daydraft.nodes.common import errors_as_data, request_of
from daydraft.nodes.services import services
from daydraft.state.channels import TurnState


@errors_as_data
def revise(state: TurnState) -> Json:
    request, model = request_of(state), services().model
    if model is None or not request.turn.text.strip() or consult.is_read(request.turn):
        return {"answers": []}
    prompt = consult.prompt_of(state, request, consult.reading_editor(state, request), request.turn.text)
    return consult.answer_update(state, prompt, model.ask(prompt))
