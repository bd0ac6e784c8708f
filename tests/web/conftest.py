import os
import shutil

import pytest

from daydraft.store import tokens
from daydraft.web.access import Access
from tests.support.web import ClockedPlanner, bearer, client_of, serving


@pytest.fixture
def planner(private_environment):
    with ClockedPlanner() as planner:
        yield planner


@pytest.fixture
def client(planner):
    """One user on loopback, in UTC whatever the machine's zone."""
    with client_of(planner) as client:
        client.patch("/api/settings", json={"timezone": "UTC"})
        yield client


@pytest.fixture
def guarded(planner):
    with client_of(planner, Access(require_tokens=True)) as client:
        yield client


@pytest.fixture
def token_of(planner):
    return lambda user: bearer(tokens.create(planner.store, user)[1])


@pytest.fixture
def url(planner):
    with serving(planner) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()
