"""What `langgraph.json` exports: both graphs, traced through the client that redacts."""

import langsmith

from daydraft.config import Config
from daydraft.graph.planner import graph as planner
from daydraft.runner.graph import graph as runner
from daydraft.tracing.uploader import uploader_for

__all__ = ["planner", "runner"]

# The server starts each run itself, so only the process's default client can see them all.
if client := uploader_for(Config.from_env().tracing):
    langsmith.configure(client=client)
else:
    langsmith.configure(enabled=False)
