"""The room that each panel needs for some data, whatever the method, the step and the mode."""

from math import ceil

import numpy as np

from dendrostep.data import Data
from dendrostep.scene.lettering import text_width
from dendrostep.wording import number

MOST_ROWS = 16
"""A matrix with more rows is shown as a close-up, however much room there is."""
MATRIX_HEIGHT = 300
LEAST_WIDTH = 230
NAME_ROOM, LEAF_ROOM, AXIS_ROOM = 98, 11.5, 54
MOST_WHOLE = 60
"""Up to this many items, a dendrogram has a leaf for each."""


def panel_widths(data: Data, least: int = LEAST_WIDTH) -> dict[str, int]:
    """The least width at which each panel can be read.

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
