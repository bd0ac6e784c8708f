"""Deadlines that the draft, as it stands, would miss, and what would save each."""

import datetime as dt

from daydraft.domain import hours
from daydraft.domain.candidates import Candidate
from daydraft.domain.cards import DayLoad, Notice
from daydraft.domain.clock import date_of
from daydraft.domain.deadlines import Projection, is_overdue, project
from daydraft.domain.desk import Desk
from daydraft.domain.ordering import Pressure
from daydraft.domain.reasons import due_fact, titles
from daydraft.domain.slots import clock_deadline

_MOST_RISKS = 5
_OUTLOOK_DAYS = 7


def as_drafted(desk: Desk) -> Projection:
    """The deadlines if today goes as the cards say, and nothing more is done."""
    return project(desk, 0, lambda candidate: False)


def outlook(desk: Desk, projection: Projection) -> list[DayLoad]:
    loads, earlier = [], desk.draft.date
    for day in desk.snapshot.workdays[:_OUTLOOK_DAYS]:
        jobs = [
            job
            for job in projection.jobs.values()
            if job.candidate.deadline and earlier < date_of(job.candidate.deadline, desk.settings) <= day.date
        ]
        loads.append(
            DayLoad(
                date=day.date,
                free_minutes=day.free_minutes,
                due_minutes=sum(job.minutes for job in jobs),
                at_risk=any(job.key in projection.short for job in jobs),
            )
        )
        earlier = day.date
    return loads


def at_risk(desk: Desk, projection: Projection) -> list[Notice]:
    return [*_beaten_by_the_clock(desk, projection), *_short_of_time(desk, projection)]


def _short_of_time(desk: Desk, projection: Projection) -> list[Notice]:
    late = [desk.candidates[key] for key in projection.short]
    late += [c for c in desk.candidates.values() if _missed_earlier_today(c, desk)]
    late.sort(key=lambda c: (date_of(c.due or desk.today, desk.settings), -c.weight))
    notices = [
        Notice(code="deadline_at_risk", task_id=c.task_id, message=_risk_message(c, projection, desk))
        for c in late[:_MOST_RISKS]
    ]
    rest = late[_MOST_RISKS:]
    if total := len(rest) + desk.snapshot.due_unseen:
        today = [c.title for c in rest if c.due and date_of(c.due, desk.settings) == desk.draft.date]
        # Whatever is due today is named in full; only later deadlines are summed up.
        parts = [desk.say("warn.quoted", title=title[:60]) for title in today[:30]]
        others = [c.title for c in rest[len(parts) :]]
        if total > len(parts):
            parts.append(titles(others, total - len(parts), desk))
        message = desk.say("warn.more_at_risk", titles=desk.say("warn.comma").join(parts))
        ids = tuple(c.task_id for c in rest if c.task_id)
        notices.append(Notice(code="deadline_at_risk", task_ids=ids, message=message))
    return notices


def _beaten_by_the_clock(desk: Desk, projection: Projection) -> list[Notice]:
    """Cards that fit the day, but not the time before their deadline."""
    draft, notices, total = desk.draft, [], 0
    free = draft.free_spans(desk.now)
    cards = [card for card in draft.cards if card.to_do and draft.uses_capacity(card) and not draft.review]
    timed = [(due, card) for card in cards if (due := clock_deadline(card, desk))]
    for due, card in sorted(timed, key=lambda pair: pair[0]):
        total += card.to_do
        short = total - hours.free_minutes(free, (desk.now, due))
        if short > 0 and card.due and card.key not in projection.short:
            span = desk.span(min(short, card.to_do))
            problem = desk.say("warn.at_risk", title=card.title, due=due_fact(card.due, desk), short=span)
            message = desk.say("warn.to_save", problem=problem, ways=desk.say("warn.find_time", short=span))
            notices.append(
                Notice(code="deadline_at_risk", task_id=card.task_id, card_ids=(card.id,), message=message)
            )
    return notices


def _missed_earlier_today(candidate: Candidate, desk: Desk) -> bool:
    due, card = candidate.due, desk.card_for(candidate.key)
    passed = (
        isinstance(due, dt.datetime)
        and is_overdue(due, desk)
        and date_of(due, desk.settings) == desk.draft.date
    )
    return (
        passed and not (card and card.to_do) and candidate.hold not in ("fixed", "in_progress", "duplicate")
    )


def _risk_message(candidate: Candidate, projection: Projection, desk: Desk) -> str:
    due = candidate.due or desk.today
    short = projection.short.get(candidate.key)
    if short is None:
        return desk.say("warn.missed", title=candidate.title, due=due_fact(due, desk))
    job = projection.jobs[candidate.key]
    for card in (desk.card_for(other.key) for other in (job, *job.first)):
        if card and card.progress == "blocked":
            return desk.say("warn.blocked", title=candidate.title, due=due_fact(due, desk), why=card.note)
    if candidate.hold == "not_yet" and candidate.date and candidate.date > date_of(due, desk.settings):
        return desk.say(
            "warn.snoozed", title=candidate.title, due=due_fact(due, desk), day=desk.when(candidate.date)
        )
    problem = desk.say("warn.at_risk", title=candidate.title, due=due_fact(due, desk), short=desk.span(short))
    ways = [*_what_to_give_up(candidate, short, projection, desk), *_later_date(candidate, projection, desk)]
    ways = ways or [desk.say("warn.find_time", short=desk.span(short))]
    return desk.say("warn.to_save", problem=problem, ways=desk.say("warn.or").join(ways))


def _what_to_give_up(candidate: Candidate, short: int, projection: Projection, desk: Desk) -> list[str]:
    draft, job = desk.draft, projection.jobs[candidate.key]
    own = {candidate.key, *(first.key for first in job.first)}
    spare = draft.available(desk.now) - draft.planned()
    if spare >= short and desk.card_for(candidate.key) is None and candidate.hold is None:
        return [desk.say("warn.add_today")]
    if candidate.hold == "not_yet":
        return []
    if spare >= short:
        return [desk.say("warn.give_today", short=desk.span(short))]
    others = [
        card for card in draft.cards if card.key not in own and card.to_do and draft.uses_capacity(card)
    ]
    cheapest = sorted(
        (card for card in others if not card.needed and card.pressure >= Pressure.ASKED),
        key=lambda card: -card.pressure,
    )
    freed, names = max(0, spare), []
    for card in cheapest[:3]:
        freed += card.to_do
        names.append(card.title)
        if freed >= short:
            return [desk.say("warn.instead_of", titles=titles(names, len(names), desk))]
    return []


def _later_date(candidate: Candidate, projection: Projection, desk: Desk) -> list[str]:
    """The first day by which it fits without putting any kept deadline at risk."""
    line, job = projection.timeline, projection.jobs[candidate.key]
    extra = sum(other.minutes for other in (job, *job.first) if other.key not in projection.kept)
    kept = [(line.position(due), projection.jobs[key].minutes) for key, due in projection.kept.items()]
    found = None
    for day in reversed(line.days):
        end = line.position(day.date)
        if day.date <= date_of(candidate.due or day.date, desk.settings):
            break
        if end - job.opens < extra or extra + sum(minutes for at, minutes in kept if at <= end) > end:
            break
        found = day.date
    return [desk.say("warn.move_deadline", day=desk.when(found))] if found else []
