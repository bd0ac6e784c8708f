"""Operations on the day's clock times and on the calendar: pins, meetings, days away and longer days."""

import datetime as dt
import re

from daydraft.domain.actions import edits, later_meetings
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.actions.find import only_meeting
from daydraft.domain.explain.reasons import titles
from daydraft.domain.models.cards import Locked
from daydraft.domain.models.operations import Away, ChangeMeeting, Pin, WorkLonger
from daydraft.domain.models.settings import Settings, TimeAway
from daydraft.domain.models.tasks import Event
from daydraft.domain.models.timetable import MeetingChange, PinnedBlock
from daydraft.domain.models.values import DAY_MINUTES
from daydraft.domain.models.writes import DocumentWrite
from daydraft.domain.schedule import blocks, fit
from daydraft.domain.text.names import matching_titles
from daydraft.domain.time import days_away
from daydraft.domain.time.busy_time import meetings_during
from daydraft.domain.time.clock import minutes_between


def pin(editor: DraftEditor, order: Pin) -> None:
    """The card itself stays as it is, so an accepted one can be moved too."""
    draft, card = editor.draft, edits.card_of(editor, order.ref)
    if card is None or card not in blocks.live_cards(draft):
        raise Refused("no_block")
    named = {"number": card.id[1:], "title": card.title}
    table = blocks.lay_out(draft, editor.now)
    pieces, pins = table.layout.get(card.id, []), draft.pins.get(card.id, [])
    if order.part and order.part > max(1, len(pieces)):
        raise Refused("no_part", count=len(pieces))
    chosen = pieces[order.part - 1 : order.part] if order.part else pieces
    held = [PinnedBlock(start=blocks.moment_of(a, draft).time(), minutes=b - a) for a, b in chosen]
    others = [old for old in pins if order.part and old.start not in [block.start for block in held]]
    if order.op == "unpin":
        if pins == others:
            raise Refused("not_pinned" if card.start is None else "has_start")
        draft.pins = {id_: own for id_, own in (draft.pins | {card.id: others}).items() if own}
        return editor.report("saved.unpinned", **named)
    if card.started:
        raise Refused("under_way")
    if order.start is not None and draft.at(order.start) < editor.now.replace(second=0, microsecond=0):
        raise Refused("time_past", time=f"{order.start:%H:%M}")
    if order.start is not None:
        is_part = order.part and len(pieces) > 1
        held = [PinnedBlock(start=order.start, minutes=held[0].minutes if is_part else None)]
    elif not held:
        raise Refused("no_block")
    elif len(pieces) == 1:
        held[0].minutes = None
    draft.pins, card.asked = draft.pins | {card.id: [*others, *held]}, True
    return editor.report("saved.pinned", time=f"{held[0].start:%H:%M}", **named)


def change_meeting(editor: DraftEditor, order: ChangeMeeting) -> None:
    draft = editor.draft
    if order.date and order.date != draft.date:
        _change_later_meeting(editor, order, order.date)
        return
    fit.set_locked_items(editor)
    item = _find_meeting(editor, order.meeting)
    assert item.start and item.end
    if order.new_date and order.new_date != draft.date:
        event = Event(title=item.title, start=item.start, end=item.end)
        _save_setting(editor, "moved_events", later_meetings.moves_after(editor, order, event))
        order = ChangeMeeting(op="meeting", meeting=order.meeting, skip=True)
    given = order.model_dump(include={"start", "minutes", "focus"}, exclude_none=True)
    if order.end is not None:
        begins = item.start if order.start is None else draft.at(order.start)
        given["minutes"] = minutes_between(begins, draft.at(order.end))
        if not 0 < given["minutes"] <= DAY_MINUTES:
            raise Refused("ends_first")
    if not (given or order.skip or order.restore):
        raise Refused("incomplete")
    changes = dict(draft.meeting_changes)
    change = changes.pop(item.id, MeetingChange()).model_copy(update=given | {"skip": order.skip})
    draft.meeting_changes = changes if order.restore else changes | {item.id: change}
    if order.restore or "minutes" in given:
        draft.overruns = {id_: minutes for id_, minutes in draft.overruns.items() if id_ != item.id}
    fit.set_locked_items(editor)
    after = next(other for other in (*draft.locked, *draft.set_aside) if other.id == item.id)
    # A meeting whose end alone has changed is reported by the comparison of the drafts.
    if (after.kind, after.start) != (item.kind, item.start):
        key = after.kind if after.kind in ("skipped", "focus") else "meeting"
        editor.report(
            f"saved.{key}", title=item.title, start=f"{after.start:%H:%M}", end=f"{after.end:%H:%M}"
        )


def _change_later_meeting(editor: DraftEditor, order: ChangeMeeting, date: dt.date) -> None:
    if date < editor.draft.date:
        raise Refused("past")
    if order.restore:
        moves = later_meetings.moves_without(editor, order.meeting, date)
    else:
        moves = later_meetings.moves_after(editor, order, later_meetings.find(editor, order, date))
    _save_setting(editor, "moved_events", moves)


def _find_meeting(editor: DraftEditor, name: str) -> Locked:
    timed = [item for item in (*editor.draft.locked, *editor.draft.set_aside) if item.start]
    clock = name.strip().zfill(5) if re.fullmatch(r"\d\d?:\d\d", name.strip()) else None
    found = [item for item in timed if name in (item.id, item.task_id) or clock == f"{item.start:%H:%M}"]
    found = found or matching_titles(name, timed)
    ahead = [item for item in found if item.end and item.end > editor.now]
    return only_meeting(name, ahead or found, timed)


def away(editor: DraftEditor, order: Away) -> None:
    first = order.date or editor.draft.date
    last, language = order.until or first, editor.draft.language
    if last < editor.today and order.op == "away":
        raise Refused("past")
    after = days_away.changed(
        editor.settings.away,
        first,
        last,
        order.part,
        back=order.op == "back",
        today=editor.today,
        language=language,
    )
    if _save_setting(editor, "away", after):
        days = editor.say("away.span", first=editor.format_date(first), last=editor.format_date(last))
        days = editor.format_date(first) if first == last else days
        editor.report(f"saved.{order.op}", days=editor.say(f"away.{order.part}", days=days))
        if order.op == "away":
            _name_meetings(editor, TimeAway(first=first, last=last, part=order.part))


def _name_meetings(editor: DraftEditor, away: TimeAway) -> None:
    """A day off names its own meetings, so those are not said twice."""
    snapshot = editor.snapshot
    events = [*(snapshot.events if away.part != "all" else ()), *snapshot.later_events]
    if found := meetings_during(events, away, editor.now, editor.settings):
        names = [f"{editor.format_date(event.start)} {event.title}" for event in found]
        editor.warn("meetings_while_away", "warn.day_off_meetings", titles=titles(names, len(names), editor))


def work_longer(editor: DraftEditor, order: WorkLonger) -> None:
    date = order.date or editor.draft.date
    if date < editor.today:
        raise Refused("past")
    recent = editor.today - dt.timedelta(days=90)
    limits = {day: minutes for day, minutes in editor.settings.day_limits.items() if day >= recent}
    if _save_setting(editor, "day_limits", limits | {date: order.minutes}):
        editor.report("saved.work", day=editor.format_date(date), time=editor.format_duration(order.minutes))


def _save_setting(editor: DraftEditor, name: str, value: object) -> bool:
    changed = Settings.model_validate(dict(editor.settings) | {name: value})
    before, after = (side.model_dump(mode="json", include={name}) for side in (editor.settings, changed))
    if before != after:
        editor.put_document(DocumentWrite(kind="settings", before=before, after=after))
    return before != after
