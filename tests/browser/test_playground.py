"""The playground notebook, as someone who writes no code uses it."""

import shutil
from pathlib import Path

import pytest
from driving import PATIENCE
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "playground.ipynb"
HOSTILE = "<img src=x onerror=window.hit=1> $5 and $6"


def test_pick_paste_and_upload(lab, browser):
    shutil.copy(NOTEBOOK, lab.folder)
    with lab.opened(browser, NOTEBOOK.name) as tab:
        tab.run_all()
        root = tab.page.locator(".dendrostep-playground")
        status, problem = root.locator(".dendrostep-status"), root.get_by_role("alert")
        expect(status).to_contain_text("Step 0 of 5", timeout=PATIENCE)

        root.get_by_label("Set", exact=True).select_option("An outlier")
        expect(status).to_contain_text("Step 0 of 60")
        root.locator(".dendrostep-next").click()
        expect(status).to_contain_text("Step 1 of 60")

        root.get_by_role("button", name="Paste").click()
        root.locator("textarea").fill("  P Q\nQ 2\nR 6 5")
        root.get_by_role("button", name="Use these numbers").click()
        expect(problem).to_contain_text("Choose “Distances” if smaller is closer")
        expect(status).to_contain_text("Step 1 of 60")
        root.get_by_label("Numbers are").select_option("Distances")
        expect(status).to_contain_text("Step 0 of 2")
        expect(problem).to_have_count(0)

        root.get_by_role("button", name="Upload").click()
        root.get_by_label("Numbers are").select_option("Detect")
        with tab.page.expect_file_chooser() as chooser:
            root.get_by_role("button", name="Choose a file").click()
        content = f"name;größe\nAnn;1,5\n{HOSTILE};\nBo;2\nCy;7\nDi;9\n".encode("cp1252")
        chooser.value.set_files({"name": "shop.csv", "mimeType": "text/csv", "buffer": content})
        expect(problem).to_contain_text(f"line 3 ('{HOSTILE}'), column 'größe' is blank")
        root.get_by_label("Drop incomplete rows").check()
        expect(status).to_contain_text("Step 0 of 3")
        expect(root.locator("details")).to_contain_text(f"1 incomplete row: '{HOSTILE}'")
        tab.settle()
        assert root.locator("details img, mjx-container").count() == 0
        assert tab.page.evaluate("window.hit") is None and tab.errors == []
