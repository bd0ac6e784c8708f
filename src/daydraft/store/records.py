"""One user's data, inside one transaction."""

import datetime as dt
import json
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from daydraft.domain.models.context import Context
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Manual, Preferences, Settings
from daydraft.domain.models.tasks import Event, LongTermPlan, Outcome, Task, Template
from daydraft.domain.models.values import MAX_TASKS, Json, compact
from daydraft.domain.models.writes import Writes, write_into
from daydraft.store.bulk import ParsedTasks
from daydraft.store.faults import decoding
from daydraft.store.tables import documents, outcomes, tasks

M = TypeVar("M", bound=BaseModel)
Profile = Settings | Preferences | Manual
P = TypeVar("P", Settings, Preferences, Manual)

_PROFILE_IDS: dict[type, str] = {Settings: "settings", Preferences: "preferences", Manual: "manual"}
_BATCH = 500
_PARSED = ParsedTasks()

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


class Records:
    """Tasks have a table; all else is a JSON document of some kind: profile, event, template, plan, …"""

    def __init__(self, connection: sa.Connection, user: str) -> None:
        self.connection = connection
        self.user = user

    def context(self, *, open_only: bool = False) -> Context:
        """Everything, or with `open_only` no closed tasks and no history. Those tasks are shared."""
        return Context.model_construct(
            settings=self.profile(Settings),
            user_preferences=self.profile(Preferences),
            private_manual=self.profile(Manual),
            tasks=self._shared_open_tasks() if open_only else self.tasks(),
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
        rows = [
            {"id": task.id, "position": place, "open": task.is_open, "data": _text(task)}
            for place, task in zip(_positions(), changed, strict=False)
        ]
        self._upsert(tasks, rows)

    def check_task_limit(self) -> None:
        """Call after adding tasks, in the same transaction."""
        if (
            self.connection.scalar(sa.select(sa.func.count()).where(tasks.c.user_id == self.user)) or 0
        ) > MAX_TASKS:
            raise DaydraftError("too_large", f"A user can have {MAX_TASKS:,} tasks at most.")

    def delete_tasks(self, ids: Iterable[str]) -> None:
        for batch in _batches(ids):
            self.connection.execute(tasks.delete().where(tasks.c.user_id == self.user, tasks.c.id.in_(batch)))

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

    def document(self, kind: str, id_: str) -> Json | None:
        data = self._run(_DOCUMENT, kind=kind, id=id_).scalar()
        with decoding(f"a stored {kind}"):
            return None if data is None else dict(json.loads(data))

    def put_documents(self, kind: str, values: Mapping[str, Json | BaseModel]) -> None:
        rows = [
            {"kind": kind, "id": id_, "position": place, "data": _text(value)}
            for place, (id_, value) in zip(_positions(), values.items(), strict=False)
        ]
        self._upsert(documents, rows)

    def delete_documents(self, kind: str, ids: Iterable[str]) -> None:
        for batch in _batches(ids):
            self._run(documents.delete().where(_OF_A_KIND, documents.c.id.in_(batch)), kind=kind)

    def outcomes(self, *, on: dt.date | None = None, latest: int | None = None) -> list[Outcome]:
        """Oldest first."""
        query = _OUTCOMES_OF_A_DAY if on else _OUTCOMES
        return self._read(Outcome, query if latest is None else query.limit(latest), day=str(on))[::-1]

    def put_outcomes(self, values: Iterable[Outcome]) -> None:
        self._upsert(outcomes, [{"date": o.date.isoformat(), "key": o.key, "data": _text(o)} for o in values])

    def forget_outcomes(self, before: dt.date) -> int:
        old = outcomes.delete().where(outcomes.c.user_id == self.user, outcomes.c.date < before.isoformat())
        return self.connection.execute(old).rowcount

    def apply(self, writes: Writes) -> None:
        for write in writes.tasks:
            if write.plan_id is None:
                after = write.applied_to(self.task(write.task_id))
                if after:
                    self.put_tasks([after])
                else:
                    self.delete_tasks([write.task_id])
            elif plan := self.plan(write.plan_id):
                write_into(plan.steps, write)
                self.put_documents("plan", {plan.id: plan})
        if any(write.op == "create" for write in writes.tasks):
            self.check_task_limit()
        for change in writes.outcomes:
            if change.outcome:
                self.put_outcomes([change.outcome])
            else:
                day = (outcomes.c.user_id == self.user) & (outcomes.c.date == change.date.isoformat())
                self.connection.execute(outcomes.delete().where(day, outcomes.c.key == change.key))

    def _run(self, statement: sa.Executable, **values: object) -> sa.CursorResult[Any]:
        return self.connection.execute(statement, {"user": self.user, **values})

    def _read(self, model: type[M], query: sa.Executable, **values: object) -> list[M]:
        rows = self._run(query, **values).scalars().all()
        with decoding(f"a stored {model.__name__}"):
            return [model.model_validate_json(row) for row in rows]

    def _shared_open_tasks(self) -> list[Task]:
        rows = self._run(_OPEN_TASKS).scalars().all()
        with decoding("a stored Task"):
            return _PARSED.of(rows)

    def _upsert(self, table: sa.Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.connection.execute(_upsert_into(table), [{"user_id": self.user, **row} for row in rows])


@cache
def _upsert_into(table: sa.Table) -> sa.TextClause:
    """Insert or replace whole rows, keeping their position. Both databases take this one spelling."""
    names = [column.name for column in table.columns]
    keys = [column.name for column in table.primary_key]
    updates = [f'"{name}" = excluded."{name}"' for name in names if name not in (*keys, "position")]
    return sa.text(
        f"INSERT INTO {table.name} ({_quoted(names)}) VALUES ({', '.join(f':{name}' for name in names)}) "
        f"ON CONFLICT ({_quoted(keys)}) DO UPDATE SET {', '.join(updates)}"
    )


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _text(value: Json | BaseModel) -> str:
    if isinstance(value, BaseModel):
        return value.model_dump_json(exclude_defaults=True)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _positions() -> Iterator[int]:
    return count(time.time_ns())


def _batches(ids: Iterable[str]) -> Iterator[list[str]]:
    listed = list(ids)
    return (listed[i : i + _BATCH] for i in range(0, len(listed), _BATCH))
