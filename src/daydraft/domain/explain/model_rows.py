"""Tasks, cards and days as the compact JSON that a model reads."""

import datetime as dt
from collections.abc import Iterator
from itertools import groupby

from daydraft.domain.actions.decisions import open_task
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.refs import short_ref
from daydraft.domain.explain.answers import due_by, due_of
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.models.snapshot import HORIZON_DAYS
from daydraft.domain.models.tasks import Event
from daydraft.domain.models.values import WEEKDAYS, Json
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule.picks import share_under_way
from daydraft.domain.text.lines import one_line
from daydraft.domain.time import hours
from daydraft.domain.time.clock import local
from daydraft.domain.time.holidays import holiday_on

TITLE_WIDTH = 100
_PER_DAY = 8
_YEAR = 366


def without_blanks(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}


def when(moment: dt.date | None, editor: DraftEditor) -> str:
    """A date with its weekday, since models miscount those."""
    if moment is None:
        return ""
    if isinstance(moment, dt.datetime):
        moment = local(moment, editor.settings)
    return f"{WEEKDAYS[moment.weekday()].title()} {moment.isoformat()[:16]}"


def title_of(title: str) -> str:
    return one_line(title, TITLE_WIDTH)


def task_row(task: Candidate, ranking: Ranking) -> Json:
    editor, draft = ranking.editor, ranking.editor.draft
    card, slot = editor.card_for(task.key), ranking.slot_of(task)
    stored = editor.snapshot.task(task.task_id, task.plan_id)
    is_snoozed = task.hold == "not_yet" and bool(stored and stored.not_before)
    unwanted, due, share = ranking.unwanted(task), due_of(task, editor), share_under_way(task, draft)
    planned = task.date
    if stored and stored.repeat and due:
        # Its own date is its deadline, and a day in the past was for an earlier time round.
        planned = stored.planned_for if (stored.planned_for or dt.date.min) >= draft.date else None
    return without_blanks(
        ref=short_ref(task.key),
        title=title_of(task.title),
        card=card and f"{card.id} {card.status}",
        minutes_left=not task.guessed and task.minutes,
        guessed_minutes=task.guessed and task.minutes,
        due=when(due, editor),
        priority=task.priority != "medium" and task.priority,
        planned="today" if task.source in ("today", "template") else not is_snoozed and when(planned, editor),
        not_before=is_snoozed and when(task.date, editor),
        fixed=task.span and when(task.span[0], editor),
        repeat=task.repeat and one_line(task.repeat.rpartition(":")[2], 60),
        slot=f"{task.start:%H:%M}" if task.start else slot,
        outside_hours=hours.is_outside(draft.date, slot, task.start, draft.settings),
        tags=one_line(", ".join(filter(None, [task.project, *task.tags])), 50),
        template=task.template and title_of(task.template),
        goal_step=bool(task.plan_id),
        minutes_reserved=share and share.minutes,
        waits_for=_waits(task),
        unlocks_a_deadline=when(task.unlocks_due, editor),
        postponed=task.postponed,
        blocked=task.blocked and one_line(task.blocked, 60),
        held=one_line(unwanted, 80) if unwanted else task.hold not in ("not_yet", "fixed") and task.hold,
    )


def _waits(task: Candidate) -> list[str]:
    return [short_ref(key) for key in dict.fromkeys(task.waits)][:5]


def card_row(card: DraftCard, ranking: Ranking) -> Json:
    editor = ranking.editor
    # The card's own figures are those of the time when it was drafted.
    task = editor.candidates.get(card.key) if open_task(editor, card) or not card.task_id else None
    left = task.minutes + task.on_other_days if task and card.task_id else card.to_do and card.minutes_left
    return without_blanks(
        id=card.id,
        title=title_of(card.title),
        minutes=card.minutes,
        minutes_left=left != card.minutes - card.spent and left if card.progress != "done" else left,
        suggestion=card.is_suggestion,
        progress=card.progress != "todo" and card.progress,
        spent=card.spent,
        slot=card.slot != "anytime" and card.slot,
        start=card.start and f"{card.start:%H:%M}",
        date=card.date != editor.draft.date and when(card.date, editor),
        due=when(card.due or (due_of(task, editor) if task else None), editor),
        needed_today=card.progress != "done" and max(0, card.needed - card.spent),
        priority=card.priority != "medium" and card.priority,
        repeat=card.repeat and one_line(card.repeat.rpartition(":")[2], 60),
        tags=one_line(", ".join(filter(None, [card.project, *card.tags])), 50),
        waits_for=task and _waits(task),
        postponed=task and task.postponed,
    )


def meeting_line(event: Event, editor: DraftEditor) -> str:
    start, end = (local(moment, editor.settings) for moment in (event.start, event.end))
    return f"{start:%H:%M}-{end:%H:%M} {one_line(event.title, 48)}"


def coming_days(editor: DraftEditor, count: int, most: int = _PER_DAY) -> list[Json]:
    """The days after the draft's, each with at most so many meetings and deadlines."""
    free = {day.date: day.free_minutes for day in editor.snapshot.workdays}
    dates = [editor.draft.date + dt.timedelta(days=ahead) for ahead in range(1, count + 1)]
    deadlines = due_by(editor, dates[-1])
    days = []
    for date in dates:
        due = [task for moment, task in deadlines if editor.date_of(moment) == date]
        meetings = [meeting_line(event, editor) for event in editor.snapshot.events_on(date)]
        lines = [f"{short_ref(task.key)} {one_line(task.title, 48)}" for task in due]
        days.append(
            {"day": when(date, editor), "free_minutes": free.get(date, 0)}
            | day_off(date, editor)
            | without_blanks(
                optional_minutes=date not in free
                and not _away(date, editor)
                and hours.daily_limit(date, editor.settings),
                meetings=_first(meetings, most),
                due=_first(lines, most),
                due_minutes=sum(t.minutes for t in due),
            )
        )
    return days


def day_off(date: dt.date, editor: DraftEditor) -> Json:
    """What, other than the usual week, takes working time from a day."""
    return without_blanks(away=_away(date, editor), holiday=holiday_on(date, editor.settings.holidays))


def _away(date: dt.date, editor: DraftEditor) -> str | None:
    part = "all" if date in editor.snapshot.events_away else hours.away_part(date, editor.settings)
    return "all day" if part == "all" else part


def days_off(editor: DraftEditor) -> Iterator[str]:
    """The days away and the holidays from the draft's day on, with like days in a row as one."""
    dates = [editor.draft.date + dt.timedelta(days=ahead) for ahead in range(HORIZON_DAYS + 1)]
    # Leave may run on past the days whose calendar is known, or begin after them.
    ends = [max(away.last, dates[-1]) for away in editor.settings.away]
    beyond = min((max(ends, default=dates[-1]) - dates[-1]).days, _YEAR)
    dates += [dates[-1] + dt.timedelta(days=ahead) for ahead in range(1, beyond + 1)]

    def name(date: dt.date) -> str | None:
        if part := _away(date, editor):
            return f"away {part}"
        return holiday_on(date, editor.settings.holidays) if date <= dates[HORIZON_DAYS] else None

    for label, run in groupby(dates, name):
        if label:
            first, *rest = run
            yield f"{' to '.join(when(day, editor) for day in (first, *rest[-1:]))}: {one_line(label, 48)}"


def _first(lines: list[str], most: int) -> list[str]:
    return [*lines[:most], f"and {len(lines) - most} more"] if len(lines) > most else lines
