"""Keeping long-term plans."""

from typing import Annotated, Literal

import typer
from rich.console import RenderableType

from daydraft.cli import flags
from daydraft.cli.groups import group
from daydraft.cli.opening import open_library
from daydraft.cli.tasks import Due, Length, NotBefore, Title
from daydraft.cli.terminal import as_text, report
from daydraft.cli.views import goals as view
from daydraft.domain.models.tasks import LongTermPlan, TaskStatus
from daydraft.domain.models.values import Json
from daydraft.services import GoalFields, Library, TaskFields

app = group("Keep long-term plans. The next step of an active one may get a card.", lambda _: "show")

GoalArgument = Annotated[str, typer.Argument(metavar="GOAL", help="Its id or title.")]
StepArgument = Annotated[
    str | None, typer.Argument(metavar="[STEP]", help="One of its steps, by id or title.")
]
After = Annotated[
    list[str] | None, typer.Option(metavar="STEP", help="It waits for this step or outcome. May be repeated.")
]
Provides = Annotated[
    list[str] | None,
    typer.Option(
        metavar="OUTCOME", help="What it brings about. Steps with the same outcome are alternatives."
    ),
]


@app.command("list", hidden=True)
@app.command()
def show(
    goal: Annotated[list[str] | None, typer.Argument(metavar="[GOAL]", help="Its id or title.")] = None,
) -> None:
    """Show every goal's progress, or one goal in full. This is the default."""
    with open_library() as library:
        if goal:
            return _report(library, library.goals.find(as_text(goal)))
        fmt, plans = flags.formatter_for(library), library.goals.all()
        progress = library.goals.progress(plans)
    lines: list[RenderableType] = []
    for one in progress:
        lines += ["", *view.summary(one, fmt)]
    return report(
        [{**dict(plan), "progress": one} for plan, one in zip(plans, progress, strict=True)],
        *(lines[1:] or [fmt.line("goal.none", "dim")]),
    )


@app.command()
def add(
    title: Annotated[str, typer.Argument(metavar="TITLE", help="What you want to reach.")],
    steps: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STEP]...", help="Each in plain words. Each waits for the one before."),
    ] = None,
    due: Due = None,
) -> None:
    """Add a goal, with a chain of steps if you know them."""
    with open_library() as library:
        given = flags.fields(flags.formatter_for(library, title), title=title, due=due)
        _report(library, library.goals.add(GoalFields(**given), [as_text([step]) for step in steps or ()]))


@app.command("step")
def add_step(
    goal: GoalArgument,
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="The step, in plain words.")],
    after: After = None,
    instead_of: Annotated[
        str | None,
        typer.Option(metavar="STEP", help="Either will do. Without --after, it waits for the same."),
    ] = None,
    provides: Provides = None,
    minutes: Length = None,
    due: Due = None,
    not_before: NotBefore = None,
) -> None:
    """Add a step. Of alternatives, the route with the least work left is offered."""
    with open_library() as library:
        fmt = flags.formatter_for(library, as_text(text))
        given = flags.fields(fmt, depends_on=after, provides=provides, minutes=minutes, due=due)
        fields = TaskFields(**given, **flags.fields(fmt, not_before=not_before))
        _report(
            library, library.goals.add_step(as_text([goal]), as_text(text), fields, instead_of=instead_of)
        )


@app.command()
def edit(
    goal: GoalArgument,
    title: Title = None,
    due: Due = None,
    status: Annotated[
        Literal["active", "paused", "done"] | None, typer.Option(help="Only an active goal gets cards.")
    ] = None,
    reach: Annotated[
        list[str] | None,
        typer.Option(metavar="STEP", help="A step or outcome that completes it. Default: all."),
    ] = None,
) -> None:
    """Change, pause or resume a goal."""
    with open_library() as library:
        given = flags.fields(flags.formatter_for(library), title=title, due=due, status=status, goal=reach)
        _report(library, library.goals.edit(as_text([goal]), GoalFields(**given)))


@app.command("edit-step")
def edit_step(
    goal: GoalArgument,
    step: Annotated[str, typer.Argument(metavar="STEP", help="Its id or title.")],
    title: Title = None,
    status: Annotated[TaskStatus | None, typer.Option(help="todo brings a closed step back.")] = None,
    after: After = None,
    provides: Provides = None,
    minutes: Length = None,
    due: Due = None,
    not_before: NotBefore = None,
    unblock: Annotated[bool, typer.Option("--unblock", help="Nothing is in its way any more.")] = False,
) -> None:
    """Change a step. "none" clears a value: `--after none`."""
    with open_library() as library:
        fmt = flags.formatter_for(library)
        given: Json = {"blocked": None} if unblock else {}
        given |= flags.fields(fmt, title=title, status=status, depends_on=after, provides=provides)
        given |= flags.fields(fmt, minutes=minutes, due=due, not_before=not_before)
        _report(library, library.goals.edit_step(as_text([goal]), as_text([step]), TaskFields(**given)))


@app.command()
def done(goal: GoalArgument, step: StepArgument = None) -> None:
    """Finish a step, or without one the whole goal."""
    with open_library() as library:
        goals, ref = library.goals, as_text([goal])
        _report(
            library,
            goals.finish_step(ref, as_text([step])) if step else goals.edit(ref, GoalFields(status="done")),
        )


@app.command()
def remove(goal: GoalArgument, step: StepArgument = None) -> None:
    """Delete a step, or without one the whole goal."""
    with open_library() as library:
        if step:
            return _report(library, library.goals.remove_step(as_text([goal]), as_text([step])))
        fmt, gone = flags.formatter_for(library), library.goals.remove(as_text([goal]))
    return report(gone, fmt.line("removed", title=gone.title))


def _report(library: Library, plan: LongTermPlan) -> None:
    fmt, (progress,) = flags.formatter_for(library, plan.title), library.goals.progress([plan])
    steps = list(view.steps(plan, progress, fmt)) or [fmt.line("goal.no_steps", "dim", id=plan.id)]
    report({**dict(plan), "progress": progress}, *view.summary(progress, fmt), "", *steps)
