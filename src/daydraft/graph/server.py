"""What `langgraph.json` exports: both graphs, traced through the client that redacts."""

import langsmith

from daydraft.graph.planner import graph as planner
from daydraft.runner.graph import graph as runner
from daydraft.tracing.uploader import courier

__all__ = ["planner", "runner"]

# The server starts each run itself, so only the process's default client can see them all.
if client := courier():
    langsmith.configure(client=client)
else:
    langsmith.configure(enabled=False)
