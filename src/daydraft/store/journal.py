"""Which drafts exist, and the record of their turns."""

import datetime as dt
import json
import time
from dataclasses import dataclass

import sqlalchemy as sa

from daydraft.domain.values import Json
from daydraft.store.records import Records, upsert
from daydraft.store.tables import drafts, turns


@dataclass(frozen=True)
class DraftRow:
    thread_id: str
    user_id: str
    session_id: str
    date: str
    inline: bool
    pending: Json | None = None
    """A committed turn's update to the graph state, until its checkpoint is known to be written."""


_DRAFT = sa.select(drafts).where(drafts.c.thread_id == sa.bindparam("thread"))
_SEEN = sa.select(turns.c.id).where(
    turns.c.thread_id == sa.bindparam("thread"), turns.c.request_id == sa.bindparam("request")
)
_SETTLE = drafts.update().where(drafts.c.thread_id == sa.bindparam("thread")).values(pending=None)


class Journal:
    def __init__(self, records: Records) -> None:
        self.connection, self.user = records.connection, records.user

    def draft(self, thread_id: str) -> DraftRow | None:
        """Whoever owns it: the caller must check."""
        row = self.connection.execute(_DRAFT, {"thread": thread_id}).first()
        if row is None:
            return None
        pending = json.loads(row.pending) if row.pending else None
        return DraftRow(row.thread_id, row.user_id, row.session_id, row.date, row.inline, pending)

    def current_session(self, date: dt.date) -> str | None:
        """The draft of that day that was changed last. One on a host's own context is never current."""
        mine = (drafts.c.user_id == self.user) & (drafts.c.date == date.isoformat()) & ~drafts.c.inline
        latest = sa.select(drafts.c.session_id).where(mine).order_by(drafts.c.touched.desc()).limit(1)
        session: str | None = self.connection.scalar(latest)
        return session

    def has_applied(self, thread_id: str, request_id: str) -> bool:
        return (
            self.connection.execute(_SEEN, {"thread": thread_id, "request": request_id}).first() is not None
        )

    def commit(self, row: DraftRow, request_id: str, record: Json) -> None:
        values = {**vars(row), "touched": time.time_ns(), "pending": row.pending and _text(row.pending)}
        self.connection.execute(upsert(drafts), values)
        self.connection.execute(
            turns.insert(),
            {
                "user_id": self.user,
                "thread_id": row.thread_id,
                "request_id": request_id,
                "data": _text(record),
            },
        )

    def settle(self, thread_id: str) -> None:
        self.connection.execute(_SETTLE, {"thread": thread_id})

    def records(self, thread_id: str) -> list[Json]:
        mine = (turns.c.user_id == self.user) & (turns.c.thread_id == thread_id)
        return [
            json.loads(data)
            for data in self.connection.scalars(sa.select(turns.c.data).where(mine).order_by(turns.c.id))
        ]


def _text(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))
