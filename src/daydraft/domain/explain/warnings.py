"""What the draft, as it stands, should warn about."""

import datetime as dt

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.explain.reasons import due_fact, titles
from daydraft.domain.models.candidate import prerequisites
from daydraft.domain.models.cards import Notice
from daydraft.domain.models.draft import Draft, DraftCard
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.wishes import topic_of
from daydraft.domain.schedule.deadlines import FreeTime, Projection
from daydraft.domain.schedule.order import SortBand
from daydraft.domain.schedule.risks import at_risk
from daydraft.domain.text.messages import duration, say
from daydraft.domain.time import hours, recurrence
from daydraft.domain.time.clock import date_of, minutes_between

_LIGHT_SHARE = 0.6


def warnings(ranking: Ranking, projection: Projection) -> list[Notice]:
    editor = ranking.editor
    risks = at_risk(editor, projection)
    return [
        *_state_of_day(editor),
        *_day_off(editor, risks),
        *_not_lighter(editor),
        *_fixed_against_a_wish(ranking),
        *risks,
        *_moved_past_deadline(editor),
        *_overdue(editor),
        *_skipped(editor),
        *_stale(editor),
        *_stuck(editor),
    ]


def over_capacity(draft: Draft, now: dt.datetime) -> list[Notice]:
    """It depends on the clock, so it is worked out for each result. It names what to put off."""
    is_over = now >= hours.working_hours(draft.date, draft.settings)[1]
    # Time that has gone into the card under way is not lost.
    worked = (
        min(c.to_do, minutes_between(c.started, now))
        for c in draft.cards
        if c.started and c.date == draft.date
    )
    now -= dt.timedelta(minutes=max([0, *worked]))
    excess = draft.planned() - draft.available(now)
    undecided = any(card.status == "editable" and card.asked for card in draft.cards)
    if excess <= 0 or draft.review or (is_over and not undecided) or draft.is_over(now):
        return []
    cards = [card for card in reversed(draft.cards) if card.to_do and draft.uses_capacity(card)]
    # What had a fixed time that is over cannot be put off, and takes none of the time left.
    past = [card for card in cards if _is_past(card, draft, now)]
    cards, excess = [c for c in cards if c not in past], excess - sum(card.to_do for card in past)
    if excess <= 0:
        return [Notice(code="over_capacity", message=_over_by(0, "warn.over_by_past", past[::-1], draft))]
    due = [card for card in cards if card.due and date_of(card.due, draft.settings) == draft.date]
    if sum(card.to_do for card in due) > draft.available(now):
        # Putting a card off past its deadline is no way to make the day fit.
        message = _over_by(excess, "warn.due_over_capacity", due[::-1], draft)
        return [Notice(code="over_capacity", message=message)]
    cards = [card for card in cards if card not in due]
    awaited = {key for card in cards for key in card.after}
    cards.sort(
        key=lambda card: (
            card.progress == "doing",
            card.start is not None,
            card.sort_key < SortBand.ASKED,
            card.needed > 0,
            card.key in awaited,
            not card.is_suggestion,
        )
    )
    put_off, freed = [], 0
    for card in cards:
        if freed < excess:
            put_off.append(card)
            freed += card.to_do
    for card in put_off[::-1]:
        if freed - card.to_do >= excess:
            put_off.remove(card)
            freed -= card.to_do
    message = _over_by(excess, "warn.over_capacity", put_off, draft)
    return [Notice(code="over_capacity", message=message, card_ids=tuple(card.id for card in put_off))]


def _is_past(card: DraftCard, draft: Draft, now: dt.datetime) -> bool:
    if card.start is None or card.started:
        return False
    return minutes_between(draft.at(card.start), now) >= card.minutes


def _over_by(excess: int, line: str, cards: list[DraftCard], draft: Draft) -> str:
    language = draft.language
    names = say(language, "warn.comma").join(
        say(language, "warn.card", number=c.id[1:], title=c.title) for c in cards
    )
    return say(language, line, time=duration(language, excess), cards=names)


def _state_of_day(editor: DraftEditor) -> list[Notice]:
    if editor.now >= hours.working_hours(editor.draft.date, editor.settings)[1] and not editor.draft.review:
        return [Notice(code="after_hours", message=editor.say("warn.after_hours"))]
    if editor.snapshot.is_empty and not editor.draft.cards:
        return [Notice(code="empty_store", message=editor.say("warn.empty_store"))]
    return []


def _day_off(editor: DraftEditor, risks: list[Notice]) -> list[Notice]:
    draft = editor.draft
    if not draft.is_day_off or draft.review:
        return []
    parts = [editor.say("warn.day_off_risks" if risks else "warn.day_off")]
    ahead = [
        item.title for item in draft.locked if item.kind == "meeting" and item.end and item.end > editor.now
    ]
    parts += [editor.say("warn.day_off_meetings", titles=titles(ahead, len(ahead), editor))] if ahead else []
    return [Notice(code="day_off", message=editor.say("warn.space").join(parts))]


def _not_lighter(editor: DraftEditor) -> list[Notice]:
    """A lighter day was asked for, and deadlines keep it from being one."""
    draft = editor.draft
    needed = [card for card in draft.cards if card.needed and card.to_do and draft.uses_capacity(card)]
    is_heavy = draft.planned() > _LIGHT_SHARE * draft.available(editor.now)
    if draft.all_wishes.energy != "low" or draft.review or not (needed and is_heavy):
        return []
    time = editor.format_duration(sum(min(card.needed, card.to_do) for card in needed))
    message = editor.say(
        "warn.not_lighter", time=time, titles=titles([c.title for c in needed], len(needed), editor)
    )
    return [Notice(code="not_lighter", message=message, card_ids=tuple(card.id for card in needed))]


