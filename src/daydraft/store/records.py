"""One user's data inside one transaction. Every write passes through `Records.write`."""

import datetime as dt
import json
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel
from pydantic_core import from_json

from daydraft.domain.models.context import Context
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Manual, Preferences, Settings
from daydraft.domain.models.tasks import OPEN, CardOutcome, Event, LongTermPlan, Task, Template
from daydraft.domain.models.values import MAX_TASKS, Json, compact, compact_json
from daydraft.domain.models.writes import rebase
from daydraft.store.faults import decoding
from daydraft.store.tables import documents, outcomes, tasks

M = TypeVar("M", bound=BaseModel)
Profile = Settings | Preferences | Manual
P = TypeVar("P", Settings, Preferences, Manual)

_PROFILE_IDS: dict[type, str] = {Settings: "settings", Preferences: "preferences", Manual: "manual"}
_TABLES = {"task": tasks, "outcome": outcomes}
_BATCH = 500
_CACHE_FROM = 1_000

# Building a statement takes longer than running it, so those of every turn are built once.
_MY_TASKS = sa.select(tasks.c.data).where(tasks.c.user_id == sa.bindparam("user"))
_ALL_TASKS = _MY_TASKS.order_by(tasks.c.position)
_OPEN_TASKS = _ALL_TASKS.where(tasks.c.open)
_NAMED_TASKS = _MY_TASKS.where(tasks.c.id.in_(sa.bindparam("ids", expanding=True)))
_OF_A_KIND = (documents.c.user_id == sa.bindparam("user")) & (documents.c.kind == sa.bindparam("kind"))
_DOCUMENTS = sa.select(documents.c.id, documents.c.data).where(_OF_A_KIND).order_by(documents.c.position)
_DOCUMENT = sa.select(documents.c.data).where(_OF_A_KIND, documents.c.id == sa.bindparam("id"))
_OUTCOMES = (
    sa.select(outcomes.c.data)
    .where(outcomes.c.user_id == sa.bindparam("user"))
    .order_by(outcomes.c.date.desc(), outcomes.c.key.desc())
)
_OUTCOMES_OF_A_DAY = _OUTCOMES.where(outcomes.c.date == sa.bindparam("day"))


class _TaskCache(NamedTuple):
    """The last long list of open tasks that this process read."""

    stamp: Json | None
    """Random, and replaced by every write of a task: while it holds, no row need be read."""
    by_text: dict[str, Task]
    """A changed row has another text, so only such rows are parsed again."""


_cache = _TaskCache(None, {})


class RowChange(NamedTuple):
    """A row's JSON text before and after a transaction. None means no row."""

    before: str | None
    after: str | None
    position: int


