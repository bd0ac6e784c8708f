"""Why a task is, or is not, on a card."""

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.actions.find import find_candidate, find_card
from daydraft.domain.explain.reasons import facts, sentence
from daydraft.domain.models.candidate import Candidate
from daydraft.domain.models.cards import Explanation, LeftOut
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.signals import points
from daydraft.domain.schedule.day_builder import cards_allowed, cards_counted, is_one_goal_too_many
from daydraft.domain.schedule.deadlines import Projection
from daydraft.domain.schedule.durations import ERRAND_MINUTES, WORTH_STARTING, slice_minutes
from daydraft.domain.schedule.risks import project_draft
from daydraft.domain.time.hours import working_hours

MOST_LEFT_OUT = 50
_CODES = {
    "later_step": "not_chosen",
    "off_route": "not_chosen",
    "paused": "not_yet",
    "done": "not_yet",
    "other_day": "not_yet",
}


def left_out(ranking: Ranking, projection: Projection) -> list[LeftOut]:
    editor = ranking.editor
    shown = {card.key for card in editor.draft.cards}
    rest = [
        c
        for c in ranking.order
        if c.key not in shown and c.hold not in ("fixed", "in_progress", "on_request")
    ]
    rest.sort(key=lambda candidate: candidate.hold is not None)
    room = editor.draft.spare_room(editor.now)
    verdicts = ((c, *left_out_reason(c, ranking, projection, room)) for c in rest[:MOST_LEFT_OUT])
    return [
        LeftOut(task_id=c.task_id, ref=c.key, title=c.title, code=code, reason=why)
        for c, code, why in verdicts
    ]


