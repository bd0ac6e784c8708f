import pytest
from fastapi.routing import iter_route_contexts

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import MAX_BYTES
from daydraft.store import tokens
from daydraft.web.access import Access
from tests.support.web import bearer, client_of

BEHIND_PROXY = Access.listening_on("127.0.0.1", require_tokens=False, public_hosts=["https://Plan.example/"])


@pytest.mark.parametrize("host", ["localhost:8765", "127.0.0.1:8765", "[::1]:8765", "LOCALHOST"])
def test_loopback_names_are_served_without_a_token(client, host):
    assert client.get("/api/tasks", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "localhost.elsewhere.example"},
        {"Host": "[broken"},
        {"Host": ""},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"X-Forwarded-For": "192.0.2.7"},
    ],
)
def test_a_foreign_or_relayed_request_is_refused_and_changes_nothing(client, headers):
    refused = client.post("/api/tasks", json={"title": "Planted"}, headers=headers)
    assert (refused.status_code, refused.json()["error"]["code"]) == (403, "forbidden")
    assert client.get("/", headers=headers).status_code == 403
    assert client.get("/api/tasks").json()["total"] == 0


def test_another_machine_is_refused_without_tokens_however_the_app_was_started(planner):
    with client_of(planner, address="192.0.2.7") as client:
        assert client.get("/api/tasks").status_code == 403


@pytest.mark.parametrize(
    ("host", "required"),
    [("127.0.0.1", False), ("::1", False), ("localhost", False), ("0.0.0.0", True), ("::", True), ("", True)],
)
def test_any_address_but_loopback_requires_tokens(host, required):
    assert Access.listening_on(host, require_tokens=False, public_hosts=[]).require_tokens is required


def test_a_public_host_requires_tokens_and_is_the_only_foreign_name(planner, token_of):
    ada = token_of("ada")
    public = {"Origin": "https://plan.example", "X-Forwarded-For": "192.0.2.7"}
    with client_of(planner, BEHIND_PROXY) as client:
        assert client.get("/api/tasks", headers=public).status_code == 401
        assert client.get("/api/tasks", headers=ada | public).status_code == 200
        assert client.get("/api/tasks", headers=ada | public | {"Host": "plan.example"}).status_code == 200
        assert client.get("/api/tasks", headers=ada | {"Host": "elsewhere.example"}).status_code == 403
        assert client.get("/api/tasks", headers=ada | {"Origin": "https://other.example"}).status_code == 403


def test_a_public_host_must_be_a_name():
    with pytest.raises(DaydraftError, match="not a host name"):
        Access.listening_on("127.0.0.1", require_tokens=False, public_hosts=["*"])


def test_only_the_page_its_files_health_and_the_schema_are_open(guarded):
    routes = [(method, r.path) for r in iter_route_contexts(guarded.app.routes) for method in r.methods or ()]
    opened = {path for method, path in routes if guarded.request(method, path).status_code != 401}
    assert opened == {"/", "/api/health", "/openapi.json"}
    assert guarded.get("/page/js/main.js").headers["content-type"].startswith("text/javascript")
    assert guarded.get("/api/health").json()["tokens"] is True


def test_a_token_is_stored_hashed_and_stops_working_once_revoked(guarded, planner, tmp_path):
    token, secret = tokens.create(planner.store, "ada")
    assert guarded.get("/api/day", headers=bearer(secret)).json()["user"] == "ada"
    assert guarded.get("/api/day", headers=bearer(token.id)).status_code == 401
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("daydraft.db*") if file.is_file())
    assert token.id.encode() in stored
    assert secret.encode() not in stored
    tokens.revoke(planner.store, token.id)
    refused = guarded.get("/api/day", headers=bearer(secret))
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")


def test_every_answer_carries_the_strict_policy_and_data_is_never_cached(client):
    for path in ("/", "/api/tasks", "/api/nothing", "/page/js/main.js"):
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    assert client.get("/api/tasks").headers["cache-control"] == "no-store"


@pytest.mark.parametrize("path", ["/api/turn", "/api/turn/stream", "/api/import", "/api/tasks"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused_with_the_limit_named(client, path, chunked):
    body = b" " * (MAX_BYTES + 1)
    json = {"Content-Type": "application/json"}
    refused = client.post(path, content=iter([body]) if chunked else body, headers=json)
    assert ("content-length" not in refused.request.headers) is chunked
    assert refused.status_code == 413
    assert refused.json()["error"] == {"code": "too_large", "message": "A request can be 50 MB at most."}
