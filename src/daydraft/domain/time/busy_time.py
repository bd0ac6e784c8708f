"""The time that meetings and fixed tasks take, on the day and on the workdays after it."""

import datetime as dt
from collections import defaultdict

from daydraft.domain.models.settings import Settings, TimeAway
from daydraft.domain.models.snapshot import HORIZON_DAYS, Snapshot, Workday
from daydraft.domain.models.tasks import Event, Task
from daydraft.domain.models.values import DAY_MINUTES
from daydraft.domain.pool.eligibility import TaskEligibility
from daydraft.domain.schedule.durations import DEFAULT_MINUTES
from daydraft.domain.time.clock import date_of, local
from daydraft.domain.time.hours import (
    Span,
    away_part,
    daily_limit,
    free_minutes,
    halves,
    is_workday,
    without,
    working_hours,
)

_ALL_DAY = dt.timedelta(hours=23)
_EVENTS = 100
_EVENT_DAYS = 31


def fixed_span(task: Task, settings: Settings) -> Span | None:
    if task.start is None:
        return None
    start = local(task.start, settings)
    if task.end and local(task.end, settings) > start:
        return start, local(task.end, settings)
    return start, start + dt.timedelta(minutes=min(task.minutes or DEFAULT_MINUTES, DAY_MINUTES))


def add_calendar(snapshot: Snapshot, events: list[Event], eligibilities: list[TaskEligibility]) -> None:
    day, settings = snapshot.date, snapshot.settings
    events = with_moves(events, settings)
    spans = [(local(event.start, settings), local(event.end, settings)) for event in events]
    snapshot.events = [
        Event(title=event.title, start=start, end=end, kind=event.kind)
        for event, (start, end) in zip(events, spans, strict=True)
        if date_of(start, settings) == day or (start < working_hours(day, settings)[0] < end)
    ][:_EVENTS]
    later = sorted(
        (span, e.title) for e, span in zip(events, spans, strict=True) if date_of(span[0], settings) > day
    )
    snapshot.later_events = [
        Event(title=title[:100], start=start, end=end)
        for (start, end), title in later[:_EVENTS]
        if (start.date() - day).days <= _EVENT_DAYS
    ]
    spans = [span for event, span in zip(events, spans, strict=True) if not is_focus_time(event, settings)]
    spans += [
        span for entry in eligibilities if entry.task.start and (span := fixed_span(entry.task, settings))
    ]
    busy: dict[dt.date, list[Span]] = defaultdict(list)
    for start, end in spans:
        first, last = max(1, (start.date() - day).days - 1), min(HORIZON_DAYS, (end.date() - day).days)
        for ahead in range(first, last + 1):
            busy[day + dt.timedelta(days=ahead)].append((start, end))
    dues = [task.due for _, task, _ in snapshot.stored() if task.due]
    timed = {date_of(due, settings) for due in dues if isinstance(due, dt.datetime)}
    for date, taken in sorted(busy.items()):
        opens, closes = working_hours(date, settings)
        if any(is_all_day(span) and span[0] <= opens and closes <= span[1] for span in taken):
            snapshot.events_away.append(date)
        lost = [free_minutes([half]) - free_minutes(without(half, taken)) for half in halves(date, settings)]
        if any(lost):
            snapshot.meeting_minutes[date] = lost[0], lost[1]
    set_workdays(snapshot, {date: busy[date][:_EVENTS] for date in timed})


def with_moves(events: list[Event], settings: Settings) -> list[Event]:
    """A move holds only while the calendar still has the meeting at its old time."""
    if not settings.moved_events:
        return events
    kept = {(event.title[:100], local(event.start, settings)): event for event in events}
    moved, gone = [], []
    for move in settings.moved_events:
        old = kept.get((move.title, local(move.was, settings))) if move.was else None
        gone += [old] if old else []
        if move.start and (old or not move.was):
            moved.append(
                Event(title=move.title, start=move.start, end=move.start + dt.timedelta(minutes=move.minutes))
            )
    return sorted(
        [*(e for e in events if e not in gone), *moved], key=lambda event: local(event.start, settings)
    )


def count_event(snapshot: Snapshot, event: Event, sign: int) -> None:
    """Add a later day's meeting to the snapshot, or with a `sign` of -1 take it out."""
    date, span = date_of(event.start, snapshot.settings), (event.start, event.end)
    others = [other for other in snapshot.later_events if other != event]
    snapshot.later_events = sorted([*others, event], key=lambda e: e.start) if sign > 0 else others
    lost = [
        free_minutes([half]) - free_minutes(without(half, [span])) for half in halves(date, snapshot.settings)
    ]
    morning, afternoon = snapshot.meeting_minutes.get(date, (0, 0))
    snapshot.meeting_minutes[date] = max(0, morning + sign * lost[0]), max(0, afternoon + sign * lost[1])


def set_workdays(snapshot: Snapshot, busy: dict[dt.date, list[Span]]) -> None:
    """Work out the coming days' free time. A turn does so again when it changes the settings."""
    settings = snapshot.settings
    lengths = [free_minutes([half]) for half in halves(snapshot.date, settings)]
    snapshot.workdays = []
    for ahead in range(1, HORIZON_DAYS + 1):
        date = snapshot.date + dt.timedelta(days=ahead)
        if is_workday(date, settings) and date not in snapshot.events_away:
            lost, away = snapshot.meeting_minutes.get(date, (0, 0)), away_part(date, settings)
            parts = zip(("morning", "afternoon"), lengths, lost, strict=True)
            free = sum(max(0, length - taken) for name, length, taken in parts if name != away)
            free = min(free, daily_limit(date, settings))
            snapshot.workdays.append(Workday(date=date, free_minutes=free, busy=busy.get(date, [])))


def meetings_during(events: list[Event], away: TimeAway, now: dt.datetime, settings: Settings) -> list[Event]:
    """Those still to come in the working hours of these days, or of that half of them."""
    found = []
    for event in events:
        start, end = local(event.start, settings), local(event.end, settings)
        date = date_of(start, settings)
        is_meeting = event.kind == "busy" and not (is_focus_time(event, settings) or is_all_day((start, end)))
        if is_meeting and away.first <= date <= away.last and end > now:
            morning, afternoon = halves(date, settings)
            spans = {"morning": [morning], "afternoon": [afternoon], "all": [morning, afternoon]}[away.part]
            found += [event] if free_minutes(spans, (start, end)) else []
    return found


def is_all_day(span: Span) -> bool:
    """Such an event takes the evening too, so the user is away."""
    return span[1] - span[0] >= _ALL_DAY


def is_focus_time(event: Event, settings: Settings) -> bool:
    title = event.title.casefold()
    return event.kind == "focus" or any(
        name.strip() and name.casefold() in title for name in settings.focus_events
    )
