"""Choosing the day's cards. The order of the passes in `choose` is the policy."""

import datetime as dt
from collections.abc import Iterable, Sequence

from daydraft.domain import hours, sizing
from daydraft.domain.candidates import Candidate, prerequisites
from daydraft.domain.deadlines import MARGIN, is_due_today, is_overdue, project
from daydraft.domain.desk import Desk
from daydraft.domain.draft import MOST_CARDS, Draft, DraftCard
from daydraft.domain.ordering import Pressure, due_today_pressure, put_in_order
from daydraft.domain.ranking import Ranking
from daydraft.domain.reading import Pick
from daydraft.domain.signals import focus, is_neglected

MOST_GOAL_CARDS = 2
EVE_MARGIN = 0.85
"""No more of the next workday than this is counted on for what is due on it."""
NEAR_WORKDAYS = 5
"""A deadline further off than this yields to the user's own plan for today."""


def choose(
    desk: Desk, picks: Sequence[Pick] = (), skips: Iterable[Pick] = (), most: int | None = None
) -> None:
    """Add cards to those that the draft has. With `picks`, a model's choice takes the place of ranking."""
    day = _Day(desk, picks, {skip.ref for skip in skips}, most)
    order = day.ranking.order
    own = [c for c in order if c.source in ("today", "template")]
    day.meet(day.projection.needs(within=1))
    day.offer(day.prerequisites_of_what_was_asked(), sizing.LONGEST_SLICE)
    day.offer(c for c in own if c.routine and c.priority != "low")
    day.meet(day.projection.needs(within=NEAR_WORKDAYS))
    day.offer(c for c in own if c.minutes <= sizing.UNSPLITTABLE and not (c.routine and c.priority == "low"))
    day.meet(day.projection.needs(EVE_MARGIN, within=1), firm=False)
    day.offer(own)
    day.meet(day.projection.needs())
    day.offer((c for c in order if focus(c, day.ranking.scene)), sizing.LONGEST_SLICE)
    day.offer((c for c in order if c.due and day.is_cheap_or_grave_arrears(c) and not picks), most=1)
    day.offer((c for c in order if is_neglected(c, day.ranking.scene)), 60, most=1)
    day.meet(day.projection.needs(MARGIN, within=1), firm=False)
    head_starts = day.projection.needs(MARGIN)
    # Many small arrears must not use up the cards and leave a near deadline's hours idle.
    day.held_back = int(not head_starts.keys() <= day.mine.keys())
    day.offer(c for c in order if day.is_cheap_or_grave_arrears(c) and not picks)
    day.held_back = 0
    day.meet(head_starts, firm=False)
    if picks:
        for pick in picks:
            day.offer(day.picked(pick), pick.minutes)
    else:
        day.offer(order)
        day.lengthen_slices()
    day.finish()


def offer(desk: Desk, keys: Iterable[str]) -> None:
    """Add cards for these candidates, as far as they fit."""
    day = _Day(desk, (), set(), None)
    day.offer(desk.candidates[key] for key in keys)
    day.finish()


def cards_allowed(draft: Draft) -> int:
    wished = _cards_wished(draft)
    return draft.settings.max_cards if wished is None else wished


def _cards_wished(draft: Draft) -> int | None:
    own = draft.wishes.max_cards
    return draft.standing_wishes.max_cards if own is None else own


def cards_counted(draft: Draft, more: Iterable[int] = ()) -> int:
    """How many of the day's cards count against the limit, with `more` of these lengths added."""
    lengths = [*(card.minutes for card in draft.cards if card.to_do and card.date == draft.date), *more]
    errands = sum(minutes <= sizing.ERRAND_MINUTES for minutes in lengths)
    # "Just three things" means three.
    return len(lengths) - (0 if _cards_wished(draft) is not None else min(errands, sizing.ERRANDS_FREE))


def is_one_goal_too_many(candidate: Candidate, draft: Draft) -> bool:
    goals = sum(card.source == "long_term" and card.status != "dismissed" for card in draft.cards)
    return candidate.source == "long_term" and goals >= MOST_GOAL_CARDS


