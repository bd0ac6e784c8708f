"""Importing files, folders and uploads: all of them, or nothing."""

import datetime as dt
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.sources import places
from daydraft.sources.formats import markdown, registry
from daydraft.sources.parsing.decoding import decode
from daydraft.sources.parsing.parsed import Found
from daydraft.sources.places import printable
from daydraft.sources.report import MAX_LISTED, FileReport, Format, ImportOptions, ImportReport, Progress
from daydraft.sources.sync.merge import Merge
from daydraft.sources.sync.restore import overlaid, restore
from daydraft.store import Records, Store
from daydraft.store.bulk import collector_paused

Options = ImportOptions | Mapping[str, object] | None


@dataclass
class Source:
    name: str
    place: str
    content: bytes | Path
    """A file's bytes, or a folder."""
    linked: bool = False
    format: Format | None = None


class _RehearsedError(Exception):
    """Rolls a dry run back."""


def import_files(
    store: Store,
    user: str,
    paths: Iterable[str | Path],
    *,
    now: dt.datetime,
    dry_run: bool = False,
    options: Options = None,
    progress: Progress | None = None,
) -> ImportReport:
    sources = [source_at(path) for path in paths]
    return import_sources(store, user, sources, now=now, dry_run=dry_run, options=options, progress=progress)


def import_bytes(
    store: Store,
    user: str,
    name: str,
    data: bytes,
    *,
    now: dt.datetime,
    dry_run: bool = False,
    options: Options = None,
) -> ImportReport:
    """Import an upload. Its name is only a label: no path or address is ever opened."""
    return import_sources(store, user, [upload(name, data)], now=now, dry_run=dry_run, options=options)


def source_at(given: str | Path) -> Source:
    if "://" in str(given) or str(given).startswith(("http:/", "https:/", "webcal:/")):
        raise DaydraftError("invalid_input", "To follow a calendar's address, use `daydraft link`.")
    try:
        path = Path(given).expanduser()
        if path.is_dir():
            return Source(printable(str(path)), places.of_path(path), path)
        data = places.read_bytes(path)
    except (OSError, RuntimeError, ValueError) as error:
        raise DaydraftError(
            "invalid_input", printable(f"{given}: this path cannot be used ({error}).")
        ) from None
    # A pipe has the same path whatever flows through it.
    return (
        Source(printable(str(path)), places.of_path(path), data)
        if path.is_file()
        else upload(path.name, data)
    )


@collector_paused()
def import_sources(
    store: Store,
    user: str,
    sources: list[Source],
    *,
    now: dt.datetime,
    dry_run: bool = False,
    options: Options = None,
    progress: Progress | None = None,
) -> ImportReport:
    with store.reading(user) as records:
        settings = records.profile(Settings)
    chosen = Found("options", settings, now).validated(None, ImportOptions, options or {})
    read = [_read(source, Found(source.name, settings, now, chosen, progress)) for source in sources]
    for found in read:
        settings = overlaid(settings, found.context.settings) if found.context else settings
    # A native file's time zone holds for the files that come with it.
    read = [
        found
        if found.context or found.settings == settings
        else _read(source, Found(source.name, settings, now, chosen))
        for source, found in zip(sources, read, strict=True)
    ]
    report = ImportReport(dry_run=dry_run)
    with suppress(_RehearsedError), store.writing(user) as records:
        for source, found in sorted(zip(sources, read, strict=True), key=lambda pair: not pair[1].context):
            _apply(records, source, found, report)
        records.check_task_limit()
        if dry_run:
            raise _RehearsedError
    return report


def upload(name: str, data: bytes) -> Source:
    name = printable(name).replace("\\", "/").rpartition("/")[2][:200] or "upload"
    places.check_size(name, len(data))
    return Source(name, places.of_upload(name, places.digest(data.decode("latin-1"))), data)


def _read(source: Source, found: Found) -> Found:
    if source.format:
        found.options = found.options.model_copy(update={"format": source.format})
    try:
        if isinstance(source.content, bytes):
            registry.read(source.content, found)
        else:
            _read_folder(source.content, found)
    except OverflowError:
        raise found.fault(None, "its dates add up to one outside the calendar") from None
    if not found.items and not found.context and not found.skipped:
        found.warn(None, "nothing")
    return found


def _read_folder(folder: Path, found: Found) -> None:
    files = places.files_in(folder)
    for done, path in enumerate(files):
        found.file = printable(str(path))
        data = places.read_bytes(path)
        if path.suffix.lower() not in registry.NOTES:
            from daydraft.sources.formats import ics

            found.format = "ics"
            ics.read(decode(data, found), found)
        else:
            found.format = "markdown"
            if b"[" in data:
                markdown.read(decode(data, found), found, in_vault=True)
        if found.progress and len(files) > 100:
            found.progress(found.name, done / len(files) / 2)
    found.file = ""


def _apply(records: Records, source: Source, found: Found, report: ImportReport) -> None:
    Merge(records, found, source.place, report, linked=source.linked).run()
    if found.context:
        restore(records, found, found.context, report)
    counts = {"tasks": found.counts["task"], "events": found.counts["event"]}
    report.files.append(FileReport(name=found.name, format=found.format, **counts))
    report.skipped += found.skipped
    report.skips = [*report.skips, *found.skips][:MAX_LISTED]
    report.warnings = [*report.warnings, *found.warnings][:MAX_LISTED]
