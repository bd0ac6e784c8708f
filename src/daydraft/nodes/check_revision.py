"""Check the model's operations, send them back once if they are faulty, and apply what stands."""

from daydraft.domain.actions import reader_input, turns
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json, compact
from daydraft.language import model, rules
from daydraft.language.model.prompting import revision_width
from daydraft.nodes import consult
from daydraft.nodes.common import draft_of, editor_of, errors_as_data, proposal_of, request_of
from daydraft.nodes.decide import take_back
from daydraft.state.channels import TurnState
from daydraft.state.memory import step_to_take_back
from daydraft.state.work import Proposal, Request


@errors_as_data
def check_revision(state: TurnState) -> Json:
    request = request_of(state)
    editor, text = consult.reading_editor(state, request), request.turn.text
    # The last answer and, after a repair, the one that was sent back. Earlier ones asked for lookups.
    answers = [
        model.Answer(**answer) for answer in (state.get("answers") or [])[-1 - bool(state.get("rejected")) :]
    ]
    checks = [model.check_answer(answer, editor, consult.mode_of(request), text) for answer in answers]
    reading = consult.given_reading(request, editor)
    reading = reading or next((c.reading for c in reversed(checks) if c.reading), None)
    if reading is None and checks:
        editor.warn("model_unavailable", "warn.model_unavailable", cause="; ".join(checks[-1].problems[:2]))
    reading = reading or _read_by_rules(state, request, editor)
    facts_only: TurnState = state | {"rejected": None}
    prompt = consult.prompt_of(facts_only, request, editor, text) if answers and reading.reply else None
    if answers and not editor.draft.prompt_width:
        editor.draft.prompt_width = revision_width(editor, consult.summary_of(state))
    _apply(state, editor, request, reading)
    problems = [*checks[-1].problems, *editor.mistakes * (reading.engine == "model")] if checks else []
    if problems and not state.get("rejected") and answers[-1].data is not None:
        return {"rejected": compact(model.Rejected(data=answers[-1].data, problems=problems[:8]))}
    consult.keep_reply(editor, text, prompt, reading)
    return {
        "proposal": _only_the_reply(state, request, editor)
        if request.turn.action == "ask"
        else proposal_of(state, editor)
    }


def _read_by_rules(state: TurnState, request: Request, editor: DraftEditor) -> Reading:
    if not request.turn.text.strip():
        return Reading()
    read = rules.read_observation if request.turn.action == "replan" else rules.read_revision
    reading = read(reader_input.for_revision(editor, request.turn.text, consult.summary_of(state)))
    if request.turn.action != "ask":
        return reading
    questions = [edit for edit in reading.edits if edit.op == "inquire"]
    return Reading(edits=questions, reply="" if questions else editor.say("answer.unknown"))


def _apply(state: TurnState, editor: DraftEditor, request: Request, reading: Reading) -> None:
    others = [edit for edit in reading.edits if edit.op != "undo"]
    if others != reading.edits and (step := step_to_take_back(state["memory"])):
        take_back(editor, state["memory"]["draft"], step)
        editor.took_back, reading = step.get("summary", ""), reading.model_copy(update={"edits": others})
    editor.draft.engine = reading.engine
    turns.revise(editor, reading)
    if request.turn.action == "replan" or editor.observed:
        turns.adjust_after_progress(editor)
    turns.finalize(editor)


def _only_the_reply(state: TurnState, request: Request, answered: DraftEditor) -> Json:
    """A question changes nothing, though the draft remembers the reply for a "yes, do that"."""
    if (before := draft_of(state)) is None:
        reply = "\n".join(answered.replies)
        return compact(Proposal(notices=answered.notices, reply=reply, engine=answered.draft.engine))
    editor = editor_of(state, request.model_copy(update={"language": before.language}))
    for name in ("last_said", "last_reply", "prompt_width", "engine"):
        setattr(editor.draft, name, getattr(answered.draft, name))
    editor.notices, editor.replies = answered.notices, answered.replies
    turns.assess(editor)
    return proposal_of(state, editor)
