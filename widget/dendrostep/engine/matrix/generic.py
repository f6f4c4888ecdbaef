"""Müllner's generic algorithm on a stored matrix: the textbook's merges, in its order.

It runs from 101 to 500 items, where it keeps the tie rule, and above that for centroid and median
linkage, whose merges the nearest-neighbour chain cannot reorder.

Each row keeps a floor under its cells to the right of the diagonal, and is read again only when its
floor is the lowest.
"""

from collections.abc import Iterator

import numpy as np

from dendrostep.arrays import strips
from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Forest
from dendrostep.engine.ties import Tolerance


def generic_linkage(
    stored: Stored, forest: Forest, tolerance: Tolerance, first: tuple[int, int] | None = None
) -> None:
    """Merge until one cluster is left. `first` dictates the first pair, to take a side of a tie."""
    for a, b, height in lowest_pairs(stored, tolerance, first):
        forest.join_one(a, b, height)


def lowest_pairs(
    stored: Stored, tolerance: Tolerance, first: tuple[int, int] | None = None
) -> Iterator[tuple[int, int, float]]:
    """Yield the first lowest pair in reading order, and its height. The next request merges it."""
    count, power = len(stored), 2 if stored.linkage.squared else 1
    floors = np.empty(count)
    for part in strips(count, count, 50_000):
        cells = stored.matrix[part, part.start :].copy()
        np.fill_diagonal(cells, np.inf)
        floors[part] = cells.min(axis=1) ** power

    for _ in range(count - 1):
        if first:
            (a, b), row, first = first, stored.row(first[0]), None
        else:
            while True:
                row, b = stored.nearest(a := int(floors.argmin()))
                if (least := row.item(b)) <= floors.item(a):
                    break
                floors[a] = least
            limit = tolerance.above(stored.height(least)) ** power
            while (earlier := int((floors <= limit).argmax())) < a:
                other, c = stored.nearest(earlier)
                floors[earlier] = other.item(c)
                if other.item(c) <= limit:
                    a, row, b = earlier, other, c
            if int((row <= limit).argmax()) < b:  # an earlier cell is tied, or else is stale
                b = int((stored.row(a) <= limit).argmax())
        yield a, b, stored.height(row.item(b))
        stored.merge(a, b)
        np.minimum(floors, row, out=floors)
        floors[a], floors[b] = row.item(row.argmin()), np.inf
