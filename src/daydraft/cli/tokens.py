"""`token`."""

from typing import Annotated

import typer
from rich.table import Table

from daydraft.cli.opening import open_store
from daydraft.cli.options import config
from daydraft.cli.terminal import err, plain, report, say
from daydraft.store import tokens

token = typer.Typer(help="Keep the HTTP API's access tokens.", no_args_is_help=True, rich_markup_mode=None)


@token.command()
def create(
    label: Annotated[str, typer.Option(metavar="TEXT", help="What it is for, such as phone.")] = "",
) -> None:
    """Make a token for --user. It is printed once, and only its hash is kept."""
    with open_store() as store:
        made, secret = tokens.create(store, config().user, label)
    report({**made.model_dump(), "token": secret}, secret)
    err().print(plain(say(config().language, "token.created", id=made.id, user=made.user)), soft_wrap=True)


@token.command("list")
def list_tokens() -> None:
    """List every user's tokens."""
    with open_store() as store:
        found = tokens.listed(store)
    table = Table(*say.entry(config().language, "token.columns"), box=None, pad_edge=False)
    for each in found:
        table.add_row(each.id, plain(each.user), plain(each.label), each.created.date().isoformat())
    report(found, table if found else say(config().language, "token.none"))


@token.command()
def revoke(token_id: Annotated[str, typer.Argument(metavar="ID", help="As `token list` shows it.")]) -> None:
    """Revoke a token. Running servers refuse it from the next request on."""
    with open_store() as store:
        gone = tokens.revoke(store, token_id)
    report(gone, plain(say(config().language, "token.revoked", id=gone.id, user=gone.user)))
