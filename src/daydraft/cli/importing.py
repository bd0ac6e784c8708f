"""`import`, and the options that `link` shares with it."""

import sys
from typing import Annotated

import typer

from daydraft.cli.opening import open_library
from daydraft.cli.terminal import plain, report
from daydraft.cli.views import imports as view
from daydraft.domain.models.values import MAX_BYTES
from daydraft.sources.formats import FORMATS
from daydraft.sources.report import (
    DateOrder,
    Format,
    ImportOptions,
    Unit,
    parse_columns,
    say,
)
from daydraft.sources.sync import calendars

FormatOption = Annotated[Format | None, typer.Option("--format", help="Default: recognised by content.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The text encoding, if it is misjudged.")]
Order = Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.")]
EstimateUnit = Annotated[Unit | None, typer.Option(help="What a sheet's bare estimates count.")]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="FIELD=HEADER", help="Which column holds a field.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="FOLDER", help="Pass over this folder, note or pattern.")
]
Tag = Annotated[str | None, typer.Option("--tag", metavar="TAG", help="Read only tasks with this tag.")]

_FILES_HELP = (
    "Files, or folders such as an Obsidian vault; - is standard input. "
    f"Formats: {', '.join(FORMATS.values())}."
)


def import_(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help=_FILES_HELP)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would change, and stop.")] = False,
    format_: FormatOption = None,
    encoding: Encoding = None,
    date_order: Order = None,
    estimate_unit: EstimateUnit = None,
    column: Columns = None,
    exclude: Exclude = None,
    tag: Tag = None,
    replace: Annotated[bool, typer.Option("--replace", help="Let an export replace newer work.")] = False,
    remove_meetings: Annotated[
        bool, typer.Option("--remove-meetings", help="Remove the meetings that were imported from FILE.")
    ] = False,
) -> None:
    """Read tasks and calendars from files: all of them, or nothing."""
    from daydraft.sources.importing import import_sources, source_at, upload

    if remove_meetings:
        _remove_meetings(files, dry_run)
        return
    with open_library() as library, view.progress() as progress:
        language = library.language()
        chosen = import_options(
            column,
            format=format_,
            encoding=encoding,
            date_order=date_order,
            estimate_unit=estimate_unit,
            exclude=exclude,
            tag=tag,
            replace=replace,
            language=language,
        )
        sources = [
            upload("stdin", sys.stdin.buffer.read(MAX_BYTES + 1)) if name == "-" else source_at(name)
            for name in files
        ]
        result = import_sources(
            library.store,
            library.user,
            sources,
            now=library.now,
            dry_run=dry_run,
            options=chosen,
            progress=progress,
        )
    report(result, view.summary(result, language))


def _remove_meetings(files: list[str], dry_run: bool) -> None:
    with open_library() as library:
        chosen = [calendars.find(library.store, library.user, name) for name in files]
        if not dry_run:
            calendars.remove(library.store, library.user, [one.id for one in chosen])
        language = library.language()
        lines = [say(language, "view.meetings_removed", name=one.name, count=one.events) for one in chosen]
    report(
        {"removed": [one.model_dump() for one in chosen]},
        *map(plain, lines + [say(language, "view.dry_run")] * dry_run),
    )


def import_options(columns: list[str] | None, **given: object) -> ImportOptions:
    named = parse_columns(columns or ())
    return ImportOptions.model_validate({"columns": named} | {k: v for k, v in given.items() if v})
