from browser.conftest import browser, lab  # noqa: F401

# A plugin that patches the test driver, so it must not be imported in the search for doctests.
collect_ignore = ["notebook_6.py"]
