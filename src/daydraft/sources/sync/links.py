"""The files, folders, calendars and services that a user follows. `refresh` keeps them in step."""

import datetime as dt
import os
import uuid
from contextlib import ExitStack, closing
from typing import Literal

from pydantic import BaseModel, Field

from daydraft import keychain
from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Language, compact
from daydraft.domain.time.clock import local
from daydraft.sources import places
from daydraft.sources.importing import Source, import_sources
from daydraft.sources.report import MAX_LISTED, Format, ImportOptions, ImportReport, ProgressCallback, Touched
from daydraft.sources.sync import connectors, feeds, origins, pending
from daydraft.sources.sync.conflicts import KIND as CONFLICTS
from daydraft.sources.sync.conflicts import Conflict, conflicts_of
from daydraft.sources.sync.connectors.base import MIRROR, Connector, SyncSession
from daydraft.sources.sync.exchange import Exchange, save_mirror
from daydraft.sources.sync.link_model import KIND, StoredLink, WriteOptions, lock_name, read_if_changed
from daydraft.sources.sync.sending import Sent
from daydraft.sources.sync.threeway import is_finished_here
from daydraft.store import Cause, Records, Store, outbox


class Link(BaseModel):
    """A link as it may be shown: of a subscription's address, only the host."""

    number: int
    name: str
    format: Format
    read_on: dt.date
    write: bool = False
    new_tasks: bool = Field(False, description="Tasks that are added here go to it.")
    daily_note: bool = Field(False, description="It gets the day's plan.")
    blocks: bool = Field(False, description="It gets the accepted blocks.")
    state: Literal["in_step", "waiting", "conflict", "failing"] = Field(
        "in_step", description="The last of these that applies."
    )
    waiting: int = Field(0, description="Tasks and days that have not been sent yet.")
    error: str | None = Field(None, description="Why it could not be read or written the last time.")
    conflicts: list[Conflict] = Field(default_factory=list)
    finished_here: list[Touched] = Field(default_factory=list, description="And still open at the source.")


class SyncedLink(Link):
    sent: list[Sent] = Field(default_factory=list)
    received: list[Touched] = Field(default_factory=list)


class SyncReport(BaseModel):
    dry_run: bool
    links: list[SyncedLink]


def add(
    store: Store,
    user: str,
    targets: list[str],
    *,
    now: dt.datetime,
    options: ImportOptions | None = None,
    progress: ProgressCallback | None = None,
    writing: WriteOptions | None = None,
    config: Config | None = None,
    secrets: dict[str, str] | None = None,
) -> ImportReport:
    """Read sources and remember them, all or none. It opens any path or address: for the local user only.

    `secrets` are by target, and go to the keyring once the source has taken them.
    """
    options, writing = options or ImportOptions(), writing or WriteOptions()
    _check(writing, targets)
    session = SyncSession(store, user, now, config or Config.from_env(), options.language or "en")
    links = [StoredLink(target=normalised(target), options=options, **dict(writing)) for target in targets]
    known = {link.key: link for link in load(store, user)}
    for link in links:
        if (old := known.get(link.key)) and old.write:
            # A task that was added there and not yet read back would otherwise count as new.
            Exchange(session, old).run()
        link.secret_name = old.secret_name if old else ""
    with ExitStack() as stack:
        for link in sorted(
            {link.key: link for link in links if link.key in known}.values(), key=lambda x: x.key
        ):
            stack.enter_context(store.locked(lock_name(user, link)))
        typed = {normalised(target): secret for target, secret in (secrets or {}).items()}
        read = [_first_read(link, session, typed.get(link.target), stack) for link in links]

        def remember(records: Records, report: ImportReport) -> None:
            formats = {file.name: file.format for file in report.files}
            for link, (source, connector) in zip(links, read, strict=True):
                link.format, link.read_at = formats[source.name], source.place
                link.read_on = local(now, session.settings).date()
                if link.write and not link.connector:
                    raise DaydraftError("invalid_input", session.say("link.cannot_write", name=source.name))
                if kind := link.connector:
                    (connector or kind(link, session)).check_options()
                if connector:
                    save_mirror(records, connector)
                _store(records, link)
            for link in links:
                if link.target in typed:
                    link.secret_name = link.secret_name or f"link {uuid.uuid4().hex}"
                    keychain.save_secret(link.secret_name, typed[link.target])
                    records.put_documents(KIND, {link.key: link})

        sources = [source for source, _ in read]
        return import_sources(
            store, user, sources, now=now, options=options, progress=progress, then=remember, action="link"
        )


def sync(session: SyncSession, *, dry_run: bool = False) -> SyncReport:
    """Send what is waiting and read every link again, one after the other."""
    exchanges = [Exchange(session, link) for link in load(session.store, session.user)]
    for exchange in exchanges:
        exchange.run(dry_run=dry_run)
    shown, stored = [], [exchange.link for exchange in exchanges]
    for link, exchange in zip(
        _shown(session.store, session.user, stored, session.language), exchanges, strict=True
    ):
        if dry_run:
            link.conflicts = exchange.conflicts
            link.state = _state(link)
        received = [touched for report in exchange.reports for touched in report.changes][:MAX_LISTED]
        shown.append(SyncedLink(**dict(link), sent=exchange.sent, received=received))
    return SyncReport(dry_run=dry_run, links=shown)


