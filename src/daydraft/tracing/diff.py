"""What differs between two results."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from daydraft.domain.models.values import Json

_NAMES = ("title", "code", "task_id", "date")


class Difference(BaseModel):
    path: str = Field(description="Such as `cards[Gym].minutes`; `cards[]` is the order of the cards.")
    recorded: Any = Field(description="Null if it was not there.")
    replayed: Any


def between(recorded: Any, replayed: Any, path: str = "") -> Iterator[Difference]:
    if recorded == replayed:
        return
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        for name in recorded | replayed:
            yield from between(recorded.get(name), replayed.get(name), f"{path}.{name}".lstrip("."))
    elif (before := _by_name(recorded)) is not None and (after := _by_name(replayed)) is not None:
        for name in before | after:
            yield from between(before.get(name), after.get(name), f"{path}[{name}]")
        was, now = [name for name in before if name in after], [name for name in after if name in before]
        if was != now:
            yield Difference(path=f"{path}[]", recorded=was, replayed=now)
    else:
        yield Difference(path=path, recorded=recorded, replayed=replayed)


def _by_name(items: Any) -> dict[str, Json] | None:
    """Items are paired by what they are: one more card at the top must not make every card differ."""
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return None
    seen: Counter[str] = Counter()
    named = {}
    for item in items:
        name = str(next(filter(None, map(item.get, _NAMES)), ""))
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = item
    return named
