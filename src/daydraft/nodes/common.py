"""Unpacking a turn's channels onto a desk, and packing up what it proposes."""

from collections.abc import Callable
from functools import wraps

from pydantic import ValidationError

from daydraft.domain import changes
from daydraft.domain.candidates import Candidate
from daydraft.domain.context import Context, Outcome
from daydraft.domain.desk import Desk
from daydraft.domain.draft import Draft
from daydraft.domain.errors import DaydraftError
from daydraft.domain.snapshot import Snapshot
from daydraft.domain.values import Json, compact
from daydraft.state.channels import State
from daydraft.state.result import TurnError
from daydraft.state.work import Proposal, Request, Reversal


def request_of(state: State) -> Request:
    return Request.model_validate(state["request"])


def draft_of(state: State) -> Draft | None:
    stored = state.get("memory", {}).get("draft")
    return Draft.model_validate(stored) if stored else None


def inline_context_of(state: State) -> Context:
    """An empty context is a context too."""
    given = state.get("given_context")
    kept = state.get("inline_context") or {}
    context = Context.model_validate(kept if given is None else given)
    if given is not None:
        # A host that sends its data afresh need not send back what was decided in this draft.
        decided = map(Outcome.model_validate, kept.get("history", []))
        context.history = list({(o.date, o.key): o for o in (*context.history, *decided)}.values())
    return context


def desk_of(state: State, request: Request) -> Desk:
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
    desk = Desk(draft, snapshot, request.now)
    if pool := state.get("pool"):
        desk.candidates = {entry["key"]: Candidate.model_validate(entry) for entry in pool}
    return desk


def proposal_of(state: State, desk: Desk, undoes: bool = False) -> Json:
    proposal = Proposal(
        draft=desk.draft,
        changes=changes.between(draft_of(state), desk),
        writes=desk.writes,
        reversal=Reversal(tasks=desk.trails, outcomes=desk.outcome_trails),
        undoes=undoes,
        notices=desk.notices,
    )
    return compact(proposal)


def errors_as_data(node: Callable[[State], Json]) -> Callable[[State], Json]:
    """A turn that cannot be carried out ends in a result with an error, not in a failed run."""

    @wraps(node)
    def guarded(state: State) -> Json:
        try:
            return node(state)
        except (DaydraftError, ValidationError) as error:
            # A value at the very edge of its range can leave it in a change of time zone.
            return {"proposal": compact(Proposal(error=TurnError.of(error)))}

    return guarded