def _fixed_against_a_wish(ranking: Ranking) -> list[Notice]:
    """A routine with a fixed time may be an appointment, so a matching word does not take it off the day."""
    editor, wishes, notices = ranking.editor, ranking.wishes, []
    ahead = {item.task_id for item in editor.draft.locked if item.end and item.end > editor.now}
    for task in editor.candidates.values() if wishes.avoid and not editor.draft.review else ():
        if task.repeat and task.span and task.task_id in ahead and (topic := topic_of(task, wishes.avoid)):
            quote = wishes.quotes.get(topic, "").rstrip(".。")
            wish = (
                editor.say("fact.manual", quote=quote) if quote else editor.say("warn.avoided", topic=topic)
            )
            message = editor.say(
                "warn.against_wish", title=task.title, time=f"{task.span[0]:%H:%M}", wish=wish
            )
            notices.append(Notice(code="clash", message=message, task_id=task.task_id))
    return notices


def _overdue(editor: DraftEditor) -> list[Notice]:
    """Warn about newly overdue tasks before they become stale."""
    late = [
        c
        for c in editor.candidates.values()
        if (due := c.due or (c.date if c.owed else None))
        and c.hold is None
        and editor.date_of(due) < editor.draft.date
        and not editor.card_for(c.key)
    ]
    if not late:
        return []
    late.sort(key=lambda candidate: -candidate.weight)
    message = editor.say("warn.overdue", titles=titles([c.title for c in late], len(late), editor))
    return [
        Notice(code="overdue", message=message, task_ids=tuple(c.task_id for c in late[:50] if c.task_id))
    ]


def _moved_past_deadline(editor: DraftEditor) -> list[Notice]:
    return [
        Notice(
            code="deadline_at_risk",
            task_id=card.task_id,
            card_ids=(card.id,),
            message=editor.say(
                "warn.snoozed",
                title=card.title,
                due=due_fact(card.due, editor),
                day=editor.format_date(card.date),
            ),
        )
        for card in editor.draft.cards
        if card.to_do and card.due and editor.draft.date <= editor.date_of(card.due) < card.date
    ]


def _skipped(editor: DraftEditor) -> list[Notice]:
    """A weekly deadline that was missed moves on by itself, which the user should hear once."""
    day, settings = editor.draft.date, editor.settings
    earlier = (day - dt.timedelta(days=back) for back in range(1, 8))
    last_workday = next((date for date in earlier if hours.is_workday(date, settings)), day)
    missed = [
        task
        for key, task, _ in editor.snapshot.stored()
        if key not in editor.snapshot.doubles
        if task.is_open and task.repeat and task.due and task.repeat_from == "schedule"
        if not (recurrence.is_obligation(task) or recurrence.is_frequent(task.repeat) or task.if_missed)
        if last_workday <= (task.planned_for or date_of(task.due, settings)) < day
        and date_of(task.due, settings) < day
    ]
    if not missed:
        return []
    message = editor.say("warn.skipped", titles=titles([task.title for task in missed], len(missed), editor))
    return [Notice(code="repeat_skipped", message=message, task_ids=tuple(task.id for task in missed[:50]))]


def _stale(editor: DraftEditor) -> list[Notice]:
    stale = [c for c in editor.candidates.values() if c.hold == "stale_overdue" and not c.plan_id]
    unseen = max(0, editor.snapshot.stale_count - len(stale)) if len(stale) >= 20 else 0
    stale = [c for c in stale if editor.card_for(c.key) is None]
    if not stale:
        return []
    names = titles([c.title for c in stale], len(stale) + unseen, editor)
    message = editor.say("warn.stale", titles=names, days=editor.settings.carry_over_days)
    return [
        Notice(code="stale_overdue", message=message, task_ids=tuple(c.task_id for c in stale if c.task_id))
    ]


def _stuck(editor: DraftEditor) -> list[Notice]:
    notices = []
    for goal in editor.snapshot.goals:
        if goal.active and goal.cycle:
            message = editor.say("warn.cycle", titles=titles(goal.cycle, len(goal.cycle), editor))
            notices.append(Notice(code="dependency_cycle", message=message))
        elif goal.active and goal.missing:
            message = editor.say("warn.unreachable", goal=goal.title, missing=goal.missing)
            notices.append(Notice(code="goal_unreachable", message=message))
        elif goal.active and goal.due and goal.due >= editor.draft.date:
            short = goal.minutes_left - FreeTime(editor, editor.draft.available(editor.now)).position(
                goal.due
            )
            if short > 0:
                due = due_fact(goal.due, editor)
                message = editor.say(
                    "warn.goal_at_risk", goal=goal.title, due=due, short=editor.format_duration(short)
                )
                notices.append(Notice(code="deadline_at_risk", message=message))
    waiting = [c for c in editor.candidates.values() if c.waits and not c.plan_id]
    circle = [c for c in waiting if any(first is c for first in prerequisites(c, editor.candidates))]
    if circle:
        message = editor.say("warn.cycle", titles=titles([c.title for c in circle], len(circle), editor))
        notices.append(
            Notice(code="dependency_cycle", message=message, task_ids=tuple(c.task_id or "" for c in circle))
        )
    return notices
