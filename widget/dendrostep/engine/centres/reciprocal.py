"""Reciprocal nearest neighbours, for Ward's linkage on more than 500 Euclidean points.

Every two clusters that are each other's nearest merge at once, in rounds on a list of close pairs.
A union is within some reach of a cluster only if one of its parts was. So a list of the pairs
within reach stays complete as they merge, and the centres are searched only when it runs out.
"""

import numpy as np

from dendrostep.engine.linkages import Linkage
from dendrostep.engine.merges import Forest
from dendrostep.engine.search import (
    Centres,
    Edges,
    close_pairs,
    merged_enough,
    reciprocal_pairs,
    suits_tree,
)
from dendrostep.progress import stage

FEWEST = 40
"""With no more clusters than this, a list of close pairs is not worth making."""


def reciprocal_centres(centres: Centres, linkage: Linkage, forest: Forest) -> Centres:
    """Merge until few clusters are left or a list yields few merges, and return those left."""
    while (before := len(centres)) > FEWEST:
        with stage(0.25):
            centres = _merge_close_pairs(centres, linkage, forest)
        if not merged_enough(before, len(centres), centres):
            break
    return centres


def _merge_close_pairs(centres: Centres, linkage: Linkage, forest: Forest) -> Centres:
    count, factor = len(centres), linkage.size_factor
    a, b, reach = close_pairs(centres, 3 if suits_tree(centres) else 12, factor)
    edges = Edges(a, b, centres.squares(a, b, factor))
    owners = np.arange(count)
    while len((edges := edges.pick(edges.lengths < reach**2)).a):
        a, b, squares = reciprocal_pairs(edges, count)
        forest.join(centres.items[a], centres.items[b], np.sqrt(squares))
        centres.absorb(a, b, linkage)
        owners[b] = a
        if len(a) < min(len(edges.a) / 100, 100) + count / 1000:
            break

        has_moved = np.zeros(count, bool)
        has_moved[a] = has_moved[b] = True
        stale = np.flatnonzero(has_moved[edges.a] | has_moved[edges.b])
        a, b = edges.a[stale], edges.b[stale] = owners[edges.a[stale]], owners[edges.b[stale]]
        edges.lengths[stale] = np.where(a == b, np.inf, centres.squares(a, b, factor))
    return centres.pick(owners == np.arange(count))
