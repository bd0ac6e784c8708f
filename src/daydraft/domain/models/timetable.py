"""The day in clock time: blocks, and what the user has fixed or changed in it."""

from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.values import Clock, DayMinutes, Instant


class Block(BaseModel):
    """A stretch of the day: a locked item, or all or part of a card."""

    card_id: str | None = Field(None, description="Null for a locked item.")
    title: str
    start: Instant
    end: Instant
    pinned: bool = Field(False, description="The user or a template fixed its time, so it does not move.")
    kind: Literal["work", "meeting", "task", "away", "focus", "skipped", "busy"] = "work"
    meeting_id: str | None = Field(None, description="What a `meeting` operation calls it.")
    part: int = Field(1, description="Which of its card's blocks this is, from 1.")
    parts: int = 1
    reason: str = Field("", description="Why it is where it is.")


class PinnedBlock(BaseModel):
    start: Clock
    minutes: DayMinutes | None = Field(None, description="Null for all that the card's other pins leave.")


class MeetingChange(BaseModel):
    """It holds for one day's draft, and is never written to the meeting's source."""

    start: Clock | None = None
    minutes: DayMinutes | None = None
    skip: bool = False
    focus: bool | None = None
