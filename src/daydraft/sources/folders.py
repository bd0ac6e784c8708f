"""Read a folder of notes or calendar files: all of it, or only what has changed since an index was made."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from daydraft.domain.models.tasks import Task
from daydraft.sources import places
from daydraft.sources.formats import ics
from daydraft.sources.formats.markdown.daily import NoteDates, follow_copies
from daydraft.sources.formats.markdown.lines import Note, read_note
from daydraft.sources.formats.markdown.vault import Vault
from daydraft.sources.parsing.parsed import ParsedItem, ParsedSource
from daydraft.sources.reading import text_of
from daydraft.sources.sync.folder_index import FolderIndex, short_key

_BLANK_FOR_SECONDS = 60
"""How long an empty note is taken for one that an editor or a sync tool is still writing."""


def read_folder(
    folder: Path, stamps: dict[str, str], parsed: ParsedSource, last: FolderIndex | None
) -> FolderIndex | None:
    """Return a folder of notes' new index. With `last`, `parsed` holds only the notes in its `read`."""
    vault = Vault(folder, parsed)
    index = None
    if next(iter(stamps)).lower().endswith(places.NOTES):
        parsed.format = "markdown"
        index = _NoteReader(folder, stamps, vault, parsed).read(last)
    else:
        parsed.format = "ics"
        for name in stamps:
            if (text := _text(folder, name, vault, parsed)) is not None:
                ics.read(text, parsed)
    parsed.file = ""
    return index


def _text(folder: Path, name: str, vault: Vault, parsed: ParsedSource) -> str | None:
    parsed.file = places.printable(str(folder / name))
    if reason := vault.reason_to_skip(name):
        parsed.skip(None, reason)
        return None
    return text_of(places.read_bytes(folder / name), parsed)


class _NoteReader:
    def __init__(self, folder: Path, stamps: dict[str, str], vault: Vault, parsed: ParsedSource) -> None:
        self.folder, self.vault, self.parsed = folder, vault, parsed
        self.names = (
            {places.printable(name): name for name in stamps} if not "".join(stamps).isascii() else {}
        )
        self.stamps = {places.printable(n): s for n, s in stamps.items()} if self.names else stamps
        self.dates = NoteDates(stamps, parsed, vault.daily_format)

    def read(self, last: FolderIndex | None) -> FolderIndex:
        parsed = self.parsed
        options = parsed.options.model_dump_json(exclude={"language"})
        settings = places.digest(f"{self.vault.stamp} {options} {parsed.zone} {self.dates.order}")
        index = FolderIndex(settings=settings, today=parsed.today)
        if last and last.settings == settings:
            index.notes, index.origins = last.notes, last.origins
            index.read = self._read_changed(index.notes, str(last.today))
        else:
            for done, name in enumerate(self.stamps):
                index.notes[name] = self._read_note(name)
                if parsed.progress and len(self.stamps) > 100:
                    parsed.progress(parsed.name, done / len(self.stamps) / 2)
        follow_copies(parsed, self.vault.template_lines)
        return index

    def _read_changed(self, notes: dict[str, str], last_day: str) -> set[str]:
        """Read the changed notes, and those that hold other copies of their lines or ids they refer to."""
        today = str(self.parsed.today)
        pending = {n for n, stamp in self.stamps.items() if not notes.get(n, "").startswith(stamp)}
        pending = {name for name in pending if name not in notes or not self._is_being_written(name)}
        if last_day != today:
            first, last = sorted((last_day, today))
            pending |= {name for name, entry in notes.items() if first <= entry.split(" ", 2)[1] <= last}
        pending |= notes.keys() - self.stamps.keys()
        changed = frozenset(pending)
        read: set[str] = set()
        followed: set[str] = set()
        while pending:
            keys = set()
            for name in sorted(pending):
                keys.update(notes.pop(name, "").split()[2:])
                if name in self.stamps:
                    notes[name] = self._read_note(name)
                    keys.update(notes[name].split()[2:])
            read |= pending
            pending = set(_holders(keys - followed, notes, changed, today)) - read
            followed |= keys
        return read

    def _is_being_written(self, name: str) -> bool:
        facts = (self.folder / self.names.get(name, name)).stat()
        waiting = not facts.st_size and time.time() - facts.st_mtime < _BLANK_FOR_SECONDS
        self.parsed.incomplete |= waiting
        return waiting

    def _read_note(self, name: str) -> str:
        """Returns the note's entry in the index."""
        parsed, vault, start = self.parsed, self.vault, len(self.parsed.items)
        if text := _text(self.folder, self.names.get(name, name), vault, parsed):
            day = self.dates.of(vault.path_of(name))
            read_note(text, Note(day, Path(name).stem, vault.marks, vault.task_filter), parsed)
        items = parsed.items[start:]
        for item in items:
            item.file = name
        dated = next((item.scope for item in items if item.kind == "task" and item.scope), "-")
        return " ".join([self.stamps[name], dated, *sorted(set(_keys(items)))])


def _keys(items: Iterable[ParsedItem]) -> Iterator[str]:
    """What ties a note to others: its daily lines and, marked with #, ids and repeats."""
    for item in items:
        if isinstance(task := item.record, Task):
            if task.series:
                yield task.series[:8]
            repeat = task.repeat and f"{task.title} {task.project}"
            yield from (f"#{short_key(text)}" for text in (item.uid, repeat, *task.depends_on) if text)


def _holders(keys: set[str], notes: dict[str, str], changed: frozenset[str], today: str) -> Iterator[str]:
    """The unchanged notes that hold any of the keys. Of past daily notes, only the latest can decide."""
    # Most entries hold none of the keys, and searching them is quicker than splitting them.
    search = re.compile("|".join(keys) if len(keys) < 50 else "").search
    names = [name for name, entry in notes.items() if search(entry)] if keys else []
    past: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name in names:
        _, day, *held = notes[name].split()
        for key in keys.intersection(held) if name not in changed else ():
            if day == "-" or day >= today or key.startswith("#"):
                yield name
            else:
                past[key].append((day, name))
    for dated in past.values():
        latest = max(dated)[0]
        yield from (name for day, name in dated if day == latest)
