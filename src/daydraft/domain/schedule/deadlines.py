"""Which deadlines can still be met, and what they need today.

Time is laid out as one line of free working minutes, starting now. A deadline is a position on that
line, so "does it all fit?" is a running sum over the jobs in deadline order.
"""

import datetime as dt
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import WEIGHT, Candidate, prerequisites
from daydraft.domain.models.snapshot import HORIZON_DAYS
from daydraft.domain.pool.eligibility import comes_up_on
from daydraft.domain.time import hours

MARGIN = 0.5
"""The share of coming days that is counted on; the rest is for routines, overruns and what turns up."""
GUESS_MARGIN = 3
"""A task that nobody estimated may be far bigger than the guess, so its head start is longer."""
_CLOCK_TIME_WORTH = 100
GIVEN_UP = ("stale_overdue", "duplicate", "paused", "off_route", "fixed", "other_day")


class FreeTime:
    def __init__(self, editor: DraftEditor, room: int) -> None:
        self.editor, self.room = editor, room
        self.days = editor.snapshot.workdays
        self._dates = [day.date for day in self.days]
        self._ends = list(accumulate((day.free_minutes for day in self.days), initial=room))

    def workdays_until(self, due: dt.date) -> int:
        """Zero when no later workday comes before it."""
        return bisect_right(self._dates, self.editor.date_of(due))

    def position(self, due: dt.date) -> int:
        editor, settings = self.editor, self.editor.settings
        date, count = editor.date_of(due), self.workdays_until(due)
        if isinstance(due, dt.datetime) and date <= editor.draft.date:
            return min(self.room, hours.free_minutes(editor.draft.free_spans(editor.now), (editor.now, due)))
        if isinstance(due, dt.datetime) and count and self.days[count - 1].date == date:
            span = hours.working_hours(date, settings)
            busy = [*self.days[count - 1].busy, *hours.away_spans(date, settings)]
            before = hours.free_minutes(hours.without(span, busy), (span[0], due))
            return min(self._ends[count], self._ends[count - 1] + before)
        beyond = max(0, (date - editor.draft.date).days - HORIZON_DAYS)
        return self._ends[count] + beyond * len(settings.workdays) * settings.daily_minutes // 7

    def opening(self, date: dt.date) -> int:
        return self.position(date - dt.timedelta(days=1)) if date > self.editor.draft.date else 0


@dataclass
class DeadlineWork:
    candidate: Candidate
    minutes: int
    """What it has left beyond today's cards."""
    opens: int
    today: bool
    """Whether it can be worked on today."""
    first: list["DeadlineWork"] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.candidate.key


@dataclass
class Projection:
    free_time: FreeTime
    jobs: dict[str, DeadlineWork]
    kept: dict[str, dt.date]
    """The deadline that each job of the most valuable set works to, in the order to do them."""
    short: dict[str, int]
    """For each deadline outside that set, the minutes that are missing."""

    def needs(self, share: float = 1.0, within: int | None = None) -> dict[str, int]:
        """Minutes to do today, if `share` of later time is used, for deadlines `within` so many workdays."""
        line = self.free_time
        needs: dict[str, int] = {}
        waiting: list[DeadlineWork] = []
        later = 0.0
        for key, due in self.kept.items():
            if within is not None and line.workdays_until(due) > within:
                break
            job = self.jobs[key]
            later += job.minutes * (GUESS_MARGIN if job.candidate.guessed and share < 1 else 1)
            if job.today and job.minutes:
                waiting.append(job)
            while waiting and (excess := round(later - share * max(0, line.position(due) - line.room))) > 0:
                head = waiting[0]
                taken = min(excess, head.minutes - needs.get(head.key, 0))
                needs[head.key] = needs.get(head.key, 0) + taken
                later -= taken
                if needs[head.key] == head.minutes:
                    waiting.pop(0)
        return needs


def is_overdue(due: dt.date, editor: DraftEditor) -> bool:
    if isinstance(due, dt.datetime) and due <= editor.now:
        return True
    return editor.date_of(due) < editor.draft.date


def is_due_today(due: dt.date | None, editor: DraftEditor) -> bool:
    """Later on the draft's day."""
    return due is not None and not is_overdue(due, editor) and editor.date_of(due) == editor.draft.date


