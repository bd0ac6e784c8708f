"""Deadlines that the draft, as it stands, would miss, and what would save each."""

import datetime as dt

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.explain.reasons import due_fact, titles
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import DayLoad, Notice
from daydraft.domain.schedule.deadlines import Projection, is_overdue, project
from daydraft.domain.schedule.order import SortBand
from daydraft.domain.schedule.slots import clock_deadline
from daydraft.domain.time import hours

_MOST_RISKS = 5
_OUTLOOK_DAYS = 7


def project_draft(editor: DraftEditor) -> Projection:
    """Project the deadlines, assuming that today goes exactly as the cards say."""
    return project(editor, 0, lambda candidate: False)


def outlook(editor: DraftEditor, projection: Projection) -> list[DayLoad]:
    """What falls due on a day off counts on the workday before it."""
    loads, workdays = [], editor.snapshot.workdays
    for day, following in zip(workdays[:_OUTLOOK_DAYS], [*workdays[1:], None], strict=False):
        until = following.date if following else day.date + dt.timedelta(days=1)
        jobs = [
            job
            for job in projection.jobs.values()
            if job.candidate.deadline and day.date <= editor.date_of(job.candidate.deadline) < until
        ]
        loads.append(
            DayLoad(
                date=day.date,
                free_minutes=day.free_minutes,
                due_minutes=sum(job.minutes for job in jobs),
                at_risk=any(job.key in projection.short for job in jobs),
            )
        )
    return loads


def at_risk(editor: DraftEditor, projection: Projection) -> list[Notice]:
    return [*_late_for_clock_deadline(editor, projection), *_short_of_time(editor, projection)]


def _short_of_time(editor: DraftEditor, projection: Projection) -> list[Notice]:
    late = [editor.candidates[key] for key in projection.short]
    late += [c for c in editor.candidates.values() if _missed_earlier_today(c, editor)]
    late.sort(key=lambda c: (editor.date_of(c.due or editor.today), -c.weight))
    notices = [
        Notice(code="deadline_at_risk", task_id=c.task_id, message=_risk_message(c, projection, editor))
        for c in late[:_MOST_RISKS]
    ]
    rest = late[_MOST_RISKS:]
    if total := len(rest) + editor.snapshot.due_unseen:
        today = [c.title for c in rest if c.due and editor.date_of(c.due) == editor.draft.date]
        # Whatever is due today is named in full; only later deadlines are summed up.
        parts = [editor.say("warn.quoted", title=title[:60]) for title in today[:30]]
        others = [c.title for c in rest[len(parts) :]]
        if total > len(parts):
            parts.append(titles(others, total - len(parts), editor))
        message = editor.say("warn.more_at_risk", titles=editor.say("warn.comma").join(parts))
        ids = tuple(c.task_id for c in rest if c.task_id)
        notices.append(Notice(code="deadline_at_risk", task_ids=ids, message=message))
    return notices


def _late_for_clock_deadline(editor: DraftEditor, projection: Projection) -> list[Notice]:
    """Cards that fit the day, but not the time before their deadline."""
    draft, notices, total = editor.draft, [], 0
    free = draft.free_spans(editor.now)
    cards = [card for card in draft.cards if card.to_do and draft.uses_capacity(card) and not draft.review]
    timed = [(due, card) for card in cards if (due := clock_deadline(card, editor))]
    for due, card in sorted(timed, key=lambda pair: pair[0]):
        total += card.to_do
        short = total - hours.free_minutes(free, (editor.now, due))
        if short > 0 and card.due and card.key not in projection.short:
            span = editor.format_duration(min(short, card.to_do))
            problem = editor.say("warn.at_risk", title=card.title, due=due_fact(card.due, editor), short=span)
            message = editor.say(
                "warn.to_save", problem=problem, ways=editor.say("warn.find_time", short=span)
            )
            notices.append(
                Notice(code="deadline_at_risk", task_id=card.task_id, card_ids=(card.id,), message=message)
            )
    return notices


def _missed_earlier_today(candidate: Candidate, editor: DraftEditor) -> bool:
    due, card = candidate.due, editor.card_for(candidate.key)
    passed = (
        isinstance(due, dt.datetime) and is_overdue(due, editor) and editor.date_of(due) == editor.draft.date
    )
    return (
        passed and not (card and card.to_do) and candidate.hold not in ("fixed", "in_progress", "duplicate")
    )


def _risk_message(candidate: Candidate, projection: Projection, editor: DraftEditor) -> str:
    due = candidate.due or editor.today
    short = projection.short.get(candidate.key)
    if short is None:
        return editor.say("warn.missed", title=candidate.title, due=due_fact(due, editor))
    job = projection.jobs[candidate.key]
    for card in (editor.card_for(other.key) for other in (job, *job.first)):
        if card and card.progress == "blocked":
            return editor.say("warn.blocked", title=candidate.title, due=due_fact(due, editor), why=card.note)
    if candidate.hold == "not_yet" and candidate.date and candidate.date > editor.date_of(due):
        return editor.say(
            "warn.snoozed",
            title=candidate.title,
            due=due_fact(due, editor),
            day=editor.format_date(candidate.date),
        )
    problem = editor.say(
        "warn.at_risk", title=candidate.title, due=due_fact(due, editor), short=editor.format_duration(short)
    )
    ways = [
        *([] if editor.draft.is_day_off else _what_to_give_up(candidate, short, projection, editor)),
        *_later_date(candidate, projection, editor),
    ]
    ways = ways or [editor.say("warn.find_time", short=editor.format_duration(short))]
    return editor.say("warn.to_save", problem=problem, ways=editor.say("warn.or").join(ways))


def _what_to_give_up(
    candidate: Candidate, short: int, projection: Projection, editor: DraftEditor
) -> list[str]:
    draft, job = editor.draft, projection.jobs[candidate.key]
    own = {candidate.key, *(first.key for first in job.first)}
    spare = draft.available(editor.now) - draft.planned()
    if spare >= short and editor.card_for(candidate.key) is None and candidate.hold is None:
        return [editor.say("warn.add_today")]
    if candidate.hold == "not_yet":
        return []
    if spare >= short:
        return [editor.say("warn.give_today", short=editor.format_duration(short))]
    others = [
        card for card in draft.cards if card.key not in own and card.to_do and draft.uses_capacity(card)
    ]
    cheapest = sorted(
        (card for card in others if not card.needed and card.sort_key >= SortBand.ASKED),
        key=lambda card: -card.sort_key,
    )
    freed, names = max(0, spare), []
    for card in cheapest[:3]:
        freed += card.to_do
        names.append(card.title)
        if freed >= short:
            return [editor.say("warn.instead_of", titles=titles(names, len(names), editor))]
    return []


def _later_date(candidate: Candidate, projection: Projection, editor: DraftEditor) -> list[str]:
    """The first day by which it fits without putting any kept deadline at risk."""
    line, job = projection.free_time, projection.jobs[candidate.key]
    extra = sum(other.minutes for other in (job, *job.first) if other.key not in projection.kept)
    kept = [(line.position(due), projection.jobs[key].minutes) for key, due in projection.kept.items()]
    found = None
    for day in reversed(line.days):
        end = line.position(day.date)
        if day.date <= editor.date_of(candidate.due or day.date):
            break
        if end - job.opens < extra or extra + sum(minutes for at, minutes in kept if at <= end) > end:
            break
        found = day.date
    return [editor.say("warn.move_deadline", day=editor.format_date(found))] if found else []
