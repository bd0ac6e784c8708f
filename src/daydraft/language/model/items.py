"""Checking an answer item by item, so that one bad item does not cost the good ones."""

from collections.abc import Callable

from pydantic import ValidationError

from daydraft.domain.models.errors import from_validation
from daydraft.domain.models.values import Json
from daydraft.language.model.replies import one_line

MOST_ITEMS = 60
PROBLEM_WIDTH = 200

Problems = list[str]


class Unsupported(Exception):
    """Why an item cannot be used, worded so that a model can repair it."""


def each(data: Json, name: str, take: Callable[[Json], None], problems: Problems) -> None:
    items = data.get(name) or []
    if not isinstance(items, list):
        problems.append(f"{name} must be a list")
        return
    if len(items) > MOST_ITEMS:
        problems.append(f"{name} may hold at most {MOST_ITEMS} items")
    for place, item in enumerate(items[:MOST_ITEMS]):
        try:
            if not isinstance(item, dict):
                raise Unsupported("it must be an object")
            # Models write "nothing" in several ways.
            take({key: value for key, value in item.items() if value not in (None, "", "null")})
        except (Unsupported, ValidationError) as error:
            cause = from_validation(error) if isinstance(error, ValidationError) else error
            problems.append(one_line(f"{name}[{place}]: {cause}", PROBLEM_WIDTH))
