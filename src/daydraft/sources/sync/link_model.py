"""A link as it is stored, and looking whether a file, folder or subscription has changed."""

import datetime as dt
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Json, Language
from daydraft.domain.time.clock import date_of
from daydraft.sources import places
from daydraft.sources.importing import Source
from daydraft.sources.report import Format, ImportOptions, say
from daydraft.sources.sync import connectors, feeds
from daydraft.store.outbox import LINKS

if TYPE_CHECKING:
    from daydraft.sources.sync.connectors.base import Connector

KIND = LINKS
QUICK_SECONDS, SLOW_SECONDS = 0.3, 1.0
_READERS = 2
"""Raise it when the readers improve, so that every link is read again."""


class WriteOptions(BaseModel):
    write: bool = False
    new_tasks: bool = Field(False, description="Tasks that are added here go to this link.")
    inbox: str = Field("", description="The note in a vault that takes them.")
    daily_note: bool = Field(False, description="Keep the day's plan in the vault's daily note.")
    blocks: bool = Field(False, description="Send accepted blocks to this calendar.")


class StoredLink(WriteOptions):
    target: str
    options: ImportOptions = Field(default_factory=ImportOptions)
    format: Format = "ics"
    read_on: dt.date = dt.date.min
    read_at: str = Field("", description="Its `place` when last read, for the store to find its tasks.")
    stamp: str = Field("", description="Changes when the source, or the user's zone, does.")
    etag: str = ""
    problem: str = Field("", description="Why it could not be read the last time.")
    send_problem: str = Field("", description="Why what is waiting could not be sent.")
    pace: Literal["quick", "moderate", "slow"] = Field("quick", description="How fast it last answered.")
    asked_at: float = Field(0, description="When one that is not quick was last asked, in Unix time.")
    retry_at: float = Field(0, description="Until when its server has asked to be left alone.")
    secret_name: str = Field("", description="Under which the keyring holds its password.")
    state: Json = Field(default_factory=dict, description="Its connector's own.")

    @property
    def service(self) -> "type[Connector] | None":
        return connectors.service_of(self.target)

    @property
    def connector(self) -> "type[Connector] | None":
        return self.service or (connectors.for_files(self.format) if self.write else None)

    @property
    def is_address(self) -> bool:
        """Whether it is a subscription."""
        return feeds.is_address(self.target) and not self.service

    @property
    def is_remote(self) -> bool:
        return not self.service.is_local if self.service else self.is_address

    @property
    def key(self) -> str:
        return places.digest(self.target)

    @property
    def place(self) -> str:
        return f"url:{self.key}" if self.service or self.is_address else places.of_path(Path(self.target))

    def name(self, language: Language) -> str:
        if self.is_address:
            return say(language, "link.subscription", host=feeds.host_of(self.target))
        return self.target

    def short_name(self, language: Language) -> str:
        """For the middle of a sentence."""
        return self.service.short_name(self.target) if self.service else self.name(language)


def lock_name(user: str, link: StoredLink) -> str:
    return f"link:{link.key}:{user}"


def stamp_prefix(settings: Settings) -> str:
    return f"{_READERS} {settings.zone} "


@contextmanager
def timing(link: StoredLink, rest_seconds: int = 0) -> Iterator[None]:
    """Note how fast a server answers."""
    started = time.monotonic()
    try:
        yield
    finally:
        seconds = time.monotonic() - started
        link.pace = "quick" if seconds < QUICK_SECONDS else "moderate" if seconds < SLOW_SECONDS else "slow"
        link.asked_at = 0 if link.pace == "quick" and not rest_seconds else time.time()


def read_if_changed(link: StoredLink, settings: Settings, now: dt.datetime) -> Source | None:
    """The source, if it has changed. This is the part that may be slow, and it does not touch the store.

    The link's stamp, ETag and pace are brought up to date, to be stored with what is read.
    """
    prefix, known, path = stamp_prefix(settings), link.stamp, Path(link.target)
    if link.is_address:
        feeds.prepare()
        with timing(link):
            etag = link.etag if known.startswith(prefix) else ""
            body, link.etag = feeds.fetch(link.target, etag, link.options.user_agent)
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
