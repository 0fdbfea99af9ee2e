import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import chromium, find_chromium, serve

TIMEOUT_MS = 1000 * int(os.environ.get("LSTT_BROWSER_SECONDS", "90"))
expect.set_options(timeout=TIMEOUT_MS)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        stop = pytest.fail if os.environ.get("LSTT_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("Browser tests need Chromium on PATH.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """visit("/learn") opens the app in a fresh browser profile. Keywords go to `new_context`.

    The test fails if a page throws, shows a traceback, or asks another host for anything.
    """
    contexts, faults = [], []

    def visit_(path="/", *, url=None, size=(1366, 768), **options):
        url = url or request.getfixturevalue("server").url
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)

        def watch(asked):
            if asked.url.startswith("http") and not asked.url.startswith(f"{url}/"):
                faults.append(f"A request left the app: {asked.url}")

        context.on("request", watch)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"JavaScript error: {error}"))
        page.goto(url + path)
        return page

    yield visit_
    for context in contexts:
        for page in context.pages:
            faults += page.get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults
