"""Bringing one source's tasks and events into the store, against what it said last time."""

import json
from pathlib import Path

from daydraft.domain.models.tasks import OPEN, Event, Task
from daydraft.domain.models.values import Json, compact
from daydraft.sources import places
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource
from daydraft.sources.parsing.titles import bare_title
from daydraft.sources.report import MAX_LISTED, ImportReport, Touched
from daydraft.sources.sync import folder_index, origins
from daydraft.sources.sync.deletions import Deletions
from daydraft.sources.sync.export_merge import ExportMerge
from daydraft.sources.sync.folder_index import FolderIndex
from daydraft.sources.sync.origins import Origin, OriginIndex
from daydraft.sources.sync.restore import keep_ids
from daydraft.sources.sync.threeway import DATES, as_one_occurrence, is_finished_here, merged, started_again
from daydraft.store import Records

_MAX_PLACES = 20


class SourceMerge:
    def __init__(
        self,
        records: Records,
        parsed: ParsedSource,
        place: str,
        report: ImportReport,
        folder: FolderIndex | None = None,
    ) -> None:
        self.records, self.parsed, self.report, self.folder = records, parsed, report, folder
        self.native = parsed.format == "native"
        self.items = parsed.items
        self.incoming = [origins.origin_of(item, parsed.format) for item in self.items]
        for item, new in zip(self.items, self.incoming, strict=True):
            if item.cancelled:
                new.scope = origins.CANCELLED
            elif self.native and isinstance(item.record, Event):
                new.scope = places.digest(item.record.model_dump_json())
            if item.file or (item.text and not places.is_upload(place)):
                new.file = str(Path(place, item.file))
        if folder and folder.read is not None:
            rows = records.rows(origins.KIND, folder.take_origins({new.name for new in self.incoming}))
            documents = {
                key: json.loads(text) for key, (text, _) in sorted(rows.items(), key=lambda row: row[1][1])
            }
        else:
            folder_index.forget(records, [place])
            documents = records.documents(origins.KIND)
        self.stored_origins = {
            key: data for key, data in documents.items() if data["format"] == parsed.format
        }
        stored = [Origin.model_validate(data) for data in self.stored_origins.values()]
        self.index = OriginIndex(stored, place, self.incoming, linked=parsed.linked)
        has_events = any(origin.kind == "event" for origin in (*self.incoming, *stored))
        self.events = records.documents("event") if has_events else {}
        self.export = ExportMerge(parsed, documents, Deletions(records))
        self.tasks: dict[str, Task] = {}
        self.new_tasks: dict[str, Task] = {}
        self.new_events: dict[str, Json] = {}
        self.deleted_events: list[str] = []
        self.kept: dict[str, Origin] = {origin.key: origin for origin in stored}

    def run(self) -> None:
        place, known = self.index.place, self._identify()
        present = {id(origin) for origin in known}
        removed = [o for o in self.index.by_place[place] if id(o) not in present and not o.gone]
        ids = [origin.id for origin in (*self.incoming, *removed) if origin.kind == "task"]
        self.tasks = self.records.tasks_by_id(ids)
        self._link()
        for done, (item, new, origin) in enumerate(zip(self.items, self.incoming, known, strict=True), 1):
            new.places = list(dict.fromkeys([*(origin.places if origin else ()), place]))[-_MAX_PLACES:]
            new.added = bool(origin and origin.added)
            is_here = new.id in (self.tasks if new.kind == "task" else self.events)
            new.restored = self.export.applies and (origin.restored if origin else not is_here)
            if origin and origin.file and not self.parsed.linked and new.places[0] != place:
                # A copy of the file does not take over the line.
                new.file, new.text = origin.file, origin.text
            if isinstance(item.record, Event):
                self._merge_event(item, item.record, new, origin)
            else:
                self._merge_task(item, new, origin)
            if self.parsed.progress and not done % 1_000:
                self.parsed.progress(self.parsed.name, (1 + done / len(known)) / 2)
        self._join_doubles(removed)
        for origin in removed:
            if self._lists_all(origin.kind):
                self._remove(origin)
        if self.index.left_behind:
            self.parsed.warn(None, "left_behind", count=self.index.left_behind)
        self._write()

    def _lists_all(self, kind: str) -> bool:
        """A native file may hold only settings, and programs upload one to change a few tasks."""
        context = self.parsed.context
        if self.export.applies:
            # What an export lacks may be newer than it.
            return False
        return not context or (
            f"{kind}s" in context.model_fields_set and not places.is_upload(self.index.place)
        )

    def _identify(self) -> list[Origin | None]:
        """Give each incoming item its id, and return the origin it had."""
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

    def _merge_task(self, item: ParsedItem, new: Origin, origin: Origin | None) -> None:
        task = self.tasks.get(new.id)
        same_words = origin and new.relative == origin.relative
        if origin and new.relative and same_words and new.seen.get("repeat") == origin.seen.get("repeat"):
            # "in 5 days" counts from the day it was first read.
            new.seen = {k: v for k, v in new.seen.items() if k not in DATES}
            new.seen |= {k: v for k, v in origin.seen.items() if k in DATES}
        if (
            origin
            and self.native
            and not (self.export.applies or self.parsed.linked or self.parsed.options.replace)
        ):
            # What a file leaves out stays as it was last given.
            new.seen = {k: v for k, v in origin.seen.items() if k not in item.stated} | new.seen
        if origin and new.places[0] != self.index.place and not self.parsed.options.replace:
            # Another sheet with fewer columns says nothing of the rest.
            new.seen = {k: v for k, v in origin.seen.items() if k in self.parsed.no_column} | new.seen
        in_later_note = origin and new.format == "markdown" and "" < origin.scope < new.scope
        if origin:
            ticked_before = in_later_note and origin.seen.get("status") == "completed"
            new.routine |= origin.routine or bool(ticked_before)
        self.kept[new.key] = new
        same = origin and origin.seen == new.seen and not self.parsed.options.replace
        if not task and (same or (in_later_note and not new.routine) or self.export.was_deleted(new)):
            self.parsed.skip(None, "deleted_here", new.seen["title"])
            return
        if task and same:
            self.report.unchanged += 1
        else:
            values = new.seen
            if task and self.native:
                values = self.export.task_values(item, new, origin, compact(task))
            elif task and origin:
                values = merged(origin.seen, new.seen, compact(task))
                values = started_again(values, new) if in_later_note and new.routine else values
            after = self.parsed.validated(None, Task, {**values, "id": new.id})
            if origin and not self.native:
                after = as_one_occurrence(after, origin.seen, new.seen, self.parsed.settings)
            task = self._put(task, after)
        if task and is_finished_here(task, new.seen) and len(self.report.finished_here) < MAX_LISTED:
            self.report.finished_here.append(Touched(id=task.id, title=task.title, change="finished_here"))

    def _join_doubles(self, removed: list[Origin]) -> None:
        """Where several tasks turn out to be one line, the one that stays gets the others' progress."""
        doubles = [o for o in removed if o.format == "markdown" and o.kind == "task" and o.id in self.tasks]
        staying = (
            {bare_title(new.name): new for new in self.incoming if new.kind == "task"} if doubles else {}
        )
        for origin in doubles:
            new, double = staying.get(bare_title(origin.name)), self.tasks[origin.id]
            task = new and (self.new_tasks.get(new.id) or self.tasks.get(new.id))
            if (
                not new
                or not task
                or not task.is_open
                or new.routine
                or origin.seen.get("status", "todo") not in OPEN
            ):
                continue
            # Only an earlier day's copy or, from before conflict copies were told apart, a file's.
            if not ("" < origin.scope < new.scope or not origin.text):
                continue
            update: Json = {"minutes_done": task.minutes_done + double.minutes_done}
            if double.status in ("in_progress", "completed"):
                update |= {name: getattr(double, name) for name in ("status", "completed_on", "worked_on")}
            self.new_tasks[task.id] = task.model_copy(update=update)
            if double.minutes_done:
                self.tasks[double.id] = self.new_tasks[double.id] = double.model_copy(
                    update={"minutes_done": 0}
                )

    def _put(self, before: Task | None, after: Task) -> Task:
        when = after.start or after.due or after.planned_for
        shown: Json = {"id": after.id, "title": after.title, "minutes": after.minutes, "open": after.is_open}
        shown["when"] = when and when.isoformat()
        if before is None:
            self.report.count(Touched(change="added", **shown))
        elif fields := [name for name, value in after if value != getattr(before, name)]:
            closed = before.is_open and not after.is_open
            self.report.count(Touched(change="closed" if closed else "updated", fields=fields, **shown))
        else:
            self.report.unchanged += 1
            return before
        self.new_tasks[after.id] = after
        return after

    def _merge_event(self, item: ParsedItem, event: Event, new: Origin, origin: Origin | None) -> None:
        if item.cancelled:
            self._delete_event(new)
            return
        self.kept[new.key] = new
        before, after = (
            self.events.get(new.id),
            compact(event) | ({} if self.native else {"id": new.id}),
        )
        if before == after or (self.native and self.export.keeps_event(new, after, before, origin)):
            self.report.unchanged += 1
            return
        self.new_events[new.id] = after
        fields = [key for key in before | after if before.get(key) != after.get(key)] if before else []
        change = "updated" if before else "added"
        self.report.count(
            Touched(
                id=new.id, title=event.title, kind="event", change=change, fields=fields, when=after["start"]
            )
        )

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
        self.records.put_tasks(self.new_tasks.values())
        self.records.put_documents("event", self.new_events)
        self.records.delete_documents("event", self.deleted_events)
        kept = ((key, compact(origin)) for key, origin in self.kept.items())
        self.records.put_documents(origins.KIND, {k: v for k, v in kept if v != self.stored_origins.get(k)})
        self.records.delete_documents(origins.KIND, self.stored_origins.keys() - self.kept.keys())
        if folder := self.folder:
            place = self.index.place
            owners = {key: origin.name for key, origin in self.kept.items() if place in origin.places}
            owners |= {new.key: item.file for item, new in zip(self.items, self.incoming, strict=True)}
            folder.add_origins(owners)
            self.records.put_documents(folder_index.KIND, {place: folder})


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
