"""LangGraph's checkpoints, in the same database as the tasks and inside the store's transactions.

LangGraph's own savers read and write them, each time on a connection that the store lends. A draft
keeps its newest checkpoint only: undo lives in the draft, and history in the journal.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import sqlalchemy as sa
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic_core import to_json

from daydraft.store.database import Store
from daydraft.store.faults import decoding

_FORGET = sa.text("DELETE FROM checkpoints WHERE thread_id = :thread")
_FORGET_BLOBS = sa.text("DELETE FROM checkpoint_blobs WHERE thread_id = :thread AND channel <> ALL(:kept)")


class _PlainJson:
    """Whatever the journal has committed must fit a checkpoint, and msgpack takes less than JSON does."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return "json", to_json(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return json.loads(data[1])


_PLAIN_JSON = _PlainJson()


class TurnCheckpointer(BaseCheckpointSaver[int]):
    """The checkpointer of one turn. It holds in memory what the graph puts, until `Checkpoints.save`."""

    def __init__(self, stored: CheckpointTuple | None) -> None:
        super().__init__()
        self.latest = stored
        self.stored_versions = dict(stored.checkpoint["channel_versions"]) if stored else {}

    @property
    def values(self) -> dict[str, Any]:
        return self.latest.checkpoint["channel_values"] if self.latest else {}

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self.latest

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        place = _place(config["configurable"]["thread_id"])
        place["configurable"]["checkpoint_id"] = checkpoint["id"]
        self.latest = CheckpointTuple(place, checkpoint, metadata, pending_writes=[])
        return place

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """These serve to resume a run that broke off, and a turn is never resumed."""


class Checkpoints:
    def __init__(self, store: Store, channels: Collection[str]) -> None:
        """Only the values of `channels` are stored: the others belong to a single turn."""
        self._store, self._channels = store, channels
        _set_up(store)

    def load(self, connection: sa.Connection, thread_id: str) -> TurnCheckpointer:
        with decoding("this draft"):
            return TurnCheckpointer(_saver(connection).get_tuple(_place(thread_id)))

    def save(self, connection: sa.Connection, held: TurnCheckpointer) -> None:
        """Replace the stored checkpoint. This must come last: SQLite's saver commits the transaction."""
        assert held.latest
        thread_id, checkpoint = held.latest.config["configurable"]["thread_id"], held.latest.checkpoint.copy()
        checkpoint["channel_values"] = {n: held.values[n] for n in self._channels if n in held.values}
        versions = checkpoint["channel_versions"]
        same = [n for n in checkpoint["channel_values"] if versions.get(n) == held.stored_versions.get(n)]
        self.forget(connection, thread_id, but=same)
        new: ChannelVersions = {n: str(versions[n]) for n in checkpoint["channel_values"] if n not in same}
        _saver(connection).put(_place(thread_id), checkpoint, held.latest.metadata, new)
        held.stored_versions = dict(versions)

    def forget(self, connection: sa.Connection, thread_id: str, but: Sequence[str] = ()) -> None:
        """PostgreSQL's saver stores each channel apart, so that those in `but` need not be written again."""
        connection.execute(_FORGET, {"thread": thread_id})
        if self._store.is_postgres:
            connection.execute(_FORGET_BLOBS, {"thread": thread_id, "kept": list(but)})


@contextmanager
def open_checkpointer(store: Store) -> Iterator[BaseCheckpointSaver[str]]:
    """LangGraph's saver as it comes, which keeps every step: for a graph that resumes where it stopped."""
    _set_up(store)
    with store.connection() as connection:
        saver = _saver(connection, JsonPlusSerializer(allowed_msgpack_modules=None))
        # The saver has the connection to itself, and it does not go back to the pool.
        connection.detach()
        if not store.is_postgres:
            saver.conn.isolation_level = "IMMEDIATE"
            saver.conn.execute("PRAGMA synchronous=FULL")
        yield saver


def _set_up(store: Store) -> None:
    # PostgreSQL builds the indexes concurrently, which waits for every open transaction: a second
    # process that waited inside one would deadlock with the first.
    alone = store.locked("checkpoint tables") if store.is_postgres else nullcontext()
    with alone, store.connection() as connection:
        _saver(connection, is_setup=False).setup()


def _saver(connection: sa.Connection, serde: SerializerProtocol = _PLAIN_JSON, is_setup: bool = True) -> Any:
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "postgresql":
        from langgraph.checkpoint.postgres import PostgresSaver

        return PostgresSaver(driver, serde=serde)
    from langgraph.checkpoint.sqlite import SqliteSaver

    saver = SqliteSaver(driver, serde=serde)
    saver.is_setup = is_setup
    return saver


def _place(thread_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}
