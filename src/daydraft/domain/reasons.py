"""A card's reason: facts that the user can check."""

import datetime as dt

from daydraft.domain.candidates import Candidate
from daydraft.domain.clock import date_of
from daydraft.domain.deadlines import is_overdue
from daydraft.domain.desk import Desk
from daydraft.domain.draft import DraftCard
from daydraft.domain.ranking import Ranking
from daydraft.domain.repeats import frequency, weekdays
from daydraft.domain.signals import NEGLECTED_AFTER_DAYS
from daydraft.domain.wishes import topic_of

_FULL_BELOW_MINUTES = 60
_MOST_FACTS = 3
_MOST_NAMED = 6


def reason_for(card: DraftCard, ranking: Ranking) -> str:
    desk = ranking.desk
    candidate = desk.candidates.get(card.key)
    lead = [card.worded.rstrip(".。")] if card.worded else []
    if card.date != desk.draft.date:
        due = [due_fact(card.due, desk)] if card.due else []
        return sentence([desk.say("fact.asked_for_day", day=desk.when(card.date)), *due], desk)
    if card.source == "brief" and not lead:
        lead = [desk.say("fact.asked")]
    share = []
    if card.minutes_left:
        share = [
            desk.say(
                "fact.slice_guessed" if card.guessed else "fact.slice",
                part=desk.span(card.minutes),
                whole=desk.span(card.minutes_left),
            )
        ]
    if candidate is None:
        repeats = [_repeats(card.repeat, desk)] if card.repeat else []
        return sentence([*lead, *([due_fact(card.due, desk)] if card.due else []), *repeats, *share], desk)
    candidate = candidate.model_copy(
        update={name: getattr(card, name) for name in ("due", "priority") if name in card.edited}
    )
    if card.worded:
        # A model's words may leave out, or get wrong, the one fact that must not be missed.
        due = [due_fact(candidate.due, desk)] if candidate.due and card.needed else []
        return sentence(
            [*lead, *(fact for fact in due if fact.casefold() not in card.worded.casefold()), *share], desk
        )
    known = facts(candidate, ranking)
    if card.source != "brief" and len(known) == (candidate.pace != 1):
        # How long it takes is no reason to do it.
        known.insert(0, desk.say("fact.backlog"))
    known[1:1] = [*_waiting(candidate, desk), *share, *_why_now(card, candidate, desk)]
    return sentence([*lead, *known[:_MOST_FACTS], *_preferred(card, candidate, ranking)], desk)


def facts(candidate: Candidate, ranking: Ranking) -> list[str]:
    """What speaks for a candidate, the weightiest first."""
    desk, scene = ranking.desk, ranking.scene
    found = []
    if candidate.unlocks and candidate.unlocks_due:
        found.append(
            desk.say("fact.unlocks", title=candidate.unlocks, due=due_fact(candidate.unlocks_due, desk))
        )
    elif candidate.due:
        found.append(due_fact(candidate.due, desk))
    if goal := scene.goal_of(candidate):
        chain = goal.chain[goal.chain.index(candidate.title) :] if candidate.title in goal.chain else []
        steps = " → ".join([*chain[:4], "…"] if len(chain) > 4 else chain)
        found.append(desk.say("fact.chain" if len(chain) > 1 else "fact.step", goal=goal.title, chain=steps))
        if (goal.idle_days or 0) >= NEGLECTED_AFTER_DAYS:
            found.append(desk.say("fact.idle", days=goal.idle_days))
    if candidate.template:
        found.append(desk.say("fact.template", title=candidate.template))
    elif candidate.repeat:
        found.append(_repeats(candidate.repeat, desk))
    elif candidate.source == "today":
        found.append(desk.say("fact.planned", day=desk.when(desk.draft.date)))
    if candidate.date and candidate.date < desk.draft.date and not candidate.template:
        found.append(desk.say("fact.leftover", day=_past_day(candidate.date, desk)))
    if candidate.blocked:
        found.append(desk.say("fact.was_blocked", why=candidate.blocked))
    if topic := topic_of(candidate, (*ranking.wishes.focus, *ranking.wishes.only)):
        found.append(desk.say("fact.focus", topic=topic))
    if candidate.priority == "high":
        found.append(desk.say("fact.high"))
    if not candidate.deadline and (dependent := _dependent(candidate, desk)):
        found.append(desk.say("fact.frees", title=dependent.title))
    if not candidate.deadline and (link := scene.related_to(candidate)) is not None:
        found.append(desk.say("fact.related", title=link) if link else desk.say("fact.related_to_brief"))
    if candidate.pace != 1:
        found.append(desk.say("fact.slower" if candidate.pace > 1 else "fact.faster"))
    return found


