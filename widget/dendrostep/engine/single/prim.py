"""Prim's minimum spanning tree, for any dissimilarity, in N² time and with no need of a matrix.

It runs for single linkage above 500 items, when the data is a matrix, has a metric without an
embedding, or has many columns.
"""

import numpy as np

from dendrostep.data import Data, Matrix, Points
from dendrostep.engine.matrix.stored import measured
from dendrostep.engine.needs import LARGEST_MATRIX
from dendrostep.engine.search import Edges
from dendrostep.memory import fits
from dendrostep.progress import advance

MATRIX_FROM_COLUMNS = 12
"""From this many columns, rows are far quicker to measure in blocks than one at a time."""


def prim_tree(data: Data) -> Edges:
    """Grow the tree by its nearest outside item, reading one row of dissimilarities at a time.

    Every cluster is a run of items in the order that they joined. So each edge may start at the
    item before, not at the nearest, provided that tied edges are later taken in this order.
    """
    n = len(data)
    is_wide = isinstance(data, Points) and len(data.columns) >= MATRIX_FROM_COLUMNS
    if is_wide and n <= LARGEST_MATRIX and fits(2 * 8 * n**2):
        data = Matrix(names=data.names, index=data.index, values=measured(data))
    order, lengths = [0], list[float]()
    outside, gaps = np.arange(1, n), np.full(n - 1, np.inf)
    while len(outside):
        items, nearest = np.append(order[-1], outside), 0
        among, gaps, mask = data.among(items), np.append(np.inf, gaps), np.zeros(len(items))
        mask[0] = np.inf
        for _ in range(min(len(outside), 32 + len(outside) // 8)):
            row = among.block(slice(nearest, nearest + 1), slice(None))[0]
            row += mask
            nearest = int(np.minimum(gaps, row, out=gaps).argmin())
            order.append(items.item(nearest))
            lengths.append(gaps.item(nearest))
            gaps[nearest] = mask[nearest] = np.inf
            advance()
        outside, gaps = items[mask == 0], gaps[mask == 0]
    return Edges(np.array(order[:-1]), np.array(order[1:]), np.array(lengths))
