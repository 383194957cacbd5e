"""One Chromium for each module's tests. Its windows are as narrow as a phone."""

import shutil

import pytest
from participants import QUIET, WATCH_WIDTH
from playwright.sync_api import expect, sync_playwright
from projects import require

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def new_browser(chromium):
    """Makes a browser with no storage. A script's error or a cut-off screen fails the test."""
    made, troubles = [], set()

    def make(offline=True):
        context = chromium.new_context(offline=offline, viewport={"width": 390, "height": 844})
        context.set_default_timeout(60_000)
        context.add_init_script(WATCH_WIDTH)
        context.on("weberror", lambda event: troubles.add(str(event.error)))
        context.on("console", lambda line: "Off the" in line.text and troubles.add(line.text))
        made.append(context)
        return context

    yield make
    for context in made:
        context.close()
    assert not troubles


@pytest.fixture
def context(new_browser):
    return new_browser()
