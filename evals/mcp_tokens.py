"""The size of the MCP server's tool definitions. The exit code is 1 if they take 4,000 tokens or more.

python -m evals.mcp_tokens TOKENIZER
"""

import sys

from daydraft.domain.models.values import compact_json
from daydraft.mcp.definitions import tool_list
from evals.tokens import counter

LIMIT = 4000

if __name__ == "__main__":
    tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tool_list()]
    size = counter(sys.argv[1] if sys.argv[1:] else "o200k_base")(compact_json({"tools": tools}))
    print(f"{len(tools)} tools, {size:,} tokens; the limit is {LIMIT:,}")
    sys.exit(size >= LIMIT)