def project(editor: DraftEditor, room: int, open_today: Callable[[Candidate], bool]) -> Projection:
    """Keep the most valuable set of deadlines that fits in `room` today and the workdays to come."""
    line = FreeTime(editor, room)
    day_end = hours.working_hours(editor.draft.date, editor.settings)[1]
    dated = [
        c
        for c in editor.candidates.values()
        if c.due and c.hold not in GIVEN_UP and not is_overdue(c.due, editor)
    ]
    jobs = _deadline_work(editor, line, dated, open_today)
    goals = [(jobs[c.key], c.due, line.position(c.due)) for c in dated if c.due]

    def worth(job: DeadlineWork) -> int:
        # What is due by the end of the day can still be done after hours. A clock time cannot.
        due = job.candidate.due
        is_timed = isinstance(due, dt.datetime) and is_due_today(due, editor) and due <= day_end
        return WEIGHT[job.candidate.priority] + _CLOCK_TIME_WORTH * is_timed

    def density(job: DeadlineWork) -> float:
        return worth(job) / max(1, job.minutes + sum(other.minutes for other in job.first))

    def value(kept: dict[str, tuple[int, dt.date]]) -> int:
        return sum(worth(job) for job, _, end in goals if job.key in kept and kept[job.key][0] <= end)

    # The exact choice is a knapsack. The better of two greedy orders comes close, and can be explained.
    attempts = [_keep(sorted(goals, key=lambda g: (-worth(g[0]), -density(g[0]))), jobs)]
    if attempts[0][1]:
        attempts.append(_keep(sorted(goals, key=lambda goal: -density(goal[0])), jobs))
    kept, short = max(attempts, key=lambda attempt: value(attempt[0]))

    def turn(key: str) -> tuple[object, ...]:
        end, due = kept[key]
        job = jobs[key]
        date = editor.date_of(due)
        return end, date, not isinstance(due, dt.datetime), -job.candidate.weight, len(job.first), job.minutes

    return Projection(line, jobs, {key: kept[key][1] for key in sorted(kept, key=turn)}, short)


def _deadline_work(
    editor: DraftEditor, line: FreeTime, dated: list[Candidate], open_today: Callable[[Candidate], bool]
) -> dict[str, DeadlineWork]:
    draft = editor.draft
    cards = {card.key: card for card in draft.cards if card.date == draft.date and card.status != "dismissed"}
    under_way = {item.task_id: item.minutes for item in draft.locked if item.task_id}
    firsts = {c.key: prerequisites(c, editor.candidates) for c in dated}
    jobs: dict[str, DeadlineWork] = {}
    for candidate in (*dated, *(other for others in firsts.values() for other in others)):
        if candidate.key in jobs:
            continue
        card = cards.get(candidate.key)
        if (card and card.to_do and card.minutes_left is None) or candidate.hold == "fixed":
            minutes = 0
        else:
            minutes = candidate.minutes - (card.to_do if card else under_way.get(candidate.task_id or "", 0))
        minutes -= _planned_on_a_free_day(candidate, editor)
        today = open_today(candidate)
        opens = line.opening(_comes_up(candidate, editor))
        jobs[candidate.key] = DeadlineWork(
            candidate, max(0, minutes), max(opens, 0 if today else line.room), today
        )
    for job in jobs.values():
        others = firsts.get(job.key) or prerequisites(job.candidate, editor.candidates)
        job.first = [jobs[other.key] for other in others if other.key != job.key]
    for job in jobs.values():
        held_up = [other for other in job.first if other.minutes]
        job.opens = max([job.opens, *(other.opens for other in held_up)])
        job.today = job.today and all(other.today for other in held_up)
    return jobs


def _planned_on_a_free_day(candidate: Candidate, editor: DraftEditor) -> int:
    """Minutes that the user has moved to a free day in time for the deadline. They need no workday."""
    card = editor.card_for(candidate.key)
    if card is None or candidate.due is None:
        return 0
    is_in_time = editor.draft.date < card.date <= editor.date_of(candidate.due)
    return card.to_do if is_in_time and not hours.is_workday(card.date, editor.settings) else 0


def _comes_up(candidate: Candidate, editor: DraftEditor) -> dt.date:
    """The first day that it can get a card. A bill due on a Saturday comes up in the week before."""
    if candidate.hold != "not_yet" or not candidate.date:
        return editor.draft.date
    if candidate.owed and candidate.due and candidate.date == editor.date_of(candidate.due):
        return comes_up_on(candidate.repeat or "", candidate.minutes, candidate.date, editor.settings)
    return candidate.date


def _keep(
    goals: Iterable[tuple[DeadlineWork, dt.date, int]], jobs: dict[str, DeadlineWork]
) -> tuple[dict[str, tuple[int, dt.date]], dict[str, int]]:
    kept: dict[str, tuple[int, dt.date]] = {}
    refused = []

    def with_goal(job: DeadlineWork, due: dt.date, end: int) -> dict[str, tuple[int, dt.date]]:
        tighter = [other for other in (*job.first, job) if other.key not in kept or kept[other.key][0] > end]
        return kept | {other.key: (end, due) for other in tighter}

    for goal in goals:
        trial = with_goal(*goal)
        if _shortfall(trial, jobs):
            refused.append(goal)
        else:
            kept = trial
    return kept, {goal[0].key: _shortfall(with_goal(*goal), jobs) for goal in refused}


def _shortfall(ends: dict[str, tuple[int, dt.date]], jobs: dict[str, DeadlineWork]) -> int:
    """By how much the work overflows the worst stretch between an opening and a deadline."""
    work = sorted((end, jobs[key].opens, jobs[key].minutes) for key, (end, _) in ends.items())
    worst = 0
    for opening in {opens for _, opens, _ in work}:
        total = 0
        for end, opens, minutes in work:
            if opens >= opening and minutes:
                total += minutes
                worst = max(worst, total - max(0, end - opening))
    return worst
