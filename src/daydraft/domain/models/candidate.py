"""Something that could get a card, with the facts that choosing goes by."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Source
from daydraft.domain.models.values import Clock, Moment, Priority, Slot

WEIGHT: dict[Priority, int] = {"high": 4, "medium": 2, "low": 1}

Hold = Literal[
    "fixed",
    "in_progress",
    "not_yet",
    "stale_overdue",
    "abandoned",
    "outside_window",
    "duplicate",
    "dismissed",
    "done",
    "later_step",
    "off_route",
    "paused",
    "on_request",
    "other_day",
]


class Candidate(BaseModel):
    key: str
    task_id: str | None = None
    plan_id: str | None = None
    title: str
    source: Source
    hold: Hold | None = Field(None, description="Why it does not compete unless the user asks for it.")
    priority: Priority = "medium"
    minutes: int = Field(description="What it has left.")
    on_other_days: int = Field(0, description="Minutes beyond those, which other days are planned to do.")
    guessed: bool = False
    pace: float = 1.0
    tags: tuple[str, ...] = ()
    project: str | None = None
    due: Moment | None = None
    date: dt.date | None = Field(None, description="When it was last planned, or when it comes up.")
    created: dt.date | None = None
    slot: Slot | None = None
    start: Clock | None = None
    span: tuple[dt.datetime, dt.datetime] | None = None
    repeat: str | None = None
    routine: bool = False
    owed: bool = Field(False, description="A repeat that stays due if it is missed.")
    series: str | None = None
    template: str | None = Field(None, description="The title of the template that offers it.")
    postponed: int = 0
    blocked: str | None = None
    waits: tuple[str, ...] = ()
    unlocks: str | None = Field(None, description="The title of the task whose deadline it inherits.")
    unlocks_due: Moment | None = None
    weight: int = Field(2, description="Of its own priority or the highest that it unlocks.")
    lean: float = 0.0

    @property
    def deadline(self) -> dt.date | None:
        return self.unlocks_due or self.due

    def is_early_on(self, day: dt.date) -> bool:
        """Whether it is a routine that comes up before its own day, for leave or a holiday."""
        return self.routine and not self.template and self.date is not None and self.date > day


def prerequisites(candidate: Candidate, by_key: dict[str, Candidate]) -> list[Candidate]:
    """All that must be done first, in an order that works. It holds the candidate itself in a cycle."""
    ordered: list[Candidate] = []
    seen: set[str] = set()
    stack = [(key, False) for key in reversed(candidate.waits)]
    while stack:
        key, ready = stack.pop()
        if ready:
            ordered.append(by_key[key])
        elif key in by_key and key not in seen:
            seen.add(key)
            stack += [(key, True), *((other, False) for other in reversed(by_key[key].waits))]
    return ordered