def left_out_reason(
    candidate: Candidate, ranking: Ranking, projection: Projection, room: int
) -> tuple[str, str]:
    """The code and the reason for a candidate that has no card."""
    editor, draft = ranking.editor, ranking.editor.draft
    goal = ranking.context.goal_of(candidate)
    firsts = [editor.candidates.get(key) for key in candidate.waits]
    waits_for = next(
        (editor.say("warn.quoted", title=first.title) for first in firsts if first), editor.say("out.another")
    )
    if candidate.hold == "duplicate" and candidate.key in editor.snapshot.doubles:
        return "duplicate", editor.say("out.double")
    if candidate.hold and not (candidate.hold == "later_step" and candidate.waits):
        dated = candidate.hold == "not_yet" and candidate.repeat
        moment = candidate.due if candidate.hold == "stale_overdue" else candidate.date
        reason = editor.say(
            "out.ended"
            if candidate.repeat and not moment and candidate.hold == "outside_window"
            else "out.next_repeat"
            if dated
            else f"out.{candidate.hold}",
            when=editor.format_date(moment or draft.date),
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
        return "blocked", editor.say("out.blocked", first=waits_for)
    if ranking.only_if_needed(candidate) and candidate.key not in projection.short:
        if candidate.date and candidate.date > draft.date:
            return "not_yet", editor.say("out.planned_later", when=editor.format_date(candidate.date))
        return "preference", editor.say("out.only", topic=ranking.wishes.only[0])
    code, why = _why_no_card(candidate, editor, room)
    safe = candidate.key in projection.kept and candidate.deadline
    return code, sentence(
        [why, *([editor.say("out.still_fits", when=editor.format_date(safe))] if safe else [])], editor
    )


def _why_no_card(candidate: Candidate, editor: DraftEditor, room: int) -> tuple[str, str]:
    draft = editor.draft
    if draft.is_day_off:
        return "no_room", editor.say("out.day_off")
    if editor.now >= working_hours(draft.date, draft.settings)[1]:
        return "no_room", editor.say("out.day_over")
    if room < min(candidate.minutes, WORTH_STARTING):
        key = "out.no_room" if room else "out.day_full"
        return "no_room", editor.say(
            key, needs=editor.format_duration(candidate.minutes), room=editor.format_duration(room)
        )
    if cards_counted(draft, [candidate.minutes]) > cards_allowed(draft):
        return "no_room", editor.say("out.no_cards", count=cards_allowed(draft))
    if draft.all_wishes.energy == "low":
        return "no_room", editor.say("out.tired")
    if room < candidate.minutes <= 60:
        return "no_room", editor.say(
            "out.no_room", needs=editor.format_duration(candidate.minutes), room=editor.format_duration(room)
        )
    crowded = is_one_goal_too_many(candidate, draft)
    return "not_chosen", editor.say("out.weak" if crowded else "out.not_chosen")


def explain(editor: DraftEditor, wanted: str) -> Explanation:
    card = find_card(editor.draft, wanted, loosely=False)
    candidate = editor.candidates.get(card.key) if card else find_candidate(editor, wanted)
    card = card or (editor.card_for(candidate.key) if candidate else find_card(editor.draft, wanted))
    ranking = Ranking(editor)
    if card:
        code = "dismissed" if card.status == "dismissed" else "on_card"
        reason = editor.say("out.dismissed") if card.status == "dismissed" else card.reason
        answer = Explanation(
            task_id=card.task_id, title=card.title, card_id=card.id, code=code, reason=reason
        )
        change = "needed" if card.needed else "asked" if card.asked else "on_card"
        answer.would_change = [editor.say(f"would.{change if card.status == 'editable' else card.status}")]
        if card.needed:
            answer.facts.append(editor.say("why.needed", time=editor.format_duration(card.needed)))
    elif candidate:
        code, reason = left_out_reason(
            candidate, ranking, project_draft(editor), editor.draft.spare_room(editor.now)
        )
        code = "locked" if candidate.hold in ("fixed", "in_progress") else code
        answer = Explanation(task_id=candidate.task_id, title=candidate.title, code=code, reason=reason)
        answer.would_change = _ways_in(candidate, code, editor)
    else:
        return _closed(editor, wanted)
    if candidate:
        size = editor.say(
            "why.guess" if candidate.guessed else "why.size", time=editor.format_duration(candidate.minutes)
        )
        answer.facts += [sentence([fact], editor) for fact in (*facts(candidate, ranking), size)]
        answer.signals = points(candidate, ranking.context)
        rivals = [other.key for other in ranking.order if ranking.competes(other) and not other.waits]
        if candidate.key in rivals and not (card and (card.needed or card.asked)):
            answer.facts.append(
                editor.say("why.rank", place=rivals.index(candidate.key) + 1, count=len(rivals))
            )
    return answer


def _ways_in(candidate: Candidate, code: str, editor: DraftEditor) -> list[str]:
    if code in ("locked", "duplicate"):
        return []
    ways = [editor.say("would.ask")]
    has_ended = code == "outside_window" and candidate.repeat
    if code in ("blocked", "preference", "stale_overdue", "outside_window", "abandoned") and not has_ended:
        ways.insert(0, editor.say(f"would.{code}"))
    if code in ("no_room", "not_chosen"):
        draft = editor.draft
        least = slice_minutes(candidate.minutes, WORTH_STARTING, room=candidate.minutes)
        missing = least - (draft.available(editor.now) - draft.planned())
        own = [
            card
            for card in draft.cards
            if card.is_suggestion and not card.needed and draft.uses_capacity(card) and card.to_do >= missing
        ]
        if at_limit := cards_counted(draft, [candidate.minutes]) > cards_allowed(draft):
            own = [card for card in own if card.to_do > ERRAND_MINUTES]
        if own and code == "no_room" and (missing > 0 or at_limit):
            ways.append(editor.say("would.displace", number=own[-1].id[1:], title=own[-1].title))
        if candidate.priority != "high":
            ways.append(editor.say("would.raise"))
    return ways


def _closed(editor: DraftEditor, wanted: str) -> Explanation:
    for key, task, _ in editor.snapshot.stored():
        if wanted in (task.id, key) or task.title.casefold() == wanted.casefold():
            return Explanation(
                task_id=task.id, title=task.title, code="closed", reason=editor.say(f"why.{task.status}")
            )
    raise DaydraftError("card_not_found", editor.say("error.no_task", name=wanted))
