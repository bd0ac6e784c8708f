"""`export`."""

import sys
from typing import Annotated, Literal

import typer

from daydraft.cli import flags
from daydraft.cli.opening import open_library, open_planner
from daydraft.cli.options import options
from daydraft.cli.terminal import print_json
from daydraft.domain.models.errors import DaydraftError

_INDENTED = 10_000


def export(
    format_: Annotated[
        Literal["json", "markdown", "todotxt", "ics"],
        typer.Option("--format", help="json is all your data; the others are the day's plan."),
    ] = "json",
    date: Annotated[str | None, typer.Option(metavar="DAY", help="The plan's day. Default: today.")] = None,
    session: Annotated[str | None, typer.Option(metavar="ID", help="Another draft than the current.")] = None,
) -> None:
    """Print all your data as JSON, or the day's plan for another program."""
    from daydraft.sources.export.context import export_context

    with open_library() as library:
        if format_ == "json":
            if date or session:
                raise DaydraftError.of("invalid_input", "export_flags")
            exported = export_context(library.store, library.user)
            # Indented, a very large export would be past the size that can be imported.
            print_json(exported, indent=2 if len(exported["tasks"]) < _INDENTED else None)
            return
        settings, day = library.settings(), flags.date(date, flags.formatter_for(library)) if date else None
    from daydraft.sources.export.day import export_day

    with open_planner() as planner:
        draft = planner.turn({"action": "show", "planner_session_id": session, "date": day})
    if draft.error:
        raise DaydraftError(draft.error.code, draft.error.message)
    assert draft.date is not None  # only a failed turn lacks one
    text = export_day(format_, draft.date, draft.cards, draft.locked, settings, draft.timeline)
    if options().json:
        print_json({"format": format_, "date": draft.date, "text": text})
    else:
        # These formats are UTF-8 with their own line ends, whatever the terminal's are.
        sys.stdout.buffer.write(text.encode())
