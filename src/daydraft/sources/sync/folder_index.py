"""What was last read from a folder, so that a link need read only the notes that changed."""

import datetime as dt
import re
import zlib
from collections.abc import Collection, Mapping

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
    origins: str = Field(
        "",
        description="A line for each origin: the short key of its note, or of a removed line's title, and "
        "its own key. It is one text since a large vault's would take longer to parse than to search.",
    )
    read: set[str] | None = Field(None, exclude=True, description="The notes just read; None for all.")

    def take_origins(self, names: Collection[str]) -> list[str]:
        """Remove the origins that the notes just read can affect, and return their keys."""
        owners, keys = {short_key(owner) for owner in (*(self.read or ()), *names)}, []

        def take(line: re.Match[str]) -> str:
            if line[1] not in owners:
                return line[0]
            keys.append(line[2])
            return ""

        wanted = "|".join(owners) if len(owners) < 100 else r"\w+"
        self.origins = re.sub(rf"\n({wanted}) (.*)", take, self.origins)
        return keys

    def add_origins(self, owners: Mapping[str, str]) -> None:
        """Takes each origin's key with its note or title."""
        self.origins += "".join(f"\n{short_key(owner)} {key}" for key, owner in owners.items())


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
    if index := load(records, place):
        index.origins = re.sub(rf"\n\w+ {re.escape(key)}(?!.)", "", index.origins)
        records.put_documents(KIND, {place: index})
