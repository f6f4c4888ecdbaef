"""The site's pages. Each function returns files by their addresses, which are all relative."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat

import dendrostep as ds
from dendrostep.course.notebooks import START, folder
from dendrostep.course.site.cells import Cells, prose
from dendrostep.course.site.lite import notebook_address
from dendrostep.course.site.running import as_page, executed_cells
from dendrostep.engine import MAIN_NAMES, method_phrase
from dendrostep.html import Html, page, resource, tag

COURSE = "Hierarchical clustering, one merge at a time"
MENU = {"index": "Lessons", "practice": "Practice", "playground": "Playground"}
PRACTICE_SEED = 11
"""Browsers keep a worksheet's entries under its problem, so another seed would hide them."""
FIT_FRAMES = """addEventListener("message", ({ source, data }) => {
  for (const frame of document.querySelectorAll("iframe.widget"))
    if (frame.contentWindow === source && data.dendrostepHeight)
      frame.style.height = `${data.dendrostepHeight}px`;
});"""


def lesson_files(lesson: Path) -> dict[str, bytes]:
    cells, run = Cells(lesson.stem), executed_cells(lesson)
    note = tag("small", "This page works as it is. The notebook also checks your answers.")
    return _page(
        cells,
        run[0].source.partition("\n")[0].removeprefix("# "),
        prose(run[0].source),
        tag("p.start", cells.opener("Open as a notebook"), note),
        [cells.html(cell, before) for before, cell in pairwise(run)],
    )


def front_files() -> dict[str, bytes]:
    """The lessons and their questions come from the table in the course's first notebook."""
    cells, notebook = Cells("index"), nbformat.read(folder() / START, 4)
    start = "\n".join(cell.source for cell in notebook.cells)
    cards = [
        tag("a", tag("b", title), prose(question), href=f"{name}.html")
        for title, name, question in re.findall(r"\| \[(.*)\]\((.*)\.ipynb\) \| (.*) \|", start)
    ]
    return _page(
        cells,
        COURSE,
        tag("h1", COURSE),
        prose("Press **Next** to merge the closest two."),
        cells.widget(**as_page(ds.Stepper(ds.datasets.products(), method="single"))),
        prose(
            "## The lessons\n\nHierarchical clustering finds groups in data, and groups within "
            "those groups. You will build its trees by hand, then in code, and then learn when to "
            "trust them. Allow 30 to 45 minutes for a lesson."
        ),
        tag("nav.cards", cards, aria_label="Lessons"),
        prose(
            "## Nothing to install\n\nAn exercise opens in a notebook that runs Python in your "
            "browser. Your answers are saved as you type, in this browser only, so **Download** "
            "the notebook to hand it in or to keep it for good. You can also see "
            "[all your files](lite/tree/index.html) and [how far you have got]"
            f"({notebook_address(Path(START).stem)}).\n\nBefore an exam, [practise by hand]"
            "(practice.html). To cluster a table of your own without code, use the "
            "[playground](playground.html): your data never leaves your machine."
        ),
    )


def practice_files() -> dict[str, bytes]:
    cells, sheets = Cells("practice"), []
    for method in MAIN_NAMES:
        problem = ds.problem(seed=PRACTICE_SEED, n=4 if method == "ward" else 5, method=method)
        heading = tag("h2", method_phrase(method).capitalize(), id=method)
        sheets += [heading, cells.widget(**as_page(ds.Worksheet(problem, keep=False)))]
    return _page(
        cells,
        "Practice",
        tag("h1", "Practice"),
        tag("p", "Work each method by hand. Every entry is checked, and kept in this browser."),
        tag("p.start", [tag("a.button", m.capitalize(), href=f"#{m}") for m in MAIN_NAMES]),
        sheets,
    )


def playground_files() -> dict[str, bytes]:
    frame = tag("iframe.app", src=notebook_address("playground"), title="Playground")
    return _page(Cells("playground"), "Playground", frame)


def _page(cells: Cells, title: str, *content: Any) -> dict[str, bytes]:
    links = [
        tag("a", label, href=f"{name}.html", aria_current=name == cells.name and "page")
        for name, label in MENU.items()
    ]
    html = page(
        title,
        tag("header", tag("a.brand", "dendrostep", href="index.html"), tag("nav", links)),
        tag("main", content),
        css=resource(__package__, "site.css"),
        head=[tag("link", rel="icon", href="data:,"), tag("script", Html(FIT_FRAMES))],
        id=f"page-{cells.name}",
    )
    return cells.files | {f"{cells.name}.html": html.encode()}
