"""A stepper's page and a comparison's, in Chromium with no kernel."""

import random
from functools import cache

import dendrostep as ds
import pytest
from dendrostep.scene.sizes import GAP, Size, arrange
from playwright.sync_api import expect
from samples import AWKWARD_LABELS, awkwardly_labelled, blobs, book
from saved_page import Twins, opened, status
from stepper_view import serious_faults

pytestmark = pytest.mark.browser

WIDGETS = {
    "products": lambda: ds.Stepper(ds.datasets.products(), "single"),
    "similarities": lambda: ds.Stepper(ds.similarities("0.9\n0.1 0.7\n0.65 0.6 0.4"), step=1),
    "ties": lambda: ds.Stepper([1, 2, 3, 4], "complete"),
    # As points, these have three more methods, and more tied trees than a page has room for.
    "tied splits": lambda: ds.Stepper(ds.similarities("0.75\n0.5 0.75\n0.25 0.5 0.75"), "divisive"),
    "thirty": lambda: ds.Stepper(blobs(30), "average"),
    "awkward": lambda: ds.Stepper(awkwardly_labelled()),
    "compare": lambda: ds.Compare(blobs(16), k=3),
}
PHONE = {"width": 390, "height": 664, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    @cache
    def save(name):
        WIDGETS[name]().save(path := tmp_path_factory.mktemp("pages") / "page.html")
        return path

    return save


def twins_of(page, w, seed):
    """The widget gets a window in which its panels are the size of the page's."""
    w._size = Size(sum(size.width + GAP for size in arrange(w.tree).panels.values()) - GAP, 564)
    w._draw()
    panels = w._panels
    canvases = {"scatter": panels.scatter, "dendrogram": panels.dendrogram}
    return Twins(page, random.Random(seed), [w._toolbar, panels.matrix, w._footer], canvases)


def choose_method(twins):
    select = twins.page.get_by_label("Method")
    label = twins.chance.choice(select.locator("option:not(:checked)").all_text_contents())
    select.select_option(label=label)
    twins.tell_widget("method", label)


@pytest.mark.parametrize(
    ("name", "seed"),
    [("products", 0), ("products", 1), ("similarities", 2), ("ties", 3), ("tied splits", 4)],
)
def test_the_page_says_what_the_stepper_says(browser, saved, name, seed):
    w = WIDGETS[name]()
    with opened(browser, saved(name)) as page:
        twins = twins_of(page, w, seed)
        gestures = {
            lambda: twins.click_any(".dendrostep-toolbar button:visible:not(.dendrostep-play)"): 3,
            lambda: twins.click_any(".dendrostep-offers button"): 4,
            lambda: twins.click_any(".dendrostep-matrix [data-action=pick]"): 4,
            lambda: twins.slide(range(len(w.tree.data))): 1,
            twins.click_picture: 4,
            # The widget remembers each method's ties, and the page only those of the one on show.
            lambda: choose_method(twins): "tie" not in name,
        }
        for _ in range(120):
            twins.chance.choices([*gestures], [*gestures.values()])[0]()
            focus = w._session.focus
            twins.check(*["marks"] * (len(focus.selected) == 2 and bool(focus.cut or focus.moves)))


def test_the_page_says_what_compare_says(browser, saved):
    c = WIDGETS["compare"]()
    with opened(browser, saved("compare")) as page:
        twins = Twins(page, random.Random(0), [c._toolbar, c._footer])
        for turn in range(30):
            twins.check()
            twins.click_any("button") if turn % 4 else twins.slide(range(1, 17))
        assert page.get_by_role("img").count() == 5


def test_the_six_products_come_to_under_a_megabyte(saved):
    assert saved("products").stat().st_size < 1_000_000


def test_the_keys_reach_every_panel(browser, saved):
    w = WIDGETS["products"]()
    with opened(browser, saved("products")) as page:
        twins = twins_of(page, w, 0)
        for key, action in [("PageDown", "next"), ("ArrowRight", "next"), ("ArrowLeft", "back")]:
            page.keyboard.press(key)
            twins.tell_widget(action)
            twins.check()
        for name, canvas in twins.canvases.items():
            page.locator(f".dendrostep-{name} [role=application]").focus()
            keys = [
                "Home",
                "End",
                "ArrowLeft",
                "ArrowRight",
                "ArrowUp",
                "PageDown",
                "Enter",
                "Enter",
            ]
            for key in twins.chance.choices(keys, k=20):
                page.keyboard.press(key)
                canvas.overlay.actions["key"](key)
                twins.check()
        for name in ("next", "back"):  # to let go of what was chosen
            page.click(f".dendrostep-{name}")
        page.locator(".dendrostep-matrix [tabindex='0']").focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        assert "d(Phone+Wallet, Book) = min(" in status(page)


def test_the_cut_line_follows_a_drag_and_the_keys(browser, saved):
    w = WIDGETS["products"]()
    w.cut = True
    with opened(browser, saved("products")) as page:
        twins_of(page, w, 0)
        page.get_by_role("button", name="Cut").click()
        box, counts = page.locator(".dendrostep-dendrogram").bounding_box(), set()
        page.mouse.move(box["x"] + 200, box["y"] + 1)
        page.mouse.down()
        for y in range(8, int(box["height"]), 11):
            page.mouse.move(box["x"] + 200, round(box["y"]) + y)
            share = (round(box["y"]) + y - box["y"]) / box["height"]
            w._panels.dendrogram.overlay.actions["drag"](0.5, 0, 0.5, share, False)
            expect(page.locator(".dendrostep-status")).to_contain_text(f"Step {w.step} ")
            counts.add(w.step)
        page.mouse.up()
        assert len(counts) >= 4
        page.get_by_role("slider", name="Cut line").press("ArrowUp")
        assert "This cut leaves 5 clusters" in status(page)


def test_play_runs_to_the_end(browser, saved):
    with opened(browser, saved("similarities")) as page:
        page.get_by_role("button", name="Play").click()
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        expect(page.get_by_role("status")).to_contain_text("Step 3 of 3")
        expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_page_keeps_to_the_steps_and_the_panel_asked_for(browser, tmp_path):
    ds.Stepper(book(), "single").save(tmp_path / "a.html", steps=[1, 3], panel="dendrogram")
    with opened(browser, tmp_path / "a.html") as page:
        seen = [status(page)[:6]]
        for name in ["next", "next", "back", "back", "last"]:
            page.click(f".dendrostep-{name}")
            seen.append(status(page)[:6])
        assert seen == [f"Step {step}" for step in (1, 3, 3, 1, 1, 3)]
        assert page.locator(".dendrostep-panel").count() == 1


def test_what_is_left_out_says_so(browser, saved):
    with opened(browser, saved("thirty")) as page:
        page.locator(".dendrostep-heat-map").click()
        assert "leaves that out" in status(page)
        page.locator("td.ds-next").first.click()
        assert " = √(" in status(page) and "leaves that out" not in status(page)


@pytest.mark.parametrize("name", ["products", "thirty", "compare"])
@pytest.mark.parametrize("size", [(390, 664), (844, 340), (768, 1024), (1280, 600), (1920, 1080)])
def test_next_a_panel_and_the_narration_are_in_view_together(browser, saved, name, size):
    with opened(browser, saved(name), *size) as page:
        page.click(".dendrostep-next")
        expect(page.locator(".dendrostep-next")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("status")).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".dendrostep-panel").first).to_be_in_viewport(ratio=0.9)
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        box = page.locator(".dendrostep-root").bounding_box()
        assert max(box["width"] / size[0], box["height"] / size[1]) > 0.9


