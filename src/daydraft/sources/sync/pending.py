"""What is waiting to be sent for one task, and how that fits with what its source has done meanwhile."""

import datetime as dt
import uuid
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json, compact
from daydraft.domain.time import recurrence
from daydraft.sources.sync.connectors.base import Connector, TaskChange
from daydraft.sources.sync.origins import Origin
from daydraft.store import Records
from daydraft.store.outbox import FIELDS, TASKS, state_of

_BEHIND = {"status": ["status", "completed_on"], "not_before": ["not_before", "planned_for"]}
"""The task's fields that a source's field may stand for."""


class Added(BaseModel):
    """How to recognise a new task at its source."""

    uid: str = ""
    title: str = ""
    text: str = ""
    file: str = ""
    misses: int = Field(0, description="Reads that have not shown it, though the source has taken it.")


class Entry(BaseModel):
    """`store/outbox.py` writes it."""

    link: str
    title: str = ""
    states: list[Json | None] = Field(
        description="From the one that the source agrees with. None is no task."
    )
    token: str = Field(default_factory=lambda: uuid.uuid4().hex)
    base: Json = Field(default_factory=dict, description="The source's values that the states allow for.")
    uid: str = ""
    undone: bool = Field(False, description="The last step took something back.")
    tried: int = Field(0, description="The last state that may have reached the source.")
    confirmed: bool = Field(False, description="It did, and the next read will show the result.")
    twins: int | None = Field(None, description="How many lines had the same text as the task's.")
    added: Added | None = None

    @property
    def is_new(self) -> bool:
        return self.states[0] is None

    @property
    def token_uuid(self) -> str:
        return str(uuid.UUID(self.token))

    def advance(self, steps: int) -> None:
        self.states, self.tried = self.states[steps:], max(0, self.tried - steps)
        self.confirmed, self.token = False, uuid.uuid4().hex


def load(records: Records, link: str | None = None) -> dict[str, Entry]:
    entries = records.documents(TASKS).items()
    return {id_: Entry.model_validate(data) for id_, data in entries if link in (None, data["link"])}


def save(records: Records, task_id: str, entry: Entry | None) -> None:
    waits = entry is not None and len(entry.states) > 1
    records.write(TASKS, {task_id: entry.model_dump_json() if entry and waits else None})


def task_in(state: Json | None) -> Task:
    return Task.model_validate({"title": "-", **(state or {}), "id": "-"})


def with_state(task: Task, state: Json) -> Task:
    """The task with the state's status and dates. Work in progress stays so."""
    values = compact(task)
    for name in FIELDS:
        if state_of(values).get(name) != state.get(name):
            values[name] = state.get(name)
    return Task.model_validate({name: value for name, value in values.items() if value is not None})


