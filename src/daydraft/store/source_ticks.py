"""Ticks that a read-only link has made too. `undo` cannot reach them there, so it leaves them here."""

from collections.abc import Collection

from daydraft.domain.models.values import Json, compact
from daydraft.store import outbox
from daydraft.store.records import Records


def ticked_there(records: Records, ids: Collection[str]) -> list[str]:
    """Those of the tasks whose latest tick is in a read-only link as well."""
    links = {key: link for key, link in records.documents(outbox.LINKS).items() if not link.get("write")}
    owners = outbox.owners_of(records, links, list(ids))
    tasks = records.tasks_by_id(owners)
    return sorted(id_ for id_, task in tasks.items() if _has_tick(owners[id_][1], compact(task)))


def _has_tick(origin: Json, task: Json) -> bool:
    seen = origin.get("seen", {})
    if "completed_on" not in task:
        return False
    # Many tools move a ticked line to another file.
    if seen.get("status") == "completed" or (origin.get("gone") and seen.get("status") != "archived"):
        return True
    # Some report a repeat's tick only by moving its date on.
    has_moved_on = "due" in task and seen.get("due") == task["due"]
    return "repeat" in task and (has_moved_on or seen.get("completed_on", "") >= task["completed_on"])
