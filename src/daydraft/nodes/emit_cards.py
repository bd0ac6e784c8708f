"""Commit the turn and answer it. Nothing before this node writes anything that lasts."""

from contextlib import suppress

from daydraft.domain.explain.checklist import steps_of
from daydraft.domain.models.cards import Usage
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.questions import in_words
from daydraft.domain.models.settings import Manual, Settings
from daydraft.domain.models.snapshot import LastAnswer, Snapshot
from daydraft.domain.models.tasks import LongTermPlan, Task
from daydraft.domain.models.values import Json, compact
from daydraft.domain.models.writes import DocumentWrite, Writes
from daydraft.domain.text.lines import one_line
from daydraft.domain.time.clock import local
from daydraft.nodes.common import draft_of, host_ids_of, inline_context_of, renamed, request_of
from daydraft.nodes.services import services
from daydraft.sources.sync import deletions
from daydraft.state.actions import ACTIONS
from daydraft.state.channels import CLEARED, TurnState
from daydraft.state.memory import FORMAT, Commit, fold, request_mark
from daydraft.state.result import Result, TurnError
from daydraft.state.view import view
from daydraft.state.work import Proposal, Request
from daydraft.store import Cause, Records, changelog, last_answer, other_drafts, outbox
from daydraft.store.journal import DraftRow, Journal

_SUMMARY_CHARACTERS = 160


def emit_cards(state: TurnState) -> Json:
    state = renamed(state, host_ids_of(state))
    request = request_of(state)
    proposal = Proposal.model_validate(state.get("proposal") or {})
    error = request.error or proposal.error
    foreign = error and error.code == "session_not_found"
    before = None if foreign or state.get("memory", {}).get("format", FORMAT) > FORMAT else draft_of(state)
    if ACTIONS[request.turn.action].read_only:
        before = proposal.draft or before
    elif proposal.draft and not error:
        try:
            return CLEARED | _commit(state, request, proposal, proposal.draft, before)
        except DaydraftError as failure:
            error = TurnError.of(failure, request.turn.language)
    elif proposal.reply and not error:
        _keep_answer(state, request, proposal.reply)
    result = _result(state, request, before, can_undo=bool(before and state["memory"].get("undo")))
    result.error, result.explanation = error, proposal.explanation
    if not (error or proposal.draft):
        result.reply, result.found = proposal.reply or None, proposal.found
        result.engine = proposal.engine or result.engine
        result.warnings = [*proposal.notices, *result.warnings]
    is_latest = request.repeated and state["memory"]["requests"][-1:] == [request_mark(request.request_id)]
    if before and is_latest and ACTIONS[request.turn.action].may_call_model:
        result.reply = before.last_reply or None
    # Only the latest request's: an older one's would overwrite what the host has applied since.
    writes = (state.get("host_writes") or {}).get(request.request_id) if request.repeated else None
    again = {"task_writes": writes, "document_writes": state.get("host_documents") or []}
    return CLEARED | result.model_dump(mode="json") | ({} if writes is None else again)


def _keep_answer(state: TurnState, request: Request, reply: str) -> None:
    """There is no draft to remember a model's reply. The user still gets it if the store cannot."""
    if request.inline or not (services().store and state.get("answers")):
        return
    day, said = (state["snapshot"] or {})["date"], one_line(request.turn.text, 300)
    answer = LastAnswer(date=day, session_id=request.session_id or "", said=said, reply=reply)
    with suppress(DaydraftError), services().open_store().writing(request.user_id) as records:
        last_answer.keep(records, answer)


def _commit(
    state: TurnState, request: Request, proposal: Proposal, draft: Draft, before: Draft | None
) -> Json:
    memory = state.get("memory", {})
    wrote = bool(proposal.writes.documents or proposal.writes.tasks or proposal.writes.outcomes)
    changed = (
        before is None or bool(proposal.changes) or proposal.undoes or wrote or draft.brief != before.brief
    )
    changed = changed or (
        request.turn.action == "plan" and before is not None and draft.cards != before.cards
    )
    changed = changed or request.turn.action == "answer"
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
    # The commit is the store's next change, unless someone else's comes first: then the numbers differ.
    version = (state["snapshot"] or {}).get("version")
    draft.store_version = None if version is None or proposal.undoes else version + 1
    is_unasked = proposal.only_caught_up or (request.turn.automatic and request.turn.action == "plan")
    is_step = bool(before and changed and not proposal.undoes) and (wrote or not is_unasked)
    result = _result(state, request, draft, can_undo=False, remember=True)
    commit = Commit(
        serial=memory.get("serial", 0) + 1,
        request_id=request.request_id,
        draft=compact(draft),
        summary=_summary(proposal) if before else "",
        reversal=compact(proposal.reversal) if is_step else None,
        undoes=proposal.undoes,
    )
    if host_ids := host_ids_of(state):
        commit["host_ids"] = host_ids
    update: Json = {"memory": commit}
    if request.inline and (wrote or host_ids or state.get("given_context") is not None):
        context = inline_context_of(state)
        proposal.writes.apply(context)
        update["inline_context"] = compact(context)
    folded = fold(memory, commit)  # type: ignore[arg-type]
    result.can_undo = bool(folded["undo"])
    result.changes, result.task_writes = proposal.changes, proposal.writes.tasks
    result.document_writes = proposal.writes.documents
    result.questions = [question.shown(new=question.id in proposal.asked) for question in draft.questions]
    result.reply = "\n".join(filter(None, (proposal.reply, in_words(result.questions)))) or None
    result.warnings = [*proposal.notices, *result.warnings]
    answer = result.model_dump(mode="json")
    if request.inline:
        update["host_writes"] = {request.request_id: answer["task_writes"]}
        update["host_documents"] = answer["document_writes"]
    if services().store or (services().server_config and not request.inline):
        _store(state, request, proposal, before, update | {"memory": folded}, answer, is_step)
    return update | answer


