"""Sign-in for a LangGraph server, on Daydraft's access tokens. A user reaches only their own threads.

`langgraph.auth.json` turns it on. The nodes then take the user from the token, whatever a turn says.
"""

import asyncio
from typing import Any

from langgraph_sdk import Auth

from daydraft.nodes.services import server_services
from daydraft.store import tokens

auth = Auth()


@auth.authenticate
async def authenticate(authorization: str | None) -> Auth.types.MinimalUserDict:
    user = await asyncio.to_thread(_user_of, authorization or "")
    if user is None:
        raise Auth.exceptions.HTTPException(401, "Send a valid token as `Authorization: Bearer <token>`.")
    return {"identity": user, "permissions": [tokens.PERMISSION]}


@auth.on
async def refuse_the_rest(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """Crons, the server's own store and changes to assistants are shared by all users."""
    return False


@auth.on(resources="assistants", actions=["read", "search"])
async def read_assistants(ctx: Auth.types.AuthContext, value: Any) -> bool:
    return True


@auth.on.threads
async def own_threads(ctx: Auth.types.AuthContext, value: Any) -> Any:
    # Studio's own sign-in passes by `authenticate`, and on `langgraph dev` it checks nothing.
    if tokens.PERMISSION not in ctx.permissions:
        return False
    if ctx.action == "create_run":
        _check_run(value)
    owner = {"owner": ctx.user.identity}
    if value.get("metadata") is not None:
        value["metadata"].update(owner)
    return owner


def _check_run(run: Any) -> None:
    options = run.get("kwargs", {})
    if options.get("webhook"):
        raise Auth.exceptions.HTTPException(403, "A user may not have the server call a webhook.")
    # A run's `checkpoint` may name a thread, and the server does not check its owner.
    named = options.get("config", {}).get("configurable", {}).get("thread_id")
    if named and str(named) != str(run.get("thread_id")):
        raise Auth.exceptions.HTTPException(403, "A run cannot start from another thread's checkpoint.")


def _user_of(authorization: str) -> str | None:
    return tokens.user_of_header(server_services().open_store(), authorization)
