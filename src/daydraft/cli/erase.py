"""`erase`."""

import sys
from typing import Annotated

import typer

from daydraft.cli.opening import open_planner
from daydraft.cli.options import config
from daydraft.cli.terminal import plain, report, say
from daydraft.domain.models.errors import DaydraftError


def erase(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete everything that is stored about --user. This cannot be undone.

    Tasks, drafts, history, runs, links, settings and tokens go. Linked files and services are not touched.
    """
    user, language = config().user, config().language
    if not yes and not (
        sys.stdin.isatty() and typer.confirm(say(language, "erase.ask", user=user), err=True)
    ):
        raise DaydraftError("invalid_input", say(language, "erase.needs_yes", user=user))
    with open_planner() as planner:
        planner.erase_user(user)
    report({"erased": user}, plain(say(language, "erase.done", user=user)))
