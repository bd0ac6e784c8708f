"""Changing some lines of a text file, and keeping every other byte."""

import codecs
import os
import re
import stat
import tempfile
import unicodedata
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources import places
from daydraft.sources.importing import Source
from daydraft.sources.parsing.parsed import COLOURS, ParsedSource
from daydraft.sources.parsing.text import encoding_of
from daydraft.sources.sync import link_model, origins
from daydraft.sources.sync.connectors.base import Connector, RefusedError, StaleError, TaskChange, Write

_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class TextFile:
    """`lines` have no ends. A file that ends in a line end has an empty last one."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path.resolve()
        self._data = places.read_bytes(self.path) if self.path.exists() else None
        data = self._data or b""
        self._mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        is_plain = data.isascii() and b"\x00" not in data
        name = _MARKS.get(self._mark) or encoding or ("utf-8" if is_plain else encoding_of(data))
        self._encoding, body = name or "utf-8", data[len(self._mark) :]
        try:
            text = body.decode(self._encoding)
        except (LookupError, ValueError):
            raise RefusedError("encoding", self._encoding) from None
        if text.encode(self._encoding) != body:
            raise RefusedError("encoding", self._encoding)
        parts = _LINE_END.split(text)
        self.lines, self._ends = parts[::2], [*parts[1::2], ""]
        self._usual_end = self._ends[0] or "\n"
        self._before: list[str] = []
        self._after: list[str] = []

    def can_hold(self, text: str) -> bool:
        return text.encode(self._encoding, "replace").decode(self._encoding) == text

    def find(self, text: str, twin: tuple[int, int]) -> int:
        """The one line that reads exactly so. Among equal lines, as many as were read, its place tells."""
        found = [number for number, line in enumerate(self.lines) if as_read(line) == text]
        if not found:
            raise StaleError
        if len(found) != twin[1]:
            raise RefusedError("twins")
        return found[twin[0]]

    def replace(self, number: int, line: str) -> None:
        if line != self.lines[number]:
            self._before.append(self.lines[number])
            self._after.append(line)
            self.lines[number] = line

    def insert(self, number: int, line: str) -> None:
        self.lines.insert(number, line)
        self._ends.insert(number, self._usual_end)
        self._after.append(line)

    def append(self, line: str) -> None:
        """A file with no line end at its end stays so."""
        if self.lines[-1]:
            self._ends[-1:] = [self._usual_end, ""]
            self.lines.append(line)
            self._after.append(line)
        else:
            self.insert(len(self.lines) - 1, line)

    def delete(self, number: int) -> None:
        self._before.append(self.lines.pop(number))
        if not self._ends.pop(number):
            self._ends[-1:] = [""]

    def write(self, text: str = "", title: str = "") -> Write:
        try:
            data = self._mark + "".join(map(str.__add__, self.lines, self._ends)).encode(self._encoding)
        except UnicodeError:
            raise RefusedError("encoding", self._encoding) from None
        where = places.printable(str(self.path))
        return Write(lambda: self._save(data), where, self._before, self._after, as_read(text), title=title)

    def _save(self, data: bytes) -> None:
        try:
            if self._data is None:
                self._create(data)
            elif data != self._data:
                self._swap(data)
        except (FileExistsError, FileNotFoundError):
            raise StaleError from None
        except OSError as error:
            raise places.file_error(error, self.path) from None

    def _create(self, data: bytes) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(exist_ok=False)
        self._data = b""
        self._swap(data)

    def _swap(self, data: bytes) -> None:
        """Rename a whole new copy over the file, unless someone else has saved it meanwhile."""
        facts = self.path.stat()
        if not (facts.st_mode & (stat.S_IWUSR | stat.S_IWGRP) and os.access(self.path, os.W_OK)):
            raise PermissionError(0, "it is read-only")
        handle, name = tempfile.mkstemp(prefix=".daydraft-", dir=self.path.parent)
        copy = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            with suppress(OSError, AttributeError):
                os.chown(copy, facts.st_uid, facts.st_gid)
            copy.chmod(stat.S_IMODE(facts.st_mode))
            with self.path.open("rb", buffering=0) as old:
                if old.read() != self._data or not os.path.samestat(os.fstat(old.fileno()), self.path.stat()):
                    raise StaleError
                if os.name == "nt":
                    # Windows replaces no file that is open, which also keeps us from an editor's.
                    old.close()
                copy.replace(self.path)
                # An editor that saves in place may have written to the old file at that very moment.
                if not old.closed and not old.seek(0) and (theirs := old.read()) != self._data and theirs:
                    self.path.write_bytes(theirs)
                    raise StaleError
        finally:
            copy.unlink(missing_ok=True)


def as_read(line: str) -> str:
    """A line as `Origin.text` has it."""
    return unicodedata.normalize("NFC", COLOURS.sub("", line.replace("\ufeff", "")).replace("\x00", ""))


class LineConnector(Connector):
    """A format with one task a line."""

    def read(self) -> Source | None:
        source = link_model.read_if_changed(self.link, self.settings, self.session.now)
        if source and isinstance(source.content, bytes):
            source.format = self.format
            self._refuse_half_a_file(source)
        return source

    def update(self, change: TaskChange) -> Write | None:
        file, number = self._line_of(change)
        if change.repeat == "finish":
            self.finish_occurrence(file, number, change)
        elif change.repeat == "unfinish":
            self.restore_occurrence(file, number, change)
        else:
            file.replace(number, self.edited(file, file.lines[number], change))
        return file.write("" if change.repeat else file.lines[number])

    def remove(self, change: TaskChange) -> Write:
        file, number = self._line_of(change)
        file.delete(number)
        return file.write()

    @abstractmethod
    def edited(self, file: TextFile, line: str, change: TaskChange) -> str: ...

    @abstractmethod
    def finish_occurrence(self, file: TextFile, number: int, change: TaskChange) -> None: ...

    @abstractmethod
    def restore_occurrence(self, file: TextFile, number: int, change: TaskChange) -> None: ...

    def open(self, path: str | Path) -> TextFile:
        return TextFile(Path(path), self.link.options.encoding)

    def appended(self, file: TextFile, line: str, read: Callable[[str, ParsedSource], None]) -> Write:
        """Add a task's line. Its title is taken from the reader, which may see markup in it."""
        read(as_read(line), parsed := ParsedSource("", self.settings, self.now))
        if not parsed.items:
            raise RefusedError("title")
        file.append(line)
        return file.write(line, parsed.items[0].record.title)

    def _line_of(self, change: TaskChange) -> tuple[TextFile, int]:
        file = self.open(change.origin.file or self.link.target)
        return file, file.find(change.origin.text, change.twin)

    def _refuse_half_a_file(self, source: Source) -> None:
        """A file that has lost lines and now stops in the middle of one is still being copied."""
        assert isinstance(source.content, bytes)
        if self.session.allow_removals or source.content.rstrip(b"\x00").endswith((b"\n", b"\r")):
            return
        with self.session.reading() as records:
            known = [origin.text for origin in origins.held_by(records, source.place)]
        with suppress(RefusedError):
            *lines, last = map(as_read, self.open(self.link.target).lines)
            lost = set(known) - {*lines, last}
            has_fewer = len(lost) > 1 and len(lines) + 1 < len(known)
            if last and has_fewer and any(text.startswith(last) for text in lost):
                raise DaydraftError("invalid_input", self.session.say("link.cut_short"))
