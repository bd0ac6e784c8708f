"""The one error that users are meant to see."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import ValidationError

if TYPE_CHECKING:
    from daydraft.domain.models.values import Language
    from daydraft.domain.text.messages import Catalog

ErrorCode = Literal[
    "invalid_input",
    "too_large",
    "session_not_found",
    "card_not_found",
    "not_found",
    "conflict",
    "store_unavailable",
    "internal_error",
]


_LANGUAGES: tuple["Language", ...] = ("en", "zh")
_PROBLEMS_NAMED = 3


@cache
def wording() -> "Catalog":
    """The lines of `domain/text/errors`. Imported late, since the catalog's module imports the models."""
    from daydraft.domain.text.messages import Catalog

    return Catalog(Path(__file__).parents[1] / "text" / "errors")


class DaydraftError(Exception):
    """A failure with a stable code and a message that names the cause."""

    def __init__(self, code: ErrorCode, message: str, translations: Mapping[str, str] | None = None) -> None:
        super().__init__(code, message)
        self.code: ErrorCode = code
        self.message = message
        self._translations = translations or {}

    def __str__(self) -> str:
        return self.message

    @classmethod
    def of(cls, code: ErrorCode, key: str, /, **values: object) -> Self:
        """For code that does not know the user's language. Whoever reports the error picks it."""
        texts: dict[str, str] = {name: wording()(name, f"error.{key}", **values) for name in _LANGUAGES}
        return cls(code, texts["en"], texts)

    def in_language(self, language: object) -> str:
        """The message for a person who reads this language; without one, `message`."""
        return self._translations.get(str(language), self.message)


class InvalidValueError(ValueError):
    """What a validator raises, so that `from_validation` can word it in either language."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.translations = {name: wording()(name, f"value.{key}", **values) for name in _LANGUAGES}
        super().__init__(self.translations["en"])


def from_validation(error: ValidationError) -> DaydraftError:
    return from_problems(error.errors(include_url=False, include_input=False))


def from_problems(problems: Sequence[Mapping[str, Any]]) -> DaydraftError:
    """Name the first few fields that failed. Anything past a size limit is `too_large`.

    `message` names a field by its path, for programs. The translations name it as a form would.
    """

    def worded(language: "Language", *, labelled: bool) -> str:
        parts = [_problem(problem, language, labelled) for problem in problems[:_PROBLEMS_NAMED]]
        if len(problems) > _PROBLEMS_NAMED:
            parts.append(wording()(language, "more", count=len(problems) - _PROBLEMS_NAMED))
        return wording()(language, "separator").join(parts)

    oversized = any(problem["type"] in ("string_too_long", "too_long") for problem in problems)
    texts: dict[str, str] = {name: worded(name, labelled=True) for name in _LANGUAGES}
    return DaydraftError("too_large" if oversized else "invalid_input", worded("en", labelled=False), texts)


def _problem(problem: Mapping[str, Any], language: "Language", labelled: bool) -> str:
    say, context, path = wording(), problem.get("ctx", {}), problem["loc"]
    if isinstance(context.get("error"), InvalidValueError):
        cause = context["error"].translations[language]
    elif template := say.entry(language, "type").get(problem["type"]):
        cause = template.format(**context)
    elif problem["type"].endswith(("_type", "_parsing")):
        cause = say(language, "wrong_type")
    else:
        cause = problem["msg"].removeprefix("Value error, ")
    place = ".".join(map(str, path))
    # Within a list only the path says which item is meant.
    if labelled and path and not any(isinstance(step, int) for step in path):
        place = say.entry(language, "field").get(path[-1], place)
    return say(language, "problem", place=place, cause=cause) if place else str(cause)
