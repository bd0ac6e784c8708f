"""Import a native file over what is here, without losing work that is newer than the file.

An export holds a checksum of each field as it was exported. A field in the file that fails its checksum was
edited there, and is applied. Any other difference is a change made here since, and stays.
"""

import json
import zlib
from collections.abc import Mapping

from daydraft.domain.models.values import Json
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource
from daydraft.sources.sync.deletions import Deletions
from daydraft.sources.sync.origins import Origin
from daydraft.sources.sync.threeway import merged

_WIDTH = 5
_WORK_DAYS = ("completed_on", "worked_on")


def fingerprint(values: Json) -> str:
    return "".join(_checksum(key, value) for key, value in values.items() if key != "id")


def with_edits(file: Json, here: Json, exported: str, restored: Json | None = None) -> Json:
    """`here` with the edits made in the file since it was exported.

    `restored` is what an earlier export put here. Where nothing has changed since, this export is taken to
    be the later one, as when a second machine follows the first; but it never takes progress back.
    """
    checksums = {exported[i : i + _WIDTH] for i in range(0, len(exported), _WIDTH)}
    behind = any(str(file.get(key, "")) < str(here.get(key, "")) for key in _WORK_DAYS)
    values = dict(here)
    for key in (file.keys() | here.keys()) - {"id"}:
        edited = (
            _checksum(key, file[key]) not in checksums
            if key in file
            else _checksum(key, here[key]) in checksums
        )
        if edited or (restored is not None and not behind and restored.get(key) == here.get(key)):
            values.pop(key, None)
            values |= {key: file[key]} if key in file else {}
    return values


class ExportMerge:
    """Decides what a native file's tasks and events become. `origins` are those stored, of all formats."""

    def __init__(self, parsed: ParsedSource, origins: Mapping[str, Json], deletions: Deletions) -> None:
        self._deletions = deletions
        self._parsed, self._prints = parsed, parsed.extras.fingerprints
        self._replace = parsed.options.replace
        self.applies = bool(self._prints)
        sourced = [o for o in origins.values() if o["format"] != "native"] if self.applies else []
        self._sourced_tasks = {(o["id"], o["name"]) for o in sourced if o.get("kind") != "event"}
        known = {place for origin in sourced for place in origin.get("places", ())}
        groups = [group for group in parsed.extras.origins if known.intersection(group.places)]
        self._followed_events = {e.get("id") for g in groups for e in g.items if e.get("kind") == "event"}

    def was_deleted(self, new: Origin) -> bool:
        """Whether a task that is not here was here once: the user deleted it, or it came from a source."""
        if self._replace or not self.applies:
            return False
        removed = self._deletions.has("task", new.uid, new.seen["title"])
        self._parsed.newer_here += removed
        return removed or (new.id, new.name) in self._sourced_tasks

    def task_values(self, item: ParsedItem, new: Origin, origin: Origin | None, here: Json) -> Json:
        if self._replace:
            return new.seen
        if exported := self._prints.get("task", {}).get(new.uid):
            values = with_edits(new.seen, here, exported, origin.seen if origin and origin.restored else None)
        elif self._is_unmarked_export() and any(
            str(new.seen.get(k, "")) < str(here.get(k, "")) for k in _WORK_DAYS
        ):
            values = here
        else:
            # What the file leaves out stays.
            base = origin.seen if origin else {key: here[key] for key in item.stated & here.keys() - {"id"}}
            return merged(base, new.seen, here)
        self._parsed.newer_here += values | {"id": ""} != new.seen | {"id": ""}
        return values

    def keeps_event(self, new: Origin, file: Json, here: Json | None, origin: Origin | None) -> bool:
        """Whether an exported event has since been moved or cancelled here."""
        unedited = self._prints.get("event", {}).get(new.uid) == fingerprint(file)
        newer = not (origin and origin.restored) if here else new.uid in self._followed_events
        keeps = unedited and newer and not self._replace
        self._parsed.newer_here += keeps
        return keeps

    def _is_unmarked_export(self) -> bool:
        """Version 0.1 wrote no checksums, so only a later day of work shows that a task is newer here."""
        context = self._parsed.context
        return bool(context and {"version", "history", "private_manual"} <= context.model_fields_set)


def _checksum(key: str, value: object) -> str:
    text = json.dumps([key, value], sort_keys=True)
    return f"{zlib.crc32(text.encode()):08x}"[:_WIDTH]
