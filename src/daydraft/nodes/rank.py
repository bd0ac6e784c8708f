"""Read the brief, with the model if there is one, and choose the day's cards."""

from daydraft.domain.actions import reader_input, turns
from daydraft.domain.models.reading import Reading, Wishes
from daydraft.domain.models.values import Json, compact
from daydraft.language.model import check_plan, planning_prompt
from daydraft.language.rules import read_brief
from daydraft.nodes.common import editor_of, errors_as_data, proposal_of, request_of
from daydraft.nodes.services import services
from daydraft.state.channels import TurnState


@errors_as_data
def rank(state: TurnState) -> Json:
    request = request_of(state)
    editor = editor_of(state, request)
    brief = request.turn.text.strip() or editor.draft.brief
    is_new = brief != editor.draft.brief
    model = services().model
    reading, answers = None, []
    asked = reader_input.for_brief(editor, brief, choosing=bool(model)) if model or is_new else None
    if model and asked:
        answer = model.ask(planning_prompt(asked))
        checked = check_plan(answer, asked)
        reading, answers = checked.reading, [compact(answer)]
        if reading is None:
            editor.warn(
                "model_unavailable",
                "warn.model_unavailable",
                cause=answer.failure or "; ".join(checked.problems[:2]),
            )
    reading = reading or (read_brief(asked) if asked and is_new else Reading())
    if not is_new and editor.draft.revision:
        # The brief was applied when it was given; applying it again would undo what was decided since.
        reading = reading.model_copy(
            update={"edits": [], "wishes": Wishes(), "lifted": [], "notices": [], "questions": []}
        )
    editor.draft.brief, editor.draft.engine = brief, reading.engine
    turns.plan(editor, reading)
    if not editor.draft.revision:
        turns.mention_unaccepted(editor)
    turns.finalize(editor)
    return {"proposal": proposal_of(state, editor), "answers": answers}
