"""The log of a user's changes, one entry a transaction: what it was for, and the rows that it replaced."""

import zlib
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic_core import to_json

from daydraft.store.records import Records
from daydraft.store.tables import changes

ENTRIES_KEPT = 500
_MINE = changes.c.user_id == sa.bindparam("user")
_VERSION = sa.select(sa.func.max(changes.c.number)).where(_MINE)
_INSERT = changes.insert()
_TRIM = changes.delete().where(_MINE, changes.c.number <= sa.bindparam("last"))
_PLANNED_FROM = ("task", "outcome", "event", "template", "plan", "profile")


@dataclass
class Cause:
    """Why a transaction writes. Only one with an `action`, which the user ordered, can be undone."""

    action: str | None = None
    subject: str = ""
    """What it acted on, in the user's words: a title, or a file's name."""
    request_id: str | None = None
    thread_id: str | None = None
    """The draft, if it is a turn."""


def version(records: Records) -> int:
    """A number that rises with each change to the user's data or drafts."""
    return records.connection.scalar(_VERSION, {"user": records.user}) or 0


def append(records: Records, cause: Cause) -> None:
    """Log what the transaction has written, just before it commits.

    Whatever else must follow from every change, such as queueing a write-back, belongs here too.
    """
    rows = {key: row for key, row in records.changed.items() if row.before != row.after}
    # Ids are never given twice, so their counters are not taken back.
    undo_record = [
        (kind, id_, row.position, row.before, row.after if row.before else checksum(row.after))
        for (kind, id_), row in (rows.items() if cause.action else ())
        if kind.partition(":")[0] not in ("counter", "checklist")
    ]
    if not (undo_record or cause.thread_id or any(kind in _PLANNED_FROM for kind, _ in rows)):
        return
    number = version(records) + 1
    entry = {
        "user_id": records.user,
        "number": number,
        "undone": False,
        "data": to_json(undo_record).decode(),
    }
    records.connection.execute(_INSERT, entry | vars(cause))
    if number % 20 == 0:
        records.connection.execute(_TRIM, {"user": records.user, "last": number - ENTRIES_KEPT})


def checksum(text: str | None) -> int:
    """It stands for a new row's text, so that a large import is not stored twice."""
    return zlib.crc32((text or "").encode())
