"""The tool list. An assistant pays for it in every message, so the schemas hold only what helps it."""

import inspect
from functools import cache

from mcp import types
from pydantic import BaseModel

from daydraft.domain.models.operations import ChooseOption
from daydraft.domain.models.values import Json
from daydraft.language.model.schemas import OPERATIONS, describe
from daydraft.mcp.tools import TOOLS, ReviseDay, TurnTool

_FORMATS = (
    "`ref` is a card's or a task's id. Dates are YYYY-MM-DD, times HH:MM, `due` either or YYYY-MM-DDTHH:MM, "
    "`repeat` an RRULE."
)
_DAY = {
    "type": "object",
    "properties": {name: {"type": "array"} for name in ("cards", "timeline", "warnings", "questions")},
}


@cache
def tool_list() -> list[types.Tool]:
    return [_definition(name, kind) for name, kind in TOOLS.items()]


def _definition(name: str, kind: type[BaseModel]) -> types.Tool:
    effect = getattr(kind, "effect", "read_only")
    schema = _input_schema(kind)
    if kind is ReviseDay:
        each = "\n".join(
            describe(operation, "op") for operation in OPERATIONS if operation is not ChooseOption
        )
        schema["properties"]["operations"]["description"] = f"Each is {{op, ...fields}}. {_FORMATS}\n{each}"
    return types.Tool(
        name=name,
        description=" ".join(inspect.cleandoc(kind.__doc__ or "").split()),
        input_schema=schema,
        output_schema=_DAY if issubclass(kind, TurnTool) else None,
        annotations=types.ToolAnnotations(
            read_only_hint=effect == "read_only", destructive_hint=effect == "destructive"
        ),
    )


def _input_schema(kind: type[BaseModel]) -> Json:
    whole = kind.model_json_schema()

    def short(node: Json) -> Json:
        about = {"description": node["description"]} if "description" in node else {}
        if "$ref" in node:
            return short(whole["$defs"][node["$ref"].rpartition("/")[2]] | {"description": ""})
        if "discriminator" in node:
            return {"type": "object", "properties": {"op": {"type": "string"}}, "additionalProperties": True}
        if "anyOf" in node:
            return short(node["anyOf"][0]) | about
        kept: Json = {key: node[key] for key in ("type", "enum") if key in node}
        kept |= {key: short(node[key]) for key in ("items", "additionalProperties") if node.get(key)}
        if "properties" in node:
            # A lookup's `name` is the tool's own.
            fields = {name: short(field) for name, field in node["properties"].items() if name != "name"}
            required = [name for name in node.get("required", ()) if name in fields]
            return kept | {"properties": fields} | ({"required": required} if required else {})
        return kept | about

    return short(whole)
