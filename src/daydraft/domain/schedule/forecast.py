"""The coming days in turn. A day with a draft goes as drafted, and any other is planned by the rules."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from daydraft.domain.actions.catch_up import catch_up
from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.context import Context
from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.models.keys import task_key
from daydraft.domain.models.reading import Wishes
from daydraft.domain.models.snapshot import OtherDayWork
from daydraft.domain.models.tasks import Event
from daydraft.domain.models.values import Language
from daydraft.domain.pool.build_snapshot import build_snapshot
from daydraft.domain.pool.earlier_work import lasts_beyond_its_day
from daydraft.domain.pool.eligibility import is_undated
from daydraft.domain.schedule import blocks, fit, slots
from daydraft.domain.schedule.select import choose
from daydraft.domain.time import hours
from daydraft.domain.time.clock import date_of
from daydraft.domain.time.recurrence import begun_on

MOST_DAYS = 14
_NARROW_FROM = 500
Elsewhere = dict[str, OtherDayWork]


@dataclass
class ForecastInput:
    context: Context
    now: dt.datetime
    events: list[Event]
    """Occurrences, from today until the horizon of the last day."""
    drafts: Mapping[dt.date, Draft]
    wishes_on: Callable[[dt.date], Wishes]
    doubles: dict[str, str]
    language: Language = "en"

    @property
    def today(self) -> dt.date:
        return date_of(self.now, self.context.settings)


@dataclass
class ForecastDay:
    editor: DraftEditor
    is_drafted: bool
    work: dict[str, int] = field(default_factory=dict)
    """Minutes by key."""
    late: dict[str, int] = field(default_factory=dict)
    """Of those, the minutes that come after a clock deadline."""
    finished: set[str] = field(default_factory=set)


def forecast(given: ForecastInput, count: int) -> list[ForecastDay]:
    """The days from today, each filled as its morning would fill it."""
    context, today = given.context, given.today
    tasks = [begun_on(task, today, context.settings) if task.repeat else task for task in context.tasks]
    given = replace(given, context=context.model_copy(update={"tasks": tasks}))
    days: list[ForecastDay] = []
    done: Elsewhere = {}
    for date in (given.today + dt.timedelta(days=ahead) for ahead in range(count)):
        elsewhere = done if date in given.drafts else _with_later_drafts(done, given, date)
        days.append(_day(given, date, elsewhere, None))
        done = _add(done, days[-1])
    return days


def work_before(given: ForecastInput, target: dt.date) -> Elsewhere:
    """What a draft for a later day takes as done by then.

    Of a day without a draft, that is only what is planned for it or cannot wait. The rest is still on offer.
    """
    given, done = narrowed(given, target), Elsewhere()
    for ahead in range(min((target - given.today).days, MOST_DAYS)):
        done = _add(done, _day(given, given.today + dt.timedelta(days=ahead), done, target))
    return done


def narrowed(given: ForecastInput, last: dt.date) -> ForecastInput:
    """Cut a large store down once, to today's snapshot and whatever else has a date by the last day."""
    context, tasks = given.context, given.context.tasks
    if len(tasks) < _NARROW_FROM:
        return given
    on_cards = {card.key for draft in given.drafts.values() for card in draft.cards}
    ids = [task.id for task in build_snapshot(context, given.today, [], "", on_cards).tasks]
    days = range(given.today.toordinal(), last.toordinal() + 2)
    for task in (task for task in tasks if not is_undated(task)):
        dates = (task.due, task.planned_for, task.start, task.not_before)
        if task.repeat or any(date.toordinal() in days for date in dates if date):
            ids.append(task.id)
    by_id, kept = {task.id: task for task in tasks}, set(ids)
    for id_ in ids:
        firsts = [first for first in by_id[id_].depends_on if first in by_id and first not in kept]
        kept.update(firsts)
        ids += firsts
    tasks = [task for task in tasks if task.id in kept or task.parent in kept]
    return replace(given, context=context.model_copy(update={"tasks": tasks}))


