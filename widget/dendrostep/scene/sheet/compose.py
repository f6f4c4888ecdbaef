"""A scene's panels and its narration as one picture: a strip for a notebook, or a 16:9 slide."""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
import pandas as pd

from dendrostep.scene.lettering import wrapped
from dendrostep.scene.needs import panel_widths
from dendrostep.scene.picture import Box, Picture, Text
from dendrostep.scene.scene import PANELS, Scene
from dendrostep.scene.sheet.agreement import agreement_picture
from dendrostep.scene.sizes import Arrangement, Size
from dendrostep.tree import Tree

MARGIN, LINE_HEIGHT = 8, 17
SLIDE_WIDTH = 960
"""In points, as in PowerPoint and Keynote. A slide is laid out smaller, and then magnified."""
WORDS_ZOOM = 20 / 13 / 540
"""For each pixel of a slide's height. It sets the narration in 20 points, if there is room."""
LEAST_PANEL = 200

Layout = dict[str, Box]
"""The place of each panel, and of the "words"."""


def sheet_of(scene: Scene) -> Picture:
    """The panels side by side, on a picture as tall as the words under them need."""
    sheet = Picture(MARGIN, max(panel.height for panel in scene.panels.values()) + 2 * MARGIN)
    for panel in scene.panels.values():
        sheet.paste(panel, sheet.width, MARGIN)
        sheet.width += panel.width + MARGIN
    room = Box(MARGIN, sheet.height, sheet.width - MARGIN, np.inf)
    _write(sheet, zip(["title", "before", "now"], scene.narration, strict=True), room, 1)
    sheet.height = round(sheet.texts[-1].y + LINE_HEIGHT)
    return sheet


def slide_layout(tree: Tree, panel: str | None = None) -> Layout:
    """The smallest in which each panel has the room it needs, since that has the largest text."""
    n, widths = len(tree.data), panel_widths(tree.data, LEAST_PANEL)
    heights = {"matrix": min(130 + 14 * n, 300), "scatter": 210, "dendrogram": 190}
    for height in count(270 if panel else 360, 9):
        page = Box(0, 0, height * 16 // 9, height).grown(-MARGIN)
        for layout in [{panel: page}] if panel else _layouts(page, widths):
            boxes = [(name, box) for name, box in layout.items() if name != "words"]
            if all(
                box.width >= widths[name] and box.height >= heights[name] for name, box in boxes
            ):
                return layout
    raise AssertionError


def slide_room(layout: Layout) -> Arrangement:
    """The panels' sizes, for `scene_of`. One that the slide leaves out may have any."""
    boxes = {name: layout.get(name, Box(0, 0, 400, 300)) for name in PANELS}
    return Arrangement({name: Size(int(box.width), int(box.height)) for name, box in boxes.items()})


def _layouts(page: Box, widths: dict[str, int]) -> Iterator[Layout]:
    """Three in a row; the matrix beside the other two; the dendrogram under the other two."""
    panels, words = _rows(page, 0.73, 0.27)
    yield dict(zip(widths, _columns(panels, *widths.values()), strict=True), words=words)
    left, right = _columns(page, widths["matrix"], max(widths["scatter"], widths["dendrogram"]))
    boxes = *_rows(left, 0.7, 0.3), *_rows(right, 0.52, 0.48)
    yield dict(zip(["matrix", "words", "scatter", "dendrogram"], boxes, strict=True))
    upper, lower, words = _rows(page, 0.51, 0.33, 0.16)
    matrix, scatter = _columns(upper, widths["matrix"], widths["scatter"])
    yield {"matrix": matrix, "scatter": scatter, "dendrogram": lower, "words": words}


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
    for name in scene.panels:
        if name in layout:
            slide.paste(scene.panels[name], *layout[name][:2])
    if "words" in layout:
        narration = zip(["title", *fonts], scene.narration, strict=True)
        _write(slide, narration, layout["words"], WORDS_ZOOM * slide.height)
    return slide


def comparison_sheet(scene: Scene, scores: pd.DataFrame) -> Picture:
    """A slide of the methods' columns, over the narration and the table of their agreement."""
    table = agreement_picture(scores) if len(scores) > 1 else Picture(0, 0)
    column = next(iter(scene.panels.values()))
    width = len(scene.panels) * (column.width + MARGIN) + MARGIN
    page = Box(0, 0, width, width * 9 / 16).grown(-MARGIN)
    layout = dict(zip(scene.panels, _columns(page, *[1] * len(scene.panels)), strict=True))
    top, left = column.height + 2 * MARGIN, page.right - table.width
    # The verdict stands out, and the small print follows it.
    slide = slide_of(
        scene,
        {**layout, "words": Box(MARGIN, top, left - MARGIN, page.bottom)},
        ["now", "subtitle"],
    )
    slide.paste(table, left, top)
    return slide


def _write(sheet: Picture, narration: Iterable[tuple[str, str]], box: Box, most: float) -> None:
    """Some texts, each in its font, magnified up to `most` times or as far as fits the box."""
    texts = list(narration)
    for zoom in (most * 0.95 ** np.arange(30)).tolist():
        room = (box.width - 8) / zoom
        lines = [(font, line) for font, words in texts for line in wrapped(words, font, room)]
        if len(lines) * LINE_HEIGHT * zoom <= box.height + MARGIN:
            break
    for place, (font, line) in enumerate(lines):
        y = box.top + (place + 0.45) * LINE_HEIGHT * zoom
        sheet.texts.append(Text(font, box.left + 4, y, line, zoom))
