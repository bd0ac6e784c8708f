"""Finding the task lists that the user already has on this machine, where their own tools keep them."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

from daydraft.sources.sync import connectors, feeds, links
from daydraft.store import Store

_OBSIDIAN_FOLDERS = (
    ".config",
    ".var/app/md.obsidian.Obsidian/config",
    "snap/obsidian/current/.config",
    "Library/Application Support",
    "AppData/Roaming",
)


def find_sources(store: Store, user: str, environ: Mapping[str, str]) -> list[str]:
    """Those that are not linked yet. Nothing is read from them."""
    linked = {link.target for link in links.load(store, user)}
    found = dict.fromkeys(links.normalised(source) for source in _candidates(environ))
    return [source for source in found if source not in linked]


def can_write(source: str) -> bool:
    """Whether it looks like a source that changes can be sent back to."""
    path = Path(source).expanduser()
    if connectors.service_of(source):
        return True
    with suppress(OSError, ValueError):
        return path.is_dir() or (path.suffix.lower() in (".txt", ".md") and path.is_file())
    return False


def day_option(source: str) -> str | None:
    """The option with which a writable source also gets the day's plan: `blocks` or `daily_note`."""
    if source.lower().startswith("caldav+"):
        return "blocks"
    with suppress(OSError, ValueError):
        return "daily_note" if Path(source).expanduser().is_dir() else None
    return None


def may_be_caldav(source: str) -> bool:
    """Whether it is a web address that does not look like a subscription's. The server is not asked."""
    if not feeds.host_of(source):
        return False
    parts = urlsplit(source)
    is_allowed = parts.scheme == "https" or (parts.scheme == "http" and feeds.is_loopback(source))
    return is_allowed and not (parts.query or parts.password or parts.path.lower().endswith(".ics"))


def as_caldav(address: str, user: str) -> str:
    parts = urlsplit(address)
    host = parts.netloc.rpartition("@")[2]
    return "caldav+" + parts._replace(netloc=f"{quote(user, '@')}@{host}").geturl()


def _candidates(environ: Mapping[str, str]) -> Iterator[str]:
    home = Path(environ.get("HOME") or Path.home())
    taskrc = (Path(environ.get("TASKRC") or home / ".taskrc"), home / ".config/task/taskrc")
    if shutil.which("task", path=environ.get("PATH")) and any(path.is_file() for path in taskrc):
        yield "taskwarrior:"
    lists = (environ.get("TODO_FILE"), "todo.txt", home / "todo.txt", home / ".todo/todo.txt")
    yield from (str(path) for path in lists if path and Path(path).is_file())
    for folder in _OBSIDIAN_FOLDERS:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            vaults = json.loads((home / folder / "obsidian/obsidian.json").read_bytes())["vaults"].values()
            yield from (vault["path"] for vault in vaults if Path(vault["path"]).is_dir())
    if environ.get("TODOIST_API_TOKEN"):
        yield "todoist:"
