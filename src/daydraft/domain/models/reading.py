"""What a reader is given and what it returns. The model and the rules share these types."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Capacity, Card, Locked, Notice
from daydraft.domain.models.operations import AnyOperation, Edit, Pick
from daydraft.domain.models.questions import OpenQuestion
from daydraft.domain.models.settings import Preferences, Settings
from daydraft.domain.models.values import (
    Clock,
    Language,
    Priority,
    Slot,
)


class Busy(BaseModel):
    """Time the user says is taken: "I'm out from 2 to 4"."""

    title: str = ""
    start: Clock
    end: Clock


class Wishes(BaseModel):
    """Standing constraints on the day. They hold for the rest of the draft.

    A topic is a word or phrase for `domain.topics.is_about`.
    """

    energy: Literal["low", "normal", "high"] | None = None
    max_minutes: int | None = Field(None, ge=0, le=1440)
    max_cards: int | None = Field(None, ge=0, le=50)
    start_at: Clock | None = None
    stop_at: Clock | None = None
    busy: tuple[Busy, ...] = ()
    focus: tuple[str, ...] = Field((), description="Topics to favour.")
    only: tuple[str, ...] = Field((), description="Topics to the exclusion of all else but deadlines.")
    avoid: tuple[str, ...] = Field((), description="Topics to leave out.")
    slots: dict[str, Slot] = Field(default_factory=dict, description="Topic to slot.")
    quotes: dict[str, str] = Field(
        default_factory=dict, description="For a topic, the sentence of the manual that it comes from."
    )


class Reading(BaseModel):
    """A brief or an instruction, understood. Code decides what may be applied."""

    engine: Literal["rules", "model"] = "rules"
    edits: list[AnyOperation] = Field(default_factory=list)
    wishes: Wishes = Field(default_factory=Wishes, description="Only those that this text adds or alters.")
    lifted: list[str] = Field(default_factory=list, description="Fields of Wishes that the user takes back.")
    questions: list[OpenQuestion] = Field(default_factory=list, description="Where the reader is unsure.")
    fill: bool = Field(False, description='The user wants more cards: "what else?", "swap 3 for another".')
    picks: list[Pick] | None = Field(
        None, description="A model's choice, most pressing first, if it made one."
    )
    skips: list[Pick] = Field(default_factory=list)
    notices: list[Notice] = Field(default_factory=list, description="not_understood, ambiguous and the like.")
    reply: str = ""

    @property
    def card_edits(self) -> list[Edit]:
        return [edit for edit in self.edits if isinstance(edit, Edit)]


class Subject(BaseModel):
    """Something without a card that the user's words may name."""

    ref: str
    title: str
    kind: Literal["task", "routine", "step", "template"] = "task"
    tags: tuple[str, ...] = ()
    project: str | None = None
    priority: Priority = "medium"
    minutes: int | None = Field(None, description="What it has left; null when nobody estimated it.")


class ReaderInput(BaseModel):
    now: dt.datetime = Field(description="In the user's zone.")
    today: dt.date = Field(description='The user\'s today, after the rollover: what "tomorrow" counts from.')
    date: dt.date = Field(description="The day being planned.")
    language: Language = "en"
    settings: Settings = Field(default_factory=Settings)
    preferences: Preferences = Field(default_factory=Preferences)
    manual: str = ""
    brief: str = ""
    locked: list[Locked] = Field(default_factory=list)
    capacity: Capacity = Field(default_factory=Capacity)
    subjects: list[Subject] = Field(
        default_factory=list,
        description="A few hundred at most, best ranked first, with all that share words with the text.",
    )


class BriefRequest(ReaderInput):
    """The day, for reading its brief."""


class RevisionRequest(ReaderInput):
    session_id: str = ""
    instruction: str
    cards: list[Card] = Field(default_factory=list, description="In the order shown, of every status.")
    wishes: Wishes = Field(default_factory=Wishes)
    revision_summary: list[str] = Field(default_factory=list, description="The last few changes.")
    last_touched: list[str] = Field(default_factory=list, description='Card ids that "it" may stand for.')
