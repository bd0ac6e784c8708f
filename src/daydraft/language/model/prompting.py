"""The two prompts. The instructions are the files in `prompts/`; the facts go as one JSON object."""

import datetime as dt
import json
from functools import cache
from pathlib import Path
from string import Template

from daydraft.domain.models.cards import Card
from daydraft.domain.models.reading import BriefRequest, ReaderInput, RevisionRequest, Wishes
from daydraft.domain.models.values import WEEKDAYS, Json, compact
from daydraft.domain.time.clock import local
from daydraft.language.model.evidence import text
from daydraft.language.model.exchange import Prompt, Rejected
from daydraft.language.model.replies import one_line
from daydraft.language.model.schemas import plan_schema, revision_schema
from daydraft.language.model.shortlist import (
    TITLE_WIDTH,
    for_planning,
    for_revision,
    labels,
    shown_cards,
    without_blanks,
)

SUMMARY_WIDTH = 48
LOCKED_SHOWN = 10
CHANGES_SHOWN = 3
WISHES_SHOWN = 4
PREFERENCES_WIDTH = 4_000
REJECTED_WIDTH = 3_000


def planning_prompt(request: BriefRequest) -> Prompt:
    shortlist = for_planning(request)
    settings = request.settings
    facts = {
        **_calendar(request),
        "capacity": {
            "minutes": max(request.capacity.available_minutes - request.capacity.planned_minutes, 0),
            "max_cards": settings.max_cards,
            "working_hours": f"{settings.day_start:%H:%M}-{settings.day_end:%H:%M}",
        },
        "locked": _locked(request),
        "shortlist": shortlist.rows(eligible=True),
        "only_if_asked": shortlist.rows(eligible=False),
        **_own_words(request),
    }
    return Prompt("plan", _system("plan", request), _json(facts), plan_schema())


def revision_prompt(
    request: RevisionRequest, rejected: Rejected | None = None, *, observation: bool = False
) -> Prompt:
    facts = {
        "planner_session_id": one_line(request.session_id, 40),
        **_calendar(request),
        "free_minutes": request.capacity.available_minutes - request.capacity.planned_minutes,
        **_own_words(request),
        "editable_cards": [_card(card, request) for card in shown_cards(request, "editable")[0]],
        "accepted_cards_summary": _summary(request, "accepted"),
        "dismissed_cards_summary": _summary(request, "dismissed"),
        "revision_summary": [one_line(it, SUMMARY_WIDTH) for it in request.revision_summary[-CHANGES_SHOWN:]],
        **without_blanks(
            locked=_locked(request),
            standing_wishes=_wishes(request.wishes),
            last_touched=request.last_touched[:7],
            tasks=for_revision(request).rows(eligible=False),
        ),
        "latest_user_instruction": request.instruction,
    }
    system = _system("revise", request, observation=_file("observation") if observation else "")
    if rejected:
        system += "\n\n" + _file("repair")
        answer = one_line(_json(_without_nulls(rejected.data)), REJECTED_WIDTH)
        facts["rejected"] = {"answer": answer, "problems": rejected.problems}
    return Prompt("replan" if observation else "revise", system, _json(facts), revision_schema(observation))


def _system(name: str, request: ReaderInput, **parts: str) -> str:
    language = text(request.language, "name")
    return Template(_file(name)).substitute(
        parts, language=language, wishes=_file("wishes"), formats=_file("formats")
    )


@cache
def _file(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _calendar(request: ReaderInput) -> Json:
    def named(day: dt.date) -> str:
        return f"{WEEKDAYS[day.weekday()].title()} {day}"

    day = "today" if request.date == request.today else named(request.date)
    return {"today": named(request.today), "time": f"{request.now:%H:%M}", "day": day}


def _own_words(request: ReaderInput) -> Json:
    preferences = compact(request.preferences)
    written = _json(preferences)
    return {
        "user_preferences": preferences
        if len(written) <= PREFERENCES_WIDTH
        else one_line(written, PREFERENCES_WIDTH),
        "private_manual": request.manual,
        "planning_brief": request.brief,
    }


def _locked(request: ReaderInput) -> list[str]:
    lines = []
    for item in request.locked[:LOCKED_SHOWN]:
        hours = "-".join(f"{local(it, request.settings):%H:%M}" for it in (item.start, item.end) if it)
        lines.append(f"{hours or 'under way:'} {one_line(item.title, SUMMARY_WIDTH)}")
    return lines


def _card(card: Card, request: ReaderInput) -> Json:
    due = card.due
    if isinstance(due, dt.datetime):
        due = local(due, request.settings)
    return without_blanks(
        id=card.id,
        title=one_line(card.title, TITLE_WIDTH),
        minutes=card.minutes,
        slot=card.slot != "anytime" and card.slot,
        start=card.start and f"{card.start:%H:%M}",
        date=card.date != request.date and card.date,
        due=due and due.isoformat()[:16],
        priority=card.priority != "medium" and card.priority,
        tags=labels(card),
    )


def _summary(request: RevisionRequest, status: str) -> list[str]:
    cards, more = shown_cards(request, status)
    lines = []
    for card in cards:
        state = f" ({card.minutes} min, {card.progress})" if status == "accepted" else ""
        lines.append(f"{card.id} {one_line(card.title, SUMMARY_WIDTH)}{state}")
    return [*lines, f"and {more} more"] if more else lines


def _wishes(wishes: Wishes) -> Json:
    """Standing wishes under the kinds that the answer uses, the latest few of each."""
    lists = {"busy": [f"{span.start:%H:%M}-{span.end:%H:%M}" for span in wishes.busy]}
    lists |= {"focus": list(wishes.focus), "only": list(wishes.only), "avoid": list(wishes.avoid)}
    for topic, slot in wishes.slots.items():
        lists.setdefault(slot, []).append(topic)
    single = {kind: value for kind, value in compact(wishes).items() if isinstance(value, str | int)}
    return single | {k: [one_line(it, 24) for it in v[-WISHES_SHOWN:]] for k, v in lists.items() if v}


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
