"""Builds the list of candidates for the day from tasks, goals and templates."""

import datetime as dt
from collections.abc import Iterator

from daydraft.domain.models.candidate import WEIGHT, Candidate, Hold, prerequisites
from daydraft.domain.models.keys import is_stored, task_key, title_key
from daydraft.domain.models.snapshot import GoalSnapshot, Snapshot
from daydraft.domain.models.tasks import Task, Template
from daydraft.domain.pool.earlier_work import apply_other_days, finished_earlier, moved_on
from daydraft.domain.pool.eligibility import eligibility_of, is_due_in_working_hours
from daydraft.domain.ranking.learning import traits_of
from daydraft.domain.schedule.durations import guess, minutes_left
from daydraft.domain.text.topics import identity, is_appointment
from daydraft.domain.time import recurrence
from daydraft.domain.time.busy_time import fixed_span
from daydraft.domain.time.clock import date_of, local
from daydraft.domain.time.hours import slot_at


def build_pool(snapshot: Snapshot) -> list[Candidate]:
    stored = list(snapshot.stored())
    closed = {key for key, task, _ in stored if not task.is_open or task.completed_on == snapshot.date}
    closed |= finished_earlier(snapshot)
    candidates = [_from_task(key, task, goal, snapshot, closed) for key, task, goal in stored if task.is_open]
    _collapse_series(candidates, snapshot.date)
    _collapse_doubles(candidates, snapshot, closed)
    apply_other_days(candidates, snapshot)
    for typed in snapshot.unaccepted:
        # A draft that starts its day afresh only mentions what was typed into the one before.
        if typed.created_on != snapshot.date and find_same_task(typed.title, candidates) is None:
            candidates += _from_unaccepted(typed, snapshot)
    for template in snapshot.templates:
        _merge_template(template, candidates, snapshot)
    _pass_down_deadlines(candidates, snapshot)
    _apply_outcomes(candidates, snapshot)
    return candidates


def find_same_task(title: str, candidates: list[Candidate]) -> Candidate | None:
    """Return the candidate that a brief's or a template's item duplicates."""
    same = identity(title)
    twins = [c for c in candidates if c.hold != "duplicate" and identity(c.title) == same]
    return min(twins, key=lambda c: (c.hold is not None, c.source != "today"), default=None)


def _from_task(
    key: str, stored: Task, goal: GoalSnapshot | None, snapshot: Snapshot, closed: set[str]
) -> Candidate:
    day, settings = snapshot.date, snapshot.settings
    entry = eligibility_of(moved_on(key, stored, snapshot), day, settings)
    category, task, date = entry.category, entry.task, entry.date
    traits = traits_of(task.title, task.tags, task.project)
    pace = snapshot.learned.pace_for(traits)
    minutes, guessed = minutes_left(task, pace)
    due = local(task.due, settings) if isinstance(task.due, dt.datetime) else task.due
    owed = bool(task.repeat) and recurrence.is_obligation(task)
    habit = not owed and _is_mere_habit(task, category, snapshot)
    candidate = Candidate(
        key=key,
        task_id=task.id,
        plan_id=goal and goal.id,
        title=task.title,
        source="deadline" if due and not habit else "carry_over" if date and date < day else "backlog",
        priority=task.priority,
        weight=WEIGHT[task.priority],
        minutes=minutes,
        guessed=guessed,
        pace=pace if pace != 1 and minutes != minutes_left(task)[0] else 1,
        tags=task.tags,
        project=task.project or (goal and goal.title),
        due=None if habit else due,
        date=date,
        created=task.created_on,
        slot=task.slot,
        repeat=task.repeat,
        routine=category == "routine",
        owed=owed,
        series=task.series,
        postponed=task.postponed,
        blocked=task.blocked,
        waits=tuple(other for other in snapshot.waits.get(key, ()) if other not in closed),
        lean=snapshot.learned.lean_for(traits),
    )
    if habit and isinstance(due, dt.datetime):
        # A habit's clock time says when it is usually done; nothing is lost by missing it.
        candidate.slot = task.slot or slot_at(due, date_of(due, settings), settings)
    if category == "today" or category == "routine":
        candidate.source = "today"
    elif category != "deadline" and category != "carry_over" and category != "backlog":
        candidate.hold = category
        candidate.span = fixed_span(task, settings) if category == "fixed" else None
    if goal and candidate.source != "today" and category not in ("fixed", "in_progress"):
        candidate.source = "long_term"
        candidate.hold = _step_hold(task, goal, category == "not_yet", finished_earlier(snapshot))
    return candidate


