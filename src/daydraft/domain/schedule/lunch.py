"""Keeping a gap around noon. Like any break, it gives way to the work and never costs a split."""

import datetime as dt
from collections.abc import Callable, Sequence

from daydraft.domain.models.draft import Draft
from daydraft.domain.schedule.packing import Gap, Job, Layout, count_splits, subtract
from daydraft.domain.time import hours

LUNCH = "lunch"
"""Its id in a layout."""
_STARTS = (0, 30, 60, -30, 90)
"""Minutes from noon, the likeliest first."""
_NAMES = ("lunch", "午饭", "午餐", "午休")


def with_lunch(
    jobs: Sequence[Job], gaps: list[Gap], draft: Draft, pack: Callable[[list[Gap]], Layout]
) -> Layout:
    """Pack the jobs around the first lunch break that costs them nothing, or else without one."""
    plain, choices = pack(gaps), _choices(gaps, draft) if jobs else []
    if not choices:
        return plain
    taken, least = [piece for pieces in plain.values() for piece in pieces], _cost(jobs, plain)
    # Where it was comes first, and then where it moves nothing.
    choices.sort(key=lambda one: ([one] != draft.blocks.get(LUNCH), subtract([one], taken) != [one]))
    for lunch in choices:
        layout = plain if subtract([lunch], taken) == [lunch] else pack(subtract(gaps, [lunch]))
        if all(own <= best for own, best in zip(_cost(jobs, layout), least, strict=True)):
            return layout | {LUNCH: [lunch]}
    return plain


def _choices(gaps: list[Gap], draft: Draft) -> list[Gap]:
    length, noon = draft.settings.lunch_minutes, draft.at(dt.time(12))
    first, last = hours.working_hours(draft.date, draft.settings)
    has_own = any(dt.time(11, 30) < span.end and span.start < dt.time(14) for span in draft.all_wishes.busy)
    titles = [item.title for item in draft.locked] + [card.title for card in draft.cards if card.start]
    has_own = has_own or any(name in title.casefold() for title in titles for name in _NAMES)
    spans_noon = first <= noon - dt.timedelta(hours=1) and last >= noon + dt.timedelta(hours=2)
    if has_own or not (length and spans_noon) or hours.away_part(draft.date, draft.settings):
        return []
    starts = (int(noon.timestamp() // 60) + offset for offset in _STARTS)
    free = [(start, start + length) for start in starts if any(a <= start <= b - length for a, b in gaps)]
    # It can stay where it was even once it has begun.
    kept = [(start, end) for start, end in draft.blocks.get(LUNCH, []) if end - start == length]
    kept = (
        [(start, end) for start, end in kept if not subtract([(max(start, gaps[0][0]), end)], gaps)]
        if gaps
        else []
    )
    return list(dict.fromkeys([*kept, *free]))


def _cost(jobs: Sequence[Job], layout: Layout) -> tuple[int, ...]:
    """Minutes left out, deadlines missed, wished-for hours not kept or not even begun in, and splits."""
    placed = [(job, pieces) for job in jobs if (pieces := layout.get(job.id))]
    return (
        sum(job.minutes for job in jobs) - sum(end - start for _, pieces in placed for start, end in pieces),
        sum(pieces[-1][1] > job.deadline for job, pieces in placed),
        sum(
            not job.window[0] <= own[0][0] < own[-1][1] <= job.window[1] for job, own in placed if job.window
        ),
        sum(not job.window[0] <= own[0][0] < job.window[1] for job, own in placed if job.window),
        count_splits(layout),
    )
