"""Placing a model's picks. Its order and minutes hold; capacity, dependencies and dismissals are enforced."""

from collections.abc import Sequence

from daydraft.domain.actions.editor import DraftEditor, Refused
from daydraft.domain.explain.reasons import due_fact
from daydraft.domain.models.candidate import Candidate, prerequisites
from daydraft.domain.models.cards import Locked, Notice
from daydraft.domain.models.draft import MOST_CARDS, Draft, DraftCard
from daydraft.domain.models.operations import Pick
from daydraft.domain.ranking.rank import Ranking
from daydraft.domain.schedule import durations, risks
from daydraft.domain.schedule.day_builder import cards_allowed, cards_counted
from daydraft.domain.schedule.deadlines import is_due_today, project
from daydraft.domain.schedule.order import SortBand, due_today_sort_key, put_in_order
from daydraft.domain.time import hours

_PICKABLE = (
    None,
    "in_progress",
    "stale_overdue",
    "abandoned",
    "outside_window",
    "later_step",
    "off_route",
    "on_request",
)
"""The planner's own reasons to hold a task back give way to a pick. The user's decisions do not."""


def is_pickable(candidate: Candidate, ranking: Ranking) -> bool:
    task = ranking.editor.snapshot.task(candidate.task_id, candidate.plan_id)
    only_planned_later = (
        candidate.hold == "not_yet"
        and task is not None
        and not (task.not_before or task.repeat or task.start)
    )
    return (candidate.hold in _PICKABLE or only_planned_later) and not ranking.unwanted(candidate)


def share_under_way(candidate: Candidate, draft: Draft) -> Locked | None:
    """The time that is locked for a task which was started earlier and has no card."""
    own = (
        item for item in draft.locked if (item.task_id, item.title) == (candidate.task_id, candidate.title)
    )
    return next((item for item in own if item.start is None), None)


def needed_today(ranking: Ranking, skipped: Sequence[str] = (), room: int | None = None) -> dict[str, int]:
    """The minutes that deadlines without a card need of the day's free time, or of `room`."""
    editor = ranking.editor
    taken = {*skipped, *(card.key for card in editor.draft.cards)}
    room = editor.draft.room(editor.now) if room is None else room
    return project(editor, room, lambda c: ranking.competes(c) and c.key not in taken).needs()


def place_picks(editor: DraftEditor, picks: Sequence[Pick], skipped: Sequence[str]) -> dict[str, Notice]:
    """Add cards for picks whose refs are keys. Only a deadline that was forgotten can displace one.

    Return the notice of each pick that was left out or shortened, by key.
    """
    ranking, by_key = Ranking(editor), {pick.ref: pick for pick in picks}
    needs = needed_today(ranking)
    placer = _Placer(ranking, by_key, needs, skipped)

    def is_pressing(key: str) -> bool:
        return key in needs or (
            key in editor.candidates and is_due_today(editor.candidates[key].deadline, editor)
        )

    first = [key for place, key in enumerate(by_key) if place == 0 or is_pressing(key)]
    for key in first:
        placer.place_pick(key)
    for key, minutes in needed_today(ranking, skipped).items():
        if key not in by_key and is_pressing(key):
            placer.place_forgotten(key, minutes)
    for key in by_key:
        if key not in first:
            placer.place_pick(key)
    _keep_order(editor, list(by_key))
    _warn_of_skipped(editor, [key for key in skipped if key in needs and not editor.card_for(key)])
    return placer.misfits


