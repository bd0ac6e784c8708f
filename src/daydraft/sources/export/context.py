"""The user's whole context as the native file."""

from collections import defaultdict
from collections.abc import Mapping

from pydantic import BaseModel

from daydraft.domain.models.context import Context
from daydraft.domain.models.values import Json, compact
from daydraft.sources.export.drafts import export_drafts
from daydraft.sources.sync import origins
from daydraft.sources.sync.export_merge import fingerprint
from daydraft.store import Store


def export_context(store: Store, user: str) -> Json:
    """Importing it into an empty store gives the same export. Links stay behind: addresses are secrets."""
    with store.reading(user) as records:
        context = records.context()
        extras = {"origins": _packed(origins.load(records), context), "drafts": export_drafts(records)}
    context.settings.timezone = context.settings.zone.key or "UTC"
    exported = context.model_dump(mode="json", exclude={"tasks", "events"})
    # Defaults would take 100,000 tasks past the size that can be imported again.
    stated = {"status": "todo", "priority": "medium"}
    exported["tasks"] = [
        {"id": task.id, "title": task.title} | stated | compact(task) for task in context.tasks
    ]
    exported["events"] = [compact(event) for event in context.events]
    ordered = {key: exported[key] for key in type(context).model_fields}
    return (
        ordered
        | {key: value for key, value in extras.items() if value}
        | {"fingerprints": _fingerprints(context)}
    )


def _fingerprints(context: Context) -> dict[str, dict[str, str]]:
    """What tells an edit made in the file from a change made here after the export."""
    steps = {f"{plan.id}/{step.id}": step for plan in context.long_term_plans for step in plan.steps}
    records: dict[str, Mapping[str, BaseModel]] = {
        "profile": {
            name: getattr(context, name) for name in ("settings", "user_preferences", "private_manual")
        },
        "task": {task.id: task for task in context.tasks},
        "event": {event.id: event for event in context.events if event.id},
        "template": {template.id: template for template in context.templates},
        "plan": {plan.id: plan.model_copy(update={"steps": []}) for plan in context.long_term_plans},
        "step": steps,
    }
    return {
        kind: {id_: fingerprint(compact(record)) for id_, record in by_id.items()}
        for kind, by_id in records.items()
        if by_id
    }


def _packed(known: list[origins.Origin], context: Context) -> list[Json]:
    """The origins grouped by file, so that the files behind an export can be read again without doubles.

    An entry without an id stands for a task that was deleted here, and must not come back.
    """
    implied = origins.implied_by(context)
    groups: dict[tuple[str, ...], list[Json]] = defaultdict(list)
    for origin in sorted(known, key=lambda origin: (origin.kind, origin.id) not in implied):
        said = implied.get((origin.kind, origin.id))
        # A native file's tasks are known by their ids alone.
        if origin.format != "native" if said else origin.kind == "task" and not origin.gone:
            said = (said or {"id": origin.id}) | {"format": origin.format, "places": origin.places}
            values = origin.model_dump(
                mode="json", exclude_defaults=True, exclude={"file", "text", "restored"}
            )
            entry = {key: value for key, value in values.items() if value != said.get(key)}
            groups[origin.format, *origin.places].append(entry)
    return [{"format": key[0], "places": list(key[1:]), "items": items} for key, items in groups.items()]
