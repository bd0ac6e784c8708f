"""What drafts need to know of each other: what they have accepted, and what was typed but not accepted."""

import datetime as dt
from collections import defaultdict

from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.keys import new_task_id, title_key
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.values import Json, compact
from daydraft.store.faults import decoding
from daydraft.store.records import Records

_ACCEPTED, _UNACCEPTED = "accepted", "unaccepted"
_MOST_UNACCEPTED = 50


def publish(records: Records, thread_id: str, before: Draft | None, draft: Draft) -> None:
    """Note what this turn changed of both."""
    if (accepted := _accepted(draft)) != _accepted(before):
        records.put_documents(_ACCEPTED, {thread_id: accepted})
    old, new = _by_title(before), _by_title(draft)
    changed = {key: card for key, card in new.items() if key not in old or _state(old[key]) != _state(card)}
    gone = [key for key, card in old.items() if key not in new and _is_typed(card)]
    if not (changed or gone):
        return
    stored = records.documents(_UNACCEPTED)
    # A decided one stays on record, since undoing the decision must bring it back.
    updates = {
        key: stored[key] | {"decided": changed[key].decision != "editable" or bool(changed[key].task_id)}
        for key in changed.keys() & stored.keys()
    }
    updates |= {key: _entry(key, card, draft, thread_id) for key, card in changed.items() if _is_typed(card)}
    records.put_documents(_UNACCEPTED, updates)
    oldest = sorted(
        stored, key=lambda key: (not stored[key].get("decided"), stored[key]["task"]["planned_for"])
    )
    surplus = [key for key in oldest[: max(0, len(stored) - 4 * _MOST_UNACCEPTED)] if key not in updates]
    records.delete_documents(_UNACCEPTED, [*gone, *surplus])


def accepted_elsewhere(records: Records, thread_id: str) -> dict[str, list[dt.date]]:
    """For each task's key, the days for which other drafts have accepted it."""
    days = defaultdict(list)
    for thread, accepted in records.documents(_ACCEPTED).items():
        for key, day in accepted.items() if thread != thread_id else ():
            days[key].append(dt.date.fromisoformat(day))
    return days


def unaccepted(records: Records, thread_id: str) -> list[Task]:
    """What the user typed into other drafts and has not decided on. `created_on` is that draft's day."""
    entries = [
        e
        for e in records.documents(_UNACCEPTED).values()
        if e["thread"] != thread_id and not e.get("decided")
    ]
    # An undo can bring back a card as it was before another draft made a task of it and finished that.
    made = records.tasks_by_id(entry["becomes"] for entry in entries if entry.get("becomes"))
    closed = {id_ for id_, task in made.items() if task.status == "completed"}
    with decoding("a stored Task"):
        tasks = [Task.model_validate(e["task"]) for e in entries if e.get("becomes") not in closed]
    return sorted(tasks, key=lambda task: task.planned_for or dt.date.min)[-_MOST_UNACCEPTED:]


def offer_unaccepted(records: Records) -> None:
    """Have a new draft of the same day offer them too, where it would only mention them."""
    entries = records.documents(_UNACCEPTED)
    records.put_documents(
        _UNACCEPTED, {key: e | {"task": e["task"] | {"created_on": None}} for key, e in entries.items()}
    )


def _accepted(draft: Draft | None) -> Json:
    return {c.key: c.date.isoformat() for c in (draft.cards if draft else ()) if c.decision == "accepted"}


def _by_title(draft: Draft | None) -> dict[str, DraftCard]:
    return {title_key(card.title): card for card in (draft.cards if draft else ())}


def _is_typed(card: DraftCard) -> bool:
    return (
        card.task_id is None
        and card.decision == "editable"
        and card.asked
        and not (card.routine or card.reopened)
    )


def _state(card: DraftCard) -> tuple[object, ...]:
    return (
        card.decision,
        card.task_id,
        card.asked,
        card.date,
        card.minutes,
        card.due,
        card.start,
        card.slot,
        card.priority,
    )


def _entry(key: str, card: DraftCard, draft: Draft, thread_id: str) -> Json:
    task = Task(
        id=key,
        minutes=None if card.guessed else card.minutes_left or card.minutes,
        planned_for=card.date,
        start=dt.datetime.combine(card.date, card.start) if card.start is not None else None,
        slot=card.slot if "slot" in card.edited else None,
        created_on=draft.date,
        **card.model_dump(include={"title", "priority", "due", "repeat", "tags"}),
    )
    becomes = None if card.again else new_task_id(card.typed_for or card.date, card.title)
    return {"thread": thread_id, "task": compact(task), "becomes": becomes}
