"""The public surface as a flat set of names. It must also run on released versions."""

import dataclasses
import inspect

from pydantic import BaseModel

import daydraft
import daydraft.lookahead
from daydraft.cli import app
from daydraft.graph.planner import graph as planner_graph
from daydraft.runner.graph import graph as runner_graph
from daydraft.web.app import create_app

PLANNER_METHODS = ("turn", "current_session", "checklist_versions", "close")


def public_surface():
    return {*_python(), *_command(app.root(), "daydraft"), *_routes(), *_graphs()}


def _python():
    for module in (daydraft, daydraft.lookahead):
        for name in module.__all__:
            value, label = getattr(module, name), f"{module.__name__}.{name}"
            yield label
            if inspect.isclass(value) and issubclass(value, BaseModel):
                schema = value.model_json_schema()
                yield from _keys(schema, schema.get("$defs", {}), label)
            elif dataclasses.is_dataclass(value) or inspect.isfunction(value) or name == "Planner":
                yield from _arguments(value, label)
    for name in PLANNER_METHODS:
        yield from _arguments(getattr(daydraft.Planner, name), f"daydraft.Planner.{name}")


def _arguments(function, label):
    for position, argument in enumerate(inspect.signature(function).parameters.values()):
        yield f"{label}({argument.name}=)"
        if argument.kind != argument.KEYWORD_ONLY:
            yield f"{label}({position}: {argument.name})"
        if argument.default is argument.empty:
            yield f"required: {label}({argument.name}=)"


def _keys(schema, definitions, path, seen=()):
    """Every key and enum value by its path, so that renaming a class changes nothing."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name not in seen:
            yield from _keys(definitions[name], definitions, path, (*seen, name))
        return
    yield from (f"{path}={value}" for value in schema.get("enum", ()))
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from _keys(inner, definitions, f"{path}.{key}", seen)
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from _keys(inner, definitions, path, seen)


def _command(command, label):
    yield label
    for parameter in command.params:
        yield from (f"{label} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from _command(command.get_command(None, name), f"{label} {name}")


def _routes():
    document = create_app().openapi()
    schemas = document["components"]["schemas"]
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            label = f"{method.upper()} {path}"
            yield label
            yield from (f"{label} ?{parameter['name']}" for parameter in route.get("parameters", ()))
            answers = [answer for status, answer in route["responses"].items() if status.startswith("2")]
            for side, body in (("takes", route.get("requestBody", {})), *(("gives", a) for a in answers)):
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                yield from _keys(schema, schemas, f"{label} {side} ")


def _graphs():
    for name in ("planner", "runner"):
        yield from (
            f"graph {name}: {node}" for node in {"planner": planner_graph, "runner": runner_graph}[name].nodes
        )
