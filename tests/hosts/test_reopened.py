"""A widget with no kernel behind it shows a still of its last state."""

import nbformat
import pytest
from driving import NOTEBOOK
from hosts.stills import (
    STEPPER,
    expect_live,
    expect_still,
    expect_untrusted_still,
    step_twice,
    untrusted_copy,
)
from nbclient import NotebookClient
from nbconvert import HTMLExporter

pytestmark = pytest.mark.browser


def expect_in_export(browser, notebook, words):
    context = browser.new_context(offline=True)
    page = context.new_page()
    page.set_content(HTMLExporter().from_notebook_node(notebook)[0])
    expect_still(page, words)
    context.close()


def test_a_saved_notebook_shows_the_step_that_it_was_saved_at(lab, browser):
    name = lab.write(STEPPER)
    with lab.opened(browser, name) as tab:
        tab.run_all()
        step_twice(tab.page)
        expect_live(tab.page)
        tab.command("docmanager:save")
        tab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        expect_still(tab.page, "Step 2 of 5")
    expect_in_export(browser, nbformat.read(lab.folder / name, 4), "Step 2 of 5")
    with lab.opened(browser, untrusted_copy(lab.folder / name)) as tab:
        expect_untrusted_still(tab.page, "Step 2 of 5")
    with lab.opened(browser, name) as tab:
        expect_still(tab.page, "Step 2 of 5")
        tab.run_all()
        expect_live(tab.page)


def test_an_export_that_runs_the_notebook_shows_what_later_cells_did(browser, tmp_path):
    cells = [*map(nbformat.v4.new_code_cell, [STEPPER, "w.step = 3"])]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute(cwd=tmp_path)
    expect_in_export(browser, notebook, "Step 3 of 5")
