"""The user's whole context as the native file."""

from daydraft.domain.models.values import Json, compact
from daydraft.sources.sync import origins as ledger
from daydraft.sources.sync import packing
from daydraft.store import Store


def export_context(store: Store, user: str) -> Json:
    """Importing it into an empty store gives the same export. Links stay behind: addresses are secrets."""
    with store.reading(user) as records:
        context = records.context()
        packed = packing.pack(ledger.load(records), context)
    context.settings.timezone = context.settings.zone.key or "UTC"
    exported = context.model_dump(mode="json", exclude={"tasks", "events"})
    # Defaults would take 100,000 tasks past the size that can be imported again.
    stated = {"status": "todo", "priority": "medium"}
    exported["tasks"] = [
        {"id": task.id, "title": task.title} | stated | compact(task) for task in context.tasks
    ]
    exported["events"] = [compact(event) for event in context.events]
    ordered = {key: exported[key] for key in type(context).model_fields}
    return ordered | ({packing.KEY: packed} if packed else {})
