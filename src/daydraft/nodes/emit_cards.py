"""Commit the turn and answer it. Nothing before this node writes anything that lasts."""

from dataclasses import replace

from daydraft.domain.explain.checklist import steps_of
from daydraft.domain.models.cards import Usage
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.snapshot import Snapshot
from daydraft.domain.models.values import Json, compact
from daydraft.domain.time.clock import local
from daydraft.nodes.common import draft_of, inline_context_of, request_of
from daydraft.nodes.freshness import check_fresh
from daydraft.nodes.services import services
from daydraft.state.channels import CLEARED, State
from daydraft.state.memory import FORMAT, Commit, fold
from daydraft.state.result import Result, TurnError
from daydraft.state.view import view
from daydraft.state.work import Proposal, Request
from daydraft.store.journal import DraftRow, Journal

_SUMMARY_CHARACTERS = 160


def emit_cards(state: State) -> Json:
    request = request_of(state)
    proposal = Proposal.model_validate(state.get("proposal") or {})
    error = request.error or proposal.error
    foreign = error and error.code == "session_not_found"
    before = None if foreign or state.get("memory", {}).get("format", FORMAT) > FORMAT else draft_of(state)
    if proposal.draft and not error:
        try:
            return CLEARED | _commit(state, request, proposal, proposal.draft, before)
        except DaydraftError as failure:
            error = TurnError.of(failure)
    result = _result(state, request, before, can_undo=bool(before and state["memory"].get("undo")))
    result.error, result.explanation = error, proposal.explanation
    # Only the latest request's: an older one's would overwrite what the host has applied since.
    again = (state.get("host_writes") or {}).get(request.request_id, []) if request.repeated else []
    return CLEARED | result.model_dump(mode="json") | {"task_writes": again}


def _commit(state: State, request: Request, proposal: Proposal, draft: Draft, before: Draft | None) -> Json:
    memory = state.get("memory", {})
    wrote = bool(proposal.writes.tasks or proposal.writes.outcomes)
    changed = (
        before is None or bool(proposal.changes) or proposal.undoes or wrote or draft.brief != before.brief
    )
    changed = changed or (
        request.turn.action == "plan" and before is not None and draft.cards != before.cards
    )
    if changed:
        draft.revision += 1
        draft.plan = draft.plan.revised(steps_of(draft, local(request.now, draft.settings)))
        touched = [
            change.card_id for change in proposal.changes if change.card_id and change.kind != "removed"
        ]
        draft.last_touched = touched[:5] if request.turn.action != "plan" else []
    elif before:
        # Cards stay exactly as they were, since no undo step will cover a difference.
        draft.cards = before.cards
    summary = "; ".join(change.message for change in proposal.changes) if before else ""
    commit = Commit(
        serial=memory.get("serial", 0) + 1,
        request_id=request.request_id,
        draft=compact(draft),
        summary=summary[:_SUMMARY_CHARACTERS],
        reversal=compact(proposal.reversal) if changed else None,
        undoes=proposal.undoes,
    )
    update: Json = {"memory": commit}
    if request.inline and (wrote or state.get("given_context") is not None):
        context = inline_context_of(state)
        proposal.writes.apply(context)
        update["inline_context"] = compact(context)
    result = _result(state, request, draft, can_undo=bool(fold(memory, commit)["undo"]))  # type: ignore[arg-type]
    result.changes, result.task_writes = proposal.changes, proposal.writes.tasks
    result.warnings = [*proposal.notices, *result.warnings]
    answer = result.model_dump(mode="json")
    if request.inline:
        update["host_writes"] = {request.request_id: answer["task_writes"]}
    _store(
        state,
        request,
        proposal,
        draft,
        update,
        answer,
        is_new_version=before is None or draft.plan != before.plan,
    )
    return update | answer


def _store(
    state: State,
    request: Request,
    proposal: Proposal,
    draft: Draft,
    update: Json,
    answer: Json,
    is_new_version: bool,
) -> None:
    """One transaction holds the task writes and the turn itself: it is the point of no return."""
    given = services()
    if given.store is None and (request.inline or not given.from_environment):
        return
    record = {
        "format": FORMAT,
        "request": state["request"],
        "memory": state.get("memory", {}),
        "snapshot": state["snapshot"],
        "model": given.model.name if given.model and state.get("answers") else None,
        "answers": state.get("answers") or [],
        "steps": state.get("steps") or [],
        "result": answer,
    }
    row = DraftRow(
        request.thread_id, request.user_id, draft.session_id, draft.date.isoformat(), request.inline
    )
    if given.owns_checkpoints:
        row = replace(row, serial=update["memory"]["serial"], pending=update)
    with given.open_store().writing(request.user_id) as records:
        journal = Journal(records)
        journal.commit(row, request.request_id, record)
        if not request.inline:
            if given.from_environment:
                check_fresh(records, Snapshot.model_validate(state["snapshot"]), proposal.writes.tasks)
            records.apply(proposal.writes)
        if is_new_version and draft.plan.version:
            journal.put_checklist(request.thread_id, draft.plan)


def _result(state: State, request: Request, draft: Draft | None, can_undo: bool) -> Result:
    result = view(draft, request.now) if draft else Result(language=request.language)
    result.planner_session_id, result.request_id = request.session_id, request.request_id
    result.can_undo, result.repeated = can_undo, request.repeated
    result.usage = sum((Usage(**answer.get("usage", {})) for answer in state.get("answers") or []), Usage())
    return result
