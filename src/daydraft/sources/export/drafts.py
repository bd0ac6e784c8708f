"""The checklists of the latest days, out of a store and into another."""

import uuid

from daydraft.domain.models.draft import Draft
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Json, compact
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.store import Records, other_drafts, saved_drafts
from daydraft.store.journal import DraftRow, Journal

_DAYS = 8
_FORMAT = 1
"""Of the `memory` channel that a restored draft is written as."""
_OF_THIS_STORE = {
    "session_id",
    "user_id",
    "settings",
    "store_version",
    "questions",
    "last_said",
    "last_reply",
}


def export_drafts(records: Records) -> list[Json]:
    """The current draft of each of the latest days, if it has a checklist."""
    journal = Journal(records)
    threads = [row.thread_id for row in journal.current_drafts(_DAYS) if journal.checklists(row.thread_id)]
    return [
        {key: value for key, value in compact(draft).items() if key not in _OF_THIS_STORE}
        for draft in saved_drafts.load(records, threads)
    ]


def restore_drafts(records: Records, parsed: ParsedSource, renamed: set[str]) -> None:
    """Give each day that has no draft here the exported one, unless its tasks came in under other ids."""
    from daydraft.store.checkpoints import TurnCheckpointer

    journal = Journal(records)
    for data in parsed.extras.drafts:
        thread = str(uuid.uuid4())
        own = {"session_id": thread, "user_id": records.user, "settings": records.profile(Settings)}
        draft = parsed.validated(None, Draft, data | own | {"store_version": None})
        if journal.current_session(draft.date) or any(card.task_id in renamed for card in draft.cards):
            continue
        journal.add(DraftRow(thread, records.user, thread, draft.date.isoformat(), inline=False, serial=1))
        journal.put_checklist(thread, draft.plan)
        other_drafts.publish(records, thread, None, draft)
        memory = {"format": _FORMAT, "serial": 1, "draft": compact(draft)}
        TurnCheckpointer(records.connection, thread).save(records.connection, {"memory": memory})
