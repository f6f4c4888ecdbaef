from browser.conftest import browser, lab  # noqa: F401
