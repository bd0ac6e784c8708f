"""Sending what is waiting for one link. It follows a read, so each task's origin is as the source has it.

A step is marked as tried before it is sent, and taken off the queue afterwards. If the process dies between
the two, the next read shows whether it arrived.
"""

import datetime as dt
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json, compact
from daydraft.sources.sync import folder_index, origins, pending, receiving
from daydraft.sources.sync.connectors.base import (
    Connector,
    DayPlan,
    RefusedError,
    StaleError,
    TaskChange,
    Write,
)
from daydraft.sources.sync.origins import Origin
from daydraft.sources.sync.pending import Entry
from daydraft.store import Records
from daydraft.store.outbox import DAYS, TASKS

_DAYS_KEPT = dt.timedelta(days=2)


class Sent(BaseModel):
    """One write: the lines or properties that went, and those that came."""

    task_id: str | None = None
    title: str = ""
    where: str
    before: list[str]
    after: list[str]


@dataclass
class _Step:
    count: int
    write: Write | None
    change: TaskChange | None = None
    removes: bool = False


@dataclass
class Sender:
    connector: Connector
    sent: list[Sent] = field(default_factory=list)
    problem: str = ""

    def send(self) -> bool:
        """Send each task's next step. Return whether the source should be read again."""
        with self.connector.session.reading() as records:
            waiting = list(pending.load(records, self.connector.link.key))
        self.problem, again = "", False
        for task_id in waiting:
            try:
                again |= self._send_step(task_id)
            except StaleError:
                again = True
            except DaydraftError as error:
                self.problem = error.in_language(self.connector.session.language)
                # One locked note, or a task that a hook rejects, need not hold up the others.
                if error.code != "invalid_input" or not self.connector.is_local:
                    return again
        return again or self._send_days()

    def preview(self, records: Records) -> None:
        """Note what `send` would write."""
        for task_id, entry in pending.load(records, self.connector.link.key).items():
            try:
                step = self._plan(records, task_id, entry)
                if step and not step.write and len(entry.states) > step.count + 1:
                    entry.advance(step.count)
                    step = self._plan(records, task_id, entry)
                self._note(step.write if step else None, task_id, entry.title)
            except RefusedError as refusal:
                receiving.give_up(records, self.connector, task_id, entry, refusal.reason, refusal.detail)
            except StaleError:
                continue
        for day in days_to_send(records, self.connector).values():
            for write in self._day_writes(day) or ():
                self._note(write)

    def _send_step(self, task_id: str) -> bool:
        try:
            with self.connector.session.writing() as records:
                entry = _entry(records, task_id)
                if entry is None or (step := self._plan(records, task_id, entry)) is None:
                    return False
                entry.tried = max(entry.tried, step.count)
                pending.save(records, task_id, entry)
            uid = step.write.apply() if step.write else None
        except RefusedError as refusal:
            with self.connector.session.writing() as records:
                if entry := _entry(records, task_id):
                    receiving.give_up(records, self.connector, task_id, entry, refusal.reason, refusal.detail)
            return False
        self._note(step.write, task_id, entry.title)
        with self.connector.session.writing() as records:
            # The user may have added steps meanwhile.
            if (entry := _entry(records, task_id)) is None:
                return True
            self._acknowledge(records, entry, step, uid)
            pending.save(records, task_id, entry)
        return step.write is not None or len(entry.states) > 1

    def _plan(self, records: Records, task_id: str, entry: Entry) -> _Step | None:
        connector = self.connector
        if entry.confirmed:
            return None
        if entry.is_new:
            return self._plan_addition(records, task_id, entry)
        origin = origins.of_tasks(records, connector.link.format, [task_id]).get(task_id)
        if origin is None or origin.gone or origin.seen != entry.base:
            # The task was changed, or its file imported, after the read.
            raise StaleError
        twin = receiving.twins_of(records, origin)
        if entry.states[-1] is None:
            if not (origin.added and entry.undone):
                return _Step(len(entry.states) - 1, None)
            change = TaskChange(
                origin, pending.task_in(origin.seen), {}, connector.today, entry.token_uuid, twin=twin
            )
            return _Step(len(entry.states) - 1, connector.remove(change), change, removes=True)
        # Deleted here and brought back.
        entry.states = [state for state in entry.states if state is not None]
        if len(entry.states) == 1:
            return _Step(0, None)
        count, change = pending.Steps(entry, origin, connector).next_change()
        change.twin = twin
        return _Step(count, connector.update(change) if change.fields or change.repeat else None, change)

    def _plan_addition(self, records: Records, task_id: str, entry: Entry) -> _Step | None:
        if (task := records.task(task_id)) is None or (last := entry.states[-1]) is None:
            return None
        closing = ("status",) if task.repeat else ("status", "completed_on")
        as_open = {name: value for name, value in last.items() if name not in closing}
        entry.states, entry.tried = [None, as_open, *[last] * (last != as_open)], 0
        write = self.connector.add(pending.with_state(task, as_open), entry.token_uuid)
        file = str(Path(write.where)) if write.text else ""
        entry.added = pending.Added(
            uid=write.uid, title=write.title or task.title, text=write.text, file=file
        )
        return _Step(1, write)

    def _acknowledge(self, records: Records, entry: Entry, step: _Step, uid: str | None) -> None:
        change = step.change
        if entry.added:
            entry.confirmed, entry.added.uid = True, uid or entry.added.uid
        elif change and change.repeat and step.write:
            entry.confirmed = True
        elif change and step.removes:
            records.delete_documents(origins.KIND, [change.origin.key])
            folder_index.drop_origin(records, self.connector.link.place, change.origin.key)
            entry.advance(step.count)
        else:
            entry.advance(step.count)
            if change and step.write:
                # So that the next read takes our own write neither for the source's edit nor for granted.
                origin = _as_written(change.origin, change.fields, step.write.text)
                records.put_documents(origins.KIND, {origin.key: compact(origin)})
                entry.base, entry.twins = origin.seen, None

    def _send_days(self) -> bool:
        link, again = self.connector.link, False
        with self.connector.session.reading() as records:
            days = days_to_send(records, self.connector)
        for key, day in days.items():
            try:
                writes = self._day_writes(day)
                for write in writes or ():
                    write.apply()
                    self._note(write)
                    again = True
            except StaleError:
                return True
            except DaydraftError as error:
                self.problem = error.in_language(self.connector.session.language)
                return again
            with self.connector.session.writing() as records:
                stored, oldest = records.documents(DAYS), str(self.connector.today - _DAYS_KEPT)
                if stored.get(key) == day:
                    done = {"sent": True} if writes is not None else {"put_off_at": link.stamp}
                    records.put_documents(DAYS, {key: day | done})
                records.delete_documents(
                    DAYS, [k for k, one in stored.items() if one["day"]["date"] < oldest]
                )
        return again

    def _day_writes(self, day: Json) -> list[Write] | None:
        try:
            return self.connector.publish(DayPlan.model_validate(day["day"]))
        except RefusedError as refusal:
            cause = self.connector.session.say(f"unsent.{refusal.reason}", detail=refusal.detail)
            raise DaydraftError("invalid_input", cause) from None

    def _note(self, write: Write | None, task_id: str | None = None, title: str = "") -> None:
        if write:
            lines = {"where": write.where, "before": write.before, "after": write.after}
            self.sent.append(Sent.model_validate({"task_id": task_id, "title": title, **lines}))


def days_to_send(records: Records, connector: Connector) -> dict[str, Json]:
    link = connector.link
    days = records.documents(DAYS).items() if link.blocks or link.daily_note else ()
    return {
        key: day
        for key, day in days
        if day["link"] == link.key and not day.get("sent") and day.get("put_off_at") != link.stamp
    }


def _entry(records: Records, task_id: str) -> Entry | None:
    data = records.document(TASKS, task_id)
    return Entry.model_validate(data) if data else None


def _as_written(origin: Origin, fields: Json, text: str) -> Origin:
    seen = origins.values_of(pending.task_in(origin.seen | fields))
    return origin.model_copy(update={"seen": seen, "text": text or origin.text})
