"""A widget with no kernel behind it shows a still of its last state."""

import nbformat
import pytest
from driving import NOTEBOOK
from hosts.stills import (
    STEPPER,
    expect_live,
    expect_still,
    expect_untrusted_still,
    pixels,
    step_twice,
    untrusted_copy,
)
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def expect_in_export(browser, notebook, words):
    context = browser.new_context(offline=True)
    for is_sanitized in (False, True):  # JupyterLab's own export sanitizes by default
        page = context.new_page()
        page.set_content(HTMLExporter(sanitize_html=is_sanitized).from_notebook_node(notebook)[0])
        expect_still(page, words)
    context.close()


def test_a_saved_notebook_shows_the_step_that_it_was_saved_at(lab, browser):
    name = lab.write(STEPPER)
    with lab.opened(browser, name) as tab:
        tab.run_all()
        step_twice(tab.page)
        expect_live(tab.page)
        assert not tab.evaluate("'matplotlib.figure' in __import__('sys').modules")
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


def test_after_a_reload_the_caption_still_says_what_the_picture_shows(lab, browser):
    """Jupyter forgets which outputs it may update, so the still stays as it was."""
    name = lab.write(STEPPER)
    with lab.opened(browser, name) as tab:
        tab.run_all()
        step_twice(tab.page)
        saved = pixels(tab.page)
        tab.command("docmanager:save")
        tab.page.reload()
        tab.wait_for_kernel()
        tab.evaluate("w.load([1, 2, 4])")
        expect(tab.page.locator(".dendrostep-status")).to_contain_text("of 2")
        tab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        expect_still(tab.page, "6 rows, 2 columns")
        assert (pixels(tab.page) == saved).all()
