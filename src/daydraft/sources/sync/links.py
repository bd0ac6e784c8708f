"""Files, folders and calendar subscriptions that are read again before each plan.

The store is the last good copy: a source that cannot be read changes nothing.
"""

import datetime as dt
import os
import re
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Notice
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Language
from daydraft.domain.time.clock import local
from daydraft.sources import places
from daydraft.sources.importing import Source, import_sources, source_at
from daydraft.sources.report import MAX_LISTED, Format, ImportOptions, ImportReport, Progress, Touched, say
from daydraft.sources.sync import feeds, origins
from daydraft.sources.sync.threeway import is_finished_here
from daydraft.store import Store

_KIND = "link"


class StoredLink(BaseModel):
    target: str
    options: ImportOptions = Field(default_factory=ImportOptions)
    format: Format = "ics"
    read_on: dt.date = dt.date.min
    stamp: str = Field("", description="Changes when the source, or the user's zone, does.")
    etag: str = ""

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
    settings = _settings(store, user)
    links = [StoredLink(target=_target(target), options=options or ImportOptions()) for target in targets]
    sources = [source for link in links if (source := _changed_source(link, settings, now))]
    report = import_sources(store, user, sources, now=now, options=options, progress=progress)
    formats = {file.name: file.format for file in report.files}
    for link, source in zip(links, sources, strict=True):
        link.format = formats[source.name]
    with store.writing(user) as records:
        records.put_documents(_KIND, {link.key: link for link in links})
    return report


def refresh(store: Store, user: str, *, now: dt.datetime, language: Language = "en") -> list[Notice]:
    """Read again what has changed. One source's failure does not affect the others."""
    notices = []
    for link in _stored(store, user):
        before = link.model_copy()
        try:
            if source := _changed_source(link, _settings(store, user), now):
                options = link.options.model_copy(update={"language": language})
                report = import_sources(store, user, [source], now=now, options=options)
                link.format = report.files[0].format
                notices += _warnings_for_plan(report, language)
        except DaydraftError as error:
            name, cause = link.name(language), error.message.removeprefix(f"{link.target}: ")
            message = say(language, "link.unreadable", name=name, date=before.read_on, cause=cause)
            notices.append(Notice(code="source_unreadable", message=message))
            continue
        if link != before:
            with store.writing(user) as records:
                if records.document(_KIND, link.key):
                    records.put_documents(_KIND, {link.key: link})
    return notices


def listed(store: Store, user: str, language: Language = "en") -> list[Link]:
    stored = _stored(store, user)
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
    stored = _stored(store, user)
    chosen = {link.key: link for link in (_find(stored, name) for name in which)}
    gone = {link.place for link in chosen.values()}
    with store.writing(user) as records:
        events = [o for o in origins.load(records) if o.kind == "event" and gone.intersection(o.places)]
        for origin in events:
            origin.places = [place for place in origin.places if place not in gone]
        records.put_documents(origins.KIND, {origin.key: origin for origin in events if origin.places})
        records.delete_documents(origins.KIND, [origin.key for origin in events if not origin.places])
        records.delete_documents("event", [origin.id for origin in events if not origin.places])
        records.delete_documents(_KIND, chosen)
    return [link.name(language) for link in chosen.values()]


def _stored(store: Store, user: str) -> list[StoredLink]:
    with store.reading(user) as records:
        return records.models(_KIND, StoredLink)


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


def _settings(store: Store, user: str) -> Settings:
    with store.reading(user) as records:
        return records.profile(Settings)


def _changed_source(link: StoredLink, settings: Settings, now: dt.datetime) -> Source | None:
    """The source, if it has changed. `link` is brought up to date, to be stored if the import succeeds."""
    zone, known, body = f"{settings.zone} ", link.stamp, None
    if link.is_address:
        body, link.etag = feeds.fetch(link.target, link.etag if known.startswith(zone) else "")
        if body is not None:
            # Some feeds stamp every event with the time of the request.
            link.stamp = zone + places.digest(re.sub(rb"(?m)^DTSTAMP.*", b"", body).decode("latin-1"))
    else:
        link.stamp = zone + places.stamp(Path(link.target))
    link.read_on = local(now, settings).date()
    if link.stamp == known:
        return None
    if body is None:
        return replace(source_at(link.target), linked=True)
    return Source(feeds.host_of(link.target), link.place, body, linked=True, format="ics")


def _warnings_for_plan(report: ImportReport, language: Language) -> list[Notice]:
    """Nobody sees this import's report, so what was misspelt at the source is said with the plan."""
    changed = {touched.title for touched in report.changes}
    return [
        Notice(code="source_doubtful", message=f"{note.place(language)}: {note.title}: {note.message}")
        for note in report.warnings
        if note.title and any(title in note.title or note.title in title for title in changed)
    ][:3]
