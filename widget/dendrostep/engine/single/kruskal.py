"""From a minimum spanning tree to single linkage's merges, as in Kruskal's algorithm."""

import numpy as np

from dendrostep.engine.merges import Merges
from dendrostep.engine.search import Edges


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