def test_a_finger_can_predict(browser, saved):
    with opened(browser, saved("products"), **PHONE) as page:
        page.get_by_role("button", name="Predict").tap()
        page.locator('td[data-args="[0,5]"]').tap()
        assert "Try again" in status(page)
        page.get_by_label("Points", exact=True).tap()
        expect(page.locator(".dendrostep-scatter")).to_be_visible()
        expect(page.locator(".dendrostep-matrix")).to_be_hidden()


@pytest.mark.parametrize("name", ["products", "compare"])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_both_themes_pass_axe(browser, saved, name, theme):
    with opened(browser, saved(name), color_scheme=theme) as page:
        page.page = page
        paper = page.locator("main").evaluate("e => getComputedStyle(e).backgroundColor")
        assert (paper == "rgb(255, 255, 255)") == (theme == "light")
        assert serious_faults(page) == []


def test_without_scripts_it_shows_the_first_step_and_a_hint(browser, saved):
    with opened(browser, saved("products"), java_script_enabled=False) as page:
        expect(page.get_by_text("Trust HTML")).to_be_visible()
        expect(page.locator(".dendrostep-dendrogram text", has_text="Rug")).to_be_visible()
        assert status(page).startswith("Step 0 of 5")


def test_jupyterlabs_file_browser_shows_the_first_step_and_then_the_widget(browser, lab, saved):
    (lab.folder / "saved.html").write_bytes(saved("products").read_bytes())
    with lab.opened(browser, lab.write("")) as tab:
        tab.page.locator(".jp-DirListing-item", has_text="saved.html").dblclick()
        inside = tab.page.frame_locator(".jp-HTMLViewer iframe")
        expect(inside.get_by_text("press Trust HTML")).to_be_visible()
        expect(inside.get_by_role("status")).to_contain_text("Step 0 of 5")
        tab.page.get_by_role("button", name="Trust HTML").click()
        inside.get_by_role("button", name="Next").click()
        expect(inside.get_by_role("status")).to_contain_text("Step 1 of 5")


def test_a_frame_is_told_the_height(browser, saved):
    host = saved("products").with_name("host.html")
    listen = "onmessage = ({ data }) => (frame.style.height = data.dendrostepHeight + 'px')"
    host.write_text(f"<script>{listen}</script><iframe id=frame width=100% src=page.html></iframe>")
    with opened(browser, host) as page:
        inside = page.frame_locator("iframe")
        inside.get_by_role("button", name="Next").click()
        expect(inside.locator(".dendrostep-about")).to_be_in_viewport(ratio=1)


def test_labels_stay_text(browser, saved):
    with opened(browser, saved("awkward")) as page:
        assert page.get_by_role("rowheader", name=AWKWARD_LABELS[1]).count() == 1
        page.locator(".dendrostep-scatter [role=application]").focus()
        for key in ["Home", *["ArrowRight", "Enter"] * 5]:
            page.keyboard.press(key)
        for _ in range(6):
            assert page.locator("img, b").count() == 0
            page.click(".dendrostep-next")
        assert page.evaluate("window.hit") is None


def test_a_close_up_fills_a_phone(browser, saved):
    with opened(browser, saved("thirty"), **PHONE) as page:
        cell = page.locator(".dendrostep-matrix tbody td").last
        expect(cell).to_be_in_viewport(ratio=0.99)
        assert cell.evaluate("cell => parseFloat(getComputedStyle(cell).fontSize)") > 10
