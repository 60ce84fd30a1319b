import shutil
from functools import cache

import pytest

from tests.explorer.sites import Site
from tests.support import program

PATIENCE = 60_000
"""Milliseconds. Only a test that fails waits so long."""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`site("smoke")` or `site("risk")`: a package with its baselines' scores and its pages."""
    return cache(lambda name, size=None: Site(name, tmp_path_factory.mktemp(name), size))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium-browser") or program("chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(browser):
    """A page that fails its test on any console message, error, dialog or request."""
    problems = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.is_navigation_request() or problems.append(sent.url))
        yield page
    assert problems == []
