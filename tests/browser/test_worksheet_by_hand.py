"""The worksheet in JupyterLab, by mouse and by keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from driving import serving
from playwright.sync_api import expect
from stepper_view import show

pytestmark = pytest.mark.browser

LINE = "[0, 2, 5, 11]"
DOZEN = "np.arange(12.0) ** 2 / 7, 'average', labels=[f'Station {n} east' for n in range(12)]"


def type_cells(view, *texts):
    for text in texts:
        view.page.keyboard.type(text)
        view.keys("Enter")


def axe_faults(view):
    found = Axe().run(view.page, context=".dendrostep-worksheet").response["violations"]
    return [(fault["id"], [node["html"] for node in fault["nodes"]]) for fault in found]


def test_a_whole_problem_by_keyboard(tab):
    view = show(tab, f"w = ds.Worksheet({LINE}, 'average', keep=False)")
    view.control("another").focus()
    view.keys("Tab", "ArrowRight", "Enter")
    expect(view.control("matrix").get_by_label("AB to C")).to_be_focused()
    links = [shape for shape in view.shapes("dendrogram", "link") if len(shape) == 4]
    assert len(links) == 1 and view.shapes("scatter", "hull")
    type_cells(view, "4", "20/2")
    assert view.rows() == ["AB", "C", "D"]
    view.keys("ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "Home", "ArrowRight", "ArrowRight")
    view.keys("Enter")
    type_cells(view, "8")
    expect(view.narration).to_contain_text("AB has two members")
    view.keys("Control+a", "d", "d", "Enter")  # which must not delete the notebook's cell
    expect(view.control("matrix").get_by_label("ABC to D")).to_have_value("dd")
    view.keys("Control+a")
    type_cells(view, "8,67")
    view.keys("ArrowUp", "ArrowUp", "ArrowDown", "End", "Enter")
    expect(view.narration).to_contain_text("Finished: 5 of 6")
    expect(view.control("summary")).to_contain_text("Averaging averages (in step 2)")
    view.keys("Tab", "Tab", "Tab", "Enter")  # past the two pictures
    expect(view.status).to_have_text("Merge 1 of 3")
    assert view.root.evaluate("root => root.contains(document.activeElement)")


def test_enter_on_a_wrong_cell_comes_back_to_it(tab):
    view = show(tab, f"w = ds.Worksheet({LINE}, 'single', keep=False)")
    view.click(view.spot("matrix", 0, 1))
    type_cells(view, "5")
    expect(view.control("matrix").get_by_label("AB to C")).to_be_focused()
    type_cells(view, "3", "9")
    assert tab.evaluate("w.step") == 1


def test_a_wrong_entry_in_the_last_box_is_typed_over(tab):
    view = show(tab, f"w = ds.Worksheet({LINE}, 'single', keep=False)")
    view.click(view.spot("matrix", 0, 1))
    type_cells(view, "3", "17", "9")
    assert tab.evaluate("[w.step, len(w.mistakes)]") == [1, 1]


def test_a_pair_chosen_in_the_scatter_is_followed_by_typing(tab):
    view = show(tab, f"w = ds.Worksheet({LINE}, 'single', keep=False)")
    for item in (0, 1):
        view.click(view.spot("scatter", item))
    type_cells(view, "3", "9")
    assert tab.evaluate("w.step") == 1


def test_a_double_click_on_start_again_clears_nothing(tab):
    view = show(tab, f"w = ds.Worksheet({LINE}, 'single', keep=False)")
    view.click(view.spot("matrix", 0, 1))
    view.control("again").dblclick()
    view.press("keep")
    expect(view.control("matrix").get_by_label("AB to C")).to_be_visible()


def test_the_reply_comes_into_view_with_the_table(tab):
    view = show(tab, f"print('\\n' * 40)\nw = ds.Worksheet({LINE}, 'single', keep=False)")
    view.control("another").focus()
    view.control("another").evaluate("button => button.scrollIntoView({block: 'end'})")
    view.keys("Tab", "ArrowRight", "ArrowRight", "Enter")
    expect(view.control("reply")).to_be_in_viewport()


def test_by_touch_on_a_phone(browser, tmp_path):
    with (
        serving("notebook", tmp_path) as server,
        server.opened(browser, server.write(""), 390, 844, has_touch=True) as tab,
    ):
        code = (
            "import dendrostep as ds\nw = ds.Worksheet([0, 2, 5, 11, 20, 40], 'single', keep=False)"
        )
        view = show(tab, code)
        view.root.get_by_role("radio").nth(1).tap()
        for item in (0, 3, 0, 1):
            tab.page.touchscreen.tap(*view.spot("scatter", item))
            tab.settle()
        expect(view.control("matrix").get_by_label("AB to C")).to_be_focused()
        type_cells(view, "3", "9", "18", "40")
        for part in (view.control("matrix").get_by_label("AB to F"), view.control("reply")):
            expect(part).to_be_in_viewport(ratio=0.99)
        expect(view.control("reply")).to_contain_text("complete linkage")


def test_splitting_by_mouse_with_hints(tab):
    view = show(tab, "w = ds.Worksheet([0, 7, 10, 12, 18, 19], 'divisive', keep=False)")
    view.cell(0, 5).click()
    view.control("matrix").locator("tbody th", has_text="A").click()
    view.press("hint", times=3)
    expect(view.narration).to_contain_text("B: (3 + 5 + 11 + 12) / 4 − 7 = 0.75")
    view.click(view.spot("scatter", 1))
    assert view.shapes("dendrogram", "trunk") == []
    view.press("stop")
    expect(view.narration).to_contain_text("ABCDEF split into AB and CDEF at 19.")
    assert len(view.shapes("dendrogram", "trunk")) == 1
    assert view.root.evaluate("root => root.contains(document.activeElement)")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing(tab, theme):
    tab.page.emulate_media(color_scheme=theme)
    expect(tab.page.locator("body")).to_have_attribute(
        "data-jp-theme-light", str(theme == "light").lower()
    )
    tab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    view = show(tab, f"w = ds.Worksheet({LINE}, 'ward', keep=False)")
    tab.evaluate("[w.choose('A', 'B'), w.enter('C', 4.62), w.enter('D', 3), w.hint()]")
    tab.settle()
    assert axe_faults(view) == []
    view = show(tab, f"w = ds.Worksheet({LINE}, 'divisive', keep=False)")
    tab.evaluate("[w.choose('A', 'D'), w.move('D')]")
    tab.settle()
    assert axe_faults(view) == []


def test_a_dozen_named_items_fit_with_the_reply_near_the_table(tab):
    view = show(tab, f"w = ds.Worksheet({DOZEN}, keep=False)")
    view.click(view.spot("matrix", 0, 1))
    panel, footer = (view.control(name).bounding_box() for name in ("matrix", "footer"))
    table = view.control("matrix").locator("table").bounding_box()
    assert view.control("matrix").locator("input").count() == 10
    assert table["x"] + table["width"] <= panel["x"] + panel["width"] + 1
    assert 0 <= footer["y"] - panel["y"] - panel["height"] < 20


def test_work_survives_a_kernel_restart(tab):
    code = f"import dendrostep as ds\nw = ds.Worksheet({LINE}, 'complete')"
    view = show(tab, code)
    view.click(view.spot("matrix", 0, 1))
    type_cells(view, "5", "9")
    before = tab.evaluate("__import__('os').getpid()")
    tab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    tab.wait_for_kernel()
    view = show(tab, code)
    assert tab.evaluate("__import__('os').getpid()") != before
    expect(view.narration).to_contain_text("This is where you left off.")
    expect(view.cells("right")).to_have_text("5")
    expect(view.control("matrix").get_by_label("AB to D")).to_have_value("9")
    # Jupyter's complaint about a message from the view whose kernel has gone.
    tab.errors[:] = [error for error in tab.errors if error != "Cannot send"]
