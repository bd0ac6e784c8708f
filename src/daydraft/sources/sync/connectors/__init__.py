"""The tools that Daydraft writes to. To add one, subclass `base.Connector` in a module here and list it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from daydraft.sources.sync.connectors.base import Connector

SERVICES = {
    "taskwarrior": "taskwarrior.Taskwarrior",
    "caldav+https": "caldav.CalDav",
    "caldav+http": "caldav.CalDav",
    "todoist": "todoist.Todoist",
}
"""By what a link's target has before its colon."""
FILES = {"todotxt": "todotxt.TodoTxt", "markdown": "markdown.Markdown"}
"""By format."""


def service_of(target: str) -> "type[Connector] | None":
    scheme, colon, _ = target.partition(":")
    return _load(SERVICES[scheme.lower()]) if colon and scheme.lower() in SERVICES else None


def for_files(format_: str) -> "type[Connector] | None":
    return _load(FILES[format_]) if format_ in FILES else None


def _load(path: str) -> "type[Connector]":
    module, _, name = path.partition(".")
    connector: type[Connector] = getattr(import_module(f"{__name__}.{module}"), name)
    return connector
