"""Bringing one source's tasks and events into the store, against what it said last time."""

from collections import defaultdict
from dataclasses import replace

from daydraft.domain.models.tasks import OPEN, Event, Task
from daydraft.domain.models.values import Json, compact
from daydraft.sources import places
from daydraft.sources.parsing.parsed import Found, Item
from daydraft.sources.report import MAX_LISTED, ImportReport, Touched
from daydraft.sources.sync import origins as ledger
from daydraft.sources.sync.origins import Ledger, Origin
from daydraft.sources.sync.restore import keep_ids
from daydraft.sources.sync.threeway import DATES, is_finished_here, merged
from daydraft.store import Records

_MAX_PLACES = 20


class Merge:
    def __init__(
        self, records: Records, found: Found, place: str, report: ImportReport, *, linked: bool
    ) -> None:
        self.records, self.found, self.report = records, found, report
        self.native = found.format == "native"
        self.items = found.items if self.native else _without_past_occurrences(found)
        self.arrivals = [ledger.origin_of(item, found.format) for item in self.items]
        for item, arrival in zip(self.items, self.arrivals, strict=True):
            if item.cancelled:
                arrival.scope = ledger.CANCELLED
            elif self.native and isinstance(item.record, Event):
                arrival.scope = places.digest(item.record.model_dump_json())
        self.stored_origins = {
            key: data
            for key, data in records.documents(ledger.KIND).items()
            if data["format"] == found.format
        }
        origins = [Origin.model_validate(data) for data in self.stored_origins.values()]
        self.ledger = Ledger(origins, place, self.arrivals, linked=linked)
        self.events = records.documents("event")
        self.tasks: dict[str, Task] = {}
        self.new_tasks: list[Task] = []
        self.new_events: dict[str, Json] = {}
        self.freed: list[str] = []
        self.kept: dict[str, Origin] = {origin.key: origin for origin in origins}

    def run(self) -> None:
        known = self._identify()
        present = {id(origin) for origin in known}
        removed = [o for o in self.ledger.held[self.ledger.place] if id(o) not in present and not o.gone]
        ids = [origin.id for origin in (*self.arrivals, *removed) if origin.kind == "task"]
        self.tasks = self.records.tasks_by_id(ids)
        self._link()
        for done, (item, arrival, origin) in enumerate(zip(self.items, self.arrivals, known, strict=True), 1):
            arrival.places = list(dict.fromkeys([*(origin.places if origin else ()), self.ledger.place]))[
                -_MAX_PLACES:
            ]
            if isinstance(item.record, Event):
                self._take_event(item, item.record, arrival)
            else:
                self._take_task(arrival, origin)
            if self.found.progress and not done % 1_000:
                self.found.progress(self.found.name, (1 + done / len(known)) / 2)
        for origin in removed:
            if self._lists_all(origin.kind):
                self._remove(origin)
        if self.ledger.left_behind:
            self.found.warn(None, "left_behind", count=self.ledger.left_behind)
        self._write()

    def _lists_all(self, kind: str) -> bool:
        """A native file may hold only settings, and programs upload one to change a few tasks."""
        context = self.found.context
        return not context or (
            f"{kind}s" in context.model_fields_set and not places.is_upload(self.ledger.place)
        )

    def _identify(self) -> list[Origin | None]:
        """Give each arrival its id, and return the origin it had."""
        if self.native:
            return keep_ids(self.records, self.found, self.arrivals, self.ledger)
        known = self.ledger.match(self.arrivals)
        for place, (arrival, origin) in enumerate(zip(self.arrivals, known, strict=True)):
            if origin and self._is_written_anew(arrival, origin):
                del self.kept[origin.key]
                known[place] = None
        new = [a for a, origin in zip(self.arrivals, known, strict=True) if not origin and a.kind == "task"]
        fresh = iter(self.records.new_task_ids(len(new)) if new else ())
        taken = set(self.events)
        for arrival, origin in zip(self.arrivals, known, strict=True):
            if origin or arrival.kind == "task":
                arrival.id = origin.id if origin else next(fresh)
                continue
            arrival.id = "e" + places.digest(f"{arrival.uid} {arrival.name} {arrival.scope}")
            while arrival.id in taken:
                arrival.id = "e" + places.digest(f"{arrival.id} {len(taken)}")
            taken.add(arrival.id)
        return known

    def _is_written_anew(self, arrival: Origin, origin: Origin) -> bool:
        """Last week's "Buy milk" was finished and its line removed; this week's is another task."""
        long_gone = origin.gone is not None and origin.gone < self.found.today and not origin.uid
        return (
            long_gone
            and origin.seen.get("status") != "archived"
            and arrival.seen.get("status", "todo") in OPEN
        )

    def _link(self) -> None:
        """Turn the file's own references into ids."""
        tasks = [
            (item, arrival)
            for item, arrival in zip(self.items, self.arrivals, strict=True)
            if item.kind == "task"
        ]
        ids = {origin.uid: origin.id for origin in self.kept.values() if ledger.is_unique(origin)}
        ids |= {item.ref: arrival.id for item, arrival in tasks if item.ref}
        for _, arrival in tasks:
            values = arrival.seen
            needs = (ids.get(ref, ref if self.native else None) for ref in values.get("depends_on", ()))
            parent = values.get("parent", "")
            links = {
                "depends_on": [
                    id_ for id_ in dict.fromkeys(needs) if id_ and (self.native or id_ != arrival.id)
                ],
                "parent": ids.get(parent, parent if self.native else None),
            }
            arrival.seen = {k: v for k, v in (values | links).items() if k not in links or v}
        if not self.native:
            _break_loops({arrival.id: arrival.seen for _, arrival in tasks})

    def _take_task(self, arrival: Origin, origin: Origin | None) -> None:
        task = self.tasks.get(arrival.id)
        if origin and arrival.relative and arrival.relative == origin.relative:
            # "in 5 days" counts from the day it was first read.
            arrival.seen = {k: v for k, v in arrival.seen.items() if k not in DATES}
            arrival.seen |= {k: v for k, v in origin.seen.items() if k in DATES}
        self.kept[arrival.key] = arrival
        if origin and origin.seen == arrival.seen:
            if task:
                self.report.unchanged += 1
            else:
                self.found.skip(None, "deleted_here", arrival.seen["title"])
        else:
            values = merged(origin.seen, arrival.seen, compact(task)) if origin and task else arrival.seen
            task = self._put(task, self.found.validated(None, Task, {**values, "id": arrival.id}))
        if task and is_finished_here(task, arrival.seen) and len(self.report.finished_here) < MAX_LISTED:
            self.report.finished_here.append(Touched(id=task.id, title=task.title, change="finished_here"))

    def _put(self, before: Task | None, after: Task) -> Task:
        if before is None:
            self.report.count(Touched(id=after.id, title=after.title, change="added"))
        elif fields := [name for name, value in after if value != getattr(before, name)]:
            closed = before.is_open and not after.is_open
            change = Touched(
                id=after.id, title=after.title, change="closed" if closed else "updated", fields=fields
            )
            self.report.count(change)
        else:
            self.report.unchanged += 1
            return before
        self.new_tasks.append(after)
        return after

    def _take_event(self, item: Item, event: Event, arrival: Origin) -> None:
        if item.cancelled:
            self._free(arrival)
            return
        self.kept[arrival.key] = arrival
        before, after = (
            self.events.get(arrival.id),
            compact(event) | ({} if self.native else {"id": arrival.id}),
        )
        if before == after:
            self.report.unchanged += 1
            return
        self.new_events[arrival.id] = after
        fields = [key for key in before | after if before.get(key) != after.get(key)] if before else []
        change = "updated" if before else "added"
        self.report.count(
            Touched(id=arrival.id, title=event.title, kind="event", change=change, fields=fields)
        )

    def _free(self, origin: Origin) -> None:
        self.kept.pop(origin.key, None)
        if event := self.events.get(origin.id):
            self.freed.append(origin.id)
            self.report.count(
                Touched(id=origin.id, title=event.get("title", ""), kind="event", change="closed")
            )

    def _remove(self, origin: Origin) -> None:
        if not self.ledger.may_close(origin):
            origin.places.remove(self.ledger.place)
        elif origin.kind == "event":
            self._free(origin)
        else:
            origin.gone = self.found.today
            if (task := self.tasks.get(origin.id)) and task.is_open:
                # Should it come back, that is a change at the source, and opens it again.
                origin.seen = origin.seen | {"status": "archived"}
                self._put(task, task.model_copy(update={"status": "archived"}))

    def _write(self) -> None:
        self.records.put_tasks(self.new_tasks)
        self.records.put_documents("event", self.new_events)
        self.records.delete_documents("event", self.freed)
        origins = ((key, compact(origin)) for key, origin in self.kept.items())
        self.records.put_documents(ledger.KIND, {k: v for k, v in origins if v != self.stored_origins.get(k)})
        self.records.delete_documents(ledger.KIND, self.stored_origins.keys() - self.kept.keys())


