"""Two users on one `langgraph dev` with the auth handler."""

import uuid
from contextlib import closing

import httpx2
import pytest
from langgraph_sdk import get_sync_client

from daydraft.services import Library
from daydraft.store import Store, tokens

pytestmark = pytest.mark.xdist_group("guarded server")
SECRET = "Renew the passport"


@pytest.fixture
def sign_in(guarded_server):
    url, database = guarded_server

    def new_user(task):
        name = f"user-{uuid.uuid4().hex[:8]}"
        with closing(Store(database)) as store:
            Library(store, name, None).tasks.add(task)
            headers = {"Authorization": f"Bearer {tokens.create(store, name)[1]}"}
        client = get_sync_client(url=url, api_key=None, headers=headers)
        client.name, client.draft = name, client.threads.create()["thread_id"]
        client.post = lambda path, **body: httpx2.post(
            url + path, json=body, headers=headers, trust_env=False
        )
        client.get = lambda path: httpx2.get(url + path, headers=headers, trust_env=False)
        return client

    return new_user


def titles(result):
    return [card["title"] for card in result["cards"]]


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer dd_wrong"}, {"x-auth-scheme": "langsmith"}]
)
def test_nothing_is_reached_without_a_valid_token(guarded_server, headers):
    answer = httpx2.post(f"{guarded_server[0]}/threads/search", json={}, headers=headers, trust_env=False)
    assert answer.status_code == 401


def test_the_token_names_the_user_whatever_the_turn_says(sign_in):
    first, second = sign_in(SECRET), sign_in("Water the plants")
    assert titles(first.runs.wait(first.draft, "planner", input={})) == [SECRET]
    claimed = {"configurable": {"langgraph_auth_user_id": first.name, "langgraph_auth_permissions": []}}
    for thread in (second.draft, None):
        result = second.runs.wait(thread, "planner", input={"user_id": first.name}, config=claimed)
        assert titles(result) == ["Water the plants"]


def test_another_users_thread_cannot_be_found_read_or_run(sign_in):
    first, second = sign_in(SECRET), sign_in("Water the plants")
    first.runs.wait(first.draft, "planner", input={})
    second.threads.update(second.draft, metadata={"owner": first.name})
    assert [thread["thread_id"] for thread in second.threads.search()] == [second.draft]
    assert [thread["thread_id"] for thread in first.threads.search()] == [first.draft]
    theirs, show = f"/threads/{first.draft}", {"assistant_id": "planner", "input": {"action": "show"}}
    answers = [
        *(second.get(theirs + path) for path in ("", "/state", "/history", "/runs")),
        second.post(f"{theirs}/copy"),
        second.post(f"{theirs}/runs/wait", **show),
        second.post(f"{theirs}/runs/wait", **show, if_not_exists="create"),
        second.post("/threads", thread_id=first.draft, if_exists="do_nothing"),
        second.post(f"/threads/{second.draft}/runs/wait", **show, checkpoint={"thread_id": first.draft}),
        second.post(f"/threads/{second.draft}/state/checkpoint", checkpoint={"thread_id": first.draft}),
        second.post(f"/threads/{second.draft}/history", checkpoint={"thread_id": first.draft}),
    ]
    assert [str(answer.url) for answer in answers if SECRET in answer.text] == []
    assert SECRET in first.get(f"{theirs}/state").text


def test_a_state_that_names_another_user_reads_nothing(sign_in):
    first, second = sign_in(SECRET), sign_in("Water the plants")
    request = {"request_id": "r", "session_id": "s", "user_id": first.name, "now": "2026-03-23T08:30:00Z"}
    command = {"goto": {"node": "collect_context", "input": {"request": request}}}
    answer = second.post(
        f"/threads/{second.draft}/runs/stream", assistant_id="planner", command=command, stream_mode="updates"
    )
    assert "PermissionError" in answer.text
    assert SECRET not in answer.text


def test_what_all_users_share_is_refused(sign_in):
    user = sign_in("Water the plants")
    answers = [
        user.post("/assistants", graph_id="planner"),
        user.post("/store/items/search", namespace_prefix=[]),
        user.post("/runs/crons", assistant_id="planner", schedule="* * * * *"),
    ]
    assert [answer.status_code for answer in answers] == [403] * 3
