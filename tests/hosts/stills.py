"""What a page shows where a widget was displayed: the widget, or its still, and never both."""

import re
from base64 import b64decode

from dendrostep.ui.display import CAPTION
from driving import PATIENCE
from playwright.sync_api import expect

STEPPER = "import dendrostep as ds\nw = ds.Stepper(ds.datasets.products())\nw"


def pictured(page):
    """The markup of the stills' pictures."""
    sources = page.locator(".dendrostep-still img").evaluate_all("all => all.map(img => img.src)")
    return "".join(b64decode(source.partition(",")[2]).decode() for source in sources)


def wait_until_pictured(page, words):
    for _ in range(PATIENCE // 100):
        if words in pictured(page):
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"No still shows {words!r}.")


def expect_live(page):
    expect(page.locator(".dendrostep-shown")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_text(CAPTION)).to_be_attached()
    expect(page.get_by_text(CAPTION)).to_be_hidden()


def expect_still(page, words):
    expect(page.get_by_text(CAPTION)).to_be_visible(timeout=PATIENCE)
    picture = page.locator(".dendrostep-still img").first
    expect(picture).to_be_visible()
    assert picture.evaluate("img => img.decode().then(() => img.naturalWidth)") > 300
    assert words in pictured(page)
    expect(page.locator(".dendrostep-shown")).to_be_hidden()
    assert not re.search("model not found|Loading widget", page.locator("body").inner_text())


def expect_untrusted_still(page, words):
    expect_still(page, words)
    assert page.locator(".dendrostep-rules").count() == 0, "The notebook was trusted."


def step_twice(page):
    for number in (1, 2):
        page.locator(".dendrostep-next").click(timeout=PATIENCE)
        expect(page.locator(".dendrostep-status")).to_contain_text(f"Step {number} of 5")
    wait_until_pictured(page, "Step 2 of 5")


def untrusted_copy(path):
    """Jupyter trusts a notebook by a signature of its text, which any change breaks."""
    copy = path.with_name(f"untrusted-{path.name}")
    copy.write_bytes(path.read_bytes().replace(b"import dendrostep", b"import  dendrostep"))
    return copy.name
