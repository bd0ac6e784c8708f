"""The MCP server: the planner as tools for an assistant, which does the understanding."""
