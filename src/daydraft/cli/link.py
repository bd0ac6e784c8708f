"""`link`."""

import sys
from pathlib import PurePath
from typing import Annotated

import typer

from daydraft.cli.importing import (
    Columns,
    Encoding,
    EstimateUnit,
    Exclude,
    FormatOption,
    Order,
    Tag,
    import_options,
)
from daydraft.cli.opening import open_library
from daydraft.cli.options import config, options
from daydraft.cli.terminal import plain, report
from daydraft.cli.views import imports as view
from daydraft.cli.views import links as links_view
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Language
from daydraft.sources.report import (
    say,
)
from daydraft.sources.sync import connectors, links
from daydraft.sources.sync.link_model import WriteOptions


def link(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[add|list|remove] [SOURCE]...", show_default=False)
    ] = None,
    format_: FormatOption = None,
    encoding: Encoding = None,
    date_order: Order = None,
    estimate_unit: EstimateUnit = None,
    column: Columns = None,
    exclude: Exclude = None,
    tag: Tag = None,
    user_agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a server that answers only browsers.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Send finishing and new dates back to it.")] = False,
    new_tasks: Annotated[bool, typer.Option("--new-tasks", help="Add new tasks to this source.")] = False,
    inbox: Annotated[
        str | None, typer.Option(metavar="NOTE", help="A vault's note for new tasks. Default: Inbox.md.")
    ] = None,
    daily_note: Annotated[
        bool, typer.Option("--daily-note", help="Keep the day's plan in the vault's daily note.")
    ] = False,
    blocks: Annotated[bool, typer.Option("--blocks", help="Send accepted blocks to this calendar.")] = False,
) -> None:
    """Follow a source: it is read again whenever it changes, and with --write it is told of your changes.

    A source is a file, a folder, a calendar's address, taskwarrior:, todoist: or caldav+https://USER@HOST/PATH.

    Alone, it lists the links. `link remove` takes a link's number, path or address.
    """
    verb, *targets = words or ["list"]
    if verb not in ("add", "list", "remove"):
        verb, targets = "add", [verb, *targets]
    with open_library() as library:
        if (verb == "list") == bool(targets):
            raise DaydraftError.of("invalid_input", "link_usage")
        store, user, language = library.store, library.user, library.language()
        if verb == "list":
            found = links.listed(store, user, language)
            lines = [line for one in found for line in links_view.link(one, language)]
            report(found, *(lines or [say(language, "view.no_links")]))
        elif verb == "remove":
            names = links.remove(store, user, targets, language)
            report({"removed": names}, *(plain(say(language, "view.unlinked", name=name)) for name in names))
        else:
            chosen = import_options(
                column,
                format=format_,
                encoding=encoding,
                date_order=date_order,
                estimate_unit=estimate_unit,
                exclude=exclude,
                tag=tag,
                user_agent=user_agent,
                language=language,
            )
            note = inbox + ".md" * (not PurePath(inbox).suffix) if inbox else ""
            writing = WriteOptions(
                write=write,
                new_tasks=new_tasks or bool(note),
                inbox=note,
                daily_note=daily_note,
                blocks=blocks,
            )
            secrets = _ask_secrets(targets, language)
            with view.progress() as progress:
                result = links.add(
                    store,
                    user,
                    targets,
                    now=library.now,
                    options=chosen,
                    progress=progress,
                    writing=writing,
                    config=config(),
                    secrets=secrets,
                )
            # With --write they are on their way.
            shown = result.model_copy(update={"finished_here": []}) if write else result
            key = "view.linked" if not write else "view.linked_write"
            lines = [plain(say(language, key), "green")]
            if write and not any(one.new_tasks for one in links.load(store, user)):
                lines.append(plain(say(language, "view.new_tasks_hint"), "dim"))
            report(result, view.summary(shown, language), *lines)


def _ask_secrets(targets: list[str], language: Language) -> dict[str, str]:
    """On a terminal, ask for each password that the environment does not give."""
    secrets = {}
    for target in targets if sys.stdin.isatty() and not options().json else ():
        service = connectors.service_of(target)
        if service and service.secret_variable and not config().environ.get(service.secret_variable):
            prompt = say(language, "view.secret", name=links.normalised(target))
            secrets[target] = typer.prompt(prompt, "", hide_input=True, show_default=False, err=True).strip()
    return {target: secret for target, secret in secrets.items() if secret}
