"""The application: the API under /api, MCP at /mcp and the page at /. It keeps nothing between requests."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from importlib import metadata
from pathlib import Path
from typing import Literal

from anyio import CapacityLimiter
from fastapi import APIRouter, Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from daydraft.config import Config
from daydraft.planner import Planner
from daydraft.web.access import Access
from daydraft.web.dependencies import PlannerDep
from daydraft.web.errors import Failure, error_responses, install_error_handlers
from daydraft.web.mcp_endpoint import McpEndpoint, session_manager
from daydraft.web.middleware import AccessMiddleware
from daydraft.web.rate_limits import RateLimiter, read_limits
from daydraft.web.routes import calendar, day, goals, links, profile, tasks, templates, transfer, turns

PAGE = Path(__file__).parent / "page"
MAX_CONCURRENT_TURNS = 100
"""For each worker. A turn mostly waits for the model, so turns have threads apart from other requests."""


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    tokens: bool = Field(description="Whether the other routes need a token.")


def create_app(planner: Planner | None = None, access: Access | None = None) -> FastAPI:
    """What is left out comes from the `DAYDRAFT_*` variables. A planner that is given stays open."""
    config = planner.config if planner else Config.from_env()
    access = access or Access.listening_on(
        "localhost", require_tokens=config.require_tokens, public_hosts=config.public_hosts
    )
    limiter = RateLimiter(read_limits(config.rate_limits) if access.require_tokens else {})
    health = Health(version=metadata.version("daydraft"), tokens=access.require_tokens)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        with nullcontext(planner) if planner else Planner(config=config) as opened:
            async with session_manager() as mcp:
                threads = CapacityLimiter(MAX_CONCURRENT_TURNS)
                yield {"planner": opened, "limiter": limiter, "turn_threads": threads, "mcp": mcp}

    app = FastAPI(
        title="Daydraft",
        version=health.version,
        lifespan=lifespan,
        # Both viewers load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(AccessMiddleware, access=access)
    install_error_handlers(app)

    # The middleware checks the token; this dependency only declares it in the OpenAPI document.
    api = APIRouter(
        prefix="/api",
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        responses=error_responses(Failure, 401, 403, 404, 409, 413, 422, 429, 503),
    )
    for module in (turns, day, calendar, tasks, templates, goals, profile, transfer, links):
        api.include_router(module.router, tags=[module.__name__.rpartition(".")[2]])
    app.include_router(api)
    app.router.add_route("/mcp", McpEndpoint(), ["POST"], include_in_schema=False)  # type: ignore[arg-type]

    @app.get("/api/health", responses=error_responses(Failure, 403, 503))
    def get_health(planner: PlannerDep) -> Health:
        """Answers once the database does. It needs no token."""
        planner.store.ping()
        return health

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    # The Windows registry often calls scripts plain text, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/page", StaticFiles(directory=PAGE))
    return app
