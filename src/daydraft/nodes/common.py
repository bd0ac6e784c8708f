"""From a turn's channels to a draft editor, and from the editor to a proposal."""

from collections.abc import Callable
from functools import wraps
from typing import cast

from pydantic import ValidationError

from daydraft.domain.actions.catch_up import catch_up
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.explain import diff
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.context import Context
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.snapshot import Snapshot
from daydraft.domain.models.tasks import CardOutcome
from daydraft.domain.models.values import Json, compact
from daydraft.language.rules import read_blocker
from daydraft.nodes.services import signed_in_user
from daydraft.state.channels import TurnState
from daydraft.state.host_ids import with_host_ids
from daydraft.state.result import TurnError
from daydraft.state.work import Proposal, Request, TurnUndo


def request_of(state: TurnState) -> Request:
    request = Request.model_validate(state["request"])
    # A server lets its client edit a thread's state, and start a run at any node.
    if signed_in_user() not in (None, request.user_id):
        raise PermissionError("This run's state names another user than its token.")
    return request


def draft_of(state: TurnState) -> Draft | None:
    stored = state.get("memory", {}).get("draft")
    return Draft.model_validate(stored) if stored else None


def inline_context_of(state: TurnState) -> Context:
    """An empty context is a context too."""
    given = state.get("given_context")
    kept = state.get("inline_context") or {}
    context = Context.model_validate(kept if given is None else given)
    if given is not None:
        # A host that sends its data afresh need not send back what was decided in this draft.
        decided = map(CardOutcome.model_validate, kept.get("history", []))
        context.history = list({(o.date, o.key): o for o in (*context.history, *decided)}.values())
    return context


def host_ids_of(state: TurnState) -> dict[str, str]:
    return dict((state.get("snapshot") or {}).get("host_ids", {}))


def renamed(state: TurnState, host_ids: dict[str, str]) -> TurnState:
    """The state with the host's ids in place of ours."""
    names = ("memory", "inline_context", "proposal") if host_ids else ()
    return cast(TurnState, state | {name: with_host_ids(state.get(name), host_ids) for name in names})


def editor_of(state: TurnState, request: Request) -> DraftEditor:
    snapshot = Snapshot.model_validate(state["snapshot"])
    draft = draft_of(state) or Draft(
        session_id=request.session_id or "",
        user_id=request.user_id,
        date=snapshot.date,
        settings=snapshot.settings,
    )
    draft.language = request.language
    if snapshot.whole:
        draft.settings, draft.standing_wishes = snapshot.settings, snapshot.standing_wishes
    editor = DraftEditor(draft, snapshot, request.now)
    editor.remedy_for = lambda blocker: read_blocker(blocker, request.language)
    for path, likely in request.turn.ignored_keys.items():
        editor.warn(
            "unknown_key", "warn.unknown_key_like" if likely else "warn.unknown_key", path=path, name=likely
        )
    if pool := state.get("pool"):
        editor.candidates = {entry["key"]: Candidate.model_validate(entry) for entry in pool}
    if snapshot.whole and draft.revision:
        cards = [card.model_copy() for card in draft.cards]
        catch_up(editor)
        editor.caught_up = draft.model_copy(deep=True) if draft.cards != cards else None
    return editor


def proposal_of(state: TurnState, editor: DraftEditor, undoes: bool = False) -> Json:
    changes = diff.between(draft_of(state), editor)
    own = diff.between(editor.caught_up, editor) if editor.caught_up else changes
    # An undo in words may restore tasks that no card shows, and undoing it must say so.
    undone = [editor.say("change.undoing", what=editor.took_back)] if editor.took_back else []
    proposal = Proposal(
        draft=editor.draft,
        changes=changes,
        summary="; ".join([*undone, *(change.message for change in own)]),
        only_caught_up=bool(editor.caught_up and not own),
        writes=editor.writes,
        reversal=TurnUndo(
            took_back=editor.took_back is not None,
            documents=editor.writes.documents,
            tasks=editor.task_undos,
            outcomes=editor.outcome_undos,
        ),
        undoes=undoes,
        notices=editor.notices,
        asked=editor.asked,
        reply="\n".join(editor.replies) or None,
    )
    return compact(proposal)


def errors_as_data(node: Callable[[TurnState], Json]) -> Callable[[TurnState], Json]:
    """A turn that cannot be carried out ends in a result with an error, not in a failed run."""

    @wraps(node)
    def guarded(state: TurnState) -> Json:
        try:
            return node(renamed(state, host_ids_of(state)))
        except (DaydraftError, ValidationError) as error:
            # A value at the very edge of its range can leave it in a change of time zone.
            return {"proposal": compact(Proposal(error=TurnError.of(error, request_of(state).turn.language)))}

    return guarded
