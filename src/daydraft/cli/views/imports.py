"""What an import read and changed, and its progress."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from daydraft.cli.terminal import err, plain
from daydraft.domain.models.values import Language
from daydraft.sources.report import ImportReport, ProgressCallback, Touched, format_name, say

_SHOWN = 10


def summary(result: ImportReport, language: Language) -> RenderableType:
    lines: list[RenderableType] = []
    for file in result.files:
        values = {
            "name": Path(file.name).name or file.name,
            "format": format_name(file.format, language),
        }
        lines.append(plain(say(language, "view.file", **values, tasks=file.tasks, events=file.events)))
    lines.append(plain(say(language, "view.counts", **dict(result)), "bold"))
    for change in ("added", "updated", "closed") if result.dry_run else ("updated", "closed"):
        touched = [touched_line(one) for one in result.changes if one.change == change]
        lines += titled_list(say(language, f"view.{change}"), touched, getattr(result, change), language)
    skips = [
        f"{one.place(language)}: {f'“{one.title}” ' if one.title else ''}{one.message}"
        for one in result.skips
    ]
    lines += titled_list(say(language, "view.skipped"), skips, result.skipped, language)
    doubts = [f"{one.place(language)}: {one.message}" for one in result.warnings]
    lines += titled_list(say(language, "view.warnings"), doubts, len(doubts), language, "yellow")
    lines += finished_here(result.finished_here, language)
    return Group(*lines, *([Text(say(language, "view.dry_run"), "yellow")] if result.dry_run else []))


@contextmanager
def progress() -> Iterator[ProgressCallback]:
    """A bar on a terminal, a line for each quarter elsewhere. Only large sources report at all."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = err()
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    bars = Progress(*columns, console=console, transient=True)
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


def finished_here(tasks: list[Touched], language: Language) -> list[RenderableType]:
    return titled_list(
        say(language, "view.finished_here"), list(map(touched_line, tasks)), len(tasks), language
    )


def touched_line(one: Touched) -> str:
    fields = f" ({', '.join(one.fields)})" if one.fields and one.change == "updated" else ""
    return f"{one.id} {one.title}{fields}" if one.kind == "task" else f"{one.title}{fields}"


def titled_list(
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
