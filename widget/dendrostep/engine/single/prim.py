"""Single linkage is a minimum spanning tree, with its edges taken from short to long."""

import numpy as np

from dendrostep.data import Data
from dendrostep.engine.merges import Merges
from dendrostep.engine.search.graphs import Edges
from dendrostep.progress import advance


def prim(data: Data) -> Edges:
    """Grow the tree by its nearest outside item, reading one row of dissimilarities at a time.

    Every cluster is a run of items in the order that they joined. So each edge may start at the
    item before, not at the nearest, provided that tied edges are later taken in this order.
    """
    n = len(data)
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


def merges_along(tree: Edges) -> Merges:
    """Each edge, shortest first, merges the clusters at its ends, which a union-find tracks."""
    n = len(tree.a) + 1
    tree = tree.pick(np.argsort(tree.lengths, kind="stable"))
    above, left, right = np.arange(2 * n - 1, dtype=np.int32).data, tree.a.data, tree.b.data
    for edge, (a, b) in enumerate(zip(left, right, strict=True)):
        while (up := above[a]) != a:
            above[a] = a = above[up]
        while (up := above[b]) != b:
            above[b] = b = above[up]
        above[a] = above[b] = n + edge
        left[edge], right[edge] = a, b
    return Merges(np.column_stack([tree.a, tree.b]), tree.lengths)
