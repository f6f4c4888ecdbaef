import os

import pytest
from driving import INSTALL_HINT
from playwright.sync_api import sync_playwright
from web.hosting import launch


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        if chromium is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(INSTALL_HINT)
        yield chromium
        chromium.close()
