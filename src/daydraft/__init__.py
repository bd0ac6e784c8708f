"""Daydraft decides what is worth doing today.

The names in `__all__` here and in `daydraft.lookahead` are the public Python API. Every other module is
internal, and its `__all__` serves only Daydraft's own imports.

The names load on first use, so that commands which run no turn do not pay for importing LangGraph.
"""

# Not from `typing`, whose import would slow every command.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from daydraft.domain.models.context import Context
    from daydraft.domain.models.errors import DaydraftError
    from daydraft.planner import Planner
    from daydraft.state.result import Result
    from daydraft.state.turn import Turn

__all__ = ["Context", "DaydraftError", "Planner", "Result", "Turn"]

_HOMES = {
    "Context": "domain.models.context",
    "DaydraftError": "domain.models.errors",
    "Planner": "planner",
    "Result": "state.result",
    "Turn": "state.turn",
}


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'daydraft' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"daydraft.{_HOMES[name]}"), name)
