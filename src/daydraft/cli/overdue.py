"""Settling tasks that have been overdue for long."""

from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.groups import group
from daydraft.cli.opening import open_library
from daydraft.cli.terminal import report
from daydraft.cli.views import tasks as view
from daydraft.domain.models.tasks import Task
from daydraft.domain.pool.eligibility import OverdueChoice

app = group(
    "Settle tasks overdue for longer than carry_over_days, which no longer get cards.",
    lambda given: None if given else "list",
)

Named = Annotated[list[str] | None, typer.Argument(metavar="[TASK]...", help="Default: all of them.")]


@app.command("list")
def list_overdue() -> None:
    """List them. This is the default."""
    with open_library() as library:
        fmt, tasks = flags.formatter_for(library), library.tasks.overdue()
    advice = ["", fmt.line("overdue.advice", "dim")] if tasks else [fmt.line("overdue.none", "dim")]
    report(tasks, *view.tasks(tasks, fmt), *advice)


@app.command()
def keep(tasks: Named = None) -> None:
    """Keep them, without the deadline they missed."""
    _resolve_overdue("keep", tasks)


@app.command()
def drop(tasks: Named = None) -> None:
    """Give them up. `edit TASK --status todo` brings one back."""
    _resolve_overdue("drop", tasks)


@app.command()
def reschedule(
    day: Annotated[str, typer.Argument(metavar="DAY", help='The new deadline, such as "next friday".')],
    tasks: Named = None,
) -> None:
    """Give them a new deadline."""
    _resolve_overdue("reschedule", tasks, day)


def _resolve_overdue(choice: OverdueChoice, arguments: list[str] | None, day: str | None = None) -> None:
    with open_library() as library:
        fmt = flags.formatter_for(library)
        date = flags.date(day, fmt) if day else None

        def settle(refs: list[str]) -> list[Task]:
            return library.tasks.settle(choice, [] if refs == ["all"] else refs, date)

        tasks = flags.first_found(arguments or [], settle)
    said = fmt.line(f"overdue.{choice}", "green") if tasks else fmt.line("overdue.none", "dim")
    report(tasks, said, *view.tasks(tasks, fmt))
