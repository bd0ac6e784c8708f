"""Placing candidates on the day as cards. `select.py` decides which come first."""

import datetime as dt
from collections.abc import Iterable

from daydraft.domain.actions.editor import DraftEditor
from daydraft.domain.models.candidate import Candidate, prerequisites
from daydraft.domain.models.draft import MOST_CARDS, Draft, DraftCard
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.ranking.signals import focus
from daydraft.domain.schedule import durations
from daydraft.domain.schedule.deadlines import is_due_today, is_overdue, project
from daydraft.domain.schedule.order import SortBand, due_today_sort_key, put_in_order
from daydraft.domain.time import hours

MOST_GOAL_CARDS = 2
NEAR_WORKDAYS = 5
"""A deadline further off than this yields to the user's own plan for today."""
FAR_WORKDAYS = 20
CLOSE_CALL = 0.25
"""The share of its work by which a deadline may be short and still displace what can wait."""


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


class DayBuilder:
    """Adds cards to a draft, keeping it within the free time, the card limit and the dependencies."""

    def __init__(self, editor: DraftEditor, most: int | None = None) -> None:
        self.editor, self.draft = editor, editor.draft
        self.skipped = self.draft.passed_over
        self.most = most
        self.extra_cards = 0
        """Added to the card limit for one stage. Below zero it keeps cards for a later stage."""
        self.ranking = Ranking(editor)
        self.existing = {card.key: card for card in self.draft.cards}
        self.added: dict[str, DraftCard] = {}
        self.room = self.draft.room(editor.now)
        self.held = 0
        """Room that is kept back from the stages whose work can wait."""
        self.projection = project(editor, self.room, self._is_free)

    def _is_free(self, candidate: Candidate) -> bool:
        return self.ranking.competes(candidate) and candidate.key not in self.existing

    def requested_prerequisites(self) -> list[Candidate]:
        known = self.editor.candidates
        asked = [
            c for c in self.existing.values() if c.to_do and c.date == self.draft.date and c.key in known
        ]
        return [first for card in asked for first in prerequisites(known[card.key], known)]

    def is_worth_catching_up(self, candidate: Candidate) -> bool:
        """Whether it is overdue or a recent leftover, and short enough for its priority."""
        late = candidate.due is not None and is_overdue(candidate.due, self.editor)
        if candidate.source == "carry_over" and candidate.date and not candidate.blocked:
            late = (self.draft.date - candidate.date).days <= 3
        return late and candidate.minutes <= {1: 15, 2: 30, 4: durations.USUAL_SLICE}[candidate.weight]

    def cover_deadlines(self, needs: dict[str, int], firm: bool = True) -> None:
        """Give each deadline its minutes. A model's skips win, and unless `firm` so do the user's wishes."""
        for key, minutes in needs.items():
            candidate = self.editor.candidates[key]
            if key in self.skipped or (not firm and self.ranking.only_if_needed(candidate)):
                continue
            card = self._place_with_prerequisites(
                candidate, minutes if firm else min(minutes, durations.LONGEST_SLICE), firm
            )
            if card and firm:
                card.needed = min(card.minutes, minutes)

    def add_if_room(
        self, candidates: Iterable[Candidate], length: int | None = None, most: int = 1_000
    ) -> None:
        """Add up to `most` of the candidates in order, a big one as a slice of `length` minutes."""
        cards, is_full = -1, False
        for candidate in candidates:
            if cards != len(self.draft.cards):
                cards = len(self.draft.cards)
                is_full = cards_counted(self.draft) >= cards_allowed(self.draft) + self.extra_cards
            passed_over = candidate.key in self.skipped or self.ranking.only_if_needed(candidate)
            if most <= 0 or passed_over:
                continue
            if (
                is_full
                and candidate.minutes > durations.ERRAND_MINUTES
                and not (candidate.waits or candidate.key in self.added)
            ):
                continue
            # What the user planned for today is offered whole, if it can be done in a day at all.
            whole = candidate.source in ("today", "template") and candidate.minutes <= durations.LONGEST_SLICE
            wanted = candidate.minutes if whole else length or self._usual_length(candidate)
            if candidate.source == "today" or candidate.deadline:
                most -= bool(self._place_with_prerequisites(candidate, wanted, False))
            elif not candidate.waits:
                most -= bool(self._place(candidate, wanted, False))

    def _usual_length(self, candidate: Candidate) -> int:
        return durations.LONGEST_SLICE if self.is_due_soon(candidate) else durations.USUAL_SLICE

    def is_due_soon(self, candidate: Candidate) -> bool:
        due = candidate.deadline
        return due is not None and self.projection.free_time.workdays_until(due) <= NEAR_WORKDAYS

    def replace_small_card(self, candidate: Candidate) -> None:
        """Give it the card of the lowest-ranked small task that can wait, if only the card limit bars it."""
        score, known = self.ranking.score, self.editor.candidates
        if candidate.key in self.added or candidate.waits or self.room < durations.WORTH_STARTING:
            return
        awaited = {key for card in self.draft.cards for key in card.after}
        small = [
            card
            for key, card in self.added.items()
            if durations.ERRAND_MINUTES < card.minutes < min(candidate.minutes, durations.WORTH_STARTING)
            and card.source in ("backlog", "carry_over", "deadline")
            and not (card.needed or key in awaited or known[key].owed or known[key].routine)
            and not focus(known[key], self.ranking.context)
            and score[key] < score[candidate.key]
        ]
        if not small:
            return
        self.extra_cards += 1
        self.add_if_room([candidate])
        self.extra_cards -= 1
        if candidate.key in self.added:
            self._remove(min(reversed(small), key=lambda card: score[card.key]))

    def _remove(self, card: DraftCard) -> None:
        self.editor.remove(self.added.pop(card.key))
        self.room += card.minutes if self.draft.uses_capacity(card) else 0

    def short_deadlines(self) -> list[tuple[Candidate, bool]]:
        """The deadlines that do not fit, the least short first, each with whether it is a close call."""
        jobs, line = self.projection.jobs, self.projection.free_time
        found = []
        for key, short in sorted(self.projection.short.items(), key=lambda pair: pair[1]):
            candidate = self.editor.candidates[key]
            is_near = candidate.due is not None and line.workdays_until(candidate.due) <= NEAR_WORKDAYS
            found.append((candidate, is_near and jobs[key].today and short <= CLOSE_CALL * jobs[key].minutes))
        return found

    def give_all_there_is(self, candidate: Candidate) -> None:
        """Give it the room, and that of suggestions which can wait, the last added first."""
        own = self.added.get(candidate.key)
        wanted = candidate.minutes - (own.minutes if own else 0)
        if candidate.waits or candidate.key in self.skipped or self.ranking.only_if_needed(candidate):
            return
        awaited = {key for card in self.draft.cards for key in card.after}
        for key, card in reversed(list(self.added.items())):
            has_card = own or cards_counted(self.draft) < cards_allowed(self.draft)
            if self.room >= wanted and has_card:
                break
            if key not in awaited and self.draft.uses_capacity(card) and self._can_wait(card, candidate):
                self._remove(card)
        self._place(candidate, candidate.minutes, is_due_today(candidate.due, self.editor))

    def _can_wait(self, card: DraftCard, urgent: Candidate) -> bool:
        other = self.editor.candidates[card.key]
        if card.needed or other.owed or focus(other, self.ranking.context):
            return False
        if other.deadline:
            return self.projection.free_time.workdays_until(other.deadline) > FAR_WORKDAYS
        return other.source in ("backlog", "long_term") or (
            other.routine and is_due_today(urgent.due, self.editor)
        )

    def lengthen_slices(self) -> None:
        """Spare time goes to deadlines that are already on a card."""
        for key in [key for key in self.added if self.editor.candidates[key].deadline]:
            self._place(self.editor.candidates[key], durations.LONGEST_SLICE, False)

    def _place_with_prerequisites(self, candidate: Candidate, wanted: int, must: bool) -> DraftCard | None:
        if self._is_free(candidate):
            for first in prerequisites(candidate, self.editor.candidates):
                self._place(
                    first, first.minutes if must else min(first.minutes, durations.LONGEST_SLICE), must
                )
        return self._place(candidate, wanted, must)

    def _place(self, candidate: Candidate, wanted: int, must: bool) -> DraftCard | None:
        if not self._is_free(candidate) or not all(map(self._is_covered, candidate.waits)):
            return None
        draft, card = self.draft, self.added.get(candidate.key)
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
        minutes = durations.slice_minutes(candidate.minutes, wanted, room, must=must)
        if candidate.routine and minutes < candidate.minutes and not must:
            minutes = candidate.minutes if outside or candidate.minutes <= room else 0
        if minutes < min(candidate.minutes, durations.WORTH_STARTING) and not (must or candidate.deadline):
            minutes = 0
        if minutes <= had or (card is None and not self._may_add(candidate, minutes)):
            return card
        if card is None:
            card = self.added[candidate.key] = self.editor.add_card(candidate, minutes, 0)
            card.slot = slot or "anytime"
            gone = not outside and card.start is not None and draft.at(card.start) < self.editor.now
            card.start = None if slot is None or gone else card.start
        self.editor.resize(card, minutes)
        self.room -= 0 if outside else minutes - had
        return card

    def _is_covered(self, key: str) -> bool:
        """Whether today's cards finish this prerequisite."""
        card = self.added.get(key) or self.existing.get(key)
        if card is None:
            first = self.editor.candidates.get(key)
            shares = [item.minutes for item in self.draft.locked if first and item.task_id == first.task_id]
            return first is not None and any(
                first.hold == "fixed" or share >= first.minutes for share in shares
            )
        first = self.editor.candidates.get(key)
        is_last = card.minutes_left is None or (first is not None and card.minutes >= first.minutes)
        return card.to_do > 0 and card.date == self.draft.date and is_last

    def _may_add(self, candidate: Candidate, minutes: int) -> bool:
        return (
            cards_counted(self.draft, [minutes]) <= cards_allowed(self.draft) + self.extra_cards
            and not is_one_goal_too_many(candidate, self.draft)
            and len(self.draft.cards) < MOST_CARDS // 2
            and (self.most is None or len(self.added) < self.most)
        )

    def finish(self) -> None:
        """Put the new cards in order."""
        for key, card in self.added.items():
            candidate = self.editor.candidates[key]
            rank = 500 - self.ranking.score[key]
            band = SortBand.NEEDED if card.needed else SortBand.RANKED
            card.sort_key = (
                due_today_sort_key(candidate.deadline, candidate.weight, self.editor) or band + rank
            )
        put_in_order(self.draft)
