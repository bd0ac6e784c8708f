"""Failures as HTTP answers. Every one has the body `{"error": {"code", "message"}}`."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from daydraft.domain.models.errors import DaydraftError, from_problems, from_validation
from daydraft.domain.models.values import Language
from daydraft.state.result import Result
from daydraft.web.rate_limits import RateLimited

STATUS = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "session_not_found": 404,
    "card_not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "too_large": 413,
    "invalid_input": 422,
    "rate_limited": 429,
    "internal_error": 500,
    "store_unavailable": 503,
}
_MEANINGS = {
    401: "A token is required, and none or a revoked one was sent.",
    403: "The Host or Origin is foreign.",
    404: "No such draft, card or record.",
    409: "The draft has moved on from `expected_revision`.",
    413: "Past a size limit, which the message names.",
    422: "Invalid input.",
    429: "Past a rate limit. `Retry-After` says how many seconds to wait.",
    503: "The database cannot be used.",
}


class Cause(BaseModel):
    code: str = Field(description=", ".join(STATUS))
    message: str


class Failure(BaseModel):
    error: Cause


FAULT = Cause(code="internal_error", message="Daydraft ran into a fault of its own. The server's log has it.")


def accepted_language(headers: Headers) -> Language | None:
    """None for a client that names no language, which is taken to be a program."""
    wanted = headers.get("accept-language", "").lower()
    return "zh" if wanted.startswith("zh") else "en" if wanted.strip("*") else None


def failure(path: str, code: str, message: str) -> JSONResponse:
    """A turn that never reached the planner is answered in the shape of a result all the same."""
    rest = Result().model_dump(mode="json") if "/api/turn" in path else {}
    # A message may quote input, and JSON can spell half a surrogate pair that UTF-8 cannot.
    cause = {"code": code, "message": message.encode(errors="replace").decode()}
    headers = {"WWW-Authenticate": "Bearer"} if code == "unauthorized" else None
    return JSONResponse(rest | {"error": cause}, STATUS[code], headers)


def too_many(path: str, error: RateLimited) -> JSONResponse:
    answer = failure(path, "rate_limited", str(error))
    answer.headers["Retry-After"] = str(error.seconds)
    return answer


def error_responses(model: type[BaseModel], *statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": model, "description": _MEANINGS[status]} for status in statuses}


def install_error_handlers(app: FastAPI) -> None:
    for kind in (
        DaydraftError,
        ValidationError,
        RequestValidationError,
        HTTPException,
        RateLimited,
        Exception,
    ):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    path = request.scope["path"]
    if isinstance(error, RateLimited):
        return too_many(path, error)
    if isinstance(error, HTTPException):
        codes = {404: "not_found", 405: "method_not_allowed", 413: "too_large"}
        answer = failure(path, codes.get(error.status_code, "invalid_input"), error.detail)
        answer.headers.update(error.headers or {})
        return answer
    if isinstance(error, RequestValidationError):
        error = _from_request(error)
    elif isinstance(error, ValidationError):
        error = from_validation(error)
    if isinstance(error, DaydraftError):
        return failure(path, error.code, error.in_language(accepted_language(request.headers)))
    return failure(path, FAULT.code, FAULT.message)


def _from_request(error: RequestValidationError) -> DaydraftError:
    problems = error.errors()
    if problems[0]["type"] == "json_invalid":
        return DaydraftError("invalid_input", f"The body is not JSON: {problems[0]['ctx']['error']}.")
    return from_problems([problem | {"loc": problem["loc"][1:] or problem["loc"]} for problem in problems])
