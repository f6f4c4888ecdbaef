"""Compare, and a saved page, as a viewer meets them."""

import dendrostep as ds
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from stepper_view import show

pytestmark = pytest.mark.browser

# The height that a text has on the screen, whatever has scaled it.
SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll("text, p, th, td, button")].map(
    (text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(
        text.getScreenCTM?.().a ?? 1, text.getScreenCTM?.().b ?? 0)))"""


def serious_faults(page, context=None):
    found = Axe().run(page, context).response["violations"]
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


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
    for width, height, wraps in [(1920, 1080, False), (820, 1180, True), (1280, 720, False)]:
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
    assert serious_faults(tab.page, ".dendrostep-compare") == []


@pytest.mark.parametrize(("theme", "width"), [("dark", 1280), ("light", 700)])
def test_a_saved_page_steps_through_the_moves(browser, tmp_path, theme, width):
    w = ds.Stepper(ds.datasets.products(), "divisive")
    w.save(tmp_path / "steps.html")
    w.close()
    page = browser.new_page(viewport={"width": width, "height": 720}, color_scheme=theme)
    page.goto((tmp_path / "steps.html").as_uri())
    page.keyboard.press("PageDown")
    expect(page.locator(".dendrostep-status")).to_contain_text("Step 0 of 5")
    expect(page.locator("#now")).to_contain_text("splinter")
    assert page.locator("body").evaluate(SMALLEST_TEXT) >= 11
    assert serious_faults(page) == []
    page.keyboard.press("End")
    expect(page.locator(".dendrostep-scatter .font-badge")).to_have_text(list("12345"))
    page.close()


def test_a_long_page_is_compressed_and_still_steps(browser, tmp_path):
    w = ds.Stepper(ds.datasets.customers(), "ward", scale=True)
    w.save(tmp_path / "steps.html")
    w.close()
    assert (tmp_path / "steps.html").stat().st_size < 1_000_000
    page = browser.new_page()
    page.goto((tmp_path / "steps.html").as_uri())
    expect(page.locator(".dendrostep-status")).to_contain_text("Step 0 of 199")
    page.keyboard.press("End")
    expect(page.locator("#now")).to_have_text("One cluster holds everything.")
    page.close()
