"""`sync`."""

from typing import Annotated

import typer

from daydraft.cli.opening import open_library
from daydraft.cli.options import config
from daydraft.cli.terminal import report
from daydraft.cli.views import links as view
from daydraft.domain.models.errors import DaydraftError
from daydraft.sources.sync import conflicts, links
from daydraft.sources.sync.connectors.base import SyncSession


def sync(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TASK]...", help="With --keep: whose conflicts. Default: all."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be written, and stop.")] = False,
    keep: Annotated[conflicts.Side | None, typer.Option(help="Settle conflicts for this side.")] = None,
    allow_removals: Annotated[
        bool, typer.Option("--allow-removals", help="A source is meant to have lost most of its tasks.")
    ] = False,
) -> None:
    """Send what is waiting to the links, and read them again.

    Changes are sent as you make them, so this is for after an outage. It exits with 1 if a link fails.
    """
    with open_library() as library:
        if (tasks and not keep) or (keep and dry_run):
            raise DaydraftError.of("invalid_input", "sync_usage")
        # This command does the sending itself, to report it.
        library.store.on_queued = None
        if keep:
            conflicts.settle(library.store, library.user, keep, tasks or [])
        language = library.language()
        session = SyncSession(library.store, library.user, library.now, config(), language, allow_removals)
        result = links.sync(session, dry_run=dry_run)
    report(result, *view.synced(result, language))
    if any(link.error for link in result.links):
        raise typer.Exit(1)
