"""Choosing the day's cards. The order of the passes in `choose` is the policy."""

import datetime as dt
from collections.abc import Iterable, Sequence

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate, prerequisites
from daydraft.domain.models.draft import MOST_CARDS, Draft, DraftCard
from daydraft.domain.models.reading import Pick
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.signals import focus, is_neglected
from daydraft.domain.schedule import durations
from daydraft.domain.schedule.deadlines import MARGIN, is_due_today, is_overdue, project
from daydraft.domain.schedule.order import SortBand, due_today_sort_key, put_in_order
from daydraft.domain.time import hours

MOST_GOAL_CARDS = 2
EVE_MARGIN = 0.85
"""No more of the next workday than this is counted on for what is due on it."""
NEAR_WORKDAYS = 5
"""A deadline further off than this yields to the user's own plan for today."""


def choose(
    editor: DraftEditor, picks: Sequence[Pick] = (), skips: Iterable[Pick] = (), most: int | None = None
) -> None:
    """Add cards to those that the draft has. With `picks`, a model's choice takes the place of ranking."""
    day = _Day(editor, picks, {skip.ref for skip in skips}, most)
    order = day.ranking.order
    own = [c for c in order if c.source in ("today", "template")]
    day.meet(day.projection.needs(within=1))
    day.offer(day.prerequisites_of_what_was_asked(), durations.LONGEST_SLICE)
    day.offer(c for c in own if c.routine and c.priority != "low")
    day.meet(day.projection.needs(within=NEAR_WORKDAYS))
    day.offer(
        c for c in own if c.minutes <= durations.UNSPLITTABLE and not (c.routine and c.priority == "low")
    )
    day.meet(day.projection.needs(EVE_MARGIN, within=1), firm=False)
    day.offer(own)
    day.meet(day.projection.needs())
    day.offer((c for c in order if focus(c, day.ranking.context)), durations.LONGEST_SLICE)
    day.offer((c for c in order if c.due and day.is_cheap_or_grave_arrears(c) and not picks), most=1)
    day.offer((c for c in order if is_neglected(c, day.ranking.context)), 60, most=1)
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


def offer(editor: DraftEditor, keys: Iterable[str]) -> None:
    """Add cards for these candidates, as far as they fit."""
    day = _Day(editor, (), set(), None)
    day.offer(editor.candidates[key] for key in keys)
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
    errands = sum(minutes <= durations.ERRAND_MINUTES for minutes in lengths)
    # "Just three things" means three.
    return len(lengths) - (0 if _cards_wished(draft) is not None else min(errands, durations.ERRANDS_FREE))


def is_one_goal_too_many(candidate: Candidate, draft: Draft) -> bool:
    goals = sum(card.source == "long_term" and card.status != "dismissed" for card in draft.cards)
    return candidate.source == "long_term" and goals >= MOST_GOAL_CARDS


