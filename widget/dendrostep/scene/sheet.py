"""A scene's panels and its narration as one picture: a strip for a notebook, or a 16:9 slide."""

from collections.abc import Iterable, Iterator
from itertools import chain, count

import numpy as np
import pandas as pd

from dendrostep.engine import method_name
from dendrostep.scene.lettering import fitted_apart, text_width, wrapped
from dendrostep.scene.pens import FONTS, SHADES
from dendrostep.scene.picture import Box, Picture, Text
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import PANELS, Arrangement, Size, panel_widths
from dendrostep.tree import Tree

MARGIN, LINE_HEIGHT = 8, 17
SLIDE_WIDTH = 960
"""In points, as in PowerPoint and Keynote. A slide is laid out smaller, and then magnified."""
LEAST_PANEL = 200
ROW, LONGEST_NAME = 20, 90
"""In the table of agreement."""

Layout = dict[str, Box]
"""The place of each panel, and of the "words"."""


def sheet_of(scene: Scene) -> Picture:
    """The panels side by side over their narration, at their own size."""
    sheet = slide_of(scene, _in_a_row(scene, 110))
    sheet.zoom = 1
    return sheet


def comparison_sheet(scene: Scene, scores: pd.DataFrame) -> Picture:
    """A slide of the methods' columns, over the narration and the table of their agreement."""
    table = _agreement_picture(scores) if len(scores) > 1 else Picture(0, 0)
    layout = _in_a_row(scene)
    words = layout["words"]
    layout["words"], layout["table"] = _columns(words, words.width - table.width, table.width)
    slide = slide_of(scene, layout, ["now", "subtitle"])  # the verdict, then the small print
    slide.paste(table, words.right - table.width, words.top)
    return slide


def _agreement_picture(scores: pd.DataFrame) -> Picture:
    """How far each two methods agree: the upper triangle, since the rest repeats it."""
    names = fitted_apart([*map(method_name, scores.index)], "row", LONGEST_NAME)
    left = max(text_width(name, "value") for name in ["Agreement", *names[:-1]]) + 8
    cell = max(text_width(name, "column") for name in ["-0.00", *names[1:]]) + 10
    picture = Picture(left + cell * (len(names) - 1), ROW * len(names))
    picture.write("value", left - 8 - text_width("Agreement", "value") / 2, ROW / 2, "Agreement")
    for column in range(1, len(names)):
        x, y = left + cell * (column - 0.5), ROW * (column + 0.5)
        picture.write("column", x, ROW / 2, names[column])
        picture.write("row", left - 8, y, names[column - 1])
        for row, score in enumerate(scores.iloc[:column, column], 1):
            box = Box(x - cell / 2, ROW * row, x + cell / 2, ROW * (row + 1))
            picture.boxes(f"shade-{round(max(score, 0) * (SHADES - 1))}", box.grown(-0.7))
            picture.write("cell", x, ROW * (row + 0.5), score_text(score))
    return picture


def score_text(score: float) -> str:
    """Only the very same clusters read as 1.00.

    >>> score_text(1), score_text(0.999), score_text(-0.001)
    ('1.00', '0.99', '0.00')
    """
    return f"{score if score == 1 else min(score, 0.99):z.2f}"


def _in_a_row(scene: Scene, words_height: float | None = None) -> Layout:
    """Unless their height is given, the words fill what is left of a 16:9 page."""
    layout, right = {}, 0.0
    for name, panel in scene.panels.items():
        layout[name] = Box(0, 0, panel.width, panel.height).moved(right + MARGIN, MARGIN)
        right = layout[name].right
    top = max(box.bottom for box in layout.values()) + MARGIN
    bottom = top + words_height if words_height else (right + MARGIN) * 9 / 16 - MARGIN
    return {**layout, "words": Box(MARGIN, top, right, bottom)}


