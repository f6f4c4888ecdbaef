"""Click-to-paint in JupyterLab and Chromium, beside `interact` redrawing with matplotlib.

Run `python benchmarks/widget.py [--items 6 30] [--tied 2000] [--method ward]` on an idle machine.
"""

import argparse
import compileall
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from driving import INSTALL_HINT, NOTEBOOK, launch_chromium, serving  # noqa: E402
from stepper_view import StepperView  # noqa: E402

CLICKS = 11
TARGETS = "Targets: a step 5x as fast, first paint under 200 ms, and 1,300 ms in a new kernel."

SET_UP = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np, dendrostep as ds
from matplotlib.collections import LineCollection
from scipy.cluster.hierarchy import dendrogram

def blobs(n):
    random = np.random.default_rng(n)
    return random.normal(size=(n, 2)) + 4 * random.normal(size=(5, 2))[random.integers(5, size=n)]

def tied(n):
    return np.random.default_rng(n).integers(0, 2, (n, 10)).astype(float)

def stepping(slider, *rest):
    back, forth = ipywidgets.Button(), ipywidgets.Button()
    def move(button):
        slider.value += 1 if button is forth else -1
    back.add_class("dendrostep-back").on_click(move)
    forth.add_class("dendrostep-next").on_click(move)
    return ipywidgets.VBox([ipywidgets.HBox([back, forth]), *rest]).add_class("dendrostep")

def nothing():
    slider = ipywidgets.IntSlider()
    return stepping(slider, slider)

def redrawn(xy, method, steps):
    # All the numbers are ready beforehand, so that only drawing is timed.
    tree = ds.cluster(xy, method)
    ready = {s: (tree.step(s).matrix.to_numpy(), tree.cut(k=tree.state(s).k)) for s in steps}
    shape = dendrogram(tree.to_scipy(), no_plot=True)
    links = np.dstack([shape["icoord"], shape["dcoord"]])
    links = links[links[:, 1, 1].argsort()]

    def draw(step):
        _, (left, middle, right) = plt.subplots(1, 3, figsize=(11, 3.6))
        left.imshow(ready[step][0])
        middle.scatter(*xy.T[:2], c=ready[step][1] % 10, cmap="tab10")
        right.add_collection(LineCollection(links[:step]))
        right.set(xlim=(0, 10 * len(xy)), ylim=(0, links[:, 1, 1].max()))
        plt.show()

    slider = ipywidgets.IntSlider(steps[0], steps[0], steps[-1])
    return stepping(slider, ipywidgets.interactive(draw, step=slider))
