import os
from importlib.util import find_spec

import pytest

from tests.browser import chromium


@pytest.fixture(scope="module")
def browser():
    if not (chromium.executable() and find_spec("playwright")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("These tests need playwright, and chromium on PATH.")
    with chromium.launched() as running:
        yield running


@pytest.fixture
def page(browser):
    """Fails the test if anything but a file is asked for."""
    page, remote = browser.new_page(offline=True), []
    page.on("request", lambda sent: sent.url.startswith("file:") or remote.append(sent.url))
    yield page
    page.close()
    assert remote == []