def _is_mere_habit(task: Task, category: str, snapshot: Snapshot) -> bool:
    """Whether a repeat's `due` is only its date. Other tools give every repeat one.

    It counts as a deadline only for weekly work that falls due in working time.
    """
    if not task.repeat:
        return False
    if (
        recurrence.is_frequent(task.repeat)
        or task.repeat_from == "completion"
        or category not in ("routine", "deadline")
    ):
        return True
    return not is_due_in_working_hours(task, snapshot.settings)


def _step_hold(step: Task, goal: GoalSnapshot, not_yet: bool, finished: set[str]) -> Hold | None:
    unfinished = {
        other.id for other in goal.steps if other.is_open and task_key(other.id, goal.id) not in finished
    }
    if not goal.active:
        return "paused"
    if step.id not in goal.needed:
        return "off_route"
    if not_yet:
        return "not_yet"
    first = next((id_ for id_ in goal.route if id_ in unfinished), None)
    return None if step.id == first or step.due else "later_step"


def _collapse_series(candidates: list[Candidate], day: dt.date) -> None:
    """Keep only the latest instance of a routine that has come up."""

    def recency(candidate: Candidate) -> tuple[bool, dt.date]:
        moment = day if candidate.source == "today" else candidate.date or candidate.due or dt.date.min
        date = moment.date() if isinstance(moment, dt.datetime) else moment
        return date <= day, date if date <= day else dt.date.min

    seen = set()
    for candidate in sorted((c for c in candidates if c.series), key=recency, reverse=True):
        if candidate.series in seen and candidate.hold != "not_yet":
            candidate.hold, candidate.due = "duplicate", None
        seen.add(candidate.series)


def _from_unaccepted(typed: Task, snapshot: Snapshot) -> list[Candidate]:
    """Offer again what the user typed on an earlier day, unless it is an appointment that has passed."""
    start = typed.start.time() if typed.start and typed.planned_for == snapshot.date else None
    if typed.start and start is None and is_appointment(typed.title):
        return []
    plain = typed.model_copy(update={"start": None, "repeat": None})
    candidate = _from_task(typed.id, plain, None, snapshot, set())
    candidate.task_id, candidate.start, candidate.repeat = None, start, typed.repeat
    if candidate.hold == "stale_overdue":
        # It is no task yet, so there is nothing to settle.
        candidate.hold = "outside_window"
    if typed.start and start:
        candidate.slot = slot_at(local(typed.start, snapshot.settings), snapshot.date, snapshot.settings)
    return [candidate]


def _is_earlier_instance(candidate: Candidate, snapshot: Snapshot) -> bool:
    """Whether it is the task that accepting a template's item made on an earlier day."""
    task = snapshot.task(candidate.task_id, candidate.plan_id)
    is_instance = task is not None and task.if_missed == "skip" and not task.repeat
    return is_instance and candidate.date is not None and candidate.date < snapshot.date


def _collapse_doubles(candidates: list[Candidate], snapshot: Snapshot, closed: set[str]) -> None:
    """A likely double gets no card, and what waits for it waits for its twin."""
    if not snapshot.doubles:
        return
    keys = {key for key, _, _ in snapshot.stored()}
    twins = {key: twin for key, twin in snapshot.doubles.items() if twin in keys}
    by_key = {candidate.key: candidate for candidate in candidates}
    for candidate in candidates:
        if candidate.key in twins:
            if (twin := by_key.get(twins[candidate.key])) and twin.guessed and not candidate.guessed:
                twin.minutes, twin.guessed = candidate.minutes, False
            candidate.hold, candidate.due, candidate.span = "duplicate", None, None
        waits = dict.fromkeys(twins.get(key, key) for key in candidate.waits)
        candidate.waits = tuple(key for key in waits if key not in closed and key != candidate.key)


