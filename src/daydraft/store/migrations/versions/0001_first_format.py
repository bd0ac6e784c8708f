"""The first stored format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _keys(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, primary_key=True) for name in names]


def _strings(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, nullable=False) for name in names]


def _data() -> sa.Column[str]:
    return sa.Column("data", sa.Text, nullable=False)


def upgrade() -> None:
    op.create_table(
        "tasks",
        *_keys("user_id", "id"),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False),
        _data(),
    )
    op.create_index("tasks_in_order", "tasks", ["user_id", "position"])
    op.create_table(
        "documents",
        *_keys("user_id", "kind", "id"),
        sa.Column("position", sa.BigInteger, nullable=False),
        _data(),
    )
    op.create_table("outcomes", *_keys("user_id", "date", "key"), _data())
    op.create_table(
        "drafts",
        *_keys("thread_id"),
        *_strings("user_id", "session_id", "date"),
        sa.Column("inline", sa.Boolean, nullable=False),
        sa.Column("serial", sa.Integer, nullable=False),
        sa.Column("touched", sa.BigInteger, nullable=False),
        sa.Column("pending", sa.Text),
    )
    op.create_index("drafts_of_a_day", "drafts", ["user_id", "date", "touched"])
    op.create_index("drafts_by_age", "drafts", ["touched"])
    op.create_table("requests", *_keys("user_id", "id", "thread_id"))
    op.create_table(
        "turns",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        *_strings("user_id", "thread_id", "request_id"),
        _data(),
    )
    op.create_index("turns_of_a_draft", "turns", ["thread_id", "request_id"])
    op.create_index("turns_of_a_user", "turns", ["user_id", "id"])
    op.create_table("tokens", *_keys("digest"), *_strings("user_id", "label", "created"))
