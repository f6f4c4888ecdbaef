"""Compare, as a viewer meets it."""

import pytest
from playwright.sync_api import expect
from stepper_view import serious_faults, show

pytestmark = pytest.mark.browser

# The height that a text has on the screen, whatever has scaled it.
SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll("text, p, th, td, button")].map(
    (text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(
        text.getScreenCTM?.().a ?? 1, text.getScreenCTM?.().b ?? 0)))"""


def resize(tab, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.page.wait_for_timeout(500)
    tab.settle()


def test_the_count_is_set_by_mouse_and_by_key(tab):
    view = show(tab, "w = ds.Compare([0, 2, 5, 9, 100], ['single', 'complete'], k=1)")
    view.press("next")
    expect(view.status).to_have_text("2 clusters")
    view.press("disagree")
    expect(view.narration).to_contain_text("They give different clusters.")
    expect(view.control("agreement").locator("td")).to_have_text(
        f"{tab.evaluate('w.agreement.iloc[0, 1]'):.2f}"
    )
    view.control("slider").focus()
    view.keys("End", "ArrowLeft")
    expect(view.control("slider")).to_have_attribute("aria-valuetext", "4 clusters")
    view.keys("Tab", "Enter", "Space")
    expect(view.status).to_have_text("2 clusters")
    expect(view.control("back")).to_be_focused()
    view.keys("d", "d", "m")  # Jupyter's shortcuts to delete the cell, and to make it Markdown
    expect(view.status).to_be_visible()
    assert tab.evaluate("w.k") == 2


def test_the_columns_follow_the_width(tab):
    view = show(tab, "w = ds.Compare(ds.datasets.rings(), k=2)")
    for width, height, wraps in [(1920, 1080, False), (1024, 1180, True), (1280, 720, False)]:
        resize(tab, width, height)
        boxes = [column.bounding_box() for column in view.control("column").all()]
        root = view.root.bounding_box()
        assert (len({box["y"] for box in boxes}) > 1) == wraps
        right = max(box["x"] + box["width"] for box in boxes)
        assert root["x"] + 0.9 * root["width"] < right <= root["x"] + root["width"]
        assert view.root.evaluate(SMALLEST_TEXT) >= 11


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_axe_finds_nothing_serious_in_compare(tab, theme):
    tab.page.emulate_media(color_scheme=theme)
    expect(tab.page.locator("body")).to_have_attribute(
        "data-jp-theme-light", str(theme == "light").lower()
    )
    tab.wait_for_kernel()
    show(tab, "w = ds.Compare(ds.datasets.products(), k=2)")
    assert serious_faults(tab, ".dendrostep-compare") == []
