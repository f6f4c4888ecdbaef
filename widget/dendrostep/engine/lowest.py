"""Merge the lowest cell of a stored matrix, again and again, in the textbook's order.

Each row keeps a floor under the cells that it had when it was last read. A union's row is read at
once, so every pair is above some floor, and a row is read again only when its floor is the lowest.
"""

import math
from collections.abc import Iterator

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.engine.linkages import Linkage


def lowest_pairs(
    cells: Floats, sizes: Floats, linkage: Linkage
) -> Iterator[tuple[int, int, float]]:
    """Yield the closest two rows and their height. Asking for the next merges them into the first.

    `cells` are what `linkage.update` takes, and are updated in place, as are `sizes`. Not for
    single linkage, whose update would overwrite the infinities that hide a row.
    """
    np.fill_diagonal(cells, np.inf)
    floors, size, update = cells.min(axis=1), sizes.item, linkage.update
    mask, unpack = np.zeros(len(cells)), math.sqrt if linkage.squared else float
    for _ in range(len(cells) - 1):
        while True:
            row = cells[a := floors.argmin()] + mask
            if (cell := row.item(b := row.argmin())) <= floors.item(a):
                break
            floors[a] = cell
        yield int(a), int(b), unpack(cell)
        cells[a] = cells[:, a] = new = update(row, cells[b], cell, size(a), size(b), sizes)
        sizes[a], mask[b], floors[b] = size(a) + size(b), np.inf, np.inf
        floors[a] = new.item(new.argmin())
