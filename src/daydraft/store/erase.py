"""Deleting all that is stored about one user."""

import shutil
from pathlib import Path

import sqlalchemy as sa

from daydraft.store import checkpoints, runs
from daydraft.store.database import Store
from daydraft.store.tables import drafts, metadata


def erase_user(store: Store, user: str, data_dir: Path) -> None:
    """Delete the user's rows from every table, and the checkpoints of their drafts and runs."""
    with store.reading(user) as records:
        run_ids = list(records.documents(runs.RUNS))
    with checkpoints.open_checkpointer(store) as saver:
        for run_id in run_ids:
            saver.delete_thread(runs.run_thread(user, run_id))
            shutil.rmtree(
                runs.journal_folder(store, data_dir) / runs.journal_name(run_id), ignore_errors=True
            )
    with store.transaction(lock=f"user:{user}") as connection:
        for thread in connection.scalars(sa.select(drafts.c.thread_id).where(drafts.c.user_id == user)).all():
            checkpoints.forget(connection, thread)
        for table in metadata.tables.values():
            connection.execute(table.delete().where(table.c.user_id == user))
    if not store.is_postgres:
        # Deleted text stays in the file's free pages, and in its log, until they are rewritten.
        with store.connection() as connection:
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
