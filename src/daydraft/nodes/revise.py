"""Ask the model to read an instruction against the current draft. With no model there is nothing to ask."""

from daydraft.domain.actions import reader_input
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.reading import RevisionRequest
from daydraft.domain.models.values import Json, compact
from daydraft.language.model import Rejected, revision_prompt
from daydraft.nodes.common import editor_of, errors_as_data, request_of
from daydraft.nodes.services import services
from daydraft.state.channels import TurnState
from daydraft.state.work import Request


@errors_as_data
def revise(state: TurnState) -> Json:
    request, model = request_of(state), services().model
    if model is None or not request.turn.text.strip():
        return {"answers": []}
    rejected = Rejected.model_validate(state["rejected"]) if state.get("rejected") else None
    asked = revision_request(state, request, editor_of(state, request))
    answer = model.ask(revision_prompt(asked, rejected, observation=request.turn.action == "replan"))
    return {"answers": [*(state.get("answers") or []), compact(answer)]}


def revision_request(state: TurnState, request: Request, editor: DraftEditor) -> RevisionRequest:
    return reader_input.for_revision(editor, request.turn.text, state["memory"].get("revision_summary", []))
