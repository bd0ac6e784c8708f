"""What a model is told about its answer and its tools, all generated from pydantic models."""

import inspect
from functools import cache
from typing import Any, Literal, get_args

from pydantic import BaseModel, create_model

from daydraft.domain.models.lookups import Lookup
from daydraft.domain.models.operations import AnyOperation, Operation, Pick
from daydraft.domain.models.values import Json

OPERATIONS: tuple[type[Operation], ...] = tuple(
    kind for kind in get_args(get_args(AnyOperation)[0]) if kind.for_model
)
LOOKUPS: dict[str, type[BaseModel]] = {
    get_args(kind.model_fields["name"].annotation)[0]: kind for kind in get_args(get_args(Lookup)[0])
}


def strict_schema(model: type[BaseModel]) -> Json:
    """Return the model's schema as strict mode needs it: inlined, all properties required, no others.

    It is sent with every call, so titles, descriptions, defaults and bounds are left out.
    """
    schema = model.model_json_schema()

    def convert(node: Json) -> Json:
        if "$ref" in node:
            return convert(schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node or "oneOf" in node:
            options = [convert(option) for option in node.get("anyOf") or node["oneOf"]]
            return {"anyOf": [option for n, option in enumerate(options) if option not in options[:n]]}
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


@cache
def answer_schema(with_lookups: bool) -> Json:
    create: Any = create_model
    operation: Any = OPERATIONS[0]
    for kind in OPERATIONS[1:]:
        operation |= kind
    many: Any = list
    fields = {
        "operations": many[operation],
        "picks": list[Pick] | None,
        "skips": many[create("Skip", ref=str, reason=str)],
        "reply": str | None,
    }
    if with_lookups:
        fields["lookups"] = many[create("Call", name=Literal[tuple(LOOKUPS)], arguments=str)]
    return strict_schema(create("Answer", **fields))


@cache
def tool_definitions() -> tuple[Json, ...]:
    """The lookups as OpenAI tools. `what_if` refers to the answer's operations, to save repeating them."""
    tools = []
    for name, kind in LOOKUPS.items():
        fields = {key: value for key, value in strict_schema(kind)["properties"].items() if key != "name"}
        if "operations" in fields:
            fields["operations"] = {
                "type": "array",
                "items": {"type": "object"},
                "description": "As in the answer.",
            }
        required = [key for key in fields if kind.model_fields[key].is_required()]
        parameters = {"type": "object", "properties": fields, "required": required}
        tools.append(
            {
                "type": "function",
                "function": {"name": name, "description": kind.__doc__, "parameters": parameters},
            }
        )
    return tuple(tools)


def describe(kind: type[BaseModel], tag: str) -> str:
    """A type as a signature and its docstring. `tag` is the field that names it."""
    schema = strict_schema(kind)["properties"]
    fields = []
    for name, field in kind.model_fields.items():
        if name not in (tag, "quote"):
            about = ", ".join(filter(None, [_shape(schema[name]), field.description]))
            fields.append(name + "?" * (not field.is_required()) + (f" [{about}]" if about else ""))
    about = "\n  ".join(filter(None, inspect.cleandoc(kind.__doc__ or "").splitlines()))
    return f"* {' | '.join(schema[tag]['enum'])} ({', '.join(fields)}): {about}"


def _shape(node: Json) -> str:
    node = node.get("anyOf", [node])[0]
    if "items" in node:
        inner = "" if "anyOf" in node["items"] else _shape(node["items"])
        return f"list of {inner}" if inner else "list"
    return (
        "{" + ", ".join(node["properties"]) + "}" if "properties" in node else "/".join(node.get("enum", ()))
    )
