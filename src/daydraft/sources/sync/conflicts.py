"""What the user must be told: a field that both sides changed, and a change that could not be written."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Json, Language, compact
from daydraft.domain.time.clock import local
from daydraft.sources.report import say
from daydraft.sources.sync import origins, pending
from daydraft.sources.sync.link_model import KIND as LINKS
from daydraft.sources.sync.link_model import StoredLink
from daydraft.store import Cause, Records, Store
from daydraft.store.outbox import state_of

KIND = "conflict"
Side = Literal["mine", "theirs"]


class StoredConflict(BaseModel):
    link: str
    task_id: str
    title: str
    on: dt.date
    field: str = Field("", description="Empty for a change that could not be written.")
    mine: str | None = None
    theirs: str | None = None
    left_at: Json = Field(default_factory=dict, description="The task's state afterwards.")
    reason: str = ""
    detail: str = ""
    states: list[Json | None] = Field(default_factory=list, description="The steps that were not written.")

    @property
    def id(self) -> str:
        return f"{self.task_id}:{self.field or 'unsent'}"


class Conflict(BaseModel):
    id: str
    kind: Literal["conflict", "unsent"] = Field(
        description="Both sides changed `field`, and the task has their value; or a change was not written."
    )
    task_id: str
    title: str
    field: str | None = None
    mine: str | None = None
    theirs: str | None = None
    on: dt.date
    message: str
    cause: str | None = Field(None, description="Why a change was not written.")


def record(records: Records, conflict: StoredConflict) -> None:
    records.put_documents(KIND, {conflict.id: conflict})


def drop_ended(records: Records) -> list[StoredConflict]:
    """Or one would return when its field happens to get the old value again. Returns the others."""
    staying = _open(records)
    records.delete_documents(KIND, set(records.document_ids(KIND)) - {one.id for one in staying})
    return staying


def follow_source(records: Records, known: list[StoredConflict], settings: Settings) -> None:
    """After a merge: a further change at the source does not decide a conflict, unless it is to our value."""
    for one in known:
        if one.field and (task := records.task(one.task_id)):
            state = state_of(compact(task))
            if state.get(one.field) != one.left_at.get(one.field):
                one.left_at, one.theirs = state, text_of(getattr(task, one.field), settings)
                records.write(KIND, {one.id: None if one.theirs == one.mine else one.model_dump_json()})


def text_of(value: object, settings: Settings) -> str | None:
    if isinstance(value, dt.datetime):
        return f"{local(value, settings):%Y-%m-%d %H:%M}"
    return None if value is None else str(value)


def conflicts_of(records: Records, link: StoredLink, language: Language) -> list[Conflict]:
    return [_shown(one, link, language) for one in _open(records) if one.link == link.key]


def settle(store: Store, user: str, keep: Side, which: list[str]) -> list[str]:
    """Settle the conflicts with these ids or tasks' ids, by default all. Return their ids.

    `mine` gives the field our value again, or tries the change again on the task as it now is.
    """
    with store.writing(user, Cause("edit" if keep == "mine" else None)) as records:
        known = _open(records)
        for name in set(which) - {name for one in known for name in (one.id, one.task_id)}:
            raise DaydraftError.of("not_found", "no_conflict", name=name[:80])
        chosen = [one for one in known if not which or one.id in which or one.task_id in which]
        for one in chosen if keep == "mine" else ():
            _keep_mine(records, one)
        staying = {one.id for one in known} - {one.id for one in chosen}
        records.delete_documents(KIND, set(records.document_ids(KIND)) - staying)
    return [one.id for one in chosen]


def _keep_mine(records: Records, conflict: StoredConflict) -> None:
    if (task := records.task(conflict.task_id)) is None:
        return
    state = state_of(compact(task))
    if conflict.field:
        records.put_tasks([pending.with_state(task, state | {conflict.field: conflict.mine})])
        return
    origin = _origin(records, conflict)
    if conflict.states[0] is None or (origin and not origin.gone):
        entry = pending.Entry(link=conflict.link, title=task.title, states=conflict.states)
        entry.base, entry.uid = (origin.seen, origin.uid) if origin else ({}, "")
        later = pending.load(records).get(task.id)
        entry.states += later.states[1:] if later else []
        pending.save(records, task.id, entry)


def _open(records: Records) -> list[StoredConflict]:
    """One ends when its field is changed again, or the source has come to agree."""
    stored = records.models(KIND, StoredConflict)
    tasks = records.tasks_by_id(one.task_id for one in stored)

    def is_open(one: StoredConflict) -> bool:
        if one.task_id not in tasks:
            return one.states[-1:] == [None]
        state = state_of(compact(tasks[one.task_id]))
        if one.field:
            return state.get(one.field) == one.left_at.get(one.field)
        origin, first, last = _origin(records, one), one.states[0] or {}, one.states[-1] or {}
        names = [n for n in ("status", "due", "planned_for", "not_before") if first.get(n) != last.get(n)]
        there = state_of(origin.seen) if origin and not origin.gone else None
        return there is None or any(there.get(name) != state.get(name) for name in names)

    return list(filter(is_open, stored))


def _origin(records: Records, conflict: StoredConflict) -> origins.Origin | None:
    format_ = (records.document(LINKS, conflict.link) or {}).get("format", "ics")
    return origins.of_tasks(records, format_, [conflict.task_id]).get(conflict.task_id)


def _shown(one: StoredConflict, link: StoredLink, language: Language) -> Conflict:
    values, cause = {"title": one.title, "name": link.short_name(language), "id": one.task_id}, None
    if one.field:
        words = say.entry(language, "conflict.values")
        sides = {side: words.get(value or "none", value) for side, value in one if side in ("mine", "theirs")}
        field = say(language, f"conflict.fields.{one.field}")
        message = say(language, "conflict.both", field=field, **sides, **values)
    else:
        cause = say(language, f"unsent.{one.reason}", detail=one.detail)
        message = say(language, "conflict.unsent", cause=cause, **values)
    shown = one.model_dump(include={"task_id", "title", "mine", "theirs", "on"})
    kind: Literal["conflict", "unsent"] = "conflict" if one.field else "unsent"
    return Conflict(id=one.id, kind=kind, field=one.field or None, message=message, cause=cause, **shown)
