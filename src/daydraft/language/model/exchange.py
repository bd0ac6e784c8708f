"""What passes between the nodes and a model."""

from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json

Mode = Literal["plan", "revise", "ask"]


class ToolCall(BaseModel):
    id: str = Field("", description="Empty if it was written in the answer's JSON.")
    name: str
    arguments: Json = Field(default_factory=dict)


class LookupRecord(BaseModel):
    round: int
    call: ToolCall
    result: Json


@dataclass(frozen=True)
class Prompt:
    name: str
    system: str
    user: str
    schema: Json
    tools: tuple[Json, ...] = ()
    lookups: tuple[LookupRecord, ...] = ()
    """Those of this turn so far. With any, `user` must be a JSON object."""
    described: bool = False
    """`system` explains the answer's form, so a request without a schema need not add it."""
    verbatim: bool = False
    """Keep line breaks and control characters in the answer's strings: they are files or commands."""


class Answer(BaseModel):
    """A model's JSON, or the cause of there being none. It is recorded for replay."""

    data: Json | None = None
    calls: list[ToolCall] = Field(default_factory=list, description="Lookups that it wants first.")
    failure: str | None = None
    usage: Usage = Field(default_factory=Usage)


class Checked(BaseModel):
    """The valid part of an answer (None: nothing usable), and what was wrong with the rest."""

    reading: Reading | None = None
    problems: list[str] = Field(default_factory=list)


class Rejected(BaseModel):
    """An answer that failed its checks, for the repair round."""

    data: Json
    problems: list[str]


class ModelClient(Protocol):
    @property
    def name(self) -> str: ...

    def ask(self, prompt: Prompt) -> Answer:
        """Never raises, ends within the deadline, and may be called from any thread."""
        ...
