"""The person's day as a living plan."""

import datetime as dt

from pydantic import BaseModel, Field

from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.living_plan import LivingPlan, Progress, Step
from daydraft.domain.models.values import Instant
from daydraft.domain.schedule.blocks import Timetable, moment_of, under_way_id
from daydraft.domain.time.clock import minutes_between
from daydraft.domain.time.hours import Span, free_minutes, slot_span


class Checklist(BaseModel):
    plan: LivingPlan = Field(description="A step's id is its card's or task's; a meeting's starts with @.")
    minutes_to_do: int = 0
    minutes_free: int = Field(0, description="Working time from now on, within the day's limit.")
    minutes_spent: int = 0
    likely_finish: Instant | None = None
    closed: bool = False
    review: list[str] = Field(default_factory=list, description="How the day went, once it is closed.")


def steps_of(draft: Draft, now: dt.datetime) -> list[Step]:
    """Locked items and the day's accepted cards, in the order that the day will go."""
    timed: list[tuple[float, Step]] = []
    for number, item in enumerate(draft.locked):
        status: Progress = "doing"
        when, place = None, float("-inf")
        if item.start and item.end:
            when, place = f"{item.start:%H:%M}–{item.end:%H:%M}", item.start.timestamp()
            if item.task_id or now < item.start:
                status = "todo"
            elif now >= item.end:
                status = "done"
        step = Step(
            id=item.task_id or f"@{number}", title=item.title, status=status, minutes=item.minutes, when=when
        )
        timed.append((place, step))
    for card in _accepted(draft):
        step = Step(
            id=card.id,
            title=card.title,
            status=card.progress,
            note=card.note,
            replanned=card.replanned,
            minutes=card.minutes,
            when=card.slot if card.start is None else f"{card.start:%H:%M}",
        )
        timed.append((_begins(card, draft), step))
    return [step for _, step in sorted(timed, key=lambda pair: pair[0])]


def checklist_of(draft: Draft, now: dt.datetime, table: Timetable) -> Checklist:
    cards = [card for card in _accepted(draft) if draft.uses_capacity(card)]
    under_way = sum(min(card.to_do, draft.worked_since(card.started, now)) for card in cards if card.started)
    locked = draft.minutes_under_way()
    to_do = sum(card.to_do for card in cards) - under_way + locked
    free = draft.free_spans(now)
    ids = [card.id for card in cards] + [
        under_way_id(item.task_id) for item in draft.locked if not item.start
    ]
    ends = [moment_of(table.layout[id_][-1][1], draft) for id_ in ids if table.layout.get(id_)]
    return Checklist(
        # Meetings pass with the clock; that alone is not a new version.
        plan=LivingPlan(version=draft.plan.version, steps=tuple(steps_of(draft, now))),
        minutes_to_do=to_do,
        minutes_free=min(free_minutes(free), draft.available(now) + locked, draft.limit_left()),
        minutes_spent=draft.spent,
        likely_finish=max([_finish(to_do, free, now), *ends]) if to_do and not draft.is_over(now) else None,
        closed=bool(draft.review),
        review=draft.review,
    )


def _begins(card: DraftCard, draft: Draft) -> float:
    if pins := draft.pins.get(card.id):
        return min(draft.at(pin.start) for pin in pins).timestamp()
    if card.start is not None:
        return draft.at(card.start).timestamp()
    if card.to_do and (pieces := draft.blocks.get(card.id)):
        return pieces[0][0] * 60
    return slot_span(draft.date, card.slot, draft.settings)[card.progress == "blocked"].timestamp()


def _accepted(draft: Draft) -> list[DraftCard]:
    return [card for card in draft.cards if card.status == "accepted" and card.date == draft.date]


def _finish(minutes: int, free: list[Span], now: dt.datetime) -> dt.datetime:
    """Work flows round the meetings, and on past the end of the day if it must."""
    for start, end in free:
        if minutes <= minutes_between(start, end):
            return start + dt.timedelta(minutes=minutes)
        minutes -= minutes_between(start, end)
    return (free[-1][1] if free else now) + dt.timedelta(minutes=minutes)