def _store(
    state: TurnState,
    request: Request,
    proposal: Proposal,
    before: Draft | None,
    channels: Json,
    answer: Json,
    is_step: bool,
) -> None:
    """Write the tasks, the turn's record and the draft's checkpoint, all in one transaction."""
    given, draft, thread = services(), proposal.draft, request.thread_id
    assert draft
    record = {
        "format": FORMAT,
        "request": state["request"],
        "memory": state.get("memory", {}),
        "snapshot": state["snapshot"],
        "model": given.model.name if given.model and state.get("answers") else None,
        "answers": state.get("answers") or [],
        "lookups": state.get("lookups") or [],
        "steps": state.get("steps") or [],
        "result": answer,
    }
    serial = channels["memory"]["serial"] if given.checkpointer else 0
    row = DraftRow(thread, request.user_id, draft.session_id, draft.date.isoformat(), request.inline, serial)
    action = changelog.TURN if is_step else None if before else changelog.OPEN
    cause = Cause(action, _summary(proposal), request.request_id, thread)
    with given.open_store().writing(request.user_id, None if request.inline else cause) as records:
        journal = Journal(records)
        journal.commit(row, request.request_id, record)
        if not request.inline:
            entry = changelog.latest_turn(records, thread) if proposal.undoes else None
            if entry:
                changelog.restore_deleted_tasks(records, entry)
            _apply(records, proposal.writes, state)
            other_drafts.publish(records, thread, before, draft)
            if request.turn.text and (state["snapshot"] or {}).get("last_answer"):
                last_answer.forget(records)
            outbox.queue_day(records, answer)
            # Deleting a task in words is confirmed first, and so arrives as another action.
            records.takes_back = request.turn.action in ("reopen", "revise")
            if entry:
                # The draft knows how to take back its tasks and outcomes, and the log all else.
                changelog.take_back(records, entry, skip=("task", "outcome"))
        if draft.plan.version and (before is None or draft.plan != before.plan):
            journal.put_checklist(thread, draft.plan)
        if given.checkpointer:
            given.checkpointer.save(records.connection, channels)


def _apply(records: Records, writes: Writes, state: TurnState) -> None:
    """The writes were worked out from the snapshot, and a model may have taken a while since."""
    snapshot = Snapshot.model_validate(state["snapshot"]) if writes.tasks else None
    for document in writes.documents:
        _write_document(records, document)
    tasks: dict[tuple[str, str | None], tuple[Task | None, Task | None]] = {}
    for write in writes.tasks:
        first = snapshot.task(write.task_id, write.plan_id) if snapshot else None
        seen, latest = tasks.get((write.task_id, write.plan_id), (first, first))
        tasks[write.task_id, write.plan_id] = seen, write.applied_to(latest)
    for (task_id, plan_id), (seen, wanted) in tasks.items():
        # Studio can run this node a second time.
        if services().checkpointer or records.task(task_id, plan_id) != wanted:
            records.change_task(seen, wanted, plan_id)
        if seen and not wanted:
            deletions.remember(records, deletions.step_of(plan_id) if plan_id else "task", [seen])
    outcomes = {(write.date, write.key): write.outcome for write in writes.outcomes}
    records.put_outcomes(filter(None, outcomes.values()))
    records.delete_outcomes(key for key, outcome in outcomes.items() if outcome is None)


def _write_document(records: Records, write: DocumentWrite) -> None:
    if write.kind == "settings":
        records.put_profile(write.applied_to(records.profile(Settings), Settings) or Settings())
    elif write.kind == "manual":
        records.put_profile(write.applied_to(records.profile(Manual), Manual) or Manual())
    elif plan := write.applied_to(records.plan(write.id), LongTermPlan):
        records.put_documents("plan", {plan.id: plan})
    else:
        records.delete_documents("plan", [write.id])


def _summary(proposal: Proposal) -> str:
    text = proposal.summary
    return text if len(text) <= _SUMMARY_CHARACTERS else f"{text[: _SUMMARY_CHARACTERS - 1]}…"


def _result(
    state: TurnState, request: Request, draft: Draft | None, can_undo: bool, remember: bool = False
) -> Result:
    result = view(draft, request.now, remember=remember) if draft else Result(language=request.language)
    result.planner_session_id, result.request_id = request.session_id, request.request_id
    result.can_undo, result.repeated = can_undo, request.repeated
    result.usage = sum((Usage(**answer.get("usage", {})) for answer in state.get("answers") or []), Usage())
    return result
