"""What the stepper shows, and how it treats the keyboard and a screen reader, in JupyterLab."""

import numpy as np
import pytest
from driving import NOTEBOOK
from playwright.sync_api import expect
from samples import AWKWARD_LABELS, BOOK
from stepper_view import serious_faults, show

pytestmark = pytest.mark.browser

THIRTY = (
    "ds.points(np.random.default_rng(0).normal(size=(30, 2)), [f'Pupil {i}' for i in range(30)])"
)
SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll('*')]
    .filter(node => node.checkVisibility())
    .filter(node => [...node.childNodes].some(part => part.nodeType === 3 && part.data.trim()))
    .map(node => parseFloat(getComputedStyle(node).fontSize)))"""
BOOK_STEPPER = f"w = ds.Stepper(ds.distances({BOOK!r}), 'average')"


def links(view):
    return [shape for shape in view.shapes("dendrogram", "link") if len(shape) == 4]


@pytest.mark.parametrize(
    ("method", "heights"),
    [
        ("Single", ["2", "3", "4", "5"]),
        ("Ward", ["2", "3", "4.93", "11.8"]),
    ],
)
def test_the_panels_merge_in_step(tab, method, heights):
    view = show(tab, BOOK_STEPPER)
    view.choose_method(method)
    for step, rows in enumerate(["A B C D E", "AB C D E", "AB C DE", "AB CDE", "A B C D E"]):
        expect(view.status).to_contain_text(f"Step {step} of 4")
        assert view.rows() == rows.split()
        assert view.cells("next").all_text_contents() == heights[step : step + 1] * 2
        assert view.texts("dendrogram", "value") == heights[step : step + 1]
        assert len(links(view)) == step
        assert len(view.shapes("scatter", "hull") + view.shapes("scatter", "nest")) == step
        assert len(view.shapes("scatter", "next")) == (2 if step < 4 else 0)
        view.press("next")


def test_divisive_splits_in_the_same_panels(tab):
    view = show(tab, BOOK_STEPPER)
    view.choose_method("Divisive")
    for step, diameter in enumerate(["10", "5", "3", "2"]):
        assert view.cells("next").all_text_contents() == [diameter] * 2
        assert len(view.shapes("dendrogram", "trunk")) == step
        view.press("next")
    expect(view.narration).to_contain_text("Every item stands alone")


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_two_rows_slide_into_one_unless_motion_is_unwelcome(tab, motion):
    tab.page.emulate_media(reduced_motion=motion)
    view = show(tab, BOOK_STEPPER)
    slides = view.control("matrix").evaluate(
        """table => new Promise(done => {
            const report = () => done(table.getAnimations({subtree: true}).map(({effect}) =>
                [effect.pseudoElement, effect.target.dataset.below, effect.getTiming().duration]));
            new MutationObserver(report).observe(table, {subtree: true, childList: true});
            document.querySelector('.dendrostep-next').click();
        })"""
    )
    row_of_b = [number for part, number, _ in slides if part == "::after"]
    assert row_of_b == (["", "5", "9", "8"] if motion == "no-preference" else [])
    assert all(milliseconds < 250 for *_, milliseconds in slides)
    assert view.rows() == ["AB", "C", "D", "E"]


PANELS = "root => [...root.querySelectorAll('td, th, text')].map(node => node.textContent).sort()"


def wait_for_forecast(tab):
    while not tab.evaluate("bool(w._toolbar.forecasts)"):
        tab.page.wait_for_timeout(50)
    tab.settle()


def test_next_shows_its_step_before_the_kernel_answers(tab):
    view = show(tab, BOOK_STEPPER)
    wait_for_forecast(tab)
    status = view.root.evaluate(
        """root => {
            root.querySelector('.dendrostep-next').click();
            return root.querySelector('.dendrostep-status').textContent;
        }"""
    )
    assert status.startswith("Step 1 of 4")
    tab.settle()
    assert tab.evaluate("w.step") == 1 and view.rows() == ["AB", "C", "D", "E"]


def test_a_forecast_that_came_too_late_leaves_nothing_behind(tab):
    expected = show(tab, f"{BOOK_STEPPER}\nw.step = 4").root.evaluate(PANELS)
    view = show(tab, BOOK_STEPPER)
    wait_for_forecast(tab)
    # The toolbar's news is lost, so the browser keeps its forecast of step 1.
    tab.evaluate("setattr(w._toolbar, 'send_state', lambda key: None) or setattr(w, 'step', 4)")
    tab.evaluate("delattr(w._toolbar, 'send_state')")
    view.press("next")
    expect(view.status).to_contain_text("Step 4 of 4")
    assert view.root.evaluate(PANELS) == expected


def test_a_double_click_is_one_guess(tab):
    view = show(tab, BOOK_STEPPER.replace("'average'", "'average', predict=True"))
    spot = view.spot("matrix", 3, 4)
    tab.page.mouse.dblclick(*view.spot("matrix", 0, 1), delay=120)
    tab.settle()
    expect(view.narration).to_contain_text("Right.")
    expect(view.status).to_contain_text("Step 1 of 4")
    assert spot != view.spot("matrix", 3, 4)


def test_tab_reaches_everything_and_no_key_reaches_jupyter(tab):
    view = show(tab, BOOK_STEPPER.replace("'average'", "'average', step=2, cut=True"))
    notebook = f"{NOTEBOOK}.content.widgets.map(cell => cell.model.type + cell.model.id)"
    where = """() => document.activeElement.closest('.dendrostep-cut-line, .dendrostep-panel,'
        + '.dendrostep-about, .dendrostep-method, button, input').className"""
    cells, visited = tab.page.evaluate(notebook), []
    view.control("first").focus()
    for _ in range(16):
        visited.append(tab.page.evaluate(where))
        outline = tab.page.evaluate("getComputedStyle(document.activeElement).outlineStyle")
        view.keys("d", "d", "m", "a", "x", "ArrowDown")
        assert tab.page.evaluate(where) == visited[-1] and (outline == "solid" or len(visited) == 1)
        tab.page.keyboard.press("Tab")
        if "about" in visited[-1]:
            break
    assert tab.page.evaluate(notebook) == cells
    for name in ("slider", "method", "matrix", "scatter", "dendrogram", "cut-line", "gap", "about"):
        assert f"dendrostep-{name}" in " ".join(visited)


def test_escape_and_running_the_cell_are_still_jupyters(tab):
    view = show(tab, BOOK_STEPPER)
    view.control("next").press("Enter")
    expect(view.status).to_contain_text("Step 1 of 4")
    view.control("next").press("Control+Enter")
    expect(view.status).to_contain_text("Step 0 of 4")
    view.control("next").press("Escape")
    expect(view.control("next")).not_to_be_focused()


def test_focus_outlasts_the_control_that_had_it(tab):
    view = show(tab, "w = ds.Stepper([1, 2, 4], 'complete', step=1)")
    view.control("move").focus()
    view.keys("Enter", "Enter")
    expect(view.status).to_contain_text("Step 2 of 2")
    expect(view.root.locator(":focus")).to_have_count(1)
    view.cell(2, 1).focus()
    tab.evaluate("setattr(w, 'step', 1)")
    expect(view.control("matrix").locator(":focus")).to_have_count(1)


def test_play_runs_to_the_end_and_stops(tab):
    view = show(tab, "w = ds.Stepper([1, 2, 4], step=2)")
    view.control("play").click()
    expect(view.status).to_contain_text("Step 1 of 2")
    expect(view.status).to_contain_text("Step 2 of 2")
    expect(view.control("play")).to_have_accessible_name("Play")


def test_mashing_and_changing_method_during_play_ends_on_one_step(tab):
    view = show(tab, "w = ds.Stepper(np.random.default_rng(1).normal(size=(200, 2)))")
    play = view.control("play")
    play.click()
    mash = """() => {
        for (const name of 'next next back next last back first next next next'.split(' '))
            document.querySelector('.dendrostep-' + name).click();
    }"""
    for method in ["Single", "Divisive", "Average"]:
        tab.page.evaluate(mash)
        view.control("method").locator("select").select_option(label=method)
        tab.page.evaluate(mash)
    tab.settle()
    if play.get_attribute("aria-label") == "Pause":
        play.click()
    tab.settle()
    tab.settle()

    def drawn():
        slider = view.control("slider").input_value()
        panels = [
            [sorted(view.texts(name, "*")), view.shapes(name, "")]
            for name in ("scatter", "dendrogram")
        ]
        return panels, view.control("matrix").text_content(), view.narration.inner_text(), slider

    step, mashed = tab.evaluate("w.step"), drawn()
    view = show(tab, f"w = ds.Stepper(w.tree.data, 'average', step={step})")
    assert mashed == drawn()


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_axe_finds_nothing_serious_in_either_theme(tab, theme):
    tab.page.emulate_media(color_scheme=theme)
    expect(tab.page.locator("body")).to_have_attribute(
        "data-jp-theme-light", str(theme == "light").lower()
    )
    tab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    view = show(tab, f"w = ds.Stepper({THIRTY}, step=5)")
    ink = view.control("scatter").get_by_text("Points").evaluate("t => getComputedStyle(t).fill")
    assert ("255, 255, 255" in ink) == (theme == "dark")
    view.press("move", times=2)
    view.control("about").locator("summary").click()
    assert serious_faults(tab) == []
    tab.evaluate("[setattr(w, 'cut', True), setattr(w, 'edit', True), setattr(w, 'step', 11)]")
    tab.settle()
    assert serious_faults(tab) == []


@pytest.mark.parametrize(
    ("width", "height", "least"), [(820, 1100, 11), (1920, 1080, 13), (1280, 720, 11)]
)
def test_the_layout_follows_the_width_and_its_text_stays_legible(tab, width, height, least):
    view = show(tab, f"w = ds.Stepper({THIRTY}, step=5)")
    tab.resize(width, height)
    view.wait_for_layout()
    assert view.root.evaluate(SMALLEST_TEXT) >= least
    assert view.root.evaluate("root => root.scrollWidth <= root.clientWidth + 1")
    assert view.root.bounding_box()["height"] < height - 110 or width < 1000
    view = show(tab, "w = ds.Stepper(ds.datasets.products(), step=2)")
    assert view.root.evaluate(SMALLEST_TEXT) >= least
    assert view.root.bounding_box()["height"] < height - 130 or width < 1000


# Colab's widget manager gives Jupyter's ink the theme's colour, but leaves its paper white.
COLAB_DARK = """:root {
    --colab-primary-text-color: #d5d5d5; --colab-primary-surface-color: #383838;
    --jp-ui-font-color1: var(--colab-primary-text-color) !important;
}"""


@pytest.mark.parametrize(
    "widget", ["Stepper(data, step=2)", "Compare(data)", "Worksheet(data, 'single', keep=False)"]
)
def test_colabs_dark_theme_is_readable(tab, widget):
    sheet = tab.page.add_style_tag(content=COLAB_DARK)
    try:
        view = show(tab, f"data = ds.datasets.products()\nw = ds.{widget}")
        expect(view.root).to_have_css("background-color", "rgb(56, 56, 56)")
        expect(view.status).to_have_css("color", "rgb(213, 213, 213)")
        assert serious_faults(tab) == []
    finally:
        sheet.evaluate("sheet => sheet.remove()")


@pytest.mark.parametrize("scale", [False, True])
def test_nothing_moves_under_a_slow_drag_or_a_double_click(tab, scale):
    tab.resize(1280, 720)
    table = {"x": [1, 2, 1, 2, 9, 10, 9, 10, 5], "y": [1, 1, 2, 2, 1, 1, 2, 2, 7]}
    view = show(tab, f"w = ds.Stepper({table}, 'single', step=7, edit=True, scale={scale})")
    parts = [view.control(name) for name in ("matrix", "scatter", "dendrogram", "delete", "undo")]
    (x, y), (left, _), (right, top) = view.point(8), view.point(0), view.point(7)
    bottom, before = view.point(0)[1], [part.bounding_box() for part in parts]
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    goal = left + (right - left) * 7.6 / 9, bottom + (top - bottom) * 1.6
    for spot in np.linspace((x, y), goal, 9)[1:]:
        tab.page.mouse.move(*spot)
        tab.settle()
        assert [part.bounding_box() for part in parts] == before
    tab.page.mouse.up()
    tab.settle()
    assert tab.evaluate("w.points.iloc[8].tolist()") == pytest.approx([8.6, 2.6], abs=0.1)
    assert view.point(8) == pytest.approx(goal, abs=1.5)
    view.click(goal)
    box = view.control("delete").bounding_box()
    for _ in range(2):
        view.click((box["x"] + 10, box["y"] + 10))
    assert tab.evaluate("len(w.points)") == 8
    assert [part.bounding_box() for part in parts] == before


def test_distances_on_screen_are_true(tab):
    view = show(tab, "w = ds.Stepper(ds.points([[0, 0], [30, 0], [0, 40]]))")
    a, b, c = np.array(
        sorted((dot[0] for dot in view.shapes("scatter", "dot")), key=lambda p: (-p[1], p[0]))
    )
    assert np.hypot(*(b - a)) / np.hypot(*(c - a)) == pytest.approx(3 / 4, rel=0.01)


def test_labels_stay_text_and_inside_the_widget(tab):
    view = show(tab, f"w = ds.Stepper(ds.points([1, 2, 4, 8, 16, 32], labels={AWKWARD_LABELS}))")
    expect(view.narration).to_contain_text("$5 and $6")
    assert "$5 and $6" in view.rows()
    view.pick("scatter", 0)
    expect(view.narration).to_contain_text(AWKWARD_LABELS[0])
    for _ in range(4):
        view.press("next")
        assert view.root.locator("img, b, mjx-container").count() == 0
        assert view.root.evaluate("root => root.scrollWidth <= root.clientWidth + 1")
    assert tab.page.evaluate("window.hit") is None


def test_two_views_step_together_though_one_is_in_a_closed_tab(tab):
    tabs = "tabs = ipywidgets.Tab([ipywidgets.Label(), w])\ndisplay(ipywidgets.VBox([w, tabs]))"
    tab.run(f"globals().get('w') and w.close()\nimport ipywidgets\n{BOOK_STEPPER}\n{tabs}")
    tab.page.locator(".dendrostep-next").first.click()
    tab.evaluate("setattr(tabs, 'selected_index', 1)")
    tab.page.locator(".dendrostep-next").nth(1).click()
    expect(tab.page.locator(".dendrostep-status")).to_contain_text(["Step 2 of 4"] * 2)
    assert tab.evaluate("w.step") == 2
