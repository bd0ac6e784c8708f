"""Which stored task or event each item of a source became, and what the source last said of it."""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.context import Context
from daydraft.domain.models.tasks import Event, Task
from daydraft.domain.models.values import Date, Id, Json
from daydraft.domain.text.topics import identity
from daydraft.sources import places
from daydraft.sources.parsing.parsed import ParsedItem
from daydraft.sources.parsing.titles import bare_title
from daydraft.sources.report import Format
from daydraft.store import Records
from daydraft.store.faults import decoding

KIND = "origin"
_MOST_COMPARISONS = 10_000
_UNIQUE = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-z]{0,19}\d)[0-9a-z]{18}", re.I)


class Origin(BaseModel):
    """`seen` is the base of the three-way merge."""

    id: Id = Field(description="Of the stored task or event.")
    kind: Literal["task", "event"] = "task"
    format: Format
    uid: str = ""
    name: str = Field(description="The title without case.")
    scope: str = ""
    relative: str = ""
    places: list[str] = Field(default_factory=list, description="The files that hold it.")
    seen: Json = Field(default_factory=dict, description="A task's values at the source when last read.")
    gone: Date | None = Field(None, description="When it was removed from the source.")
    file: str = Field("", description="The path of the file that holds its line.")
    text: str = Field("", description="That line as last read, in formats with one task a line.")
    routine: bool = Field(False, description="A line that daily notes hold anew each day.")
    restored: bool = Field(False, description="It came from an export.")
    added: bool = Field(False, description="Daydraft added it at the source, and so may take that back.")

    @property
    def key(self) -> str:
        return f"{self.format}:{self.kind}:{self.id}"


def name_of(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title).casefold().split())


def values_of(record: Task | Event) -> Json:
    """The values to remember. Events are never edited here, so theirs are not needed."""
    return (
        {}
        if isinstance(record, Event)
        else record.model_dump(mode="json", exclude_defaults=True, exclude={"id"})
    )


def origin_of(item: ParsedItem, format_: Format) -> Origin:
    """The origin of an item that has no stored id yet."""
    return Origin(
        id="-",
        kind=item.kind,
        format=format_,
        uid=item.uid,
        name=name_of(item.record.title),
        scope=item.scope,
        relative=item.relative,
        seen=values_of(item.record),
        text=item.text,
        routine=item.routine,
    )


def load(records: Records) -> list[Origin]:
    return records.models(KIND, Origin)


def held_by(records: Records, place: str) -> list[Origin]:
    """Those that the place still holds."""
    return [origin for origin in load(records) if place in origin.places and not origin.gone]


def of_tasks(records: Records, format_: Format, task_ids: Iterable[str]) -> dict[str, Origin]:
    """By task id, the origins that these tasks have in this format."""
    rows = records.rows(KIND, [f"{format_}:task:{id_}" for id_ in task_ids])
    with decoding("a stored Origin"):
        found = [Origin.model_validate_json(text) for text, _ in rows.values()]
    return {origin.id: origin for origin in found}


def remove_events(records: Records, gone: set[str]) -> None:
    """Delete the events that only these places hold."""
    events = [
        origin for origin in load(records) if origin.kind == "event" and gone.intersection(origin.places)
    ]
    for origin in events:
        origin.places = [place for place in origin.places if place not in gone]
    unheld = [origin for origin in events if not origin.places]
    records.put_documents(KIND, {origin.key: origin for origin in events if origin.places})
    records.delete_documents(KIND, [origin.key for origin in unheld])
    records.delete_documents("event", [origin.id for origin in unheld])


def implied_by(context: Context) -> dict[tuple[str, str], Json]:
    """By kind and id, the fields of an origin that an export leaves out because its record says them."""
    records: list[Task | Event] = [*context.tasks, *context.events]
    return {
        ("task" if isinstance(r, Task) else "event", r.id): {"name": name_of(r.title), "seen": values_of(r)}
        for r in records
        if r.id
    }