def listed(store: Store, user: str, language: Language = "en", *, brief: bool = False) -> list[Link]:
    """With `brief`, no `finished_here`, which takes reading every task."""
    return _shown(store, user, load(store, user), language, brief=brief)


def _shown(
    store: Store, user: str, stored: list[StoredLink], language: Language, *, brief: bool = True
) -> list[Link]:
    with store.reading(user) as records:
        finished, waiting = [] if brief or not stored else _finished_here(records), outbox.waiting(records)
        queued, links = set(records.document_ids(outbox.TASKS)), []
        for number, link in enumerate(stored, 1):
            place = link.place
            own = [here for origin, here in finished if place in origin.places and origin.id not in queued]
            shown = link.model_dump(
                include={"format", "read_on", "write", "new_tasks", "daily_note", "blocks"}
            )
            one = Link(number=number, name=link.name(language), finished_here=own[:MAX_LISTED], **shown)
            one.waiting, one.error = waiting[link.key], link.problem or link.send_problem or None
            one.conflicts = conflicts_of(records, link, language) if link.write else []
            one.state = _state(one)
            links.append(one)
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
        for kind in (KIND, MIRROR):
            records.delete_documents(kind, chosen)
        for key in chosen:
            _forget_queue(records, key)
    forget_secrets(list(chosen.values()))
    return [link.name(language) for link in chosen.values()]


def forget_secrets(links: list[StoredLink]) -> None:
    for link in links:
        if link.secret_name:
            keychain.delete_secret(link.secret_name)


def load(store: Store, user: str) -> list[StoredLink]:
    with store.reading(user) as records:
        return records.models(KIND, StoredLink)


def normalised(given: str) -> str:
    if places.printable(given) != given:
        raise DaydraftError("invalid_input", "A linked path or address must be UTF-8.")
    if service := connectors.service_of(given):
        return service.normalised(given.strip())
    if feeds.is_address(given):
        return feeds.normalised(given)
    # Not resolved, so that a symbolic link may be pointed elsewhere later.
    return os.path.abspath(os.path.expanduser(given))  # noqa: PTH100, PTH111


def _check(writing: WriteOptions, targets: list[str]) -> None:
    if not writing.write and writing != WriteOptions():
        raise DaydraftError.of("invalid_input", "needs_write")
    if (writing.new_tasks or writing.blocks) and len(targets) > 1:
        raise DaydraftError.of("invalid_input", "one_source")


def _first_read(
    link: StoredLink, session: SyncSession, secret: str | None, stack: ExitStack
) -> tuple[Source, Connector | None]:
    connector = stack.enter_context(closing(link.service(link, session))) if link.service else None
    if connector:
        connector.mirror = {}
    if connector and secret:
        connector.secret = secret
    source = connector.read() if connector else read_if_changed(link, session.settings, session.now)
    assert source  # a new link has no stamp that could still hold
    return source, connector


def _store(records: Records, link: StoredLink) -> None:
    stored = {one.key: one for one in records.models(KIND, StoredLink)}
    if not (link.write and link.key in stored and stored[link.key].write):
        _forget_queue(records, link.key)
        if link.write:
            _queue_finished(records, link)
    for name in (name for name in ("new_tasks", "blocks") if getattr(link, name)):
        for other in stored.values():
            setattr(other, name, False)
    records.put_documents(KIND, stored | {link.key: link})


def _queue_finished(records: Records, link: StoredLink) -> None:
    """What was finished here while the link was read-only need not be ticked a second time."""
    for origin, _ in _finished_here(records):
        task = records.task(origin.id)
        if task and link.place in origin.places and (task.is_open or task.status == "completed"):
            there, here = outbox.state_of(origin.seen), outbox.state_of(compact(task))
            before = (
                there
                if task.repeat
                else {k: v for k, v in here.items() if k not in ("status", "completed_on")}
            )
            entry = pending.Entry(link=link.key, title=task.title, states=[before, here])
            entry.base, entry.uid = origin.seen, origin.uid
            pending.save(records, task.id, entry)


def _forget_queue(records: Records, key: str) -> None:
    for kind in (outbox.TASKS, outbox.DAYS, CONFLICTS):
        records.delete_documents(
            kind, [id_ for id_, one in records.documents(kind).items() if one["link"] == key]
        )


def _finished_here(records: Records) -> list[tuple[origins.Origin, Touched]]:
    known = [origin for origin in origins.load(records) if origin.kind == "task" and not origin.gone]
    tasks = records.tasks_by_id(origin.id for origin in known)
    return [
        (origin, Touched(id=origin.id, title=tasks[origin.id].title, change="finished_here"))
        for origin in known
        if origin.id in tasks and is_finished_here(tasks[origin.id], origin.seen)
    ]


def _state(link: Link) -> Literal["in_step", "waiting", "conflict", "failing"]:
    return (
        "failing"
        if link.error
        else "conflict"
        if link.conflicts
        else "waiting"
        if link.waiting
        else "in_step"
    )


def _find(stored: list[StoredLink], name: str) -> StoredLink:
    for number, link in enumerate(stored, 1):
        if name == str(number) or normalised(name) == link.target:
            return link
    raise DaydraftError.of(
        "not_found", "no_link_at_address" if feeds.is_address(name) else "no_link", name=name
    )
