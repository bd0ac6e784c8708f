"""Route dependencies: the planner, and the authenticated user's library."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from pydantic_core import PydanticSerializationError, to_json

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.tasks import LongTermPlan, Task, Template
from daydraft.domain.models.values import Json, Language
from daydraft.planner import Planner
from daydraft.services import Library
from daydraft.web.errors import accepted_language

R = TypeVar("R", Task, Template, LongTermPlan)


async def _planner(request: Request) -> Planner:
    planner: Planner = request.state.planner
    return planner


PlannerDep = Annotated[Planner, Depends(_planner)]


async def _language(request: Request) -> Language:
    return accepted_language(request.headers) or "en"


LanguageDep = Annotated[Language, Depends(_language)]


def _library(request: Request, planner: PlannerDep, language: LanguageDep) -> Library:
    return Library(planner.store, request.state.user, planner.now(), default_language=language)


LibraryDep = Annotated[Library, Depends(_library)]


def storable(body: Json) -> Json:
    """JSON can spell half a surrogate pair, which typed fields refuse but a free-form one would let in."""
    try:
        to_json(body)
    except PydanticSerializationError as error:
        raise DaydraftError("invalid_input", f"The body cannot be stored. {error}") from None
    return body


def get_by_id(records: Iterable[R], id_: str) -> R:
    """The library also takes part of a title for an id; a repeated DELETE must not hit a look-alike."""
    for record in records:
        if record.id == id_:
            return record
    raise DaydraftError.of("not_found", "gone", id=id_)
