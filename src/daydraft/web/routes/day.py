"""A day as it stands, for a client that has just opened."""

import datetime as dt

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Date
from daydraft.planner import Planner
from daydraft.services import Library
from daydraft.services.history import ChangeStatus
from daydraft.sources.export.day import DayFormat, export_day
from daydraft.state.result import Result
from daydraft.state.turn import Turn
from daydraft.web.dependencies import LibraryDep, PlannerDep

router = APIRouter()

_MEDIA_TYPES = {"markdown": "text/markdown", "todotxt": "text/plain", "ics": "text/calendar"}


class Day(BaseModel):
    user: str
    now: dt.datetime = Field(description="In the user's zone.")
    timezone: str = Field(description="The setting, or else the server's zone.")
    today: dt.date
    date: dt.date
    settings: Settings
    empty: bool = Field(description="There is no draft, and no task, template, goal or event to plan from.")
    sample: bool = Field(description="The sample week is loaded.")
    draft: Result | None = Field(description="The day's current draft, as a `show` turn gives it.")


@router.get("/day")
def get_day(planner: PlannerDep, library: LibraryDep, date: Date | None = None) -> Day:
    """The user's clock and settings, and the current draft of today or of `date`."""
    date = date or library.today
    draft = _draft(planner, library, date)
    return Day(
        user=library.user,
        now=library.now,
        timezone=library.settings().zone.key or "UTC",
        today=library.today,
        date=date,
        settings=library.settings(),
        empty=draft is None and library.is_empty(),
        sample=library.has_sample(),
        draft=draft,
    )


@router.get("/changes")
def get_changes(library: LibraryDep) -> ChangeStatus:
    """Cheap to poll: while `version` stays the same, so does everything else that the API returns."""
    return library.history.status()


@router.get(
    "/day/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def export_the_day(
    planner: PlannerDep, library: LibraryDep, format: DayFormat = "markdown", date: Date | None = None
) -> Response:
    """The day's current draft as a file for another tool."""
    date = date or library.today
    draft = _draft(planner, library, date)
    if draft is None:
        raise DaydraftError("session_not_found", f"There is no draft for {date} yet.")
    text = export_day(format, date, draft.cards, draft.locked, library.settings(), draft.timeline)
    return Response(text, media_type=_MEDIA_TYPES[format])


def _draft(planner: Planner, library: Library, date: dt.date) -> Result | None:
    result = planner.turn(Turn(action="show", user_id=library.user, date=date))
    if result.error and result.error.code != "session_not_found":
        raise DaydraftError(result.error.code, result.error.message)
    return None if result.error else result
