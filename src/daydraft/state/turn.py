"""One turn: the input of every surface."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.json_schema import SkipJsonSchema

from daydraft.domain.models.context import Context
from daydraft.domain.models.lookups import Lookup
from daydraft.domain.models.operations import AnyOperation, Pick
from daydraft.domain.models.values import (
    Clock,
    Date,
    DayMinutes,
    Id,
    Instant,
    Language,
    Minutes,
    Priority,
    Slot,
    Text,
    Title,
)
from daydraft.state.actions import ACTIONS, Action


class Brief(BaseModel):
    raw_text: Text = Field("", description="What is on the user's mind today, in English or Chinese.")


class CardFields(BaseModel):
    """The fields of a card that a user may set."""

    model_config = ConfigDict(extra="forbid")

    title: Title | None = None
    minutes: DayMinutes | None = None
    priority: Priority | None = None
    slot: Slot | None = None
    start: Clock | None = None
    date: Date | None = None


class Turn(BaseModel):
    """One request to the planner. With no field set, it plans today."""

    model_config = ConfigDict(extra="forbid")

    action: Action = Field("plan", description="What to do.")
    planning_brief: Brief | None = Field(None, description="plan: the user's sentence for the day.")
    latest_user_instruction: Text | None = Field(
        None, description="revise: what to change. replan: what happened. ask: the question."
    )
    operations: list[AnyOperation] = Field(
        default_factory=list,
        max_length=60,
        description="plan, revise, replan: from a caller that read the words itself. No model is called.",
    )
    picks: list[Pick] | None = Field(
        None, max_length=60, description="plan, revise: that caller's choice of tasks, most pressing first."
    )
    skips: list[Pick] = Field(
        default_factory=list, max_length=60, description="Tasks that it left off on purpose."
    )
    automatic: bool = Field(
        False,
        description="plan: a client's own refresh, which the user did not order. `undo` passes over it.",
    )
    lookup: Lookup | None = Field(None, description="look_up: the read-only tool and its arguments.")
    card_ids: list[Id] = Field(
        default_factory=list,
        max_length=200,
        description='Cards, each as its id, number, task id or title; "all" is every card the action suits. '
        "Without any, start takes the next card, and done and block the one under way.",
    )
    task_id: Id | None = Field(None, description="why, add: a task's id or title, or a card's id or number.")
    card: CardFields | None = Field(None, description="edit, add: the fields to set.")
    until: Date | None = Field(None, description="snooze: the day the task comes back. Default: the next.")
    minutes_spent: Minutes | None = Field(None, description="done: how long it took.")
    partly: bool = Field(False, description="done: some was done, and the task stays open.")
    finished: bool = Field(False, description="done: the whole task is finished, not just today's slice.")
    reason: Text | None = Field(None, description="block: what is in the way.")
    leftovers: dict[Id, Literal["carry", "tomorrow", "done", "drop"]] = Field(
        default_factory=dict,
        description='close: what becomes of each unfinished card, or of "all". Default: carry.',
    )
    option: Annotated[int, Field(ge=1)] | None = Field(None, description="answer: the option's number.")
    question_id: Id | None = Field(None, description="answer: which question. Default: the first.")
    task_ids: dict[Id, Id] = Field(
        default_factory=dict,
        max_length=200,
        description="With a context: the host's id for a task that the draft creates, by card or our id.",
    )
    planner_session_id: Id | None = Field(None, description="The draft. A plan without it opens a new one.")
    request_id: Id | None = Field(None, description="This request. A repeat is not applied again.")
    expected_revision: Annotated[int, Field(ge=0)] | None = Field(
        None, description="Fail with `conflict` if the draft has moved on from this revision."
    )
    user_id: Id | None = Field(None, description="Whose day it is. Default: local.")
    now: Instant | None = Field(None, description="The clock, for this turn only.")
    date: Date | None = Field(None, description="The day to plan. Default: the user's today.")
    language: Language | None = Field(None, description="Default: the setting, then what the user writes.")
    context: Context | None = Field(
        None, description="plan: a host's own data. The draft then neither reads nor writes the task store."
    )
    ignored_keys: SkipJsonSchema[dict[Text, Text]] = Field(default_factory=dict, max_length=20)
    """Internal: the context's unknown keys, which validating it has dropped."""

    @model_validator(mode="before")
    @classmethod
    def _blank_means_absent(cls, data: object) -> object:
        # Forms, Studio's among them, send null or an empty string for a field left alone.
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None and value != ""}
        return data

    @model_validator(mode="after")
    def _has_what_the_action_needs(self) -> Self:
        is_read = bool(self.operations or self.picks or self.skips)
        if is_read and self.action not in ("plan", "revise", "replan", "apply"):
            raise ValueError("operations, picks and skips go with plan, revise, replan or apply only")
        if self.action == "apply" and (self.picks or self.skips):
            raise ValueError("apply takes operations, not picks or skips")
        if self.lookup and self.action != "look_up":
            raise ValueError("lookup goes with look_up only")
        for name in () if is_read else ACTIONS[self.action].needs:
            value = getattr(self, name)
            if not (value.strip() if isinstance(value, str) else value):
                raise ValueError(f"{self.action} needs {name}")
        if self.action == "add" and not (self.task_id or (self.card and self.card.title)):
            raise ValueError("add needs task_id or card.title")
        if self.context is not None and self.action != "plan":
            raise ValueError("context goes with plan only; the draft keeps it for later turns")
        if self.context and self.context.ignored_keys:
            self.ignored_keys = self.context.ignored_keys
        return self

    @property
    def refs(self) -> list[str]:
        """What the turn's own operations, picks and lookup refer to."""
        tried = getattr(self.lookup, "operations", [])
        parts = (*self.operations, *(self.picks or ()), *self.skips, self.lookup, *tried)
        return [
            ref
            for part in parts
            for ref in (
                getattr(part, "ref", None),
                getattr(part, "into", None),
                *getattr(part, "waits_for", ()),
            )
            if ref
        ]

    @property
    def text(self) -> str:
        """The user's own words in this turn."""
        if self.action == "plan":
            return self.planning_brief.raw_text if self.planning_brief else ""
        return self.latest_user_instruction or self.reason or ""


def usable_clock(value: object) -> dt.datetime | None:
    """The `now` of a turn that may be invalid in other ways. The draft is shown at that time."""
    try:
        return Turn.model_validate({"now": value}).now
    except ValidationError:
        return None
