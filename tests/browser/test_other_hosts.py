"""Notebook 7 and Voilà."""

import pytest
from driving import PATIENCE, serving
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("app", ["notebook", "voila"])
def test_the_stepper_steps(app, browser, tmp_path):
    with serving(app, tmp_path) as server:
        name = server.write("import dendrostep as ds\nds.Stepper(ds.datasets.products())")
        with server.opened(browser, name) as tab:
            if app == "notebook":
                tab.run_all()
            tab.page.locator(".dendrostep-next").click(timeout=PATIENCE)
            expect(tab.page.locator(".dendrostep-status")).to_contain_text("Step 1 of 5")
            expect(
                tab.page.locator(".dendrostep-matrix").get_by_role("rowheader", name="Phone+Wallet")
            ).to_be_visible()
