"""The tables. Values are JSON text, with columns only for what queries filter on."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, String, Table, Text

metadata = MetaData()

tasks = Table(
    "tasks",
    metadata,
    Column("user_id", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("position", BigInteger, nullable=False),
    Column("open", Boolean, nullable=False),
    Column("data", Text, nullable=False),
    Index("tasks_in_order", "user_id", "position"),
)

documents = Table(
    "documents",
    metadata,
    Column("user_id", String, primary_key=True),
    Column("kind", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("position", BigInteger, nullable=False),
    Column("data", Text, nullable=False),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("user_id", String, primary_key=True),
    Column("date", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("data", Text, nullable=False),
)

drafts = Table(
    "drafts",
    metadata,
    Column("thread_id", String, primary_key=True),
    Column("user_id", String, nullable=False),
    Column("session_id", String, nullable=False),
    Column("date", String, nullable=False),
    Column("inline", Boolean, nullable=False),
    Column("serial", Integer, nullable=False),
    Column("touched", BigInteger, nullable=False),
    Index("drafts_of_a_day", "user_id", "date", "touched"),
    Index("drafts_by_age", "touched"),
)

requests = Table(
    "requests",
    metadata,
    Column("user_id", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("thread_id", String, primary_key=True),
)

turns = Table(
    "turns",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("user_id", String, nullable=False),
    Column("thread_id", String, nullable=False),
    Column("request_id", String, nullable=False),
    Column("data", Text, nullable=False),
    Index("turns_of_a_draft", "thread_id", "request_id"),
    Index("turns_of_a_user", "user_id", "id"),
)

changes = Table(
    "changes",
    metadata,
    Column("user_id", String, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("action", String),
    Column("subject", String, nullable=False),
    Column("request_id", String),
    Column("thread_id", String),
    Column("undone", Boolean, nullable=False),
    Column("data", Text, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", String, primary_key=True),
    Column("user_id", String, nullable=False),
    Column("label", String, nullable=False),
    Column("created", String, nullable=False),
)
