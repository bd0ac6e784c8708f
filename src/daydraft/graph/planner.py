"""The planner graph. One run is one turn; the next run on the same thread is the user's reply."""

from typing import Any, cast

from langgraph.graph import END, START, StateGraph

from daydraft.graph.routing import (
    after_check,
    after_context,
    after_lookup,
    after_pool,
    after_rank,
    after_reading,
    after_revise,
)
from daydraft.graph.steps import recorded
from daydraft.nodes.check_revision import check_revision
from daydraft.nodes.collect_context import collect_context
from daydraft.nodes.decide import decide
from daydraft.nodes.emit_cards import emit_cards
from daydraft.nodes.explain import explain
from daydraft.nodes.look_up import look_up
from daydraft.nodes.observe import observe
from daydraft.nodes.pool_candidates import pool_candidates
from daydraft.nodes.rank import rank
from daydraft.nodes.read_turn import read_turn
from daydraft.nodes.revise import revise
from daydraft.state.channels import RawTurn
from daydraft.state.result import Result
from daydraft.state.turn import Turn

# Studio matches a trace to a graph by node names, so these are part of the public contract.
_BEFORE_COMMIT: tuple[Any, ...] = (
    *(read_turn, collect_context, pool_candidates),
    *(rank, revise, look_up, check_revision, decide, observe, explain),
)


def wire(input_schema: Any = Turn) -> StateGraph[Any, None, Any, Any]:
    wired: StateGraph[Any, None, Any, Any] = StateGraph(
        RawTurn, input_schema=input_schema, output_schema=Result
    )
    for node in _BEFORE_COMMIT:
        wired.add_node(node.__name__, cast(Any, recorded(node)))
    wired.add_node(emit_cards)

    wired.add_edge(START, "read_turn")
    wired.add_conditional_edges("read_turn", after_reading)
    wired.add_conditional_edges("collect_context", after_context)
    wired.add_conditional_edges("pool_candidates", after_pool)
    wired.add_conditional_edges("rank", after_rank)
    wired.add_conditional_edges("revise", after_revise)
    wired.add_conditional_edges("look_up", after_lookup)
    wired.add_conditional_edges("check_revision", after_check)
    for last in ("decide", "observe", "explain"):
        wired.add_edge(last, "emit_cards")
    wired.add_edge("emit_cards", END)
    return wired


builder = wire()

# A LangGraph server brings its own checkpointer and refuses a graph that has one.
graph = builder.compile(name="planner")
