"""How a session id maps to the checkpointer's thread."""

import uuid

from pydantic import TypeAdapter, ValidationError

from daydraft.domain.models.values import Id

_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "daydraft")
_ID: TypeAdapter[str] = TypeAdapter(Id)


def usable_id(value: object) -> str | None:
    """An id that can be echoed even if the rest of the turn is invalid."""
    try:
        return _ID.validate_python(value)
    except ValidationError:
        return None


def thread_of(user: str, session_id: str) -> str:
    """A UUID is the thread itself; any other id is private to its user."""
    try:
        return str(uuid.UUID(session_id))
    except ValueError:
        return str(uuid.uuid5(_NAMESPACE, f"{user}\x1f{session_id}"))


def session_for(user: str, request_id: str) -> str:
    """The id of a new draft. It follows from the request, so that a retry finds the same draft."""
    return str(uuid.uuid5(_NAMESPACE, f"{user}\x1e{request_id}"))
