"""The playground, as someone who writes no code uses it."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from driving import PATIENCE, serving
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "playground.ipynb"
MARKUP = "<img src=x onerror=window.hit=1> $5 and $6"


class PlaygroundView:
    def __init__(self, tab):
        self.page, self.root = tab.page, tab.page.locator(".dendrostep-playground")
        self.status = self.root.locator(".dendrostep-status").first
        self.question = self.root.get_by_role("alert")
        expect(self.status).to_contain_text("Step 0 of 5", timeout=PATIENCE)

    def press(self, name):
        self.root.get_by_role("button", name=name).first.click()

    def choose(self, name, option):
        self.root.get_by_role("combobox", name=name, exact=True).select_option(label=option)

    def upload(self, name, content):
        self.press("Upload")
        with self.page.expect_file_chooser() as chooser:
            self.press("Choose a file")
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})

    def download(self, button):
        self.press("Download")
        with self.page.expect_download(timeout=PATIENCE) as saved:
            self.press(button)
        return saved.value


def test_pick_paste_upload_and_download(lab, browser):
    shutil.copy(NOTEBOOK, lab.folder)
    with lab.opened(browser, NOTEBOOK.name) as tab:
        tab.run_all()
        view = PlaygroundView(tab)
        view.choose("Set", "An outlier")
        expect(view.status).to_contain_text("Step 0 of 60")

        view.press("Paste")
        view.root.locator("textarea").fill("  P Q\nQ 2\nR 6 5")
        view.press("Use these numbers")
        expect(view.question).to_be_visible()
        expect(view.status).to_contain_text("Step 0 of 60")
        view.press("Smaller is closer")
        expect(view.status).to_contain_text("Step 0 of 2")
        expect(view.question).to_have_count(0)

        text = f"name;größe;alter\nAnn;1,5;3\n{MARKUP};;4\nBo;2;9\nCy;7;2\nDi;9;5\n"
        view.upload("shop.csv", text.encode("cp1252"))
        expect(view.question).to_contain_text(f"line 3 ('{MARKUP}'), column 'größe' is blank")
        view.press("Leave out 1 of 5 rows")
        view.choose("Role of alter", "Leave out")
        expect(view.root).to_contain_text("4 rows, 1 column")
        expect(view.root).to_contain_text(f"1 incomplete row: '{MARKUP}'")
        found = Axe().run(tab.page, ".dendrostep-playground").response["violations"]
        assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == []

        rows = pd.read_csv(view.download("Rows").path(), sep=";", encoding="cp1252")
        assert rows["cluster"].fillna(-1).tolist() == [0, -1, 0, 1, 1]
        assert view.root.locator("img[src=x], mjx-container").count() == 0
        assert tab.page.evaluate("window.hit") is None and tab.errors == []


def test_a_file_beyond_jupyters_message_limit_under_voila(browser, tmp_path):
    shutil.copy(NOTEBOOK, tmp_path)
    xy = np.random.default_rng(0).normal(size=(3000, 2)) + np.arange(3000)[:, None] % 3 * 20
    table = pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], "remark": "word " * 800})
    content = table.to_csv(index=False).encode()
    assert len(content) > 12_000_000
    with serving("voila", tmp_path) as server, server.opened(browser, NOTEBOOK.name) as tab:
        view = PlaygroundView(tab)
        view.upload("large.csv", content)
        expect(view.root).to_contain_text("of 3,000 rows", timeout=PATIENCE)
        saved = view.download("Rows")
        assert saved.suggested_filename == "large-clusters.csv"
        assert pd.read_csv(saved.path())["cluster"].tolist() == [0, 1, 2] * 1000
