"""Words for an option, made from its operations."""

import datetime as dt

from daydraft.domain.models import operations as ops
from daydraft.domain.models.operations import AnyOperation, Edit
from daydraft.domain.text import messages
from daydraft.language.rules.state import ParseState

_FIELDS = ("date", "slot", "start", "due", "minutes", "priority", "repeat")
_LIMITS = ("energy", "max_minutes", "max_cards", "start_at", "stop_at")


def label(operations: list[AnyOperation], state: ParseState) -> str:
    return state.say("semicolon").join(_label(one, state) for one in operations)


def _label(operation: AnyOperation, state: ParseState) -> str:
    if isinstance(operation, ops.Limit):
        return _details(operation, _LIMITS, state)
    ref = getattr(operation, "ref", None)
    target = next((target for target in state.targets if target.ref == ref), None)
    if not isinstance(operation, Edit):
        return state.say("option.change", title=target.title) if target else operation.quote
    key = "new" if operation.op == "add" and target is None else operation.op
    details = _details(operation, _FIELDS, state)
    if target and operation.title:
        key, details = "change", state.say("field.title", value=operation.title)
    elif key == "add" and details:
        key = "change"
    text = state.say(f"option.{key}", title=target.title if target else operation.title or "")
    return state.say("option.with_details", text=text, details=details) if details else text


def _details(operation: AnyOperation, names: tuple[str, ...], state: ParseState) -> str:
    given = {name: value for name in names if (value := getattr(operation, name)) is not None}
    parts = [state.say(f"field.{name}", value=_value(name, value, state)) for name, value in given.items()]
    return state.say("comma").join(parts)


def _value(name: str, value: object, state: ParseState) -> object:
    language = state.request.language
    if isinstance(value, dt.date):
        timed = isinstance(value, dt.datetime)
        day = messages.day_name(language, dt.date(value.year, value.month, value.day), state.request.today)
        return f"{day} {value:%H:%M}" if timed else day
    if isinstance(value, dt.time):
        return f"{value:%H:%M}"
    if isinstance(value, int) and name != "max_cards":
        return messages.duration(language, value)
    if name == "priority":
        return state.say(f"priority.{value}")
    return messages.say(language, f"slot.{value}") if name == "slot" else value
