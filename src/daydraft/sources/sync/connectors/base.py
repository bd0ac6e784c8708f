"""What a connector does. Queueing, merging, retrying and conflicts are the same for all, and not its job.

Its writing methods change nothing: they return a `Write`, which a dry run shows and a sync applies.
A source that cannot be reached raises `DaydraftError`, and what was to be sent keeps waiting.
"""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import BaseModel

from daydraft import keychain
from daydraft.config import Config
from daydraft.domain.models.cards import Card, Locked
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Task
from daydraft.domain.models.timetable import Block
from daydraft.domain.models.values import Json, Language
from daydraft.domain.time.clock import date_of, local
from daydraft.sources.importing import Source
from daydraft.sources.report import Format, say
from daydraft.sources.sync.origins import Origin
from daydraft.store import Records, Store

if TYPE_CHECKING:
    from daydraft.sources.sync.link_model import StoredLink

MIRROR = "mirror"


class StaleError(Exception):
    """The item has changed at the source since it was read. It is read and merged again."""


class RefusedError(Exception):
    """This change can never be written. The user is told, in the words of `unsent.<reason>`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail


@dataclass
class TaskChange:
    """One step of one task, for the source's item that `origin` names."""

    origin: Origin
    task: Task
    """Its status and dates after the step."""
    fields: Json
    """The values of `Connector.writable_fields` to write. None removes one."""
    day: dt.date
    """When it was finished, for a step that finishes it or takes that back."""
    token: str
    """A UUID that stays the same when the step is tried again."""
    repeat: Literal["finish", "unfinish"] | None = None
    """The step finishes one occurrence of a repeat, or takes that back. `fields` is then empty."""
    twin: tuple[int, int] = (0, 1)
    """Its place among the lines of its file that have the same text, and their number."""


@dataclass
class Write:
    apply: Callable[[], str | None]
    """Returns the item's id, if it adds one and the source chooses that."""
    where: str
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    text: str = ""
    """The task's line afterwards, in formats with one task a line."""
    uid: str = ""
    """A new item's id, if it is chosen here. Without one it is recognised by `title`."""
    title: str = ""


class DayPlan(BaseModel):
    date: dt.date
    cards: list[Card]
    """The accepted ones."""
    blocks: list[Block]
    under_way: list[Locked] = []
    """Tasks that have blocks and no card."""
    dismissed: list[Card] = []


@dataclass
class SyncSession:
    """Whose links are being read or written, and when."""

    store: Store
    user: str
    now: dt.datetime
    config: Config
    language: Language = "en"
    allow_removals: bool = False
    """The user has confirmed that the source is meant to have lost many tasks."""

    def reading(self) -> AbstractContextManager[Records]:
        return self.store.reading(self.user)

    @contextmanager
    def writing(self) -> Iterator[Records]:
        with self.store.writing(self.user) as records:
            records.from_source = True
            yield records

    def say(self, key: str, **values: object) -> str:
        return say(self.language, key, **values)

    @cached_property
    def settings(self) -> Settings:
        with self.reading() as records:
            return records.profile(Settings)


class Connector(ABC):
    """It lives for one sync of one link. What it keeps in `link.state` and `mirror` is stored with a read."""

    format: ClassVar[Format]
    is_local: ClassVar[bool] = True
    """It answers at once, so a command waits for it rather than leave it to another process."""
    secret_variable: ClassVar[str] = ""
    extra: ClassVar[tuple[str, str] | None] = None
    """The module that it needs, and the extra that installs it."""
    rest_seconds: ClassVar[int] = 0
    """The least time between two reads for turns other than `plan`."""

    def __init__(self, link: "StoredLink", session: SyncSession) -> None:
        self.link, self.session, self.settings = link, session, session.settings
        self.now = local(session.now, self.settings)
        self.today = date_of(self.now, self.settings)

    @classmethod
    def normalised(cls, target: str) -> str:
        """The target as it is stored and shown, or an error that says how to spell it."""
        return target

    @classmethod
    def short_name(cls, target: str) -> str:
        return cls.__name__

    @classmethod
    def prepare(cls) -> bool:
        """Load its library, so that this does not count as the source's time. False if it is missing."""
        try:
            return cls.extra is None or bool(import_module(cls.extra[0]))
        except ImportError:
            return False

    def require_extra(self) -> None:
        if self.extra and not self.prepare():
            raise DaydraftError.of("invalid_input", "needs_extra", extra=self.extra[1])

    @abstractmethod
    def read(self) -> Source | None:
        """All that the source holds, with `link.stamp` updated; None if the stamp still holds."""

    def writable_fields(self, task: Task) -> Json:
        """Those of the task's fields that the source can hold, as its reader would give them back."""
        return {"due": self.local_day(task.due), "planned_for": task.planned_for}

    @abstractmethod
    def update(self, change: TaskChange) -> Write | None:
        """None if there is nothing to write."""

    @abstractmethod
    def add(self, task: Task, token: str) -> Write:
        """Add the task as an open one. If it is finished, that follows as an update."""

    @abstractmethod
    def remove(self, change: TaskChange) -> Write:
        """Take back an `add`."""

    def publish(self, plan: DayPlan) -> list[Write] | None:
        """Show the day's plan. None to be asked again when the source has changed."""
        return []

    def check_options(self) -> None:
        """Called after the first read, to refuse what the source cannot do."""
        if self.link.blocks or self.link.daily_note or self.link.inbox:
            raise DaydraftError.of("invalid_input", "wrong_link_option")

    def close(self) -> None:  # noqa: B027
        """Close any connection."""

    @cached_property
    def mirror(self) -> Json:
        """A copy of a remote source, so that only what has changed need be fetched."""
        with self.session.reading() as records:
            return records.document(MIRROR, self.link.key) or {}

    @cached_property
    def secret(self) -> str:
        """The keyring's, else the environment's."""
        kept = keychain.read_secret(self.link.secret_name) if self.link.secret_name else None
        if secret := kept or self.session.config.environ.get(self.secret_variable):
            return secret
        raise DaydraftError.of("invalid_input", "needs_secret", variable=self.secret_variable)

    def source(self, read: Callable[..., None]) -> Source:
        """A source whose `read(parsed)` adds its tasks and events."""
        name = self.link.short_name(self.session.language)
        return Source(name, self.link.place, read, linked=True, format=self.format)

    def tags_of(self, task: Task) -> list[str]:
        """A new task gets the link's tag too, or it would not be read back."""
        return list(dict.fromkeys(filter(None, (*task.tags, self.link.options.bare_tag))))

    def to_the_second(self, moment: dt.date | None) -> dt.date | None:
        """As a source that holds times gives it back: midnight reads as a date."""
        if not isinstance(moment, dt.datetime):
            return moment
        wall = local(moment, self.settings).replace(microsecond=0)
        return wall.date() if wall.time() == dt.time() else wall

    def moment_on(self, day: dt.date) -> dt.datetime:
        """When something was finished that day: now, or the day's last minute if it is over."""
        return (
            self.now
            if self.now.date() == day
            else dt.datetime.combine(day, dt.time(23, 59), self.settings.zone)
        )

    def local_day(self, moment: dt.date | None) -> dt.date | None:
        return local(moment, self.settings).date() if isinstance(moment, dt.datetime) else moment
