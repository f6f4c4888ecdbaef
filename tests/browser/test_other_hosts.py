"""Notebook 7, Voilà, and the page that needs no kernel."""

import dendrostep as ds
import pytest
from driving import PATIENCE, serving
from playwright.sync_api import expect
from samples import awkwardly_labelled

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


def test_the_saved_page_steps_offline(browser, tmp_path):
    ds.Stepper(awkwardly_labelled()).save(tmp_path / "steps.html")
    context = browser.new_context(offline=True)
    page, requests = context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "steps.html").as_uri())
    expect(page.locator("#now")).to_contain_text("$5 and $6")
    page.click(".dendrostep-next")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".dendrostep-status")).to_contain_text("Step 2 of 5")
    assert page.locator("[class^=font-row]").count() == 4
    page.keyboard.press("End")
    assert page.locator("img, b").count() == 0 and page.evaluate("window.hit") is None
    assert requests == [page.url]
    context.close()
