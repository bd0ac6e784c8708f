"""The day's timetable. It follows from the draft and the clock, and from where the blocks last were."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field

from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.timetable import PinnedBlock
from daydraft.domain.schedule.lunch import with_lunch
from daydraft.domain.schedule.packing import ERRAND, NEVER, Gap, Job, Layout, subtract
from daydraft.domain.schedule.repacking import repack
from daydraft.domain.time import hours
from daydraft.domain.time.clock import date_of

_STILL_AT_IT = 10
"""Minutes that are kept for a card which is under way beyond its time."""
_EARLIEST, _LATEST = dt.time(6), dt.time(23, 59)


@dataclass
class Timetable:
    """Pieces by card id, or for a task under way that has no card by `under_way_id`."""

    layout: Layout = field(default_factory=dict)
    pinned: Layout = field(default_factory=dict)
    jobs: dict[str, Job] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)

    def minutes(self, id_: str, before: int = NEVER) -> int:
        return sum(max(0, min(end, before) - start) for start, end in self.layout.get(id_, ()))


def minute_of(moment: dt.datetime) -> int:
    """Minutes are counted from the epoch, so that a daylight-saving change does not distort lengths."""
    return int(moment.timestamp() // 60)


def moment_of(minute: int, draft: Draft) -> dt.datetime:
    return (dt.datetime(1970, 1, 1, tzinfo=dt.UTC) + dt.timedelta(minutes=minute)).astimezone(
        draft.settings.zone
    )


def under_way_id(task_id: str | None) -> str:
    return f"@{task_id}"


def live_cards(draft: Draft) -> list[DraftCard]:
    return [] if draft.review else [card for card in draft.cards if card.to_do and card.date == draft.date]


def lay_out(draft: Draft, now: dt.datetime) -> Timetable:
    now = now.replace(second=0, microsecond=0)
    cards, table = live_cards(draft), Timetable()
    busy = _minutes([(item.start, item.end) for item in draft.locked if item.start and item.end])
    table.pinned = {c.id: pieces for c in cards if not c.started and (pieces := _pinned_pieces(c, draft))}
    table.layout = dict(table.pinned)
    busy += _pieces(table.pinned)
    for card in (card for card in cards if card.started):
        table.layout[card.id] = _under_way(card, draft, busy, minute_of(now))
    table.gaps = subtract(_minutes(draft.free_spans(now)), _pieces(table.layout))
    loose = [card for card in cards if card.to_do > table.minutes(card.id)]
    locked = [Job(under_way_id(i.task_id), i.minutes) for i in draft.locked if i.minutes and not i.start]
    inside = [card for card in loose if draft.is_in_working_hours(card)]
    _place(
        table,
        [*locked * (not draft.review), *_jobs(inside, draft, table)],
        table.gaps,
        draft,
        now,
        lunch=True,
    )
    busy += _minutes((draft.at(span.start), draft.at(span.end)) for span in draft.all_wishes.busy)
    for slot in hours.SLOTS:
        if outside := [card for card in loose if card.slot == slot and card not in inside]:
            first, last = hours.slot_span(draft.date, slot, draft.settings)
            span = max(first, draft.at(_EARLIEST), now), min(last, draft.at(_LATEST))
            gaps = subtract(_minutes([span]), [*busy, *_pieces(table.layout)])
            _place(table, _jobs(outside, draft, table), gaps, draft, now)
    return table


def movable_pieces(table: Timetable) -> Layout:
    """What the next layout starts from."""
    pinned = table.pinned
    unpinned = {id_: [p for p in own if p not in pinned.get(id_, ())] for id_, own in table.layout.items()}
    return {id_: pieces for id_, pieces in unpinned.items() if pieces}


def _place(
    table: Timetable, jobs: list[Job], gaps: list[Gap], draft: Draft, now: dt.datetime, lunch: bool = False
) -> None:
    table.jobs |= {job.id: job for job in jobs}
    # The user is free from now on, or from the end of what is under way.
    ends = [table.layout[c.id][-1][1] for c in draft.cards if c.started and table.layout.get(c.id)]
    free_from = -1 if ends else minute_of(now)

    def pack(free: list[Gap]) -> Layout:
        return repack(jobs, free, draft.settings.break_minutes, draft.blocks, free_from)

    packed = with_lunch(jobs, gaps, draft, pack) if lunch else pack(gaps)
    for id_, pieces in packed.items():
        table.layout[id_] = sorted([*table.layout.get(id_, ()), *pieces])


def _jobs(cards: list[DraftCard], draft: Draft, table: Timetable) -> list[Job]:
    placed = [(card, table.layout[card.id]) for card in draft.cards if table.layout.get(card.id)]
    focus = _minutes((i.start, i.end) for i in draft.set_aside if i.kind == "focus" and i.start and i.end)
    ids: dict[str, str] = {}
    jobs = []
    for card in cards:
        minutes = card.to_do - table.minutes(card.id)
        deadlines = [pieces[0][0] for other, pieces in placed if card.key in other.after]
        deadlines += [minute_of(card.finish_by)] if card.finish_by else []
        window = None
        if card.slot != "anytime" and not card.slot_follows_block:
            (window,) = _minutes([hours.slot_span(draft.date, card.slot, draft.settings)])
        elif minutes > ERRAND and (window := next((f for f in focus if f[1] - f[0] >= minutes), None)):
            focus.remove(window)
        job = Job(
            card.id,
            minutes,
            earliest=max((pieces[-1][1] for other, pieces in placed if other.key in card.after), default=0),
            deadline=min(deadlines, default=NEVER),
            window=window,
            # Cards come after their prerequisites, so only a cycle loses a link here.
            after=tuple(ids[key] for key in card.after if key in ids),
            urgent=_is_urgent(card, draft),
        )
        jobs.append(job)
        ids[card.key] = card.id
    return jobs


def _is_urgent(card: DraftCard, draft: Draft) -> bool:
    is_due = card.due is not None and date_of(card.due, draft.settings) <= draft.date
    return is_due or card.priority == "high" or card.replanned or "sort_key" in card.edited


def _pinned_pieces(card: DraftCard, draft: Draft) -> list[Gap]:
    pins = draft.pins.get(card.id) or ([] if card.start is None else [PinnedBlock(start=card.start)])
    pieces, left = [], card.to_do
    for pin in sorted(pins, key=lambda pin: pin.minutes is None):
        if minutes := min(left, pin.minutes or left):
            start = minute_of(draft.at(pin.start))
            pieces.append((start, start + minutes))
            left -= minutes
    return sorted(pieces)


def _under_way(card: DraftCard, draft: Draft, busy: list[Gap], now: int) -> list[Gap]:
    """It runs from when it was started, around the meetings, and for a while longer if it is overdue."""
    assert card.started
    pieces, left = [], card.to_do
    for start, end in subtract([(minute_of(card.started), NEVER)], busy):
        if left > 0:
            pieces.append((start, min(end, start + left)))
            left -= end - start
            gap_end = end
    start, end = pieces[-1]
    if end < now < min(gap_end, minute_of(hours.working_hours(draft.date, draft.settings)[1])):
        pieces[-1] = start, min(gap_end, now + _STILL_AT_IT)
    return pieces


def _minutes(spans: Iterable[hours.Span]) -> list[Gap]:
    pairs = ((minute_of(start), minute_of(end)) for start, end in spans)
    return [(start, end) for start, end in pairs if start < end]


def _pieces(layout: Layout) -> list[Gap]:
    return [piece for pieces in layout.values() for piece in pieces]
