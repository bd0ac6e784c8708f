"""Reads changes to the calendar: days away, a meeting moved, shortened or skipped, and a pinned card."""

import datetime as dt
from typing import Any

from dateutil.relativedelta import relativedelta

from daydraft.domain.models.cards import Locked
from daydraft.domain.models.operations import Away, ChangeMeeting, Pin
from daydraft.domain.models.questions import choice
from daydraft.domain.models.values import DAY_MINUTES
from daydraft.domain.text import messages, topics
from daydraft.domain.time import clock
from daydraft.language.rules.intents.commands import RESIZE, Command, parse_command
from daydraft.language.rules.state import ParseState
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.when import SLOTS, extract_when, meetings_named, time_of

_SUNDAY = 6


def read_away(clause: Phrase, state: ParseState) -> bool:
    """Reads "I'm off Thursday afternoon" and "away 2-6 April". This day alone is a limit, for `limits`."""
    found, start = clause.find("on_leave"), clause.find("first_of_range")
    if not found or any(expr.kind in ("CLOCK", "SPAN", "LENGTH") for expr in clause.times):
        return False
    if clause.cut([found.span(), *([start.span("day")] if start else [])]).without(
        "any_time", "leave_filler"
    ):
        return False
    ranges = _ranges(clause, state.request.date)
    part = next((SLOTS[expr.part] for expr in clause.times if expr.part), "all")
    if ranges in ([], [(state.request.date,) * 2]) or part not in ("all", "morning", "afternoon"):
        return False

    def away(part: str) -> list[Away]:
        return [Away(op="away", date=first, until=last, part=part) for first, last in ranges]

    if part == "all" and clause.find("half_of_it"):
        halves = {
            half: messages.say(state.request.language, f"slot.{half}") for half in ("morning", "afternoon")
        }
        choices = [choice(name, *away(half)) for half, name in halves.items()]
        state.ask("ambiguous", state.say("question.which_half", text=clause.text), clause, choices)
        return True
    for operation in away(part):
        state.emit(operation, clause)
    return True


def lists_days_away(before: Phrase, after: Phrase) -> bool:
    """Whether two pieces around an "and" are single days of one leave: "off 3 April and 7 April"."""
    return all(
        piece.times
        and all(
            expr.kind == "DATE" and not Phrase.literal(expr.text).find("whole_week") for expr in piece.times
        )
        and not (piece.find("until_then") or piece.find("half_of_it"))
        and not piece.without("on_leave", "any_time", "leave_filler")
        for piece in (before, after)
    ) and not (before.find("on_leave") and after.find("on_leave"))


def _ranges(clause: Phrase, today: dt.date) -> list[tuple[dt.date, dt.date]]:
    """The first and last day of each stretch that the clause names."""
    dates: list[dt.date] = []
    for expr in clause.times:
        if expr.date and dates and Phrase.literal(expr.text).find("day_of_month"):
            # In "8 October and the 9th" the month holds for both.
            dates.append(
                dates[-1] + relativedelta(day=expr.date.day, months=int(expr.date.day < dates[-1].day))
            )
        elif expr.date:
            dates.append(expr.date)
    listed = [day for expr in clause.times if "COUNT" in (expr.rule or "") for day in expr.weekdays]
    dates += [today + relativedelta(weekday=day) for day in listed]
    if not dates:
        return []
    if dates[2:] and not listed and clause.find("until_then"):
        return _ranges_among_days(clause, dates)
    first, last = dates[0], dates[-1]
    if start := clause.find("first_of_range"):
        first += relativedelta(day=int(start["day"]), months=-(int(start["day"]) > first.day))
    elif clause.find("until_then"):
        first = first if dates[1:] else today
    elif Phrase.literal(clause.times[-1].text).find("whole_week"):
        last += relativedelta(weekday=_SUNDAY)
        first = max(last - dt.timedelta(days=_SUNDAY), today)
    else:
        return [(date, date) for date in dates]
    return [(first, last)] if first <= last else []


