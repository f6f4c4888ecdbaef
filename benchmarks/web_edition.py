"""The figures in docs/saving.md and docs/web-edition.md: saved pages, and first visits to the site.

Run `python benchmarks/web_edition.py PYODIDE` on an idle machine, with the folder of a Pyodide
release. Files are served on loopback, uncompressed, to a new Chromium profile each time.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from time import perf_counter, process_time

import dendrostep as ds
import numpy as np
from dendrostep.course import notebooks
from dendrostep.course.site import build_site, lite
from playwright.sync_api import expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from web.hosting import hosted, launch, visitor, with_shapely  # noqa: E402

LONG = {"timeout": 300_000}
ONE_SUM = """async () => {
  let session;
  while (!(session = window.jupyterapp?.shell.currentWidget?.sessionContext?.session))
    await new Promise((resolve) => setTimeout(resolve, 50));
  await session.kernel.requestExecute({ code: "1 + 1" }).done;
}"""


def plain_jupyterlite(site, release, scratch):
    """As `jupyter lite build` makes it, with the same extensions, in the site's folder `plain`."""
    (scratch / "pypi").mkdir(parents=True)
    wheel = scratch / "pypi" / f"comm-{version('comm')}-py3-none-any.whl"
    wheel.write_bytes(lite._zipped(lite._installed("comm")))
    kernel = {"pyodideUrl": "./pyodide/pyodide.js", "disablePyPIFallback": True}
    app = {"exposeAppInBrowser": True, "litePluginSettings": {f"{lite.KERNEL}:kernel": kernel}}
    (scratch / "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": app}))
    build = {
        "federated_extensions": [str(lite._extension(name)) for name in lite.EXTENSIONS],
        "ignore_sys_prefix": True,
        "contents": [f"{site}/lite/files/playground.ipynb"],
        "output_dir": f"{site}/plain",
    }
    (scratch / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    (site / "plain/pyodide").symlink_to(release.resolve())


def first_next(page, is_framed):
    view = page.frame_locator("iframe >> nth=0") if is_framed else page
    view.locator(".dendrostep-next").first.click(**LONG)
    expect(view.locator(".dendrostep-status").first).to_contain_text("Step 1", **LONG)


EMPTY = "An empty kernel in plain JupyterLite"
VISITS = {
    "Lesson 1's page": ("01-merging.html", lambda page: first_next(page, True)),
    "Lesson 1's notebook": (
        lite.notebook_address("01-merging"),
        lambda page: first_next(page, False),
    ),
    "The playground": ("playground.html", lambda page: first_next(page, True)),
    EMPTY: (
        "plain/notebooks/index.html?path=playground.ipynb",
        lambda page: page.evaluate(ONE_SUM),
    ),
}


def visit(browser, server, address, finish):
    with visitor(browser, server) as context:
        page = context.new_page()
        server.sent.clear()
        start = perf_counter()
        page.goto(server.address + address)
        finish(page)
        return perf_counter() - start, sum(size for _, size in server.sent) / 1e6


def saved_pages(path):
    cloud = np.random.default_rng(0).normal(size=(1000, 2))
    widgets = {
        "Stepper, the six products": ds.Stepper(ds.datasets.products(), "single"),
        "Stepper, 30 points": ds.Stepper(cloud[:30], "average"),
        "Stepper, 1,000 points": ds.Stepper(cloud, "average"),
        "Compare, 30 points": ds.Compare(cloud[:30]),
        "Worksheet, 5 items": ds.Worksheet(ds.problem(1, 5, "average"), keep=False),
    }
    print("| Page | MB | CPU seconds to save |")
    for name, widget in widgets.items():
        start = process_time()
        widget.save(path)
        print(f"| {name} | {path.stat().st_size / 1e6:.1f} | {process_time() - start:.0f} |")


def first_visits(site, runs):
    """The visits take turns, so that a busy moment does not favour one of them."""
    with sync_playwright() as playwright, hosted(site) as server, launch(playwright) as browser:
        rounds = [[visit(browser, server, *each) for each in VISITS.values()] for _ in range(runs)]
    medians = dict(zip(VISITS, np.median(rounds, axis=0), strict=True))
    print("| First visit, until Next has worked | Seconds | MB | Times the empty kernel |")
    for name, (seconds, megabytes) in medians.items():
        print(f"| {name} | {seconds:.1f} | {megabytes:.1f} | {seconds / medians[EMPTY][0]:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyodide", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        saved_pages(Path(scratch, "page.html"))
        site, release = Path(scratch, "site"), with_shapely(options.pyodide, Path(scratch, "py"))
        build_site(site, release, lessons=[notebooks.folder() / "01-merging.ipynb"])
        plain_jupyterlite(site, release, Path(scratch, "plain"))
        first_visits(site, options.runs)


if __name__ == "__main__":
    main()
