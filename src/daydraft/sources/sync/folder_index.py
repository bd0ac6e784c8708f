"""What was last read from a folder, so that a link need read only the notes that changed."""

import datetime as dt
import zlib
from collections.abc import Collection

from pydantic import BaseModel, Field

from daydraft.sources import places
from daydraft.store import Records

KIND = "folder"


class FolderIndex(BaseModel):
    settings: str = Field("", description="A digest of all that bears on every note.")
    today: dt.date = dt.date.min
    notes: dict[str, str] = Field(
        default_factory=dict,
        description="By path, with spaces between: its stamp, its date or -, and its keys to other notes.",
    )
    origins: dict[str, str] = Field(
        default_factory=dict, description="By origin's key: its note, or for a removed line its title's key."
    )
    read: set[str] | None = Field(None, exclude=True, description="The notes just read; None for all.")

    def origins_of(self, names: Collection[str]) -> list[str]:
        """The keys of the origins that the notes just read can affect."""
        wanted = (self.read or set()) | set(map(short_key, names))
        return [key for key, owner in self.origins.items() if owner in wanted]


def short_key(text: str) -> str:
    """Two texts that share a key cost only the reading of one more note."""
    return f"{zlib.crc32(text.encode()):x}"


def load(records: Records, place: str) -> FolderIndex | None:
    row = records.rows(KIND, [place]).get(place)
    return FolderIndex.model_validate_json(row[0]) if row else None


def forget(records: Records, places_read: Collection[str]) -> None:
    """Drop the indexes that these places are in, or around: their origins are about to change."""
    known = [
        folder
        for folder in records.document_ids(KIND)
        for place in places_read
        if folder == place or places.is_inside(folder, place) or places.is_inside(place, folder)
    ]
    records.delete_documents(KIND, known)


def drop_origin(records: Records, place: str, key: str) -> None:
    if (index := load(records, place)) and index.origins.pop(key, None):
        records.put_documents(KIND, {place: index})
