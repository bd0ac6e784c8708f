"""Where a source was read from. A file closes only what was read from its place."""

import errno
import hashlib
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path, PurePath

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_BYTES

NOTES = (".md", ".markdown")
VAULT_SETTINGS = (
    "app.json",
    "templates.json",
    "daily-notes.json",
    "plugins/templater-obsidian/data.json",
    "plugins/periodic-notes/data.json",
    "plugins/obsidian-tasks-plugin/data.json",
)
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
        raise DaydraftError.of("too_large", "file_too_large", name=name, limit=MAX_BYTES >> 20)


def read_bytes(path: Path) -> bytes:
    try:
        check_size(printable(str(path)), path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise file_error(error) from None
    check_size(printable(str(path)), len(data))
    return data


def stamps(path: Path) -> dict[str, str]:
    """For each file to read, a mark that changes when it does.

    The keys are paths inside a folder: its notes or, failing those, its calendar files. A file's key is "".
    """
    try:
        facts = path.stat()
        if stat.S_ISREG(facts.st_mode):
            return {"": _stamp(facts)}
        if not stat.S_ISDIR(facts.st_mode):
            raise DaydraftError.of("invalid_input", "not_a_file", name=printable(str(path)))
        entries = dict(_walk(str(path), ""))
        for suffixes in (NOTES, (".ics",)):
            if names := sorted(name for name in entries if name.lower().endswith(suffixes)):
                return {name: _stamp(entries[name].stat()) for name in names}
    except OSError as error:
        # Passing over a folder in silence would close its tasks.
        raise file_error(error) from None
    raise DaydraftError.of("invalid_input", "empty_folder", name=printable(str(path)))


def vault_root(folder: Path) -> Path:
    """The nearest folder at or above this one that has Obsidian's settings, or else this one."""
    return next((one for one in (folder, *folder.parents) if os.path.isdir(one / ".obsidian")), folder)  # noqa: PTH112


def settings_stamp(folder: Path) -> str:
    settings = vault_root(folder.resolve()) / ".obsidian"
    files = [settings / name for name in VAULT_SETTINGS]
    return " ".join(_stamp(file.stat()) for file in files if os.path.isfile(file))  # noqa: PTH113


def _stamp(facts: os.stat_result) -> str:
    return f"{hash((facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)) & 0xFFFFFFFFFF:010x}"


def file_error(error: OSError, path: Path | None = None) -> DaydraftError:
    """The system words its errors in English, so the two usual ones have lines of their own."""
    key = {errno.ENOENT: "no_such_file", errno.EACCES: "no_permission"}.get(error.errno or 0, "file_failed")
    name = printable(str(path or error.filename))
    return DaydraftError.of("invalid_input", key, name=name, cause=error.strerror)


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Hidden folders hold settings and rubbish."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "node_modules":
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(entry.path, f"{prefix}{entry.name}/")
            elif entry.is_file():
                yield prefix + entry.name, entry
