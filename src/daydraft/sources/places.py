"""Where a source was read from. A file closes only what was read from its place."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path, PurePath

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_BYTES

_UPLOAD = "upload:"
_COPY = re.compile(r"[ _-]*(\(\d+\)|\d{4}-\d\d-\d\d(?=.*\.(csv|json|ics)$))")


def printable(text: str) -> str:
    """File names and JSON can hold halves of characters, which nothing can store or print."""
    return text.encode("utf-8", "replace").decode()


def digest(text: str) -> str:
    return hashlib.sha256(printable(text).encode()).hexdigest()[:16]


def of_path(path: Path) -> str:
    return printable(str(path.resolve()))


def of_upload(name: str, mark: str) -> str:
    """Two uploads may share a name and nothing else."""
    return f"{_UPLOAD}{mark}/{name}"


def is_upload(place: str) -> bool:
    return place.startswith(_UPLOAD)


def name_of(place: str) -> str:
    return PurePath(place).name


def is_inside(place: str, folder: str) -> bool:
    return place.startswith(folder + os.sep)


def is_missing(place: str) -> bool:
    return PurePath(place).is_absolute() and not os.path.lexists(place)


def is_later_download(place: str, other: str) -> bool:
    """`backup (2).csv` or `backup-2026-03-23.csv` beside `backup.csv`."""
    if is_upload(place) != is_upload(other):
        return False
    beside = is_upload(place) or PurePath(place).parent == PurePath(other).parent
    return beside and _COPY.sub("", name_of(place)) == _COPY.sub("", name_of(other))


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise DaydraftError("too_large", f"{name}: a file can have {MAX_BYTES >> 20} MB at most.")


def read_bytes(path: Path) -> bytes:
    try:
        check_size(printable(str(path)), path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _unreadable(error) from None
    check_size(printable(str(path)), len(data))
    return data


def files_in(folder: Path) -> list[Path]:
    """A folder's notes; failing those, its calendar files. Hidden folders hold settings and rubbish."""
    files = sorted(_walk(folder))
    for suffixes in ((".md", ".markdown"), (".ics",)):
        if chosen := [path for path in files if path.suffix.lower() in suffixes and path.is_file()]:
            return chosen
    raise DaydraftError("invalid_input", f"{printable(str(folder))}: the folder holds no .md or .ics files.")


def stamp(path: Path) -> str:
    """A mark that changes whenever a file, or any file read from a folder, does."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISDIR(mode) and not stat.S_ISREG(mode):
            raise DaydraftError("invalid_input", f"{path}: only a file or a folder can be read again.")
        facts = [(str(file), file.stat()) for file in (files_in(path) if stat.S_ISDIR(mode) else [path])]
    except OSError as error:
        raise _unreadable(error) from None
    return digest(repr([(name, fact.st_size, fact.st_mtime_ns, fact.st_ctime_ns) for name, fact in facts]))


def _unreadable(error: OSError) -> DaydraftError:
    return DaydraftError("invalid_input", printable(f"{error.filename}: {error.strerror}."))


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        # Passing over a folder in silence would close its tasks.
        raise _unreadable(error)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        yield from (Path(parent, name) for name in names if not name.startswith("."))