def _merge_template(template: Template, candidates: list[Candidate], snapshot: Snapshot) -> None:
    applies = recurrence.applies_on(template, snapshot.date, snapshot.settings)
    for item in template.items:
        same = find_same_task(item.title, candidates)
        # A later day has its own turn, which finishing today's must not finish too.
        while applies and snapshot.today and same and _is_earlier_instance(same, snapshot):
            same.hold = "duplicate"
            same = find_same_task(item.title, candidates)
        if same is None:
            traits = traits_of(item.title, item.tags, None)
            same = Candidate(
                key=title_key(item.title),
                title=item.title,
                source="template",
                hold="on_request",
                priority=item.priority,
                weight=WEIGHT[item.priority],
                minutes=item.minutes or guess(item.title),
                guessed=not item.minutes,
                tags=item.tags,
                template=template.title,
                slot=item.slot,
                start=item.start,
                lean=snapshot.learned.lean_for(traits),
            )
            candidates.append(same)
        stored = snapshot.task(same.task_id, same.plan_id)
        snoozed = stored and stored.not_before and stored.not_before > snapshot.date
        if not applies or snoozed or same.hold in ("fixed", "in_progress"):
            continue
        same.hold, same.routine, same.template = None, True, template.title
        same.source = "today" if same.source == "today" else "template"
        same.slot, same.start = item.slot or same.slot, item.start or same.start
        if item.minutes and (same.guessed or _is_earlier_instance(same, snapshot)):
            same.minutes, same.guessed = item.minutes, False
        for other in _other_instances(same, candidates):
            other.hold = "duplicate"


def _other_instances(kept: Candidate, candidates: list[Candidate]) -> Iterator[Candidate]:
    """Find the leftovers of a template's item from earlier days, so that they get one card."""
    same = identity(kept.title)
    for other in candidates:
        leftover = other.source == "carry_over" and other.project == kept.project
        if other is not kept and leftover and identity(other.title) == same:
            yield other


def _pass_down_deadlines(candidates: list[Candidate], snapshot: Snapshot) -> None:
    """A prerequisite inherits the weight and the earliest deadline of all that it unlocks."""
    settings = snapshot.settings
    by_key = {candidate.key: candidate for candidate in candidates}

    def sooner(due: dt.date) -> tuple[dt.date, float]:
        return date_of(due, settings), due.timestamp() if isinstance(due, dt.datetime) else float("inf")

    for dependent in candidates:
        if not dependent.waits or dependent.hold not in (None, "not_yet", "fixed", "in_progress"):
            continue
        for prerequisite in prerequisites(dependent, by_key):
            prerequisite.weight = max(prerequisite.weight, WEIGHT[dependent.priority])
            due, held = dependent.due, prerequisite.deadline
            if due and (held is None or sooner(due) < sooner(held)):
                prerequisite.unlocks, prerequisite.unlocks_due = dependent.title, due
            wanted = due or dependent.source == "today"
            if wanted and prerequisite.hold in ("stale_overdue", "abandoned", "outside_window", "later_step"):
                prerequisite.hold = None
            if due and prerequisite.source in ("carry_over", "backlog"):
                prerequisite.source = "deadline"


def _apply_outcomes(candidates: list[Candidate], snapshot: Snapshot) -> None:
    """Hold back what was dismissed or done today, whichever source offers it."""
    for outcome in snapshot.outcomes:
        if outcome.decision not in ("dismissed", "done"):
            continue
        same = identity(outcome.title)
        for candidate in candidates:
            two_stored = is_stored(candidate.key) and is_stored(outcome.key) and not candidate.series
            is_it = candidate.key == outcome.key or (not two_stored and identity(candidate.title) == same)
            if is_it and candidate.hold not in ("fixed", "in_progress", "duplicate", "not_yet"):
                candidate.hold = "dismissed" if outcome.decision == "dismissed" else "done"
