"""Why a task is, or is not, on a card."""

from daydraft.domain.candidates import Candidate
from daydraft.domain.cards import Explanation, LeftOut
from daydraft.domain.choosing import cards_allowed, cards_counted, is_one_goal_too_many
from daydraft.domain.deadlines import Projection
from daydraft.domain.desk import Desk
from daydraft.domain.errors import DaydraftError
from daydraft.domain.finding import find_candidate, find_card
from daydraft.domain.hours import working_hours
from daydraft.domain.ranking import Ranking
from daydraft.domain.reasons import facts, sentence
from daydraft.domain.risks import as_drafted
from daydraft.domain.signals import points
from daydraft.domain.sizing import ERRAND_MINUTES, WORTH_STARTING, sitting

MOST_LEFT_OUT = 50
_CODES = {"later_step": "not_chosen", "off_route": "not_chosen", "paused": "not_yet", "done": "not_yet"}


def left_out(ranking: Ranking, projection: Projection) -> list[LeftOut]:
    desk = ranking.desk
    shown = {card.key for card in desk.draft.cards}
    rest = [
        c
        for c in ranking.order
        if c.key not in shown and c.hold not in ("fixed", "in_progress", "on_request")
    ]
    rest.sort(key=lambda candidate: candidate.hold is not None)
    room = desk.draft.room(desk.now)
    verdicts = ((c, *verdict(c, ranking, projection, room)) for c in rest[:MOST_LEFT_OUT])
    return [
        LeftOut(task_id=c.task_id, ref=c.key, title=c.title, code=code, reason=why)
        for c, code, why in verdicts
    ]


def verdict(candidate: Candidate, ranking: Ranking, projection: Projection, room: int) -> tuple[str, str]:
    """The code and the reason for a candidate that has no card."""
    desk, draft = ranking.desk, ranking.desk.draft
    goal = ranking.scene.goal_of(candidate)
    firsts = [desk.candidates.get(key) for key in candidate.waits]
    waits_for = next(
        (desk.say("warn.quoted", title=first.title) for first in firsts if first), desk.say("out.another")
    )
    if candidate.hold and not (candidate.hold == "later_step" and candidate.waits):
        dated = candidate.hold == "not_yet" and candidate.repeat
        moment = candidate.due if candidate.hold == "stale_overdue" else candidate.date
        reason = desk.say(
            "out.ended"
            if candidate.repeat and not moment and candidate.hold == "outside_window"
            else "out.next_repeat"
            if dated
            else f"out.{candidate.hold}",
            when=desk.when(moment or draft.date),
            days=draft.settings.carry_over_days,
            times=candidate.postponed,
            goal=goal and goal.title,
            template=candidate.template,
        )
        return _CODES.get(candidate.hold, candidate.hold), reason
    if unwanted := ranking.unwanted(candidate):
        return "preference", unwanted
    if candidate.key in draft.passed_over:
        return "preference", draft.passed_over[candidate.key]
    if candidate.waits:
        return "blocked", desk.say("out.blocked", first=waits_for)
    if ranking.only_if_needed(candidate) and candidate.key not in projection.short:
        if candidate.date and candidate.date > draft.date:
            return "not_yet", desk.say("out.planned_later", when=desk.when(candidate.date))
        return "preference", desk.say("out.only", topic=ranking.wishes.only[0])
    code, why = _why_no_card(candidate, desk, room)
    safe = candidate.key in projection.kept and candidate.deadline
    return code, sentence([why, *([desk.say("out.still_fits", when=desk.when(safe))] if safe else [])], desk)


