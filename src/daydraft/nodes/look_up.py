"""Answer the model's lookups, or the one that a `look_up` turn brings. Nothing changes."""

from typing import cast

from pydantic import TypeAdapter, ValidationError

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.refs import key_of, resolve, with_task_keys
from daydraft.domain.explain import lookups as answers
from daydraft.domain.models.errors import from_validation
from daydraft.domain.models.lookups import Lookup, ReadTask, SearchTasks
from daydraft.domain.models.values import Json, compact
from daydraft.language.model import LookupRecord
from daydraft.language.model.checks import without_empty
from daydraft.language.model.exchange import ToolCall
from daydraft.nodes import consult
from daydraft.nodes.collect_context import widened_snapshot
from daydraft.nodes.common import editor_of, errors_as_data, request_of
from daydraft.nodes.pool_candidates import pool_of
from daydraft.nodes.services import services
from daydraft.state.channels import TurnState
from daydraft.state.work import Proposal, Request

_LOOKUP: TypeAdapter[Lookup] = TypeAdapter(Lookup)


@errors_as_data
def look_up(state: TurnState) -> Json:
    request = request_of(state)
    if lookup := request.turn.lookup:
        lookup = with_task_keys(editor_of(state, request), lookup)
        update = _widen(state, request, [lookup])
        found = answers.look_up(consult.reading_editor(cast(TurnState, state | update), request), lookup)
        return update | {"proposal": compact(Proposal(found=found))}
    done = [LookupRecord.model_validate(record) for record in state.get("lookups") or []]
    calls = [ToolCall.model_validate(call) for call in state.get("calls") or []]
    parsed = [_parse(call) for call in (*(record.call for record in done), *calls)]
    update = _widen(state, request, [lookup for lookup in parsed if not isinstance(lookup, str)])
    editor = consult.reading_editor(cast(TurnState, state | update), request)
    round_ = done[-1].round + 1 if done else 1
    for call, asked in zip(calls, parsed[len(done) :], strict=True):
        result = {"error": asked} if isinstance(asked, str) else answers.look_up(editor, asked)
        done.append(LookupRecord(round=round_, call=call, result=result))
    return update | {"lookups": [compact(record) for record in done], "calls": []}


def _parse(call: ToolCall) -> Lookup | str:
    """Return the lookup, or what is wrong with the call."""
    arguments = without_empty(call.arguments)
    if isinstance(listed := arguments.get("operations"), list):
        arguments["operations"] = [without_empty(item) if isinstance(item, dict) else item for item in listed]
    try:
        return _LOOKUP.validate_python(arguments | {"name": call.name})
    except ValidationError as error:
        return str(from_validation(error))[:300]


def _widen(state: TurnState, request: Request, lookups: list[Lookup]) -> Json:
    """Add the tasks that are searched for or read to the snapshot, which is what a replay is given."""
    searches = [lookup for lookup in lookups if isinstance(lookup, SearchTasks)]
    refs = [lookup.ref for lookup in lookups if isinstance(lookup, ReadTask)]
    if services().snapshot or not (searches or refs):
        return {}
    snapshot = widened_snapshot(
        state, request, searches, {_key(editor_of(state, request), ref) for ref in refs}
    )
    return {"snapshot": compact(snapshot), "pool": pool_of(snapshot)}


def _key(editor: DraftEditor, ref: str) -> str:
    return key_of(editor, resolve(editor, ref) or ref)
