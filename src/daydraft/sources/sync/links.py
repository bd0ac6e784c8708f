"""Files, folders and calendar subscriptions that are read again before each plan.

The store is the last good copy: a source that cannot be read changes nothing.
"""

import datetime as dt
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Notice
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Language
from daydraft.domain.time.clock import local
from daydraft.sources import places
from daydraft.sources.report import MAX_LISTED, Format, ImportOptions, ImportReport, Progress, Touched, say
from daydraft.sources.sync import feeds
from daydraft.store import Store

if TYPE_CHECKING:
    from daydraft.sources.importing import Source

_KIND = "link"


class _Stored(BaseModel):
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
    links = [_Stored(target=_target(target), options=options or ImportOptions()) for target in targets]
    sources = [source for link in links if (source := _look(link, settings, now))]
    report = _import(store, user, sources, now, options or ImportOptions(), progress)
    formats = {file.name: file.format for file in report.files}
    for link, source in zip(links, sources, strict=True):
        link.format = formats[source.name]
    with store.writing(user) as records:
        records.put_documents(_KIND, {link.key: link for link in links})
    return report


def refresh(store: Store, user: str, *, now: dt.datetime, language: Language = "en") -> list[Notice]:
    """Read again what has changed. Each source stands or falls alone."""
    notices = []
    for link in _stored(store, user):
        before = link.model_copy()
        try:
            if source := _look(link, _settings(store, user), now):
                report = _import(
                    store, user, [source], now, link.options.model_copy(update={"language": language})
                )
                link.format = report.files[0].format
                notices += _doubts(report, language)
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
    from daydraft.sources.sync import origins as ledger
    from daydraft.sources.sync.threeway import is_finished_here

    stored = _stored(store, user)
    with store.reading(user) as records:
        origins = [o for o in ledger.load(records) if o.kind == "task" and not o.gone] if stored else []
        tasks = records.tasks_by_id(origin.id for origin in origins)
    finished = [o for o in origins if o.id in tasks and is_finished_here(tasks[o.id], o.seen)]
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
    from daydraft.sources.sync import origins as ledger

    stored = _stored(store, user)
    chosen = {link.key: link for link in (_find(stored, name) for name in which)}
    gone = {link.place for link in chosen.values()}
    with store.writing(user) as records:
        events = [o for o in ledger.load(records) if o.kind == "event" and gone.intersection(o.places)]
        for origin in events:
            origin.places = [place for place in origin.places if place not in gone]
        records.put_documents(ledger.KIND, {origin.key: origin for origin in events if origin.places})
        records.delete_documents(ledger.KIND, [origin.key for origin in events if not origin.places])
        records.delete_documents("event", [origin.id for origin in events if not origin.places])
        records.delete_documents(_KIND, chosen)
    return [link.name(language) for link in chosen.values()]


def _stored(store: Store, user: str) -> list[_Stored]:
    with store.reading(user) as records:
        return records.models(_KIND, _Stored)


def _target(given: str) -> str:
    if places.printable(given) != given:
        raise DaydraftError("invalid_input", "A linked path or address must be UTF-8.")
    if feeds.is_address(given):
        return feeds.normalised(given)
    # Not resolved, so that a symbolic link may be pointed elsewhere later.
    return os.path.abspath(os.path.expanduser(given))  # noqa: PTH100, PTH111


def _find(stored: list[_Stored], name: str) -> _Stored:
    for number, link in enumerate(stored, 1):
        if name == str(number) or _target(name) == link.target:
            return link
    shown = "that address" if feeds.is_address(name) else repr(name)
    raise DaydraftError("not_found", f"No link is {shown}; `daydraft link` lists them with their numbers.")


def _settings(store: Store, user: str) -> Settings:
    with store.reading(user) as records:
        return records.profile(Settings)


def _look(link: _Stored, settings: Settings, now: dt.datetime) -> "Source | None":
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
    # The readers load only now, so that a plan with nothing to read does not wait for them.
    from daydraft.sources.importing import Source, source_at

    if body is None:
        return replace(source_at(link.target), linked=True)
    return Source(feeds.host_of(link.target), link.place, body, linked=True, format="ics")


def _import(
    store: Store,
    user: str,
    sources: list["Source"],
    now: dt.datetime,
    options: ImportOptions,
    progress: Progress | None = None,
) -> ImportReport:
    from daydraft.sources.importing import import_sources

    return import_sources(store, user, sources, now=now, options=options, progress=progress)


def _doubts(report: ImportReport, language: Language) -> list[Notice]:
    """Nobody sees this import's report, so what was misspelt at the source is said with the plan."""
    changed = {touched.title for touched in report.changes}
    return [
        Notice(code="source_doubtful", message=f"{remark.place(language)}: {remark.title}: {remark.message}")
        for remark in report.warnings
        if remark.title and any(title in remark.title or remark.title in title for title in changed)
    ][:3]
