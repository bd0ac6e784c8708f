"""A card's reason: facts that the user can check."""

import datetime as dt
import re

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.draft import DraftCard
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.signals import NEGLECTED_AFTER_DAYS
from daydraft.domain.ranking.wishes import topic_of
from daydraft.domain.schedule.blocks import moment_of
from daydraft.domain.schedule.deadlines import is_overdue
from daydraft.domain.text.lines import one_line
from daydraft.domain.time.clock import at, is_after_midnight, local
from daydraft.domain.time.hours import away_part, slot_span
from daydraft.domain.time.recurrence import frequency, weekdays

_FULL_BELOW_MINUTES = 60
_MOST_FACTS = 3
_MOST_NAMED = 6
_REASON_WIDTH = 200
_SHORTEST_COPY = 16


def reason_for(card: DraftCard, ranking: Ranking) -> str:
    editor = ranking.editor
    candidate = editor.candidates.get(card.key)
    lead = [card.custom_reason.rstrip(".。")] if card.custom_reason else []
    if card.date != editor.draft.date:
        due = [due_fact(card.due, editor)] if card.due else []
        start = at(card.date, card.start, editor.settings) if card.start else card.date
        day = editor.format_date(start if is_after_midnight(start, editor.settings) else card.date)
        return sentence([editor.say("fact.asked_for_day", day=day), *due], editor)
    if card.source == "brief" and not lead:
        lead = [editor.say("fact.asked")]
    share = []
    if card.minutes_left:
        share = [
            editor.say(
                "fact.slice_guessed" if card.guessed else "fact.slice",
                part=editor.format_duration(card.minutes),
                whole=editor.format_duration(card.minutes_left),
            )
        ]
    if candidate is None:
        repeats = [_repeats(card.repeat, editor)] if card.repeat else []
        return sentence(
            [*lead, *([due_fact(card.due, editor)] if card.due else []), *repeats, *share], editor
        )
    candidate = candidate.model_copy(
        update={name: getattr(card, name) for name in ("due", "priority") if name in card.edited}
    )
    if card.custom_reason:
        # A model's words may leave out, or get wrong, the one fact that must not be missed.
        lead = _with_deadline(lead[0], candidate.due, editor) if candidate.due and card.needed else lead
        return sentence([*lead, *share], editor)
    known = facts(candidate, ranking)
    if card.source == "brief":
        known = [fact for fact in known if fact != editor.say("fact.related_to_brief")]
    if card.source == "brief":
        known = [fact for fact in known if fact != editor.say("fact.related_to_brief")]
    if card.source != "brief" and len(known) == (candidate.pace != 1):
        # How long it takes is no reason to do it.
        known.insert(0, editor.say("fact.backlog"))
    known[1:1] = [*_waiting(candidate, editor), *share, *_why_now(card, candidate, editor)]
    return sentence([*lead, *known[:_MOST_FACTS], *_preferred(card, candidate, ranking)], editor)


def _with_deadline(reason: str, due: dt.date, editor: DraftEditor) -> list[str]:
    """Add what the reason does not say of the deadline: nothing, its time, or all of it."""
    said, fact = reason.casefold(), due_fact(due, editor)
    if fact.casefold() in said:
        return [reason]
    if isinstance(due, dt.datetime) and due_fact(editor.date_of(due), editor).casefold() in said:
        time = f"{local(due, editor.settings):%H:%M}"
        return [reason if time in said else reason + editor.say("saved.details", value=time)]
    return [reason, fact]