def _day(given: ForecastInput, date: dt.date, elsewhere: Elsewhere, target: dt.date | None) -> ForecastDay:
    context, stored, settings = given.context, given.drafts.get(date), given.context.settings
    wanted = {card.key for card in stored.cards} if stored else set()
    snapshot = build_snapshot(context, date, given.events, "", wanted | set(elsewhere))
    snapshot.elsewhere, snapshot.doubles, snapshot.version = elsewhere, dict(given.doubles), 0
    draft = (
        stored.model_copy(deep=True)
        if stored
        else Draft(session_id="", user_id="", date=date, settings=settings)
    )
    draft.settings, draft.standing_wishes, draft.language = settings, given.wishes_on(date), given.language
    editor = DraftEditor(draft, snapshot, given.now)
    catch_up(editor)
    if not (stored or draft.is_day_off):
        is_workday = hours.is_workday(date, settings)
        for candidate in editor.candidates.values():
            if candidate.hold is None and not (is_workday or _belongs_to(date, candidate, editor)):
                draft.excluded[candidate.key] = ""
        choose(editor)
    if not stored and target:
        for card in list(draft.cards):
            _keep_what_cannot_wait(editor, card, target)
    fit.drop_blocked_picks(editor)
    slots.note_deadlines(editor)
    return _measured(ForecastDay(editor, stored is not None))


def _belongs_to(date: dt.date, candidate: Candidate, editor: DraftEditor) -> bool:
    """Other work is not counted on outside the workdays."""
    due = candidate.deadline and editor.date_of(candidate.deadline)
    return candidate.source in ("today", "template") or due == date


def _keep_what_cannot_wait(editor: DraftEditor, card: DraftCard, target: dt.date) -> None:
    due = editor.candidates[card.key].deadline
    if card.source in ("today", "template") or (due and editor.today <= editor.date_of(due) < target):
        return
    if card.needed:
        editor.resize(card, card.needed)
    else:
        editor.remove(card)


def _measured(day: ForecastDay) -> ForecastDay:
    """Only what the timetable still has time for is counted on."""
    editor, draft = day.editor, day.editor.draft
    table = blocks.lay_out(draft, editor.now)
    is_over = editor.now >= hours.working_hours(draft.date, draft.settings)[1]
    for card in blocks.live_cards(draft):
        candidate, minutes = editor.candidates.get(card.key), min(card.to_do, table.minutes(card.id))
        # The draft may be older than what the days before it have since taken on.
        if candidate and (candidate.hold == "other_day" or candidate.on_other_days):
            minutes = 0 if candidate.hold == "other_day" else min(minutes, candidate.minutes)
        if minutes and not (is_over and draft.uses_capacity(card)):
            day.work[card.key] = minutes
            if card.finish_by:
                day.late[card.key] = max(
                    0, minutes - table.minutes(card.id, blocks.minute_of(card.finish_by))
                )
            is_whole = card.minutes_left is None and minutes == card.to_do
            if is_whole or (candidate and minutes >= candidate.minutes):
                day.finished.add(card.key)
    for item in (item for item in draft.locked if item.task_id and not draft.review):
        found = (c for c in editor.candidates.values() if c.task_id == item.task_id and c.title == item.title)
        key = next((candidate.key for candidate in found), task_key(item.task_id or ""))
        if item.end and item.end > editor.now:
            day.finished.add(key)
        elif minutes := table.minutes(blocks.under_way_id(item.task_id)):
            day.work[key] = minutes
            day.finished |= (
                {key} if key in editor.candidates and minutes >= editor.candidates[key].minutes else set()
            )
    return day


def _add(done: Elsewhere, day: ForecastDay) -> Elsewhere:
    done = dict(done)
    for key in [*day.work, *sorted(day.finished - day.work.keys())]:
        candidate, earlier = day.editor.candidates.get(key), done.get(key)
        if candidate and lasts_beyond_its_day(candidate, day.editor.snapshot):
            before = (
                earlier.minutes if earlier and earlier.due == candidate.due and not earlier.finishes else 0
            )
            done[key] = OtherDayWork(
                minutes=before + day.work.get(key, 0),
                date=day.editor.draft.date,
                due=candidate.due,
                finishes=key in day.finished,
            )
    return done


def _with_later_drafts(done: Elsewhere, given: ForecastInput, date: dt.date) -> Elsewhere:
    """Work that a later draft holds is left to it, unless that would be after its deadline."""
    work, settings = dict(done), given.context.settings
    for draft in (draft for day, draft in sorted(given.drafts.items()) if day > date):
        for card in blocks.live_cards(draft):
            before = work.get(card.key)
            is_late = card.due and date_of(card.due, settings) < draft.date
            if card.task_id and not (card.routine or card.repeat or is_late or (before and before.finishes)):
                minutes = card.to_do + (before.minutes if before else 0)
                work[card.key] = OtherDayWork(minutes=minutes, date=draft.date, due=card.due)
    return work
