"""Which drafts exist, which requests they have applied, and the record of their turns."""

import datetime as dt
import json
import time
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic_core import to_json

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.living_plan import LivingPlan
from daydraft.domain.models.values import Json
from daydraft.store import changelog
from daydraft.store.faults import decoding
from daydraft.store.records import Records
from daydraft.store.tables import changes, documents, drafts, requests, turns

RECORDS_KEPT = 500
"""Of each user's turns."""
DRAFT_LIFE = dt.timedelta(days=90)
"""From a draft's last change."""
_TRIM_EVERY = 20
_EXPIRED_AT_ONCE = 10


@dataclass(frozen=True)
class DraftRow:
    thread_id: str
    user_id: str
    session_id: str
    date: str
    inline: bool
    serial: int = 0
    """How many turns it has committed; 0 if a LangGraph server keeps its checkpoints, not this database."""


_THIS_DRAFT = drafts.c.thread_id == sa.bindparam("thread")
_MY_DRAFTS = drafts.c.user_id == sa.bindparam("user")
_MY_REQUEST = (requests.c.user_id == sa.bindparam("user")) & (requests.c.id == sa.bindparam("request"))
_MY_TURNS = turns.c.user_id == sa.bindparam("user")

_DRAFT = sa.select(drafts).where(_THIS_DRAFT)
_ADVANCE = drafts.update().where(_THIS_DRAFT, _MY_DRAFTS, drafts.c.serial == sa.bindparam("expected"))
_APPLIED = sa.select(requests.c.id).where(_MY_REQUEST, requests.c.thread_id == sa.bindparam("thread"))
_MY_STORED_DRAFTS = _MY_DRAFTS & (drafts.c.serial > 0) & ~drafts.c.inline
_LATEST = sa.select(drafts.c.session_id).where(_MY_STORED_DRAFTS).order_by(drafts.c.touched.desc()).limit(1)
_OF_A_DAY = drafts.c.date == sa.bindparam("day")
_CURRENT = _LATEST.where(_OF_A_DAY)
_APPLIER = _LATEST.where(drafts.c.thread_id.in_(sa.select(requests.c.thread_id).where(_MY_REQUEST)))
_ADD_REQUEST, _ADD_TURN = requests.insert(), turns.insert()


