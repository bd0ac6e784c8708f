"""Read the brief, with the model if there is one, and choose the day's cards."""

from daydraft.domain.actions import reader_input, turns
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json
from daydraft.language.model import check_answer
from daydraft.language.rules import read_brief
from daydraft.nodes import consult
from daydraft.nodes.common import errors_as_data, proposal_of, request_of
from daydraft.nodes.services import services
from daydraft.state.channels import TurnState


@errors_as_data
def rank(state: TurnState) -> Json:
    request = request_of(state)
    editor = consult.reading_editor(state, request)
    brief = request.turn.text.strip() or editor.draft.brief
    is_new = brief != editor.draft.brief
    reading, prompt, update = consult.given_reading(request, editor), None, {}
    if reading is None and (model := services().model):
        prompt = consult.prompt_of(state, request, editor, brief)
        answer = model.ask(prompt)
        update = consult.answer_update(state, prompt, answer)
        if update["calls"]:
            return update
        checked = check_answer(answer, editor, "plan", brief)
        reading = checked.reading
        if reading is None:
            editor.warn("model_unavailable", "warn.model_unavailable", cause="; ".join(checked.problems[:2]))
        elif not is_new and editor.draft.revision:
            # The brief was applied when it was given; applying it again would undo what was decided since.
            reading.edits, reading.notices = [], []
    reading = reading or (read_brief(reader_input.for_brief(editor, brief)) if is_new else Reading())
    editor.draft.brief, editor.draft.engine = brief, reading.engine
    turns.plan(editor, reading)
    if not editor.draft.revision:
        turns.mention_unaccepted(editor)
    turns.finalize(editor)
    consult.keep_reply(editor, brief, prompt, reading)
    return update | {"proposal": proposal_of(state, editor)}