class _Placer:
    def __init__(
        self, ranking: Ranking, picks: dict[str, Pick], needs: dict[str, int], skipped: Sequence[str]
    ) -> None:
        self.ranking, self.editor, self.draft = ranking, ranking.editor, ranking.editor.draft
        self.picks, self.needs, self.skipped = picks, needs, skipped
        self.misfits: dict[str, Notice] = {}

    def place_pick(self, key: str) -> None:
        card, candidate = self.editor.card_for(key), self.editor.candidates.get(key)
        try:
            if card and card.status == "dismissed":
                raise Refused("set_aside")
            if card and card.status == "editable" and not card.custom_reason:
                card.custom_reason = self.picks[key].reason
            if card is None and candidate and candidate.hold == "fixed":
                self.editor.warn("already_locked", "warn.locked", title=candidate.title)
            elif card is None and candidate:
                self._place_with_prerequisites(candidate, None)
        except Refused as refusal:
            cause = self.editor.say(f"refused.{refusal.cause}", **refusal.values)
            named = card or candidate
            self._warn(key, "pick_left_out", "refused.pick", title=named and named.title, cause=cause)

    def _warn(self, key: str, code: str, text: str, **values: object) -> None:
        self.misfits[key] = Notice(code=code, message=self.editor.say(text, **values))
        if self.misfits[key] not in self.editor.notices:
            self.editor.notices.append(self.misfits[key])

    def place_forgotten(self, key: str, minutes: int) -> None:
        # If it cannot be placed, the draft's warnings name the deadline.
        try:
            self._place_with_prerequisites(self.editor.candidates[key], minutes)
        except Refused:
            return

    def _place_with_prerequisites(self, candidate: Candidate, minutes: int | None) -> None:
        if self.editor.card_for(candidate.key):
            return
        if not is_pickable(candidate, self.ranking):
            raise Refused("set_aside")
        count, locked = len(self.draft.cards), self.draft.locked
        try:
            for first in prerequisites(candidate, self.editor.candidates):
                self._require(first)
            self._place(candidate, minutes)
        except Refused:
            for card in [card for card in self.draft.cards[count:] if card.key not in self.picks]:
                self.editor.remove(card)
            carded = {card.task_id for card in self.draft.cards[count:]}
            self.draft.locked = [item for item in locked if item.start or item.task_id not in carded]
            raise

    def _require(self, first: Candidate) -> None:
        """Make sure that today's cards finish a prerequisite."""
        if first.hold == "fixed" or any(
            item.task_id == first.task_id and item.minutes >= first.minutes
            for item in self.draft.locked
            if item.task_id and first.key not in self.picks
        ):
            return
        card = self.editor.card_for(first.key)
        may_add = is_pickable(first, self.ranking) and first.key not in self.skipped
        if card is None and may_add and all(self._is_settled(key) for key in first.waits):
            card = self._place(first, None if first.key in self.picks else first.minutes)
        if not (card and card.to_do and card.date == self.draft.date and card.minutes_left is None):
            raise Refused("waits", first=first.title)

    def _is_settled(self, key: str) -> bool:
        """False within a cycle, where a prerequisite's own prerequisite has not come up before it."""
        known = self.editor.candidates.get(key)
        return bool(self.editor.card_for(key) or (known and known.hold in ("fixed", "in_progress")))

    def _place(self, candidate: Candidate, needed: int | None) -> DraftCard:
        editor, draft = self.editor, self.draft
        if unknown := [key for key in candidate.waits if key not in editor.candidates]:
            raise Refused("waits", first=unknown[0].partition(":")[2])
        pick = self.picks.get(candidate.key) or Pick(ref=candidate.key)
        if candidate.guessed and pick.minutes and not candidate.routine:
            candidate.minutes = pick.minutes
        left = candidate.minutes
        usual = (
            left
            if left <= durations.LONGEST_SLICE
            else max(self.needs.get(candidate.key, 0), durations.USUAL_SLICE)
        )
        if share := share_under_way(candidate, draft):
            # Its card takes the place of the time that was locked for it.
            draft.locked, usual = [item for item in draft.locked if item is not share], share.minutes or usual
        slot, start = self.ranking.slot_of(candidate), candidate.start
        # Only the user, a template or the manual can put work outside working hours.
        outside = needed is None and hours.is_outside(draft.date, slot, start, draft.settings)
        if not outside:
            choices = (slot, pick.slot) if start or not pick.slot else (pick.slot, slot)
            slot = next(
                (s for s in choices if s and not hours.is_outside(draft.date, s, start, draft.settings)), None
            )
            start = start if slot and start and draft.at(start) >= editor.now else None
        room = durations.LONGEST_SLICE if outside else draft.room(editor.now)
        minutes = wanted = min(left, pick.minutes or usual)
        if needed is not None or wanted > room:
            minutes = durations.slice_minutes(left, needed or wanted, room, must=candidate.key in self.needs)
        if not minutes:
            raise Refused("no_room", needs=editor.format_duration(wanted), room=editor.format_duration(room))
        if cards_counted(draft, [minutes]) > cards_allowed(draft) or len(draft.cards) >= MOST_CARDS // 2:
            raise Refused("no_cards", count=cards_allowed(draft))
        sort_key = due_today_sort_key(candidate.deadline, candidate.weight, editor) or SortBand.RANKED + len(
            self.picks
        )
        card = editor.add_card(candidate, minutes, sort_key)
        card.slot, card.start, card.custom_reason = slot or "anytime", start, pick.reason
        card.needed = min(minutes, self.needs.get(candidate.key, 0))
        if needed is None and minutes < wanted:
            time = editor.format_duration(minutes)
            self._warn(card.key, "pick_shortened", "refused.shortened", title=card.title, time=time)
        return card


def _keep_order(editor: DraftEditor, keys: list[str]) -> None:
    """Picks stand in the model's order. Those up to the last one due today lead the day."""
    cards = [card for key in keys if (card := editor.card_for(key)) and card.status == "editable"]
    cards = [card for card in cards if "sort_key" not in card.edited]
    leading = max(
        (n for n, card in enumerate(cards) if card.asked or is_due_today(card.due, editor)), default=-1
    )
    for place, card in enumerate(cards):
        card.sort_key = (SortBand.DUE_TODAY if place <= leading else SortBand.RANKED) + place / 100
    put_in_order(editor.draft)


def _warn_of_skipped(editor: DraftEditor, keys: list[str]) -> None:
    """The draft's own warnings may name another deadline that shares the time, so name this one too."""
    named = risks.project_draft(editor).short if keys else {}
    for candidate in (editor.candidates[key] for key in keys if key not in named):
        due = due_fact(candidate.deadline or editor.today, editor)
        message = editor.say("refused.skipped", title=candidate.title, due=due)
        editor.notices.append(Notice(code="deadline_at_risk", task_id=candidate.task_id, message=message))
