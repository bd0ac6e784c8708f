"""Check the model's edits, send them back once if they are faulty, and apply what stands."""

from daydraft.domain.actions import turns
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json, compact
from daydraft.language import model, rules
from daydraft.nodes.common import editor_of, errors_as_data, proposal_of, request_of
from daydraft.nodes.revise import revision_request
from daydraft.state.channels import TurnState

REPAIR_ROUNDS = 1


@errors_as_data
def check_revision(state: TurnState) -> Json:
    request = request_of(state)
    editor = editor_of(state, request)
    asked = revision_request(state, request, editor)
    observation = request.turn.action == "replan"
    answers = [model.Answer.model_validate(answer) for answer in state.get("answers") or []]
    checks = [model.check_revision(answer, asked, observation=observation) for answer in answers]
    if checks and checks[-1].problems and answers[-1].data is not None and len(answers) <= REPAIR_ROUNDS:
        return {"rejected": compact(model.Rejected(data=answers[-1].data, problems=checks[-1].problems))}
    reading = next((check.reading for check in reversed(checks) if check.reading), None)
    if reading is None and checks:
        cause = answers[-1].failure or "; ".join(checks[-1].problems[:2])
        editor.warn("model_unavailable", "warn.model_unavailable", cause=cause)
    if reading is None:
        read = rules.read_observation if observation else rules.read_revision
        reading = read(asked) if asked.instruction.strip() else Reading()
    editor.draft.engine = reading.engine
    turns.revise(editor, reading, lambda reason: rules.read_blocker(reason, request.language))
    if observation or editor.observed:
        turns.adjust_after_progress(editor)
    turns.finalize(editor)
    return {"proposal": proposal_of(state, editor)}
