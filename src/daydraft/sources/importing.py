"""Importing files, folders and uploads: all of them, or nothing."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.sources import places
from daydraft.sources.parsing.parsed import ParsedSource
from daydraft.sources.parsing.relations import apply_rules
from daydraft.sources.places import printable
from daydraft.sources.report import (
    MAX_LISTED,
    FileReport,
    Format,
    ImportOptions,
    ImportReport,
    ProgressCallback,
)
from daydraft.sources.sync.folder_index import FolderIndex
from daydraft.sources.sync.merge import SourceMerge
from daydraft.sources.sync.restore import overlay, restore
from daydraft.store import Cause, Records, Store

Options = ImportOptions | Mapping[str, object] | None


@dataclass
class Source:
    name: str
    place: str
    content: bytes | Path | Callable[[ParsedSource], None]
    """A file's bytes, a folder, or what adds a service's items."""
    linked: bool = False
    format: Format | None = None
    stamps: dict[str, str] | None = None
    """A folder's files, if they are already listed."""
    index: FolderIndex | None = None
    """Of a folder of notes. Give the last one to read only what changed; parsing leaves the new one."""


class DryRunError(Exception):
    """Rolls a dry run back."""


def import_files(store: Store, user: str, paths: Iterable[str | Path], **arguments: Any) -> ImportReport:
    """Takes the keyword arguments of `import_sources`."""
    return import_sources(store, user, [source_at(path) for path in paths], **arguments)


def import_bytes(store: Store, user: str, name: str, data: bytes, **arguments: Any) -> ImportReport:
    """Import an upload. Its name is only a label: no path or address is ever opened."""
    return import_sources(store, user, [upload(name, data)], **arguments)


def source_at(given: str | Path) -> Source:
    if "://" in str(given) or str(given).startswith(("http:/", "https:/", "webcal:/")):
        raise DaydraftError.of("invalid_input", "address_needs_link")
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


def import_sources(
    store: Store,
    user: str,
    sources: list[Source],
    *,
    now: dt.datetime,
    dry_run: bool = False,
    options: Options = None,
    progress: ProgressCallback | None = None,
    action: str = "import",
    then: Callable[[Records, ImportReport], None] | None = None,
) -> ImportReport:
    """Import all the sources as one step to undo. `then` runs last, in the same transaction."""
    with store.reading(user) as records:
        settings = records.profile(Settings)
    chosen = ParsedSource("options", settings, now).validated(None, ImportOptions, options or {})
    read = [parse(source, ParsedSource(source.name, settings, now, chosen, progress)) for source in sources]
    for parsed in read:
        settings = overlay(settings, parsed.context.settings) if parsed.context else settings
    # A native file's time zone holds for the files that come with it.
    read = [
        parsed
        if parsed.context or parsed.settings == settings
        else parse(source, ParsedSource(source.name, settings, now, chosen))
        for source, parsed in zip(sources, read, strict=True)
    ]
    cause = Cause(action, ", ".join(places.name_of(source.name) for source in sources))
    if any(parsed.extras.drafts for parsed in read):
        from daydraft.store import checkpoints

        checkpoints.create_tables(store)
    report = ImportReport(dry_run=dry_run)
    with suppress(DryRunError), store.writing(user, cause) as records:
        for source, parsed in sorted(zip(sources, read, strict=True), key=lambda pair: not pair[1].context):
            merge(records, source, parsed, report)
        if then:
            then(records, report)
        if dry_run:
            raise DryRunError
    return report


def upload(name: str, data: bytes) -> Source:
    name = printable(name).replace("\\", "/").rpartition("/")[2][:200] or "upload"
    places.check_size(name, len(data))
    return Source(name, places.of_upload(name, places.digest(data.decode("latin-1"))), data)


def parse(source: Source, parsed: ParsedSource) -> ParsedSource:
    # The readers load only now, so that a turn with nothing to read does not wait for them.
    from daydraft.sources import folders, reading

    parsed.linked = source.linked
    if source.format:
        parsed.options = parsed.options.model_copy(update={"format": source.format})
    try:
        if isinstance(source.content, bytes):
            reading.read(source.content, parsed)
        elif callable(source.content):
            parsed.format = source.format or parsed.format
            source.content(parsed)
        else:
            stamps = source.stamps or places.stamps(source.content)
            source.index = folders.read_folder(source.content, stamps, parsed, source.index)
    except OverflowError:
        raise parsed.refusal(None, "date_overflow") from None
    except OSError as error:
        raise parsed.error(None, error.strerror or "it cannot be read") from None
    apply_rules(parsed)
    if not parsed.items and not parsed.context and not parsed.skipped:
        parsed.warn(None, "nothing")
    return parsed


def merge(records: Records, source: Source, parsed: ParsedSource, report: ImportReport) -> None:
    SourceMerge(records, parsed, source.place, report, source.index).run()
    if parsed.context:
        restore(records, parsed, parsed.context, report)
    if report.added:
        records.check_task_limit()
    counts = {"tasks": parsed.counts["task"], "events": parsed.counts["event"]}
    sheet = {"app": parsed.app, "columns": parsed.columns}
    report.files.append(FileReport(name=parsed.name, format=parsed.format, **counts, **sheet))
    report.skipped += parsed.skipped
    report.skips = [*report.skips, *parsed.skips][:MAX_LISTED]
    report.warnings = [*report.warnings, *parsed.warnings][:MAX_LISTED]
