"""What the nodes that ask the model share."""

from daydraft.domain.actions import turns
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.refs import with_task_keys
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json, compact
from daydraft.domain.text.lines import one_line
from daydraft.language import model
from daydraft.language.model.checks import unsourced_figures
from daydraft.language.model.exchange import Mode
from daydraft.nodes.common import editor_of
from daydraft.state.channels import TurnState
from daydraft.state.turn import Turn
from daydraft.state.work import Request


def mode_of(request: Request) -> Mode:
    action = request.turn.action
    return "plan" if action == "plan" else "ask" if action == "ask" else "revise"


def reading_editor(state: TurnState, request: Request) -> DraftEditor:
    """The editor for a turn in words. A question before the day is planned gets a draft that is not kept."""
    editor = editor_of(state, request)
    if not editor.draft.revision and request.turn.action != "plan":
        turns.plan(editor, Reading())
        turns.finalize(editor)
    return editor


def summary_of(state: TurnState) -> list[str]:
    return list(state.get("memory", {}).get("revision_summary", []))


def prompt_of(state: TurnState, request: Request, editor: DraftEditor, text: str) -> model.Prompt:
    lookups = [model.LookupRecord.model_validate(lookup) for lookup in state.get("lookups") or []]
    rejected = model.Rejected.model_validate(state["rejected"]) if state.get("rejected") else None
    return model.turn_prompt(editor, mode_of(request), text, summary_of(state), lookups, rejected)


def answer_update(state: TurnState, prompt: model.Prompt, answer: model.Answer) -> Json:
    """Record an answer. `calls` sends the turn to `look_up`, for as long as the prompt offers tools."""
    calls = [compact(call) for call in answer.calls] if prompt.tools else []
    return {"answers": [*(state.get("answers") or []), compact(answer)], "calls": calls}


def given_reading(request: Request, editor: DraftEditor) -> Reading | None:
    """The operations and picks that a caller with its own model put in the turn."""
    if not is_read(turn := request.turn):
        return None
    reading = Reading(engine="model", edits=turn.operations, picks=turn.picks, skips=turn.skips)
    return with_task_keys(editor, reading)


def is_read(turn: Turn) -> bool:
    return bool(turn.operations or turn.skips or turn.picks is not None)


def keep_reply(editor: DraftEditor, text: str, prompt: model.Prompt | None, reading: Reading) -> None:
    """Keep the reply for the next turn, and warn of figures in it that the model made up."""
    draft = editor.draft
    draft.last_reply = "\n".join(editor.replies)[:2_000]
    draft.last_said = one_line(text, 300) if editor.replies else ""
    if prompt and reading.reply:
        applied = (
            reading.model_dump_json(include={"edits", "picks"}),
            draft.capacity(editor.now).model_dump_json(),
        )
        if figures := unsourced_figures(reading.reply, prompt, *applied):
            editor.warn("unchecked_figures", "refused.figures", figures=", ".join(figures[:5]))
