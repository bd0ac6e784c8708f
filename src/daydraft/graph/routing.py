"""Which node comes next."""

from typing import Literal

from daydraft.state.channels import State


def after_reading(state: State) -> Literal["collect_context", "emit_cards"]:
    request = state["request"] or {}
    nothing_to_do = request.get("error") or request.get("repeated") or _action(state) in ("show", "today")
    return "emit_cards" if nothing_to_do else "collect_context"


def after_context(state: State) -> Literal["pool_candidates", "decide", "observe", "explain", "emit_cards"]:
    if state.get("proposal"):
        return "emit_cards"
    match _action(state):
        case "plan" | "revise" | "replan":
            return "pool_candidates"
        case "start" | "done" | "block" | "close":
            return "observe"
        case "why":
            return "explain"
    return "decide"


def after_pool(state: State) -> Literal["rank", "revise", "emit_cards"]:
    if state.get("proposal"):
        return "emit_cards"
    return "rank" if _action(state) == "plan" else "revise"


def after_check(state: State) -> Literal["revise", "emit_cards"]:
    return "emit_cards" if state.get("proposal") else "revise"


def _action(state: State) -> str:
    return str((state["request"] or {}).get("turn", {}).get("action", "plan"))
