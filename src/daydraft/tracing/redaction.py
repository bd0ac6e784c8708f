"""What may leave the machine in a trace."""

import json
import re
from typing import Any, get_args

from daydraft.domain.models.values import Json
from daydraft.state.actions import Action

MARK = "redacted"
"""The metadata key that says a run was redacted."""

# Lists of what stays, not of what goes: a field that is added later is private until it is named here.
_RUN = (
    *("id", "trace_id", "parent_run_id", "dotted_order", "name", "run_type", "start_time", "end_time"),
    *("session_name", "session_id", "address", "reference_example_id"),
)
_METADATA = (
    *("request_id", "planner_session_id", "thread_id", "replay_of", "runner_run_id", "run_id", "graph_id"),
    *("langgraph_node", "langgraph_step", "ls_provider", "ls_model_name", "usage_metadata"),
)
_OUTPUTS: Json = {
    **dict.fromkeys(("revision", "engine", "repeated", "exit")),
    "cards": dict.fromkeys(("id", "status", "source", "minutes", "priority", "slot", "progress")),
    "changes": dict.fromkeys(("card_id", "kind")),
    "capacity": dict.fromkeys(("available_minutes", "planned_minutes")),
    "usage": dict.fromkeys(("calls", "input_tokens", "output_tokens")),
    **{name: {"code": None} for name in ("left_out", "warnings", "error")},
}


def redacted(run: Json) -> Json:
    """The run's place in its trace, its timing, and the codes and numbers of its result."""
    metadata = run["extra"]["metadata"]
    action = run["inputs"].get("action")
    kept = {name: run[name] for name in _RUN if name in run}
    kept["extra"] = {
        "metadata": {name: metadata[name] for name in _METADATA if name in metadata} | {MARK: True}
    }
    kept["inputs"] = {"action": action} if action in get_args(Action) else {}
    kept["outputs"] = _keep_fields(_OUTPUTS, run.get("outputs", {}))
    if "error" in run:
        kind = re.match(r"[A-Z]\w*(?=\()", run["error"])
        kept["error"] = kind[0] if kind else "Error"
    return kept


def _keep_fields(shape: Json | None, value: Any) -> Any:
    if isinstance(value, list):
        return [_keep_fields(shape, item) for item in value]
    if shape is not None and isinstance(value, dict):
        return {name: _keep_fields(inner, value[name]) for name, inner in shape.items() if name in value}
    return value if shape is None and isinstance(value, str | int) else None


def without_secrets(value: Json, secrets: tuple[str, ...]) -> Json:
    """Plain JSON with these keys and passwords blanked, wherever they were pasted or echoed."""
    text = json.dumps(value)
    found = [secret for secret in secrets if json.dumps(secret)[1:-1] in text]
    blanked: Json = _blank(value, re.compile("|".join(map(re.escape, found)))) if found else value
    return blanked


def _blank(value: Any, secrets: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {_blank(name, secrets): _blank(inner, secrets) for name, inner in value.items()}
    if isinstance(value, list):
        return [_blank(item, secrets) for item in value]
    return secrets.sub("[key]", value) if isinstance(value, str) else value
