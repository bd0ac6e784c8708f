"""Taking it as given, on a later day, that the days before it go as planned."""

from daydraft.domain.actions.work import finish
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.snapshot import OtherDayWork, Snapshot
from daydraft.domain.models.tasks import Task
from daydraft.domain.time.recurrence import is_frequent, is_obligation, next_after_finishing


def finished_earlier(snapshot: Snapshot) -> set[str]:
    return {key for key, work in snapshot.elsewhere.items() if work.finishes and work.date < snapshot.date}


def moved_on(key: str, task: Task, snapshot: Snapshot) -> Task:
    """A frequent obligation that an earlier day finishes is at its next occurrence by this one."""
    work = snapshot.elsewhere.get(key)
    if not (work and work.finishes and work.date < snapshot.date and task.repeat_from == "schedule"):
        return task
    if not (task.repeat and is_frequent(task.repeat) and is_obligation(task)):
        return task
    return finish(task, work.date, snapshot.settings)


def apply_other_days(candidates: list[Candidate], snapshot: Snapshot) -> None:
    for candidate in candidates if snapshot.elsewhere else ():
        work = snapshot.elsewhere.get(candidate.key)
        if work is None or candidate.hold in ("fixed", "duplicate"):
            continue
        if candidate.repeat and not _is_same_occurrence(candidate, work, snapshot):
            continue
        if work.finishes or work.minutes >= candidate.minutes:
            candidate.hold, candidate.date = "other_day", work.date
        else:
            candidate.minutes, candidate.on_other_days = candidate.minutes - work.minutes, work.minutes
            # The share of a task under way is locked only on the day itself.
            candidate.hold = None if candidate.hold == "in_progress" else candidate.hold


def lasts_beyond_its_day(candidate: Candidate, snapshot: Snapshot) -> bool:
    """Whether work on it makes a difference to other days. A habit on a schedule comes up afresh."""
    if _repeating_from_completion(candidate, snapshot):
        return True
    if candidate.repeat:
        is_wanted = candidate.deadline is not None or candidate.is_early_on(snapshot.date)
        return candidate.owed or (is_wanted and not is_frequent(candidate.repeat))
    return candidate.task_id is not None and not candidate.routine


def _is_same_occurrence(candidate: Candidate, work: OtherDayWork, snapshot: Snapshot) -> bool:
    if task := _repeating_from_completion(candidate, snapshot):
        again = next_after_finishing(task, work.date, snapshot.settings) if work.finishes else None
        return again is None or snapshot.date < again
    if work.finishes and candidate.owed and (task := snapshot.task(candidate.task_id, candidate.plan_id)):
        again = next_after_finishing(task, work.date, snapshot.settings)
        # A frequent one has `moved_on`, unless that was its last occurrence.
        return again is None or (snapshot.date < again and not is_frequent(task.repeat or ""))
    return candidate.due == work.due and abs((snapshot.date - work.date).days) < 7


def _repeating_from_completion(candidate: Candidate, snapshot: Snapshot) -> Task | None:
    task = snapshot.task(candidate.task_id, candidate.plan_id) if candidate.repeat else None
    return task if task and task.repeat_from == "completion" else None