class Records:
    """Tasks have a table; all else is a JSON document of some kind: profile, event, template, plan, …"""

    def __init__(self, connection: sa.Connection, user: str) -> None:
        self.connection = connection
        self.user = user
        self.changed: dict[tuple[str, str], RowChange] = {}
        """The rows written so far, by kind and id."""
        self.from_source = False
        """It stores what a link has said or been sent, so nothing of it is queued for sending."""
        self.takes_back = False
        """A task that it deletes is one whose adding the user is taking back."""

    def context(self, *, open_only: bool = False) -> Context:
        """Everything, or with `open_only` no closed tasks and no history. Those tasks are read-only."""
        return Context.model_construct(
            settings=self.profile(Settings),
            user_preferences=self.profile(Preferences),
            private_manual=self.profile(Manual),
            tasks=self._cached_open_tasks() if open_only else self.tasks(),
            events=self.models("event", Event),
            templates=self.models("template", Template),
            long_term_plans=self.models("plan", LongTermPlan),
            history=[] if open_only else self.outcomes(),
        )

    def tasks(self, *, open_only: bool = False) -> list[Task]:
        return self._read(Task, _OPEN_TASKS if open_only else _ALL_TASKS)

    def tasks_by_id(self, ids: Iterable[str]) -> dict[str, Task]:
        found = {t.id: t for batch in _batches(ids) for t in self._read(Task, _NAMED_TASKS, ids=batch)}
        return dict(sorted(found.items()))

    def task(self, task_id: str, plan_id: str | None = None) -> Task | None:
        """A task, or a step of this plan."""
        if plan_id is None:
            return self.tasks_by_id([task_id]).get(task_id)
        plan = self.plan(plan_id)
        return next((step for step in plan.steps if step.id == task_id), None) if plan else None

    def newest_tasks(self, most: int) -> list[Task]:
        return self._read(Task, _MY_TASKS.order_by(tasks.c.position.desc()).limit(most))

    def put_tasks(self, changed: Iterable[Task]) -> None:
        """Store tasks that are new, or were read in this transaction."""
        self.write("task", {task.id: _text(task) for task in changed})

    def change_task(self, seen: Task | None, wanted: Task | None, plan_id: str | None = None) -> Task | None:
        """Store a change to a task or step that was read earlier as `seen`. None stands for no task.

        It fails with `conflict` if someone else has since changed one of the same fields.
        """
        if not (task := seen or wanted):
            return None
        after = rebase(seen, wanted, self.task(task.id, plan_id))
        if plan_id is None:
            self.write("task", {task.id: _text(after) if after else None})
        elif plan := self.plan(plan_id):
            steps = {step.id: step for step in plan.steps} | {task.id: after}
            plan.steps = [step for step in steps.values() if step]
            self.put_documents("plan", {plan.id: plan})
        if seen is None:
            self.check_task_limit()
        return after

    def check_task_limit(self) -> None:
        """Call after adding tasks, in the same transaction."""
        if (
            self.connection.scalar(sa.select(sa.func.count()).where(tasks.c.user_id == self.user)) or 0
        ) > MAX_TASKS:
            raise DaydraftError.of("too_large", "too_many_tasks", limit=MAX_TASKS)

    def delete_tasks(self, ids: Iterable[str]) -> None:
        self.write("task", dict.fromkeys(ids))

    def new_task_ids(self, wanted: int) -> list[str]:
        """Short ids (t1, t2, …) that this user has never been given and that no task has."""
        last = (self.document("counter", "task") or {}).get("last", 0)
        fresh: list[str] = []
        while missing := wanted - len(fresh):
            ids = [f"t{number}" for number in range(last + 1, last + 1 + missing)]
            taken = self.tasks_by_id(ids)
            fresh += [id_ for id_ in ids if id_ not in taken]
            last += missing
        self.put_documents("counter", {"task": {"last": last}})
        return fresh

    def plan(self, plan_id: str) -> LongTermPlan | None:
        data = self.document("plan", plan_id)
        with decoding("a stored LongTermPlan"):
            return LongTermPlan.model_validate(data) if data else None

    def profile(self, kind: type[P]) -> P:
        with decoding("the profile"):
            return kind.model_validate(self.document("profile", _PROFILE_IDS[kind]) or {})

    def put_profile(self, value: Profile) -> None:
        self.put_documents("profile", {_PROFILE_IDS[type(value)]: compact(value)})

    def models(self, kind: str, model: type[M]) -> list[M]:
        with decoding(f"a stored {model.__name__}"):
            return [model.model_validate(data) for data in self.documents(kind).values()]

    def documents(self, kind: str) -> dict[str, Json]:
        rows = self._run(_DOCUMENTS, kind=kind).all()
        with decoding(f"a stored {kind}"):
            return {row.id: json.loads(row.data) for row in rows}

    def documents_with(self, kind: str, text: str) -> list[Json]:
        """In order, those that may hold this text in a string; the caller checks each."""
        spelled = json.dumps(text, ensure_ascii=False)[1:-1]
        rows = self._run(_DOCUMENTS.where(documents.c.data.contains(spelled, autoescape=True)), kind=kind)
        with decoding(f"a stored {kind}"):
            return [json.loads(row.data) for row in rows]

    def document_ids(self, kind: str) -> list[str]:
        return list(self._run(sa.select(documents.c.id).where(_OF_A_KIND), kind=kind).scalars())

    def document(self, kind: str, id_: str) -> Json | None:
        data = self._run(_DOCUMENT, kind=kind, id=id_).scalar()
        with decoding(f"a stored {kind}"):
            return None if data is None else dict(json.loads(data))

    def put_documents(self, kind: str, values: Mapping[str, Json | BaseModel]) -> None:
        self.write(kind, {id_: _text(value) for id_, value in values.items()})

    def delete_documents(self, kind: str, ids: Iterable[str]) -> None:
        self.write(kind, dict.fromkeys(ids))

    def outcomes(self, *, on: dt.date | None = None, latest: int | None = None) -> list[CardOutcome]:
        """Oldest first."""
        query = _OUTCOMES_OF_A_DAY if on else _OUTCOMES
        return self._read(CardOutcome, query if latest is None else query.limit(latest), day=str(on))[::-1]

    def put_outcomes(self, values: Iterable[CardOutcome]) -> None:
        self.write("outcome", {f"{outcome.date} {outcome.key}": _text(outcome) for outcome in values})

    def delete_outcomes(self, keys: Iterable[tuple[dt.date, str]]) -> None:
        self.write("outcome", {f"{date} {key}": None for date, key in keys})

    def write(
        self, kind: str, texts: Mapping[str, str | None], positions: Mapping[str, int] | None = None
    ) -> None:
        """Replace rows with this JSON text, or delete them for None, and note each change in `changed`."""
        _, upsert, delete = _statements(_TABLES.get(kind, documents))
        for ids in _batches(texts):
            stored, rows, gone = self.rows(kind, ids), [], []
            for new_position, id_ in enumerate(ids, time.time_ns()):
                old, position = stored.get(id_) or (None, (positions or {}).get(id_, new_position))
                if (text := texts[id_]) == old:
                    continue
                first = self.changed.get((kind, id_)) or RowChange(old, text, position)
                self.changed[kind, id_] = RowChange(first.before, text, first.position)
                if text is None:
                    gone.append(id_)
                else:
                    rows.append({"user_id": self.user, "position": position, **_columns(kind, id_, text)})
            if rows:
                self.connection.execute(upsert, rows)
            if gone:
                self._run(delete, kind=kind, ids=gone)
            if kind == "task" and (rows or gone):
                self.put_documents("counter", {"stamp": {"tasks": uuid.uuid4().hex}})

    def rows(self, kind: str, ids: Iterable[str]) -> dict[str, tuple[str, int]]:
        """The JSON text and the position of each row that exists."""
        select = _statements(_TABLES.get(kind, documents))[0]
        batches = (self._run(select, kind=kind, ids=batch).mappings() for batch in _batches(ids))
        return {row["id"]: (row["data"], row.get("position", 0)) for batch in batches for row in batch}

    def _run(self, statement: sa.Executable, **values: object) -> sa.CursorResult[Any]:
        return self.connection.execute(statement, {"user": self.user, **values})

    def _read(self, model: type[M], query: sa.Executable, **values: object) -> list[M]:
        rows = self._run(query, **values).scalars().all()
        with decoding(f"a stored {model.__name__}"):
            return [model.model_validate_json(row) for row in rows]

    def _cached_open_tasks(self) -> list[Task]:
        global _cache
        known, stamp = _cache, self.document("counter", "stamp")
        if stamp and stamp == known.stamp:
            return list(known.by_text.values())
        # In parts, or thousands of live row tuples would set off a full garbage collection.
        rows = [row for part in self._run(_OPEN_TASKS).scalars().partitions(_BATCH) for row in part]
        with decoding("a stored Task"):
            by_text = {row: known.by_text.get(row) or Task.model_validate_json(row) for row in rows}
        if len(rows) >= _CACHE_FROM:
            _cache = _TaskCache(stamp, by_text)
        return list(by_text.values())


