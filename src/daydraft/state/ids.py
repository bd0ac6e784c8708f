"""How a session id maps to the checkpointer's thread."""

import uuid

_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "daydraft")


def thread_of(user: str, session_id: str) -> str:
    """A UUID is the thread itself; any other id is private to its user."""
    try:
        return str(uuid.UUID(session_id))
    except ValueError:
        return str(uuid.uuid5(_NAMESPACE, f"{user}\x1f{session_id}"))


def session_for(user: str, request_id: str) -> str:
    """The id of a new draft. It follows from the request, so that a retry finds the same draft."""
    return str(uuid.uuid5(_NAMESPACE, f"{user}\x1e{request_id}"))
