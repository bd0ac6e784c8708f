"""All that a user has: the contract's JSON, and the native import and export file."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Self

from pydantic import (
    BaseModel,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    field_validator,
    model_validator,
)

from daydraft.domain.models.errors import InvalidValueError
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

_MOST_IGNORED_KEYS = 20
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
    _ignored_keys: dict[str, str] = PrivateAttr(default_factory=dict)

    @property
    def ignored_keys(self) -> dict[str, str]:
        """The paths of the keys that were not read, each with the name that it resembles, if any."""
        return self._ignored_keys

    @model_validator(mode="wrap")
    @classmethod
    def _note_ignored_keys(cls, data: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        context = validate(data)
        for path, model in unknown_keys(data, context):
            if path not in context.ignored_keys and len(context.ignored_keys) < _MOST_IGNORED_KEYS:
                context.ignored_keys[path] = _likely_name(path.rpartition(".")[2], model)
        return context

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: object) -> object:
        """Hosts serialise rows, with null for whatever is unset."""
        return _without_nulls(data, depth=5)

    @field_validator("version")
    @classmethod
    def _not_newer(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise InvalidValueError("newer_format", version=version, known=FORMAT_VERSION)
        return version

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        refuse_duplicate_ids("task", [task.id for task in self.tasks])
        refuse_duplicate_ids("template", [template.id for template in self.templates])
        refuse_duplicate_ids("plan", [plan.id for plan in self.long_term_plans])
        return self


def unknown_keys(data: object, parsed: object, path: str = "") -> Iterator[tuple[str, type[BaseModel]]]:
    """Yield the path of each key in `data` that has no field in `parsed`, and the model that lacks it."""
    if isinstance(data, list) and isinstance(parsed, list):
        for given, model in zip(data, parsed, strict=True):
            yield from unknown_keys(given, model, path)
    elif isinstance(data, dict) and isinstance(parsed, BaseModel):
        for key, value in data.items():
            if key in parsed.model_fields_set:
                if isinstance(value, dict | list):
                    yield from unknown_keys(value, getattr(parsed, key, None), f"{path}{key}.")
            elif key not in type(parsed).model_fields:
                yield f"{path}{key}"[:100], type(parsed)


def _likely_name(key: str, model: type[BaseModel]) -> str:
    names = list(model.model_fields)
    within = [
        name for name in names if name.replace("_", "") in key.lower().replace("_", "") and name != "id"
    ]
    return next(iter(within or get_close_matches(key, names, 1, 0.7)), "")


def _without_nulls(data: object, depth: int) -> object:
    if depth and isinstance(data, dict):
        return {key: _without_nulls(value, depth - 1) for key, value in data.items() if value is not None}
    if depth and isinstance(data, list):
        return [_without_nulls(item, depth - 1) for item in data]
    return data
