"""Internal: tables, migrations and queries, for SQLite and PostgreSQL."""

from daydraft.store.changelog import Cause
from daydraft.store.database import Store
from daydraft.store.records import Records

__all__ = ["Cause", "Records", "Store"]
