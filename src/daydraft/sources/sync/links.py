"""The files, folders and calendar subscriptions that a user follows. `refresh` reads them again."""

import datetime as dt
import os
import re
import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Language
from daydraft.domain.time.clock import date_of, local
from daydraft.sources import places
from daydraft.sources.importing import Source, import_sources
from daydraft.sources.report import MAX_LISTED, Format, ImportOptions, ImportReport, Progress, Touched, say
from daydraft.sources.sync import feeds, origins
from daydraft.sources.sync.threeway import is_finished_here
from daydraft.store import Cause, Records, Store

KIND = "link"
QUICK_SECONDS, SLOW_SECONDS = 0.3, 1.0
_READERS = 2
"""Raise it when the readers improve, so that every link is read again."""


class StoredLink(BaseModel):
    target: str
    options: ImportOptions = Field(default_factory=ImportOptions)
    format: Format = "ics"
    read_on: dt.date = dt.date.min
    stamp: str = Field("", description="Changes when the source, or the user's zone, does.")
    etag: str = ""
    problem: str = Field("", description="Why it could not be read the last time.")
    pace: Literal["quick", "moderate", "slow"] = Field("quick", description="How fast it last answered.")
    asked_at: float = Field(0, description="When one that is not quick was last asked, in Unix time.")

    @property
    def is_address(self) -> bool:
        return feeds.is_address(self.target)

    @property
    def key(self) -> str:
        return places.digest(self.target)

    @property
    def place(self) -> str:
        return f"url:{self.key}" if self.is_address else places.of_path(Path(self.target))

    def name(self, language: Language) -> str:
        if self.is_address:
            return say(language, "link.subscription", host=feeds.host_of(self.target))
        return self.target


class Link(BaseModel):
    """A link as it may be shown: of an address, only the host."""

    number: int
    name: str
    format: Format
    read_on: dt.date
    finished_here: list[Touched] = Field(default_factory=list, description="And still open at the source.")


def add(
    store: Store,
    user: str,
    targets: list[str],
    *,
    now: dt.datetime,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> ImportReport:
    """Read sources and remember them, all or none. It opens any path or address: for the local user only."""
    with store.reading(user) as records:
        settings = records.profile(Settings)
    links = [StoredLink(target=_target(target), options=options or ImportOptions()) for target in targets]
    sources = [source for link in links if (source := look(link, settings, now))]

    def remember(records: Records, report: ImportReport) -> None:
        formats = {file.name: file.format for file in report.files}
        for link, source in zip(links, sources, strict=True):
            link.format, link.read_on = formats[source.name], local(now, settings).date()
        records.put_documents(KIND, {link.key: link for link in links})

    return import_sources(
        store, user, sources, now=now, options=options, progress=progress, then=remember, action="link"
    )


def look(link: StoredLink, settings: Settings, now: dt.datetime) -> Source | None:
    """The source, if it has changed. This is the part that may be slow, and it does not touch the store.

    The link's stamp, ETag and pace are brought up to date, to be stored with what is read.
    """
    prefix, known, path = f"{_READERS} {settings.zone} ", link.stamp, Path(link.target)
    if link.is_address:
        feeds.prepare()
        started = time.monotonic()
        try:
            etag = link.etag if known.startswith(prefix) else ""
            body, link.etag = feeds.fetch(link.target, etag, link.options.user_agent)
        finally:
            seconds = time.monotonic() - started
            link.pace = (
                "quick" if seconds < QUICK_SECONDS else "moderate" if seconds < SLOW_SECONDS else "slow"
            )
            link.asked_at = 0 if link.pace == "quick" else time.time()
        if body is None:
            return None
        # Some feeds stamp every event with the time of the request.
        link.stamp = prefix + places.digest(re.sub(rb"(?m)^DTSTAMP.*", b"", body).decode("latin-1"))
        source = Source(feeds.host_of(link.target), link.place, body, linked=True, format="ics")
        return None if link.stamp == known else source
    stamps = places.stamps(path)
    # Which copy of a daily note's line counts depends on the day.
    more = "" if "" in stamps else f"{date_of(now, settings)} {places.settings_stamp(path)}"
    link.stamp = prefix + places.digest(f"{stamps} {more}")
    if link.stamp == known:
        return None
    content = places.read_bytes(path) if "" in stamps else path
    return Source(link.target, link.place, content, linked=True, stamps=stamps)


def listed(store: Store, user: str, language: Language = "en") -> list[Link]:
    stored = load(store, user)
    with store.reading(user) as records:
        known = [o for o in origins.load(records) if o.kind == "task" and not o.gone] if stored else []
        tasks = records.tasks_by_id(origin.id for origin in known)
    finished = [o for o in known if o.id in tasks and is_finished_here(tasks[o.id], o.seen)]
    links = []
    for number, link in enumerate(stored, 1):
        place = link.place
        own = [tasks[origin.id] for origin in finished if place in origin.places][:MAX_LISTED]
        here = [Touched(id=task.id, title=task.title, change="finished_here") for task in own]
        shown = {"name": link.name(language), "format": link.format, "read_on": link.read_on}
        links.append(Link.model_validate({"number": number, "finished_here": here, **shown}))
    return links


def remove(store: Store, user: str, which: list[str], language: Language = "en") -> list[str]:
    """Forget links, given by number, path or address, and return their names.

    Tasks stay. Events go: nothing would cancel them any more.
    """
    stored = load(store, user)
    chosen = {link.key: link for link in (_find(stored, name) for name in which)}
    names = ", ".join(link.name(language) for link in chosen.values())
    with store.writing(user, Cause("unlink", names)) as records:
        origins.remove_events(records, {link.place for link in chosen.values()})
        records.delete_documents(KIND, chosen)
    return [link.name(language) for link in chosen.values()]


def load(store: Store, user: str) -> list[StoredLink]:
    with store.reading(user) as records:
        return records.models(KIND, StoredLink)


def _target(given: str) -> str:
    if places.printable(given) != given:
        raise DaydraftError("invalid_input", "A linked path or address must be UTF-8.")
    if feeds.is_address(given):
        return feeds.normalised(given)
    # Not resolved, so that a symbolic link may be pointed elsewhere later.
    return os.path.abspath(os.path.expanduser(given))  # noqa: PTH100, PTH111


def _find(stored: list[StoredLink], name: str) -> StoredLink:
    for number, link in enumerate(stored, 1):
        if name == str(number) or _target(name) == link.target:
            return link
    shown = "that address" if feeds.is_address(name) else repr(name)
    raise DaydraftError("not_found", f"No link is {shown}; `daydraft link` lists them with their numbers.")
