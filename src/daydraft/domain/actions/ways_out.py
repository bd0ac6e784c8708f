"""The week with ways to save what will not fit. A way is offered only once a forecast with it has worked."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from daydraft.domain.actions import turns
from daydraft.domain.explain.reasons import titles
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.keys import digest
from daydraft.domain.models.operations import AnyOperation, Away, Edit, UpdateTask, WorkLonger
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.week import Shortfall, WayOut, Week
from daydraft.domain.schedule import durations
from daydraft.domain.schedule.forecast import ForecastDay, ForecastInput, forecast, narrowed
from daydraft.domain.schedule.week import Shortfalls, overdue, shortfalls, week_day
from daydraft.domain.time import hours
from daydraft.domain.time.clock import date_of
from daydraft.domain.time.holidays import holiday_on

_MOST_LISTED, _MOST_SOLVED, _TRIES = 20, 4, 3
_MOST_EXTRA = 120
"""Minutes that a workday is asked to run over its limit."""

Attempt = tuple[str, list[AnyOperation]]
"""A label, and the operations that it stands for."""


def week_of(given: ForecastInput, count: int, *, with_ways_out: bool = True) -> Week:
    given = narrowed(given, given.today + dt.timedelta(days=count))
    days = forecast(given, count)
    short = shortfalls(days)
    week = Week(language=given.language, days=[week_day(day, days, short) for day in days])
    week.overdue = overdue(days)
    for place, (task, due, minutes) in enumerate(list(short.values())[:_MOST_LISTED]):
        entry = Shortfall(task_id=task.task_id, title=task.title, due=due, short_minutes=minutes)
        if with_ways_out and place < _MOST_SOLVED:
            entry.ways_out = list(_ways_out(given, days, short, task.key))
        week.will_not_fit.append(entry)
    for number, way in enumerate((way for entry in week.will_not_fit for way in entry.ways_out), 1):
        way.number = number
    return week


def _ways_out(given: ForecastInput, days: list[ForecastDay], short: Shortfalls, key: str) -> Iterator[WayOut]:
    """Cheapest first: only the user's own day changes, then their hours, a promise, and last their leave."""
    task, due, minutes = short[key]
    last = date_of(due, given.context.settings)
    before = [day for day in days if day.editor.draft.date <= last]
    attempts = {
        "swap": _swaps(days[0], task, minutes),
        "work_longer": _longer_days(before, minutes),
        "move_deadline": _later_deadlines(days, task, last, minutes),
        "come_back": _shorter_leave(before),
    }
    for kind, found in attempts.items():
        for label, operations in islice(found, _TRIES):
            after = _tried(given, days, key, operations)
            if after is not None and after.keys() <= short.keys() - {key}:
                id_ = digest(*(operation.model_dump_json() for operation in operations), length=8)
                yield WayOut.model_validate(
                    {"id": id_, "kind": kind, "label": label, "operations": operations}
                )
                break


def _tried(
    given: ForecastInput, days: list[ForecastDay], key: str, operations: list[AnyOperation]
) -> Shortfalls | None:
    editor = days[0].editor.copy()
    editor.confirmed = True
    if key not in editor.candidates:
        return None
    turns.revise(editor, Reading(edits=operations))
    if editor.refusals:
        return None
    context = given.context.model_copy(
        update={
            "tasks": list(given.context.tasks),
            "long_term_plans": [plan.model_copy(deep=True) for plan in given.context.long_term_plans],
        }
    )
    editor.writes.apply(context)
    drafts = {**given.drafts, given.today: editor.draft}
    return shortfalls(forecast(replace(given, context=context, drafts=drafts), len(days)))


def _swaps(today: ForecastDay, task: Candidate, minutes: int) -> Iterator[Attempt]:
    """More of it today, in idle time or in place of cards that can wait."""
    editor, draft = today.editor, today.editor.draft
    card = editor.card_for(task.key)
    if card and card.status == "accepted":
        return
    others = [
        other
        for other in reversed(draft.cards)
        if other is not card
        and other.status == "editable"
        and draft.uses_capacity(other)
        and not other.needed
    ]
    room, dropped = draft.room(editor.now), []
    while room < minutes and others:
        dropped.append(others.pop(0))
        room += dropped[-1].to_do
    if room >= minutes:
        total = minutes + (card.to_do if card else 0)
        names = titles([other.title for other in dropped], len(dropped), editor)
        label = editor.say(
            "week.swap" if dropped else "week.add", time=editor.format_duration(total), titles=names
        )
        drops = [Edit(op="drop", ref=other.key) for other in dropped]
        yield label, [*drops, Edit(op="add", ref=task.key, minutes=total)]


def _longer_days(days: list[ForecastDay], minutes: int) -> Iterator[Attempt]:
    """Free hours beyond the daily limit: on workdays if they are enough, and then on free days."""
    editor = days[0].editor
    spare = []
    for day in (day for day in days if not day.editor.draft.is_day_off):
        draft = day.editor.draft
        is_workday = hours.is_workday(draft.date, draft.settings)
        limit = hours.daily_limit(draft.date, draft.settings)
        free = hours.free_minutes(draft.free_spans(editor.now))
        if is_workday:
            spare.append((False, draft.date, limit, min(_MOST_EXTRA, free - draft.available(editor.now))))
        else:
            spare.append((True, draft.date, sum(day.work.values()), min(free, draft.settings.daily_minutes)))
    usable = sorted((entry for entry in spare if entry[3] >= durations.SHORTEST_SLICE), key=lambda e: e[0])
    for choice, margin in ((usable, 0), (usable[1:], 0), (usable, durations.SHORTEST_SLICE)):
        left, parts, operations = durations.round_up(minutes) + margin, [], list[AnyOperation]()
        for is_free, date, limit, most in choice:
            if (extra := min(left, most)) > 0:
                left -= extra
                key = "week.on_free_day" if is_free else "week.longer"
                name = editor.format_date(date)
                if is_free and (holiday := holiday_on(date, editor.settings.holidays, editor.draft.language)):
                    name = editor.say("week.holiday_named", day=name, holiday=holiday)
                parts.append(editor.say(key, time=editor.format_duration(extra), day=name))
                operations.append(WorkLonger(op="work", date=date, minutes=min(limit + extra, 1_440)))
        if left <= 0:
            yield editor.say("week.work", parts=editor.say("warn.comma").join(parts)), operations


def _later_deadlines(
    days: list[ForecastDay], task: Candidate, last: dt.date, minutes: int
) -> Iterator[Attempt]:
    """From the first day by which the time that no other deadline takes adds up to what is missing."""
    editor = days[0].editor
    if task.repeat or not task.task_id:
        return
    taken = {
        day.editor.draft.date: sum(
            c.needed or c.minutes * c.routine for c in day.editor.draft.cards if c.key != task.key
        )
        for day in days
    }
    found = 0
    for day in (day for day in editor.snapshot.workdays if day.date > last):
        minutes -= max(0, day.free_minutes - taken.get(day.date, 0))
        # The third try leaps ahead, past a stretch that other deadlines fill.
        if minutes <= 0 and (found := found + 1) in (1, 2, 6):
            label = editor.say("week.move_deadline", day=editor.format_date(day.date))
            yield label, [UpdateTask(op="update", ref=task.key, due=day.date)]


def _shorter_leave(days: list[ForecastDay]) -> Iterator[Attempt]:
    editor = days[0].editor
    for date in (day.editor.draft.date for day in days):
        if hours.away_part(date, editor.settings):
            yield editor.say("week.come_back", day=editor.format_date(date)), [Away(op="back", date=date)]
