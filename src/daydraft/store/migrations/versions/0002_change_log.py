"""Format 2: a log of changes, and a turn's checkpoint in the turn's own transaction."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # A turn that was committed without its checkpoint waits as a document until its draft is next opened.
    op.execute(
        "INSERT INTO documents (user_id, kind, id, position, data) "
        "SELECT user_id, 'pending', thread_id, touched, pending FROM drafts WHERE pending IS NOT NULL"
    )
    op.drop_column("drafts", "pending")
    op.create_table(
        "changes",
        sa.Column("user_id", sa.String, primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("action", sa.String),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("request_id", sa.String),
        sa.Column("thread_id", sa.String),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
    )
