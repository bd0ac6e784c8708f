"""The files that meetings were imported from, so that a user can take those meetings out again."""

from collections import Counter
from pathlib import Path

from pydantic import BaseModel

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources import places
from daydraft.sources.sync import folder_index, link_model, origins
from daydraft.store import Cause, Records, Store


class ImportedCalendar(BaseModel):
    id: str
    name: str
    events: int


def listed(store: Store, user: str) -> list[ImportedCalendar]:
    """Links are left out: their meetings go when they are unlinked."""
    with store.reading(user) as records:
        return list(_by_place(records).values())


def find(store: Store, user: str, given: str) -> ImportedCalendar:
    """By path, or by the name that it was uploaded with."""
    with store.reading(user) as records:
        known = _by_place(records)
    named = [one for one in known.values() if one.name == given]
    if found := known.get(places.of_path(Path(given).expanduser())) or (
        named[0] if len(named) == 1 else None
    ):
        return found
    names = (
        ", ".join(one.name if places.is_upload(place) else place for place, one in known.items()) or "none"
    )
    raise DaydraftError("not_found", f"{given} is not one of the files that meetings came from: {names}.")


def remove(store: Store, user: str, ids: list[str]) -> None:
    """A meeting that another file holds too stays."""
    cause = Cause("remove_meetings")
    with store.writing(user, cause) as records:
        chosen = {place: one.name for place, one in _by_place(records).items() if one.id in ids}
        if len(chosen) < len(set(ids)):
            raise DaydraftError.of("not_found", "no_meetings_from")
        cause.subject = ", ".join(chosen.values())
        origins.remove_events(records, set(chosen))
        folder_index.forget(records, chosen)


def _by_place(records: Records) -> dict[str, ImportedCalendar]:
    linked = {link.place for link in records.models(link_model.KIND, link_model.StoredLink)}
    stored = set(records.document_ids("event"))
    events = (
        (one for one in origins.load(records) if one.kind == "event" and one.id in stored) if stored else ()
    )
    counts = Counter(place for origin in events for place in origin.places if place not in linked)
    return {
        place: ImportedCalendar(id=places.digest(place), name=places.name_of(place), events=count)
        for place, count in counts.items()
    }
