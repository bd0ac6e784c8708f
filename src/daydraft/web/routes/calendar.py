"""The coming week, the past one, and days away."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from daydraft.domain.models.review import Review
from daydraft.domain.models.settings import DayPart, TimeAway
from daydraft.domain.models.values import Date, Id
from daydraft.domain.models.week import Engagement, Week
from daydraft.state.result import Result
from daydraft.web.dependencies import LibraryDep, PlannerDep
from daydraft.web.errors import STATUS

router = APIRouter()


class DaysAway(BaseModel):
    first: Date
    last: Date | None = Field(None, description="Default: the first.")
    part: DayPart = "all"


@router.get("/week")
def get_week(planner: PlannerDep, library: LibraryDep, days: int = 7) -> Week:
    """The days from today: their load, where each task's work falls, and what will not fit."""
    planner.refresh_links(library.user)
    return library.calendar.week(days)


@router.post("/week/ways/{way_id}")
def take_way_out(
    planner: PlannerDep, library: LibraryDep, way_id: Id, response: Response, days: int = 7
) -> Result:
    """Apply one of the week's ways out, as a turn on today's draft. One that no longer holds is a 404."""
    result = planner.apply(library.calendar.way_out(way_id, days).operations, library.user)
    response.status_code = STATUS[result.error.code] if result.error else 200
    return result


@router.get("/review")
def get_review(library: LibraryDep, days: int = 7, last: Date | None = None) -> Review:
    """The days up to today, or up to `last`."""
    return library.calendar.review(days, last)


@router.get("/away")
def get_away(library: LibraryDep) -> list[TimeAway]:
    """The days away that are not yet over."""
    return library.calendar.away()


@router.get("/away/meetings")
def get_meetings_while_away(library: LibraryDep, days: Annotated[DaysAway, Query()]) -> list[Engagement]:
    """The meetings in the working time of these days."""
    return library.calendar.meetings_during(days.first, days.last, days.part)


@router.post("/away")
def add_away(library: LibraryDep, days: DaysAway) -> list[TimeAway]:
    return library.calendar.set_away(days.first, days.last, days.part)


@router.delete("/away")
def remove_away(library: LibraryDep, days: Annotated[DaysAway, Query()]) -> list[TimeAway]:
    """Take these days out, even from the middle of a longer stretch."""
    return library.calendar.set_away(days.first, days.last, days.part, back=True)
