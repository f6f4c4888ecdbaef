"""A Stepper as the browser shows it: what is drawn, and real gestures on it."""

import re

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# bqplot follows a new size 300 ms late.
IS_STALE = """root => [...root.querySelectorAll('.plotarea_background')].some(area => {
    const box = area.closest('.bqplot').getBoundingClientRect();
    return ['width', 'height'].some(side => Math.abs(area.getAttribute(side) - box[side]) > 1);
})"""


def show(tab, code, kind=None):
    """Run code that leaves a widget in `w`, and wait until it is drawn."""
    tab.run(f"globals().get('w') and w.close()\n{code}\nw")
    view = (kind or StepperView)(tab)
    expect(view.root.locator(".dendrostep-panel").last.locator("text.label").first).to_be_attached()
    view.wait_for_layout()
    return view


def serious_faults(tab, selector=".dendrostep-root"):
    """What axe-core finds serious or critical in our widgets."""
    found = Axe().run(tab.page, context=selector).response["violations"]
    return [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


class StepperView:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.root = tab.page.locator(".dendrostep").first
        self.status = self.root.locator(".dendrostep-status")
        self.narration = self.root.locator(".dendrostep-narration")

    def wait_for_layout(self):
        """A widget at a new width is drawn twice."""
        self.tab.settle()
        if self.root.evaluate(IS_STALE):
            is_fresh = f"root => !({IS_STALE})(root)"
            self.page.wait_for_function(is_fresh, arg=self.root.element_handle())
            self.tab.settle()

    def control(self, name):
        return self.root.locator(f".dendrostep-{name}")

    def press(self, name, times=1):
        for _ in range(times):
            self.control(name).click()
        self.tab.settle()

    def choose_method(self, label):
        self.control("method").locator("select").select_option(label=label)
        self.tab.settle()

    def texts(self, panel, font):
        """The visible text in a font, or in its smaller and slanted kin too if it ends in *."""
        ending = "" if font.endswith("*") else ")"
        labels = f'text.label[style*="--font-{font.rstrip("*")}{ending}"]'
        return self.control(panel).locator(labels).all_text_contents()

    def shapes(self, panel, pen):
        """Each separate shape that pens starting with this name drew, as a list of points."""
        lines = self.control(panel).locator(f'path.line[style*="--pen-{pen}"]')
        paths = lines.evaluate_all("paths => paths.map(path => path.getAttribute('d'))")
        return [
            [
                tuple(map(float, point.split(",")))
                for point in re.findall(r"[-\d.e]+,[-\d.e]+", shape)
            ]
            for path in paths
            for shape in (path or "").split("M")[1:]
        ]

    def rows(self):
        """The names of the table's rows."""
        return self.control("matrix").locator("tbody th").all_text_contents()

    def cells(self, mark):
        """The table's cells with this mark."""
        return self.control("matrix").locator(f"td.ds-{mark}")

    def cell(self, row, column):
        return self.control("matrix").locator(f'[data-args="[{row},{column}]"]')

    def on_screen(self, panel, x, y):
        self.control(panel).scroll_into_view_if_needed()
        box = self.control(panel).bounding_box()
        scale = box["width"] / self.tab.evaluate(f"w._panels.{panel}.picture.width")
        return box["x"] + x * scale, box["y"] + y * scale

    def spot(self, panel, *nodes):
        if panel != "matrix":
            where = self.tab.evaluate(
                f"ds.ui.parts.panels.stops_in(w._panels.{panel}.picture)[{nodes}]"
            )
            return self.on_screen(panel, *where)
        self.cell(*nodes).scroll_into_view_if_needed()
        box = self.cell(*nodes).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def point(self, row):
        return self.on_screen(
            "scatter", *self.tab.evaluate(f"w._session.view.placement.pixels[{row}].tolist()")
        )

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.tab.settle()

    def pick(self, panel, *nodes):
        self.click(self.spot(panel, *nodes))

    def click(self, spot):
        self.page.mouse.click(*spot)
        self.tab.settle()

    def drag(self, start, end, steps=8):
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=steps)
        mouse.up()
        self.tab.settle()


class KeyboardView(StepperView):
    """The same gestures, with no mouse."""

    def press(self, name, times=1):
        self.control(name).focus()
        self.keys(*["Enter"] * times)

    def choose_method(self, label):
        self.control("method").locator("select").focus()
        self.keys(*label[:2])

    def focus(self, panel):
        self.control(panel).locator("[tabindex='0']").first.focus()

    def pick(self, panel, *nodes):
        self.focus(panel)
        if panel == "matrix":
            row, column = self.cell(*nodes).evaluate("c => [c.parentNode.rowIndex, c.cellIndex]")
            self.keys("End", *["ArrowUp"] * 8, *["ArrowDown"] * row, "Home")
            self.keys(*["ArrowRight"] * column, "Enter")
            return
        self.keys("Home")
        for _ in range(12):
            if self.tab.evaluate(f"w._panels.{panel}.cursor") == list(nodes):
                self.keys("Enter")
                return
            self.page.keyboard.press("ArrowRight")
            self.tab.settle(frames=0)
        raise AssertionError(f"The arrow keys never reach {nodes}.")


class TouchView(StepperView):
    """The same gestures with a finger, in a tab that was opened with `has_touch`."""

    def press(self, name, times=1):
        for _ in range(times):
            self.control(name).tap()
        self.tab.settle()

    def turn_to(self, label):
        self.root.get_by_role("radio", name=label).tap()

    def click(self, spot):
        self.page.touchscreen.tap(*spot)
        self.tab.settle()

    def drag(self, start, end, steps=8):
        device = self.page.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * steps]
        for kind, (x, y) in zip(kinds, np.linspace(start, end, steps + 1), strict=True):
            touch = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            device.send("Input.dispatchTouchEvent", touch)
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.tab.settle()