"""

# From `act` to the end of the frame that paints the last change to the widget.
TIME_TO_PAINT = """async (act) => {
    const area = document.querySelector('.dendrostep');
    let painted = null, changed = null;
    const note = () => {
        changed = performance.now();
        const channel = new MessageChannel();
        channel.port1.onmessage = () => { painted = performance.now(); };
        // A resize observer fires in this very frame, even if the change came in its first half.
        const frame = new ResizeObserver(() => {
            frame.disconnect();
            channel.port2.postMessage(0);
        });
        frame.observe(document.body);
    };
    const observer = new MutationObserver(note);
    observer.observe(area, {subtree: true, childList: true, attributes: true, characterData: true});
    area.addEventListener('load', note, true);
    const start = performance.now();
    eval(act);
    do {
        await new Promise(done => setTimeout(done, 50));
        if (performance.now() - start > 20000) throw Error(`Nothing came of ${act}`);
    } while (!painted || performance.now() - changed < 200 || KERNEL.status === 'busy');
    observer.disconnect();
    area.removeEventListener('load', note, true);
    return painted - start;
}""".replace("KERNEL", f"{NOTEBOOK}.sessionContext.session.kernel")

# bqplot lays each figure out again 300 ms after it appears, which changes nothing on screen.
TIME_TO_APPEAR = """async (code) => {
    NOTEBOOK.content.activeCell.model.sharedModel.setSource(code);
    const old = document.querySelector('.dendrostep'), start = performance.now();
    jupyterapp.commands.execute('notebook:run-cell');
    const drawn = () => [...document.querySelectorAll('.dendrostep-panel')]
        .filter(panel => !old?.contains(panel) && panel.querySelector('path.line[d^=M], td'));
    while (drawn().length < 3) {
        await new Promise(requestAnimationFrame);
        if (performance.now() - start > 20000) throw Error(`Nothing came of ${code}`);
    }
    await new Promise(done => setTimeout(done));
    return performance.now() - start;
}""".replace("NOTEBOOK", NOTEBOOK)


def time_clicks(tab, steps):
    """Forwards through the steps, and back again if they run out."""
    tab.page.locator(".dendrostep-next").wait_for()
    tab.page.wait_for_timeout(1300)
    names = (["next"] * (len(steps) - 1) + ["back"] * (len(steps) - 1)) * CLICKS
    acts = [f"document.querySelector('.dendrostep-{name}').click()" for name in names[:CLICKS]]
    return median(tab.page.evaluate(TIME_TO_PAINT, act) for act in acts)


def time_jumps(tab, steps):
    """With the slider, to steps that were not sent ahead."""
    acts = [
        f"""const slider = document.querySelector('.dendrostep-slider');
        slider.value = {step};
        slider.dispatchEvent(new Event('input', {{bubbles: true}}))"""
        for step in [steps[0], steps[-1], steps[1], steps[-2], steps[0], steps[-1]]
    ]
    return median([tab.page.evaluate(TIME_TO_PAINT, act) for act in acts][1:])


def time_methods(tab, method):
    """The first change to each other main method, clustering included."""
    names = {"single", "complete", "average", "ward", "divisive"} - {method}
    acts = [
        f"""const list = document.querySelector('.dendrostep-method select');
        list.selectedIndex = [...list.options].findIndex(o => o.text.toLowerCase() == '{name}');
        list.dispatchEvent(new Event('change', {{bubbles: true}}))"""
        for name in sorted(names) + [method]
    ]
    return median([tab.page.evaluate(TIME_TO_PAINT, act) for act in acts][:-1])


def time_drags(tab):
    """One movement of the mouse, in the middle of dragging a point."""
    view = StepperView(tab)
    if not view.control("edit").is_visible():
        return None
    view.press("edit")
    x, y = view.point(0)
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    acts = [
        f"""document.querySelector('[data-drags]').dispatchEvent(new PointerEvent('pointermove',
            {{bubbles: true, clientX: {x + 9 * (-1) ** i}, clientY: {y + i}}}))"""
        for i in range(9)
    ]
    times = [tab.page.evaluate(TIME_TO_PAINT, act) for act in acts]
    tab.page.mouse.up()
    return median(times)


def show(tab, expression):
    tab.run(f"globals().get('w') and w.close()\nw = {expression}\nw")


def time_new_kernels(lab, browser):
    """Each in a page that has drawn no widget yet."""
    code = "import dendrostep as ds\nw = ds.Stepper(ds.datasets.products())\nw"
    for _ in range(3):
        with lab.opened(browser, lab.write("")) as tab:
            tab.page.wait_for_timeout(1500)  # JupyterLab is still busy starting
            yield tab.page.evaluate(TIME_TO_APPEAR, code)


def row(tab, kind, n, method):
    first = max(0, n // 2 - CLICKS // 2 - 1)
    steps = range(first, min(first + CLICKS + 1, n))
    show(tab, f"redrawn({kind}({n}), {method!r}, {steps})")
    theirs = time_clicks(tab, steps)
    appearances = []
    for _ in range(5):
        show(tab, "None")
        tab.settle()
        code = f"w = ds.Stepper({kind}({n}), {method!r}, step={first})\nw"
        appearances.append(tab.page.evaluate(TIME_TO_APPEAR, code))
        tab.page.wait_for_timeout(400)
    ours = time_clicks(tab, steps)
    rest = [time_jumps(tab, steps), median(appearances), time_methods(tab, method), time_drags(tab)]
    cells = " | ".join("" if time is None else f"{time:.0f}" for time in rest)
    name = f"{n:,}{' tied' * (kind == 'tied')}"
    return f"| {name} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f}x | {cells} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, nargs="*", default=[6, 30, 200, 1000, 2000])
    parser.add_argument("--tied", type=int, nargs="*", default=[2000], help="rows of ten bits")
    parser.add_argument("--method", default="ward")
    options = parser.parse_args()
    print(TARGETS)
    compileall.compile_dir(ROOT / "widget", quiet=1)  # as pip does when it installs
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright) or sys.exit(INSTALL_HINT)
        with serving("jupyterlab", folder) as lab:
            print(f"First paint in a new kernel: {median(time_new_kernels(lab, browser)):.0f} ms")
            with lab.opened(browser, lab.write("")) as tab:
                tab.run(SET_UP)
                show(tab, "nothing()")
                print(f"A step that draws nothing: {time_clicks(tab, range(CLICKS + 1)):.0f} ms\n")
                print("| Items | Step | matplotlib | Ratio | Jump | First paint | Method | Drag |")
                print("|---:" * 8 + "|")
                for kind, sizes in {"blobs": options.items, "tied": options.tied}.items():
                    for n in sizes:
                        print(row(tab, kind, n, options.method), flush=True)


if __name__ == "__main__":
    main()
