"""Reading a user's drafts outside their own turns."""

import datetime as dt

from daydraft.domain.models.draft import Draft
from daydraft.store.faults import decoding
from daydraft.store.journal import Journal
from daydraft.store.records import Records


def between(records: Records, first: dt.date, last: dt.date) -> list[Draft]:
    """Every draft of these days that works on the store, the one changed last at the end."""
    return load(records, [thread for _, thread in Journal(records).threads_between(first, last)])


def current(records: Records, first: dt.date, last: dt.date) -> dict[dt.date, Draft]:
    threads = dict(Journal(records).threads_between(first, last))
    return {draft.date: draft for draft in load(records, list(threads.values()))}


def load(records: Records, threads: list[str]) -> list[Draft]:
    if not threads:
        return []
    # It imports LangGraph, which most of the store's users do without.
    from daydraft.store.checkpoints import TurnCheckpointer

    memories = (TurnCheckpointer(records.connection, thread).values.get("memory", {}) for thread in threads)
    with decoding("a draft"):
        return [Draft.model_validate(memory["draft"]) for memory in memories if "draft" in memory]
