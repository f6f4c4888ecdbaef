"""The course in JupyterLite, in Chromium, with the Pyodide release in a folder of your choice.

    PYODIDE=FOLDER python run.py test tests/web/in_pyodide.py

It takes some minutes, and runs only when it is named.
"""

import json
import os
import re
from base64 import b64decode
from functools import cache
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from dendrostep.course import notebooks
from dendrostep.course.site import build_site, lite, pages
from playwright.sync_api import expect
from web.hosting import PHONE, hosted, visitor, wait_until_ready, with_shapely

LONG = {"timeout": 120_000}
NOTEBOOK = "jupyterapp.shell.currentWidget.context.model"
RUN = """async (code) => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const request = kernel.requestExecute({ code });
  let text = "";
  request.onIOPub = ({ content }) => (text += content.text ?? "");
  const { content } = await request.done;
  if (content.status !== "ok") throw new Error(content.traceback.slice(-3).join("\\n"));
  return text;
}"""
TREE = """
import numpy as np, dendrostep as ds, dendrostep.progress
dendrostep.progress.QUIET_SECONDS = 1e9
points = np.random.default_rng(0).normal(size=({count}, {columns})).round({digits})
tree = ds.cluster(points, {method!r})
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    release = with_shapely(Path(os.environ["PYODIDE"]), tmp_path_factory.mktemp("pyodide"))

    def again():
        build_site(folder, release, lessons=[notebooks.folder() / "01-merging.ipynb"])
        return folder

    with pytest.MonkeyPatch.context() as patch:  # recording is slow, and gives the same each time
        for name in ("lesson_files", "front_files"):
            patch.setattr(pages, name, cache(getattr(pages, name)))
        patch.setattr(pages, "practice_files", dict)
        yield again


@pytest.fixture(scope="module")
def server(build):
    with hosted(build()) as server:
        yield server


@pytest.fixture
def student(browser, server):
    with visitor(browser, server) as context:
        yield context
        assert context.problems == []


def opened(context, server, name):
    page = context.new_page()
    page.goto(server.address + lite.notebook_address(name))
    wait_until_ready(page)
    return page


def published(server, name, cells):
    """Put one more notebook on the site."""
    files = server.folder / "lite/files"
    notebook = nbformat.read(files / notebooks.START, 4)
    notebook.cells = cells
    nbformat.write(notebook, files / f"{name}.ipynb")
    listing = files.parent / "api/contents/all.json"
    entries = json.loads(listing.read_text())
    entry = entries["content"][0] | dict.fromkeys(["name", "path"], f"{name}.ipynb")
    entries["content"] += [entry] * (entry not in entries["content"])
    listing.write_text(json.dumps(entries))


def faults(page):
    outputs = page.evaluate(f"{NOTEBOOK}.toJSON().cells.flatMap((cell) => cell.outputs ?? [])")
    said = [o.get("traceback", [])[-3:] or o.get("name") == "stderr" and o["text"] for o in outputs]
    return [fault for fault in said if fault and "building the font cache" not in fault]


def test_an_exercise_on_a_phone_survives_closing_and_republishing(browser, server, build):
    with visitor(browser, server, **PHONE) as phone:
        lesson = phone.new_page()
        lesson.goto(server.address + "01-merging.html")
        server.sent.clear()
        with phone.expect_page() as tab:
            lesson.get_by_role("link", name="Do this exercise").first.tap()
        page = tab.value
        expect(page.locator("#dendrostep-bar")).to_contain_text("Python", **LONG)
        wait_until_ready(page)
        answer = page.locator(".jp-CodeCell", has_text="wallet_to_book = ").locator(".cm-content")
        expect(answer).to_be_in_viewport()
        answer.tap()
        page.keyboard.press("Control+a")
        page.keyboard.type("wallet_to_book = 13")
        for _ in range(2):
            page.locator("[data-command='notebook:run-cell-and-select-next']").first.tap()
        expect(page.get_by_text("✓ Right.")).to_be_visible(**LONG)
        expect(page.locator("#dendrostep-bar")).to_contain_text("Saved in this browser")
        assert not any("scipy" in path or "scikit" in path for path, _ in server.sent)
        page.close()

        build()
        page = opened(phone, server, "01-merging")
        check = page.locator(".jp-CodeCell", has_text='lesson.check("distance_by_hand"')
        expect(check).to_contain_text("✓ Right.")
        with page.expect_download() as download:
            page.locator("#dendrostep-bar").get_by_role("button", name="Download").tap()
        assert download.value.suggested_filename == "01-merging.ipynb"
        handed_in = nbformat.read(download.value.path(), 4)
        nbformat.validate(handed_in)
        assert "wallet_to_book = 13" in [cell.source for cell in handed_in.cells]
        assert "distance_by_hand" in page.evaluate(
            RUN, "print(open('.dendrostep-progress/01-merging.json').read())"
        )
        assert faults(page) == [] and phone.problems == []


def test_every_widget_and_an_untouched_notebook_follows_the_site(student, server):
    sources = [
        "import dendrostep as ds\nds.Stepper(ds.datasets.products(), 'single')",
        "ds.Compare([0, 2, 5, 9, 100], ['single', 'complete'], k=1)",
        "ds.Worksheet([0, 2, 5, 11], 'single')",
    ]
    published(server, "widgets", [nbformat.v4.new_code_cell(source) for source in sources])
    server.sent.clear()
    page = opened(student, server, "widgets")
    stepper, compare, worksheet = page.locator(".dendrostep-shown").all()
    for widget, status in ((stepper, "Step 1 of 5"), (compare, "2 clusters")):
        widget.locator(".dendrostep-next").click(**LONG)
        expect(widget.locator(".dendrostep-status")).to_contain_text(status)
    stepper.get_by_role("combobox", name="Method").select_option(label="Ward")
    expect(stepper).to_contain_text("Ward linkage")
    worksheet.locator(".dendrostep-matrix td", has_text=re.compile("^2$")).first.click()
    for label, distance in (("AB to C", "3"), ("AB to D", "9")):
        worksheet.get_by_label(label).fill(distance)
        page.keyboard.press("Enter")
    expect(worksheet.locator(".dendrostep-status")).to_contain_text("Merge 2 of 3")
    assert faults(page) == []
    # Compare needs SciPy, to match the methods' colours.
    assert not any(re.search("matplotlib-3|scikit", path) for path, _ in server.sent)
    page.close()

    revised = [*map(nbformat.v4.new_code_cell, sources), nbformat.v4.new_markdown_cell("Revised")]
    published(server, "widgets", revised)
    page = opened(student, server, "widgets")
    expect(page.locator(".jp-RenderedMarkdown")).to_have_text("Revised")
    expect(page.locator(".dendrostep-status").last).to_contain_text("Merge 2 of 3")


def test_the_playground_opens_ready_and_sends_no_upload_away(student, server):
    page = student.new_page()
    server.sent.clear()
    page.goto(server.address + "playground.html")
    root = page.frame_locator("iframe").locator(".dendrostep-playground")
    expect(root.locator(".dendrostep-status").first).to_contain_text("Step 0 of 5", **LONG)
    assert not any(re.search("scipy|matplotlib-3|scikit", path) for path, _ in server.sent)
    asked = []
    student.on("request", lambda request: asked.append(f"{request.url} {request.post_data}"))
    xy = np.random.default_rng(0).normal(size=(600, 2)) + np.arange(600)[:, None] % 3 * 20
    table = pd.DataFrame(xy, [f"Private {n}" for n in range(600)], ["x", "y"]).rename_axis("name")
    table.to_excel(workbook := BytesIO())

    def press(name):
        root.get_by_role("button", name=name).first.click(**LONG)

    press("Upload")
    with page.expect_file_chooser() as chooser:
        press("Choose a file")
    chooser.value.set_files({"name": "a.xlsx", "mimeType": "", "buffer": workbook.getvalue()})
    expect(root).to_contain_text("600 rows", **LONG)
    views = {
        "Step and cut": "Proximity matrix",
        "Compare": "3 clusters",
        "Evidence": "Gap statistic",
        "Profiles": "Typical member",
        "Download": "Rows and clusters",
    }
    for view, words in views.items():
        press(view)
        expect(root.get_by_text(words, exact=True).locator("visible=true")).to_have_count(1, **LONG)
    downloads = {}
    for button in ("Rows", "Report"):
        with page.expect_download(**LONG) as download:
            press(button)
        downloads[button] = Path(download.value.path()).read_bytes()
    assert pd.read_excel(BytesIO(downloads["Rows"]))["cluster"].tolist() == [0, 1, 2] * 200
    assert b"<h1" in downloads["Report"]
    assert not any("Private" in request for request in asked)


@pytest.fixture(scope="module")
def kernel(browser, server):
    published(server, "empty", [nbformat.v4.new_code_cell("")])
    with visitor(browser, server) as context:
        page = opened(context, server, "empty")
        yield lambda code: page.evaluate(RUN, code)


@pytest.mark.parametrize(
    "method, count, columns, digits",
    [
        *[(method, 3000, 3, 15) for method in ("single", "weighted", "median", "divisive")],
        *[
            (m, 3000, *shape)
            for m in ("ward", "complete", "average")
            for shape in ((2, 15), (20, 15))
        ],
        *[(m, 3000, 2, 1) for m in ("single", "ward", "complete", "average", "centroid")],  # ties
        *[(m, 100_000, 2, 15) for m in ("single", "ward", "complete", "average", "centroid")],
        ("ward", 100_000, 1, 15),
    ],
)
def test_trees_equal_the_native_ones(kernel, method, count, columns, digits, monkeypatch):
    monkeypatch.setattr("dendrostep.progress.QUIET_SECONDS", 1e9)
    code = TREE.format(method=method, count=count, columns=columns, digits=digits)
    results = "np.append(tree.to_scipy(), tree.step(len(points) - 3).matrix)"
    sent = kernel(f"{code}import base64; print(base64.b64encode({results}.tobytes()).decode())")
    exec(code, native := {})
    np.testing.assert_allclose(np.frombuffer(b64decode(sent)), eval(results, native), rtol=1e-9)


def test_a_job_that_cannot_fit_is_refused(kernel):
    with pytest.raises(Exception, match="needs 6.4 GB, and 1.0 GB is free"):
        kernel(TREE.format(method="divisive", count=20_000, columns=2, digits=15))
    assert kernel("print(len(ds.cluster([1, 2, 4]).heights))") == "2\n"


@pytest.mark.parametrize("solution", notebooks.solution_notebooks(), ids=lambda path: path.stem)
def test_a_solved_lesson_passes(student, server, solution):
    cells = [cell for cell in nbformat.read(solution, 4).cells if not lite.is_set_up(cell.source)]
    published(server, f"solved-{solution.stem}", cells)
    page = opened(student, server, f"solved-{solution.stem}")
    assert faults(page) == []
    assert page.evaluate(RUN, "print(*set(lesson.outcomes.values()))") == "right\n"
