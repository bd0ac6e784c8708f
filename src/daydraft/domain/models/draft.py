"""The draft: all that one turn hands to the next."""

import datetime as dt
from collections import Counter
from typing import Literal

from pydantic import AliasChoices, BaseModel, Field

from daydraft.domain.models.cards import Capacity, Card, CardStatus, DayLoad, LeftOut, Locked, Notice
from daydraft.domain.models.living_plan import LivingPlan
from daydraft.domain.models.questions import OpenQuestion
from daydraft.domain.models.reading import Wishes
from daydraft.domain.models.settings import Settings
from daydraft.domain.models.tasks import CardOutcome
from daydraft.domain.models.timetable import MeetingChange, PinnedBlock
from daydraft.domain.models.values import Json, Language
from daydraft.domain.ranking.wishes import merged
from daydraft.domain.time import hours
from daydraft.domain.time.clock import at, date_of

MOST_CARDS = 300
_LAST_STRETCH = 15


class TaskUndo(BaseModel):
    """What was written to a task, so that it can be taken back. A missing side means no task."""

    task_id: str
    plan_id: str | None = None
    before: Json | None = None
    after: Json | None = None


class OutcomeUndo(BaseModel):
    key: str
    before: CardOutcome | None = None


class TaskSeen(BaseModel):
    """A card's task as the card last saw it, to tell what has happened to it elsewhere."""

    occurrence: dt.date | None = Field(None, description="Of a repeating task: the one that the card is for.")
    completed_on: dt.date | None = None
    estimate: int | None = None
    minutes_done: int = Field(0, description="Before the card's day.")


class LoggedWork(BaseModel):
    """Time that no card of the draft counts: it had no card, or was another day's."""

    key: str
    date: dt.date
    minutes: int


class DraftCard(Card):
    """A card with the planner's notes on it. The second alias of a field is its name in format 1."""

    key: str
    sort_key: float = Field(0, validation_alias=AliasChoices("sort_key", "pressure"))
    asked: bool = Field(False, description="The user asked for it or edited it, so it stays.")
    edited: tuple[str, ...] = Field((), description="Fields that the user set.")
    needed: int = Field(0, description="Minutes without which a deadline would be missed.")
    custom_reason: str = Field("", validation_alias=AliasChoices("custom_reason", "worded"))
    """A reason from a model, or from what happened."""
    routine: bool = False
    after: tuple[str, ...] = Field((), description="Keys of its prerequisites.")
    extra: int = Field(0, description="Minutes by which it is running over.")
    started: dt.datetime | None = None
    undo: TaskUndo | None = Field(None, validation_alias=AliasChoices("undo", "trail"))
    seen: TaskSeen | None = None
    closed_from: CardStatus | None = Field(None, description="Its status before its task closed elsewhere.")
    finished_task: bool = Field(False, description="Finishing it finished its task, not just a slice.")
    assumed: int = Field(0, description="The part of `spent` that ticking it added without being told.")
    reopened: bool = Field(False, description="A suggestion that was accepted and then reopened.")
    typed_for: dt.date | None = Field(None, description="The day it was first meant for, if offered again.")
    again: bool = Field(False, description="Asked for after the same thing was done that day.")
    finish_by: dt.datetime | None = Field(None, description="The clock deadline that its blocks work to.")
    slot_follows_block: bool = Field(False, description="Nobody wished for its slot, so it binds nothing.")

    @property
    def to_do(self) -> int:
        """Minutes that it still asks of its day."""
        if self.status == "dismissed" or self.progress in ("done", "blocked"):
            return 0
        return max(self.minutes + self.extra - self.spent, min(self.minutes, _LAST_STRETCH))

    @property
    def decision(self) -> CardStatus:
        """What the user made of it in this draft, whatever has become of its task."""
        return self.closed_from or self.status

    @property
    def is_ticked_elsewhere(self) -> bool:
        """Its task was finished on the card's day, but not here. A note would name another day."""
        return self.progress == "done" and self.closed_from is not None and not self.note

    @property
    def is_suggestion(self) -> bool:
        """The planner's own pick, which it may still change or take away."""
        return self.status == "editable" and not self.asked

    def mark_edited(self, *fields: str) -> None:
        self.edited = tuple(dict.fromkeys((*self.edited, *fields)))
        self.asked = True


