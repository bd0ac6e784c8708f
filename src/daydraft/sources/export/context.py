"""The user's whole context as the native file."""

from collections import defaultdict

from daydraft.domain.models.context import Context
from daydraft.domain.models.values import Json, compact
from daydraft.sources.sync import origins
from daydraft.store import Store


def export_context(store: Store, user: str) -> Json:
    """Importing it into an empty store gives the same export. Links stay behind: addresses are secrets."""
    with store.reading(user) as records:
        context = records.context()
        packed = _packed(origins.load(records), context)
    context.settings.timezone = context.settings.zone.key or "UTC"
    exported = context.model_dump(mode="json", exclude={"tasks", "events"})
    # Defaults would take 100,000 tasks past the size that can be imported again.
    stated = {"status": "todo", "priority": "medium"}
    exported["tasks"] = [
        {"id": task.id, "title": task.title} | stated | compact(task) for task in context.tasks
    ]
    exported["events"] = [compact(event) for event in context.events]
    ordered = {key: exported[key] for key in type(context).model_fields}
    return ordered | ({"origins": packed} if packed else {})


def _packed(known: list[origins.Origin], context: Context) -> list[Json]:
    """The origins grouped by file, so that the files behind an export can be read again without doubles."""
    implied = origins.implied_by(context)
    groups: dict[tuple[str, ...], list[Json]] = defaultdict(list)
    for origin in known:
        # A native file's tasks are known by their ids alone.
        if origin.format != "native" and (said := implied.get((origin.kind, origin.id))):
            said = said | {"format": origin.format, "places": origin.places}
            entry = {key: value for key, value in compact(origin).items() if value != said.get(key)}
            groups[origin.format, *origin.places].append(entry)
    return [{"format": key[0], "places": list(key[1:]), "items": items} for key, items in groups.items()]
