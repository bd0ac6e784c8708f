"""The ledger in the native file, so that the files behind an export can be read again without duplicates.

An entry leaves out what its task or event already says.
"""

from collections import defaultdict

from pydantic import BaseModel, RootModel

from daydraft.domain.models.context import Context
from daydraft.domain.models.tasks import Event, Task
from daydraft.domain.models.values import Json, compact
from daydraft.sources.parsing.parsed import Found
from daydraft.sources.report import Format
from daydraft.sources.sync import origins as ledger
from daydraft.sources.sync.origins import Origin
from daydraft.store import Records

KEY = "origins"


class _Group(BaseModel):
    format: Format
    places: list[str]
    items: list[Json]


def pack(origins: list[Origin], context: Context) -> list[Json]:
    records = _by_id(context)
    groups: dict[tuple[str, ...], list[Json]] = defaultdict(list)
    for origin in origins:
        record = records.get((origin.kind, origin.id))
        # A native file's tasks are known by their ids alone.
        if record and origin.format != "native":
            implied = _implied(record) | {"format": origin.format, "places": origin.places}
            entry = {key: value for key, value in compact(origin).items() if value != implied.get(key)}
            groups[origin.format, *origin.places].append(entry)
    return [{"format": key[0], "places": list(key[1:]), "items": items} for key, items in groups.items()]


def unpack(packed: object, context: Context, found: Found) -> list[Json]:
    records = _by_id(context)
    return [
        compact(found.validated(None, Origin, _implied(record) | entry | group.model_dump(exclude={"items"})))
        for group in found.validated(None, RootModel[list[_Group]], packed).root
        for entry in group.items
        if (record := records.get((str(entry.get("kind", "task")), str(entry.get("id")))))
    ]


def restore(records: Records, found: Found) -> None:
    """Call once the file's tasks and events are in: some may have been given other ids."""
    if not found.origins:
        return
    stored = ledger.load(records)
    ids = {(origin.kind, origin.uid): origin.id for origin in stored if origin.format == "native"}
    restored = [Origin.model_validate(data) for data in found.origins]
    for origin in restored:
        origin.id = ids.get((origin.kind, origin.id), origin.id)
    known = {origin.key for origin in stored}
    records.put_documents(ledger.KIND, {origin.key: origin for origin in restored if origin.key not in known})


def _by_id(context: Context) -> dict[tuple[str, str], Task | Event]:
    tasks: dict[tuple[str, str], Task | Event] = {("task", task.id): task for task in context.tasks}
    return tasks | {("event", event.id): event for event in context.events if event.id}


def _implied(record: Task | Event) -> Json:
    return {"name": ledger.name_of(record.title), "seen": ledger.values_of(record)}
