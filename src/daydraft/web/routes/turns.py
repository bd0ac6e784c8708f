"""One turn in, one result out: whole, or as events."""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import SkipValidation

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.state.result import Result
from daydraft.state.turn import Turn
from daydraft.web.dependencies import storable
from daydraft.web.errors import FAULT, STATUS, Failure, error_responses

router = APIRouter()


async def _turn_for_user(request: Request, turn: Annotated[SkipValidation[Turn], Body()]) -> Json:
    """The planner validates it, so that a bad turn is answered with the draft as it stands."""
    given: Any = turn
    if not isinstance(given, dict):
        raise DaydraftError("invalid_input", "A turn is a JSON object, sent as application/json.")
    if request.state.planner.calls_model(given.get("action")):
        request.state.limiter.count("model_turns", request.state.user)
    request_id = given.get("request_id")
    return storable(given) | {
        "user_id": request.state.user,
        "request_id": str(uuid.uuid4()) if request_id in (None, "") else request_id,
    }


OwnTurn = Annotated[Json, Depends(_turn_for_user)]


async def _run(request: Request, turn: Json, on_node: Callable[[str], None] | None = None) -> Result:
    work: Callable[[], Result] = partial(request.state.planner.turn, turn, on_node)
    return await to_thread.run_sync(work, limiter=request.state.turn_threads)


@router.post("/turn", responses=error_responses(Result, 404, 409, 413, 422, 503))
async def run_turn(request: Request, turn: OwnTurn, response: Response) -> Result:
    """Run one turn. A failed one changes nothing, and its result carries `error`."""
    result = await _run(request, turn)
    response.status_code = STATUS[result.error.code] if result.error else 200
    return result


@router.post("/turn/stream", response_class=EventSourceResponse, responses=error_responses(Result, 413, 422))
async def stream_turn(request: Request, turn: OwnTurn) -> AsyncIterator[ServerSentEvent]:
    """Run one turn: a `node` event as each node finishes, then one `result` event, failed or not."""
    nodes: asyncio.Queue[str | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def on_node(node: str) -> None:
        loop.call_soon_threadsafe(nodes.put_nowait, node)

    # A task of its own, so that the turn runs to its end when the client leaves.
    running = asyncio.create_task(_run(request, turn, on_node))
    running.add_done_callback(lambda _: nodes.put_nowait(None))
    while node := await nodes.get():
        yield ServerSentEvent(event="node", data={"request_id": str(turn["request_id"]), "node": node})
    if fault := running.exception():
        # The status line has long been sent, so an event has to stand for the 500.
        logging.getLogger("uvicorn.error").error("Turn %r failed", turn["request_id"], exc_info=fault)
        yield ServerSentEvent(event="fault", data=Failure(error=FAULT))
    else:
        yield ServerSentEvent(event="result", data=running.result())
