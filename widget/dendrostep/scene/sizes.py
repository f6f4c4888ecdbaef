"""The room that each of the three panels needs, and how the screen is shared among them."""

from math import ceil
from typing import NamedTuple

import numpy as np

from dendrostep.data import Data
from dendrostep.scene.lettering import text_width
from dendrostep.tree import Tree
from dendrostep.wording import number

PANELS = ("matrix", "scatter", "dendrogram")
MOST_ROWS = 16
"""A matrix with more rows is shown as a close-up, however much room there is."""
MOST_WHOLE = 60
"""Up to this many items, a dendrogram has a leaf for each."""
NAME_ROOM, LEAF_ROOM, AXIS_ROOM, GAP = 98, 11.5, 54, 8
LEAST_WIDTH, USUAL_WIDTH = 230, 340
MATRIX_HEIGHT, USUAL_HEIGHT = 300, 330
MOST_ZOOM = 2.0
BARS = 104
"""The height of the toolbar and the narration."""
WINDOW_FRAME = 130
"""The height of Jupyter's own menus, tabs and status bar."""
LOWER_HEIGHT, LEAST_LOWER_HEIGHT = 280, 210
"""The height of a second row of panels."""
WORDS_WIDTH, LEAST_WORDS_WIDTH = 320, 260
"""The width of the narration beside a second row, and beside a single panel. See style.css."""
LOW_WINDOW, PHONE_WIDTH = 500, 358
"""A lower window is a phone on its side. Its panel is no narrower than when it is upright."""


class Size(NamedTuple):
    width: int
    height: int


class Arrangement(NamedTuple):
    """Sizes are in a picture's pixels, each of which is `zoom` CSS pixels, and never less."""

    panels: dict[str, Size]
    columns: int = 3
    """How many panels lie in the first row."""
    zoom: float = 1.0
    has_words_beside: bool = False
    """Whether the narration lies beside the last panel, so that a low window holds it all."""
    is_tabbed: bool = False
    """Whether one panel is shown at a time, as on a phone."""

    def __hash__(self) -> int:
        return hash((*self.panels.values(), *self[1:]))


def panel_widths(data: Data, least: int = LEAST_WIDTH) -> dict[str, int]:
    """The least width at which each panel can be read, whatever the method, step and mode.

    The matrix has all the rows that it ever will at this width and `MATRIX_HEIGHT`, and no more in
    a larger panel. So two layouts that each give it so much show the same.
    """
    n, items = len(data), np.arange(min(len(data), 50))
    pairs = data.block(items, items)[np.triu_indices(len(items), 1)] if n > 1 else np.zeros(1)
    # A small matrix is worth the room for its smallest value, such as .00166, as well.
    values = data.in_own_units(np.array([pairs.max(), pairs.min()][: 1 + (n <= 12)]))
    texts = ["00.0", *(number(value, 3).lstrip("0") for value in values)]
    cell = min(ceil(max(text_width(text, "cell-small") for text in texts)) + 4, 46)
    needs = {
        "matrix": min(NAME_ROOM + (n if n <= MOST_ROWS else 14) * cell, 600),
        "scatter": least + 40 * (n > MOST_ROWS),
        "dendrogram": AXIS_ROOM + ceil((n if n <= MOST_WHOLE else 26) * LEAF_ROOM),
    }
    return {name: max(need, least) for name, need in needs.items()}


def zoom_for(room: Size, width: float = 3 * USUAL_WIDTH) -> float:
    """How much to magnify a widget that wants this width, so that it fills a projector."""
    tallest = (room.height - WINDOW_FRAME) / (USUAL_HEIGHT + BARS)
    return max(1.0, min(room.width / width, tallest, MOST_ZOOM))


def arrange(
    tree: Tree, room: Size | Arrangement | None = None, matrix: Size | None = None
) -> Arrangement:
    """`room` is the widget's width and the window's height, or an arrangement to keep.

    Wherever several panels are in view, the matrix has all the room that it needs. A worksheet
    says how much that is, as `matrix`.
    """
    if isinstance(room, Arrangement):
        return room
    needs = panel_widths(tree.data)
    needs["matrix"], height = matrix or (needs["matrix"], MATRIX_HEIGHT)
    row_height, row_width = max(height, USUAL_HEIGHT), sum(needs.values()) + 2 * GAP
    if room is None:
        return Arrangement(
            {name: Size(max(needs[name], USUAL_WIDTH), row_height) for name in needs}
        )
    zoom = zoom_for(room, max(row_width, 3 * USUAL_WIDTH))
    width = max(int(room.width / zoom), LEAST_WIDTH)
    spare = room.height - WINDOW_FRAME - BARS - height
    if room.height >= LOW_WINDOW:
        if row_width <= width:
            return Arrangement(_in_a_row(needs, min(width, 1500), row_height), 3, zoom)
        if needs["matrix"] + GAP + LEAST_WIDTH <= width:
            return _in_two_rows(needs, width, height, spare)
        lower = {"scatter": LEAST_WIDTH, "dendrogram": needs["dendrogram"]}
        if max(needs["matrix"], sum(lower.values()) + GAP) <= width and spare >= LOWER_HEIGHT:
            panels = {"matrix": Size(width, height), **_in_a_row(lower, width, LOWER_HEIGHT)}
            return Arrangement(panels, 1)
    # One panel at a time, behind tabs, so that the buttons and the narration stay in view.
    narrowed = width - LEAST_WORDS_WIDTH - GAP
    is_beside = room.height < LOW_WINDOW and narrowed >= min(needs["matrix"], PHONE_WIDTH)
    panels = dict.fromkeys(PANELS, Size(narrowed if is_beside else width, height))
    return Arrangement(panels, 1, has_words_beside=is_beside, is_tabbed=True)


def _in_two_rows(needs: dict[str, int], width: int, height: int, spare_height: int) -> Arrangement:
    """The dendrogram lies under the other two."""
    # The matrix can use the width that a square scatter cannot.
    matrix = max(needs["matrix"], min(int(0.62 * width), width - GAP - needs["scatter"]))
    narrowed = width - WORDS_WIDTH - GAP
    is_beside = spare_height < LOWER_HEIGHT and narrowed >= max(needs["dendrogram"], 430)
    lower_height = min(max(spare_height + 40 * is_beside, LEAST_LOWER_HEIGHT), LOWER_HEIGHT)
    panels = {
        "matrix": Size(matrix, height),
        "scatter": Size(width - GAP - matrix, height),
        "dendrogram": Size(narrowed if is_beside else width, lower_height),
    }
    return Arrangement(panels, 2, has_words_beside=is_beside)


def _in_a_row(needs: dict[str, int], width: int, height: int) -> dict[str, Size]:
    """Equal shares of a row, except that no panel gets less than it needs."""
    shares, left = {}, width - GAP * (len(needs) - 1)
    for rank, name in enumerate(sorted(needs, key=lambda name: -needs[name])):
        shares[name] = max(needs[name], left // (len(needs) - rank))
        left -= shares[name]
    return {name: Size(shares[name], height) for name in needs}