def _without_past_occurrences(found: Found) -> list[Item]:
    """Finishing a repeating line leaves it ticked and adds the next: together they are one task."""
    routines = [
        (item, item.record) for item in found.items if isinstance(item.record, Task) and item.record.repeat
    ]
    going = {(task.title, task.project) for _, task in routines if task.is_open}
    past: dict[tuple[str, str | None], list[Task]] = defaultdict(list)
    dropped = set()
    for item, task in routines:
        if (
            not task.is_open
            and (task.title, task.project) in going
            and found.format not in ("taskwarrior", "ics")
        ):
            past[task.title, task.project].append(task)
            dropped.add(id(item))
            found.skip(None, "past_occurrence", task.title)
    latest = {
        key: max(filter(None, (t.completed_on for t in tasks)), default=None) for key, tasks in past.items()
    }
    items = []
    for item in found.items:
        record = item.record
        if id(item) in dropped:
            continue
        if isinstance(record, Task) and record.repeat and (day := latest.get((record.title, record.project))):
            item = replace(item, record=record.model_copy(update={"completed_on": day}))
        items.append(item)
    return items


def _break_loops(tasks: dict[str, Json]) -> None:
    """A task that is its own ancestor would wait for itself for ever."""
    walked: dict[str, str] = {}
    for start in tasks:
        at = start
        while at in tasks and at not in walked:
            walked[at] = start
            parent = tasks[at].get("parent", "")
            if walked.get(parent) == start:
                del tasks[at]["parent"]
            at = parent
