"""The JSON schemas of the answers, generated from pydantic models."""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from daydraft.domain.models.values import Json, Priority, Slot

PLAN_OPS = ("add", "drop", "snooze")
REVISION_OPS = ("add", "change", "drop", "snooze", "first", "last", "accept")
PROGRESS_OPS = ("start", "done", "block", "overrun")
SLOT_WISHES = ("morning", "afternoon", "evening")
TOPIC_WISHES = ("focus", "only", "avoid")
WISH_KINDS = (
    "energy",
    "max_minutes",
    "max_cards",
    "start_at",
    "stop_at",
    "busy",
    *TOPIC_WISHES,
    *SLOT_WISHES,
)


def strict_schema(model: type[BaseModel]) -> Json:
    """Return the model's schema as strict mode needs it: inlined, all properties required, no others.

    It is sent with every call, so titles, defaults and bounds are left out.
    """
    schema = model.model_json_schema()

    def convert(node: Json) -> Json:
        if "$ref" in node:
            return convert(schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return {"anyOf": [convert(option) for option in node["anyOf"]]}
        if "properties" in node:
            fields = {name: convert(field) for name, field in node["properties"].items()}
            return {
                "type": "object",
                "properties": fields,
                "required": [*fields],
                "additionalProperties": False,
            }
        if "items" in node:
            return {"type": "array", "items": convert(node["items"])}
        choices = [node["const"]] if "const" in node else node.get("enum")
        return {"type": node["type"]} | ({"enum": choices} if choices else {})

    return convert(schema)


class _Edit(BaseModel):
    # The quote comes first so that a model finds its evidence before it decides.
    quote: str
    op: str
    ref: str | None
    title: str | None
    minutes: int | None
    slot: Slot | None
    start: str | None
    date: str | None
    due: str | None
    priority: Priority | None
    repeat: str | None
    reason: str | None


class _Skip(BaseModel):
    ref: str
    reason: str


class _Pick(_Skip):
    minutes: int | None
    slot: Slot | None


@cache
def _schema(ops: tuple[str, ...], kinds: tuple[str, ...], **others: Any) -> Json:
    create: Any = create_model
    edit = create("Edit", __base__=_Edit, op=Literal[ops])
    wish = create("Wish", quote=str, kind=Literal[kinds], value=str)
    return strict_schema(create("Answer", edits=list[edit], wishes=list[wish], **others))  # type: ignore[valid-type]


def plan_schema() -> Json:
    return _schema(PLAN_OPS, WISH_KINDS, picks=list[_Pick], skips=list[_Skip])


def revision_schema(observation: bool) -> Json:
    return _schema(revision_ops(observation), (*WISH_KINDS, "lift"), fill=bool, question=str | None)


def revision_ops(observation: bool) -> tuple[str, ...]:
    return REVISION_OPS + PROGRESS_OPS if observation else REVISION_OPS