class Steps:
    """An entry's steps, as one connector can send them."""

    def __init__(self, entry: Entry, origin: Origin, connector: Connector) -> None:
        self.entry, self.origin, self.connector = entry, origin, connector
        self.source = task_in(origin.seen)
        self.settings: Settings = connector.settings

    def next_change(self) -> tuple[int, TaskChange]:
        """How many steps the next write covers, and that write. Only edits go together."""
        count, kind = self._leading()
        first, last = (task_in(self.entry.states[place]) for place in (0, count))
        day = (first if kind == "unfinish" else last).completed_on or self.connector.today
        wanted, theirs = self._values(last), self._values(self.source)
        edited = [] if kind else self._edited(count)
        fields = {name: wanted[name] for name in edited if wanted[name] != theirs[name]}
        if fields.get("status") not in ("todo", "completed"):
            # Giving a task up here deletes nothing there.
            fields.pop("status", None)
        return count, TaskChange(self.origin, last, fields, day, self.entry.token_uuid, kind)

    def reconcile(self, task: Task) -> tuple[Task, dict[str, tuple[object, object]]]:
        """After a read: the task with what is still waiting put back, and the fields that both sides changed.

        Such a field keeps the source's value, and is returned with ours and theirs.
        """
        entry, before = self.entry, task_in(self.entry.base)
        entry.base = self.origin.seen
        self._drop_applied(before)
        if len(entry.states) == 1:
            return task, {}
        states, now = [state for state in entry.states if state is not None], state_of(compact(task))
        untouched = [name for name in FIELDS if len({state.get(name) for state in states}) == 1]
        for state in states:
            _copy(now, state, untouched)
        count, kind = self._leading()
        # In which field a source holds the planned day may depend on whether there is a deadline.
        was = self._values(before.model_copy(update={"due": self.source.due}))
        theirs, was["due"] = self._values(self.source), self._values(before)["due"]
        ours = [self._values(task_in(state)) for state in entry.states[: count + 1]]
        conflicts = {}
        for name in [] if kind else self._edited(count):
            echoes = [values[name] for values in ours[1 : entry.tried + 1]]
            if theirs[name] == ours[-1][name]:
                # The source has it already, so taking it back later is a change to send.
                for state in states[:count]:
                    _copy(states[count], state, _BEHIND.get(name, [name]))
            elif theirs[name] not in (was[name], *echoes):
                conflicts[name] = ours[-1][name], theirs[name]
                for state in states[: count + 1]:
                    _copy(now, state, [name])
                    # Some sources hold the planned day as their start date.
                    _copy(states[count], state, ["planned_for"] * (name == "not_before"))
        return with_state(task, states[-1]), conflicts

    def _drop_applied(self, base: Task) -> None:
        """Finishing an occurrence cannot be said twice, so it is dropped once the source shows it."""
        entry, source, there = self.entry, self.source, self._day(self.source)
        steps = enumerate(pairwise(map(task_in, entry.states)), 1)
        finishes = [(n, a, b) for n, (a, b) in steps if self._kind(a, b) == "finish"]
        reached = [n for n, a, b in finishes if self._day(a) < self._day(b) <= there or not source.is_open]
        if finishes and source.completed_on and source.completed_on != base.completed_on:
            # Its next date may not be ours. Where it keeps missed days, only its latest tick shows.
            ticked = finishes if there < self._day(finishes[0][1]) else finishes[:1]
            reached += [n for n, _, b in ticked if b.completed_on and b.completed_on <= source.completed_on]
            if recurrence.is_obligation(source) and self._day(base) < there:
                # It may have moved on only to another that is overdue.
                reached.append(finishes[0][0])
        has_moved = (self._day(base), base.completed_on) != (there, source.completed_on)
        kind = self._leading()[1]
        if reached:
            entry.advance(max(reached))
        elif (kind and entry.confirmed) or (kind == "unfinish" and has_moved):
            entry.advance(1)

    def _leading(self) -> tuple[int, Literal["finish", "unfinish"] | None]:
        states = [state for state in self.entry.states if state is not None]
        for count, (before, after) in enumerate(pairwise(map(task_in, states))):
            if kind := self._kind(before, after):
                return (count, None) if count else (1, kind)
        return len(states) - 1, None

    def _kind(self, before: Task, after: Task) -> Literal["finish", "unfinish"] | None:
        if not (self.source.repeat and before.repeat and after.repeat and before.is_open and after.is_open):
            return None
        first, last = (task.completed_on or dt.date.min for task in (before, after))
        return "finish" if first < last else "unfinish" if first > last else None

    def _edited(self, count: int) -> list[str]:
        tasks = [task_in(state) for state in self.entry.states[: count + 1]]
        if self.source.repeat and all((t.planned_for or dt.date.min) <= self.connector.today for t in tasks):
            # Taking up a repeat's occurrence today must not shift its schedule.
            tasks = [task.model_copy(update={"planned_for": self.source.planned_for}) for task in tasks]
        values = [self._values(task) for task in tasks]
        return [name for name in values[0] if any(one[name] != values[0][name] for one in values)]

    def _values(self, task: Task) -> Json:
        return {"status": "todo" if task.is_open else task.status, **self.connector.writable_fields(task)}

    def _day(self, task: Task) -> dt.date:
        return recurrence.own_date(task, self.settings) or task.not_before or dt.date.min


def _copy(source: Json, target: Json, names: list[str]) -> None:
    for name in names:
        if name in source:
            target[name] = source[name]
        else:
            target.pop(name, None)