class Journal:
    def __init__(self, records: Records) -> None:
        self._records, self.connection, self.user = records, records.connection, records.user

    def draft(self, thread_id: str) -> DraftRow | None:
        """Any user's draft: the caller must check the owner."""
        row = self.connection.execute(_DRAFT, {"thread": thread_id}).first()
        return DraftRow(*row[:-1]) if row else None

    def current_session(self, date: dt.date) -> str | None:
        """The day's most recently changed draft. Drafts on a host's context or a server do not count."""
        session: str | None = self.connection.scalar(_CURRENT, {"user": self.user, "day": date.isoformat()})
        return session

    def current_drafts(self, days: int) -> list[DraftRow]:
        """The current draft of each of the latest days that have one, in order."""
        query = sa.select(drafts).where(_MY_STORED_DRAFTS)
        rows = self.connection.execute(query.order_by(drafts.c.date, drafts.c.touched), {"user": self.user})
        return list({row.date: DraftRow(*row[:-1]) for row in rows}.values())[-days:]

    def add(self, row: DraftRow) -> None:
        """A draft that was restored, and has no turns here."""
        self.connection.execute(drafts.insert(), vars(row) | {"touched": time.time_ns()})

    def threads_between(self, first: dt.date, last: dt.date) -> list[tuple[str, str]]:
        """The date and thread of each draft of these days, the one changed last at the end."""
        query = (
            sa.select(drafts.c.date, drafts.c.thread_id)
            .where(_MY_STORED_DRAFTS, drafts.c.date.between(str(first), str(last)))
            .order_by(drafts.c.touched)
        )
        return [(date, thread) for date, thread in self.connection.execute(query, {"user": self.user})]

    def session_that_applied(self, request_id: str, date: dt.date | None) -> str | None:
        """The draft that has already applied this request."""
        query = _APPLIER.where(_OF_A_DAY) if date else _APPLIER
        values = {"user": self.user, "request": request_id, "day": str(date)}
        session: str | None = self.connection.scalar(query, values)
        return session

    def has_applied(self, thread_id: str, request_id: str) -> bool:
        values = {"user": self.user, "thread": thread_id, "request": request_id}
        return self.connection.scalar(_APPLIED, values) is not None

    def commit(self, row: DraftRow, request_id: str, record: Json) -> None:
        """Refused unless it follows the draft's last commit, as a lock can be lost with its connection."""
        values = {"serial": row.serial, "touched": time.time_ns()}
        which = {"thread": row.thread_id, "user": self.user, "expected": max(row.serial - 1, 0)}
        if self.connection.execute(_ADVANCE, which | values).rowcount != 1:
            if row.serial > 1 or self.draft(row.thread_id):
                raise DaydraftError.of("conflict", "draft_changed")
            self.connection.execute(drafts.insert(), vars(row) | values)
        owner = {"user_id": self.user, "thread_id": row.thread_id}
        if row.serial:
            self.connection.execute(_ADD_REQUEST, owner | {"id": request_id})
        self.connection.execute(
            _ADD_TURN, owner | {"request_id": request_id, "data": to_json(record).decode()}
        )
        if row.serial == 0 or row.serial % _TRIM_EVERY == 1:
            self._trim()

    def records(self, thread_id: str) -> list[Json]:
        query = sa.select(turns.c.data).where(_MY_TURNS, turns.c.thread_id == thread_id).order_by(turns.c.id)
        rows = self.connection.scalars(query, {"user": self.user}).all()
        with decoding("the record of a turn"):
            return [json.loads(data) for data in rows]

    def earlier_undo_steps(self, thread_id: str) -> list[Json]:
        """The draft's undo stack from before its last turn to undo, as that turn's record has it."""
        entry = changelog.latest_turn(self._records, thread_id)
        of_turn = (turns.c.thread_id == thread_id) & (turns.c.request_id == (entry and entry.request_id))
        data = self.connection.scalar(sa.select(turns.c.data).where(of_turn))
        with decoding("the record of a turn"):
            return list(json.loads(data)["memory"].get("undo", [])) if data else []

    def thread_of_request(self, request_id: str) -> str | None:
        query = sa.select(turns.c.thread_id).where(_MY_TURNS, turns.c.request_id == request_id)
        thread: str | None = self.connection.scalar(query.order_by(turns.c.id.desc()), {"user": self.user})
        return thread

    def recorded_drafts(self) -> list[tuple[str, str, int]]:
        """Each one's session id, date and number of recorded turns; the one changed last comes first."""
        query = (
            sa.select(drafts.c.session_id, drafts.c.date, sa.func.count())
            .join_from(turns, drafts, turns.c.thread_id == drafts.c.thread_id)
            .where(_MY_TURNS)
            .group_by(drafts.c.thread_id)
            .order_by(sa.func.max(turns.c.id).desc())
        )
        rows = self.connection.execute(query, {"user": self.user})
        return [(session, date, count) for session, date, count in rows]

    def checklists(self, thread_id: str) -> list[LivingPlan]:
        """Every version of the draft's living plan, oldest first."""
        return sorted(self._records.models(_checklist(thread_id), LivingPlan), key=lambda plan: plan.version)

    def put_checklist(self, thread_id: str, plan: LivingPlan) -> None:
        self._records.put_documents(_checklist(thread_id), {str(plan.version): plan})

    def _trim(self) -> None:
        newest = sa.select(turns.c.id).where(_MY_TURNS).order_by(turns.c.id.desc())
        if last := self.connection.scalar(newest.offset(RECORDS_KEPT).limit(1), {"user": self.user}):
            self.connection.execute(turns.delete().where(_MY_TURNS, turns.c.id <= last), {"user": self.user})


def expire_drafts(connection: sa.Connection) -> list[str]:
    """Delete a few of the drafts that have outlived `DRAFT_LIFE`, whoever's, and return their threads."""
    cutoff = time.time_ns() - int(DRAFT_LIFE.total_seconds() * 1e9)
    old = sa.select(drafts.c.thread_id, drafts.c.user_id).where(drafts.c.touched < cutoff)
    rows = connection.execute(old.limit(_EXPIRED_AT_ONCE).with_for_update(skip_locked=True)).all()
    for thread_id, user in rows:
        for table in (drafts, requests, turns):
            connection.execute(table.delete().where(table.c.user_id == user, table.c.thread_id == thread_id))
        logged = changes.update().where(changes.c.user_id == user, changes.c.thread_id == thread_id)
        connection.execute(logged.values(thread_id=None, action=None, subject="", data="[]"))
        own = (documents.c.kind == _checklist(thread_id)) | (documents.c.id == thread_id)
        connection.execute(documents.delete().where(documents.c.user_id == user, own))
    return [row.thread_id for row in rows]


def _checklist(thread_id: str) -> str:
    return f"checklist:{thread_id}"
