"""MCP over streamable HTTP. The middleware has checked the request and named its user."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from daydraft.domain.models.errors import DaydraftError
from daydraft.mcp.server import RequestContext, create_server
from daydraft.mcp.tools import Caller
from daydraft.web.rate_limits import RateLimited


class McpEndpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await scope["state"]["mcp"].handle_request(scope, receive, send)


@asynccontextmanager
async def session_manager() -> AsyncIterator[StreamableHTTPSessionManager]:
    """Stateless, so that any worker can answer any request and no session outlives its token."""
    manager = StreamableHTTPSessionManager(create_server(_caller), json_response=True, stateless=True)
    async with manager.run():
        yield manager


def _caller(context: RequestContext) -> Caller:
    assert context.request
    state = context.request.state

    def count_model_turn() -> None:
        try:
            state.limiter.count("model_turns", state.user)
        except RateLimited as error:
            raise DaydraftError("conflict", str(error)) from None

    return Caller(state.planner, state.user, count_model_turn)