class _Day:
    def __init__(self, desk: Desk, picks: Sequence[Pick], skipped: set[str], most: int | None) -> None:
        self.desk, self.draft = desk, desk.draft
        self.picks = {pick.ref: pick for pick in picks}
        self.skipped = skipped - set(self.picks)
        self.most = most
        self.held_back = 0
        self.ranking = Ranking(desk)
        self.given = {card.key: card for card in self.draft.cards}
        self.mine: dict[str, DraftCard] = {}
        self.room = self.draft.room(desk.now)
        self.projection = project(desk, self.room, self._is_free)

    def _is_free(self, candidate: Candidate) -> bool:
        return self.ranking.competes(candidate) and candidate.key not in self.given

    def picked(self, pick: Pick) -> list[Candidate]:
        return [self.desk.candidates[pick.ref]] if pick.ref in self.desk.candidates else []

    def prerequisites_of_what_was_asked(self) -> list[Candidate]:
        known = self.desk.candidates
        asked = [c for c in self.given.values() if c.to_do and c.date == self.draft.date and c.key in known]
        return [first for card in asked for first in prerequisites(known[card.key], known)]

    def is_cheap_or_grave_arrears(self, candidate: Candidate) -> bool:
        """Overdue or left from the last days, and either quickly put right or important."""
        late = candidate.due is not None and is_overdue(candidate.due, self.desk)
        if candidate.source == "carry_over" and candidate.date and not candidate.blocked:
            late = (self.draft.date - candidate.date).days <= 3
        return late and candidate.minutes <= {1: 15, 2: 30, 4: sizing.USUAL_SLICE}[candidate.weight]

    def meet(self, needs: dict[str, int], firm: bool = True) -> None:
        """Give deadlines their minutes: `firm` ones whatever else was wished, others as a head start."""
        for key, minutes in needs.items():
            candidate = self.desk.candidates[key]
            if not firm and (self.ranking.only_if_needed(candidate) or key in self.skipped):
                continue
            card = self._place_with_prerequisites(
                candidate, minutes if firm else min(minutes, sizing.LONGEST_SLICE), firm
            )
            if card and firm:
                card.needed = min(card.minutes, minutes)

    def offer(self, candidates: Iterable[Candidate], length: int | None = None, most: int = 1_000) -> None:
        is_full = cards_counted(self.draft) >= cards_allowed(self.draft)
        for candidate in candidates:
            passed_over = candidate.key in self.skipped or self.ranking.only_if_needed(candidate)
            if most <= 0 or passed_over:
                continue
            if (
                is_full
                and candidate.minutes > sizing.ERRAND_MINUTES
                and not (candidate.waits or candidate.key in self.mine)
            ):
                continue
            # What the user planned for today is offered whole, if it can be done in a day at all.
            whole = candidate.source in ("today", "template") and candidate.minutes <= sizing.LONGEST_SLICE
            wanted = candidate.minutes if whole else length or self._usual_length(candidate)
            if candidate.source == "today" or candidate.deadline:
                most -= bool(self._place_with_prerequisites(candidate, wanted, False))
            elif not candidate.waits or candidate.key in self.picks:
                most -= bool(self._place(candidate, wanted, False))

    def _usual_length(self, candidate: Candidate) -> int:
        due = candidate.deadline
        near = due is not None and self.projection.timeline.workdays_until(due) <= NEAR_WORKDAYS
        return sizing.LONGEST_SLICE if near else sizing.USUAL_SLICE

    def lengthen_slices(self) -> None:
        """Spare time goes to deadlines that are already on a card."""
        for key in [key for key in self.mine if self.desk.candidates[key].deadline]:
            self._place(self.desk.candidates[key], sizing.LONGEST_SLICE, False)

    def _place_with_prerequisites(self, candidate: Candidate, wanted: int, must: bool) -> DraftCard | None:
        if self._is_free(candidate):
            for first in prerequisites(candidate, self.desk.candidates):
                self._place(first, first.minutes if must else min(first.minutes, sizing.LONGEST_SLICE), must)
        return self._place(candidate, wanted, must)

    def _place(self, candidate: Candidate, wanted: int, must: bool) -> DraftCard | None:
        if not self._is_free(candidate) or not all(self._is_covered(key) for key in candidate.waits):
            return None
        draft, card = self.draft, self.mine.get(candidate.key)
        slot = self.ranking.slot_of(candidate)
        outside = hours.is_outside(draft.date, slot, candidate.start, draft.settings)
        is_past = (
            outside and hours.slot_span(draft.date, slot or "anytime", draft.settings)[1] <= self.desk.now
        )
        if outside and (must or (is_past and candidate.start is None)):
            slot, outside = None, False
        if not (self.room or outside or card):
            return None
        had = card.minutes if card else 0
        if card:
            outside = not draft.uses_capacity(card)
        room = sizing.USUAL_SLICE if outside else self.room + had
        if slot and not (outside or must or candidate.source in ("today", "template")):
            # A slice is cut to the part of the day that the user likes for it.
            span = hours.slot_span(draft.date, slot, draft.settings)
            in_slot = hours.free_minutes(draft.free_spans(self.desk.now), span)
            room = min(room, in_slot) if in_slot >= sizing.WORTH_STARTING else room
        due = candidate.deadline
        if isinstance(due, dt.datetime) and is_due_today(due, self.desk):
            # Minutes after the deadline do not help to meet it.
            before = hours.free_minutes(draft.free_spans(self.desk.now), (self.desk.now, due))
            room = min(room, before) if before >= sizing.WORTH_STARTING and candidate.minutes > 60 else room
        minutes = sizing.sitting(candidate.minutes, wanted, room, must=must)
        if candidate.routine and minutes < candidate.minutes and not must:
            minutes = candidate.minutes if outside or candidate.minutes <= room else 0
        if minutes < min(candidate.minutes, sizing.WORTH_STARTING) and not (must or candidate.deadline):
            minutes = 0
        if minutes <= had or (card is None and not self._may_add(candidate, minutes)):
            return card
        if card is None:
            card = self.mine[candidate.key] = self.desk.add_card(candidate, minutes, 0)
            card.slot = slot or "anytime"
            gone = not outside and card.start is not None and draft.at(card.start) < self.desk.now
            card.start = None if slot is None or gone else card.start
        self.desk.resize(card, minutes)
        self.room -= 0 if outside else minutes - had
        return card

    def _is_covered(self, key: str) -> bool:
        """Whether today's cards finish this prerequisite."""
        card = self.mine.get(key) or self.given.get(key)
        if card is None:
            first = self.desk.candidates.get(key)
            shares = [item.minutes for item in self.draft.locked if first and item.task_id == first.task_id]
            return first is not None and any(
                first.hold == "fixed" or share >= first.minutes for share in shares
            )
        return card.to_do > 0 and card.date == self.draft.date and card.minutes_left is None

    def _may_add(self, candidate: Candidate, minutes: int) -> bool:
        return (
            cards_counted(self.draft, [minutes]) <= cards_allowed(self.draft) - self.held_back
            and not is_one_goal_too_many(candidate, self.draft)
            and len(self.draft.cards) < MOST_CARDS // 2
            and (self.most is None or len(self.mine) < self.most)
        )

    def finish(self) -> None:
        """Put the new cards in order."""
        places = list(self.picks)
        for key, card in self.mine.items():
            candidate, pick = self.desk.candidates[key], self.picks.get(key)
            rank = places.index(key) if pick else 500 - self.ranking.score[key]
            band = Pressure.NEEDED if card.needed and not self.picks else Pressure.RANKED
            card.pressure = due_today_pressure(candidate.deadline, candidate.weight, self.desk) or band + rank
            if pick:
                card.worded = pick.reason
                if (
                    pick.slot
                    and card.slot == "anytime"
                    and not hours.is_outside(card.date, pick.slot, None, self.draft.settings)
                ):
                    card.slot = pick.slot
        put_in_order(self.draft)
