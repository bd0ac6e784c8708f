"""The log of a user's changes, one entry a transaction: what it was for, and the rows that it replaced."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from daydraft.domain.models.writes import revert
from daydraft.store import outbox, source_ticks
from daydraft.store.faults import decoding
from daydraft.store.records import Records, RowChange
from daydraft.store.tables import changes

ENTRIES_KEPT = 500
TURN, OPEN = "turn", "open"
"""The actions of a turn that changed a draft, and of one that opened it."""

_PLANNED_FROM = ("task", "outcome", "event", "template", "plan", "profile")
_NEVER_UNDONE = ("counter", "checklist", "accepted", "unaccepted", outbox.DAYS)
"""Ids are never given twice, and the other kinds follow their drafts."""
_TITLES_NAMED = 3

_MINE = changes.c.user_id == sa.bindparam("user")
_VERSION = sa.select(sa.func.max(changes.c.number)).where(_MINE)
_INSERT = changes.insert()
_TRIM = changes.delete().where(_MINE, changes.c.number <= sa.bindparam("last"))
_NEWEST = (
    sa.select(*changes.c["action", "subject", "request_id", "thread_id", "number"])
    .where(_MINE)
    .order_by(changes.c.number.desc())
    .limit(1)
)
_LATEST = _NEWEST.where(changes.c.action.is_not(None), ~changes.c.undone)
_OF_THE_DRAFT = changes.c.thread_id == sa.bindparam("thread")
_LATEST_TURN = _LATEST.where(_OF_THE_DRAFT, changes.c.action == TURN)
_LATEST_FOR_A_DRAFT = _NEWEST.where(
    (_OF_THE_DRAFT & (changes.c.action == OPEN))
    | ((_OF_THE_DRAFT | changes.c.thread_id.is_(None)) & changes.c.action.is_not(None) & ~changes.c.undone)
)
_OF_A_REQUEST = _NEWEST.where(changes.c.request_id == sa.bindparam("request"))


@dataclass
class Cause:
    """Why a transaction writes. Only one with an `action`, which the user ordered, can be undone."""

    action: str | None = None
    """Its wording is `undo.<action>` in `services/text`."""
    subject: str = ""
    """What it acted on, such as a file's name. Default: the titles that it touched."""
    request_id: str | None = None
    thread_id: str | None = None
    """The draft, if it is a turn."""


@dataclass
class Entry(Cause):
    number: int = 0


def version(records: Records) -> int:
    """A number that rises by one with each change to the user's data or drafts."""
    return records.connection.scalar(_VERSION, {"user": records.user}) or 0


def has_changed_since(records: Records, thread_id: str) -> bool:
    """Whether anything has been written outside the drafts since this draft's last turn."""
    entry = _first(records, _NEWEST.where(_OF_THE_DRAFT | changes.c.thread_id.is_(None)), thread=thread_id)
    return entry is not None and entry.thread_id is None


def append(records: Records, cause: Cause) -> None:
    """Log what the transaction has written, just before it commits, and queue it for the user's links."""
    _log(records, cause)
    adds = cause.action == "add" or cause.thread_id is not None
    outbox.queue_tasks(records, adds=adds, undoes=cause.action is None or records.takes_back)


def _log(records: Records, cause: Cause) -> None:
    rows = {key: row for key, row in records.changed.items() if row.before != row.after}
    undoable = {
        key: row
        for key, row in rows.items()
        if cause.action and key[0].partition(":")[0] not in _NEVER_UNDONE
    }
    is_request = cause.request_id and not cause.action
    if not (undoable or cause.thread_id or is_request or any(kind in _PLANNED_FROM for kind, _ in rows)):
        return
    data = [
        (kind, id_, row.position, row.before, row.after if row.before else _checksum(row.after))
        for (kind, id_), row in undoable.items()
    ]
    number = version(records) + 1
    entry = {"user_id": records.user, "number": number, "undone": False, "data": to_json(data).decode()}
    entry |= vars(cause) | {"subject": cause.subject or _titles(undoable)}
    records.connection.execute(_INSERT, entry)
    if number % 20 == 0:
        records.connection.execute(_TRIM, {"user": records.user, "last": number - ENTRIES_KEPT})


