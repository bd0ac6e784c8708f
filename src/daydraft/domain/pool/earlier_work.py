"""Taking it as given, on a later day, that the days before it go as planned."""

from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.snapshot import Snapshot
from daydraft.domain.time.recurrence import is_frequent


def finished_earlier(snapshot: Snapshot) -> set[str]:
    return {key for key, work in snapshot.elsewhere.items() if work.finishes and work.date < snapshot.date}


def apply_other_days(candidates: list[Candidate], snapshot: Snapshot) -> None:
    for candidate in candidates if snapshot.elsewhere else ():
        work = snapshot.elsewhere.get(candidate.key)
        if work is None or candidate.hold in ("fixed", "duplicate"):
            continue
        if candidate.repeat and (candidate.due != work.due or abs((snapshot.date - work.date).days) >= 7):
            continue
        if work.finishes or work.minutes >= candidate.minutes:
            candidate.hold, candidate.date = "other_day", work.date
        else:
            candidate.minutes, candidate.on_other_days = candidate.minutes - work.minutes, work.minutes
            # The share of a task under way is locked only on the day itself.
            candidate.hold = None if candidate.hold == "in_progress" else candidate.hold


def lasts_beyond_its_day(candidate: Candidate) -> bool:
    """Whether work on it makes a difference to other days. A habit comes up afresh."""
    if candidate.repeat:
        return not is_frequent(candidate.repeat) and (candidate.owed or candidate.deadline is not None)
    return candidate.task_id is not None and not candidate.routine