def due_fact(due: dt.date, desk: Desk) -> str:
    return desk.say("fact.overdue" if is_overdue(due, desk) else "fact.due", when=desk.when(due))


def sentence(parts: list[str], desk: Desk) -> str:
    text = desk.say("fact.separator").join(parts)
    return text[:1].upper() + text[1:]


def titles(names: list[str], total: int, desk: Desk) -> str:
    listed = desk.say("warn.comma").join(
        desk.say("warn.quoted", title=name[:60]) for name in names[:_MOST_NAMED]
    )
    more = total - min(len(names), _MOST_NAMED)
    return desk.say("warn.and_more", titles=listed, count=more) if more > 0 else listed


def _dependent(candidate: Candidate, desk: Desk) -> Candidate | None:
    others = (
        other for other in desk.candidates.values() if candidate.key in other.waits and not other.plan_id
    )
    return max(others, key=lambda other: other.weight, default=None)


def _repeats(repeat: str, desk: Desk) -> str:
    freq, interval = frequency(repeat)
    if days := weekdays(repeat):
        freq = (
            "WEEKDAYS" if days == {"MO", "TU", "WE", "TH", "FR"} else "DAILY" if len(days) == 7 else "WEEKLY"
        )
    return desk.say(f"repeats.{'other' if interval > 1 else freq.lower()}")


def _past_day(date: dt.date, desk: Desk) -> str:
    if 1 < (desk.today - date).days < 7:
        this_week = date.isocalendar()[:2] == desk.today.isocalendar()[:2]
        return desk.say("day.this_week" if this_week else "day.last_week", day=desk.weekday(date))
    return desk.when(date)


def _waiting(candidate: Candidate, desk: Desk) -> list[str]:
    firsts = [desk.candidates[key] for key in candidate.waits if key in desk.candidates]
    return [desk.say("fact.waits", title=first.title) for first in firsts[:1]]


def _why_now(card: DraftCard, candidate: Candidate, desk: Desk) -> list[str]:
    """Why a later deadline has a card today."""
    due = candidate.deadline and date_of(candidate.deadline, desk.settings)
    if due is None or due <= desk.draft.date or not (card.needed or card.minutes_left):
        return []
    between = [day for day in desk.snapshot.workdays[:5] if day.date <= due]
    if full := [day.date for day in between if day.free_minutes < _FULL_BELOW_MINUTES]:
        names = desk.say("fact.and").join(desk.when(date) for date in full[:2])
        return [desk.say("fact.full_days" if full[1:] else "fact.full_day", days=names)]
    return [desk.say("fact.no_time_later")] if card.needed else []


def _preferred(card: DraftCard, candidate: Candidate, ranking: Ranking) -> list[str]:
    preferred = ranking.preferred_slot(candidate)
    if preferred is None or preferred[0] != card.slot or card.slot == "anytime" or "slot" in card.edited:
        return []
    if quote := ranking.wishes.quotes.get(preferred[1]):
        return [ranking.desk.say("fact.manual", quote=quote.rstrip(".。"))]
    return [
        ranking.desk.say("fact.prefers", topic=preferred[1], slot=ranking.desk.say(f"in_slot.{card.slot}"))
    ]