def _ranges_among_days(clause: Phrase, dates: list[dt.date]) -> list[tuple[dt.date, dt.date]]:
    """In "Wednesday to Friday and Monday", a date after "to" ends the stretch before it."""
    up_to = (clause[: found.end()].times for found in clause.find_all("until_then"))
    ends = {sum(bool(expr.date) for expr in times) - 1 for times in up_to}
    ranges: list[tuple[dt.date, dt.date]] = []
    for place, date in enumerate(dates):
        ranges.append((ranges.pop()[0] if ranges and place in ends else date, date))
    return ranges if all(first <= last for first, last in ranges) else []


def read_meeting(clause: Phrase, state: ParseState) -> bool:
    """Reads "skip the standup", "the review moved to 3" and "cut the 14:00 meeting to 30 min"."""
    if not any(meeting.start for meeting in state.request.locked):
        return False
    by_time, focus = clause.find("meeting_at"), clause.find("is_focus_time")
    words = clause.cut(found.span() for found in (by_time, focus) if found)
    command = parse_command(words, state)
    name = command.words.without("attending", "filler")
    if by_time:
        hour = clause.group(by_time, "at").times[0].hour
        zone = state.request.now.tzinfo
        starts = [(m, m.start.astimezone(zone).time()) for m in state.request.locked if m.start]
        meant = [
            m for m, start in starts if hour and start == time_of(hour) and not name.without("any_meeting")
        ]
    else:
        meant = _meetings(name, state)
    fields = ({"focus": True} if focus else _changes(command, meant[0], state)) if len(meant) == 1 else {}
    if fields:
        state.emit(ChangeMeeting(op="meeting", meeting=meant[0].id, **fields), clause)
    return bool(fields)


def _meetings(name: Phrase, state: ParseState) -> list[Locked]:
    """A name that also fits a card is the meeting's only if it is at least half of the meeting's title."""
    request = state.request
    if name.equals("any_meeting"):
        named = [m for m in request.locked if m.end and m.end > request.now and m.kind != "away"]
    else:
        named = meetings_named(name, request)
    said = len(topics.words(name.text))
    has_card = name and any(target.live or not state.revising for target in state.find(name).targets)
    return [m for m in named if not has_card or 2 * said >= len(topics.words(m.title)) > 0]


def _changes(command: Command, meeting: Locked, state: ParseState) -> dict[str, Any]:
    when, cues = command.when, command.cues
    if not (meeting.start and meeting.end) or "negated" in cues or when.due or when.repeat:
        return {}
    if when.is_not_on(state.request.date):
        return {}
    length = clock.minutes_between(meeting.start, meeting.end)
    if when.start and when.until is None and not cues & {"skip", "drop"}:
        return {"start": when.start, "minutes": when.minutes}
    if when.minutes and cues & {"later", "earlier"}:
        moved = meeting.start + dt.timedelta(minutes=when.minutes * (1 if "later" in cues else -1))
        return {"start": moved.astimezone(state.request.now.tzinfo).time()}
    resize = next((cue for cue in RESIZE if cue in cues), None)
    if when.minutes and "skip" not in cues:
        change = 0 if when.total else {"longer": 1, "shorter": -1}.get(resize or "", 0)
        minutes = length + change * when.minutes if change else when.minutes
        return {"minutes": minutes} if 0 < minutes <= DAY_MINUTES else {}
    if resize == "half":
        return {"minutes": max(length // 2, 1)}
    return {"skip": True} if cues and cues <= {"skip", "drop"} and not when.start else {}


def read_pin(clause: Phrase, state: ParseState) -> bool:
    verb = clause.find("unpin") or clause.find("pin")
    if not verb or not state.revising:
        return False
    when, name = extract_when(clause.cut([verb.span()]), state.request)
    found = state.find(name)
    if not found.sure or when.minutes or not all(target.live for target in found.targets):
        return False
    for target in found.targets:
        state.emit(
            Pin(op="unpin" if clause.find("unpin") else "pin", ref=target.ref, start=when.start), clause
        )
    return True
