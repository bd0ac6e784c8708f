"""What the draft, as it stands, should warn about."""

import datetime as dt

from daydraft.domain import hours, repeats
from daydraft.domain.candidates import prerequisites
from daydraft.domain.cards import Notice
from daydraft.domain.clock import date_of
from daydraft.domain.deadlines import Projection, Timeline
from daydraft.domain.desk import Desk
from daydraft.domain.draft import Draft, DraftCard
from daydraft.domain.messages import duration, say
from daydraft.domain.ordering import Pressure
from daydraft.domain.ranking import Ranking
from daydraft.domain.reasons import due_fact, titles
from daydraft.domain.risks import at_risk


def warnings(ranking: Ranking, projection: Projection) -> list[Notice]:
    desk = ranking.desk
    return [
        *_state_of_day(desk),
        *at_risk(desk, projection),
        *_moved_past_deadline(desk),
        *_overdue(desk),
        *_skipped(desk),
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


def _state_of_day(desk: Desk) -> list[Notice]:
    if desk.now >= hours.working_hours(desk.draft.date, desk.settings)[1] and not desk.draft.review:
        return [Notice(code="after_hours", message=desk.say("warn.after_hours"))]
    if desk.snapshot.is_empty and not desk.draft.cards:
        return [Notice(code="empty_store", message=desk.say("warn.empty_store"))]
    return []


def _overdue(desk: Desk) -> list[Notice]:
    """What is newly overdue must not grow stale unseen."""
    late = [
        c
        for c in desk.candidates.values()
        if (due := c.due or (c.date if c.owed else None))
        and c.hold is None
        and date_of(due, desk.settings) < desk.draft.date
        and not desk.card_for(c.key)
    ]
    if not late:
        return []
    late.sort(key=lambda candidate: -candidate.weight)
    message = desk.say("warn.overdue", titles=titles([c.title for c in late], len(late), desk))
    return [
        Notice(code="overdue", message=message, task_ids=tuple(c.task_id for c in late[:50] if c.task_id))
    ]


def _moved_past_deadline(desk: Desk) -> list[Notice]:
    return [
        Notice(
            code="deadline_at_risk",
            task_id=card.task_id,
            card_ids=(card.id,),
            message=desk.say(
                "warn.snoozed", title=card.title, due=due_fact(card.due, desk), day=desk.when(card.date)
            ),
        )
        for card in desk.draft.cards
        if card.to_do and card.due and desk.draft.date <= date_of(card.due, desk.settings) < card.date
    ]


def _skipped(desk: Desk) -> list[Notice]:
    """A weekly deadline that was missed moves on by itself, which the user should hear once."""
    day, settings = desk.draft.date, desk.settings
    earlier = (day - dt.timedelta(days=back) for back in range(1, 8))
    last_workday = next((date for date in earlier if hours.is_workday(date, settings)), day)
    missed = [
        task
        for _, task, _ in desk.snapshot.stored()
        if task.is_open and task.repeat and task.due and task.repeat_from == "schedule"
        if not (repeats.is_obligation(task) or repeats.is_frequent(task.repeat) or task.if_missed)
        if last_workday <= (task.planned_for or date_of(task.due, settings)) < day
        and date_of(task.due, settings) < day
    ]
    if not missed:
        return []
    message = desk.say("warn.skipped", titles=titles([task.title for task in missed], len(missed), desk))
    return [Notice(code="repeat_skipped", message=message, task_ids=tuple(task.id for task in missed[:50]))]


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
