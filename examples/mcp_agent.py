# /// script
# requires-python = ">=3.11"
# dependencies = ["langchain-mcp-adapters>=0.3", "langchain-openai", "langchain>=1", "mcp<2"]
# ///
"""A LangGraph agent that plans the day through Daydraft's MCP server.

    uv run examples/mcp_agent.py MODEL "plan my day"

The adapters need version 1 of the MCP SDK and Daydraft uses version 2, so this runs in its own environment.
"""

import asyncio
import os
import sys

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from langchain_openai import ChatOpenAI


async def main(model: str, words: str) -> None:
    settings = {name: value for name, value in os.environ.items() if name.startswith("DAYDRAFT_")}
    server = {"transport": "stdio", "command": "daydraft", "args": ["mcp"], "env": settings}
    async with MultiServerMCPClient({"daydraft": server}).session("daydraft") as session:
        agent = create_agent(ChatOpenAI(model=model), await load_mcp_tools(session))
        answer = await agent.ainvoke({"messages": [("user", words)]})
    print(answer["messages"][-1].text)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
