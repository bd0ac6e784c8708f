"""Answers to the common questions, worded without a model."""

import datetime as dt
from collections.abc import Iterator

from daydraft.domain.actions import occurrences
from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.explain import why
from daydraft.domain.explain.reasons import due_fact, titles
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.operations import Inquire
from daydraft.domain.schedule import durations, risks
from daydraft.domain.schedule.deadlines import Projection, is_overdue, project
from daydraft.domain.time import recurrence

_LISTED = 10
_DAY, _WEEK = dt.timedelta(days=1), dt.timedelta(days=6)


def inquire(editor: DraftEditor, question: Inquire) -> None:
    if question.about == "due":
        answer = _due(editor, question.date or editor.draft.date + _WEEK)
    elif question.about == "at_risk":
        notices = risks.at_risk(editor, risks.project_draft(editor))
        answer = "\n".join(notice.message for notice in notices) or editor.say("answer.none_at_risk")
    elif question.about == "day_off":
        answer = _day_off(editor, question.date or editor.draft.date)
    elif question.ref:
        found = why.explain(editor, question.ref)
        reason = editor.say("answer.why", title=found.title, reason=found.reason.rstrip(".。"))
        answer = "\n".join([reason, *found.would_change])
    else:
        raise Refused("incomplete")
    editor.replies.append(answer)


def due_of(candidate: Candidate, editor: DraftEditor) -> dt.date | None:
    """Its deadline, also for a repeat that has not come up yet. What comes round most days has only dates."""
    task = editor.snapshot.task(candidate.task_id, candidate.plan_id) if candidate.repeat else None
    if candidate.due or not (task and task.due and task.repeat) or recurrence.is_frequent(task.repeat):
        return candidate.due
    day = recurrence.occurrence(task, editor.draft.date, editor.settings)
    return recurrence.moved_to(task, day, editor.settings).due if day else None


def _deadlines(
    candidate: Candidate, last: dt.date, editor: DraftEditor
) -> Iterator[tuple[dt.date, Candidate]]:
    """Each time that it falls due by then, with the minutes that it has left for that time."""
    due = due_of(candidate, editor)
    task = editor.snapshot.task(candidate.task_id, candidate.plan_id) if candidate.repeat else None
    while due and (day := editor.date_of(due)) <= last:
        yield due, candidate
        if task is None or task.repeat_from == "completion":
            return
        following = occurrences.following(task, max(day, editor.draft.date - _DAY), editor.settings)
        due = recurrence.moved_to(task, following, editor.settings).due if following else None
        whole = durations.minutes_left(task.model_copy(update={"minutes_done": 0}))[0]
        candidate = candidate.model_copy(update={"minutes": whole})


def due_by(editor: DraftEditor, last: dt.date) -> list[tuple[dt.date, Candidate]]:
    """The open tasks due by the end of a day with their deadlines, soonest first and overdue ones last."""
    # A stored task that is done for the day is only a slice further on.
    known = (
        c for c in editor.candidates.values() if c.hold != "duplicate" and (c.task_id or c.hold != "done")
    )
    dated = {(c.series or c.key, due): (due, c) for one in known for due, c in _deadlines(one, last, editor)}
    return sorted(
        dated.values(),
        key=lambda pair: (is_overdue(pair[0], editor), editor.date_of(pair[0]), -pair[1].weight),
    )


def _due(editor: DraftEditor, last: dt.date) -> str:
    due, day = due_by(editor, last), editor.format_date(last)
    lines = [
        editor.say(
            "answer.task", title=c.title, due=due_fact(moment, editor), time=editor.format_duration(c.minutes)
        )
        for moment, c in due[:_LISTED]
    ]
    if more := len(due) - len(lines) + editor.snapshot.due_unseen:
        lines.append(editor.say("answer.more", count=more))
    return "\n".join([editor.say("answer.due" if due else "answer.none_due", day=day), *lines])


def _day_off(editor: DraftEditor, date: dt.date) -> str:
    day = editor.format_date(date)
    if date < editor.draft.date:
        raise Refused("past")
    usual, without = _best_case(editor, None), _best_case(editor, date)
    lost = {key: minutes for key, minutes in without.short.items() if minutes > usual.short.get(key, 0)}
    lines = [editor.say("answer.not_free" if lost else "answer.free", day=day)]
    for key, minutes in list(lost.items())[:_LISTED]:
        task = editor.candidates[key]
        due, short = due_fact(task.due or date, editor), editor.format_duration(minutes)
        lines.append(editor.say("answer.short", title=task.title, due=due, time=short))
    if anyway := [editor.candidates[key].title for key in usual.short if key not in lost]:
        lines.append(editor.say("answer.anyway", titles=titles(anyway, len(anyway), editor)))
    if meetings := [e.title for e in editor.snapshot.events_on(date) if e.title]:
        lines.append(editor.say("answer.meetings", titles=titles(meetings, len(meetings), editor)))
    return "\n".join(lines)


def _best_case(editor: DraftEditor, day_off: dt.date | None) -> Projection:
    """Project the deadlines as if all free time went to them, except on the day off."""
    copy = editor.copy()
    copy.draft.cards = []
    for day in copy.snapshot.workdays:
        day.free_minutes = 0 if day.date == day_off else day.free_minutes
    if day_off == editor.draft.date:
        copy.draft.locked = []
    room = 0 if day_off == editor.draft.date else editor.draft.available(editor.now)
    return project(copy, room, lambda candidate: candidate.hold in (None, "in_progress", "dismissed"))
