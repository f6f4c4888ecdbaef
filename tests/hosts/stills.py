"""What a page shows where a widget was displayed: the widget, or its still, and never both."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
from driving import PATIENCE
from PIL import Image
from playwright.sync_api import expect

STEPPER = "import dendrostep as ds\nw = ds.Stepper(ds.datasets.products())\nw"
CAPTION = "A saved picture of"
PNG = 'img[src^="data:image/png"][width]'


def pixels(page):
    source = page.locator(PNG).first.get_attribute("src", timeout=PATIENCE)
    return np.asarray(Image.open(BytesIO(b64decode(source.partition(",")[2]))).convert("L"))


def wait_until_pictured(page, words):
    expect(page.locator(".dendrostep-still")).to_contain_text(words, timeout=PATIENCE)
    page.wait_for_timeout(200)  # the caption is sent just before its picture
    expect(page.locator(PNG)).to_be_attached(timeout=PATIENCE)


def expect_live(page):
    expect(page.locator(".dendrostep-shown")).to_be_visible(timeout=PATIENCE)
    for part in (page.get_by_text(CAPTION), page.locator(PNG)):
        expect(part).to_be_attached(timeout=PATIENCE)
        expect(part).to_be_hidden()


def expect_still(page, words):
    expect(page.get_by_text(CAPTION)).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_text(CAPTION)).to_contain_text(words)
    expect(page.locator(PNG)).to_be_visible()
    assert pixels(page).shape[1] > 1000 and 0.005 < (pixels(page) < 128).mean() < 0.2
    expect(page.locator(".dendrostep-shown")).to_be_hidden()
    leftovers = "model not found|Loading widget|<img|<style|<div|dendrostep-"
    assert not re.search(leftovers, page.locator("body").inner_text())


def expect_untrusted_still(page, words):
    expect_still(page, words)
    assert page.locator(".dendrostep-rules").count() == 0, "The notebook was trusted."


def step_twice(page):
    wait_until_pictured(page, "Step 0 of 5")
    first = pixels(page)
    for number in (1, 2):
        page.locator(".dendrostep-next").click(timeout=PATIENCE)
        expect(page.locator(".dendrostep-status")).to_contain_text(f"Step {number} of 5")
    wait_until_pictured(page, "Step 2 of 5")
    assert not np.array_equal(first, pixels(page))


def untrusted_copy(path):
    """Jupyter trusts a notebook by a signature of its text, which any change breaks."""
    copy = path.with_name(f"untrusted-{path.name}")
    copy.write_bytes(path.read_bytes().replace(b"import dendrostep", b"import  dendrostep"))
    return copy.name