class OriginIndex:
    """Matches the items of one file with the stored origins of its format."""

    def __init__(self, origins: list[Origin], place: str, incoming: list[Origin], *, linked: bool) -> None:
        self.origins = origins
        self.by_place: dict[str, list[Origin]] = defaultdict(list)
        for origin in origins:
            for holder in origin.places:
                self.by_place[holder].append(origin)
        self.place = place
        self.copies: list[str] = []
        self.left_behind = 0
        """How many open things a similar file held that this one lacks."""
        self._detect_copies(incoming, linked)
        live = [origin for origin in self.by_place[self.place] if not origin.gone]
        self._shared = Counter(holder for origin in live for holder in origin.places)
        self._sizes = {holder: sum(not o.gone for o in held) for holder, held in self.by_place.items()}

    def match(self, incoming: list[Origin]) -> list[Origin | None]:
        """The known origin of each arrival. Each is used once, by the closest arrival."""
        matched: list[Origin | None] = [None] * len(incoming)
        used: set[int] = set()

        def pair(pool: Iterable[Origin], key_of: Callable[[Origin], Hashable]) -> None:
            waiting = [i for i, origin in enumerate(matched) if origin is None]
            queues: dict[Hashable, deque[Origin]] = defaultdict(deque)
            for origin in pool if waiting else ():
                if id(origin) not in used and (value := key_of(origin)):
                    queues[origin.kind, value].append(origin)
            for i in waiting if queues else ():
                if queue := queues.get((incoming[i].kind, key_of(incoming[i]))):
                    matched[i] = queue.popleft()
                    used.add(id(matched[i]))

        pair(self.origins, lambda o: is_unique(o) and (o.uid, o.name))
        pair(self.origins, lambda o: is_unique(o) and o.uid)
        for holder in (self.place, *self.copies):
            pool = self.by_place[holder]
            if pool and pool[0].format == "markdown":
                # Of a line's copies in daily notes, the latest goes on.
                pool = sorted(pool, key=lambda origin: origin.scope, reverse=True)
            pool = sorted(pool, key=lambda origin: bool(origin.gone))
            for key_of in _MATCH_KEYS:
                pair(pool, key_of)
        pair(self.by_place[self.place], lambda o: o.uid)
        pair(self.origins, lambda o: o.format == "ics" and len(o.uid) >= 8 and (o.uid, o.name))
        unmatched = [i for i, origin in enumerate(matched) if origin is None]
        missing = [
            origin for origin in self.by_place[self.place] if id(origin) not in used and not origin.gone
        ]
        if len(unmatched) * len(missing) <= _MOST_COMPARISONS:
            pairs = [(i, old) for i in unmatched for old in missing if _is_reworded(old, incoming[i])]
            claims = Counter(key for i, old in pairs for key in (i, old.key))
            for i, old in pairs:
                if claims[i] == claims[old.key] == 1:
                    matched[i] = old
        return matched

    def may_close(self, origin: Origin) -> bool:
        """Not if a larger file holds it too: this one may be a filtered export of that."""
        return all(2 * self._shared[holder] > self._sizes.get(holder, 0) for holder in origin.places)

    def _detect_copies(self, incoming: list[Origin], linked: bool) -> None:
        """Find files with mostly the same items; treat a moved file as the same source."""
        prints = {_fingerprint(new) for new in incoming if new.scope != CANCELLED}
        cancelled = {new.uid for new in incoming if new.scope == CANCELLED}
        ranked = []
        for holder, held in self.by_place.items():
            theirs = {
                _fingerprint(origin) for origin in held if not origin.gone and origin.uid not in cancelled
            }
            shared, (small, large) = len(prints & theirs), sorted((len(prints), len(theirs)))
            alike = 2 * shared > large or (2 * shared > small and shared >= 3)
            alike = alike or (shared == small > 0 and 2 * shared >= large)
            alike = alike or (not theirs and any(origin.uid in cancelled for origin in held))
            nested = places.is_inside(holder, self.place) or places.is_inside(self.place, holder)
            if holder != self.place and (alike or nested):
                ranked.append(
                    (shared, holder, alike and not nested, 2 * shared > large, len(theirs) - shared)
                )
        ranked.sort(reverse=True)
        self.copies = [holder for _, holder, *_ in ranked]
        if self.by_place.get(self.place):
            return
        for _, holder, alike, mostly_same, lacking in ranked:
            if alike and self._replaces(holder, mostly_same, linked):
                self.copies.remove(holder)
                self.by_place[self.place] = self.by_place.pop(holder)
                for origin in self.by_place[self.place]:
                    origin.places = [self.place if name == holder else name for name in origin.places]
                self.left_behind = 0
                return
            self.left_behind = self.left_behind or (lacking if mostly_same and alike else 0)

    def _replaces(self, holder: str, mostly_same: bool, linked: bool) -> bool:
        same_name = places.name_of(holder) == places.name_of(self.place)
        if places.is_upload(self.place):
            return places.is_upload(holder) and (
                same_name or (mostly_same and places.is_later_download(self.place, holder))
            )
        if places.is_missing(holder) or (linked and places.is_upload(holder)):
            return mostly_same or same_name
        return mostly_same and places.is_later_download(self.place, holder)