def _why_no_card(candidate: Candidate, desk: Desk, room: int) -> tuple[str, str]:
    draft = desk.draft
    if desk.now >= working_hours(draft.date, draft.settings)[1]:
        return "no_room", desk.say("out.day_over")
    if room < min(candidate.minutes, WORTH_STARTING):
        key = "out.no_room" if room else "out.day_full"
        return "no_room", desk.say(key, needs=desk.span(candidate.minutes), room=desk.span(room))
    if cards_counted(draft, [candidate.minutes]) > cards_allowed(draft):
        return "no_room", desk.say("out.no_cards", count=cards_allowed(draft))
    if draft.all_wishes.energy == "low":
        return "no_room", desk.say("out.tired")
    if room < candidate.minutes <= 60:
        return "no_room", desk.say("out.no_room", needs=desk.span(candidate.minutes), room=desk.span(room))
    crowded = is_one_goal_too_many(candidate, draft)
    return "not_chosen", desk.say("out.weak" if crowded else "out.not_chosen")


def explain(desk: Desk, wanted: str) -> Explanation:
    card = find_card(desk.draft, wanted, loosely=False)
    candidate = desk.candidates.get(card.key) if card else find_candidate(desk, wanted)
    card = card or (desk.card_for(candidate.key) if candidate else find_card(desk.draft, wanted))
    ranking = Ranking(desk)
    if card:
        code = "dismissed" if card.status == "dismissed" else "on_card"
        reason = desk.say("out.dismissed") if card.status == "dismissed" else card.reason
        answer = Explanation(
            task_id=card.task_id, title=card.title, card_id=card.id, code=code, reason=reason
        )
        change = "needed" if card.needed else "asked" if card.asked else "on_card"
        answer.would_change = [desk.say(f"would.{change if card.status == 'editable' else card.status}")]
        if card.needed:
            answer.facts.append(desk.say("why.needed", time=desk.span(card.needed)))
    elif candidate:
        code, reason = verdict(candidate, ranking, as_drafted(desk), desk.draft.room(desk.now))
        code = "locked" if candidate.hold in ("fixed", "in_progress") else code
        answer = Explanation(task_id=candidate.task_id, title=candidate.title, code=code, reason=reason)
        answer.would_change = _ways_in(candidate, code, desk)
    else:
        return _closed(desk, wanted)
    if candidate:
        size = desk.say("why.guess" if candidate.guessed else "why.size", time=desk.span(candidate.minutes))
        answer.facts += [sentence([fact], desk) for fact in (*facts(candidate, ranking), size)]
        answer.signals = points(candidate, ranking.scene)
        rivals = [other.key for other in ranking.order if ranking.competes(other) and not other.waits]
        if candidate.key in rivals and not (card and (card.needed or card.asked)):
            answer.facts.append(
                desk.say("why.rank", place=rivals.index(candidate.key) + 1, count=len(rivals))
            )
    return answer


def _ways_in(candidate: Candidate, code: str, desk: Desk) -> list[str]:
    if code in ("locked", "duplicate"):
        return []
    ways = [desk.say("would.ask")]
    if code in ("blocked", "preference", "stale_overdue", "outside_window", "abandoned"):
        ways.insert(0, desk.say(f"would.{code}"))
    if code in ("no_room", "not_chosen"):
        draft = desk.draft
        least = sitting(candidate.minutes, WORTH_STARTING, room=candidate.minutes)
        missing = least - (draft.available(desk.now) - draft.planned())
        own = [
            card
            for card in draft.cards
            if card.is_planners and not card.needed and draft.uses_capacity(card) and card.to_do >= missing
        ]
        if cards_counted(draft, [candidate.minutes]) > cards_allowed(draft):
            own = [card for card in own if card.to_do > ERRAND_MINUTES]
        if own and code == "no_room":
            ways.append(desk.say("would.displace", number=own[-1].id[1:], title=own[-1].title))
        if candidate.priority != "high":
            ways.append(desk.say("would.raise"))
    return ways


def _closed(desk: Desk, wanted: str) -> Explanation:
    for key, task, _ in desk.snapshot.stored():
        if wanted in (task.id, key) or task.title.casefold() == wanted.casefold():
            return Explanation(
                task_id=task.id, title=task.title, code="closed", reason=desk.say(f"why.{task.status}")
            )
    raise DaydraftError("card_not_found", desk.say("error.no_task", name=wanted))
