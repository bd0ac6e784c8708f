"""A day as it stands, for a client that has just opened."""

import datetime as dt

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.values import Date, Language
from daydraft.domain.time.hours import is_workday
from daydraft.language.model.endpoints import Engine, engine_of
from daydraft.planner import Planner
from daydraft.services import Library
from daydraft.services.history import ChangeStatus
from daydraft.sources.export.day import DayFormat, export_day
from daydraft.state.ids import thread_of
from daydraft.state.result import Result
from daydraft.state.turn import Turn
from daydraft.store import changelog
from daydraft.web.dependencies import LibraryDep, PlannerDep

router = APIRouter()

_MEDIA_TYPES = {"markdown": "text/markdown", "todotxt": "text/plain", "ics": "text/calendar"}


class Day(BaseModel):
    user: str
    now: dt.datetime = Field(description="In the user's zone.")
    timezone: str = Field(description="The setting, or else the server's zone.")
    today: dt.date
    date: dt.date
    day_label: str = Field(description="The day's holiday or leave; empty on an ordinary day.")
    workday: bool = Field(description="Holidays, leave and make-up days are taken into account.")
    settings: Settings
    empty: bool = Field(description="There is no draft, and no task, template, goal or event to plan from.")
    sample: bool = Field(description="The sample week is loaded.")
    draft: Result | None = Field(description="The day's current draft, as a `show` turn gives it.")
    outdated: bool = Field(description="Tasks or settings have changed since the draft's last turn.")
    engine: Engine


class UnclosedDay(BaseModel):
    date: dt.date | None = None


@router.get("/day")
def get_day(
    planner: PlannerDep, library: LibraryDep, date: Date | None = None, language: Language | None = None
) -> Day:
    """The user's clock and settings, and the current draft of today or of `date`."""
    date = date or library.today
    draft = _draft(planner, library, date)
    return Day(
        user=library.user,
        now=library.now,
        timezone=library.settings().zone.key or "UTC",
        today=library.today,
        date=date,
        day_label=library.calendar.label(date, language),
        workday=is_workday(date, library.settings()),
        settings=library.settings(),
        empty=draft is None and library.is_empty(),
        sample=library.has_sample(),
        draft=draft,
        outdated=_is_outdated(library, draft),
        engine=engine_of(planner.config.model),
    )


@router.get("/day/unclosed")
def get_unclosed_day(planner: PlannerDep, library: LibraryDep) -> UnclosedDay:
    """The past week's last drafted day, if it was never closed and left accepted cards unfinished."""
    for back in range(1, 8):
        date = library.today - dt.timedelta(days=back)
        if draft := _draft(planner, library, date):
            is_left = any(
                c.status == "accepted" and c.progress != "done" and c.date == date for c in draft.cards
            )
            is_closed = draft.checklist is not None and draft.checklist.closed
            return UnclosedDay(date=date if is_left and not is_closed else None)
    return UnclosedDay()


@router.get("/changes")
def get_changes(planner: PlannerDep, library: LibraryDep) -> ChangeStatus:
    """Cheap to poll: while `version` stays the same, so does everything else that the API returns."""
    planner.refresh_links(library.user)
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
        raise DaydraftError.of("session_not_found", "no_draft_on", date=date)
    text = export_day(format, date, draft.cards, draft.locked, library.settings(), draft.timeline)
    return Response(text, media_type=_MEDIA_TYPES[format])


def _is_outdated(library: Library, draft: Result | None) -> bool:
    if draft is None or draft.planner_session_id is None:
        return False
    with library.reading() as records:
        return changelog.has_changed_since(records, thread_of(library.user, draft.planner_session_id))


def _draft(planner: Planner, library: Library, date: dt.date) -> Result | None:
    result = planner.turn(Turn(action="show", user_id=library.user, date=date))
    if result.error and result.error.code != "session_not_found":
        raise DaydraftError(result.error.code, result.error.message)
    return None if result.error else result
