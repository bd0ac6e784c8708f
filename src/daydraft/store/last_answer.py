"""The answer to a question on a day with no draft, kept for a following "yes, do that"."""

import datetime as dt

from daydraft.domain.models.snapshot import LastAnswer
from daydraft.store.records import Records

_KIND, _ID = "last_answer", "last"


def load(records: Records, day: dt.date) -> LastAnswer | None:
    return next((answer for answer in records.models(_KIND, LastAnswer) if answer.date == day), None)


def keep(records: Records, answer: LastAnswer) -> None:
    records.put_documents(_KIND, {_ID: answer})


def forget(records: Records) -> None:
    records.delete_documents(_KIND, [_ID])
