"""The read-only tools that the model and the MCP server share. Their docstrings describe them to a model."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from daydraft.domain.models.operations import AnyOperation
from daydraft.domain.models.values import Id


class SearchTasks(BaseModel):
    """Search all tasks by title, tag or project. Any one word is enough. With no words, list open tasks."""

    name: Literal["search_tasks"]
    query: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] = ""
    sort: Literal["match", "due", "postponed", "oldest"] = "match"


class ReadTask(BaseModel):
    """Read all about one task: its dates, progress, notes, what it waits for and what it unlocks."""

    name: Literal["read_task"]
    ref: Id


class ComingDays(BaseModel):
    """List the coming days with their free time and meetings, and the tasks that fall due on each."""

    name: Literal["coming_days"]
    days: int = Field(7, ge=1, le=31)


class WhyNot(BaseModel):
    """Say why a task is, or is not, on today's cards, and what would change that."""

    name: Literal["why_not"]
    ref: Id


class WhatIf(BaseModel):
    """Try operations on a copy of the draft, and see the changes, the load and the deadlines at risk."""

    name: Literal["what_if"]
    operations: list[AnyOperation] = Field(min_length=1, max_length=20)


Lookup = Annotated[SearchTasks | ReadTask | ComingDays | WhyNot | WhatIf, Field(discriminator="name")]
