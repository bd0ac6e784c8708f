"""The week: each day's load, and the deadlines that will not be met."""

import datetime as dt

from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.week import Due, WeekDay, Work
from daydraft.domain.schedule import risks
from daydraft.domain.schedule.deadlines import GIVEN_UP, is_due_today
from daydraft.domain.schedule.forecast import ForecastDay
from daydraft.domain.time import hours
from daydraft.domain.time.clock import date_of
from daydraft.domain.time.holidays import holiday_on, is_make_up_day

Shortfalls = dict[str, tuple[Candidate, dt.date, int]]
"""By key: the task, its deadline, and the minutes that it lacks."""


def shortfalls(days: list[ForecastDay]) -> Shortfalls:
    """Within the days, the forecast says what is missed. Beyond them, the last day's projection does."""
    found: Shortfalls = {}
    for day in days:
        for key, task in day.editor.candidates.items():
            if task.due and is_due_today(task.due, day.editor) and task.hold not in GIVEN_UP:
                missing = 0 if key in day.finished else max(0, task.minutes - day.work.get(key, 0))
                if missing := missing + day.late.get(key, 0):
                    found.setdefault(key, (task, task.due, missing))
    last = days[-1].editor
    later = [(last.candidates[key], short) for key, short in risks.project_draft(last).short.items()]
    for task, short in sorted(later, key=lambda pair: date_of(pair[0].due or last.today, last.settings)):
        if task.due and date_of(task.due, last.settings) > last.draft.date:
            found.setdefault(task.key, (task, task.due, short))
    return found


def week_day(day: ForecastDay, days: list[ForecastDay], short: Shortfalls) -> WeekDay:
    editor, draft = day.editor, day.editor.draft
    cards = {card.key: card for card in draft.cards}
    under_way = sum(item.minutes for item in draft.locked if not item.start)
    work = []
    for key, minutes in day.work.items():
        card, task = cards.get(key), editor.candidates.get(key)
        if (named := card or task) and (card is None or draft.uses_capacity(card)):
            fields = named.model_dump(include={"task_id", "plan_id", "title", "routine"})
            work.append(Work(minutes=minutes, due=(task.deadline if task else named.due), **fields))
    seen = {key: task for other in days for key, task in other.editor.candidates.items() if task.due}
    due = [
        Due(task_id=task.task_id, title=task.title, due=task.due, at_risk=key in short)
        for key, task in (seen | editor.candidates).items()
        if task.due and is_due_today(task.due, editor) and task.hold != "duplicate"
    ]
    span = hours.working_hours(draft.date, draft.settings)
    meetings = [(i.start, i.end) for i in draft.locked if i.start and i.end and i.kind != "away"]
    kind, label = _kind_and_label(day)
    return WeekDay.model_validate(
        {
            "date": draft.date,
            "kind": kind,
            "label": label,
            "drafted": day.is_drafted,
            "available_minutes": min(
                draft.available(editor.now) + under_way, hours.daily_limit(draft.date, draft.settings)
            ),
            "planned_minutes": sum(entry.minutes for entry in work),
            "meeting_minutes": hours.free_minutes([span]) - hours.free_minutes(hours.without(span, meetings)),
            "work": work,
            "due": due,
        }
    )


def _kind_and_label(day: ForecastDay) -> tuple[str, str]:
    editor, draft = day.editor, day.editor.draft
    date, settings = draft.date, draft.settings
    part = hours.away_part(date, settings)
    if draft.is_day_off:
        return "away", next((i.title for i in draft.locked if i.kind == "away"), "") or editor.say("week.all")
    if part:
        return "half_day", editor.say(f"week.{part}")
    if is_make_up_day(date, settings.holidays):
        return "make_up", editor.say("week.make_up")
    if hours.is_workday(date, settings):
        return "workday", ""
    holiday = holiday_on(date, settings.holidays, draft.language)
    return ("holiday", holiday) if holiday else ("free", "")
