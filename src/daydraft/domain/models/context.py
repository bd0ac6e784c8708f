"""All that a user has: the contract's JSON, and the native import and export file."""

from typing import Self

from pydantic import BaseModel, Field, field_validator, model_validator

from daydraft.domain.models.settings import Manual, Preferences, Settings
from daydraft.domain.models.tasks import (
    CardOutcome,
    Event,
    LongTermPlan,
    Task,
    Template,
    refuse_duplicate_ids,
)
from daydraft.domain.models.values import (
    MAX_TASKS,
)

FORMAT_VERSION = 1


class Context(BaseModel):
    version: int = FORMAT_VERSION
    settings: Settings = Field(default_factory=Settings)
    user_preferences: Preferences = Field(default_factory=Preferences)
    private_manual: Manual = Field(default_factory=Manual)
    tasks: list[Task] = Field(default_factory=list, max_length=MAX_TASKS)
    events: list[Event] = Field(default_factory=list, max_length=MAX_TASKS)
    templates: list[Template] = Field(default_factory=list, max_length=1_000)
    long_term_plans: list[LongTermPlan] = Field(default_factory=list, max_length=1_000)
    history: list[CardOutcome] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: object) -> object:
        """Hosts serialise rows, with null for whatever is unset."""
        return _without_nulls(data, depth=5)

    @field_validator("version")
    @classmethod
    def _not_newer(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"format {version} is newer than this Daydraft reads ({FORMAT_VERSION})")
        return version

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        refuse_duplicate_ids("task", [task.id for task in self.tasks])
        refuse_duplicate_ids("template", [template.id for template in self.templates])
        refuse_duplicate_ids("plan", [plan.id for plan in self.long_term_plans])
        return self


def _without_nulls(data: object, depth: int) -> object:
    if depth and isinstance(data, dict):
        return {key: _without_nulls(value, depth - 1) for key, value in data.items() if value is not None}
    if depth and isinstance(data, list):
        return [_without_nulls(item, depth - 1) for item in data]
    return data
