"""`mcp`."""

from daydraft.cli.opening import open_planner


def mcp() -> None:
    """Serve the planner to an assistant, over MCP on standard input and output."""
    import anyio

    from daydraft.mcp.server import serve_stdio
    from daydraft.mcp.tools import Caller

    with open_planner() as planner:
        anyio.run(serve_stdio, Caller(planner, planner.user))
