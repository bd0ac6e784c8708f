"""Moving or skipping a meeting that is on a later day, or moves to one. It is kept in the settings."""

import datetime as dt

from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.actions.find import only_meeting
from daydraft.domain.models.operations import ChangeMeeting
from daydraft.domain.models.settings import MovedEvent
from daydraft.domain.models.tasks import Event
from daydraft.domain.text.names import matching_titles
from daydraft.domain.time.busy_time import count_event
from daydraft.domain.time.clock import at, date_of, minutes_between


def find(editor: DraftEditor, order: ChangeMeeting, date: dt.date) -> Event:
    events = editor.snapshot.events_on(date)
    found = [e for e in events if order.meeting.zfill(5) == f"{e.start:%H:%M}"] or matching_titles(
        order.meeting, events
    )
    return only_meeting(order.meeting, found, events)


def moves_after(editor: DraftEditor, order: ChangeMeeting, event: Event) -> list[MovedEvent]:
    """Return the user's moves with this one made, and bring the snapshot's coming days in line."""
    settings, date = editor.settings, editor.date_of(event.start)
    if not (order.skip or order.start or order.end or order.minutes or order.new_date):
        raise Refused("incomplete")
    if (order.new_date or date) <= editor.draft.date:
        raise Refused("not_later")
    start = at(order.new_date or date, order.start or event.start.time(), settings)
    end = at(order.new_date or date, order.end, settings) if order.end else None
    minutes = minutes_between(start, end) if end else order.minutes or minutes_between(event.start, event.end)
    if minutes <= 0:
        raise Refused("ends_first")
    moves = _current(editor)
    earlier = next((move for move in moves if (move.title, move.start) == (event.title, event.start)), None)
    was = earlier.was if earlier else event.start if date > editor.draft.date else None
    if date > editor.draft.date:
        count_event(editor.snapshot, event, -1)
    if order.skip:
        editor.report("saved.later_skipped", title=event.title, day=editor.format_date(date))
    else:
        count_event(
            editor.snapshot,
            Event(title=event.title, start=start, end=start + dt.timedelta(minutes=minutes)),
            1,
        )
        editor.report(
            "saved.later_moved",
            title=event.title,
            when=editor.format_date(start),
            time=editor.format_duration(minutes),
        )
    move = MovedEvent(title=event.title[:100], was=was, start=None if order.skip else start, minutes=minutes)
    return [*(other for other in moves if other is not earlier), move]


def moves_without(editor: DraftEditor, name: str, date: dt.date) -> list[MovedEvent]:
    """Return the user's moves with that meeting put back."""
    moves = _current(editor)
    on_the_day = [m for m in moves if any(t and editor.date_of(t) == date for t in (m.was, m.start))]
    restored = matching_titles(name, on_the_day)
    for move in restored:
        editor.report("saved.later_restored", title=move.title)
    return [move for move in moves if move not in restored]


def _current(editor: DraftEditor) -> list[MovedEvent]:
    """Those whose days are past are dropped."""
    oldest, settings = editor.today - dt.timedelta(days=7), editor.settings
    return [
        m
        for m in settings.moved_events
        if any(t and date_of(t, settings) >= oldest for t in (m.was, m.start))
    ]