class _Day:
    def __init__(
        self, editor: DraftEditor, picks: Sequence[Pick], skipped: set[str], most: int | None
    ) -> None:
        self.editor, self.draft = editor, editor.draft
        self.picks = {pick.ref: pick for pick in picks}
        self.skipped = skipped - set(self.picks)
        self.most = most
        self.held_back = 0
        self.ranking = Ranking(editor)
        self.given = {card.key: card for card in self.draft.cards}
        self.mine: dict[str, DraftCard] = {}
        self.room = self.draft.room(editor.now)
        self.projection = project(editor, self.room, self._is_free)

    def _is_free(self, candidate: Candidate) -> bool:
        return self.ranking.competes(candidate) and candidate.key not in self.given

    def picked(self, pick: Pick) -> list[Candidate]:
        return [self.editor.candidates[pick.ref]] if pick.ref in self.editor.candidates else []

    def prerequisites_of_what_was_asked(self) -> list[Candidate]:
        known = self.editor.candidates
        asked = [c for c in self.given.values() if c.to_do and c.date == self.draft.date and c.key in known]
        return [first for card in asked for first in prerequisites(known[card.key], known)]

    def is_cheap_or_grave_arrears(self, candidate: Candidate) -> bool:
        """Overdue or left from the last days, and either quickly put right or important."""
        late = candidate.due is not None and is_overdue(candidate.due, self.editor)
        if candidate.source == "carry_over" and candidate.date and not candidate.blocked:
            late = (self.draft.date - candidate.date).days <= 3
        return late and candidate.minutes <= {1: 15, 2: 30, 4: durations.USUAL_SLICE}[candidate.weight]

    def meet(self, needs: dict[str, int], firm: bool = True) -> None:
        """Give deadlines their minutes: `firm` ones whatever else was wished, others as a head start."""
        for key, minutes in needs.items():
            candidate = self.editor.candidates[key]
            if not firm and (self.ranking.only_if_needed(candidate) or key in self.skipped):
                continue
            card = self._place_with_prerequisites(
                candidate, minutes if firm else min(minutes, durations.LONGEST_SLICE), firm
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
                and candidate.minutes > durations.ERRAND_MINUTES
                and not (candidate.waits or candidate.key in self.mine)
            ):
                continue
            # What the user planned for today is offered whole, if it can be done in a day at all.
            whole = candidate.source in ("today", "template") and candidate.minutes <= durations.LONGEST_SLICE
            wanted = candidate.minutes if whole else length or self._usual_length(candidate)
            if candidate.source == "today" or candidate.deadline:
                most -= bool(self._place_with_prerequisites(candidate, wanted, False))
            elif not candidate.waits or candidate.key in self.picks:
                most -= bool(self._place(candidate, wanted, False))

    def _usual_length(self, candidate: Candidate) -> int:
        due = candidate.deadline
        near = due is not None and self.projection.free_time.workdays_until(due) <= NEAR_WORKDAYS
        return durations.LONGEST_SLICE if near else durations.USUAL_SLICE

    def lengthen_slices(self) -> None:
        """Spare time goes to deadlines that are already on a card."""
        for key in [key for key in self.mine if self.editor.candidates[key].deadline]:
            self._place(self.editor.candidates[key], durations.LONGEST_SLICE, False)

    def _place_with_prerequisites(self, candidate: Candidate, wanted: int, must: bool) -> DraftCard | None:
        if self._is_free(candidate):
            for first in prerequisites(candidate, self.editor.candidates):
                self._place(
                    first, first.minutes if must else min(first.minutes, durations.LONGEST_SLICE), must
                )
        return self._place(candidate, wanted, must)

    def _place(self, candidate: Candidate, wanted: int, must: bool) -> DraftCard | None:
        if not self._is_free(candidate) or not all(self._is_covered(key) for key in candidate.waits):
            return None
        draft, card = self.draft, self.mine.get(candidate.key)
        slot = self.ranking.slot_of(candidate)
        outside = hours.is_outside(draft.date, slot, candidate.start, draft.settings)
        is_past = (
            outside and hours.slot_span(draft.date, slot or "anytime", draft.settings)[1] <= self.editor.now
        )
        if outside and (must or (is_past and candidate.start is None)):
            slot, outside = None, False
        if not (self.room or outside or card):
            return None
        had = card.minutes if card else 0
        if card:
            outside = not draft.uses_capacity(card)
        room = durations.USUAL_SLICE if outside else self.room + had
        if slot and not (outside or must or candidate.source in ("today", "template")):
            # A slice is cut to the part of the day that the user likes for it.
            span = hours.slot_span(draft.date, slot, draft.settings)
            in_slot = hours.free_minutes(draft.free_spans(self.editor.now), span)
            room = min(room, in_slot) if in_slot >= durations.WORTH_STARTING else room
        due = candidate.deadline
        if isinstance(due, dt.datetime) and is_due_today(due, self.editor):
            # Minutes after the deadline do not help to meet it.
            before = hours.free_minutes(draft.free_spans(self.editor.now), (self.editor.now, due))
            room = (
                min(room, before) if before >= durations.WORTH_STARTING and candidate.minutes > 60 else room
            )
        minutes = durations.sitting(candidate.minutes, wanted, room, must=must)
        if candidate.routine and minutes < candidate.minutes and not must:
            minutes = candidate.minutes if outside or candidate.minutes <= room else 0
        if minutes < min(candidate.minutes, durations.WORTH_STARTING) and not (must or candidate.deadline):
            minutes = 0
        if minutes <= had or (card is None and not self._may_add(candidate, minutes)):
            return card
        if card is None:
            card = self.mine[candidate.key] = self.editor.add_card(candidate, minutes, 0)
            card.slot = slot or "anytime"
            gone = not outside and card.start is not None and draft.at(card.start) < self.editor.now
            card.start = None if slot is None or gone else card.start
        self.editor.resize(card, minutes)
        self.room -= 0 if outside else minutes - had
        return card

    def _is_covered(self, key: str) -> bool:
        """Whether today's cards finish this prerequisite."""
        card = self.mine.get(key) or self.given.get(key)
        if card is None:
            first = self.editor.candidates.get(key)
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
            candidate, pick = self.editor.candidates[key], self.picks.get(key)
            rank = places.index(key) if pick else 500 - self.ranking.score[key]
            band = SortBand.NEEDED if card.needed and not self.picks else SortBand.RANKED
            card.sort_key = (
                due_today_sort_key(candidate.deadline, candidate.weight, self.editor) or band + rank
            )
            if pick:
                card.custom_reason = pick.reason
                if (
                    pick.slot
                    and card.slot == "anytime"
                    and not hours.is_outside(card.date, pick.slot, None, self.draft.settings)
                ):
                    card.slot = pick.slot
        put_in_order(self.draft)
