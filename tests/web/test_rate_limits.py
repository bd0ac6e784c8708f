from contextlib import contextmanager

import pytest

from daydraft import DaydraftError
from daydraft.web.access import Access
from daydraft.web.rate_limits import read_limits
from tests.support.endpoint import Endpoint
from tests.support.web import ClockedPlanner, bearer, client_of


@pytest.fixture
def limited(monkeypatch):
    @contextmanager
    def serve(limits, require_tokens=True):
        monkeypatch.setenv("DAYDRAFT_RATE_LIMITS", limits)
        with ClockedPlanner() as planner, client_of(planner, Access(require_tokens)) as client:
            yield client

    return serve


def test_each_user_has_a_limit_of_their_own(limited, token_of):
    busy, other = token_of("busy"), token_of("other")
    with limited("requests=3") as client:
        answers = [client.get("/api/tasks", headers=busy) for _ in range(4)]
        assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
        assert 1 <= int(answers[-1].headers["Retry-After"]) <= 60
        assert answers[-1].json()["error"]["code"] == "rate_limited"
        assert client.get("/api/tasks", headers=other).status_code == 200


def test_turns_that_need_no_model_go_on_when_its_limit_is_reached(limited, token_of, monkeypatch):
    own = token_of("busy")
    with Endpoint() as endpoint, endpoint.use(monkeypatch) and limited("model_turns=1") as client:
        assert client.post("/api/turn", json={}, headers=own).status_code == 200
        calls = len(endpoint.requests)
        for path in ("/api/turn", "/api/turn/stream"):
            refused = client.post(path, json={"planning_brief": {"raw_text": "buy stamps"}}, headers=own)
            assert (refused.status_code, "Retry-After" in refused.headers) == (429, True)
        assert len(endpoint.requests) == calls
        assert client.post("/api/turn", json={"action": "show"}, headers=own).status_code == 200


def test_failed_tokens_are_limited_and_a_valid_one_still_passes(limited, token_of):
    with limited("failed_tokens=2") as client:
        assert [client.get("/api/tasks", headers=bearer("wrong")).status_code for _ in "123"] == [
            401,
            401,
            429,
        ]
        assert client.get("/api/tasks", headers=token_of("other")).status_code == 200


def test_without_tokens_there_is_no_limit(limited):
    with limited("requests=1", require_tokens=False) as client:
        assert [client.get("/api/tasks").status_code for _ in "12"] == [200, 200]


@pytest.mark.parametrize("setting", ["request=5", "requests=many", "600"])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(DaydraftError, match=setting):
        read_limits(setting)
