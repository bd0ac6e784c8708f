"""What the nodes of one turn pass to each other."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Change, Explanation, Notice
from daydraft.domain.models.draft import Draft, OutcomeUndo, TaskUndo
from daydraft.domain.models.values import Json, Language
from daydraft.domain.models.writes import DocumentWrite, Writes
from daydraft.state.result import TurnError
from daydraft.state.turn import Turn


class Request(BaseModel):
    """A turn once it has been read, with every default filled in."""

    turn: Turn = Field(default_factory=Turn, description="Without its context, which has its own channel.")
    request_id: str
    session_id: str | None = None
    thread_id: str = ""
    user_id: str
    now: dt.datetime
    inline: bool = Field(False, description="The draft works on a host's context, not on the store.")
    repeated: bool = False
    language: Language = "en"
    error: TurnError | None = None


class TurnUndo(BaseModel):
    took_back: bool = Field(False, description="The turn undid an earlier one, as asked in words.")
    documents: list[DocumentWrite] = Field(default_factory=list)
    tasks: list[TaskUndo] = Field(default_factory=list)
    outcomes: list[OutcomeUndo] = Field(default_factory=list)


class Proposal(BaseModel):
    """What a turn wants to commit."""

    draft: Draft | None = Field(None, description="Null if the turn failed, or has nothing new to show.")
    changes: list[Change] = Field(default_factory=list)
    writes: Writes = Field(default_factory=Writes)
    reversal: TurnUndo = Field(default_factory=TurnUndo)
    undoes: bool = False
    asked: list[str] = Field(default_factory=list, description="Ids of the questions that the turn asked.")
    summary: str = Field("", description="The turn's own changes, without those that it caught up with.")
    only_caught_up: bool = False
    reply: str | None = None
    engine: Literal["rules", "model"] | None = Field(None, description="Who replied, if no draft says so.")
    notices: list[Notice] = Field(default_factory=list)
    found: Json | None = None
    explanation: Explanation | None = None
    error: TurnError | None = None
