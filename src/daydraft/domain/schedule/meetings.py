"""The day's meetings and fixed tasks, as the user has changed them for that day."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import Locked
from daydraft.domain.models.keys import digest
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import Event
from daydraft.domain.models.timetable import MeetingChange
from daydraft.domain.time.busy_time import is_all_day, is_focus_time
from daydraft.domain.time.clock import local, minutes_between


def timed_items(editor: DraftEditor, tasks: Iterable[Candidate]) -> list[Locked]:
    """In time order, with those that are skipped or are focus time."""
    draft, settings = editor.draft, editor.settings
    given: list[tuple[str | None, str, tuple[dt.datetime, dt.datetime], str]] = [
        (None, e.title, (e.start, e.end), _kind_of(e, settings)) for e in editor.snapshot.events
    ]
    given += [(task.task_id, task.title, task.span, "task") for task in tasks if task.span]
    items: list[Locked] = []
    alike: Counter[str] = Counter()
    for task_id, title, span, kind in given:
        start, end = (local(moment, settings) for moment in span)
        name = task_id or f"{start.isoformat()} {title}"
        alike[name] += 1
        id_ = f"m{digest(name, alike[name], length=6)}"
        change = draft.meeting_changes.get(id_) or MeetingChange()
        # Format 1 kept an overrun under the meeting's start.
        overrun = draft.overruns.get(id_, 0) + draft.overruns.get(start.isoformat(), 0)
        minutes = (change.minutes or minutes_between(start, end)) + overrun
        if change.start is not None or change.minutes or overrun:
            start = start if change.start is None else draft.at(change.start)
            end = local(start.astimezone(dt.UTC) + dt.timedelta(minutes=minutes), settings)
        if change.skip or change.focus is not None:
            kind = "skipped" if change.skip else "focus" if change.focus else "meeting"
        fields = {"id": id_, "task_id": task_id, "title": title, "start": start, "end": end}
        items.append(Locked.model_validate(fields | {"kind": kind, "minutes": minutes}))
    return sorted(items, key=lambda item: item.start or editor.now)


def _kind_of(event: Event, settings: Settings) -> str:
    if is_focus_time(event, settings):
        return "focus"
    return "away" if event.kind == "away" or is_all_day((event.start, event.end)) else "meeting"
