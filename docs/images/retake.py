"""Make the docs' pictures again. Name a built site's folder to retake the web edition's too."""

import re
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import dendrostep as ds
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tests"))

from driving import INSTALL_HINT, launch_chromium, serving  # noqa: E402
from web.hosting import PHONE, PROJECTOR, hosted  # noqa: E402

# The worksheet is in its third update, with the plain mean of two rows where it needs weights.
WORKSHEET = """
p = ds.problem(1, 5, "average")
w, tree = ds.Worksheet(p, keep=False), ds.cluster(p)
for count in range(3):
    (a, *_), (b, *_) = pair = tree.step(count).pair
    w.choose(a, b)
    name = "".join(sorted(sum(pair, ())))
    for other, value in tree.step(count + 1).matrix[name].drop(name).items():
        w.enter(other, value if count < 2 else 18.25)
"""
FINCHES = re.findall(r"finches = .*?\n\)", (HERE.parent / "sequences.md").read_text("utf-8"), re.S)[
    0
]
# Each picture's code, and the buttons to press.
SCREENSHOTS = {
    "stepper.png": (
        "w = ds.Stepper(ds.datasets.products(), 'complete', step=2)",
        ["Show the update", "Next cell"],
    ),
    "compare.png": ("w = ds.Compare(ds.datasets.moons(), k=2)", []),
    "worksheet.png": (WORKSHEET, []),
    "playground.png": ("w = ds.Playground()\nw._inputs.actions['set']('Penguins')", ["Table"]),
    "sequences.png": (f"{FINCHES}\nw = ds.Stepper(finches, 'upgma')", []),
}


def side_by_side(name, *screenshots):
    """Framed, and at one height."""
    pictures = [Image.open(BytesIO(shot)).convert("RGB") for shot in screenshots]
    height, gap = min(picture.height for picture in pictures), 24
    pictures = [ImageOps.contain(picture, (10 * height, height)) for picture in pictures]
    pictures = [ImageOps.expand(picture, 2, "#c4c9d0") for picture in pictures]
    width = sum(picture.width + gap for picture in pictures) - gap
    sheet, left = Image.new("RGB", (width, height + 4), "white"), 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width + gap
    sheet.save(HERE / name, optimize=True)


def press(within, *buttons):
    for button in buttons:
        within.get_by_role("button", name=button, exact=True).first.click()


def widgets(browser, folder):
    with serving("jupyterlab", folder) as lab:
        for name, (code, buttons) in SCREENSHOTS.items():
            notebook = lab.write(f"import dendrostep as ds\n{code}\nw")
            with lab.opened(browser, notebook, 1600, 1000) as tab:
                tab.run_all()
                root = tab.page.locator(".dendrostep-root").first
                press(root, *buttons)
                root.wait_for()
                tab.page.mouse.move(0, 0)
                tab.page.wait_for_timeout(1500)  # bqplot follows a new width late
                tab.settle()
                root.screenshot(path=HERE / name)


def phone(browser, folder):
    ds.Stepper(ds.datasets.products(), "complete", step=2).save(file := folder / "stepper.html")
    page, shots = browser.new_page(**PHONE), []
    page.goto(file.as_uri())
    for panel in ("Matrix", "Points", "Dendrogram"):
        page.get_by_text(panel, exact=True).first.click()
        shots.append(page.locator(".dendrostep").screenshot())
    side_by_side("phone.png", *shots)


def handout(browser, folder):
    ds.problem_set(folder / "quiz", ["s1001"], title="Quiz 1")
    page, shots = browser.new_page(viewport={"width": 816, "height": 720}), []
    page.emulate_media(media="print")
    for name in ("handouts/all.html", "private/keys.html"):
        page.goto((folder / "quiz" / name).as_uri())
        page.add_style_tag(content="html { padding: 28px }")  # a screenshot has no page margins
        shots.append(page.screenshot())
    side_by_side("handout.png", *shots)


def web_edition(browser, site):
    shots = []
    with hosted(site) as server:
        for device in (PROJECTOR, PHONE):
            page = browser.new_page(**device)
            page.goto(server.address)
            press(page.frame_locator("iframe").first, "Next", "Next")
            page.wait_for_timeout(1000)
            shots.append(page.screenshot())
    side_by_side("web-edition.png", *shots)


if __name__ == "__main__":
    ds.Stepper(ds.datasets.products(), "complete").save(HERE / "steps.gif")
    penguins = ds.cluster(ds.datasets.penguins(scale=True))
    penguins.heatmap(3, groups=["species", "island"]).savefig(HERE / "heatmap.png", dpi=100)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright) or sys.exit(INSTALL_HINT)
        for take in (phone, handout, widgets):
            take(browser, Path(folder))
        for site in sys.argv[1:]:
            web_edition(browser, Path(site))
