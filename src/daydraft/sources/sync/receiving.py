"""Merging what a link holds into the store, without losing what is waiting to be sent to it."""

from collections import Counter
from pathlib import Path

from pydantic_core import from_json

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import OPEN
from daydraft.domain.models.values import compact
from daydraft.domain.time import recurrence
from daydraft.sources import importing
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource
from daydraft.sources.parsing.text import decode
from daydraft.sources.report import ImportReport
from daydraft.sources.sync import conflicts, folder_index, origins, pending
from daydraft.sources.sync.connectors.base import Connector, SyncSession
from daydraft.sources.sync.link_model import StoredLink
from daydraft.sources.sync.origins import Origin
from daydraft.sources.sync.pending import Entry
from daydraft.store import Records
from daydraft.store.outbox import state_of

_MANY_REMOVED = 5
_MOST_MISSES = 3


def receive(
    records: Records,
    session: SyncSession,
    link: StoredLink,
    connector: Connector | None,
    source: importing.Source | None,
) -> ImportReport:
    """With no source, nothing has changed there since it was last read."""
    report, entries = ImportReport(), pending.load(records, link.key) if connector else {}
    undecided = conflicts.drop_ended(records) if link.write else []
    for id_, old in origins.of_tasks(records, link.format, entries).items():
        if entries[id_].twins is None:
            entries[id_].twins = twins_of(records, old)[1]
    if source:
        if _is_blank(source) and _open_tasks(records, source.place) and not session.allow_removals:
            raise DaydraftError("invalid_input", session.say("link.empty"))
        source.index = folder_index.load(records, source.place)
        options = link.options.model_copy(update={"language": session.language, "replace": False})
        parsed = importing.parse(source, ParsedSource(source.name, session.settings, session.now, options))
        parsed.extras.drafts = []
        if connector:
            _claim_added(records, source, parsed, entries, connector)
        importing.merge(records, source, parsed, report)
        if connector and not session.allow_removals:
            _refuse_mass_removal(records, session, source.place)
        link.format, link.stamp = parsed.format, "" if parsed.incomplete else link.stamp
        link.read_at = source.place
        conflicts.follow_source(records, undecided, session.settings)
        if connector and link.write:
            unsent = {*entries, *(conflict.task_id for conflict in undecided)}
            _reopen_owed(records, connector, [t.id for t in report.finished_here if t.id not in unsent])
    if connector:
        known, tasks = origins.of_tasks(records, link.format, entries), records.tasks_by_id(entries)
        for id_, entry in entries.items():
            origin, waits = known.get(id_), True
            if entry.is_new:
                waits = _is_still_new(records, id_, entry)
            elif reason := _reason_not_to_write(records, entry, origin):
                waits = False
                if reason != "nothing":
                    give_up(records, connector, id_, entry, reason)
            elif origin and id_ in tasks:
                task, both = pending.Steps(entry, origin, connector).reconcile(tasks[id_])
                records.put_tasks([task])
                for name, (mine, theirs) in both.items():
                    conflict = _conflict(connector, id_, entry)
                    conflict.field, conflict.left_at = name, state_of(compact(task))
                    conflict.mine, conflict.theirs = (
                        conflicts.text_of(v, session.settings) for v in (mine, theirs)
                    )
                    conflicts.record(records, conflict)
            pending.save(records, id_, entry if waits else None)
    return report


def twins_of(records: Records, origin: Origin) -> tuple[int, int]:
    """Its place among the tasks whose lines are the same, in the order they are matched, and their number."""
    if not origin.text or origin.gone:
        return 0, 1
    alike = map(Origin.model_validate, records.documents_with(origins.KIND, origin.text))
    ids = [o.id for o in alike if (o.text, o.file, o.gone) == (origin.text, origin.file, None)]
    return ids.index(origin.id), len(ids)


def give_up(
    records: Records, connector: Connector, task_id: str, entry: Entry, reason: str, detail: str = ""
) -> None:
    conflict = _conflict(connector, task_id, entry)
    conflict.reason, conflict.detail, conflict.states = reason, detail, entry.states
    conflicts.record(records, conflict)
    pending.save(records, task_id, None)


def _reopen_owed(records: Records, connector: Connector, ids: list[str]) -> None:
    """A tick settles one of several overdue instances at the source, but moves the task past them all.

    The next is taken up on a later day, so that the tick can be undone on its own.
    """
    tasks = records.tasks_by_id(ids)
    for id_, origin in origins.of_tasks(records, connector.format, ids).items():
        task, there = tasks[id_], pending.task_in(origin.seen)
        day, done = recurrence.own_date(there, connector.settings), task.completed_on
        is_owed = task.is_open and there.repeat and recurrence.is_obligation(task)
        if is_owed and day and done and day <= done < connector.today:
            owed = recurrence.moved_to(task, day, connector.settings)
            records.put_tasks([owed.model_copy(update={"completed_on": there.completed_on})])