CANCELLED = "cancelled"
"""The scope of an event that takes no time any more."""


def is_unique(origin: Origin) -> bool:
    """Whether its id is random enough to mean the same in any file. Many calendars count from 0."""
    return origin.format in ("taskwarrior", "ics") and bool(_UNIQUE.search(origin.uid))


def _fingerprint(origin: Origin) -> Hashable:
    if origin.format == "markdown" and origin.kind == "task":
        # A line's scope is the daily note that it has reached.
        return bare_title(origin.name)
    return origin.uid if is_unique(origin) else (origin.name, origin.scope)


def _values(origin: Origin, *without: str) -> str:
    return repr([pair for pair in origin.seen.items() if pair[0] not in ("depends_on", "parent", *without)])


def _is_reworded(old: Origin, new: Origin) -> bool:
    """Words were only added or only removed, and all else stands. "Chapter 5" is not "Chapter 4" reworded."""
    if old.kind != "task" or new.kind != "task" or is_unique(old) or old.scope != new.scope:
        return False
    shorter, longer = sorted((set(identity(side.name).split()) for side in (old, new)), key=len)
    alike = shorter <= longer and len(shorter) >= max(3, 0.6 * len(longer))
    no_new_number = not any(letter.isdigit() for word in longer - shorter for letter in word)
    return alike and no_new_number and _values(old, "title") == _values(new, "title")


def _by_title(*details: Callable[[Origin], Hashable]) -> Callable[[Origin], Hashable]:
    def key_of(origin: Origin) -> Hashable:
        # A new task with an old title is a new task where ids say so. Calendars' feeds may make ids afresh.
        if origin.kind == "task" and is_unique(origin):
            return None
        return (origin.name, *(detail(origin) for detail in details))

    return key_of


_MATCH_KEYS = (
    lambda o: o.uid and (o.uid, o.name, o.scope, _values(o)),
    lambda o: o.uid and o.format in ("taskwarrior", "ics", "markdown", "todoist") and (o.uid, o.name),
    _by_title(lambda o: o.scope, _values),
    _by_title(lambda o: o.scope, lambda o: _values(o, "status", "completed_on", "priority")),
    _by_title(lambda o: o.scope, lambda o: o.seen.get("project"), lambda o: o.seen.get("status")),
    _by_title(lambda o: o.scope),
    lambda o: o.format == "markdown" and o.kind == "task" and (bare_title(o.name), o.scope),
    lambda o: o.kind == "task" and not is_unique(o) and o.name,
    lambda o: o.format == "markdown" and o.kind == "task" and bare_title(o.name),
)
"""Keys to match items by, from the strictest to the loosest."""
