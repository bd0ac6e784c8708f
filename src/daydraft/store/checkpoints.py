"""LangGraph's checkpoints, in the same database as the tasks and inside the store's transactions.

LangGraph's own savers read and write them, each time on a connection that the store lends. A draft
keeps its newest checkpoint only: undo lives in the draft, and history in the journal.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sa
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    empty_checkpoint,
)
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic_core import to_json

from daydraft.store.database import Store
from daydraft.store.faults import decoding

_FORGET = sa.text("DELETE FROM checkpoints WHERE thread_id = :thread")
_FORGET_BLOBS = sa.text("DELETE FROM checkpoint_blobs WHERE thread_id = :thread AND channel <> ALL(:kept)")


class _PlainJson:
    """Msgpack refuses some values that JSON takes, such as very large integers."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return "json", to_json(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return json.loads(data[1])


_PLAIN_JSON = _PlainJson()
_METADATA = CheckpointMetadata(source="loop", step=0, parents={})


class TurnCheckpointer(BaseCheckpointSaver[int]):
    """Gives one turn its draft. The graph's own saves are dropped: `emit_cards` commits with `save`."""

    def __init__(self, connection: sa.Connection, thread_id: str) -> None:
        super().__init__()
        self.thread_id = thread_id
        with decoding("this draft"):
            self.stored: CheckpointTuple | None = _saver(connection).get_tuple(_config(thread_id))
        self._checkpoint = self.stored.checkpoint if self.stored else empty_checkpoint()
        self.values = self._checkpoint["channel_values"]
        self._stored_values = dict(self.values)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        latest = self._with(self.values, self._checkpoint["channel_versions"])
        return CheckpointTuple(_config(self.thread_id), latest, _METADATA, pending_writes=[])

    def put(self, config: RunnableConfig, *_: Any, **__: Any) -> RunnableConfig:
        return config

    def put_writes(self, *_: Any, **__: Any) -> None:
        """These serve to resume a run that broke off, and a turn is never resumed."""

    def save(self, connection: sa.Connection, updates: dict[str, Any]) -> None:
        """Replace the stored checkpoint, in the transaction that is open on `connection`."""
        values, old = self.values | updates, self._checkpoint["channel_versions"]
        same = [name for name in self._stored_values if values[name] is self._stored_values[name]]
        new: ChannelVersions = {name: int(old.get(name, 0)) + 1 for name in values if name not in same}
        forget(connection, self.thread_id, but=same)
        checkpoint = self._with(values, old | new)
        _saver(connection).put(_config(self.thread_id), checkpoint, _METADATA, {n: str(new[n]) for n in new})

    @staticmethod
    def _with(values: dict[str, Any], versions: ChannelVersions) -> Checkpoint:
        checkpoint = empty_checkpoint()
        checkpoint["channel_values"] = dict(values)
        checkpoint["channel_versions"] = {name: versions.get(name, 1) for name in values}
        return checkpoint


def forget(connection: sa.Connection, thread_id: str, but: Sequence[str] = ()) -> None:
    """PostgreSQL's saver stores each channel apart, so that those in `but` need not be written again."""
    connection.execute(_FORGET, {"thread": thread_id})
    if connection.dialect.name == "postgresql":
        connection.execute(_FORGET_BLOBS, {"thread": thread_id, "kept": list(but)})


@contextmanager
def open_checkpointer(store: Store) -> Iterator[BaseCheckpointSaver[str]]:
    """LangGraph's saver as it comes, which keeps every step: for a graph that resumes where it stopped."""
    create_tables(store)
    with store.connection() as connection:
        saver = _saver(connection, JsonPlusSerializer(allowed_msgpack_modules=None))
        # The saver has the connection to itself, and it does not go back to the pool.
        connection.detach()
        if not store.is_postgres:
            saver.conn.isolation_level = "IMMEDIATE"
            saver.conn.execute("PRAGMA synchronous=FULL")
        yield saver


def create_tables(store: Store) -> None:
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

    if driver.in_transaction:
        # The saver would commit after each write, and that is for the transaction's owner to do.
        driver = SimpleNamespace(cursor=driver.cursor, commit=lambda: None)
    saver = SqliteSaver(driver, serde=serde)
    saver.is_setup = is_setup
    return saver


def _config(thread_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}
