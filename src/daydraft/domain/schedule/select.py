"""Choosing the day's cards. Each stage takes time before the next, so the order of `STAGES` is the policy."""

from collections.abc import Iterable

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.values import Priority
from daydraft.domain.ranking.signals import focus, is_neglected
from daydraft.domain.schedule import durations
from daydraft.domain.schedule.day_builder import NEAR_WORKDAYS, DayBuilder
from daydraft.domain.schedule.deadlines import MARGIN, is_overdue

EVE_MARGIN = 0.85
"""The share of the next workday that is counted on for work due on that day."""


def choose(editor: DraftEditor, most: int | None = None) -> None:
    """Add cards to those that the draft has."""
    day = DayBuilder(editor, most)
    for stage in STAGES:
        stage(day)
    day.finish()


def add_if_room(editor: DraftEditor, keys: Iterable[str]) -> None:
    """Add cards for these candidates, as far as they fit."""
    day = DayBuilder(editor)
    day.add_if_room(editor.candidates[key] for key in keys)
    day.finish()


def _urgent_deadlines(day: DayBuilder) -> None:
    """Work due by the next workday has no later chance."""
    day.cover_deadlines(day.projection.needs(within=1))


def _requested_prerequisites(day: DayBuilder) -> None:
    """A card that the user asked for is useless without them."""
    day.add_if_room(day.requested_prerequisites(), durations.LONGEST_SLICE)


def _routines(day: DayBuilder) -> None:
    """A routine that is skipped today cannot be made up tomorrow."""
    day.add_if_room(c for c in _planned_today(day) if c.routine and c.priority != "low")


def _near_deadlines(day: DayBuilder) -> None:
    """What this week's deadlines need today comes before plans that can move."""
    day.cover_deadlines(day.projection.needs(within=NEAR_WORKDAYS))


def _short_planned_tasks(day: DayBuilder) -> None:
    """The user planned them for today, and they cost the later stages little."""
    short = (c for c in _planned_today(day) if c.minutes <= durations.UNSPLITTABLE)
    day.add_if_room(c for c in short if not (c.routine and c.priority == "low"))


def _long_planned_tasks(day: DayBuilder) -> None:
    """They could fill the day, so tomorrow's deadlines first get a small safety margin."""
    day.cover_deadlines(day.projection.needs(EVE_MARGIN, within=1), firm=False)
    day.add_if_room(_planned_today(day))


def _far_deadlines(day: DayBuilder) -> None:
    """They yield to the user's plan, since later days can still make up for it."""
    day.cover_deadlines(day.projection.needs())


def _time_under_way(day: DayBuilder) -> None:
    """What is not required must fit in the daily limit together with the tasks under way."""
    now = day.editor.now
    day.held = min(day.room, day.draft.room(now) - day.draft.spare_room(now))
    day.room -= day.held


def _focus(day: DayBuilder) -> None:
    """Of what is not required, the user's stated focus goes first."""
    day.add_if_room((c for c in day.ranking.order if focus(c, day.ranking.context)), durations.LONGEST_SLICE)


def _one_overdue_task_and_one_goal(day: DayBuilder) -> None:
    """Head starts would otherwise crowd both out on every busy day."""
    day.add_if_room((c for c in _late_tasks(day) if c.due), most=1)
    goals = [c for c in day.ranking.order if is_neglected(c, day.ranking.context)]
    # The hour that a goal would get is owed first to important work that is overdue, however big.
    owed = _overdue_without_a_card(day, ("high",)) if goals else []
    day.add_if_room([*owed, *goals], 60, most=1)


def _head_starts_and_late_tasks(day: DayBuilder) -> None:
    """Estimates run over, so deadlines start early. One card is kept for them from the many small tasks."""
    day.cover_deadlines(day.projection.needs(MARGIN, within=1), firm=False)
    head_starts = day.projection.needs(MARGIN)
    day.extra_cards = -int(not head_starts.keys() <= day.added.keys())
    late = _late_tasks(day)
    if any(not c.deadline for c in late):
        # A leftover with no deadline does not go before what somebody may still be waiting for.
        overdue = _overdue_without_a_card(day, ("high", "medium"))
        day.add_if_room((c for c in overdue if c.minutes <= durations.UNSPLITTABLE), most=1)
    day.add_if_room(late)
    day.extra_cards = 0
    day.cover_deadlines(head_starts, firm=False)


def _best_of_the_rest(day: DayBuilder) -> None:
    day.add_if_room(day.ranking.order)


def _idle_time(day: DayBuilder) -> None:
    """Small tasks can use up the cards and leave hours free. Those hours go to what matters more."""
    for candidate in day.ranking.order:
        if candidate.priority == "high" or day.is_due_soon(candidate):
            day.replace_small_card(candidate)
    day.lengthen_slices()


def _short_deadlines(day: DayBuilder) -> None:
    """No time stays idle while a deadline is short of it.

    A little overtime may yet save one that is only just short, so that one displaces what can wait too.
    """
    day.room += day.held
    for candidate, is_close_call in day.short_deadlines():
        if is_close_call:
            day.give_all_there_is(candidate)
        day.add_if_room([candidate], candidate.minutes)


STAGES = (
    _urgent_deadlines,
    _requested_prerequisites,
    _routines,
    _near_deadlines,
    _short_planned_tasks,
    _long_planned_tasks,
    _far_deadlines,
    _time_under_way,
    _focus,
    _one_overdue_task_and_one_goal,
    _head_starts_and_late_tasks,
    _best_of_the_rest,
    _idle_time,
    _short_deadlines,
)


def _planned_today(day: DayBuilder) -> list[Candidate]:
    return [c for c in day.ranking.order if c.source in ("today", "template")]


def _overdue_without_a_card(day: DayBuilder, priorities: tuple[Priority, ...]) -> list[Candidate]:
    overdue = (c for c in day.ranking.order if c.due and is_overdue(c.due, day.editor))
    return [c for c in overdue if c.priority in priorities and c.key not in day.added]


def _late_tasks(day: DayBuilder) -> list[Candidate]:
    return [c for c in day.ranking.order if day.is_worth_catching_up(c)]
