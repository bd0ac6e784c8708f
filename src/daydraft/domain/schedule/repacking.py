"""Keeping a layout as it was, as far as the day still allows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from daydraft.domain.schedule import packing
from daydraft.domain.schedule.packing import ERRAND, NEVER, Gap, Job, Layout


class _Piece(NamedTuple):
    start: int
    minutes: int
    job: Job


def repack(jobs: Sequence[Job], gaps: Sequence[Gap], rest: int, earlier: Layout, now: int) -> Layout:
    """Blocks keep their gap and their order, and only what no longer fits there is placed anew.

    The day is packed afresh, in the earlier order, if that would miss a bound or cost a split.
    """
    if not (gaps and any(job.id in earlier for job in jobs)):
        return packing.pack(jobs, gaps, rest)
    bound = packing.with_windows(packing.within_reach(jobs, gaps), gaps)
    mended = _mend(bound, gaps, rest, earlier, now)
    if mended is not None and not packing.count_splits(mended):
        return mended
    fresh = packing.pack(_in_earlier_order(jobs, earlier), gaps, rest)
    if mended is not None and packing.count_splits(mended) <= packing.count_splits(fresh):
        return mended
    unsplit = {id_: pieces for id_, pieces in earlier.items() if len(pieces) == 1}
    joined = _mend(bound, gaps, rest, unsplit, now)
    return joined if joined and packing.count_splits(joined) <= packing.count_splits(fresh) else fresh


def _in_earlier_order(jobs: Sequence[Job], earlier: Layout) -> list[Job]:
    """With more work than time, the order also says what is left out, so it stays as given."""
    if any(not earlier.get(job.id) for job in jobs):
        return list(jobs)
    ordered = sorted(jobs, key=lambda job: earlier[job.id][0])
    places = {job.id: place for place, job in enumerate(ordered)}
    is_valid = all(places[first] < places[job.id] for job in jobs for first in job.after)
    return ordered if is_valid else list(jobs)


def _mend(jobs: Sequence[Job], gaps: Sequence[Gap], rest: int, earlier: Layout, now: int) -> Layout | None:
    by_gap = _by_gap(jobs, gaps, earlier)
    is_idle = gaps[0][0] == now
    if is_idle and not by_gap[0]:
        _bring_forward(by_gap, gaps[0])
    layout: Layout = {}
    for number, (gap, pieces) in enumerate(zip(gaps, by_gap, strict=True)):
        for piece in _shifted(pieces, gap, rest, close_up=is_idle and number == 0):
            layout.setdefault(piece.job.id, []).append((piece.start, piece.start + piece.minutes))
    layout = {job.id: layout[job.id] for job in jobs if _is_placed(job, layout.get(job.id, []))}
    loose = [_between_placed(job, jobs, layout) for job in jobs if job.id not in layout]
    taken = [piece for pieces in layout.values() for piece in pieces]
    padded = [(start, end + rest * (end - start > ERRAND)) for start, end in taken]
    options = (packing.fewest_splits(loose, packing.subtract(gaps, spans), rest) for spans in (padded, taken))
    added = min((found for found in options if found is not None), key=packing.count_splits, default=None)
    if added is None:
        return None
    layout |= added
    in_order = all(layout[first][-1][1] <= layout[job.id][0][0] for job in jobs for first in job.after)
    return layout if in_order else None


def _by_gap(jobs: Sequence[Job], gaps: Sequence[Gap], earlier: Layout) -> list[list[_Piece]]:
    """The earlier pieces, each in the gap where it was or the next one."""
    by_gap: list[list[_Piece]] = [[] for _ in gaps]
    for job in jobs:
        pieces = earlier.get(job.id, [])
        if len(pieces) > 1 and sum(end - start for start, end in pieces) != job.minutes:
            continue
        for start, end in pieces:
            number = next((n for n, gap in enumerate(gaps) if start < gap[1]), len(gaps) - 1)
            by_gap[number].append(_Piece(start, end - start if len(pieces) > 1 else job.minutes, job))
    return [sorted(pieces, key=lambda piece: piece.start) for pieces in by_gap]


def _bring_forward(by_gap: list[list[_Piece]], gap: Gap) -> None:
    """The user is free now, so the next whole job that fits is done now."""
    for pieces in by_gap[1:]:
        for piece in pieces:
            job = piece.job
            if piece.minutes == job.minutes <= gap[1] - gap[0] and job.earliest <= gap[0] and not job.after:
                pieces.remove(piece)
                by_gap[0].append(piece)
                return


def _shifted(pieces: list[_Piece], gap: Gap, rest: int, close_up: bool) -> list[_Piece]:
    """The pieces that still fit in the gap, pushed along no further than they must be."""
    opens, closes = gap
    staying, room = [], closes - opens
    for piece in sorted(pieces, key=lambda piece: piece.job.deadline > closes):
        if piece.minutes <= room:
            staying.append(piece)
            room -= piece.minutes
    shifted: list[_Piece] = []
    time, was_free_from = opens, NEVER
    for piece in (piece for piece in pieces if piece in staying):
        # A break is kept where there was one.
        pause = min(rest, max(0, piece.start - was_free_from))
        start = max(time + pause, piece.job.earliest, 0 if close_up else piece.start)
        shifted.append(piece._replace(start=start))
        time, was_free_from = start + piece.minutes, piece.start + piece.minutes
    for place in reversed(range(len(shifted))):
        piece = shifted[place]
        closes = min(piece.start, min(closes, piece.job.deadline) - piece.minutes)
        shifted[place] = piece._replace(start=closes)
    return [piece for piece in shifted if piece.start >= opens]


def _is_placed(job: Job, pieces: list[Gap]) -> bool:
    whole = sum(end - start for start, end in pieces) == job.minutes
    touching = any(a[1] == b[0] for a, b in pairwise(pieces))
    return whole and not touching and pieces[0][0] >= job.earliest and pieces[-1][1] <= job.deadline


def _between_placed(job: Job, jobs: Sequence[Job], layout: Layout) -> Job:
    """Bound a job by those of its prerequisites and dependents that have their place."""
    ends = [layout[first][-1][1] for first in job.after if first in layout]
    starts = [layout[other.id][0][0] for other in jobs if job.id in other.after and other.id in layout]
    return replace(job, earliest=max([job.earliest, *ends]), deadline=min([job.deadline, *starts]))
