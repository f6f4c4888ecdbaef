"""The course as a student meets it, in JupyterLab on a small laptop."""

import pytest
from dendrostep.course import copy_course
from driving import INSTALL_HINT, PATIENCE, launch_chromium, serving
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.browser


@pytest.fixture
def first_lesson(tmp_path):
    copy_course(tmp_path)
    with sync_playwright() as playwright, serving("jupyterlab", tmp_path) as lab:
        browser = launch_chromium(playwright) or pytest.skip(INSTALL_HINT)
        with lab.opened(browser, "01-merging.ipynb", 1280, 720) as tab:
            yield tab
        browser.close()


def test_next_is_on_the_first_screen_of_the_first_lesson(first_lesson):
    page = first_lesson.page
    for _ in range(4):
        first_lesson.command("notebook:run-cell-and-select-next")
    button = page.get_by_role("button", name="Next", exact=True)
    expect(button).to_be_in_viewport(ratio=1, timeout=PATIENCE)
    expect(page.get_by_role("heading", name="1. Merging")).to_be_in_viewport(ratio=1)
    button.click()
    expect(page.get_by_role("status").filter(has_text="Step 1 of 5")).to_be_attached()
