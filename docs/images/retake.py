"""Make the docs' pictures again: screenshots from JupyterLab, and the README's animation."""

import sys
import tempfile
from pathlib import Path

import dendrostep as ds
from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tests"))

from driving import INSTALL_HINT, launch_chromium, serving  # noqa: E402

# The worksheet is in its third update, with the plain mean of two rows where it needs weights.
WORKSHEET = """
p = ds.problem(1, 5, "average")
w, tree = ds.Worksheet(p, keep=False), ds.cluster(p)
for count in range(3):
    (a, *_), (b, *_) = pair = tree.step(count).pair
    w.choose(a, b)
    name = "".join(sorted(sum(pair, ())))
    for other, value in tree.step(count + 1).matrix[name].drop(name).items():
        w.enter(other, value if count < 2 else 18.25)
"""
# Each picture's code, and the buttons to press.
SCREENSHOTS = {
    "stepper.png": (
        "w = ds.Stepper(ds.datasets.products(), 'complete', step=2)",
        ["Show the update", "Next cell"],
    ),
    "compare.png": ("w = ds.Compare(ds.datasets.moons(), k=2)", []),
    "worksheet.png": (WORKSHEET, []),
    "playground.png": ("w = ds.Playground()\nw._inputs.actions['set']('Penguins')", ["Table"]),
}

if __name__ == "__main__":
    ds.Stepper(ds.datasets.products(), "complete").save(HERE / "steps.gif")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright) or sys.exit(INSTALL_HINT)
        with serving("jupyterlab", folder) as lab:
            for name, (code, buttons) in SCREENSHOTS.items():
                notebook = lab.write(f"import dendrostep as ds\n{code}\nw")
                with lab.opened(browser, notebook, 1600, 1000) as tab:
                    tab.run_all()
                    root = tab.page.locator(".dendrostep-root").first
                    for button in buttons:
                        root.get_by_role("button", name=button, exact=True).click()
                    root.wait_for()
                    tab.page.mouse.move(0, 0)
                    tab.page.wait_for_timeout(1500)  # bqplot follows a new width late
                    tab.settle()
                    root.screenshot(path=HERE / name)
