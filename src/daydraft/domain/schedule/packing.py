"""Packing work into the day's gaps with the fewest splits. Times are whole minutes on one line.

First it is settled what can be asked for at all: deadlines, then each job's minutes, then wished-for hours.
Work may be split, so running sums answer that. A bounded search then finds the layout.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

Gap = tuple[int, int]
Layout = dict[str, list[Gap]]
"""Each job's pieces, in time order."""

SHORTEST_PIECE = 15
GOOD_PIECE = 30
ERRAND = 30
"""Work this short can go in any gap, and earns no break."""
LONG_GAP = 75
NEVER = 10**12
_SEARCH_STEPS = 1_500
_POLISH_STEPS = 25


@dataclass(frozen=True, slots=True)
class Job:
    """Jobs are given most pressing first, and each after its prerequisites."""

    id: str
    minutes: int
    earliest: int = 0
    deadline: int = NEVER
    window: Gap | None = None
    """The hours wished for. They give way if they cannot be kept."""
    after: tuple[str, ...] = ()
    urgent: bool = False
    """It keeps its place in the order even if it is an errand."""


def pack(jobs: Sequence[Job], gaps: Sequence[Gap], rest: int = 0) -> Layout:
    """Lay the jobs out, with `rest` minutes after long ones where that costs nothing."""
    plain = within_reach(jobs, gaps)
    wished = with_windows(plain, gaps)
    for attempt in [wished] if wished == plain else [wished, plain]:
        if (layout := fewest_splits(attempt, gaps, rest)) is not None:
            return layout
    # The gaps are too ragged to hold it all without crumbs, so deadlines choose first.
    timed = [job for job in plain if job.deadline < NEVER]
    layout = fewest_splits(timed, gaps, 0) or {}
    for job in [job for job in jobs if job.id not in layout]:
        layout[job.id] = _first_fit(job, jobs, layout, gaps)
    return layout


def within_reach(jobs: Sequence[Job], gaps: Sequence[Gap]) -> list[Job]:
    """The jobs without the deadlines that cannot be met, and cut to the time there is."""
    if _fits(whole := _tightened(list(jobs)), gaps):
        return whole
    by_id = {job.id: job for job in jobs}
    kept: dict[str, Job] = {}
    for job in (job for job in jobs if job.deadline < NEVER):
        needed = (by_id[id_] for id_ in _with_prerequisites(job, by_id))
        trial = {other.id: replace(other, deadline=NEVER) for other in needed} | kept | {job.id: job}
        if _fits(_tightened([trial[other.id] for other in jobs if other.id in trial]), gaps):
            kept = trial
    spare = _free(gaps, 0, NEVER) - sum(job.minutes for job in kept.values())
    for job in (job for job in jobs if job.id not in kept):
        ready = all(id_ in kept and kept[id_].minutes == by_id[id_].minutes for id_ in job.after)
        minutes = min(job.minutes, spare, _free(gaps, job.earliest, NEVER)) if ready else 0
        if minutes == job.minutes or minutes >= GOOD_PIECE:
            kept[job.id] = replace(job, minutes=minutes, deadline=NEVER)
            spare -= minutes
    return _tightened([kept[job.id] for job in jobs if job.id in kept])


def with_windows(jobs: list[Job], gaps: Sequence[Gap]) -> list[Job]:
    """Turn each wish that can be kept into bounds. Work too long for its hours at least begins in them."""
    for place, job in enumerate(jobs):
        if job.window is None:
            continue
        opens, closes = job.window
        overflow = _time_after(gaps, max(opens, job.earliest), job.minutes)
        for end in (closes, overflow, NEVER) if _free(gaps, opens, closes) else ():
            own = jobs[place]
            bound = replace(own, earliest=max(own.earliest, opens), deadline=min(own.deadline, end))
            trial = _tightened([*jobs[:place], bound, *jobs[place + 1 :]])
            if _fits(trial, gaps):
                jobs = trial
                break
    return jobs


