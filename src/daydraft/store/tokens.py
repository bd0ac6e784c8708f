"""Access tokens for the HTTP API. Only their digests are stored."""

import datetime as dt
import hashlib
import secrets
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Id, Text
from daydraft.store.database import Store
from daydraft.store.tables import tokens

PERMISSION = "daydraft:own-data"
"""What a token grants on a LangGraph server."""
_ID_LENGTH = 12


class Token(BaseModel):
    """What can be said of a token without giving it away."""

    id: str
    user: Id
    label: Text
    created: dt.datetime


def create(store: Store, user: str, label: str = "") -> tuple[Token, str]:
    """A new token and its secret, which cannot be recovered later."""
    secret = f"dd_{secrets.token_urlsafe(32)}"
    digest = _digest(secret)
    created = dt.datetime.now(dt.UTC)
    token = Token(id=digest[:_ID_LENGTH], user=user, label=label, created=created)
    with store.transaction(lock="tokens") as connection:
        row = {"digest": digest, "user_id": token.user, "label": label, "created": created.isoformat()}
        connection.execute(tokens.insert(), row)
    return token, secret


def listed(store: Store) -> list[Token]:
    """Every user's tokens, oldest first."""
    with store.transaction() as connection:
        rows = connection.execute(tokens.select().order_by(tokens.c.created)).all()
    return [Token(id=r.digest[:_ID_LENGTH], user=r.user_id, label=r.label, created=r.created) for r in rows]


def revoke(store: Store, token_id: str) -> Token:
    found = next((token for token in listed(store) if token.id == token_id), None)
    if found is None:
        raise DaydraftError.of("not_found", "no_token")
    with store.transaction(lock="tokens") as connection:
        connection.execute(tokens.delete().where(tokens.c.digest.startswith(found.id)))
    return found


def user_of(store: Store, secret: str) -> str | None:
    with store.transaction() as connection:
        user: str | None = connection.scalar(
            sa.select(tokens.c.user_id).where(tokens.c.digest == _digest(secret))
        )
    return user


def user_of_header(store: Store, authorization: str) -> str | None:
    """The user of an `Authorization: Bearer <token>` header."""
    scheme, _, secret = authorization.partition(" ")
    return user_of(store, secret.strip()) if scheme.lower() == "bearer" else None


def signed_in_user(configurable: Mapping[str, Any]) -> str | None:
    """The user whose token started this run on a LangGraph server. The server sets these keys itself."""
    if PERMISSION in (configurable.get("langgraph_auth_permissions") or ()):
        return str(configurable["langgraph_auth_user_id"])
    return None


def _digest(secret: str) -> str:
    # A secret is 256 random bits, so a salt or a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
