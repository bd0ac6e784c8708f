"""`import`, `export` and `link`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from daydraft.cli.common import err, open_library, open_planner, plain, print_json, report
from daydraft.cli.options import options
from daydraft.domain.errors import DaydraftError
from daydraft.domain.values import MAX_BYTES, Language
from daydraft.sources import links
from daydraft.sources.report import (
    DateOrder,
    Format,
    ImportOptions,
    ImportReport,
    Progress,
    Touched,
    Unit,
    say,
)

_SHOWN = 10
_INDENTED = 10_000

FormatOption = Annotated[Format | None, typer.Option("--format", help="Default: recognised by content.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The text encoding, if it is misjudged.")]
Order = Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.")]
EstimateUnit = Annotated[Unit | None, typer.Option(help="What a sheet's bare estimates count.")]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="FIELD=HEADER", help="Which column holds a field.")
]


def import_(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would change, and stop.")] = False,
    format_: FormatOption = None,
    encoding: Encoding = None,
    date_order: Order = None,
    estimate_unit: EstimateUnit = None,
    column: Columns = None,
) -> None:
    """Read tasks and calendars from files: all of them, or nothing.

    Daydraft's JSON, Taskwarrior, todo.txt, Markdown and Obsidian, Todoist, TickTick, iCalendar, CSV and xlsx.
    """
    from daydraft.sources.importing import import_sources, source_at, upload

    with open_library() as library, _progress() as progress:
        language = library.language()
        chosen = _options(format_, encoding, date_order, estimate_unit, column, language)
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
    report(result, summary(result, language))


def export(
    format_: Annotated[
        Literal["json", "markdown", "todotxt", "ics"],
        typer.Option("--format", help="json is all your data; the others are the day's plan."),
    ] = "json",
    date: Annotated[str | None, typer.Option(metavar="DAY", help="The plan's day. Default: today.")] = None,
    session: Annotated[str | None, typer.Option(metavar="ID", help="Another draft than the current.")] = None,
) -> None:
    """Print all your data as JSON, or the day's plan for another program."""
    from daydraft.sources.exporting import export_context

    with open_library() as library:
        if format_ == "json":
            if date or session:
                raise DaydraftError("invalid_input", "--date and --session go with a plan's --format.")
            exported = export_context(library.store, library.user)
            # Indented, a very large export would be past the size that can be imported.
            print_json(exported, indent=2 if len(exported["tasks"]) < _INDENTED else None)
            return
        from daydraft.language.rules import read_date

        settings, day = library.settings(), read_date(date, library.today) if date else None
    if date and not day:
        raise DaydraftError("invalid_input", f"--date: {date!r} is not a day such as tomorrow or 2026-03-23.")
    from daydraft.sources.day_export import export_day

    with open_planner() as planner:
        draft = planner.turn({"action": "show", "planner_session_id": session, "date": day})
    if draft.error:
        raise DaydraftError(draft.error.code, draft.error.message)
    assert draft.date is not None  # only a failed turn lacks one
    text = export_day(format_, draft.date, draft.cards, draft.locked, settings)
    if options().json:
        print_json({"format": format_, "date": draft.date, "text": text})
    else:
        # These formats are UTF-8 with their own line ends, whatever the terminal's are.
        sys.stdout.buffer.write(text.encode())


def link(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[add|list|remove] [SOURCE]...", show_default=False)
    ] = None,
    format_: FormatOption = None,
    encoding: Encoding = None,
    date_order: Order = None,
    estimate_unit: EstimateUnit = None,
    column: Columns = None,
) -> None:
    """Follow a file, a folder or a calendar's address: `plan` reads it again when it changes.

    Alone, it lists the links. `link remove` takes a link's number, path or address.
    """
    verb, *targets = words or ["list"]
    if verb not in ("add", "list", "remove"):
        verb, targets = "add", [verb, *targets]
    if (verb == "list") == bool(targets):
        raise DaydraftError("invalid_input", "Use `link SOURCE...`, `link list` or `link remove SOURCE...`.")
    with open_library() as library:
        store, user, language = library.store, library.user, library.language()
        if verb == "list":
            found = links.listed(store, user, language)
            views = [view for one in found for view in _link(one, language)]
            report(found, *(views or [say(language, "view.no_links")]))
        elif verb == "remove":
            names = links.remove(store, user, targets, language)
            report({"removed": names}, *(plain(say(language, "view.unlinked", name=name)) for name in names))
        else:
            chosen = _options(format_, encoding, date_order, estimate_unit, column, language)
            with _progress() as progress:
                result = links.add(store, user, targets, now=library.now, options=chosen, progress=progress)
            report(result, summary(result, language), plain(say(language, "view.linked"), "green"))


