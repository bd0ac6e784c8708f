"""Bringing one source's tasks and events into the store, against what it said last time."""

from collections import defaultdict
from dataclasses import replace

from daydraft.domain.models.tasks import OPEN, Event, Task
from daydraft.domain.models.values import Json, compact
from daydraft.sources import places
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource
from daydraft.sources.report import MAX_LISTED, ImportReport, Touched
from daydraft.sources.sync import origins
from daydraft.sources.sync.origins import Origin, OriginIndex
from daydraft.sources.sync.restore import keep_ids
from daydraft.sources.sync.threeway import DATES, is_finished_here, merged
from daydraft.store import Records

_MAX_PLACES = 20


class Merge:
    def __init__(
        self, records: Records, parsed: ParsedSource, place: str, report: ImportReport, *, linked: bool
    ) -> None:
        self.records, self.parsed, self.report = records, parsed, report
        self.native = parsed.format == "native"
        self.items = parsed.items if self.native else _without_past_occurrences(parsed)
        self.incoming = [origins.origin_of(item, parsed.format) for item in self.items]
        for item, new in zip(self.items, self.incoming, strict=True):
            if item.cancelled:
                new.scope = origins.CANCELLED
            elif self.native and isinstance(item.record, Event):
                new.scope = places.digest(item.record.model_dump_json())
        self.stored_origins = {
            key: data
            for key, data in records.documents(origins.KIND).items()
            if data["format"] == parsed.format
        }
        stored = [Origin.model_validate(data) for data in self.stored_origins.values()]
        self.index = OriginIndex(stored, place, self.incoming, linked=linked)
        self.events = records.documents("event")
        self.tasks: dict[str, Task] = {}
        self.new_tasks: list[Task] = []
        self.new_events: dict[str, Json] = {}
        self.deleted_events: list[str] = []
        self.kept: dict[str, Origin] = {origin.key: origin for origin in stored}

    def run(self) -> None:
        known = self._identify()
        present = {id(origin) for origin in known}
        removed = [o for o in self.index.by_place[self.index.place] if id(o) not in present and not o.gone]
        ids = [origin.id for origin in (*self.incoming, *removed) if origin.kind == "task"]
        self.tasks = self.records.tasks_by_id(ids)
        self._link()
        for done, (item, new, origin) in enumerate(zip(self.items, self.incoming, known, strict=True), 1):
            new.places = list(dict.fromkeys([*(origin.places if origin else ()), self.index.place]))[
                -_MAX_PLACES:
            ]
            if isinstance(item.record, Event):
                self._merge_event(item, item.record, new)
            else:
                self._merge_task(new, origin)
            if self.parsed.progress and not done % 1_000:
                self.parsed.progress(self.parsed.name, (1 + done / len(known)) / 2)
        for origin in removed:
            if self._lists_all(origin.kind):
                self._remove(origin)
        if self.index.left_behind:
            self.parsed.warn(None, "left_behind", count=self.index.left_behind)
        self._write()

    def _lists_all(self, kind: str) -> bool:
        """A native file may hold only settings, and programs upload one to change a few tasks."""
        context = self.parsed.context
        return not context or (
            f"{kind}s" in context.model_fields_set and not places.is_upload(self.index.place)
        )

    def _identify(self) -> list[Origin | None]:
        """Give each arrival its id, and return the origin it had."""
        if self.native:
            return keep_ids(self.records, self.parsed, self.incoming, self.index)
        known = self.index.match(self.incoming)
        for place, (new, origin) in enumerate(zip(self.incoming, known, strict=True)):
            if origin and self._is_new_task(new, origin):
                del self.kept[origin.key]
                known[place] = None
        added = [a for a, origin in zip(self.incoming, known, strict=True) if not origin and a.kind == "task"]
        fresh = iter(self.records.new_task_ids(len(added)) if added else ())
        taken = set(self.events)
        for new, origin in zip(self.incoming, known, strict=True):
            if origin or new.kind == "task":
                new.id = origin.id if origin else next(fresh)
                continue
            new.id = "e" + places.digest(f"{new.uid} {new.name} {new.scope}")
            while new.id in taken:
                new.id = "e" + places.digest(f"{new.id} {len(taken)}")
            taken.add(new.id)
        return known

    def _is_new_task(self, new: Origin, origin: Origin) -> bool:
        """Last week's "Buy milk" was finished and its line removed; this week's is another task."""
        long_gone = origin.gone is not None and origin.gone < self.parsed.today and not origin.uid
        return (
            long_gone and origin.seen.get("status") != "archived" and new.seen.get("status", "todo") in OPEN
        )

    def _link(self) -> None:
        """Turn the file's own references into ids."""
        tasks = [
            (item, new) for item, new in zip(self.items, self.incoming, strict=True) if item.kind == "task"
        ]
        ids = {origin.uid: origin.id for origin in self.kept.values() if origins.is_unique(origin)}
        ids |= {item.ref: new.id for item, new in tasks if item.ref}
        for _, new in tasks:
            values = new.seen
            needs = (ids.get(ref, ref if self.native else None) for ref in values.get("depends_on", ()))
            parent = values.get("parent", "")
            links = {
                "depends_on": [id_ for id_ in dict.fromkeys(needs) if id_ and (self.native or id_ != new.id)],
                "parent": ids.get(parent, parent if self.native else None),
            }
            new.seen = {k: v for k, v in (values | links).items() if k not in links or v}
        if not self.native:
            _break_loops({new.id: new.seen for _, new in tasks})

    def _merge_task(self, new: Origin, origin: Origin | None) -> None:
        task = self.tasks.get(new.id)
        if origin and new.relative and new.relative == origin.relative:
            # "in 5 days" counts from the day it was first read.
            new.seen = {k: v for k, v in new.seen.items() if k not in DATES}
            new.seen |= {k: v for k, v in origin.seen.items() if k in DATES}
        self.kept[new.key] = new
        if origin and origin.seen == new.seen:
            if task:
                self.report.unchanged += 1
            else:
                self.parsed.skip(None, "deleted_here", new.seen["title"])
        else:
            values = merged(origin.seen, new.seen, compact(task)) if origin and task else new.seen
            task = self._put(task, self.parsed.validated(None, Task, {**values, "id": new.id}))
        if task and is_finished_here(task, new.seen) and len(self.report.finished_here) < MAX_LISTED:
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

    def _merge_event(self, item: ParsedItem, event: Event, new: Origin) -> None:
        if item.cancelled:
            self._delete_event(new)
            return
        self.kept[new.key] = new
        before, after = (
            self.events.get(new.id),
            compact(event) | ({} if self.native else {"id": new.id}),
        )
        if before == after:
            self.report.unchanged += 1
            return
        self.new_events[new.id] = after
        fields = [key for key in before | after if before.get(key) != after.get(key)] if before else []
        change = "updated" if before else "added"
        self.report.count(Touched(id=new.id, title=event.title, kind="event", change=change, fields=fields))

    def _delete_event(self, origin: Origin) -> None:
        self.kept.pop(origin.key, None)
        if event := self.events.get(origin.id):
            self.deleted_events.append(origin.id)
            self.report.count(
                Touched(id=origin.id, title=event.get("title", ""), kind="event", change="closed")
            )

    def _remove(self, origin: Origin) -> None:
        if not self.index.may_close(origin):
            origin.places.remove(self.index.place)
        elif origin.kind == "event":
            self._delete_event(origin)
        else:
            origin.gone = self.parsed.today
            if (task := self.tasks.get(origin.id)) and task.is_open:
                # Should it come back, that is a change at the source, and opens it again.
                origin.seen = origin.seen | {"status": "archived"}
                self._put(task, task.model_copy(update={"status": "archived"}))

    def _write(self) -> None:
        self.records.put_tasks(self.new_tasks)
        self.records.put_documents("event", self.new_events)
        self.records.delete_documents("event", self.deleted_events)
        kept = ((key, compact(origin)) for key, origin in self.kept.items())
        self.records.put_documents(origins.KIND, {k: v for k, v in kept if v != self.stored_origins.get(k)})
        self.records.delete_documents(origins.KIND, self.stored_origins.keys() - self.kept.keys())


def _without_past_occurrences(parsed: ParsedSource) -> list[ParsedItem]:
    """Finishing a repeating line leaves it ticked and adds the next: together they are one task."""
    routines = [
        (item, item.record) for item in parsed.items if isinstance(item.record, Task) and item.record.repeat
    ]
    going = {(task.title, task.project) for _, task in routines if task.is_open}
    past: dict[tuple[str, str | None], list[Task]] = defaultdict(list)
    dropped = set()
    for item, task in routines:
        if (
            not task.is_open
            and (task.title, task.project) in going
            and parsed.format not in ("taskwarrior", "ics")
        ):
            past[task.title, task.project].append(task)
            dropped.add(id(item))
            parsed.skip(None, "past_occurrence", task.title)
    latest = {
        key: max(filter(None, (t.completed_on for t in tasks)), default=None) for key, tasks in past.items()
    }
    items = []
    for item in parsed.items:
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
