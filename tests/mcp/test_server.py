"""The MCP server, through the official client: in this process, on standard streams and over HTTP."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from daydraft import Planner, Result
from daydraft.mcp.server import create_server
from daydraft.mcp.tools import Caller
from daydraft.services import Library
from daydraft.store import tokens
from daydraft.web.access import Access
from tests.support.cli import ok
from tests.support.endpoint import Endpoint, answer, completion, tool_call
from tests.support.web import bearer, serving

pytestmark = pytest.mark.anyio
ROOT = Path(__file__).parents[2]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def planner(private_environment, monkeypatch):
    monkeypatch.setenv("DAYDRAFT_NOW", "2026-03-02T08:30")
    with Planner() as planner:
        Library(planner.store, "local", planner.now()).load_sample("en")
        yield planner


@pytest.fixture
def client(planner):
    return Client(create_server(lambda _: Caller(planner, "local")))


async def call(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert not answer.is_error, answer.content
    return answer.structured_content


def card(result, word):
    return next(card for card in result["cards"] if word in card["title"])


async def test_a_day_is_planned_revised_and_closed_on_the_draft_that_the_command_line_shows(client):
    async with client:
        draft = await call(client, "plan_day")
        assert Result.model_validate(draft).timeline
        add = {"op": "add", "title": "Call the bank", "minutes": 10, "slot": "afternoon"}
        bank = card(await call(client, "revise_day", operations=[add]), "bank")
        await call(client, "accept_cards", card_ids=[bank["id"]])
        assert card(ok("show", "--json").json, "bank")["status"] == "accepted"
        assert (await call(client, "plan_day"))["planner_session_id"] == draft["planner_session_id"]
        await call(client, "finish_cards", card_ids=[bank["id"]], minutes_spent=12)
        assert (await call(client, "close_day"))["checklist"]["closed"]
        assert not (await call(client, "undo"))["checklist"]["closed"]


async def test_picks_lead_but_cannot_overfill_the_day_or_change_an_accepted_card(client):
    async with client:
        first = (await call(client, "plan_day"))["cards"][0]
        await call(client, "accept_cards", card_ids=[first["id"]])
        open_tasks = ok("list", "--json").json
        picks = [{"ref": task["id"], "minutes": 240, "reason": "My pick"} for task in open_tasks]
        change = {"op": "change", "ref": first["id"], "minutes": 5}
        result = await call(client, "revise_day", picks=picks, operations=[change])
    assert card(result, first["title"])["minutes"] == first["minutes"]
    assert result["capacity"]["planned_minutes"] <= result["capacity"]["available_minutes"]
    assert any("My pick" in card["reason"] for card in result["cards"])


async def test_logged_time_that_covers_a_slice_finishes_its_card_and_not_its_task(client):
    async with client:
        report = card(await call(client, "plan_day"), "report")
        await call(client, "accept_cards", card_ids=[report["id"]])
        for minutes, progress in ((15, "todo"), (report["minutes"], "done")):
            logged = await call(
                client, "finish_cards", card_ids=[report["id"]], minutes_spent=minutes, partly=True
            )
            assert card(logged, "report")["progress"] == progress
    assert report["title"] in ok("list").out


async def test_a_deletion_waits_for_its_answer(client):
    async with client:
        task = await call(client, "add_task", title="Sell the canoe", due="2026-06-01")
        await call(client, "plan_day")
        (question,) = (await call(client, "revise_day", operations=[{"op": "delete", "ref": task["id"]}]))[
            "questions"
        ]
        assert "Sell the canoe" in str(await call(client, "search_tasks", query="canoe"))
        await call(client, "answer_question", question_id=question["id"], option=1)
        assert "Sell the canoe" not in str(await call(client, "search_tasks", query="canoe"))


@pytest.mark.parametrize("words", [{"text": "yes"}, {"brief": "yes"}])
async def test_words_for_daydrafts_own_model_confirm_nothing(planner, monkeypatch, words):
    yes = answer(operations=[{"op": "answer", "question": "q1", "option": 1, "quote": "yes"}])
    with Endpoint(yes) as endpoint:
        endpoint.use(monkeypatch)
        with Planner() as with_model:
            async with Client(create_server(lambda _: Caller(with_model, "local"))) as client:
                task = await call(client, "add_task", title="Sell the canoe")
                await call(client, "plan_day", operations=[{"op": "delete", "ref": task["id"]}])
                tool = "revise_day" if "text" in words else "plan_day"
                assert "delete" in [q["code"] for q in (await call(client, tool, **words))["questions"]]
                assert "Sell the canoe" in ok("list").out
                await call(client, "answer_question", question_id="q1", option=2)
                await call(client, tool, **words)
    assert endpoint.requests


async def test_the_tools_marked_read_only_change_nothing(client):
    async with client:
        task = (await call(client, "plan_day"))["cards"][0]["task_id"]
        before = ok("export").out, ok("show", "--json").json["revision"]
        given = {"ref": task, "operations": [{"op": "finish", "ref": task}]}
        tools = (await client.list_tools()).tools
        read_only = [tool for tool in tools if tool.annotations.read_only_hint]
        for tool in read_only:
            assert await call(
                client, tool.name, **{n: given[n] for n in tool.input_schema.get("required", ())}
            )
    assert len(tools) <= 16
    assert len(read_only) == 6
    assert (ok("export").out, ok("show", "--json").json["revision"]) == before


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("accept_cards", {"card_ids": ["c99"]}, "card_not_found"),
        ("accept_cards", {"card_ids": ["c1"], "date": "2026-03-09"}, "session_not_found"),
        ("plan_day", {"user_id": "another"}, "user_id"),
        ("revise_day", {"operations": [{"op": "run", "command": "true"}]}, "invalid_input"),
        ("revise_day", {"operations": [{"op": "answer", "question": "q1", "option": 1}]}, "answer_question"),
        ("revise_day", {"operations": [{"op": "merge", "ref": "t1", "into": "t2"}]}, "'merge' is not among"),
        ("revise_day", {}, "operations, picks or text"),
        ("read_task", {"ref": "no such task"}, "no such task"),
    ],
)
async def test_a_failure_is_a_result_that_names_its_cause(client, tool, arguments, cause):
    async with client:
        await call(client, "plan_day")
        answer = await client.call_tool(tool, arguments)
    assert answer.is_error
    assert cause in answer.content[0].text


async def test_resources_and_prompts(client):
    async with client:
        await call(client, "plan_day")
        manual, today = [
            (await client.read_resource(each.uri)).contents[0].text
            for each in (await client.list_resources()).resources
        ]
        prompts = [await client.get_prompt(each.name) for each in (await client.list_prompts()).prompts]
        with pytest.raises(MCPError, match="no resource"):
            await client.read_resource("daydraft://links")
    assert "before lunch" in manual
    assert json.loads(today)["date"] == "2026-03-02"
    assert ["close_day" in prompt.messages[0].content.text for prompt in prompts] == [False, True]


async def test_standard_streams_at_an_older_protocol_version(planner):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "daydraft", "mcp"], env=dict(os.environ)
    )
    async with Client(command, mode="legacy") as client:
        assert client.protocol_version < "2026"
        assert (await call(client, "plan_day"))["cards"]


@asynccontextmanager
async def over_http(url, headers, mode):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_http_needs_a_token_and_keeps_two_users_apart(planner, mode):
    own, other = (bearer(tokens.create(planner.store, user)[1]) for user in ("local", "other"))
    with serving(planner, Access(require_tokens=True)) as url:
        for headers, status in (({}, 401), (own | {"Origin": "https://elsewhere.example"}, 403)):
            assert httpx2.post(f"{url}/mcp", json={}, headers=headers, trust_env=False).status_code == status
        async with over_http(url, own, mode) as first, over_http(url, other, mode) as second:
            task = (await call(first, "plan_day"))["cards"][0]
            assert (await second.call_tool("show_day", {})).is_error
            assert (await call(second, "plan_day"))["cards"] == []
            assert (await second.call_tool("read_task", {"ref": task["task_id"]})).is_error
            assert task["title"] not in str(await call(second, "search_tasks"))
            assert (await second.read_resource("daydraft://manual")).contents[0].text == ""


def test_a_langgraph_agent_plans_and_accepts_through_the_adapters(planner):
    uv = shutil.which("uv", path=f"{ROOT / '.tools/bin'}:{os.environ['PATH']}")
    if os.environ.get("CI") != "true":
        pytest.skip("it downloads the example's own environment, so it runs only with CI=true")
    script = tool_call("plan_day"), tool_call("accept_cards", card_ids=["c1"]), completion("Done.")
    with Endpoint(*script) as endpoint:
        environment = os.environ | endpoint.environment | {"DAYDRAFT_MODEL": ""}
        environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        command = [
            uv,
            "run",
            "--quiet",
            "--script",
            ROOT / "examples/mcp_agent.py",
            "scripted",
            "plan my day",
        ]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert ran.stdout == "Done.\n", ran.stderr
    assert ok("show", "--json").json["cards"][0]["status"] == "accepted"
