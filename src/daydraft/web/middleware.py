"""Middleware that checks every request, so that a new route is protected by default."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_BYTES
from daydraft.store import tokens
from daydraft.web.access import Access
from daydraft.web.errors import accepted_language, failure, too_many
from daydraft.web.rate_limits import RateLimited

_OPEN_PATHS = ("/", "/api/health", "/openapi.json")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class AccessMiddleware:
    """Checks Host, Origin, token, rate and size, names the user, and adds the security headers."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        is_open = path in _OPEN_PATHS or path.startswith("/page/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-cache" if is_open else "no-store"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        try:
            refusal = await self._authorize(scope, is_open)
        except DaydraftError as error:
            refusal = failure(path, error.code, error.in_language(accepted_language(Headers(scope=scope))))
        except RateLimited as error:
            refusal = too_many(path, error)
        return await (refusal or self._app)(scope, _limited(receive), send_with_headers)

    async def _authorize(self, scope: Scope, is_open: bool) -> Response | None:
        headers, path = Headers(scope=scope), scope["path"]
        address, limiter = (scope.get("client") or [""])[0], scope["state"]["limiter"]
        if reason := self._access.rejection_reason(headers, address):
            return failure(path, "forbidden", reason)
        if not is_open:
            user = await self._user(scope, headers)
            if user is None:
                # A valid token is never held up by this, since users behind one proxy share an address.
                if "authorization" in headers:
                    limiter.count("failed_tokens", address)
                return failure(path, "unauthorized", "Send a valid token as `Authorization: Bearer <token>`.")
            limiter.count("requests", user)
            scope["state"]["user"] = user
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BYTES:
            raise _too_large()
        return None

    async def _user(self, scope: Scope, headers: Headers) -> str | None:
        planner = scope["state"]["planner"]
        if not self._access.require_tokens:
            return str(planner.user)
        return await run_in_threadpool(tokens.user_of_header, planner.store, headers.get("authorization", ""))


def _too_large() -> DaydraftError:
    return DaydraftError.of("too_large", "request_too_large", limit=MAX_BYTES // 2**20)


def _limited(receive: Receive) -> Receive:
    """Counts a chunked body. Starlette's own limit answers in plain text and does not name the size."""
    seen = 0

    async def counting() -> Message:
        nonlocal seen
        message = await receive()
        seen += len(message.get("body", b""))
        if seen > MAX_BYTES:
            raise HTTPException(413, _too_large().message)
        return message

    return counting
