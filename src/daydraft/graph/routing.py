"""Which node comes next. `state/actions.py` names the node of each action."""

from typing import Any, Literal

from daydraft.state.actions import ACTIONS
from daydraft.state.channels import TurnState


def after_reading(state: TurnState) -> Literal["collect_context", "emit_cards"]:
    request = state["request"] or {}
    nothing_to_do = request.get("error") or request.get("repeated")
    return "emit_cards" if nothing_to_do else "collect_context"


def after_context(
    state: TurnState,
) -> Literal["pool_candidates", "decide", "observe", "explain", "emit_cards"]:
    node: Any = _node(state) if state.get("snapshot") else "emit_cards"
    return "pool_candidates" if node in ("rank", "revise", "look_up") else node


def after_pool(state: TurnState) -> Literal["rank", "revise", "look_up", "emit_cards"]:
    return _node(state)  # type: ignore[no-any-return]


def after_rank(state: TurnState) -> Literal["look_up", "emit_cards"]:
    return "emit_cards" if state.get("proposal") else "look_up"


def after_revise(state: TurnState) -> Literal["look_up", "check_revision", "emit_cards"]:
    return "emit_cards" if state.get("proposal") else "look_up" if state.get("calls") else "check_revision"


def after_lookup(state: TurnState) -> Literal["rank", "revise", "emit_cards"]:
    return _node(state)  # type: ignore[no-any-return]


def after_check(state: TurnState) -> Literal["revise", "emit_cards"]:
    return "emit_cards" if state.get("proposal") else "revise"


def _node(state: TurnState) -> Any:
    """The action's node, or the last one if an earlier node has already proposed an error."""
    action = (state["request"] or {}).get("turn", {}).get("action", "plan")
    return "emit_cards" if state.get("proposal") else ACTIONS[action].node