def latest(records: Records, thread_id: str | None = None) -> Entry | None:
    """The next change to undo. For a draft, that is its own turn or a later change outside any draft."""
    entry = _first(records, _LATEST_FOR_A_DRAFT if thread_id else _LATEST, thread=thread_id)
    return None if thread_id and entry and entry.action == OPEN else entry


def latest_turn(records: Records, thread_id: str) -> Entry | None:
    return _first(records, _LATEST_TURN, thread=thread_id)


def of_request(records: Records, request_id: str) -> Entry | None:
    return _first(records, _OF_A_REQUEST, request=request_id)


def created_id(records: Records, entry: Entry, kind: str) -> str | None:
    """The id of the row of this kind that the change added."""
    return next((row[1] for row in _rows(records, entry) if row[0] == kind and row[3] is None), None)


def take_back(records: Records, entry: Entry, skip: Collection[str] = ()) -> list[str]:
    """Restore the rows that the change replaced, except for the kinds in `skip`, and mark it as undone.

    What has been changed since stays. Return the titles of the tasks that were kept for that reason.
    """
    rows, kept = _rows(records, entry), {}
    for kind in dict.fromkeys(row[0] for row in rows if row[0] not in skip):
        own = {id_: values for row_kind, id_, *values in rows if row_kind == kind}
        stored = records.rows(kind, own)
        texts: dict[str, str | None] = {}
        ticked = source_ticks.ticked_there(records, own) if (kind, entry.action) == ("task", "finish") else []
        for id_, (_, before, after) in own.items():
            now = stored[id_][0] if id_ in stored else None
            if now and (id_ in ticked or (before is None and kind == "task" and _checksum(now) != after)):
                kept[id_] = from_json(now)["title"]
            elif kind == "origin" and before is None and id_.partition(":task:")[2] in kept:
                # A task that stays must still be recognised when its file is read again.
                continue
            elif kind == "folder":
                texts[id_] = None
            elif before is None or now == after:
                texts[id_] = before
            elif now and after:
                texts[id_] = to_json(revert(*map(from_json, (before, after, now)))).decode()
        records.write(kind, texts, {id_: values[0] for id_, values in own.items()})
    marked = changes.update().where(changes.c.user_id == records.user, changes.c.number == entry.number)
    records.connection.execute(marked.values(undone=True))
    return list(kept.values())


def restore_deleted_tasks(records: Records, entry: Entry) -> None:
    """Put the tasks that the change deleted back in their old places in the list."""
    rows = {
        id_: (place, old)
        for kind, id_, place, old, new in _rows(records, entry)
        if kind == "task" and not new
    }
    gone = rows.keys() - records.rows("task", rows).keys()
    records.write("task", {id_: rows[id_][1] for id_ in gone}, {id_: rows[id_][0] for id_ in gone})


def _first(records: Records, query: sa.Executable, **values: object) -> Entry | None:
    row = records.connection.execute(query, {"user": records.user, **values}).first()
    return Entry(*row) if row else None


def _rows(records: Records, entry: Entry) -> list[Any]:
    """Each row's kind, id, position, text before and text after."""
    query = sa.select(changes.c.data).where(_MINE, changes.c.number == entry.number)
    with decoding("the log of changes"):
        return list(from_json(records.connection.scalar(query, {"user": records.user}) or "[]"))


def _titles(rows: dict[tuple[str, str], RowChange]) -> str:
    texts = [
        row.after or row.before for (kind, _), row in rows.items() if kind in ("task", "template", "plan")
    ]
    titles = [f"“{from_json(text or '{}')['title'][:60]}”" for text in texts[:_TITLES_NAMED]]
    return ", ".join(titles) + (f" (+{more})" if (more := len(texts) - len(titles)) else "")


def _checksum(text: str | None) -> int:
    """It stands for a new row's text, so that a large import is not stored twice."""
    return zlib.crc32((text or "").encode())
