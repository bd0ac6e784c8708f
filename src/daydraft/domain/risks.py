"""What the draft, as it stands, should warn about."""

import datetime as dt

from daydraft.domain import hours
from daydraft.domain.cards import DayLoad, Notice
from daydraft.domain.choosing import Pressure
from daydraft.domain.clock import date_of
from daydraft.domain.deadlines import Projection, Timeline, is_overdue, project
from daydraft.domain.desk import Desk
from daydraft.domain.draft import Draft, DraftCard
from daydraft.domain.messages import duration, say
from daydraft.domain.pooling import Candidate, prerequisites
from daydraft.domain.ranking import Ranking
from daydraft.domain.reasons import due_fact
from daydraft.domain.slots import clock_deadline

_MOST_RISKS = 5
_MOST_NAMED = 6
_OUTLOOK_DAYS = 7


def as_drafted(desk: Desk) -> Projection:
    """The deadlines if today goes as the cards say, and nothing more is done."""
    return project(desk, 0, lambda candidate: False)


def warnings(ranking: Ranking, projection: Projection) -> list[Notice]:
    desk = ranking.desk
    return [
        *_state_of_day(desk),
        *_beaten_by_the_clock(desk, projection),
        *_at_risk(desk, projection),
        *_overdue(desk),
        *_stale(desk),
        *_stuck(desk),
    ]


def over_capacity(draft: Draft, now: dt.datetime) -> list[Notice]:
    """It depends on the clock, so it is worked out for each result. It names what to put off."""
    excess = draft.planned() - draft.available(now)
    is_over = now >= hours.working_hours(draft.date, draft.settings)[1]
    undecided = any(card.status == "editable" and card.asked for card in draft.cards)
    if excess <= 0 or draft.review or (is_over and not undecided):
        return []
    cards = [card for card in reversed(draft.cards) if card.to_do and draft.uses_capacity(card)]
    due = [card for card in cards if card.due and date_of(card.due, draft.settings) == draft.date]
    if sum(card.to_do for card in due) > draft.available(now):
        # Putting a card off past its deadline is no way to make the day fit.
        message = _over_by(excess, "warn.due_over_capacity", due[::-1], draft)
        return [Notice(code="over_capacity", message=message)]
    cards = [card for card in cards if card not in due]
    awaited = {key for card in cards for key in card.after}
    cards.sort(
        key=lambda card: (
            card.progress == "doing",
            card.pressure < Pressure.ASKED,
            card.needed > 0,
            card.key in awaited,
            not card.is_planners,
        )
    )
    put_off, freed = [], 0
    for card in cards:
        if freed < excess:
            put_off.append(card)
            freed += card.to_do
    for card in put_off[::-1]:
        if freed - card.to_do >= excess:
            put_off.remove(card)
            freed -= card.to_do
    message = _over_by(excess, "warn.over_capacity", put_off, draft)
    return [Notice(code="over_capacity", message=message, card_ids=tuple(card.id for card in put_off))]


def _over_by(excess: int, line: str, cards: list[DraftCard], draft: Draft) -> str:
    language = draft.language
    names = say(language, "warn.comma").join(
        say(language, "warn.card", number=c.id[1:], title=c.title) for c in cards
    )
    return say(language, line, time=duration(language, excess), cards=names)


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


def titles(names: list[str], total: int, desk: Desk) -> str:
    listed = desk.say("warn.comma").join(
        desk.say("warn.quoted", title=name[:60]) for name in names[:_MOST_NAMED]
    )
    more = total - min(len(names), _MOST_NAMED)
    return desk.say("warn.and_more", titles=listed, count=more) if more > 0 else listed


def _state_of_day(desk: Desk) -> list[Notice]:
    if desk.now >= hours.working_hours(desk.draft.date, desk.settings)[1] and not desk.draft.review:
        return [Notice(code="after_hours", message=desk.say("warn.after_hours"))]
    if desk.snapshot.is_empty and not desk.draft.cards:
        return [Notice(code="empty_store", message=desk.say("warn.empty_store"))]
    return []


def _at_risk(desk: Desk, projection: Projection) -> list[Notice]:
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


def _overdue(desk: Desk) -> list[Notice]:
    """What is newly overdue must not grow stale unseen."""
    late = [
        c
        for c in desk.candidates.values()
        if c.due
        and c.hold is None
        and date_of(c.due, desk.settings) < desk.draft.date
        and not desk.card_for(c.key)
    ]
    if not late:
        return []
    late.sort(key=lambda candidate: -candidate.weight)
    message = desk.say("warn.overdue", titles=titles([c.title for c in late], len(late), desk))
    return [
        Notice(code="overdue", message=message, task_ids=tuple(c.task_id for c in late[:50] if c.task_id))
    ]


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


def _stale(desk: Desk) -> list[Notice]:
    stale = [c for c in desk.candidates.values() if c.hold == "stale_overdue" and not c.plan_id]
    unseen = max(0, desk.snapshot.stale_count - len(stale)) if len(stale) >= 20 else 0
    stale = [c for c in stale if desk.card_for(c.key) is None]
    if not stale:
        return []
    names = titles([c.title for c in stale], len(stale) + unseen, desk)
    message = desk.say("warn.stale", titles=names, days=desk.settings.carry_over_days)
    return [
        Notice(code="stale_overdue", message=message, task_ids=tuple(c.task_id for c in stale if c.task_id))
    ]


def _stuck(desk: Desk) -> list[Notice]:
    notices = []
    for goal in desk.snapshot.goals:
        if goal.active and goal.cycle:
            message = desk.say("warn.cycle", titles=titles(goal.cycle, len(goal.cycle), desk))
            notices.append(Notice(code="dependency_cycle", message=message))
        elif goal.active and goal.missing:
            message = desk.say("warn.unreachable", goal=goal.title, missing=goal.missing)
            notices.append(Notice(code="goal_unreachable", message=message))
        elif goal.active and goal.due and goal.due >= desk.draft.date:
            short = goal.minutes_left - Timeline(desk, desk.draft.available(desk.now)).position(goal.due)
            if short > 0:
                due = due_fact(goal.due, desk)
                message = desk.say("warn.goal_at_risk", goal=goal.title, due=due, short=desk.span(short))
                notices.append(Notice(code="deadline_at_risk", message=message))
    waiting = [c for c in desk.candidates.values() if c.waits and not c.plan_id]
    circle = [c for c in waiting if any(first is c for first in prerequisites(c, desk.candidates))]
    if circle:
        message = desk.say("warn.cycle", titles=titles([c.title for c in circle], len(circle), desk))
        notices.append(
            Notice(code="dependency_cycle", message=message, task_ids=tuple(c.task_id or "" for c in circle))
        )
    return notices