def summary(result: ImportReport, language: Language) -> RenderableType:
    """What `import` prints."""
    lines: list[RenderableType] = []
    for file in result.files:
        values = {
            "name": Path(file.name).name or file.name,
            "format": say(language, f"formats.{file.format}"),
        }
        lines.append(plain(say(language, "view.file", **values, tasks=file.tasks, events=file.events)))
    lines.append(plain(say(language, "view.counts", **dict(result)), "bold"))
    for change in ("added", "updated", "closed") if result.dry_run else ("updated", "closed"):
        touched = [_touched(one) for one in result.changes if one.change == change]
        lines += _section(say(language, f"view.{change}"), touched, getattr(result, change), language)
    skips = [
        f"{one.place(language)}: {f'“{one.title}” ' if one.title else ''}{one.message}"
        for one in result.skips
    ]
    lines += _section(say(language, "view.skipped"), skips, result.skipped, language)
    doubts = [f"{one.place(language)}: {one.message}" for one in result.warnings]
    lines += _section(say(language, "view.warnings"), doubts, len(doubts), language, "yellow")
    lines += _finished(result.finished_here, language)
    return Group(*lines, *([Text(say(language, "view.dry_run"), "yellow")] if result.dry_run else []))


def _link(one: links.Link, language: Language) -> list[RenderableType]:
    values = {"number": one.number, "name": one.name, "date": one.read_on}
    line = say(language, "view.link", format=say(language, f"formats.{one.format}"), **values)
    return [plain(line), *_finished(one.finished_here, language)]


def _finished(tasks: list[Touched], language: Language) -> list[RenderableType]:
    return _section(say(language, "view.finished_here"), list(map(_touched, tasks)), len(tasks), language)


def _touched(one: Touched) -> str:
    fields = f" ({', '.join(one.fields)})" if one.fields and one.change == "updated" else ""
    return f"{one.id} {one.title}{fields}" if one.kind == "task" else f"{one.title}{fields}"


def _section(
    heading: str, lines: Sequence[str], total: int, language: Language, style: str = ""
) -> list[RenderableType]:
    shown = list(lines[:_SHOWN])
    if total > len(shown):
        shown.append(say(language, "view.more", count=total - len(shown)))
    return (
        [Text(heading, "bold"), *(Padding(plain(line, style), (0, 0, 0, 2), expand=False) for line in shown)]
        if lines
        else []
    )


def _options(
    format_: Format | None,
    encoding: str | None,
    order: DateOrder | None,
    unit: Unit | None,
    columns: list[str] | None,
    language: Language,
) -> ImportOptions:
    pairs = [column.partition("=") for column in columns or ()]
    if not all(field and header for field, _, header in pairs):
        raise DaydraftError("invalid_input", "--column takes FIELD=HEADER, such as title=Aufgabe.")
    named = {field.strip().lower(): header for field, _, header in pairs}
    return ImportOptions(
        format=format_,
        encoding=encoding,
        date_order=order,
        estimate_unit=unit,
        columns=named,
        language=language,
    )


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar on a terminal, a line for each quarter elsewhere. Only large sources report at all."""
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn
    from rich.progress import Progress as Bars

    console = err()
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    bars = Bars(*columns, console=console, transient=True)
    task, quarters = bars.add_task("", total=1), set()

    def show(name: str, share: float) -> None:
        label = plain(Path(name).name).plain
        if console.is_terminal:
            bars.start()
            bars.update(task, description=label[:30], completed=share)
        elif (quarter := (name, int(share * 4))) not in quarters:
            quarters.add(quarter)
            console.print(f"{label}: {share:.0%}")

    try:
        yield show
    finally:
        if console.is_terminal:
            bars.stop()