def own_reason(editor: DraftEditor, reason: str, key: str) -> str:
    """Return a model's reason for a card, or nothing if it is mostly text planted in another task's title."""
    reason = one_line(reason, _REASON_WIDTH)
    text = reason.casefold()
    size = max(_SHORTEST_COPY if text.isascii() else _SHORTEST_COPY // 2, len(text) * 2 // 3)
    runs = [text[start : start + size] for start in range(len(text) - size + 1)] + re.findall(
        r"\S+://\S+|www\.\S+", text
    )
    others = "\n".join(
        other.title[:300] for other in editor.candidates.values() if other.key != key
    ).casefold()
    return "" if any(run in others for run in runs) else reason


def facts(candidate: Candidate, ranking: Ranking) -> list[str]:
    """What speaks for a candidate, the weightiest first."""
    editor, context = ranking.editor, ranking.context
    found = []
    if candidate.unlocks and candidate.unlocks_due:
        found.append(
            editor.say("fact.unlocks", title=candidate.unlocks, due=due_fact(candidate.unlocks_due, editor))
        )
    elif candidate.due:
        found.append(due_fact(candidate.due, editor))
    if goal := context.goal_of(candidate):
        chain = goal.chain[goal.chain.index(candidate.title) :] if candidate.title in goal.chain else []
        steps = " → ".join([*chain[:4], "…"] if len(chain) > 4 else chain)
        found.append(
            editor.say("fact.chain" if len(chain) > 1 else "fact.step", goal=goal.title, chain=steps)
        )
        if (goal.idle_days or 0) >= NEGLECTED_AFTER_DAYS:
            found.append(editor.say("fact.idle", days=goal.idle_days))
    if candidate.template:
        found.append(editor.say("fact.template", title=candidate.template))
    elif candidate.repeat:
        found.append(_repeats(candidate.repeat, editor))
    elif candidate.source == "today":
        found.append(editor.say("fact.planned", day=editor.format_date(editor.draft.date)))
    if candidate.date and candidate.date < editor.draft.date and not candidate.template:
        found.append(_earlier_fact(candidate, candidate.date, editor))
    elif candidate.date and candidate.is_early_on(editor.draft.date):
        found.append(editor.say("fact.early", day=editor.format_date(candidate.date)))
    if candidate.blocked:
        found.append(editor.say("fact.was_blocked", why=candidate.blocked))
    if topic := topic_of(candidate, (*ranking.wishes.focus, *ranking.wishes.only)):
        found.append(editor.say("fact.focus", topic=topic))
    if candidate.priority == "high":
        found.append(editor.say("fact.high"))
    if not candidate.deadline and (dependent := _dependent(candidate, editor)):
        found.append(editor.say("fact.frees", title=dependent.title))
    if not candidate.deadline and (link := context.related_to(candidate)) is not None:
        found.append(editor.say("fact.related", title=link) if link else editor.say("fact.related_to_brief"))
    if candidate.pace != 1:
        found.append(editor.say("fact.slower" if candidate.pace > 1 else "fact.faster"))
    return found


def due_fact(due: dt.date, editor: DraftEditor) -> str:
    return editor.say("fact.overdue" if is_overdue(due, editor) else "fact.due", when=editor.format_date(due))


def sentence(parts: list[str], editor: DraftEditor) -> str:
    text = editor.say("fact.separator").join(parts)
    return text[:1].upper() + text[1:]


def titles(names: list[str], total: int, editor: DraftEditor) -> str:
    listed = editor.say("warn.comma").join(
        editor.say("warn.quoted", title=name[:60]) for name in names[:_MOST_NAMED]
    )
    more = total - min(len(names), _MOST_NAMED)
    return editor.say("warn.and_more", titles=listed, count=more) if more > 0 else listed


def _dependent(candidate: Candidate, editor: DraftEditor) -> Candidate | None:
    others = (
        other for other in editor.candidates.values() if candidate.key in other.waits and not other.plan_id
    )
    return max(others, key=lambda other: other.weight, default=None)


def _repeats(repeat: str, editor: DraftEditor) -> str:
    freq, interval = frequency(repeat)
    if days := weekdays(repeat):
        freq = (
            "WEEKDAYS" if days == {"MO", "TU", "WE", "TH", "FR"} else "DAILY" if len(days) == 7 else "WEEKLY"
        )
    return editor.say(f"repeats.{'other' if interval > 1 else freq.lower()}")


def _earlier_fact(candidate: Candidate, date: dt.date, editor: DraftEditor) -> str:
    """Only what was planned for a day and not touched is left over from it."""
    task = editor.snapshot.task(candidate.task_id, candidate.plan_id)
    key = "mentioned" if task is None else "worked_on" if task.worked_on == date else "leftover"
    return editor.say(f"fact.{key}", day=_past_day(date, editor))


def _past_day(date: dt.date, editor: DraftEditor) -> str:
    if 1 < (editor.today - date).days < 7:
        # Six days back, the bare weekday would be read as tomorrow.
        this_week = (editor.today - date).days < 6
        this_week &= date.isocalendar()[:2] == editor.draft.date.isocalendar()[:2]
        return editor.say("day.this_week" if this_week else "day.last_week", day=editor.weekday(date))
    return editor.format_date(date)


def _waiting(candidate: Candidate, editor: DraftEditor) -> list[str]:
    firsts = [editor.candidates[key] for key in candidate.waits if key in editor.candidates]
    return [editor.say("fact.waits", title=first.title) for first in firsts[:1]]


def _why_now(card: DraftCard, candidate: Candidate, editor: DraftEditor) -> list[str]:
    """Why a later deadline has a card today."""
    due = candidate.deadline and editor.date_of(candidate.deadline)
    if due is None or due <= editor.draft.date or not (card.needed or card.minutes_left):
        return []
    ahead = (
        editor.draft.date + dt.timedelta(days=n)
        for n in range(1, min((due - editor.draft.date).days, 14) + 1)
    )
    if away := next(
        (d for d in ahead if away_part(d, editor.settings) or d in editor.snapshot.events_away), None
    ):
        return [editor.say("fact.away", day=editor.format_date(away))]
    between = [day for day in editor.snapshot.workdays[:5] if day.date <= due]
    if full := [day.date for day in between if day.free_minutes < _FULL_BELOW_MINUTES]:
        names = editor.say("fact.and").join(editor.format_date(date) for date in full[:2])
        return [editor.say("fact.full_days" if full[1:] else "fact.full_day", days=names)]
    return [editor.say("fact.no_time_later")] if card.needed else []


def _preferred(card: DraftCard, candidate: Candidate, ranking: Ranking) -> list[str]:
    preferred = ranking.preferred_slot(candidate)
    if preferred is None or preferred[0] == "anytime" or "slot" in card.edited:
        return []
    if preferred[0] != card.slot:
        editor, slot = ranking.editor, preferred[0]
        opens, closes = slot_span(editor.draft.date, slot, editor.settings)
        pieces = editor.draft.blocks.get(card.id)
        is_outside = pieces and not opens <= moment_of(pieces[0][0], editor.draft) < closes
        if is_outside and card.slot_follows_block and not candidate.slot and closes > editor.now:
            return [editor.say("block.slot_full", slot=editor.say(f"in_slot.{slot}"))]
        return []
    if quote := ranking.wishes.quotes.get(preferred[1]):
        return [ranking.editor.say("fact.manual", quote=quote.rstrip(".。"))]
    return [
        ranking.editor.say(
            "fact.prefers", topic=preferred[1], slot=ranking.editor.say(f"in_slot.{card.slot}")
        )
    ]
