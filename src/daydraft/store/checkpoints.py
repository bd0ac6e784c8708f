"""LangGraph's checkpointer, in the same database as the tasks."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from langgraph.checkpoint.base import BaseCheckpointSaver

from daydraft.store.database import Store


@contextmanager
def open_checkpointer(store: Store) -> Iterator[BaseCheckpointSaver[str]]:
    from langgraph.checkpoint.sqlite import SqliteSaver

    with closing(sqlite3.connect(store.path, timeout=30, check_same_thread=False)) as connection:
        connection.execute("PRAGMA synchronous=NORMAL")
        yield SqliteSaver(connection)
