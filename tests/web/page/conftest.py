import os
import re
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """One a file: while it is open, Playwright holds the event loop that async tests need."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, url):
    """Opens the page. A console error or an uncaught exception fails the test unless it is expected.

    Taking `url` closes the pages before its server stops.
    """
    contexts, problems = [], []

    def visit(url, *, expected="(?!)", **options):
        origin = url.partition("/#")[0]
        defaults = {"locale": "en-US", "timezone_id": "UTC", "reduced_motion": "reduce"}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.on(
            "console", lambda m: m.type != "error" or re.search(expected, m.text) or problems.append(m)
        )
        context.on("weberror", lambda error: problems.append(error.error))
        context.on(
            "request", lambda r: r.url.startswith((origin, "blob:", "data:")) or problems.append(r.url)
        )
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert problems == []