class Draft(BaseModel):
    session_id: str
    user_id: str
    date: dt.date
    settings: Settings
    revision: int = 0
    store_version: int | None = Field(None, description="The store's version that the cards are true of.")
    language: Language = "en"
    engine: Literal["rules", "model"] = "rules"
    brief: str = ""
    cards: list[DraftCard] = Field(default_factory=list)
    next_number: int = 1
    wishes: Wishes = Field(default_factory=Wishes)
    standing_wishes: Wishes = Field(default_factory=Wishes, description="From the manual and preferences.")
    spent_before_limit: int = Field(0, description='"Only two hours" counts from when it was said.')
    excluded: dict[str, str] = Field(default_factory=dict, description="Key to why it was set aside.")
    passed_over: dict[str, str] = Field(default_factory=dict, description="Key to a model's reason.")
    overruns: dict[str, int] = Field(default_factory=dict, description="A locked item's id to minutes.")
    logged: list[LoggedWork] = Field(default_factory=list)
    worked_elsewhere: dict[str, int] = Field(
        default_factory=dict, description="By key, the working time that the day's other drafts have logged."
    )
    meeting_changes: dict[str, MeetingChange] = Field(default_factory=dict)
    locked: list[Locked] = Field(default_factory=list)
    set_aside: list[Locked] = Field(default_factory=list, description="Focus time and skipped meetings.")
    pins: dict[str, list[PinnedBlock]] = Field(default_factory=dict, description="By card id.")
    blocks: dict[str, list[tuple[int, int]]] = Field(
        default_factory=dict, description="Where the unpinned blocks last were, in minutes from the epoch."
    )
    warned: list[str] = Field(default_factory=list, description="Marks of the last turn's standing warnings.")
    questions: list[OpenQuestion] = Field(default_factory=list, description="Unanswered, the latest first.")
    questions_asked: int = Field(0, description="Numbers the next question, so that no id is used twice.")
    left_out: list[LeftOut] = Field(default_factory=list)
    outlook: list[DayLoad] = Field(default_factory=list)
    warnings: list[Notice] = Field(default_factory=list, description="Those that hold until things change.")
    plan: LivingPlan = Field(default_factory=LivingPlan)
    review: list[str] = Field(default_factory=list, description="Set once the day is closed.")
    last_touched: list[str] = Field(default_factory=list)
    last_said: str = Field("", description="The user's words that `last_reply` answered.")
    last_reply: str = ""
    prompt_width: int = Field(0, description="Of the first revision's prompt, which bounds the later ones.")

    @property
    def all_wishes(self) -> Wishes:
        return merged(self.standing_wishes, self.wishes)

    @property
    def spent(self) -> int:
        return sum(card.spent for card in self.cards)

    def free_spans(self, now: dt.datetime) -> list[hours.Span]:
        """Working time from now on that nothing with a fixed time takes."""
        wishes = self.all_wishes
        first, last = hours.working_hours(self.date, self.settings)
        if wishes.start_at is not None:
            first = max(first, self.at(wishes.start_at))
        if wishes.stop_at is not None:
            last = min(last, self.at(wishes.stop_at))
        busy = [(item.start, item.end) for item in self.locked if item.start and item.end]
        busy += [(self.at(span.start), self.at(span.end)) for span in wishes.busy]
        busy += hours.away_spans(self.date, self.settings)
        return hours.without((max(first, now), last), busy)

    def worked_since(self, started: dt.datetime, now: dt.datetime) -> int:
        """Minutes without the meetings. One that was already on when the work began was evidently left."""
        busy = [(item.start, item.end) for item in self.locked if item.start and item.end]
        busy += [(self.at(span.start), self.at(span.end)) for span in self.all_wishes.busy]
        return hours.free_minutes(hours.without((started, now), [span for span in busy if span[0] > started]))

    @property
    def is_day_off(self) -> bool:
        """The user is away all day or has cleared it, so nothing is suggested, not even for the evening."""
        first, last = hours.working_hours(self.date, self.settings)
        away = [(i.start, i.end) for i in self.locked if i.kind == "away" and i.start and i.end]
        return (
            self.wishes.max_minutes == 0
            or hours.away_part(self.date, self.settings) == "all"
            or any(start <= first and last <= end for start, end in away)
        )

    def work_logged(self) -> Counter[str]:
        """By key, the minutes of the day's working time that this draft has logged."""
        minutes = Counter(
            {card.key: card.spent for card in self.cards if card.spent and self.uses_capacity(card)}
        )
        for work in self.logged:
            card = next((card for card in self.cards if card.key == work.key), None)
            if work.date == self.date and (card is None or self.uses_capacity(card)):
                minutes[work.key] += work.minutes
        return minutes

    def minutes_worked(self) -> int:
        """In any draft of the day. An accepted card ticked elsewhere, untimed, counts its minutes."""
        minutes = self.work_logged() + Counter(self.worked_elsewhere)
        ticked = (card for card in self.cards if card.closed_from == "accepted" and card.is_ticked_elsewhere)
        return minutes.total() + sum(
            c.minutes for c in ticked if c.key not in minutes and self.uses_capacity(c)
        )

    def minutes_under_way(self) -> int:
        """The share of the day that untimed tasks in progress have locked."""
        return sum(item.minutes for item in self.locked if item.start is None)

    def available(self, now: dt.datetime) -> int:
        limits = [
            hours.free_minutes(self.free_spans(now)) - self.minutes_under_way(),
            self.limit_left(),
        ]
        if (wished := self.all_wishes.max_minutes) is not None:
            limits.append(wished - (self.spent - self.spent_before_limit))
        return max(0, min(limits))

    def planned(self) -> int:
        return sum(card.to_do for card in self.cards if self.uses_capacity(card))

    def room(self, now: dt.datetime) -> int:
        return max(0, self.available(now) - self.planned())

    def limit_left(self) -> int:
        return max(0, hours.daily_limit(self.date, self.settings) - self.minutes_worked())

    def spare_room(self, now: dt.datetime) -> int:
        """The room for work that can wait. For that, a task under way counts against the daily limit too."""
        return max(0, min(self.available(now), self.limit_left() - self.minutes_under_way()) - self.planned())

    def capacity(self, now: dt.datetime) -> Capacity:
        return Capacity(available_minutes=self.available(now), planned_minutes=self.planned())

    def uses_capacity(self, card: Card) -> bool:
        if card.date != self.date or self.is_own_time(card):
            return False
        if whole := [pin for pin in self.pins.get(card.id, ()) if pin.minutes is None]:
            return not hours.is_outside(self.date, None, whole[0].start, self.settings)
        return self.is_in_working_hours(card)

    def is_own_time(self, card: Card) -> bool:
        """What the user names for a day off is how they spend it, and overfills nothing."""
        return card.source == "brief" and self.is_day_off

    def is_over(self, now: dt.datetime) -> bool:
        return self.date < date_of(now, self.settings)

    def is_in_working_hours(self, card: Card) -> bool:
        return not hours.is_outside(self.date, card.slot, card.start, self.settings)

    def at(self, clock: dt.time) -> dt.datetime:
        return at(self.date, clock, self.settings)
