"""How long a first visit to the site takes, and how many bytes, beside a plain JupyterLite.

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
from statistics import median
from time import perf_counter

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
    options = [f"--federated-extensions={lite._extension(name)}" for name in lite.EXTENSIONS]
    options += ["--ignore-sys-prefix=true", f"--contents={site}/lite/files/playground.ipynb"]
    command = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={site}/plain"]
    subprocess.run([*command, *options], cwd=scratch, check=True, capture_output=True)
    (site / "plain/pyodide").symlink_to(release.resolve())


def first_next(page, is_framed):
    if is_framed:
        page.locator("iframe").first.scroll_into_view_if_needed()
    view = page.frame_locator("iframe >> nth=0") if is_framed else page
    view.locator(".dendrostep-next").first.click(**LONG)
    expect(view.locator(".dendrostep-status").first).to_contain_text("Step 1", **LONG)


VISITS = {
    "Lesson 1's page, to the first Next": ("01-merging.html", lambda page: first_next(page, True)),
    "Plain JupyterLite, to an empty kernel": (
        "plain/notebooks/index.html?path=playground.ipynb",
        lambda page: page.evaluate(ONE_SUM),
    ),
    "Lesson 1's notebook, to the first Next": (
        lite.notebook_address("01-merging"),
        lambda page: first_next(page, False),
    ),
    "The playground, to the first Next": ("playground.html", lambda page: first_next(page, True)),
}


def visit(browser, server, address, finish):
    with visitor(browser, server) as context:
        page = context.new_page()
        server.sent.clear()
        start = perf_counter()
        page.goto(server.address + address)
        finish(page)
        return perf_counter() - start, sum(size for _, size in server.sent) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyodide", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site, release = Path(scratch, "site"), with_shapely(options.pyodide, Path(scratch, "py"))
        build_site(site, release, lessons=[notebooks.folder() / "01-merging.ipynb"])
        plain_jupyterlite(site, release, Path(scratch, "plain"))
        with hosted(site) as server, launch(playwright) as browser:
            for name, route in VISITS.items():
                runs = [visit(browser, server, *route) for _ in range(options.runs)]
                seconds, megabytes = map(median, zip(*runs, strict=True))
                print(f"{name:42}{seconds:6.1f} s{megabytes:7.1f} MB", flush=True)


if __name__ == "__main__":
    main()
