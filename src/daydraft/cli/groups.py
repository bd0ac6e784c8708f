"""Commands that have subcommands."""

from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup


def group(about: str, default: Callable[[list[str]], str | None]) -> typer.Typer:
    """`default` names the subcommand for arguments that name none, so that `goal` is `goal show`."""

    class WithDefault(TyperGroup):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            valued = {flag for param in self.params if param.metavar for flag in param.opts}
            before = ["", *args]
            given = [
                arg for arg, last in zip(args, before, strict=False) if arg[:1] != "-" and last not in valued
            ]
            asks_for_help = not given and not set(args).isdisjoint(ctx.help_option_names)
            if not asks_for_help and not (given and given[0] in self.commands) and (name := default(given)):
                args = [name, *args]
            return super().parse_args(ctx, args)

    return typer.Typer(cls=WithDefault, help=about, rich_markup_mode=None)
