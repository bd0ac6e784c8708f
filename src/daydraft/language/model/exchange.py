"""What passes between the nodes and a model."""

from dataclasses import dataclass
from typing import Protocol

from pydantic import BaseModel, Field

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.reading import Reading
from daydraft.domain.models.values import Json


@dataclass(frozen=True)
class Prompt:
    name: str
    system: str
    user: str
    schema: Json
    verbatim: bool = False
    """Keep line breaks and control characters in the answer's strings: they are files or commands."""


class Answer(BaseModel):
    """A model's JSON, or the cause of there being none. It is recorded for replay."""

    data: Json | None = None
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