def fewest_splits(jobs: Sequence[Job], gaps: Sequence[Gap], rest: int) -> Layout | None:
    """All the jobs within their bounds, or None. Breaks and longer pieces never cost a split."""
    if not jobs:
        return {}
    if not gaps:
        return None
    # On a day with time to spare, the first attempt has every break and no split.
    if rest and (relaxed := _Search(jobs, gaps, GOOD_PIECE, rest).run(0, len(jobs) + len(gaps))):
        return relaxed
    search = _Search(jobs, gaps, SHORTEST_PIECE, 0)
    for splits in range(min(len(gaps), 1 + sum(job.minutes // SHORTEST_PIECE for job in jobs))):
        if (layout := search.run(splits, _SEARCH_STEPS)) is None:
            continue
        if rest and splits and (relaxed := _Search(jobs, gaps, GOOD_PIECE, rest).run(splits, _POLISH_STEPS)):
            return relaxed
        cut = (end - start for pieces in layout.values() if len(pieces) > 1 for start, end in pieces)
        if any(minutes < GOOD_PIECE for minutes in cut):
            layout = _Search(jobs, gaps, GOOD_PIECE, 0).run(splits, _POLISH_STEPS) or layout
        return _with_breaks(layout, jobs, gaps, rest) if rest else layout
    return None


def _with_breaks(layout: Layout, jobs: Sequence[Job], gaps: Sequence[Gap], rest: int) -> Layout:
    """Spend each gap's idle minutes on breaks, as far as the deadlines allow."""
    pieces = sorted((piece, job.id, job.deadline) for job in jobs for piece in layout[job.id])
    spread: Layout = {job.id: [] for job in jobs}
    for opens, closes in gaps:
        inside = [entry for entry in pieces if opens <= entry[0][0] < closes]
        delay = 0
        for place, ((start, end), id_, _) in enumerate(inside):
            spread[id_].append((start + delay, end + delay))
            later = inside[place + 1 :]
            if later and end - start > ERRAND and later[0][0][0] == end:
                spare = min(min(closes, deadline) - piece[1] for piece, _, deadline in later) - delay
                delay += rest if spare >= rest else 0
    return spread


def count_splits(layout: Layout) -> int:
    return sum(len(pieces) - 1 for pieces in layout.values() if pieces)


def subtract(gaps: Sequence[Gap], taken: Sequence[Gap]) -> list[Gap]:
    free = list(gaps)
    for first, last in taken:
        parts = (((start, min(end, first)), (max(start, last), end)) for start, end in free)
        free = [(start, end) for pair in parts for start, end in pair if start < end]
    return free


class _Search:
    """Depth first through the day: at each moment, which job comes next, or whether to leave the gap."""

    def __init__(self, jobs: Sequence[Job], gaps: Sequence[Gap], piece: int, rest: int) -> None:
        self.jobs, self.gaps, self.piece, self.rest = jobs, gaps, piece, rest
        places = {job.id: place for place, job in enumerate(jobs)}
        self.after = [[places[id_] for id_ in job.after if id_ in places] for job in jobs]
        ends = [min(job.deadline, gaps[-1][1]) for job in jobs]
        self.by_deadline = sorted(range(len(jobs)), key=ends.__getitem__)
        self.errands_last = sorted(
            range(len(jobs)), key=lambda n: (ends[n], jobs[n].minutes <= ERRAND and not jobs[n].urgent)
        )
        self.deadlines = [ends[place] for place in self.by_deadline]
        self.last_opening = max(job.earliest for job in jobs)
        self.shortest = min(piece, *(job.minutes for job in jobs))
        self.rooms: dict[tuple[int, int], list[tuple[int, int]]] = {}
        self.failed: dict[tuple[int, int, tuple[int, ...]], int] = {}
        self.steps = 0

    def run(self, splits: int, steps: int) -> Layout | None:
        self.steps = steps
        found = self._from(0, self.gaps[0][0], tuple(job.minutes for job in self.jobs), splits)
        if found is None:
            return None
        layout: Layout = {}
        for place, start, end in found:
            layout.setdefault(self.jobs[place].id, []).append((start, end))
        return layout

    def _from(
        self, gap: int, time: int, left: tuple[int, ...], splits: int
    ) -> list[tuple[int, int, int]] | None:
        if not any(left):
            return []
        state = (gap, time, left)
        if gap == len(self.gaps) or self.steps <= 0 or self.failed.get(state, -1) >= splits:
            return None
        self.steps -= 1
        if self._is_possible(gap, time, left, splits):
            for place, start, minutes in self._moves(gap, time, left, splits):
                if minutes and minutes == left[place]:
                    following = gap, start + minutes + self.rest * (minutes > ERRAND)
                else:
                    following = gap + 1, 0
                remaining = (*left[:place], left[place] - minutes, *left[place + 1 :])
                found = self._from(*following, remaining, splits - (0 < minutes < left[place]))
                if found is not None:
                    return [(place, start, start + minutes), *found] if minutes else found
        self.failed[state] = splits
        return None

    def _moves(
        self, gap: int, time: int, left: tuple[int, ...], splits: int
    ) -> Iterator[tuple[int, int, int]]:
        """Each as a job, its start and its minutes. No minutes means to leave the rest of the gap empty."""
        opens, closes = self.gaps[gap]
        time = max(time, opens)
        order = self.errands_last if closes - opens >= LONG_GAP else self.by_deadline
        after = self.after
        ready = [n for n in order if left[n] and not (after[n] and any(left[first] for first in after[n]))]
        if time < self.last_opening:
            ready.sort(key=lambda n: max(time, self.jobs[n].earliest))
        too_long, fitted = [], False
        for place in ready:
            job = self.jobs[place]
            start = max(time, job.earliest)
            if start + left[place] <= min(closes, job.deadline):
                fitted = True
                yield place, start, left[place]
            elif job.deadline > closes:
                too_long.append((place, start))
        # Doing whole work sooner never hurts, so a gap is left only when none fits.
        if not fitted:
            yield 0, time, 0
        for place, start in too_long if splits else ():
            minutes = min(closes - start, left[place] - self.piece)
            if minutes >= self.piece:
                yield place, start, minutes

    def _is_possible(self, gap: int, time: int, left: tuple[int, ...], splits: int) -> bool:
        """Whether the work left fits before its deadlines, and enough splits are left for what is long."""
        total = 0
        for place, (free, longest) in zip(self.by_deadline, self._room(gap, time), strict=True):
            if minutes := left[place]:
                total += minutes
                if total > free:
                    return False
                splits -= (minutes - 1) // longest
        return splits >= 0

    def _room(self, gap: int, time: int) -> list[tuple[int, int]]:
        """For each job by deadline: the free minutes from now until then, and their longest stretch."""
        if (known := self.rooms.get((gap, time))) is None:
            known = self.rooms[gap, time] = []
            before = longest = 0
            ahead = [(max(time, self.gaps[gap][0]), self.gaps[gap][1]), *self.gaps[gap + 1 :]][::-1]
            for deadline in self.deadlines:
                while ahead and ahead[-1][1] <= deadline:
                    start, end = ahead.pop()
                    if end - start >= self.shortest:
                        before, longest = before + end - start, max(longest, end - start)
                part = deadline - ahead[-1][0] if ahead else 0
                known.append((before + part, max(longest, part)) if part > 0 else (before, longest))
        return known


def _with_prerequisites(job: Job, by_id: dict[str, Job]) -> list[str]:
    ids = [job.id]
    for id_ in ids:
        ids += [first for first in by_id[id_].after if first not in ids]
    return ids


def _tightened(jobs: list[Job]) -> list[Job]:
    """A prerequisite is due when what it unlocks must begin, and that cannot begin before it ends."""
    by_id = {job.id: job for job in jobs}
    linked = [job.id for job in jobs if job.after]
    for id_ in linked:
        ends = (by_id[first].earliest + by_id[first].minutes for first in by_id[id_].after)
        by_id[id_] = replace(by_id[id_], earliest=max(by_id[id_].earliest, *ends))
    for id_ in reversed(linked):
        job = by_id[id_]
        for first in job.after if job.deadline < NEVER else ():
            by_id[first] = replace(
                by_id[first], deadline=min(by_id[first].deadline, job.deadline - job.minutes)
            )
    return list(by_id.values())


def _fits(jobs: Sequence[Job], gaps: Sequence[Gap]) -> bool:
    """Whether no stretch between an earliest start and a deadline holds more work than free time."""
    by_deadline = sorted(jobs, key=lambda job: job.deadline)
    for opening in {job.earliest for job in jobs}:
        total, due_by = 0, {}
        for job in by_deadline:
            if job.earliest >= opening:
                total = due_by[job.deadline] = total + job.minutes
        if any(minutes > _free(gaps, opening, deadline) for deadline, minutes in due_by.items()):
            return False
    return True


def _free(gaps: Sequence[Gap], first: int, last: int) -> int:
    total = 0
    for start, end in gaps:
        if start < last and end > first:
            total += (end if end < last else last) - (start if start > first else first)
    return max(0, total)


def _time_after(gaps: Sequence[Gap], first: int, minutes: int) -> int:
    """The end of the gap in which this much work, begun at `first`, would be done."""
    return next((end for _, end in gaps if _free(gaps, first, end) >= minutes), NEVER)


def _first_fit(job: Job, jobs: Sequence[Job], layout: Layout, gaps: Sequence[Gap]) -> list[Gap]:
    """As much of the job as the gaps that are left can hold without crumbs."""
    firsts = [(other, layout.get(other.id, [])) for other in jobs if other.id in job.after]
    if any(_free(pieces, 0, NEVER) < other.minutes for other, pieces in firsts):
        return []
    opens = max([job.earliest, *(pieces[-1][1] for _, pieces in firsts)])
    free = subtract(gaps, [(0, opens), *(piece for pieces in layout.values() for piece in pieces)])
    for start, end in free:
        if start + job.minutes <= min(end, job.deadline):
            return [(start, start + job.minutes)]
    pieces, left = [], job.minutes
    usable = [(start, end) for start, end in free if end - start >= SHORTEST_PIECE]
    for start, end in usable:
        kept_back = SHORTEST_PIECE * (end < usable[-1][1])
        minutes = left if left <= end - start else min(end - start, left - kept_back)
        if minutes >= SHORTEST_PIECE:
            pieces.append((start, start + minutes))
            left -= minutes
    return pieces
