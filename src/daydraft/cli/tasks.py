"""Keeping tasks."""

import sys
from typing import Annotated, Literal

import typer

from daydraft.cli import flags
from daydraft.cli.opening import open_library, open_synced_library
from daydraft.cli.options import options
from daydraft.cli.terminal import as_text, err, report
from daydraft.cli.views import tasks as view
from daydraft.cli.views.formatter import Formatter
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import TaskStatus
from daydraft.domain.models.values import Priority, Slot
from daydraft.services import Library, TaskFields

Title = Annotated[str | None, typer.Option(metavar="TEXT", help="The title, exactly as given.")]
Due = Annotated[str | None, typer.Option(metavar="DAY", help='The deadline: "friday", "2026-03-27 17:00".')]
On = Annotated[str | None, typer.Option("--on", metavar="DAY", help="The day you mean to do it.")]
At = Annotated[str | None, typer.Option(metavar="HH:MM", help="A fixed time on that day.")]
NotBefore = Annotated[str | None, typer.Option(metavar="DAY", help="Hide it until then.")]
Length = Annotated[str | None, typer.Option("--minutes", metavar="LENGTH", help="The estimate: 90, 1h30.")]
Urgency = Annotated[Priority | None, typer.Option("--priority", help="How much it matters.")]
PartOfDay = Annotated[Slot | None, typer.Option("--slot", help="The part of the day it suits.")]
Repeat = Annotated[str | None, typer.Option(metavar="RULE", help='"every monday", or an RRULE.')]
RepeatFrom = Annotated[
    Literal["schedule", "completion"] | None, typer.Option(help="What the next date counts from.")
]
IfMissed = Annotated[Literal["skip", "keep"] | None, typer.Option(help="A habit skips; an obligation stays.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="May be repeated.")]
Project = Annotated[str | None, typer.Option(metavar="NAME", help="The project it belongs to.")]
After = Annotated[list[str] | None, typer.Option(metavar="TASK", help="It waits for this. May be repeated.")]
Notes = Annotated[str | None, typer.Option(metavar="TEXT", help="Anything to remember.")]

_SCREENFUL = 50


def add(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help='Such as "send the report by friday, 2 hours".')
    ] = None,
    title: Title = None,
    due: Due = None,
    on: On = None,
    at: At = None,
    not_before: NotBefore = None,
    minutes: Length = None,
    priority: Urgency = None,
    slot: PartOfDay = None,
    repeat: Repeat = None,
    repeat_from: RepeatFrom = None,
    if_missed: IfMissed = None,
    tags: Tags = None,
    project: Project = None,
    after: After = None,
    notes: Notes = None,
) -> None:
    """Add a task in plain words. Dates, lengths and repeats are read from them; flags win."""
    with open_library() as library:
        fmt = flags.formatter_for(library, as_text(text) or title or "")
        given = flags.fields(fmt, title=title, due=due, planned_for=on, at=at, not_before=not_before)
        given |= flags.fields(fmt, minutes=minutes, priority=priority, slot=slot, tags=tags, notes=notes)
        given |= flags.fields(fmt, repeat=repeat, repeat_from=repeat_from, if_missed=if_missed)
        given |= flags.fields(fmt, project=project, depends_on=after)
        task = library.tasks.add(as_text(text), TaskFields(**given))
        report(task, fmt.line("task.added", "green"), *view.task_in_full(task, fmt))
        _mention_draft(library, fmt)


def edit(
    task: Annotated[list[str], typer.Argument(metavar="TASK", help="Its id or title.")],
    title: Title = None,
    status: Annotated[TaskStatus | None, typer.Option(help="todo brings a closed task back.")] = None,
    due: Due = None,
    on: On = None,
    at: At = None,
    not_before: NotBefore = None,
    minutes: Length = None,
    priority: Urgency = None,
    slot: PartOfDay = None,
    repeat: Repeat = None,
    repeat_from: RepeatFrom = None,
    if_missed: IfMissed = None,
    tags: Tags = None,
    project: Project = None,
    after: After = None,
    notes: Notes = None,
    unblock: Annotated[bool, typer.Option("--unblock", help="Nothing is in its way any more.")] = False,
) -> None:
    """Change a task, or with no flags show it. "none" clears a value: `--due none`."""
    with open_synced_library() as library:
        fmt = flags.formatter_for(library)
        given = flags.fields(fmt, title=title, due=due, planned_for=on, at=at, not_before=not_before)
        given |= flags.fields(fmt, minutes=minutes, priority=priority, slot=slot, tags=tags, notes=notes)
        given |= flags.fields(fmt, repeat=repeat, repeat_from=repeat_from, if_missed=if_missed)
        given |= flags.fields(fmt, project=project, depends_on=after, status=status)
        given |= {"blocked": None} if unblock else {}
        if given:
            edited = library.tasks.edit(as_text(task), TaskFields(**given))
            report(edited, fmt.line("task.changed", "green"), *view.task_in_full(edited, fmt))
            _mention_draft(library, fmt)
        else:
            found = library.tasks.find(as_text(task))
            report(found, *view.task_in_full(found, fmt))


def list_tasks(
    search: Annotated[
        list[str] | None, typer.Argument(metavar="[WORDS]", help="Only tasks with all of these.")
    ] = None,
    closed: Annotated[bool, typer.Option("--all", help="Closed tasks too.")] = False,
    tag: Annotated[str | None, typer.Option("--tag", metavar="TAG", help="Only this tag.")] = None,
    project: Annotated[str | None, typer.Option(metavar="NAME", help="Only this project.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"At most N; 0 is all. Default: {_SCREENFUL} on a terminal."),
    ] = None,
) -> None:
    """List open tasks, the soonest first."""
    with open_synced_library() as library:
        fmt = flags.formatter_for(library)
        found = library.tasks.all(as_text(search), closed=closed, tag=tag, project=project)
    if limit is None and sys.stdout.isatty() and not options().json:
        limit = _SCREENFUL
    shown = found[: limit or None]
    lines = [] if options().json else list(view.tasks(shown, fmt))
    if len(found) > len(shown):
        lines.append(fmt.line("task.more", "dim", count=len(found) - len(shown)))
    if not found:
        lines.append(fmt.line("task.no_match" if search or tag or project else "task.none", "dim"))
    report(shown, *lines)


def remove(
    tasks: Annotated[list[str] | None, typer.Argument(metavar="TASK...", help="Ids or titles.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Remove the sample week instead.")] = False,
) -> None:
    """Delete tasks; `undo` brings them back. To keep a record, use `edit TASK --status archived`."""
    with open_library() as library:
        fmt = flags.formatter_for(library)
        if bool(tasks) == sample:
            raise DaydraftError("invalid_input", fmt("error.remove_what"))
        if tasks:
            gone = flags.first_found(tasks, library.tasks.remove)
            report(gone, fmt.line("task.removed", "green"), *view.tasks(gone, fmt))
        else:
            library.remove_sample()
            report({"sample": False}, fmt.line("task.sample_removed"))
        _mention_draft(library, fmt)


def _mention_draft(library: Library, fmt: Formatter) -> None:
    if not options().json and library.has_draft():
        err().print(fmt.line("task.refresh", "dim"))
