"""Daydraft's own JSON: a context, or a bare list of its tasks."""

import re
from collections import Counter
from typing import Any

from pydantic import ValidationError

from daydraft.domain.models.context import Context, unknown_keys
from daydraft.domain.models.errors import DaydraftError, from_validation
from daydraft.sources import events
from daydraft.sources.formats import taskwarrior
from daydraft.sources.parsing.jsontext import line_of, objects
from daydraft.sources.parsing.parsed import ExportExtras, ParsedItem, ParsedSource


def matches(text: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text))


def is_context(value: dict[str, Any]) -> bool:
    return not value or ("title" not in value and bool(value.keys() & Context.model_fields.keys()))


def read(text: str, parsed: ParsedSource) -> None:
    """Taskwarrior's export is JSON too, and only the first object's keys tell the two apart."""
    values = objects(text, parsed)
    if not values or (not parsed.options.format and taskwarrior.is_task(values[0][1])):
        parsed.format = "taskwarrior"
        taskwarrior.read_objects(values, parsed)
        return
    if not is_context(values[0][1]) and not values[0][1].keys() & {"id", "title"}:
        raise parsed.refusal(values[0][0], "foreign_json")
    whole = len(values) == 1 and is_context(values[0][1])
    data: dict[str, Any] = (
        {k: v for k, v in values[0][1].items() if v is not None}
        if whole
        else {"tasks": [v for _, v in values]}
    )
    extras = {key: data.pop(key) for key in ExportExtras.model_fields if key in data}
    parsed.extras = parsed.validated(None, ExportExtras, extras)

    def line(path: tuple[int | str, ...]) -> int | None:
        if whole:
            return line_of(text, (0, *path) if text.lstrip().startswith("[") else path) if path else None
        return values[path[1]][0] if len(path) > 1 and isinstance(path[1], int) else None

    try:
        context = Context.model_validate(data)
    except ValidationError as error:
        raise parsed.within(line(error.errors()[0]["loc"]), from_validation(error)) from None
    for number, event in enumerate(context.events):
        try:
            events.check(event)
        except DaydraftError as error:
            raise parsed.within(line(("events", number)), error) from None
    parsed.context = context
    for task, given in zip(context.tasks, data.get("tasks", ()), strict=True):
        parsed.add(0, ParsedItem(task, uid=task.id, ref=task.id, stated=frozenset(given)))
    for event in context.events:
        parsed.add(0, ParsedItem(event, uid=event.id or "", ref=event.id or ""))
    unknown = Counter(path for path, _ in unknown_keys(data, context))
    for key, count in unknown.items():
        parsed.warn(None, "unknown_key", key=key, count=count)
