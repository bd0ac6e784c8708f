"""The server's handlers, for standard streams and for HTTP alike."""

from collections.abc import Callable
from importlib import metadata, resources
from typing import Any

from anyio import to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import compact_json
from daydraft.mcp import results
from daydraft.mcp.definitions import tool_list
from daydraft.mcp.tools import TOOLS, Caller, call_tool
from daydraft.state.result import TurnError

RequestContext = ServerRequestContext[Any, Any]

_PROMPTS = {"morning": "Plan today together.", "evening": "Review today and settle what is left."}
_RESOURCES = [
    types.Resource(
        name="manual",
        uri="daydraft://manual",
        mime_type="text/plain",
        description="How the user likes to work.",
    ),
    types.Resource(
        name="today", uri="daydraft://today", mime_type="application/json", description="Today's plan."
    ),
]


def create_server(caller_of: Callable[[RequestContext], Caller]) -> Server[Any]:
    """`caller_of` names the user of a request."""

    async def on_call_tool(
        context: RequestContext, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if call.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {call.name!r}.")
        try:
            value = await to_thread.run_sync(call_tool, caller_of(context), call.name, call.arguments or {})
        except (DaydraftError, ValidationError) as error:
            return results.failure(TurnError.of(error))
        return results.tool_result(value, with_left_out=call.name == "plan_day")

    async def on_read_resource(
        context: RequestContext, asked: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        found = next((resource for resource in _RESOURCES if resource.uri == asked.uri), None)
        if found is None:
            raise MCPError(types.INVALID_PARAMS, f"There is no resource {asked.uri!r}.")
        text = await to_thread.run_sync(_read, caller_of(context), found.name)
        content = types.TextResourceContents(uri=found.uri, mime_type=found.mime_type, text=text)
        return types.ReadResourceResult(contents=[content])

    return Server(
        "daydraft",
        version=metadata.version("daydraft"),
        instructions=_prompt_text("instructions"),
        on_list_tools=_list_tools,
        on_call_tool=on_call_tool,
        on_list_resources=_list_resources,
        on_read_resource=on_read_resource,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )


async def serve_stdio(caller: Caller) -> None:
    server = create_server(lambda _: caller)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _list_tools(*_: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=tool_list())


async def _list_resources(*_: object) -> types.ListResourcesResult:
    return types.ListResourcesResult(resources=_RESOURCES)


async def _list_prompts(*_: object) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=[types.Prompt(name=n, description=d) for n, d in _PROMPTS.items()])


async def _get_prompt(_: RequestContext, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
    if asked.name not in _PROMPTS:
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt {asked.name!r}.")
    content = types.TextContent(text=_prompt_text(asked.name))
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])


def _read(caller: Caller, name: str) -> str:
    if name == "manual":
        return caller.library.profile.manual().model_text
    result = caller.turn("today")
    return compact_json({"error": result.error.model_dump()} if result.error else results.summary(result))


def _prompt_text(name: str) -> str:
    return (resources.files("daydraft.mcp") / "prompts" / f"{name}.md").read_text("utf-8").strip()