def _columns(kind: str, id_: str, text: str) -> Json:
    if kind == "task":
        return {"id": id_, "data": text, "open": from_json(text).get("status", "todo") in OPEN}
    if kind == "outcome":
        return {"date": id_[:10], "key": id_[11:], "data": text}
    return {"kind": kind, "id": id_, "data": text}


@cache
def _statements(table: sa.Table) -> tuple[sa.Executable, sa.Executable, sa.Executable]:
    """Select, upsert and delete by id. Both databases take this one spelling of the upsert."""
    id_ = table.c.date + " " + table.c.key if table is outcomes else table.c.id
    mine = _OF_A_KIND if table is documents else table.c.user_id == sa.bindparam("user")
    named = mine & id_.in_(sa.bindparam("ids", expanding=True))
    names = [column.name for column in table.columns]
    keys = [column.name for column in table.primary_key]
    updates = [f'"{name}" = excluded."{name}"' for name in names if name not in keys]
    upsert = sa.text(
        f"INSERT INTO {table.name} ({_quoted(names)}) VALUES ({', '.join(f':{name}' for name in names)}) "
        f"ON CONFLICT ({_quoted(keys)}) DO UPDATE SET {', '.join(updates)}"
    )
    values = (column for column in table.c if column.name in ("data", "position"))
    return sa.select(id_.label("id"), *values).where(named), upsert, table.delete().where(named)


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _text(value: Json | BaseModel) -> str:
    if isinstance(value, BaseModel):
        return value.model_dump_json(exclude_defaults=True)
    return compact_json(value)


def _batches(ids: Iterable[str]) -> Iterator[list[str]]:
    listed = list(ids)
    return (listed[i : i + _BATCH] for i in range(0, len(listed), _BATCH))