def _conflict(connector: Connector, task_id: str, entry: Entry) -> conflicts.StoredConflict:
    return conflicts.StoredConflict(link=entry.link, task_id=task_id, title=entry.title, on=connector.today)


def _reason_not_to_write(records: Records, entry: Entry, origin: Origin | None) -> str | None:
    """The merge matches loosely, so that a reworded line stays one task. A write needs more than that."""
    last = entry.states[-1]
    if last is None and not (origin and origin.added and entry.undone and not origin.gone):
        return "nothing"
    if origin is None or origin.gone:
        is_reopened = "status" in (entry.states[0] or {}) and "status" not in (last or {})
        return "gone" if is_reopened else "nothing"
    if last is None and entry.base != origin.seen and not entry.tried:
        return "changed"
    is_same = origin.uid == entry.uid if entry.uid else origin.seen.get("title") == entry.base.get("title")
    if not is_same and not (entry.tried and origin.seen.get("title") == entry.base.get("title")):
        return "changed"
    twins = twins_of(records, origin)[1]
    if entry.twins is not None and twins != entry.twins and not entry.tried:
        return "twins"
    return None


def _is_still_new(records: Records, task_id: str, entry: Entry) -> bool:
    if entry.added and entry.confirmed:
        entry.added.misses += 1
        return entry.added.misses < _MOST_MISSES
    if entry.states[-1] is None:
        return False
    # Undo has brought back a task that has a source already.
    others = records.documents_with(origins.KIND, task_id)
    return not any(o["id"] == task_id and o["format"] != "native" and not o.get("gone") for o in others)


def _claim_added(
    records: Records,
    source: importing.Source,
    parsed: ParsedSource,
    entries: dict[str, Entry],
    connector: Connector,
) -> None:
    """Give each task that we have added its origin, before the merge would take it for a new one."""
    sent = {id_: entry for id_, entry in entries.items() if entry.is_new and entry.added}
    known = origins.held_by(records, source.place) if sent else []
    for id_, entry in reversed(sent.items()):
        assert entry.added
        if (item := _find(entry.added, source.place, parsed.items, known)) is None:
            continue
        origin = origins.origin_of(item, parsed.format)
        origin.id, origin.places, origin.added = id_, [source.place], True
        origin.file = _file_of(item, source.place)
        # What the source has changed since we added it is then merged like any other change.
        as_sent = pending.task_in(
            connector.writable_fields(pending.task_in(entry.states[1])) | {"title": entry.added.title}
        )
        names = {"title", "status", *connector.writable_fields(as_sent)}
        seen = item.record.model_copy(update={name: getattr(as_sent, name) for name in names})
        origin.seen = origins.values_of(seen)
        records.put_documents(origins.KIND, {origin.key: compact(origin)})
        if source.index:
            source.index.add_origins({origin.key: item.file})
        known.append(origin)
        entry.advance(1)
        entry.base, entry.uid, entry.added = origin.seen, origin.uid, None


def _find(
    added: pending.Added, place: str, items: list[ParsedItem], known: list[Origin]
) -> ParsedItem | None:
    """By its id; else the last of the items with its line or title, if there are more than were known."""
    tasks = [item for item in items if item.kind == "task"]
    if added.uid:
        return next((item for item in tasks if item.uid == added.uid), None)
    uids, name = {origin.uid for origin in known} - {""}, origins.name_of(added.title)
    named = [i for i in tasks if origins.name_of(i.record.title) == name and i.uid not in uids]
    named = [item for item in named if _file_of(item, place) == added.file]
    old = [
        origin.text for origin in known if (origin.name, origin.file, origin.uid) == (name, added.file, "")
    ]
    fresh = Counter(item.text for item in named) - Counter(old)
    if fresh[added.text]:
        return next(item for item in reversed(named) if item.text == added.text)
    return next(item for item in reversed(named) if fresh[item.text]) if len(named) > len(old) else None


def _file_of(item: ParsedItem, place: str) -> str:
    return str(Path(place, item.file)) if item.text else ""


def _refuse_mass_removal(records: Records, session: SyncSession, place: str) -> None:
    """A source that comes back empty or with most of it missing is more likely broken than cleared."""
    rows = (row for (kind, _), row in records.changed.items() if kind == origins.KIND and row.before)
    now = [from_json(row.after) for row in rows if row.after and '"gone":' in row.after]
    lost = sum(bool(origin.get("gone")) and origin["seen"].get("status") == "archived" for origin in now)
    if lost > 1 and (not (left := _open_tasks(records, place)) or lost >= max(_MANY_REMOVED, left)):
        raise DaydraftError("invalid_input", session.say("link.mostly_gone", count=lost))


def _is_blank(source: importing.Source) -> bool:
    content = source.content
    return (
        isinstance(content, bytes)
        and len(content) < 1_000
        and not (decode(content) or "").strip("\x00 \t\r\n")
    )


def _open_tasks(records: Records, place: str) -> int:
    return sum(origin.seen.get("status", "todo") in OPEN for origin in origins.held_by(records, place))
