"""Answer why a task is, or is not, on a card."""

from daydraft.domain.explain import why
from daydraft.domain.models.values import Json, compact
from daydraft.nodes.common import editor_of, errors_as_data, request_of
from daydraft.state.channels import TurnState
from daydraft.state.work import Proposal


@errors_as_data
def explain(state: TurnState) -> Json:
    request = request_of(state)
    editor = editor_of(state, request)
    answer = why.explain(editor, request.turn.task_id or "")
    return {"proposal": compact(Proposal(draft=editor.draft, explanation=answer))}
