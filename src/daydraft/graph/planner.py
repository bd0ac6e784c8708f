"""The planner graph. One run is one turn; the next run on the same thread is the user's reply."""

from typing import Any

from langgraph.graph import END, START, StateGraph

from daydraft.graph.routing import after_check, after_context, after_pool, after_reading
from daydraft.nodes.check_revision import check_revision
from daydraft.nodes.collect_context import collect_context
from daydraft.nodes.decide import decide
from daydraft.nodes.emit_cards import emit_cards
from daydraft.nodes.explain import explain
from daydraft.nodes.observe import observe
from daydraft.nodes.pool_candidates import pool_candidates
from daydraft.nodes.rank import rank
from daydraft.nodes.read_turn import read_turn
from daydraft.nodes.revise import revise
from daydraft.state.channels import RawTurn
from daydraft.state.result import Result
from daydraft.state.turn import Turn

builder: StateGraph[Any, None, Any, Any] = StateGraph(RawTurn, input_schema=Turn, output_schema=Result)

# Studio matches a trace to a graph by node names, so these are part of the public contract.
nodes: tuple[Any, ...] = (
    read_turn,
    collect_context,
    pool_candidates,
    rank,
    revise,
    check_revision,
    decide,
    observe,
    explain,
    emit_cards,
)
for node in nodes:
    builder.add_node(node)

builder.add_edge(START, "read_turn")
builder.add_conditional_edges("read_turn", after_reading)
builder.add_conditional_edges("collect_context", after_context)
builder.add_conditional_edges("pool_candidates", after_pool)
builder.add_edge("revise", "check_revision")
builder.add_conditional_edges("check_revision", after_check)
for last in ("rank", "decide", "observe", "explain"):
    builder.add_edge(last, "emit_cards")
builder.add_edge("emit_cards", END)

# A LangGraph server brings its own checkpointer and refuses a graph that has one.
graph = builder.compile(name="planner")