def slide_layout(tree: Tree, panel: str | None = None) -> Layout:
    """The smallest in which each panel has the room it needs, since that has the largest text."""
    n, widths = len(tree.data), panel_widths(tree.data, LEAST_PANEL)
    heights = {"matrix": min(130 + 14 * n, 300), "scatter": 210, "dendrogram": 190}

    def has_room(layout: Layout) -> bool:
        boxes = [(layout[name], name) for name in layout if name != "words"]
        return all(box.width >= widths[name] and box.height >= heights[name] for box, name in boxes)

    pages = (Box(0, 0, 16 * unit, 9 * unit).grown(-MARGIN) for unit in count(30 if panel else 40))
    options = ([{panel: page}] if panel else _layouts(page, widths) for page in pages)
    return next(filter(has_room, chain.from_iterable(options)))


def slide_room(layout: Layout) -> Arrangement:
    """The panels' sizes, for `scene_of`. One that the slide leaves out may have any."""
    boxes = {name: layout.get(name, Box(0, 0, 400, 300)) for name in PANELS}
    return Arrangement({name: Size(int(box.width), int(box.height)) for name, box in boxes.items()})


def _layouts(page: Box, widths: dict[str, int]) -> Iterator[Layout]:
    """Three in a row; the matrix beside the other two; the dendrogram under all the rest."""
    panels, words = _rows(page, 0.73, 0.27)
    yield dict(zip(widths, _columns(panels, *widths.values()), strict=True), words=words)
    left, right = _columns(page, widths["matrix"], max(widths["scatter"], widths["dendrogram"]))
    boxes = *_rows(left, 0.7, 0.3), *_rows(right, 0.52, 0.48)
    yield dict(zip(["matrix", "words", "scatter", "dendrogram"], boxes, strict=True))
    upper, lower = _rows(page, 0.61, 0.39)
    matrix, scatter, words = _columns(upper, widths["matrix"], widths["scatter"], LEAST_PANEL + 20)
    yield {"matrix": matrix, "scatter": scatter, "words": words, "dendrogram": lower}


def _columns(box: Box, *shares: float) -> list[Box]:
    edges = np.cumsum([0, *shares]) / sum(shares) * (box.width - MARGIN * (len(shares) - 1))
    edges = (box.left + edges.round() + MARGIN * np.arange(len(edges))).tolist()
    return [box._replace(left=a, right=b - MARGIN) for a, b in zip(edges, edges[1:], strict=False)]


def _rows(box: Box, *shares: float) -> list[Box]:
    turned = _columns(Box(box.top, box.left, box.bottom, box.right), *shares)
    return [Box(part.top, part.left, part.bottom, part.right) for part in turned]


def slide_of(scene: Scene, layout: Layout, fonts: Iterable[str] = ("before", "now")) -> Picture:
    """`fonts` are those of the narration's two sentences."""
    slide = Picture(*(np.max(list(layout.values()), axis=0)[2:] + MARGIN).tolist())
    slide.zoom = SLIDE_WIDTH / slide.width
    for name, box in layout.items():
        if name in scene.panels:
            slide.paste(scene.panels[name], box.left, box.top)
        elif name == "words":
            _write(slide, [*zip(["title", *fonts], scene.narration, strict=True)], box)
    return slide


def _write(sheet: Picture, texts: list[tuple[str, str]], box: Box) -> None:
    """Some texts, each in its font. They are set in 20 points, or as large as fits the box."""
    largest = 20 / FONTS["now"].size * sheet.height / 540
    for zoom in (largest * 0.95 ** np.arange(30)).tolist():
        room = (box.width - 8) / zoom
        lines = [(font, line) for font, words in texts for line in wrapped(words, font, room)]
        if len(lines) * LINE_HEIGHT * zoom <= box.height + MARGIN:
            break
    for place, (font, line) in enumerate(lines):
        y = box.top + (place + 0.45) * LINE_HEIGHT * zoom
        sheet.texts.append(Text(font, box.left + 4, y, line, zoom))
