"""The week: each day's load, what is overdue, and the deadlines that will not be met."""

import datetime as dt

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.draft import Draft
from daydraft.domain.models.week import Due, Engagement, Overdue, WeekDay, Work
from daydraft.domain.schedule import blocks, risks
from daydraft.domain.schedule.deadlines import GIVEN_UP, is_due_today, is_overdue
from daydraft.domain.schedule.forecast import ForecastDay
from daydraft.domain.time import hours
from daydraft.domain.time.clock import date_of
from daydraft.domain.time.day_kind import kind_and_label

_MOST_OVERDUE = 50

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


def overdue(days: list[ForecastDay]) -> list[Overdue]:
    """What is late already, with what the coming days do about it."""
    editor = days[0].editor
    late = [
        (task, due)
        for task in editor.candidates.values()
        if (due := task.due or (task.date if task.owed else None))
        and is_overdue(due, editor)
        and task.hold not in ("duplicate", "paused", "off_route")
    ]
    late.sort(key=lambda pair: (pair[0].hold == "stale_overdue", -pair[0].weight, editor.date_of(pair[1])))
    return [
        Overdue(
            task_id=task.task_id,
            title=task.title,
            due=due,
            minutes=task.minutes,
            planned_minutes=sum(day.work.get(task.key, 0) for day in days),
            done_on=next((day.editor.draft.date for day in days if task.key in day.finished), None),
        )
        for task, due in late[:_MOST_OVERDUE]
    ]


def week_day(day: ForecastDay, days: list[ForecastDay], short: Shortfalls) -> WeekDay:
    editor, draft = day.editor, day.editor.draft
    cards = {card.key: card for card in draft.cards}
    under_way = draft.minutes_under_way()
    work = []
    for key, minutes in day.work.items():
        card, task = cards.get(key), editor.candidates.get(key)
        if (named := card or task) and (card is None or draft.uses_capacity(card)):
            fields = named.model_dump(include={"task_id", "plan_id", "title", "routine"})
            work.append(Work(minutes=minutes, due=(task.deadline if task else named.due), **fields))
    seen = {key: task for other in days for key, task in other.editor.candidates.items() if task.due}
    missed = {key: due for key, (_, due, _) in short.items()}
    due = [
        Due(task_id=task.task_id, title=task.title, due=task.due, at_risk=missed.get(key) == task.due)
        for key, task in (seen | editor.candidates).items()
        if task.due and is_due_today(task.due, editor) and task.hold != "duplicate"
    ]
    span = hours.working_hours(draft.date, draft.settings)
    meetings = [(i.start, i.end) for i in draft.locked if i.start and i.end and i.kind != "away"]
    kind, label = kind_and_label(draft.date, draft.settings, draft.language)
    if draft.is_day_off:
        event = next((item.title for item in draft.locked if item.kind == "away"), "")
        kind, label = "away", event or (label if kind == "away" else editor.say("week.all"))
    available = min(draft.available(editor.now) + under_way, hours.daily_limit(draft.date, draft.settings))
    planned = sum(entry.minutes for entry in work)
    return WeekDay.model_validate(
        {
            "date": draft.date,
            "kind": kind,
            "label": label,
            "drafted": day.is_drafted,
            "available_minutes": available,
            "planned_minutes": planned,
            "warning": _overload(editor, planned - available),
            "meeting_minutes": hours.free_minutes([span]) - hours.free_minutes(hours.without(span, meetings)),
            "work": work,
            "due": due,
            "engagements": _engagements(draft),
        }
    )


def _overload(editor: DraftEditor, excess: int) -> str:
    """Required work may fill the daily limit, and the share of a task under way then comes on top."""
    if excess <= 0:
        return ""
    title = next((item.title for item in editor.draft.locked if item.minutes and not item.start), None)
    key = "week.over_under_way" if title else "week.over"
    return editor.say(key, time=editor.format_duration(excess), title=title)


def _engagements(draft: Draft) -> list[Engagement]:
    timed = [
        Engagement(title=item.title, start=item.start)
        for item in draft.locked
        if item.start and item.title and item.kind != "away"
    ]
    timed += [
        Engagement(title=card.title, slot=card.slot)
        if card.start is None
        else Engagement(title=card.title, start=draft.at(card.start))
        for card in blocks.live_cards(draft)
        if not draft.uses_capacity(card)
    ]
    return sorted(
        timed,
        key=lambda one: one.start or hours.slot_span(draft.date, one.slot or "anytime", draft.settings)[0],
    )
