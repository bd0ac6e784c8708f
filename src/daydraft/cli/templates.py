"""Keeping templates."""

from typing import Annotated

import typer

from daydraft.cli import flags
from daydraft.cli.groups import group
from daydraft.cli.opening import open_library
from daydraft.cli.tasks import Repeat, Title
from daydraft.cli.terminal import as_text, report
from daydraft.cli.views import tasks as view
from daydraft.services import TemplateFields

app = group(
    "Keep items that belong together. They get cards on the days they repeat, or when your brief asks.",
    lambda _: "show",
)

Named = Annotated[str, typer.Argument(metavar="TEMPLATE", help="Its id or title.")]
Auto = Annotated[bool | None, typer.Option("--auto/--no-auto", help="Without a repeat, apply it every day.")]


@app.command("list", hidden=True)
@app.command()
def show(
    template: Annotated[
        list[str] | None, typer.Argument(metavar="[TEMPLATE]", help="Its id or title.")
    ] = None,
) -> None:
    """Show all templates, or one. This is the default."""
    with open_library() as library:
        fmt = flags.formatter_for(library)
        shown = [library.templates.find(as_text(template))] if template else library.templates.all()
    lines = [line for one in shown for line in view.template(one, fmt)]
    report(shown[0] if template else shown, *(lines or [fmt.line("template.none", "dim")]))


@app.command()
def add(
    title: Annotated[str, typer.Argument(metavar="TITLE", help="The template's name.")],
    items: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ITEM]...", help='Each in plain words: "stretch for 10 min".'),
    ] = None,
    repeat: Repeat = None,
    auto: Auto = None,
) -> None:
    """Add a template."""
    with open_library() as library:
        fmt = flags.formatter_for(library, title)
        read = [library.templates.read_item(as_text([item])) for item in items or ()]
        given = flags.fields(fmt, title=title, repeat=repeat)
        template = library.templates.add(TemplateFields(**given, items=read, auto_apply=auto))
    report(template, *view.template(template, fmt))


@app.command()
def edit(
    template: Named,
    title: Title = None,
    repeat: Repeat = None,
    auto: Auto = None,
    added: Annotated[list[str] | None, typer.Option("--add", metavar="ITEM", help="Add an item.")] = None,
    removed: Annotated[
        list[str] | None, typer.Option("--remove", metavar="ITEM", help="Remove an item, by number or title.")
    ] = None,
) -> None:
    """Change a template. `--repeat none` clears its repeat."""
    with open_library() as library:
        fmt = flags.formatter_for(library)
        given = flags.fields(fmt, title=title, repeat=repeat) | ({} if auto is None else {"auto_apply": auto})
        read = [library.templates.read_item(as_text([item])) for item in added or ()]
        after = library.templates.edit(
            as_text([template]), TemplateFields(**given), add=read, remove=removed or ()
        )
    report(after, *view.template(after, fmt))


@app.command()
def remove(template: Named) -> None:
    """Delete a template."""
    with open_library() as library:
        fmt, gone = flags.formatter_for(library), library.templates.remove(as_text([template]))
    report(gone, fmt.line("removed", title=gone.title))
