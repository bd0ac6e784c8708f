"""Check the turn, fill in its defaults, and see whether it may run on this draft."""

import datetime as dt
import uuid

from langgraph.config import get_config
from pydantic import ValidationError

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json, compact
from daydraft.nodes.services import services, signed_in_user
from daydraft.state.actions import ACTIONS
from daydraft.state.channels import CLEARED
from daydraft.state.ids import thread_of, usable_id
from daydraft.state.memory import FORMAT, request_mark
from daydraft.state.result import TurnError
from daydraft.state.turn import Turn, usable_clock
from daydraft.state.work import Request
from daydraft.store.journal import Journal


def read_turn(state: Json) -> Json:
    memory = state.get("memory", {})
    draft = memory.get("draft", {})
    given = {name: state[name] for name in Turn.model_fields if name in state}
    if user := signed_in_user():
        given["user_id"] = user
    request = Request(
        request_id=usable_id(given.get("request_id")) or str(uuid.uuid4()),
        session_id=usable_id(given.get("planner_session_id")) or draft.get("session_id"),
        thread_id=str(get_config().get("configurable", {}).get("thread_id") or ""),
        user_id=usable_id(given.get("user_id")) or draft.get("user_id") or "local",
        now=dt.datetime.now(dt.UTC),
        language=draft.get("language", "en"),
    )
    context = None
    try:
        request.now = usable_clock(given.get("now")) or services().now or request.now
        if not given.get("user_id") and not draft:
            request.user_id = services().user or request.user_id
        turn = Turn.model_validate(given)
        context = compact(turn.context) if turn.context else None
        request.turn = turn.model_copy(update={"context": None})
        request.inline = context is not None or state.get("inline_context") is not None
        _check(request, memory, opens_inline=context is not None and state.get("inline_context") is None)
    except (ValidationError, DaydraftError) as error:
        request.error = TurnError.of(error, given.get("language"))
    return {**CLEARED, "request": compact(request), "given_context": context}


def _check(request: Request, memory: Json, opens_inline: bool) -> None:
    turn, draft = request.turn, memory.get("draft")
    if memory.get("format", FORMAT) > FORMAT:
        raise DaydraftError.of("conflict", "newer_draft")
    if request.thread_id and turn.planner_session_id:
        named = thread_of(request.user_id, turn.planner_session_id)
        if named != thread_of(request.user_id, request.thread_id):
            raise DaydraftError(
                "invalid_input",
                f"planner_session_id names thread {named}, but this run is on {request.thread_id}.",
            )
    if (draft is None and ACTIONS[turn.action].needs_draft) or (
        draft and draft["user_id"] != request.user_id
    ):
        raise DaydraftError.of("session_not_found", "no_such_draft")
    request.session_id = request.session_id or request.thread_id or str(uuid.uuid4())
    request.thread_id = request.thread_id or thread_of(request.user_id, request.session_id)
    if draft and turn.request_id and not ACTIONS[turn.action].read_only and _was_applied(request, memory):
        request.repeated = True
        return
    revision = draft.get("revision", 0) if draft else 0
    if turn.expected_revision not in (None, revision):
        raise DaydraftError.of("conflict", "moved_on", revision=revision, expected=turn.expected_revision)
    if draft and turn.date and turn.date.isoformat() != draft["date"]:
        raise DaydraftError.of("invalid_input", "other_day", own=draft["date"], date=turn.date)
    if draft and opens_inline:
        raise DaydraftError(
            "invalid_input", "This draft works on the task store. Open a new one for a context."
        )


def _was_applied(request: Request, memory: Json) -> bool:
    """The draft remembers its latest requests; the journal, where there is one, the older ones."""
    recent = memory.get("requests", [])
    if request_mark(request.request_id) in recent:
        return True
    if memory["serial"] <= len(recent) or not services().checkpointer:
        return False
    with services().open_store().reading(request.user_id) as records:
        return Journal(records).has_applied(request.thread_id, request.request_id)
