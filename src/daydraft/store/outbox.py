"""The queue of write-backs. It is written in the transaction of the change, and `sources/sync` sends it.

An entry holds the states that a task has passed through since its source last agreed with it.
"""

import uuid
from collections import Counter

from pydantic_core import from_json

from daydraft.domain.models.values import Json
from daydraft.store.records import Records

TASKS, DAYS, LINKS = "outbox", "outbox_day", "link"
FIELDS = ("status", "due", "planned_for", "not_before", "completed_on")
"""What a source may be told."""
_OF_A_REPEAT = ("repeat", "repeat_from", "if_missed", "start", "created_on")


def state_of(task: Json) -> Json:
    """Work in progress counts as open: sources are not told of it."""
    names = FIELDS + _OF_A_REPEAT if task.get("repeat") else FIELDS
    return {name: task[name] for name in names if task.get(name) not in (None, "todo", "in_progress")}


def queue_tasks(records: Records, *, adds: bool, undoes: bool) -> None:
    """Queue the transaction's changes to tasks. With `adds`, its new tasks are ones that the user typed."""
    rows = {id_: row for (kind, id_), row in records.changed.items() if kind == "task"}
    if not rows or records.from_source or not (links := _writable(records)):
        return
    # A task that changes together with its origin is being read from a file, or that is being undone.
    origins = (key.split(":", 2) for kind, key in records.changed if kind == "origin")
    for format_, _, id_ in origins:
        if format_ != "native" or (id_ in rows and rows[id_].before is None):
            rows.pop(id_, None)
    entries = {id_: from_json(text) for id_, (text, _) in records.rows(TASKS, rows).items()}
    owners = owners_of(records, links, list(rows))
    inbox = next((key for key, link in links.items() if link.get("new_tasks")), None)
    changed: dict[str, Json] = {}
    for id_, row in rows.items():
        before, after = (from_json(text or "{}") for text in (row.before, row.after))
        old, new = (state_of(task) if task else None for task in (before, after))
        entry = entries.get(id_)
        if entry is None and id_ in owners and old is not None:
            link, origin = owners[id_]
            entry = {"link": link, "base": origin.get("seen", {}), "uid": origin.get("uid", "")}
        elif entry is None and adds and inbox and after and not before and not _is_for_one_day(after):
            entry = {"link": inbox}
        if entry is not None and old != new:
            entry = {"states": [old], "token": uuid.uuid4().hex} | entry
            changed[id_] = _extended(entry, new) | {"undone": undoes, "title": (after or before)["title"]}
    settled = [id_ for id_, entry in changed.items() if len(entry["states"]) == 1]
    records.put_documents(TASKS, {id_: entry for id_, entry in changed.items() if len(entry["states"]) > 1})
    records.delete_documents(TASKS, settled)


def queue_day(records: Records, result: Json) -> None:
    """Queue a turn's accepted cards and their blocks for the links that show the day."""
    wanting = [
        key for key, link in _writable(records).items() if link.get("blocks") or link.get("daily_note")
    ]
    for link in wanting:
        cards = [card for card in result["cards"] if card["status"] == "accepted"]
        ids = {card["id"] for card in cards}
        blocks = [block for block in result["timeline"] if block["card_id"] in ids or _is_under_way(block)]
        day, key = {"date": result["date"], "cards": cards, "blocks": blocks}, f"{link} {result['date']}"
        day["under_way"] = [item for item in result["locked"] if item["minutes"] and not item["start"]]
        day["dismissed"] = [card for card in result["cards"] if card["status"] == "dismissed"]
        stored = records.document(DAYS, key)
        if stored["day"] != day if stored else cards:
            records.put_documents(DAYS, {key: {"link": link, "day": day}})


def waiting(records: Records) -> Counter[str]:
    """By link, how many tasks and days have not been sent."""
    entries = (*records.documents(TASKS).values(), *records.documents(DAYS).values())
    return Counter(entry["link"] for entry in entries if not (entry.get("sent") or entry.get("put_off_at")))


def has_queued(records: Records) -> bool:
    """Whether the transaction has left something to send."""
    return not records.from_source and any(
        kind in (TASKS, DAYS) and row.after for (kind, _), row in records.changed.items()
    )


def owners_of(records: Records, links: dict[str, Json], ids: list[str]) -> dict[str, tuple[str, Json]]:
    """For each task that came from one of the links, that link's key and the task's origin."""
    owners = {}
    for key, link in links.items():
        for text, _ in records.rows(
            "origin", [f"{link.get('format', 'ics')}:task:{i}" for i in ids]
        ).values():
            if link.get("read_at") in (origin := from_json(text)).get("places", ()):
                owners[origin["id"]] = key, origin
    return owners


def _writable(records: Records) -> dict[str, Json]:
    return {key: link for key, link in records.documents(LINKS).items() if link.get("write")}


def _extended(entry: Json, state: Json | None) -> Json:
    """Going back to an earlier state cancels the steps between, unless one of them may have been sent."""
    states, tried = entry["states"], entry.get("tried", 0)
    if state in states[tried:]:
        return entry | {"states": states[: states.index(state, tried) + 1]}
    return entry | {"states": [*states, state]}


def _is_for_one_day(task: Json) -> bool:
    """A template's item, or an appointment: it has a fixed time, which no source is told, and no deadline."""
    is_appointment = bool(task.get("start") and not task.get("due"))
    return (is_appointment or task.get("if_missed") == "skip") and not task.get("repeat")


def _is_under_way(block: Json) -> bool:
    return block["kind"] == "task" and not block["meeting_id"]
