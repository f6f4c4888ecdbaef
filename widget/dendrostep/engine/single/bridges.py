"""The edges that can join a few large components in a minimum spanning tree."""

import numpy as np
from scipy.spatial.distance import cdist

from dendrostep.arrays import Floats, Ints, strips
from dendrostep.data import Points
from dendrostep.engine.search.extremes import extreme_pair
from dendrostep.engine.search.graphs import Edges
from dendrostep.engine.search.positions import blur
from dendrostep.progress import watched


def bridges(data: Points, components: list[Ints]) -> Edges:
    """The closest two items of each two components, unless shorter edges already connect them."""
    floors = _floors([data.coordinates.take(members, axis=0) for members in components])
    one, other = np.triu_indices(len(components), 1)
    # The longest edge on the best known way from each component to each other.
    ways = np.where(np.eye(len(components), dtype=bool), 0.0, np.inf)
    found = []
    for pair in watched(np.argsort(floors[one, other]).tolist(), "searching"):
        a, b = one[pair], other[pair]
        if floors[a, b] < ways[a, b]:
            length, i, j = extreme_pair(data, components[a], components[b], farthest=False)
            found.append((i, j, length))
            across = np.maximum(np.maximum.outer(ways[a], ways[b]), length)
            ways = np.minimum(ways, np.minimum(across, across.T))
    return Edges(*map(np.array, zip(*found, strict=True)))


def _floors(components: list[Floats]) -> Floats:
    """The gap between the shadows of each two components on the line through their centres."""
    centres = np.array([points.mean(axis=0) for points in components])
    lengths = cdist(centres, centres)
    extents = np.empty_like(lengths)
    for row, points in enumerate(components):
        lines = (centres - centres[row]) / np.where(lengths[row] > 0, lengths[row], 1.0)[:, None]
        spread = points - centres[row]
        shadows = [(lines @ spread[part].T).max(axis=1) for part in strips(len(spread), len(lines))]
        extents[row] = np.max(shadows, axis=0) + blur(spread).max()
    return lengths * (1 - 1e-12) - extents - extents.T
